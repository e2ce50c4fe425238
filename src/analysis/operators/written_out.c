#include "analysis/operators/written_out.h"

#include <string.h>

#include "base/dictionary.h"
#include "base/name_pattern.h"
#include "base/text.h"

static const struct {
	enum written_out written;
	const char *types;
} patterns[] = {
	{ .written = WRITTEN_NORM,
	  .types = "?Cast Pows|Pow|Square|Mul ReduceMean Add|Adds Rsqrt|Sqrt Mul|RealDiv ?Cast ?Mul" },
	{ .written = WRITTEN_ROTARY, .types = "?Mul ?Slice|Split ?Slice Neg ?Slice Concat Mul ?Mul Add" },
	{ .written = WRITTEN_SWIGLU, .types = "?Slice|Split ?Slice Swish|Silu ?Slice Mul" },
	{ .written = WRITTEN_SWIGLU, .types = "?Slice|Split ?Slice Sigmoid Mul Mul" },
};

/* Each pattern has one of these, no more than LONGEST_LEAD kernels from its start. They are rare otherwise. */
static const char telling_types[] = "ReduceMean Neg Swish Silu Sigmoid";
enum { LONGEST_LEAD = 3 };

struct run_of_types {
	const char *types[SEQUENCE_MOST]; /* without their versions; the last ones NULL */
};

/* Gives "Concat" for "aclnnCat_ConcatD_ConcatD". The caller frees it. */
static char *plain_type(const char *type)
{
	char *stem = type_stem(type);
	size_t length = strlen(stem);
	while (length && strchr("VD0123456789", stem[length - 1]))
		length--;

	stem[length] = '\0';
	return stem;
}

static const char *type_at(const void *run, size_t offset)
{
	return offset < SEQUENCE_MOST ? ((const struct run_of_types *)run)->types[offset] : NULL;
}

/* Returns how many of the types the first fitting pattern takes, or 0. */
static size_t match(const struct run_of_types *run, enum written_out *written)
{
	for (size_t i = 0; i < COUNT_OF(patterns); i++) {
		size_t length = matched_names(patterns[i].types, type_at, run);
		if (length) {
			*written = patterns[i].written;
			return length;
		}
	}

	return 0;
}

enum written_out written_out_as(const char *const types[SEQUENCE_MOST])
{
	char *plain[SEQUENCE_MOST] = { NULL };
	struct run_of_types run = { 0 };
	size_t count = 0;
	for (; count < SEQUENCE_MOST && types[count]; count++) {
		plain[count] = plain_type(types[count]);
		run.types[count] = plain[count];
	}

	enum written_out written = WRITTEN_OUT_COUNT;
	size_t length = match(&run, &written);

	for (size_t i = 0; i < count; i++)
		free(plain[i]);
	return length == count ? written : WRITTEN_OUT_COUNT;
}

struct known_type {
	char *plain;
	bool tells;
};

/* With dynamic shapes a type has thousands of signatures, and is looked at once. */
struct type_table {
	struct dictionary numbers;
	VECTOR(struct known_type) types;
	uint32_t *by_signature;
};

static struct known_type examine_type(const char *type)
{
	char *plain = plain_type(type);

	return (struct known_type){ .plain = plain, .tells = list_has(telling_types, plain) };
}

static struct type_table list_types(signatures_vector signatures)
{
	struct type_table table = { .by_signature = allocate(signatures.count, sizeof(uint32_t)) };
	for (size_t i = 0; i < signatures.count; i++) {
		const char *const *type = &signatures.items[i].texts[SIGNATURE_TYPE];
		table.by_signature[i] =
			(uint32_t)NUMBER_FOR(&table.numbers, type, sizeof(*type), table.types, examine_type(*type));
	}

	return table;
}

static const struct known_type *type_of_call(const struct type_table *table, const struct kernel *call)
{
	return &table->types.items[table->by_signature[call->signature]];
}

static size_t match_calls(const struct type_table *table, const struct track *track, size_t first)
{
	const struct kernel *const *calls = track->calls.items + first;
	size_t most = MIN(track->calls.count - first, SEQUENCE_MOST);

	struct run_of_types run = { 0 };
	for (size_t i = 0; i < most && calls[i]->stream == calls[0]->stream; i++)
		run.types[i] = type_of_call(table, calls[i])->plain;

	enum written_out written;
	return match(&run, &written);
}

written_runs find_written_runs(const struct track *track)
{
	struct type_table table = list_types(signatures_in(track->records));
	written_runs runs = { 0 };
	size_t untried = 0;

	for (size_t i = 0; i < track->calls.count; i++) {
		if (!type_of_call(&table, track->calls.items[i])->tells)
			continue;

		untried = MAX(untried, i - MIN(i, LONGEST_LEAD));
		while (untried <= i) {
			size_t length = match_calls(&table, track, untried);
			if (length)
				VECTOR_PUSH(runs, (struct written_run){ .first = untried, .length = length });
			untried += MAX(length, 1);
		}
	}

	EACH(type, table.types)
		free(type->plain);
	free(table.types.items);
	free(table.by_signature);
	dictionary_free(&table.numbers);
	return runs;
}
