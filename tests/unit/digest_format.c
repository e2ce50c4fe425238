/* The description of a digest's tables, which the packer and the unpacker follow without checking it. */
#include <string.h>

#include "base/histogram.h"
#include "digest/format.h"
#include "unit.h"

typedef void table_check(const struct packed_table *table);

static void check_every_table(table_check *check)
{
	const struct packed_table *const fixed[] = {
		&about_table, &capture_table, &device_table, &file_table, &communicator_table, &part_table, &note_table,
	};
	for (size_t i = 0; i < COUNT_OF(fixed); i++)
		check(fixed[i]);

	for (size_t i = 0; i < DIGEST_PART_COUNT; i++)
		for (size_t j = 0; digest_parts[i].tables[j]; j++)
			check(digest_parts[i].tables[j]);
}

static bool size_suits(enum packing packing, size_t size)
{
	switch (packing) {
	case PACK_ID:
		return size == sizeof(int64_t) || size == sizeof(int32_t);
	case PACK_AMOUNT:
	case PACK_OFFSET:
	case PACK_INSTANT:
	case PACK_HASH:
		return size == sizeof(int64_t);
	case PACK_INDEX:
	case PACK_WORD:
		return size == sizeof(uint32_t) || size == sizeof(uint8_t);

	case PACK_FLAG:
		return size == sizeof(bool);
	case PACK_REAL:
		return size == sizeof(double);
	case PACK_TEXT:
	case PACK_PATH:
		return size == sizeof(const char *);
	case PACK_HISTOGRAM:
		return size == sizeof(struct histogram);
	}

	return false;
}

static bool has_missing_value(enum packing packing)
{
	return packing != PACK_INDEX && packing != PACK_FLAG && packing != PACK_HASH && packing != PACK_HISTOGRAM;
}

static void check_packings(const struct packed_table *table)
{
	for (size_t i = 0; i < table->field_count; i++) {
		const struct packed_field *field = &table->fields[i];
		if (!size_suits(field->packing, field->size))
			fail_msg("%s.%s cannot be packed from %zu bytes", table->name, field->name, field->size);
		if (field->nullable && !has_missing_value(field->packing))
			fail_msg("%s.%s has no value for null", table->name, field->name);
		if ((field->packing == PACK_WORD) != (field->words != NULL))
			fail_msg("%s.%s must have words just if it is a word", table->name, field->name);
	}
}

TEST(digest_columns_suit_their_packing)
{
	check_every_table(check_packings);
}

static size_t column_end(const struct packed_column *column)
{
	return column->offset + column->field->size;
}

static void check_overlaps(const struct packed_table *table)
{
	struct packed_columns columns;
	list_packed_columns(&columns, table);
	assert_in_range(columns.count, 1, PACKED_COLUMN_LIMIT);

	for (size_t i = 0; i < columns.count; i++) {
		const struct packed_column *column = &columns.items[i];
		assert_true(column_end(column) <= table->row_size);

		for (size_t j = 0; j < i; j++) {
			const struct packed_column *earlier = &columns.items[j];
			assert_string_not_equal(column->name, earlier->name);
			if (column->offset < column_end(earlier) && earlier->offset < column_end(column))
				fail_msg("%s.%s overlaps %s", table->name, column->name, earlier->name);
		}
	}
}

TEST(digest_columns_do_not_overlap)
{
	check_every_table(check_overlaps);
}

TEST(digest_rows_have_the_size_of_their_records)
{
	for (size_t i = 0; i < DIGEST_PART_COUNT; i++) {
		const struct digest_part *part = &digest_parts[i];
		assert_non_null(part->tables[0]);

		for (size_t j = 0; part->tables[j]; j++)
			assert_int_equal(part->tables[j]->row_size, part->tables[j]->records->size);
	}
}
