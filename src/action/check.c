#include "action/check.h"

#include "base/text.h"
#include "output/cell_text.h"

static enum outcome status_outcome(const struct table *validity, size_t row)
{
	const char *status = table_text_at(validity, row, "status");
	if (text_equal(status, status_name(STATUS_INVALID)))
		return OUTCOME_INVALID;
	if (text_equal(status, status_name(STATUS_UNPARSED)))
		return OUTCOME_UNPARSED;
	return OUTCOME_DONE;
}

/* Notes what a capture lacks, unless the one that is described lacks the same. */
static void note_missing_files(struct table *validity, size_t row, size_t described_row)
{
	const char *missing = table_text_at(validity, row, "missing");
	if (!*missing || text_equal(missing, table_text_at(validity, described_row, "missing")))
		return;

	const char *path = table_text_at(validity, row, "path");
	notes_add(&validity->notes, SEVERITY_WARNING, path, _("lacks %s"), missing);
}

void abridge_check(struct result *result)
{
	struct table *table = result->table;
	struct rows *rows = &result->rows;

	size_t kept = 0;
	for (size_t i = 0; i < rows->count; i++) {
		uint32_t row = rows->items[i];
		if (i == 0 || status_outcome(table, row) != OUTCOME_DONE)
			rows->items[kept++] = row;
		else
			note_missing_files(table, row, rows->items[0]);
	}

	if (kept < rows->count)
		notes_add(&table->notes, SEVERITY_INFO, NULL, _("other usable captures: %zu; --all describes each"),
			  rows->count - kept);
	rows->count = kept;
}

enum outcome check_outcome(const struct table *validity, enum outcome so_far)
{
	if (so_far != OUTCOME_DONE && so_far != OUTCOME_UNPARSED)
		return so_far;

	for (size_t row = 0; row < validity->row_count; row++) {
		enum outcome outcome = status_outcome(validity, row);
		if (outcome == OUTCOME_INVALID)
			return outcome;
		if (outcome == OUTCOME_UNPARSED)
			so_far = outcome;
	}
	return so_far;
}

static const char *kind_in_full(const char *kind)
{
	if (text_equal(kind, capture_kind_name(CAPTURE_PYTORCH)))
		return _("framework profiler (PyTorch)");
	if (text_equal(kind, capture_kind_name(CAPTURE_MINDSPORE)))
		return _("framework profiler (MindSpore)");
	if (text_equal(kind, capture_kind_name(CAPTURE_MSPROF)))
		return _("captured by the msprof command");

	return NULL;
}

/* A translation keeps the English word, which scripts look for. */
static const char *status_in_full(const char *status)
{
	static const char *const wordings[] = {
		[STATUS_INVALID] = N_("invalid: not stopped"),
		[STATUS_UNPARSED] = N_("unparsed: raw data only"),
		[STATUS_VALID] = N_("valid: stopped and parsed"),
		[STATUS_UNCHECKED] = N_("unchecked: loose files"),
	};

	for (enum status each = 0; each < COUNT_OF(wordings); each++)
		if (text_equal(status, status_name(each)))
			return _(wordings[each]);

	return NULL;
}

static bool is_framework(const char *kind)
{
	return text_equal(kind, capture_kind_name(CAPTURE_PYTORCH)) ||
	       text_equal(kind, capture_kind_name(CAPTURE_MINDSPORE));
}

/* What is said of a capture. A part with a label starts a line, and those without continue it. */
static const struct {
	const char *label, *column, *format;
	const char *(*reword)(const char *cell); /* it takes the English word, and may give NULL to leave it alone */
	bool frameworks_only; /* the line is left out for other captures */
} check_parts[] = {
	{ .label = N_("[Kind] "), .column = "kind", .format = "%s", .reword = kind_in_full },
	{ .column = "cards", .format = "%s" },
	{ .column = "rank", .format = N_("rank %s") },
	{ .column = "capture", .format = "%s" },
	{ .column = "origin", .format = N_("digest of %s") },
	{ .label = N_("[Status] "), .column = "status", .format = "%s", .reword = status_in_full },
	{ .label = N_("[Configuration] "), .column = "level", .format = "%s", .frameworks_only = true },
	{ .column = "with_stack", .format = "with_stack=%s" },
	{ .column = "with_modules", .format = "with_modules=%s" },
	{ .column = "record_shapes", .format = "record_shapes=%s" },
	{ .column = "profile_memory", .format = "profile_memory=%s" },
	{ .column = "steps", .format = N_("step %s") },
	{ .label = N_("[Missing] "), .column = "missing", .format = "%s" },
	{ .column = "ruled_out", .format = N_("which rules out %s") },
	{ .label = N_("[Advice] "), .column = "advice", .format = "%s" },
	{ .label = N_("[Next] "), .column = "next", .format = "%s" },
};

static void add_part(struct buffer *line, const struct table *table, size_t row, size_t part)
{
	size_t column = table_column(table, check_parts[part].column);
	enum unit unit = table->columns.items[column].unit;
	union cell cell = table_cell(table, row, column);
	if (cell_is_missing(unit, cell))
		return;

	struct buffer value = { 0 };
	const char *reworded = check_parts[part].reword ? check_parts[part].reword(cell.text) : NULL;
	if (reworded)
		buffer_add(&value, reworded);
	else if (unit == UNIT_FLAG)
		buffer_add(&value, cell.integer ? "True" : "False");
	else
		add_cell_text(&value, table, row, column);

	if (value.length) {
		buffer_separate(line, _(", "));
		buffer_format(line, _(check_parts[part].format), value.bytes);
	}
	buffer_free(&value);
}

/* Writes the line that starts with that part, unless it is empty. Returns the next line's first part. */
static size_t write_line(FILE *out, const struct table *table, size_t row, size_t first)
{
	struct buffer line = { 0 };
	size_t part = first;
	do {
		add_part(&line, table, row, part);
		part++;
	} while (part < COUNT_OF(check_parts) && !check_parts[part].label);

	bool applies = !check_parts[first].frameworks_only || is_framework(table_text_at(table, row, "kind"));
	if (line.length && applies)
		fprintf(out, "%s%s\n", _(check_parts[first].label), line.bytes);
	buffer_free(&line);
	return part;
}

void write_check_lines(FILE *out, const struct excerpt *validity)
{
	for (size_t i = 0; i < validity->rows.count; i++) {
		if (i > 0)
			fputc('\n', out);

		size_t part = 0;
		while (part < COUNT_OF(check_parts))
			part = write_line(out, validity->table, validity->rows.items[i], part);
	}
}
