#include "base/dictionary.h"

#include <string.h>

static uint64_t mix(uint64_t hash, uint64_t word)
{
	hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
	return hash ^ (hash >> 29);
}

static uint32_t hash_bytes(const char *bytes, size_t length)
{
	uint64_t hash = length, word;
	for (; length >= sizeof(word); bytes += sizeof(word), length -= sizeof(word)) {
		memcpy(&word, bytes, sizeof(word));
		hash = mix(hash, word);
	}
	word = 0;
	for (size_t i = 0; i < length; i++)
		word = word << 8 | (unsigned char)bytes[i];
	return (uint32_t)(mix(mix(hash, word), 0) >> 32);
}

/* The slot that holds the key, or the free one where it belongs. */
static uint32_t *probe(const struct dictionary *dictionary, const void *key, size_t length, uint32_t hash)
{
	size_t mask = dictionary->slot_count - 1;
	for (size_t at = hash & mask;; at = (at + 1) & mask) {
		uint32_t *slot = &dictionary->slots[at];
		if (!*slot)
			return slot;
		const struct dictionary_key *known = &dictionary->keys.items[*slot - 1];
		if (known->hash == hash && known->length == length && memcmp(known->bytes, key, length) == 0)
			return slot;
	}
}

static void grow_slots(struct dictionary *dictionary)
{
	free(dictionary->slots);
	dictionary->slot_count = MAX(16, 2 * dictionary->slot_count);
	dictionary->slots = allocate(dictionary->slot_count, sizeof(*dictionary->slots));
	uint32_t number = 0;
	EACH(key, dictionary->keys)
		*probe(dictionary, key->bytes, key->length, key->hash) = ++number;
}

static const char *store(struct dictionary *dictionary, const void *key, size_t length)
{
	size_t size = (length + sizeof(int64_t)) & ~(sizeof(int64_t) - 1);
	if (!dictionary->blocks.count || dictionary->block_used + size > dictionary->block_size) {
		dictionary->block_size = MAX(size, CLAMP(2 * dictionary->block_size, 256, (size_t)MIB));
		dictionary->block_used = 0;
		VECTOR_PUSH(dictionary->blocks, allocate(dictionary->block_size, 1));
	}
	char *copy = dictionary->blocks.items[dictionary->blocks.count - 1] + dictionary->block_used;
	dictionary->block_used += size;
	return memcpy(copy, key, length);
}

size_t dictionary_add(struct dictionary *dictionary, const void *key, size_t length)
{
	if (2 * dictionary->keys.count >= dictionary->slot_count)
		grow_slots(dictionary);
	uint32_t hash = hash_bytes(key, length);
	uint32_t *slot = probe(dictionary, key, length, hash);
	if (!*slot) {
		VECTOR_PUSH(dictionary->keys,
			    (struct dictionary_key){ store(dictionary, key, length), (uint32_t)length, hash });
		*slot = (uint32_t)dictionary->keys.count;
	}
	return *slot - 1;
}

bool dictionary_add_new(struct dictionary *dictionary, const void *key, size_t length)
{
	size_t known = dictionary->keys.count;
	return dictionary_add(dictionary, key, length) == known;
}

size_t dictionary_find(const struct dictionary *dictionary, const void *key, size_t length)
{
	uint32_t slot = dictionary->slots ? *probe(dictionary, key, length, hash_bytes(key, length)) : 0;
	return slot ? slot - 1 : NOT_FOUND;
}

const void *dictionary_key(const struct dictionary *dictionary, size_t number)
{
	return dictionary->keys.items[number].bytes;
}

void dictionary_free(struct dictionary *dictionary)
{
	EACH(block, dictionary->blocks)
		free(*block);
	free(dictionary->blocks.items);
	free(dictionary->keys.items);
	free(dictionary->slots);
	*dictionary = (struct dictionary){ 0 };
}
