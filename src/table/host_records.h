/* What perf, VTune and uProf record of the host's CPUs. As in records.h, but NAN is missing too. */
#pragma once

#include "base/common.h"

#define NO_FRAME UINT32_MAX

/* One event's samples in one file. Those of two are never added up. */
struct profile {
	const char *path, *event;
	double whole; /* the weight of all its samples, listed or not */
	bool stacks; /* its frames have parents, and no totals */
};

/* A function as one thread reached it by one path. */
struct stack_frame {
	const char *function, *module, *thread;
	uint32_t profile, parent; /* the latter is an earlier frame, or NO_FRAME */
	double self, total;
	int64_t id; /* of the thread, or 0 */
};

/* An event or metric of one run, over all its intervals and CPUs. */
struct count {
	const char *path, *command;
	int64_t run; /* in its file, from 1 */
	const char *name, *unit;
	const char *scope; /* the kind of core or privilege level that it is limited to */
	const char *remark; /* why it has no value, or what it is a part of */
	double value, least, most; /* the last two are of its intervals */
	double active_pct; /* of the time in which it was really counted */
};
