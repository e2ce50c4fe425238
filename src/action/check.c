#include "action/check.h"

#include "base/text.h"
#include "output/cell_text.h"

static enum outcome status_outcome(const struct table *validity, size_t row)
{
	const char *status = table_text_at(validity, row, "status");
	if (text_equal(status, status_name(STATUS_INVALID)))
		return OUTCOME_INVALID;
	return text_equal(status, status_name(STATUS_UNPARSED)) ? OUTCOME_UNPARSED : OUTCOME_DONE;
}

void abridge_check(struct result *result)
{
	struct table *table = result->table;
	size_t kept = 0;
	for (size_t i = 0; i < result->rows.count; i++) {
		uint32_t row = result->rows.items[i];
		const char *missing = table_text_at(table, row, "missing");
		if (!i || status_outcome(table, row) != OUTCOME_DONE)
			result->rows.items[kept++] = row;
		else if (*missing && !text_equal(missing, table_text_at(table, result->rows.items[0], "missing")))
			notes_add(&table->notes, SEVERITY_WARNING, table_text_at(table, row, "path"), _("lacks %s"),
				  missing);
	}
	if (kept < result->rows.count)
		notes_add(&table->notes, SEVERITY_INFO, NULL, _("other usable captures: %zu; --all describes each"),
			  result->rows.count - kept);
	result->rows.count = kept;
}

enum outcome check_outcome(const struct table *validity, enum outcome so_far)
{
	for (size_t row = 0; row < validity->row_count && (so_far == OUTCOME_DONE || so_far == OUTCOME_UNPARSED); row++)
		if (status_outcome(validity, row) != OUTCOME_DONE)
			so_far = status_outcome(validity, row);
	return so_far;
}

/* A row with a label starts a line. */
static const struct {
	const char *label, *column, *format;
} check_parts[] = {
	{ N_("[Kind] "), "kind", "%s" },
	{ NULL, "cards", "%s" },
	{ NULL, "rank", N_("rank %s") },
	{ NULL, "capture", "%s" },
	{ NULL, "origin", N_("digest of %s") },
	{ N_("[Status] "), "status", "%s" },
	{ N_("[Configuration] "), "level", "%s" },
	{ NULL, "with_stack", "with_stack=%s" },
	{ NULL, "with_modules", "with_modules=%s" },
	{ NULL, "record_shapes", "record_shapes=%s" },
	{ NULL, "profile_memory", "profile_memory=%s" },
	{ NULL, "steps", N_("step %s") },
	{ N_("[Missing] "), "missing", "%s" },
	{ NULL, "ruled_out", N_("which rules out %s") },
	{ N_("[Advice] "), "advice", "%s" },
	{ N_("[Next] "), "next", "%s" },
};

static void add_part(struct buffer *line, const struct table *table, size_t row, size_t part)
{
	size_t column = table_column(table, check_parts[part].column);
	enum unit unit = table->columns.items[column].unit;
	union cell cell = table_cell(table, row, column);
	struct buffer value = { 0 };
	if (!cell_is_missing(unit, cell) && unit == UNIT_FLAG)
		buffer_add(&value, cell.integer ? "True" : "False");
	else if (!cell_is_missing(unit, cell))
		add_cell_text(&value, table, row, column);
	if (value.length) {
		buffer_separate(line, _(", "));
		buffer_format(line, _(check_parts[part].format), value.bytes);
	}
	buffer_free(&value);
}

void write_check_lines(FILE *out, const struct excerpt *validity)
{
	struct buffer line = { 0 };
	for (size_t i = 0; i < validity->rows.count; i++) {
		fputs(i ? "\n" : "", out);
		for (size_t first = 0, part = 0; first < COUNT_OF(check_parts); first = part) {
			buffer_clear(&line);
			for (; part < COUNT_OF(check_parts) && (part == first || !check_parts[part].label); part++)
				add_part(&line, validity->table, validity->rows.items[i], part);
			if (line.length)
				fprintf(out, "%s%s\n", _(check_parts[first].label), line.bytes);
		}
	}
	buffer_free(&line);
}
