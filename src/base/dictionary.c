#include "base/dictionary.h"

#include <string.h>

/* The hash is here, so that neither a collision nor growth touches the keys. */
struct dictionary_slot {
	uint32_t hash, number; /* the latter plus one, or 0 when free */
};

static uint64_t mix(uint64_t hash, uint64_t word)
{
	hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
	return hash ^ (hash >> 29);
}

static uint64_t word_at(const char *bytes)
{
	uint64_t word;
	memcpy(&word, bytes, sizeof(word));
	return word;
}

/* Two chains run side by side, and the last word overlaps the one before it. */
static uint32_t hash_bytes(const char *bytes, size_t length)
{
	uint64_t hash = length, other = 0;
	size_t at = 0;
	for (; at + 16 <= length; at += 16) {
		hash = mix(hash, word_at(bytes + at));
		other = mix(other, word_at(bytes + at + 8));
	}
	if (at + 8 < length)
		hash = mix(hash, word_at(bytes + at));
	if (length >= 8 && at < length)
		other = mix(other, word_at(bytes + length - 8));
	for (; length < 8 && at < length; at++)
		other = other << 8 | (unsigned char)bytes[at];
	return (uint32_t)(mix(mix(mix(hash, 0), other), 0) >> 32);
}

/* The slot that holds the key, or the free one where it belongs. */
static struct dictionary_slot *probe(const struct dictionary *dictionary, const void *key, size_t length, uint32_t hash)
{
	size_t mask = dictionary->slot_count - 1;
	for (size_t at = hash & mask;; at = (at + 1) & mask) {
		struct dictionary_slot *slot = &dictionary->slots[at];
		if (!slot->number)
			return slot;
		const struct dictionary_key *known = &dictionary->keys.items[slot->number - 1];
		if (slot->hash == hash && known->length == length && memcmp(known->bytes, key, length) == 0)
			return slot;
	}
}

static void grow_slots(struct dictionary *dictionary)
{
	size_t count = MAX(16, 2 * dictionary->slot_count);
	struct dictionary_slot *slots = allocate(count, sizeof(*slots));
	for (size_t i = 0; i < dictionary->slot_count; i++) {
		if (!dictionary->slots[i].number)
			continue;
		size_t at = dictionary->slots[i].hash & (count - 1);
		while (slots[at].number)
			at = (at + 1) & (count - 1);
		slots[at] = dictionary->slots[i];
	}
	free(dictionary->slots);
	dictionary->slots = slots;
	dictionary->slot_count = count;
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
	struct dictionary_slot *slot = probe(dictionary, key, length, hash);
	if (!slot->number) {
		VECTOR_PUSH(dictionary->keys, (struct dictionary_key){ store(dictionary, key, length), length });
		*slot = (struct dictionary_slot){ hash, (uint32_t)dictionary->keys.count };
	}
	return slot->number - 1;
}

bool dictionary_add_new(struct dictionary *dictionary, const void *key, size_t length)
{
	size_t known = dictionary->keys.count;
	return dictionary_add(dictionary, key, length) == known;
}

size_t dictionary_find(const struct dictionary *dictionary, const void *key, size_t length)
{
	uint32_t slot = dictionary->slots ? probe(dictionary, key, length, hash_bytes(key, length))->number : 0;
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
