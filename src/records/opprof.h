/* What msopprof records of a single kernel. In each record, `run` tells the launches of one capture apart. */
#pragma once

#include "records/records.h"

/* All executions of one address, or of one source line, on one core. */
struct cost {
	const char *run, *core;
	const char *name, *pipe, *detail; /* these are set for an instruction */
	const char *code; /* a line as "path:line"; for an instruction its stack of lines, each ending in a semicolon */
	int64_t address, calls, cycles, running;
};

RECORD_VECTOR(costs, struct cost);

/* One execution of an instruction. */
struct pipe_event {
	const char *run, *core, *pipe, *name, *code, *detail;
	int64_t address, start, end;
};

RECORD_VECTOR(pipe_events, struct pipe_event);

struct flag_end {
	const char *pipe;
	int64_t time; /* NONE if the trace lacks this end */
};

/* Where a pipe sets a flag, and where another's wait for it ends. */
struct flag {
	const char *run, *core;
	struct flag_end set, awaited;
};

RECORD_VECTOR(pipe_flags, struct flag);

/* A figure of an on-board run. A figure of the whole kernel has no block, and may be a text. */
struct metric {
	const char *run, *table, *name, *sub_block, *text;
	int64_t block;
	double value;
};

RECORD_VECTOR(metrics, struct metric);

/* The names of the metrics of RECORDS_REMARKS. */
#define REMARK_CHIP "Chip"
#define REMARK_ADVICE "Advice"

/* A source file of the kernel, as visualize_data.bin holds it. */
struct source_text {
	const char *path, *text;
};

RECORD_VECTOR(source_texts, struct source_text);
