#include "base/dictionary.h"

#include <string.h>

enum {
	WORD = sizeof(uint64_t),
	TWO_WORDS = 2 * WORD,
	FIRST_SLOT_COUNT = 16,
	SMALLEST_BLOCK = 256,
	LARGEST_BLOCK = MIB, /* unless one key is larger */
};

/* The hash is kept here, so that neither a collision nor growth touches the keys. */
struct dictionary_slot {
	uint32_t hash;
	uint32_t number_plus_one; /* 0 while the slot is free */
};

/* The multiplier is 2^64 over the golden ratio, and the shift brings its well-mixed high bits down. */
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

/* Packs fewer bytes than a word has into one. */
static uint64_t short_word(const char *bytes, size_t length)
{
	uint64_t word = 0;
	for (size_t at = 0; at < length; at++)
		word = (word << 8) | (unsigned char)bytes[at];

	return word;
}

/* Even and odd words go into separate chains, so that the CPU can multiply both at once. */
static uint32_t hash_bytes(const char *bytes, size_t length)
{
	uint64_t even = length;
	uint64_t odd = 0;
	size_t at = 0;

	for (; at + TWO_WORDS <= length; at += TWO_WORDS) {
		even = mix(even, word_at(bytes + at));
		odd = mix(odd, word_at(bytes + at + WORD));
	}
	if (at + WORD < length)
		even = mix(even, word_at(bytes + at));

	/* The last word may overlap the one before it, which saves a loop over single bytes. */
	if (length < WORD)
		odd = short_word(bytes, length);
	else if (at < length)
		odd = mix(odd, word_at(bytes + length - WORD));

	uint64_t joined = mix(mix(even, 0), odd);
	return (uint32_t)(mix(joined, 0) >> 32);
}

/* Returns the slot that holds the key, or the free one where it belongs. */
static struct dictionary_slot *probe(const struct dictionary *dictionary, const void *key, size_t length, uint32_t hash)
{
	size_t mask = dictionary->slot_count - 1;

	for (size_t at = hash & mask;; at = (at + 1) & mask) {
		struct dictionary_slot *slot = &dictionary->slots[at];
		if (!slot->number_plus_one)
			return slot;

		const struct dictionary_key *known = &dictionary->keys.items[slot->number_plus_one - 1];
		if (slot->hash == hash && known->length == length && memcmp(known->bytes, key, length) == 0)
			return slot;
	}
}

static void grow_slots(struct dictionary *dictionary)
{
	size_t count = MAX(FIRST_SLOT_COUNT, 2 * dictionary->slot_count);
	size_t mask = count - 1;
	struct dictionary_slot *slots = allocate(count, sizeof(*slots));

	for (size_t i = 0; i < dictionary->slot_count; i++) {
		struct dictionary_slot moved = dictionary->slots[i];
		if (!moved.number_plus_one)
			continue;

		size_t at = moved.hash & mask;
		while (slots[at].number_plus_one)
			at = (at + 1) & mask;
		slots[at] = moved;
	}

	free(dictionary->slots);
	dictionary->slots = slots;
	dictionary->slot_count = count;
}

static void start_block(struct dictionary *dictionary, size_t needed)
{
	size_t doubled = CLAMP(2 * dictionary->block_size, SMALLEST_BLOCK, LARGEST_BLOCK);

	dictionary->block_size = MAX(needed, doubled);
	dictionary->block_used = 0;
	VECTOR_PUSH(dictionary->blocks, allocate(dictionary->block_size, 1));
}

static const char *copy_key(struct dictionary *dictionary, const void *key, size_t length)
{
	/* A copy takes whole words, with at least one byte to spare. Blocks start zeroed, so that byte is its NUL. */
	size_t size = (length / WORD + 1) * WORD;
	if (!dictionary->blocks.count || dictionary->block_used + size > dictionary->block_size)
		start_block(dictionary, size);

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
	if (!slot->number_plus_one) {
		const char *copy = copy_key(dictionary, key, length);
		VECTOR_PUSH(dictionary->keys, (struct dictionary_key){ .bytes = copy, .length = length });
		slot->hash = hash;
		slot->number_plus_one = (uint32_t)dictionary->keys.count;
	}

	return slot->number_plus_one - 1;
}

bool dictionary_add_new(struct dictionary *dictionary, const void *key, size_t length)
{
	size_t known = dictionary->keys.count;
	return dictionary_add(dictionary, key, length) == known;
}

size_t dictionary_find(const struct dictionary *dictionary, const void *key, size_t length)
{
	if (!dictionary->slots)
		return NOT_FOUND;

	const struct dictionary_slot *slot = probe(dictionary, key, length, hash_bytes(key, length));
	return slot->number_plus_one ? slot->number_plus_one - 1 : NOT_FOUND;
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
