#include "digest/read/unpacker.h"

#include <math.h>

#include "base/histogram.h"
#include "base/text.h"
#include "digest/checksum.h"
#include "digest/format.h"
#include "records/kernels.h"

/* No true figure is as large as this, and no sum of smaller ones overflows. */
#define REAL_LIMIT 0x1p80

/* The results of a table's query. */
enum { RESULT_ROW_NUMBER, RESULT_FIRST_COLUMN };

struct table_query {
	const struct packed_table *table;
	struct packed_columns columns;
	sqlite3_stmt *statement; /* NULL if the file lacks the table or one of its columns */
};

void unpacker_refuse(struct unpacker *unpacker, const char *table, const char *column)
{
	struct database *database = &unpacker->database;
	if (!database->failed && !job_cancelled(database->reading->job))
		reading_note(database->reading, SEVERITY_ERROR, _("damaged at %s.%s; copy or make the digest again"),
			     table, column);

	database->failed = true;
}

static bool has_checksums(const struct unpacker *unpacker)
{
	return unpacker->version >= DIGEST_WITH_CHECKSUMS;
}

/* Returns NULL if it is absent or damaged. */
static const char *fetch_text(struct unpacker *unpacker, int64_t id)
{
	const char *sql = has_checksums(unpacker) ? "select text, checksum from texts where id = ?" :
						    "select text from texts where id = ?";
	if (!unpacker->text_query)
		sqlite3_prepare_v2(unpacker->database.handle, sql, -1, &unpacker->text_query, NULL);

	sqlite3_stmt *query = unpacker->text_query;
	if (!query)
		return NULL;

	const char *text = NULL;
	if (sqlite3_bind_int64(query, 1, id) == SQLITE_OK && sqlite3_step(query) == SQLITE_ROW)
		text = intern(unpacker->database.reading->pool, (const char *)sqlite3_column_text(query, 0));
	if (text && has_checksums(unpacker) && sqlite3_column_int64(query, 1) != checksum_of_text(id, text))
		text = NULL;

	sqlite3_reset(query);
	return text;
}

/* A capture with no rows in a table has no checksum for it either, which counts as 0. NONE after a fault. */
static int64_t stored_checksum(struct unpacker *unpacker, const char *table, int64_t capture)
{
	if (!unpacker->checksum_query)
		sqlite3_prepare_v2(unpacker->database.handle,
				   "select checksum from checksums where capture = ? and name = ?", -1,
				   &unpacker->checksum_query, NULL);

	sqlite3_stmt *query = unpacker->checksum_query;
	if (!query)
		return NONE;

	sqlite3_bind_int64(query, 1, capture);
	sqlite3_bind_text(query, 2, table, -1, SQLITE_STATIC);
	int64_t checksum = sqlite3_step(query) == SQLITE_ROW ? sqlite3_column_int64(query, 0) : 0;

	sqlite3_reset(query);
	return checksum;
}

/* Returns NULL if there is no such text. */
static const char *text_numbered(struct unpacker *unpacker, int64_t id)
{
	size_t number = dictionary_add(&unpacker->text_ids, &id, sizeof(id));
	if (number < unpacker->texts.count)
		return unpacker->texts.items[number];

	const char *text = fetch_text(unpacker, id);
	VECTOR_PUSH(unpacker->texts, text);
	return text;
}

static void store_integer(const struct packed_field *field, void *member, int64_t value)
{
	if (field->size == sizeof(int64_t)) {
		memcpy(member, &value, sizeof(value));
	} else if (field->size == sizeof(uint32_t)) {
		uint32_t narrow = (uint32_t)value;
		memcpy(member, &narrow, sizeof(narrow));
	} else {
		*(uint8_t *)member = (uint8_t)value;
	}
}

/* This and the other functions that store return false for a value that the column cannot have. */
static bool store_word(const struct packed_field *field, void *member, const char *word)
{
	const struct word_set *words = field->words;

	for (uint32_t i = 0; i < words->count; i++) {
		uint32_t value = words->values ? words->values[i] : i;
		if (text_equal(words->word(value), word)) {
			store_integer(field, member, value);
			return true;
		}
	}

	return false;
}

static bool store_null(const struct packed_field *field, void *member)
{
	if (!field->nullable)
		return false;

	switch (field->packing) {
	case PACK_WORD:
		return store_word(field, member, NULL);
	case PACK_REAL:
		*(double *)member = NAN;
		return true;
	case PACK_TEXT:
	case PACK_PATH:
		*(const char **)member = NULL;
		return true;
	default:
		store_integer(field, member, field->size == sizeof(int64_t) ? NONE : NO_ID);
		return true;
	}
}

static bool store_real(double *member, sqlite3_value *value)
{
	int type = sqlite3_value_type(value);
	if (type != SQLITE_FLOAT && type != SQLITE_INTEGER)
		return false;

	*member = sqlite3_value_double(value);
	return fabs(*member) < REAL_LIMIT;
}

static bool store_histogram(struct histogram *member, sqlite3_value *value)
{
	if (sqlite3_value_type(value) != SQLITE_BLOB)
		return false;

	const unsigned char *bytes = sqlite3_value_blob(value);
	return histogram_decode(member, bytes, (size_t)sqlite3_value_bytes(value));
}

static bool store_text(const struct packed_field *field, void *member, const char *text)
{
	if (!text)
		return false;
	if (field->packing == PACK_WORD)
		return store_word(field, member, text);

	*(const char **)member = text;
	return true;
}

/* Adds the value's magnitude to its column's sum. Returns whether both are too small to overflow any total. */
static bool add_to_sum(int64_t *sum, int64_t value)
{
	if (value < -CAPTURE_TIME_LIMIT || value > CAPTURE_TIME_LIMIT)
		return false;

	*sum += llabs(value);
	return *sum <= CAPTURE_TIME_LIMIT;
}

static bool admit_integer(const struct packed_field *field, int64_t value, int64_t *sum)
{
	switch (field->packing) {
	case PACK_AMOUNT:
		return value >= 0 && add_to_sum(sum, value);
	case PACK_OFFSET:
		return add_to_sum(sum, value);
	case PACK_INSTANT:
		return possible_instant(value) != NONE;
	case PACK_INDEX:
		return value >= 0 && value < (field->limit ? field->limit : UINT32_MAX);
	case PACK_FLAG:
		return value == 0 || value == 1;
	default:
		return field->size == sizeof(int64_t) || small_id(value) != NO_ID;
	}
}

static bool store_value(struct unpacker *unpacker, const struct packed_field *field, void *member, sqlite3_value *value,
			int64_t *sum)
{
	int type = sqlite3_value_type(value);
	if (type == SQLITE_NULL)
		return store_null(field, member);
	if (field->packing == PACK_REAL)
		return store_real(member, value);
	if (field->packing == PACK_HISTOGRAM)
		return store_histogram(member, value);
	if (type != SQLITE_INTEGER)
		return false;

	int64_t number = sqlite3_value_int64(value);
	if (field->packing == PACK_TEXT || field->packing == PACK_PATH || field->packing == PACK_WORD)
		return store_text(field, member, text_numbered(unpacker, number));
	if (!admit_integer(field, number, sum))
		return false;

	store_integer(field, member, number);
	return true;
}

static bool is_in_file(const struct unpacker *unpacker, const struct packed_field *field)
{
	return field->since <= unpacker->version;
}

/* Each table's query is prepared once, and serves every capture. */
static const struct table_query *query_for(struct unpacker *unpacker, const struct packed_table *table)
{
	EACH(query, unpacker->queries)
		if (query->table == table)
			return query;

	struct table_query query = { .table = table };
	list_packed_columns(&query.columns, table);

	struct buffer sql = { 0 };
	buffer_add(&sql, "select n");
	for (size_t i = 0; i < query.columns.count; i++) {
		const struct packed_column *column = &query.columns.items[i];
		if (is_in_file(unpacker, column->field))
			buffer_format(&sql, ",[%s]", column->name);
		else
			buffer_add(&sql, ",null");
	}
	buffer_format(&sql, " from %s where capture = ? order by n", table->name);
	sqlite3_prepare_v2(unpacker->database.handle, sql.bytes, -1, &query.statement, NULL);
	buffer_free(&sql);

	VECTOR_PUSH(unpacker->queries, query);
	return &unpacker->queries.items[unpacker->queries.count - 1];
}

static char *add_zeroed_row(struct any_vector *rows, size_t size)
{
	if (rows->count == rows->capacity)
		rows->items = vector_grow(rows->items, &rows->capacity, size);

	char *row = (char *)rows->items + rows->count * size;
	rows->count++;
	memset(row, 0, size);
	return row;
}

/* What the rows so far add up to. */
struct running_sums {
	int64_t columns[PACKED_COLUMN_LIMIT];
	uint32_t checksum;
};

/* Appends the row that the query stands at. */
static void unpack_row(struct unpacker *unpacker, const struct table_query *query, struct any_vector *rows,
		       struct running_sums *sums)
{
	const struct packed_table *table = query->table;
	if (sqlite3_column_int64(query->statement, RESULT_ROW_NUMBER) != (int64_t)rows->count)
		unpacker_refuse(unpacker, table->name, "n");

	char *row = add_zeroed_row(rows, table->row_size);
	for (size_t i = 0; i < query->columns.count; i++) {
		const struct packed_column *column = &query->columns.items[i];
		sqlite3_value *value = sqlite3_column_value(query->statement, RESULT_FIRST_COLUMN + (int)i);
		if (has_checksums(unpacker) && is_in_file(unpacker, column->field))
			sums->checksum = checksum_with_value(sums->checksum, value);

		bool stored = store_value(unpacker, column->field, row + column->offset, value, &sums->columns[i]);
		if (!stored && is_in_file(unpacker, column->field))
			unpacker_refuse(unpacker, table->name, column->name);
	}
}

void unpack_rows(struct unpacker *unpacker, const struct packed_table *table, int64_t capture, void *vector)
{
	const struct table_query *query = query_for(unpacker, table);
	if (query->statement)
		sqlite3_bind_int64(query->statement, 1, capture);
	else
		unpacker_refuse(unpacker, table->name, "*");

	struct any_vector rows = { 0 };
	struct running_sums sums = { 0 };
	while (!unpacker->database.failed) {
		int state = sqlite3_step(query->statement);
		if (state == SQLITE_DONE)
			break;

		if (state == SQLITE_ROW)
			unpack_row(unpacker, query, &rows, &sums);
		else
			unpacker_refuse(unpacker, table->name, "*");
	}

	sqlite3_reset(query->statement);
	memcpy(vector, &rows, sizeof(rows));

	if (has_checksums(unpacker) && sums.checksum != stored_checksum(unpacker, table->name, capture))
		unpacker_refuse(unpacker, table->name, "checksum");
}

void unpacker_close(struct unpacker *unpacker)
{
	EACH(query, unpacker->queries)
		sqlite3_finalize(query->statement);
	sqlite3_finalize(unpacker->text_query);
	sqlite3_finalize(unpacker->checksum_query);
	database_close(&unpacker->database, true);

	dictionary_free(&unpacker->text_ids);
	free(unpacker->texts.items);
	free(unpacker->queries.items);
	*unpacker = (struct unpacker){ 0 };
}
