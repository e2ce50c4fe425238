/* Groups of ranks that communicate, and the keys that name them in the communication files. */
#pragma once

#include <cjson/cJSON.h>

#include "read/reading.h"

struct collective_call;

/* Its texts and members are interned, so equal groups have equal pointers. */
struct communicator {
	uint64_t hash;
	const char *name; /* such as "tp" or "dp" */
	const int32_t *members; /* global ranks, in the group's own order */
	size_t size;
};

/* The list is interned, so equal lists have equal pointers. */
struct communicators {
	const struct communicator *items;
	size_t count;
};

/* Files name a group by this hash of its id. */
uint64_t communicator_hash(const char *id);

/* Parses the decimal text of a hash, with or without a call's name and @ before it. Gives 0 for none. */
uint64_t communicator_in(const char *text);

/* Reads the metadata's parallel_group_info, whose lists of ranks may be quoted. */
struct communicators communicators_read(const cJSON *groups, struct text_pool *pool);

/* The last three digits of the communicator's hash, as a call's name has them; or NONE. */
int64_t communicator_digits(const char *call);

/* Finds a group by its hash or, given 0, by the digits in the call's name. NULL unless exactly one fits. */
const struct communicator *communicator_of(struct communicators groups, uint64_t hash, const char *call);

/* Gives a call its transit, if the profiler did not, and adds it. `transit` may be NONE. */
void add_collective(struct reading *reading, struct collective_call call, int64_t transit);

/* Whether an entry of a matrix only repeats others: "Total Op Info", or a sample such as "allreduce-top1". */
bool is_matrix_repeat(const char *key);
