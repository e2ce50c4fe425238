/* Describes arrays of structs as SQLite tables, keyed by capture and row number, with each text stored once. */
#pragma once

#include "base/common.h"

/* How a member is stored, and which values the reader accepts for it. */
enum packing {
	PACK_ID, /* an int64_t, where NONE is null, or an int32_t, where NO_ID is */
	PACK_AMOUNT, /* a time or count that is not negative, and whose column's sum cannot overflow */
	PACK_OFFSET, /* a time or count of either sign, whose column's sum cannot overflow */
	PACK_INSTANT, /* a time that leaves room to add a duration */
	PACK_INDEX, /* a uint32_t or uint8_t */
	PACK_FLAG, /* a bool */
	PACK_WORD, /* an enum, stored as its name */
	PACK_HASH, /* a uint64_t, which may have any value */
	PACK_REAL, /* a double, where NAN is null */
	PACK_TEXT,
	PACK_PATH, /* a text, stored with the host's name before it */
	PACK_HISTOGRAM,
};

/* The values of an enum that a column may hold. */
struct word_set {
	const char *(*word)(uint32_t value); /* a value whose word is NULL is stored as null */
	const uint32_t *values; /* NULL for every value below the count */
	uint32_t count;
};

/* Binds a column's name to one member of a struct. */
struct packed_field {
	const char *name;
	enum packing packing;
	size_t offset, size; /* MEMBER or ELEMENTS sets these */
	bool nullable;
	int64_t since; /* the version that added it; in an older file it is null, or zero where it cannot be */
	size_t elements; /* if not 0, the member is an array, stored as the columns NAME_0, NAME_1 and so on */
	uint32_t limit; /* if not 0, a PACK_INDEX is below it */
	const struct word_set *words; /* those of a PACK_WORD */
};

#define MEMBER(type, member) .offset = offsetof(struct type, member), .size = sizeof(((struct type *)0)->member)

/* The count is spelt out because it is part of the file format, and must not follow the array's length. */
#define ELEMENTS(type, array, count) MEMBER(type, array[0]), .elements = (count)

struct packed_table {
	const char *name;
	size_t row_size;
	const struct packed_field *fields; /* in the order of the columns */
	size_t field_count;
	const struct record_type *records; /* the vector of a struct records that it stores, or NULL */
};

#define ROWS(type, list) .row_size = sizeof(struct type), .fields = (list), .field_count = COUNT_OF(list)

enum { PACKED_COLUMN_LIMIT = 48 };

/* A field, or one element of a field that is an array. */
struct packed_column {
	const struct packed_field *field;
	char name[32];
	size_t offset;
};

struct packed_columns {
	size_t count;
	struct packed_column items[PACKED_COLUMN_LIMIT];
};

/* Lists a table's columns, but for the two of its key. */
void list_packed_columns(struct packed_columns *columns, const struct packed_table *table);
