#include "records/records.h"

#include <string.h>
#include <sys/mman.h>

struct records *records_new(void)
{
	struct records *records = allocate(1, sizeof(*records));
	records->references = 1;
	return records;
}

struct records *records_retain(struct records *records)
{
	records->references++;
	return records;
}

void *records_writable_vector(struct records *records, const struct record_type *type)
{
	void *vector = records_find_vector(records, type);
	if (vector)
		return vector;

	vector = allocate(1, sizeof(struct any_vector));
	VECTOR_PUSH(records->vectors, (struct record_vector){ .type = type, .vector = vector });
	return vector;
}

struct any_vector records_any_vector(const struct records *records, const struct record_type *type)
{
	struct any_vector copy = { 0 };
	const void *vector = records_find_vector(records, type);
	if (vector)
		memcpy(&copy, vector, sizeof(copy));

	return copy;
}

size_t records_copy_vector(struct records *into, const struct records *from, const struct record_type *type)
{
	struct any_vector vector = records_any_vector(from, type);
	if (!vector.count)
		return 0;

	vector.items = memcpy(reallocate(NULL, vector.count, type->size), vector.items, vector.count * type->size);
	vector.capacity = vector.count;
	memcpy(records_writable_vector(into, type), &vector, sizeof(vector));
	return vector.count;
}

static void free_vector(const struct records *records, const struct record_vector *held)
{
	const struct record_type *type = held->type;
	struct any_vector vector = records_any_vector(records, type);
	for (size_t i = 0; type->free_record && i < vector.count; i++)
		type->free_record((char *)vector.items + i * type->size);

	if (!held->is_mapped)
		free(vector.items);
}

void records_release(struct records *records)
{
	if (!records || --records->references)
		return;

	EACH(held, records->vectors) {
		free_vector(records, held);
		free(held->vector);
	}

	if (records->mapping)
		munmap(records->mapping, records->mapped_bytes);
	free(records->vectors.items);
	free(records->files.items);
	notes_free(&records->notes);
	free(records);
}

static size_t vector_bytes(const struct records *records, const struct record_type *type)
{
	struct any_vector vector = records_any_vector(records, type);
	size_t bytes = vector.count * type->size;
	for (size_t i = 0; type->owned_bytes && i < vector.count; i++)
		bytes += type->owned_bytes((const char *)vector.items + i * type->size);

	return bytes;
}

int64_t records_bytes(const struct records *records)
{
	size_t bytes = sizeof(*records) + records->files.count * sizeof(*records->files.items);
	EACH(held, records->vectors)
		bytes += vector_bytes(records, held->type);

	return (int64_t)bytes;
}

bool records_admit_time(struct records *records, int64_t ns)
{
	if (ns < 0 || ns > CAPTURE_TIME_LIMIT - records->time_admitted)
		return false;

	records->time_admitted += ns;
	return true;
}

int64_t records_admit_signed_time(struct records *records, int64_t ns)
{
	return ns != NONE && records_admit_time(records, llabs(ns)) ? ns : NONE;
}

int64_t possible_instant(int64_t ns)
{
	return ns >= 0 && ns <= INT64_MAX / 2 ? ns : NONE;
}

int64_t possible_part(int64_t ns, int64_t total)
{
	enum { ROUNDING_NS = 1000 };

	return ns >= 0 && ns - ROUNDING_NS - ns / 100 <= total ? ns : NONE;
}

int64_t time_between(int64_t start, int64_t end)
{
	if (possible_instant(start) == NONE || possible_instant(end) < start)
		return NONE;

	return end - start;
}

int64_t without_rounding_slack(int64_t ns)
{
	enum { SLACK_NS = 1000 };

	return ns < 0 && ns > -SLACK_NS ? 0 : ns;
}
