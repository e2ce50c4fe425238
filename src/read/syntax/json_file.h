/* JSON files small enough for cJSON to hold whole. */
#pragma once

#include <cJSON.h>

#include "base/buffer.h"
#include "read/reading.h"

enum { SETTINGS_LIMIT_MIB = 8 };

/* Adds the whole file to `text`. False, with a note, if it cannot be read or is over the limit. */
bool json_file_text(struct reading *reading, int limit_mib, struct buffer *text);

/* The file's top object, which the caller deletes; or NULL, with a note. */
cJSON *json_file_read(struct reading *reading, int limit_mib);

/* Reads as json_file_read does, but a list of whole numbers under that key, given in its quotes, becomes one string. */
cJSON *json_file_read_quoting(struct reading *reading, int limit_mib, const char *key);

/* Follows keys set apart by '/'. Returns NULL if one is absent, or if `object` is NULL. */
const cJSON *json_at(const cJSON *object, const char *keys);

/* Returns NULL unless the value is a string that is not empty. */
const char *json_text(const cJSON *value);

/* Reads a number or a string of digits. Anything else, NULL included, gives NONE. */
int64_t json_integer(const cJSON *value);

/* A number times `factor`, rounded. Anything else, NULL included, gives NONE. */
int64_t json_scaled(const cJSON *value, double factor);

/* Returns NULL, with a note, unless the text is one JSON object. The caller deletes it. */
cJSON *json_parse_object(struct reading *reading, const struct buffer *text);
