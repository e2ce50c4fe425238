/* Walks visualize_data.bin, which is a sequence of blocks, each with a size, a type and a text. */
#pragma once

#include <cjson/cJSON.h>

#include "read/reading.h"

/* These numbers are the file's. */
enum block_type {
	BLOCK_SOURCE = 1,
	BLOCK_TRACE = 2,
	BLOCK_LINES = 3,
	BLOCK_INSTRUCTIONS = 4,
	BLOCK_BASIC = 5,
	BLOCK_LOAD = 6,
	BLOCK_LOAD_TABLE = 7,
	BLOCK_MEMORY_MAP = 8,
	BLOCK_MEMORY_TABLES = 9,
	BLOCK_CORE_LOAD = 12,
	BLOCK_ROOFLINE = 13,
};

/* A set of types is their bits, joined by |. */
#define BLOCK_BIT(type) (1U << (type))

struct visualize_block {
	enum block_type type;
	int64_t offset; /* of the payload */
	const char *path, *text; /* of a source file */
	const cJSON *json; /* of any other but a trace, which is not read */
};

/* What the block points to lasts only for the call. */
typedef void block_listener(struct reading *reading, const struct visualize_block *block);

/*
 * Passes on the blocks whose types are in the set. A size that does not fit ends the file, with a note.
 * Fails only if there was a fault and no such block.
 */
enum read_result visualize_each(struct reading *reading, unsigned types, block_listener *take);
