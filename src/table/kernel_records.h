/* What msopprof records of a single kernel. As in records.h; `run` tells the launches of one capture apart. */
#pragma once

#include "base/common.h"

/* All executions of one address, or of one source line, on one core. */
struct cost {
	const char *run, *core;
	const char *name, *pipe, *detail; /* of an instruction */
	const char *code; /* a line as "path:line"; of an instruction its stack of such, each ending in a semicolon */
	int64_t address, calls, cycles, running;
};

/* One execution of an instruction. */
struct pipe_event {
	const char *run, *core, *pipe, *name, *code;
	int64_t address, start, end;
};

/* Where a pipe sets a flag, and where another's wait for it ends. */
struct flag {
	const char *run, *core, *pipes[2];
	int64_t times[2];
};

/* A figure of an on-board run. Those of the whole kernel have no block, and some of them a text. */
struct metric {
	const char *run, *table, *name, *sub_block, *text;
	int64_t block;
	double value;
};

struct source_text {
	const char *path, *text;
};
