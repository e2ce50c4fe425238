#include "output/packer.h"

#include <string.h>

#include "base/histogram.h"
#include "records/kernels.h"

static void check(struct packer *packer, int state)
{
	if (packer->state == SQLITE_OK && state != SQLITE_DONE)
		packer->state = state;
}

static void execute(struct packer *packer, const char *sql)
{
	check(packer, sqlite3_exec(packer->handle, sql, NULL, NULL, NULL));
}

static void insert(struct packer *packer, sqlite3_stmt *statement)
{
	check(packer, sqlite3_step(statement));
	sqlite3_reset(statement);
}

struct packer packer_start(const char *host, int application_id, int version)
{
	struct packer packer = { host };
	check(&packer, sqlite3_open(":memory:", &packer.handle));
	char *sql = format_text("pragma page_size = 1024; pragma journal_mode = off; pragma application_id = %d; "
				"pragma user_version = %d;"
				"begin; create table texts(id integer primary key, text text)",
				application_id, version);
	execute(&packer, sql);
	free(sql);
	check(&packer, sqlite3_prepare_v2(packer.handle, "insert into texts values(?, ?)", -1, &packer.add_text, NULL));
	return packer;
}

/* Its id; NONE for NULL. */
static int64_t pack_text(struct packer *packer, const char *prefix, const char *text)
{
	if (!text)
		return NONE;
	char *joined = prefix ? format_text("%s:%s", prefix, text) : NULL;
	text = joined ? joined : text;
	size_t known = packer->texts.keys.count, id = dictionary_add(&packer->texts, text, strlen(text));
	if (id == known) {
		sqlite3_bind_int64(packer->add_text, 1, (int64_t)id);
		sqlite3_bind_text(packer->add_text, 2, dictionary_key(&packer->texts, id), -1, SQLITE_STATIC);
		insert(packer, packer->add_text);
	}
	free(joined);
	return (int64_t)id;
}

static int64_t integer_of(struct packer *packer, const struct packed_field *field, const void *at)
{
	if (field->packing == PACK_TEXT || field->packing == PACK_PATH)
		return pack_text(packer, field->packing == PACK_PATH ? packer->host : NULL, *(const char *const *)at);
	if (field->size == sizeof(int64_t))
		return *(const int64_t *)at;
	uint32_t value = field->size == sizeof(uint32_t) ? *(const uint32_t *)at : *(const uint8_t *)at;
	if (field->packing == PACK_WORD)
		return pack_text(packer, NULL, field->word(value));
	return field->packing == PACK_ID ? wide_id((int32_t)value) : value;
}

/* SQLite stores a NAN as null. */
static void bind(struct packer *packer, sqlite3_stmt *statement, int place, const struct packed_field *field,
		 const void *at)
{
	if (field->packing == PACK_REAL) {
		sqlite3_bind_double(statement, place, *(const double *)at);
	} else if (field->packing == PACK_HISTOGRAM) {
		struct buffer bytes = { 0 };
		histogram_encode(&bytes, at);
		sqlite3_bind_blob64(statement, place, bytes.bytes, bytes.length, free);
	} else {
		int64_t value = integer_of(packer, field, at);
		if (value == NONE && field->packing != PACK_HASH)
			sqlite3_bind_null(statement, place);
		else
			sqlite3_bind_int64(statement, place, value);
	}
}

static sqlite3_stmt *prepare_table(struct packer *packer, const char *name, const struct packed_columns *columns)
{
	struct buffer sql = { 0 };
	sqlite3_stmt *statement = NULL;
	buffer_format(&sql, "create table if not exists %s(capture,n", name);
	for (size_t i = 0; i < columns->count; i++)
		buffer_format(&sql, columns->items[i].field->packing == PACK_REAL ? ",\"%s\" real" : ",\"%s\"",
			      columns->items[i].name);
	buffer_add(&sql, ",primary key(capture,n)) without rowid");
	execute(packer, sql.bytes);
	buffer_clear(&sql);
	buffer_format(&sql, "insert into %s values(?,?", name);
	buffer_repeat(&sql, ",?", (int)columns->count);
	buffer_add(&sql, ")");
	check(packer, sqlite3_prepare_v2(packer->handle, sql.bytes, -1, &statement, NULL));
	buffer_free(&sql);
	return statement;
}

void pack_rows(struct packer *packer, const struct packed_table *table, int64_t capture, const void *rows, size_t count)
{
	struct packed_columns columns;
	list_packed_columns(&columns, table);
	sqlite3_stmt *statement = prepare_table(packer, table->name, &columns);
	for (size_t n = 0; n < count && packer->state == SQLITE_OK; n++) {
		sqlite3_bind_int64(statement, 1, capture);
		sqlite3_bind_int64(statement, 2, (int64_t)n);
		for (size_t i = 0; i < columns.count; i++)
			bind(packer, statement, (int)i + 3, columns.items[i].field,
			     (const char *)rows + n * table->row_size + columns.items[i].offset);
		insert(packer, statement);
	}
	sqlite3_finalize(statement);
}

const char *packer_finish(struct packer *packer, FILE *out)
{
	sqlite3_int64 size = 0;
	sqlite3_finalize(packer->add_text);
	execute(packer, "commit");
	unsigned char *bytes = packer->state == SQLITE_OK ? sqlite3_serialize(packer->handle, "main", &size, 0) : NULL;
	check(packer, bytes ? SQLITE_OK : SQLITE_TOOBIG);
	if (bytes)
		fwrite(bytes, 1, (size_t)size, out);
	sqlite3_free(bytes);
	sqlite3_close(packer->handle);
	dictionary_free(&packer->texts);
	return packer->state == SQLITE_OK ? NULL : sqlite3_errstr(packer->state);
}
