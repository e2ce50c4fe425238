#include "ui/sheet.h"

#include <string.h>

#include "base/ascii.h"
#include "base/text.h"
#include "ui/widgets.h"

enum { LINES_OF_CONTEXT = 8 };

struct sheet *sheet_new(const struct query *query, const char *label)
{
	struct sheet *sheet = allocate(1, sizeof(*sheet));
	*sheet = (struct sheet){ *query, label ? label : _(query->view->title), .wanted = true, .column = NO_COLUMN };
	return sheet;
}

struct sheet *sheet_of_table(struct table *table, const char *label)
{
	static const struct view handed = { .name = "details" };
	struct sheet *sheet = sheet_new(&(struct query){ &handed }, label);
	sheet->fixed = true;
	sheet->result.table = table;
	return sheet;
}

void sheet_free(struct sheet *sheet)
{
	work_free(sheet->work);
	result_free(&sheet->result);
	layout_free(&sheet->measured);
	layout_free(&sheet->drawn);
	dictionary_free(&sheet->column_ids);
	dictionary_free(&sheet->fold_keys);
	free(sheet->lines.items);
	free(sheet->choices.items);
	free(sheet->folds_turned.items);
	free(sheet);
}

bool sheet_ready(const struct sheet *sheet)
{
	return sheet->result.table && !result_problem(&sheet->result);
}

static bool has_own_lines(const struct sheet *sheet)
{
	return sheet->result.table && widget_for(sheet->result.table)->lay_out;
}

size_t sheet_line_count(const struct sheet *sheet)
{
	return has_own_lines(sheet) ? sheet->lines.count : sheet->result.rows.count;
}

size_t sheet_row_at(const struct sheet *sheet, size_t line)
{
	if (line >= sheet_line_count(sheet))
		return NO_ROW;
	return has_own_lines(sheet) ? sheet->lines.items[line] : sheet->result.rows.items[line];
}

size_t sheet_row(const struct sheet *sheet)
{
	return sheet_row_at(sheet, sheet->cursor);
}

enum shape sheet_key_shape(const struct sheet *sheet)
{
	return sheet_row(sheet) == NO_ROW ? SHAPE_ROWS : sheet->result.table->shape;
}

void sheet_move(struct sheet *sheet, int64_t lines)
{
	sheet->cursor = (size_t)CLAMP((int64_t)sheet->cursor + lines, 0, (int64_t)sheet_line_count(sheet) - 1);
}

void sheet_scroll_to_cursor(struct sheet *sheet, int height)
{
	int64_t cursor = (int64_t)sheet->cursor, last = (int64_t)sheet_line_count(sheet) - height;
	int64_t scroll = CLAMP(MIN((int64_t)sheet->scroll, last), cursor - height + 1, cursor);
	sheet->scroll = (size_t)MAX(scroll, 0);
}

static bool same_keys(const struct table *a, size_t a_row, const struct table *b, size_t b_row)
{
	if (a == b || a->columns.count != b->columns.count)
		return a == b && a_row == b_row;
	for (size_t i = 0; i < a->columns.count; i++) {
		const struct column *column = &a->columns.items[i];
		if (column->key && (!text_equal(column->id, b->columns.items[i].id) ||
				    !cell_equal(column->unit, table_cell(a, a_row, i), table_cell(b, b_row, i))))
			return false;
	}
	return true;
}

/* Puts the cursor on the like of a row of `table`, if there is one. */
static void find_row(struct sheet *sheet, const struct table *table, size_t row)
{
	size_t count = sheet_line_count(sheet);
	sheet_move(sheet, 0);
	if (row == NO_ROW || !count || same_keys(table, row, sheet->result.table, sheet_row(sheet)))
		return;
	sheet->cursor = 0;
	for (size_t line = 0; line < count; line++)
		if (same_keys(table, row, sheet->result.table, sheet_row_at(sheet, line))) {
			sheet->cursor = line;
			return;
		}
}

static void rebuild_lines(struct sheet *sheet)
{
	sheet->lines.count = 0;
	if (has_own_lines(sheet))
		widget_for(sheet->result.table)->lay_out(sheet);
}

void sheet_lay_out_lines(struct sheet *sheet)
{
	size_t row = sheet_row(sheet);
	rebuild_lines(sheet);
	find_row(sheet, sheet->result.table, row);
}

static void install(struct sheet *sheet, struct work *work)
{
	struct result old = sheet->result;
	bool sorted = !text_equal(sheet->answered.sort, work->query.sort);
	/* A cursor that was never moved belongs on whatever row comes first. */
	size_t row = sorted || !sheet->cursor ? NO_ROW : sheet_row(sheet);
	const char *column =
		old.table && sheet->column != NO_COLUMN ? old.table->columns.items[sheet->column].id : NULL;
	layout_free(&sheet->measured);
	layout_free(&sheet->drawn);
	sheet->result = work->result;
	sheet->measured = work->layout;
	sheet->answered = work->query;
	work->result = (struct result){ 0 };
	work->layout = (struct layout){ 0 };
	sheet->cursor = sorted ? 0 : sheet->cursor;
	sheet->viewport = (struct viewport){ 0 };
	sheet->column = table_column(sheet->result.table, column);
	rebuild_lines(sheet);
	find_row(sheet, old.table, row);
	if (!old.table && sheet->result.table->first_row) {
		sheet_move(sheet, (int64_t)sheet->result.table->first_row);
		sheet->scroll = sheet->cursor - MIN(sheet->cursor, LINES_OF_CONTEXT);
	}
	result_free(&old);
	if (sheet->result.table->provisional && sheet->query.accepts_provisional) {
		sheet->query.accepts_provisional = false;
		sheet->wanted = sheet->outdated = true;
	}
}

/* The id of the column that has this for its id or title, in any case. */
static const char *column_meant(const struct table *table, const char *name, struct text_pool *pool)
{
	for (size_t i = 0; table && i < table->columns.count; i++) {
		const struct column *column = &table->columns.items[i];
		const char *title = _(column->title);
		if (column->id && (ascii_casecmp(column->id, name) == 0 ||
				   (ascii_ncasecmp(title, name, strlen(name)) == 0 &&
				    !title[strlen(name) + strspn(title + strlen(name), "%")])))
			return intern(pool, column->id);
	}
	return name;
}

/* The typed filter is a condition if it reads as one, and otherwise text to look for. */
static struct query whole_query(const struct sheet *sheet, struct text_pool *pool)
{
	struct query query = sheet->query;
	struct condition condition;
	bool conditional = sheet->filter && condition_parse(&condition, sheet->filter, pool);
	if (conditional)
		condition.column = column_meant(sheet->result.table, condition.column, pool);
	if (!conditional || !conditions_add(&query.filters, condition))
		query.search = sheet->filter;
	return query;
}

void sheet_advance(struct sheet *sheet, const struct context *context, struct text_pool *pool)
{
	if (!sheet->work && !sheet->wanted)
		return;
	struct query query = whole_query(sheet, pool);
	if (sheet->work && sheet->wanted && !queries_share_table(&sheet->work->query, &query))
		sheet->work->job.stale = true;
	if (sheet->work && sheet->work->done) {
		if (!sheet->work->job.stale)
			install(sheet, sheet->work);
		sheet->outdated |= sheet->work->job.stale && !sheet->work->table;
		work_free(sheet->work);
		sheet->work = NULL;
	}
	if (sheet->work || !sheet->wanted || !(context->dataset || sheet->fixed))
		return;
	query = whole_query(sheet, pool);
	struct table *table = sheet->result.table;
	bool reusable = table && !sheet->outdated && table->outcome == OUTCOME_DONE &&
			queries_share_table(&sheet->answered, &query);
	sheet->work = work_start_query(&query, context, reusable || sheet->fixed ? table : NULL, sheet->cancelled);
	sheet->wanted = sheet->outdated = sheet->cancelled = false;
}

struct column_choice *sheet_choice(struct sheet *sheet, size_t column)
{
	const char *id = sheet->result.table->columns.items[column].id;
	size_t number = NUMBER_FOR(&sheet->column_ids, id, strlen(id), sheet->choices, (struct column_choice){ 0 });
	return &sheet->choices.items[number];
}

struct layout sheet_columns(struct sheet *sheet)
{
	const struct table *table = sheet->result.table;
	struct layout layout = { 0 };
	EACH(placed, sheet->measured.columns) {
		const struct column_choice *choice = sheet_choice(sheet, placed->column);
		bool usual = !table->columns.items[placed->column].hidden && (placed->filled || !table->row_count);
		placed->whole = choice->whole;
		if (choice->visibility == VISIBLE || (choice->visibility == VISIBLE_BY_DEFAULT && usual))
			VECTOR_PUSH(layout.columns, *placed);
	}
	return layout;
}

static bool *fold_turned(struct sheet *sheet, size_t row)
{
	const struct table *table = sheet->result.table;
	struct buffer key = { 0 };
	buffer_add(&key, "");
	for (size_t i = 0; i < table->columns.count; i++)
		if (table->columns.items[i].key) {
			add_cell_exact(&key, table->columns.items[i].unit, table_cell(table, row, i));
			buffer_add(&key, "\n");
		}
	size_t number = NUMBER_FOR(&sheet->fold_keys, key.bytes, key.length, sheet->folds_turned, false);
	buffer_free(&key);
	return &sheet->folds_turned.items[number];
}

bool sheet_is_folded(struct sheet *sheet, size_t row)
{
	return !sheet->filter &&
	       (table_cell(sheet->result.table, row, TREE_FOLDED).integer != 0) != *fold_turned(sheet, row);
}

void sheet_turn_fold(struct sheet *sheet, size_t row)
{
	bool *turned = fold_turned(sheet, row);
	*turned = !*turned;
	sheet_lay_out_lines(sheet);
}
