/* What msprof records of a device besides its kernels. */
#pragma once

#include "records/records.h"

/* Anything that the device's scheduler ran, copies and waits included. */
struct task {
	const char *name, *type;
	int64_t device, stream, id, start, duration;
};

RECORD_VECTOR(tasks, struct task);

/* One reading of a system counter, such as the core frequency. */
struct sample {
	const char *name, *unit;
	int64_t device, time;
	double value;
};

RECORD_VECTOR(samples, struct sample);

/* The calls that ran at one core clock, which a digest keeps in place of the samples. Every sampled clock has one. */
struct clock_time {
	int64_t device, calls;
	double mhz;
	double time; /* ns per step */
};

RECORD_VECTOR(clock_times, struct clock_time);

/* An iteration of a compiled graph. */
struct graph_step {
	int64_t device, model, iteration;
	int64_t forward_start, backward_end, end, duration;
	int64_t data_wait; /* from the previous iteration's end to this one's forward start */
	int64_t reductions, reduction_time;
};

RECORD_VECTOR(graph_steps, struct graph_step);

/* Operators that the graph compiler made one. */
struct fusion {
	const char *model, *name, *originals;
	int64_t device, bytes;
};

RECORD_VECTOR(fusions, struct fusion);

/* A remark that msprof itself makes on the run. */
struct vendor_advice {
	const char *rule, *suggestion, *operators;
	int64_t device;
};

RECORD_VECTOR(vendor_advice, struct vendor_advice);
