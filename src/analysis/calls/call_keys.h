/* What calls can be grouped and filtered by. */
#pragma once

#include "model/selection.h"
#include "table/condition.h"

enum call_key {
	/* These come from the signature. */
	KEY_TYPE,
	KEY_NAME,
	KEY_SHAPES,
	KEY_CORE,
	KEY_DTYPE,
	KEY_OUTPUT_SHAPES,
	KEY_FORMATS,
	KEY_STATE,
	KEY_BLOCKS,
	KEY_CATEGORY,
	KEY_CLASS,
	SIGNATURE_KEY_COUNT,
	KEY_RANK = SIGNATURE_KEY_COUNT,
	KEY_STEP,
	KEY_CAPTURE,
	KEY_DEVICE,
	KEY_PHASE,
	KEY_STREAM,
	KEY_RANGE,
	KEY_COUNT,
};

extern const struct column call_key_columns[KEY_COUNT];

/* KEY_COUNT if there is no such key. */
enum call_key call_key_named(const char *id, size_t length);
bool is_call_key(const char *id);

/* A capture's calls. */
struct call_source {
	const struct capture *capture;
	const struct records *records;
	const char **ranges; /* of each kernel, if a key or filter needs them and it has any */
};

union cell call_key_value(const struct call_source *source, const struct kernel *kernel, enum call_key key);
