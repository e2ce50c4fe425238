#include "digest/packing.h"

#include <stdio.h>

static void add_column(struct packed_columns *columns, const struct packed_field *field, size_t element)
{
	struct packed_column *column = &columns->items[columns->count++];
	column->field = field;
	column->offset = field->offset + element * field->size;

	if (field->elements)
		snprintf(column->name, sizeof(column->name), "%s_%zu", field->name, element);
	else
		snprintf(column->name, sizeof(column->name), "%s", field->name);
}

void list_packed_columns(struct packed_columns *columns, const struct packed_table *table)
{
	columns->count = 0;

	for (size_t i = 0; i < table->field_count; i++) {
		const struct packed_field *field = &table->fields[i];
		for (size_t element = 0; element < MAX(field->elements, 1); element++)
			add_column(columns, field, element);
	}
}
