/* A thread-safe pool in which equal texts share one address, valid until the pool is freed. */
#pragma once

#include "base/common.h"

struct text_pool;

struct text_pool *text_pool_new(void);
void text_pool_free(struct text_pool *pool);

/* Returns the pool's copy of the text, or NULL for NULL. */
const char *intern(struct text_pool *pool, const char *text);

const char *intern_bytes(struct text_pool *pool, const char *bytes, size_t length);
const char *intern_format(struct text_pool *pool, const char *format, ...) PRINTF_LIKE(2, 3);

/* About how much memory its texts take. */
int64_t text_pool_bytes(struct text_pool *pool);
