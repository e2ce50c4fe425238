/* What calls can be grouped and filtered by. */
#pragma once

#include "model/calls/call_source.h"
#include "model/calls/model_fields.h"
#include "table/condition.h"

enum call_key {
#define CALL_KEY(key, ...) key,
#define MODEL_KEY CALL_KEY
#include "model/calls/call_keys.def"
#undef CALL_KEY
#undef MODEL_KEY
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

/* The flags of enum call_need that a source must be opened with to give the key's values. */
unsigned call_key_needs(enum call_key key);

/* Those of all the conditions that are on keys. */
unsigned conditions_need(const struct conditions *conditions);

/* The value of a key that needs parts or attributions. It is missing if the attribution is NULL. */
union cell attribution_value(const struct attribution *attribution, enum call_key key);

union cell call_key_value(const struct call_source *source, const struct kernel *call, enum call_key key);
