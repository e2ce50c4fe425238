/* Numbers distinct keys 0, 1, 2 ... in order of arrival. A zeroed dictionary is empty. Not thread-safe. */
#pragma once

#include "base/memory.h"

#define NOT_FOUND SIZE_MAX

struct dictionary_key {
	const char *bytes; /* a copy: NUL-ended, aligned for integers, and it never moves */
	size_t length;
};

struct dictionary {
	VECTOR(struct dictionary_key) keys; /* by number */

	/* A hash table with linear probing. Its size is a power of two, and it is at most half full. */
	struct dictionary_slot *slots;
	size_t slot_count;

	/* The copies of the keys lie in these blocks. The sizes are those of the last, in bytes. */
	VECTOR(char *) blocks;
	size_t block_used, block_size;
};

/* Returns the key's number, which equals the earlier key count if the key is new. */
size_t dictionary_add(struct dictionary *dictionary, const void *key, size_t length);

/* Returns the key's number, or NOT_FOUND. */
size_t dictionary_find(const struct dictionary *dictionary, const void *key, size_t length);

/* Returns the dictionary's copy of the key with that number. */
const void *dictionary_key(const struct dictionary *dictionary, size_t number);

/*
 * Adds a key and returns its number, for a vector that has an item for each key.
 * If the key is new, the last argument is evaluated and pushed as its item.
 */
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
