/* Allocation that cannot fail, and growing arrays. */
#pragma once

#include <stdlib.h>

#include "base/common.h"

/* The caller frees what these return. Only `allocate` zeroes it. */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));
void *reallocate(void *block, size_t count, size_t size) __attribute__((returns_nonnull));
char *copy_text(const char *text) __attribute__((returns_nonnull));

/* Returns what a library allocated, or ends the program if that is NULL. */
void *allocated(void *block) __attribute__((returns_nonnull));

/* Names the function that restores the terminal before running out of memory ends the program. */
void on_memory_exhausted(void (*restore)(void));

/* A zeroed vector is empty. Its owner frees `items`. */
#define VECTOR(type) \
	struct { \
		type *items; \
		size_t count, capacity; \
	}

/* Appends an item, which may move the others. */
#define VECTOR_PUSH(vector, ...) \
	do { \
		__typeof__(vector) *pushed = &(vector); \
		if (!pushed->items || pushed->count == pushed->capacity) \
			pushed->items = vector_grow(pushed->items, &pushed->capacity, sizeof(*pushed->items)); \
		pushed->items[pushed->count] = __VA_ARGS__; \
		pushed->count++; \
	} while (0)

#define VECTOR_SORT(vector, compare) \
	do { \
		if ((vector).count > 1) \
			qsort((vector).items, (vector).count, sizeof(*(vector).items), compare); \
	} while (0)

/* Points `item` at each element in turn. The vector must not change its length meanwhile. */
#define EACH(item, vector) \
	for (__typeof__(&*(vector).items) item = (vector).items, item##_limit = item ? item + (vector).count : NULL; \
	     item && item < item##_limit; item++)

/* Doubles a vector's capacity, for VECTOR_PUSH. Returns where its items now are. */
void *vector_grow(void *items, size_t *capacity, size_t size) __attribute__((returns_nonnull));
