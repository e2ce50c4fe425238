/*
 * Numbers distinct 64-bit ids 0, 1, 2 ... in order of arrival, as a dictionary does. Ids that lie close together share
 * a page, so a database's rising ids cost neither a hash nor a cache miss each. It starts zeroed. Not thread-safe.
 */
#pragma once

#include "base/dictionary.h"

enum { ID_PAGE_BITS = 5, IDS_ON_PAGE = 1 << ID_PAGE_BITS };

struct id_page {
	uint32_t numbers_plus_one[IDS_ON_PAGE];
};

struct id_numbers {
	size_t count;
	struct dictionary page_numbers;
	VECTOR(struct id_page) pages;

	/* The page that was used last, if there is any. */
	uint64_t last_key;
	size_t last_page;
};

size_t id_numbers_add(struct id_numbers *numbers, int64_t id);

/* Adds the id and tells whether it was new. */
bool id_numbers_add_new(struct id_numbers *numbers, int64_t id);

/* NOT_FOUND if it was never added. */
size_t id_numbers_find(struct id_numbers *numbers, int64_t id);

void id_numbers_free(struct id_numbers *numbers);
