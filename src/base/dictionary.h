/* Numbers distinct keys 0, 1, 2 ... in order of arrival. A zeroed dictionary is empty. Not thread-safe. */
#pragma once

#include "base/memory.h"

#define NOT_FOUND SIZE_MAX

struct dictionary_key {
	const char *bytes; /* a copy: NUL-ended, aligned for integers, and it never moves */
	size_t length;
};

struct dictionary {
	VECTOR(struct dictionary_key) keys;
	struct dictionary_slot *slots;
	size_t slot_count;
	VECTOR(char *) blocks;
	size_t block_used, block_size;
};

/* The key's number, which equals the earlier key count if the key is new. */
size_t dictionary_add(struct dictionary *dictionary, const void *key, size_t length);
size_t dictionary_find(const struct dictionary *dictionary, const void *key, size_t length);
const void *dictionary_key(const struct dictionary *dictionary, size_t number);

/* As dictionary_add, for a vector with an item for each key: a new key pushes the rest of the arguments. */
#define NUMBER_FOR(dictionary, key, length, vector, ...) \
	__extension__({ \
		size_t added_number = dictionary_add(dictionary, key, length); \
		if (!(vector).items || added_number == (vector).count) \
			VECTOR_PUSH(vector, __VA_ARGS__); \
		added_number; \
	})

/* Adds the key and tells whether it was new. */
bool dictionary_add_new(struct dictionary *dictionary, const void *key, size_t length);
void dictionary_free(struct dictionary *dictionary);
