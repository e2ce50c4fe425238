/* Looks a cursor's values up in the database's table of strings. */
#include <string.h>

#include "read/syntax/database_handles.h"

/* Returns a copy that lasts until the database is closed. NULL stays NULL. */
static const char *keep_text(struct database *database, const char *text)
{
	if (!text)
		return NULL;

	size_t number = dictionary_add(&database->string_texts, text, strlen(text));
	return dictionary_key(&database->string_texts, number);
}

static void load_strings(struct database *database)
{
	enum { ID, VALUE };
	const char *table = database_has_table(database, "StringIds") ? "StringIds" : "STRING_IDS";
	struct cursor row = database_scan(database, table, "id value");

	while (cursor_next(&row)) {
		struct listed_string string = { .text = keep_text(database, cursor_text(&row, VALUE)) };
		if (id_numbers_add_new(&database->string_ids, cursor_integer(&row, ID)))
			VECTOR_PUSH(database->strings, string);
	}

	database->has_strings = true;
}

/* NULL if STRING_IDS lacks the id. */
static struct listed_string *listed_string(struct database *database, int64_t id)
{
	if (!database->has_strings)
		load_strings(database);

	size_t number = id_numbers_find(&database->string_ids, id);
	return number == NOT_FOUND ? NULL : &database->strings.items[number];
}

const char *cursor_string(const struct cursor *cursor, int column)
{
	int64_t id = cursor_integer(cursor, column);
	if (id == NONE)
		return keep_text(cursor->database, cursor_text(cursor, column));

	const struct listed_string *string = listed_string(cursor->database, id);
	return string ? string->text : NULL;
}

const char *cursor_interned(const struct cursor *cursor, int column)
{
	struct text_pool *pool = cursor->database->reading->pool;
	int64_t id = cursor_integer(cursor, column);
	if (id == NONE)
		return intern(pool, cursor_text(cursor, column));

	struct listed_string *string = listed_string(cursor->database, id);
	if (string && !string->interned)
		string->interned = intern(pool, string->text);
	return string ? string->interned : NULL;
}
