#include "digest/write/packer.h"

#include <string.h>

#include "base/histogram.h"
#include "digest/checksum.h"
#include "records/kernels.h"

/* The parameters of a table's insert statement. */
enum { PARAMETER_CAPTURE = 1, PARAMETER_ROW_NUMBER, PARAMETER_FIRST_COLUMN };

enum { KEY_COLUMN_COUNT = 2 };

/* Keeps the first failure among SQLite's result codes. */
static void check(struct packer *packer, int state)
{
	if (packer->state == SQLITE_OK && state != SQLITE_DONE)
		packer->state = state;
}

static void execute(struct packer *packer, const char *sql)
{
	check(packer, sqlite3_exec(packer->handle, sql, NULL, NULL, NULL));
}

static sqlite3_stmt *prepare(struct packer *packer, const char *sql)
{
	sqlite3_stmt *statement = NULL;
	check(packer, sqlite3_prepare_v2(packer->handle, sql, -1, &statement, NULL));
	return statement;
}

static void insert(struct packer *packer, sqlite3_stmt *statement)
{
	check(packer, sqlite3_step(statement));
	sqlite3_reset(statement);
}

struct packer packer_start(const char *host, int application_id, int version)
{
	struct packer packer = { .host = host };
	check(&packer, sqlite3_open(":memory:", &packer.handle));

	char *sql =
		format_text("pragma page_size = 1024; pragma journal_mode = off; "
			    "pragma application_id = %d; pragma user_version = %d;"
			    "begin; create table texts(id integer primary key, text text, checksum integer);"
			    "create table checksums(capture, name, checksum, primary key(capture, name)) without rowid",
			    application_id, version);
	execute(&packer, sql);
	free(sql);

	packer.add_text = prepare(&packer, "insert into texts values(?, ?, ?)");
	return packer;
}

/* Stores the text unless it is known. Returns its id, or NONE for NULL. */
static int64_t pack_text(struct packer *packer, const char *text)
{
	if (!text)
		return NONE;

	size_t known = packer->texts.keys.count;
	size_t id = dictionary_add(&packer->texts, text, strlen(text));
	if (id == known) {
		sqlite3_bind_int64(packer->add_text, 1, (int64_t)id);
		sqlite3_bind_text(packer->add_text, 2, dictionary_key(&packer->texts, id), -1, SQLITE_STATIC);
		sqlite3_bind_int64(packer->add_text, 3, checksum_of_text((int64_t)id, text));
		insert(packer, packer->add_text);
	}

	return (int64_t)id;
}

static int64_t pack_path(struct packer *packer, const char *path)
{
	if (!path || !packer->host)
		return pack_text(packer, path);

	char *with_host = format_text("%s:%s", packer->host, path);
	int64_t id = pack_text(packer, with_host);

	free(with_host);
	return id;
}

/* The integer that stands for a struct's member in the file. */
static int64_t integer_of(struct packer *packer, const struct packed_field *field, const void *member)
{
	if (field->packing == PACK_TEXT)
		return pack_text(packer, *(const char *const *)member);
	if (field->packing == PACK_PATH)
		return pack_path(packer, *(const char *const *)member);
	if (field->size == sizeof(int64_t))
		return *(const int64_t *)member;

	uint32_t value = field->size == sizeof(uint32_t) ? *(const uint32_t *)member : *(const uint8_t *)member;
	if (field->packing == PACK_WORD)
		return pack_text(packer, field->words->word(value));
	if (field->packing == PACK_ID)
		return wide_id((int32_t)value);

	return value;
}

static void bind_member(struct packer *packer, sqlite3_stmt *statement, int parameter, const struct packed_field *field,
			const void *member)
{
	if (field->packing == PACK_REAL) {
		/* SQLite stores a NAN as null. */
		sqlite3_bind_double(statement, parameter, *(const double *)member);
		return;
	}

	if (field->packing == PACK_HISTOGRAM) {
		struct buffer bytes = { 0 };
		histogram_encode(&bytes, member);
		sqlite3_bind_blob64(statement, parameter, bytes.bytes, bytes.length, free);
		return;
	}

	/* A hash may have any value, even that of NONE. */
	int64_t value = integer_of(packer, field, member);
	if (value == NONE && field->packing != PACK_HASH)
		sqlite3_bind_null(statement, parameter);
	else
		sqlite3_bind_int64(statement, parameter, value);
}

static void create_table(struct packer *packer, const char *name, const struct packed_columns *columns)
{
	struct buffer sql = { 0 };

	buffer_format(&sql, "create table if not exists %s(capture,n", name);
	for (size_t i = 0; i < columns->count; i++) {
		buffer_format(&sql, ",\"%s\"", columns->items[i].name);
		if (columns->items[i].field->packing == PACK_REAL)
			buffer_add(&sql, " real");
	}
	buffer_add(&sql, ",primary key(capture,n)) without rowid");

	execute(packer, sql.bytes);
	buffer_free(&sql);
}

static sqlite3_stmt *prepare_insert(struct packer *packer, const char *name, size_t column_count)
{
	struct buffer sql = { 0 };

	buffer_format(&sql, "insert into %s values(?,?", name);
	buffer_repeat(&sql, ",?", (int)column_count);
	buffer_add(&sql, ")");

	sqlite3_stmt *statement = prepare(packer, sql.bytes);
	buffer_free(&sql);
	return statement;
}

/* Reads the rows back, since SQLite may store a value as another type than it was given. */
static uint32_t checksum_of_rows(struct packer *packer, const char *name, int64_t capture)
{
	char *sql = format_text("select * from %s where capture = %" PRId64 " order by n", name, capture);
	sqlite3_stmt *rows = prepare(packer, sql);
	free(sql);

	uint32_t checksum = 0;
	while (sqlite3_step(rows) == SQLITE_ROW)
		for (int column = KEY_COLUMN_COUNT; column < sqlite3_column_count(rows); column++)
			checksum = checksum_with_value(checksum, sqlite3_column_value(rows, column));

	sqlite3_finalize(rows);
	return checksum;
}

static void pack_checksum(struct packer *packer, const char *name, int64_t capture)
{
	char *sql = format_text("insert into checksums values(%" PRId64 ", '%s', %" PRIu32 ")", capture, name,
				checksum_of_rows(packer, name, capture));
	execute(packer, sql);
	free(sql);
}

void pack_rows(struct packer *packer, const struct packed_table *table, int64_t capture, const void *rows, size_t count)
{
	struct packed_columns columns;
	list_packed_columns(&columns, table);
	create_table(packer, table->name, &columns);
	sqlite3_stmt *statement = prepare_insert(packer, table->name, columns.count);

	for (size_t number = 0; number < count && packer->state == SQLITE_OK; number++) {
		sqlite3_bind_int64(statement, PARAMETER_CAPTURE, capture);
		sqlite3_bind_int64(statement, PARAMETER_ROW_NUMBER, (int64_t)number);

		const char *row = (const char *)rows + number * table->row_size;
		for (size_t i = 0; i < columns.count; i++) {
			const struct packed_column *column = &columns.items[i];
			int parameter = PARAMETER_FIRST_COLUMN + (int)i;
			bind_member(packer, statement, parameter, column->field, row + column->offset);
		}
		insert(packer, statement);
	}

	sqlite3_finalize(statement);
	if (count)
		pack_checksum(packer, table->name, capture);
}

static void write_database(struct packer *packer, FILE *out)
{
	sqlite3_int64 size = 0;
	unsigned char *bytes = sqlite3_serialize(packer->handle, "main", &size, 0);
	if (!bytes) {
		check(packer, SQLITE_TOOBIG);
		return;
	}

	fwrite(bytes, 1, (size_t)size, out);
	sqlite3_free(bytes);
}

const char *packer_finish(struct packer *packer, FILE *out)
{
	sqlite3_finalize(packer->add_text);
	execute(packer, "commit");
	if (packer->state == SQLITE_OK)
		write_database(packer, out);

	sqlite3_close(packer->handle);
	dictionary_free(&packer->texts);
	return packer->state == SQLITE_OK ? NULL : sqlite3_errstr(packer->state);
}
