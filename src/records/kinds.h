/* What can be asked of a capture. Each kind is read on first use, from the capture's best source for it. */
#pragma once

#include "base/common.h"

/* What a file, a capture or a question is about. */
enum family {
	FAMILY_JOB, /* a training or serving job, on NPUs or GPUs */
	FAMILY_KERNEL, /* a single kernel, run by msopprof */
	FAMILY_HOST, /* the host's CPUs and logs */
	FAMILY_COUNT,
};

enum record_kind {
	RECORDS_NONE,
#define RECORD_KIND(kind, ...) kind,
#include "records/kinds.def"
#undef RECORD_KIND
	RECORD_KIND_COUNT,
};

/* How a job on GPUs gets records of some kind. */
enum gpu_source {
	GPU_AS_NPU, /* they do not come from the job's profiler */
	GPU_IN_TIMELINE,
	GPU_NEVER,
};

struct record_kind_info {
	/* The captures that a question about such records covers. A job's takes along the host files that it needs. */
	enum family family;

	/* A summary answers where one is at hand, and these rows do otherwise. RECORDS_NONE for rows themselves. */
	enum record_kind summarises;

	bool small; /* they are read without a budget, and never dropped for the memory limit */
	bool has_phases; /* a scope can narrow them to prefill or decode */
	bool basic; /* the list of an input's notes reads them */

	/* What a capture without them lacks, and how to get it. A summary has the texts of its rows. */
	const char *lack, *remedy;
	enum gpu_source on_gpu;
};

const struct record_kind_info *record_kind_info(enum record_kind kind);

/* The rows that a summary is made from. Any other kind is its own answer. */
enum record_kind record_kind_rows(enum record_kind kind);

/* Whether a reader may group the calls of that kind as it goes. */
bool kind_is_tallied(enum record_kind kind);

/* These two are translated. The first completes "Found ...", as "no kernel table" does. */
const char *records_lack(enum record_kind kind);
const char *records_remedy(enum record_kind kind, bool on_gpu);
