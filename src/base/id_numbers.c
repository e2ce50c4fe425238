#include "base/id_numbers.h"

static uint64_t page_key(int64_t id)
{
	return (uint64_t)id >> ID_PAGE_BITS;
}

static bool is_on_last_page(const struct id_numbers *numbers, int64_t id)
{
	return numbers->pages.count && numbers->last_key == page_key(id);
}

static uint32_t *place_on_last_page(const struct id_numbers *numbers, int64_t id)
{
	return &numbers->pages.items[numbers->last_page].numbers_plus_one[(uint64_t)id % IDS_ON_PAGE];
}

size_t id_numbers_add(struct id_numbers *numbers, int64_t id)
{
	if (!is_on_last_page(numbers, id)) {
		uint64_t key = page_key(id);
		numbers->last_key = key;
		numbers->last_page =
			NUMBER_FOR(&numbers->page_numbers, &key, sizeof(key), numbers->pages, (struct id_page){ 0 });
	}

	uint32_t *place = place_on_last_page(numbers, id);
	if (!*place)
		*place = (uint32_t)++numbers->count;
	return *place - 1;
}

bool id_numbers_add_new(struct id_numbers *numbers, int64_t id)
{
	size_t known = numbers->count;
	return id_numbers_add(numbers, id) == known;
}

size_t id_numbers_find(struct id_numbers *numbers, int64_t id)
{
	if (!is_on_last_page(numbers, id)) {
		uint64_t key = page_key(id);
		size_t page = dictionary_find(&numbers->page_numbers, &key, sizeof(key));
		if (page == NOT_FOUND)
			return NOT_FOUND;

		numbers->last_key = key;
		numbers->last_page = page;
	}

	uint32_t number_plus_one = *place_on_last_page(numbers, id);
	return number_plus_one ? number_plus_one - 1 : NOT_FOUND;
}

void id_numbers_free(struct id_numbers *numbers)
{
	dictionary_free(&numbers->page_numbers);
	free(numbers->pages.items);
	*numbers = (struct id_numbers){ 0 };
}
