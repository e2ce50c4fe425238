/* visualize_data.bin: a sequence of blocks, each with a size, a type and a text. */
#pragma once

#include <cjson/cJSON.h>

#include "read/reading.h"

enum block_type {
	BLOCK_SOURCE = 1,
	BLOCK_TRACE,
	BLOCK_LINES,
	BLOCK_INSTRUCTIONS,
	BLOCK_BASIC,
	BLOCK_LOAD,
	BLOCK_MEMORY_TABLES = 9,
	BLOCK_CORE_LOAD = 12
};

struct visualize_block {
	enum block_type type;
	int64_t offset; /* of the payload */
	const char *path, *text; /* of a source file */
	const cJSON *json; /* of any other but a trace, which is not read */
};

/*
 * Passes on the blocks whose types are among the bits. A size that does not fit ends the file, with a note.
 * Fails only if there was a fault and no such block.
 */
enum read_result visualize_each(struct reading *reading, unsigned types,
				void (*take)(struct reading *reading, const struct visualize_block *block));
