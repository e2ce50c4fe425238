#include "read/syntax/packed.h"

#include <math.h>
#include <stdio.h>

#include "base/histogram.h"
#include "base/text.h"
#include "records/kernels.h"

struct table_query {
	const struct packed_table *table;
	struct packed_columns columns;
	sqlite3_stmt *statement;
};

void list_packed_columns(struct packed_columns *columns, const struct packed_table *table)
{
	columns->count = 0;
	for (const struct packed_field *field = table->fields; field < table->fields + table->field_count; field++) {
		const char *names = field->names, *item;
		size_t offset = field->offset;
		for (size_t length; (length = next_item(&names, &item));) {
			bool optional = *item == '?';
			const char *star = memchr(item, '*', length);
			int stem = (int)(star ? star - item : (ptrdiff_t)length) - optional;
			for (long i = 0; i < (star ? strtol(star + 1, NULL, 10) : 1); i++) {
				struct packed_column *column = &columns->items[columns->count++];
				*column = (struct packed_column){ field, .offset = offset, .optional = optional };
				memcpy(column->name, item + optional, (size_t)stem);
				if (star)
					snprintf(column->name + stem, sizeof(column->name) - (size_t)stem, "_%ld", i);
				offset += field->stride ? field->stride : field->size;
			}
		}
	}
}

void unpacker_refuse(struct unpacker *unpacker, const char *table, const char *column)
{
	struct database *database = &unpacker->database;
	if (!database->failed && !job_cancelled(database->reading->job))
		reading_note(database->reading, SEVERITY_ERROR, _("damaged at %s.%s; copy or make the digest again"),
			     table, column);
	database->failed = true;
}

/* NULL if there is no such text. */
static const char *text_numbered(struct unpacker *unpacker, int64_t id)
{
	size_t number = dictionary_add(&unpacker->text_ids, &id, sizeof(id));
	if (number < unpacker->texts.count)
		return unpacker->texts.items[number];
	if (!unpacker->text_query)
		sqlite3_prepare_v2(unpacker->database.handle, "select text from texts where id = ?", -1,
				   &unpacker->text_query, NULL);
	sqlite3_stmt *query = unpacker->text_query;
	bool found = query && sqlite3_bind_int64(query, 1, id) == SQLITE_OK && sqlite3_step(query) == SQLITE_ROW;
	const char *text =
		found ? intern(unpacker->database.reading->pool, (const char *)sqlite3_column_text(query, 0)) : NULL;
	sqlite3_reset(query);
	VECTOR_PUSH(unpacker->texts, text);
	return text;
}

static void store_integer(void *at, size_t size, int64_t value)
{
	if (size == sizeof(int64_t))
		memcpy(at, &value, size);
	else if (size == sizeof(uint32_t))
		memcpy(at, &(uint32_t){ (uint32_t)value }, size);
	else
		*(uint8_t *)at = (uint8_t)value;
}

static bool store_word(const struct packed_field *field, void *at, const char *word)
{
	uint32_t value = 0;
	while (value < field->limit && !text_equal(field->word(value), word))
		value++;
	store_integer(at, field->size, value);
	return value < field->limit;
}

static bool store_null(const struct packed_field *field, void *at)
{
	if (field->packing == PACK_WORD)
		return store_word(field, at, NULL);
	if (field->packing == PACK_REAL)
		*(double *)at = NAN;
	else if (field->packing < PACK_INDEX)
		store_integer(at, field->size, field->size == sizeof(int64_t) ? NONE : NO_ID);
	return true;
}

static bool is_possible(const struct packed_field *field, int64_t value, int64_t *sum)
{
	switch (field->packing) {
	case PACK_AMOUNT:
	case PACK_OFFSET:
		return value >= (field->packing == PACK_AMOUNT ? 0 : -CAPTURE_TIME_LIMIT) &&
		       value <= CAPTURE_TIME_LIMIT && (*sum += llabs(value)) <= CAPTURE_TIME_LIMIT;
	case PACK_INSTANT:
		return possible_instant(value) != NONE;
	case PACK_INDEX:
		return value >= 0 && value < (field->limit ? field->limit : UINT32_MAX);
	default:
		return field->size == sizeof(int64_t) || small_id(value) != NO_ID;
	}
}

static bool store_value(struct unpacker *unpacker, const struct packed_column *column, sqlite3_value *value, void *at,
			int64_t *sum)
{
	const struct packed_field *field = column->field;
	int type = sqlite3_value_type(value);
	if (type == SQLITE_NULL)
		return column->optional && store_null(field, at);
	if (field->packing == PACK_REAL)
		return type <= SQLITE_FLOAT && fabs(*(double *)at = sqlite3_value_double(value)) < 0x1p80;
	if (field->packing == PACK_HISTOGRAM)
		return type == SQLITE_BLOB &&
		       histogram_decode(at, sqlite3_value_blob(value), (size_t)sqlite3_value_bytes(value));
	if (type != SQLITE_INTEGER)
		return false;
	int64_t number = sqlite3_value_int64(value);
	if (field->packing == PACK_TEXT || field->packing == PACK_PATH)
		return (*(const char **)at = text_numbered(unpacker, number)) != NULL;
	if (field->packing == PACK_WORD)
		return text_numbered(unpacker, number) && store_word(field, at, text_numbered(unpacker, number));
	if (!is_possible(field, number, sum))
		return false;
	store_integer(at, field->size, number);
	return true;
}

static const struct table_query *query_for(struct unpacker *unpacker, const struct packed_table *table)
{
	EACH(query, unpacker->queries)
		if (query->table == table)
			return query;
	struct table_query query = { table };
	struct buffer sql = { 0 };
	list_packed_columns(&query.columns, table);
	buffer_add(&sql, "select n");
	for (size_t i = 0; i < query.columns.count; i++)
		buffer_format(&sql, ",[%s]", query.columns.items[i].name);
	buffer_format(&sql, " from %s where capture = ? order by n", table->name);
	sqlite3_prepare_v2(unpacker->database.handle, sql.bytes, -1, &query.statement, NULL);
	buffer_free(&sql);
	VECTOR_PUSH(unpacker->queries, query);
	return &unpacker->queries.items[unpacker->queries.count - 1];
}

void unpack_rows(struct unpacker *unpacker, const struct packed_table *table, int64_t capture, void *vector)
{
	const struct table_query *query = query_for(unpacker, table);
	sqlite3_stmt *statement = query->statement;
	struct any_vector rows = { 0 };
	int64_t sums[PACKED_COLUMN_LIMIT] = { 0 };
	int state = statement ? sqlite3_bind_int64(statement, 1, capture) : SQLITE_ERROR;
	while (statement && !unpacker->database.failed && (state = sqlite3_step(statement)) == SQLITE_ROW) {
		if (sqlite3_column_int64(statement, 0) != (int64_t)rows.count)
			unpacker_refuse(unpacker, table->name, "n");
		if (rows.count == rows.capacity)
			rows.items = vector_grow(rows.items, &rows.capacity, table->row_size);
		char *row = memset((char *)rows.items + rows.count++ * table->row_size, 0, table->row_size);
		for (size_t i = 0; i < query->columns.count; i++) {
			const struct packed_column *column = &query->columns.items[i];
			if (!store_value(unpacker, column, sqlite3_column_value(statement, (int)i + 1),
					 row + column->offset, &sums[i]))
				unpacker_refuse(unpacker, table->name, column->name);
		}
	}
	if (state != SQLITE_DONE)
		unpacker_refuse(unpacker, table->name, "*");
	sqlite3_reset(statement);
	memcpy(vector, &rows, sizeof(rows));
}

void unpacker_close(struct unpacker *unpacker)
{
	EACH(query, unpacker->queries)
		sqlite3_finalize(query->statement);
	sqlite3_finalize(unpacker->text_query);
	database_close(&unpacker->database, true);
	dictionary_free(&unpacker->text_ids);
	free(unpacker->texts.items);
	free(unpacker->queries.items);
	*unpacker = (struct unpacker){ 0 };
}
