/* JSON files small enough for cJSON to hold whole. */
#pragma once

#include <cJSON.h>

#include "read/reading.h"

enum { SETTINGS_LIMIT_MIB = 8 };

/* The file's top object, which the caller deletes; or NULL, with a note. */
cJSON *json_file_read(struct reading *reading, int limit_mib);
/* Likewise, but a list of whole numbers under that key, given in its quotes, comes as one string. */
cJSON *json_file_read_quoting(struct reading *reading, int limit_mib, const char *key);

/* Follows keys set apart by '/'. These all accept NULL and give missing for a value of another type. */
const cJSON *json_at(const cJSON *object, const char *keys);
const char *json_text(const cJSON *value);

/* Also from a string of digits. */
int64_t json_integer(const cJSON *value);

/* A number times `factor`, rounded. */
int64_t json_scaled(const cJSON *value, double factor);
