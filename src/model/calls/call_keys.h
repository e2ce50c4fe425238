/* What calls can be grouped and filtered by. */
#pragma once

#include "model/selection.h"
#include "records/kernels.h"
#include "table/condition.h"

enum call_key {
#define CALL_KEY(key, ...) key,
#include "model/calls/call_keys.def"
#undef CALL_KEY
	KEY_COUNT,
};

/* What a key's value depends on. */
enum key_origin {
	OF_SIGNATURE, /* it is the same for all calls of a signature, so a test of it can be remembered */
	OF_PLACE, /* it says where and when the call ran, which shares and per-step figures are taken of */
	OF_CALL,
};

extern const struct column call_key_columns[KEY_COUNT];

/* KEY_COUNT if there is no such key. */
enum call_key call_key_named(const char *id, size_t length);
bool is_call_key(const char *id);
enum key_origin call_key_origin(enum call_key key);

/* A capture's calls. */
struct call_source {
	const struct capture *capture;
	const struct records *records;
	const char **ranges; /* the range of each kernel, if a key or filter needs them and the capture has any */
};

union cell call_key_value(const struct call_source *source, const struct kernel *call, enum call_key key);
