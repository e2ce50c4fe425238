#include "ui/sheet.h"

#include <string.h>

#include "base/ascii.h"
#include "base/text.h"
#include "output/cell_text.h"
#include "ui/widgets.h"

enum { LINES_OF_CONTEXT = 8 };

struct sheet *sheet_new(const struct query *query, const char *label)
{
	struct sheet *sheet = allocate(1, sizeof(*sheet));
	*sheet = (struct sheet){
		.query = *query,
		.label = label ? label : _(query->view->title),
		.wanted = true,
		.column = NO_COLUMN,
	};
	return sheet;
}

static const struct view details = { .name = "details" };

struct sheet *sheet_of_table(struct table *table, const char *label)
{
	struct sheet *sheet = sheet_new(&(struct query){ .view = &details }, label);
	sheet->fixed = true;
	sheet->result.table = table;
	return sheet;
}

void sheet_set_origin(struct sheet *sheet, struct table *table, size_t row)
{
	if (row == NO_ROW)
		return;

	sheet->origin = table_retain(table);
	sheet->origin_row = row;
}

void sheet_drop_result(struct sheet *sheet)
{
	result_free(&sheet->result);
	layout_free(&sheet->measured);
	layout_free(&sheet->drawn);

	sheet->answered = (struct query){ 0 };
	sheet->lines.count = 0;
	sheet->cursor = 0;
	sheet->column = NO_COLUMN;
	sheet->zoomed = 0;

	free(sheet->viewport.choices);
	free(sheet->viewport.lines.items);
	sheet->viewport = (struct viewport){ 0 };
}

void sheet_free(struct sheet *sheet)
{
	work_free(sheet->work);
	sheet_drop_result(sheet);
	table_release(sheet->origin);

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

/* A table that has failed may hold some rows, but its result has none, and no widget is asked about it. */
static bool widget_lays_out_lines(const struct sheet *sheet)
{
	return sheet_ready(sheet) && widget_for(sheet->result.table)->lay_out;
}

size_t sheet_line_count(const struct sheet *sheet)
{
	return widget_lays_out_lines(sheet) ? sheet->lines.count : sheet->result.rows.count;
}

const uint32_t *sheet_line_rows(const struct sheet *sheet)
{
	return widget_lays_out_lines(sheet) ? sheet->lines.items : sheet->result.rows.items;
}

size_t sheet_row_at(const struct sheet *sheet, size_t line)
{
	return line < sheet_line_count(sheet) ? sheet_line_rows(sheet)[line] : NO_ROW;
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
	int64_t last = (int64_t)sheet_line_count(sheet) - 1;
	sheet->cursor = (size_t)CLAMP((int64_t)sheet->cursor + lines, 0, last);
}

void sheet_scroll_to_cursor(struct sheet *sheet, int height)
{
	int64_t cursor = (int64_t)sheet->cursor;
	int64_t last_page = (int64_t)sheet_line_count(sheet) - height;

	int64_t scroll = MIN((int64_t)sheet->scroll, last_page);
	scroll = CLAMP(scroll, cursor - height + 1, cursor);
	sheet->scroll = (size_t)MAX(scroll, 0);
}

static bool same_keys(const struct table *a, size_t a_row, const struct table *b, size_t b_row)
{
	if (a == b)
		return a_row == b_row;
	if (a->columns.count != b->columns.count)
		return false;

	for (size_t i = 0; i < a->columns.count; i++) {
		const struct column *column = &a->columns.items[i];
		if (!column->key)
			continue;

		if (!text_equal(column->id, b->columns.items[i].id))
			return false;
		if (!cell_equal(column->unit, table_cell(a, a_row, i), table_cell(b, b_row, i)))
			return false;
	}
	return true;
}

/* Puts the cursor on the row with the keys of a row of `table`, or else on the first. NO_ROW only keeps it in range. */
static void find_row(struct sheet *sheet, const struct table *table, size_t row)
{
	size_t count = sheet_line_count(sheet);
	sheet_move(sheet, 0);
	if (row == NO_ROW || !count || same_keys(table, row, sheet->result.table, sheet_row(sheet)))
		return;

	for (size_t line = 0; line < count; line++) {
		if (same_keys(table, row, sheet->result.table, sheet_row_at(sheet, line))) {
			sheet->cursor = line;
			return;
		}
	}
	sheet->cursor = 0;
}

static void rebuild_lines(struct sheet *sheet)
{
	sheet->lines.count = 0;
	if (widget_lays_out_lines(sheet))
		widget_for(sheet->result.table)->lay_out(sheet);
}

void sheet_lay_out_lines(struct sheet *sheet)
{
	size_t row = sheet_row(sheet);
	rebuild_lines(sheet);
	find_row(sheet, sheet->result.table, row);
}

/* Where the cursor was in a result that is being replaced. */
struct bookmark {
	struct table *table; /* retained; NULL if there was no result */
	size_t line;
	size_t row; /* NO_ROW if the cursor is not to follow one */
	const char *column_id;
};

static struct bookmark bookmark_cursor(const struct sheet *sheet, const struct query *next)
{
	struct bookmark bookmark = { .table = table_retain(sheet->result.table), .row = NO_ROW };
	if (bookmark.table && sheet->column != NO_COLUMN)
		bookmark.column_id = bookmark.table->columns.items[sheet->column].id;

	/* After a sort, or if it was never moved, the cursor belongs on whatever row comes first. */
	if ((sheet->cursor || sheet->keeps_row) && text_equal(sheet->answered.sort, next->sort)) {
		bookmark.line = sheet->cursor;
		bookmark.row = sheet_row(sheet);
	}
	return bookmark;
}

/* Only a tree has fewer lines than rows. */
static size_t line_of_first_row(const struct sheet *sheet)
{
	const struct table *table = sheet->result.table;
	for (size_t line = 0; table->shape == SHAPE_TREE && line < sheet->lines.count; line++)
		if (sheet_row_at(sheet, line) == table->first_row)
			return line;

	return table->first_row;
}

static void restore_cursor(struct sheet *sheet, const struct bookmark *bookmark)
{
	const struct table *table = sheet->result.table;
	sheet->column = table_column(table, bookmark->column_id);
	sheet->cursor = bookmark->line;
	find_row(sheet, bookmark->table, bookmark->row);

	if (!bookmark->table && table->first_row) {
		sheet_move(sheet, (int64_t)line_of_first_row(sheet));
		if (table->shape != SHAPE_TREE)
			sheet->scroll = sheet->cursor - MIN(sheet->cursor, LINES_OF_CONTEXT);
	}
}

static void take_result(struct sheet *sheet, struct work *work)
{
	struct bookmark bookmark = bookmark_cursor(sheet, &work->query);
	sheet_drop_result(sheet);

	sheet->answered = work->query;
	sheet->result = work->result;
	sheet->measured = work->layout;
	work->result = (struct result){ 0 };
	work->layout = (struct layout){ 0 };

	rebuild_lines(sheet);
	restore_cursor(sheet, &bookmark);
	table_release(bookmark.table);
}

void sheet_rebuild(struct sheet *sheet)
{
	/* The data may be there by now. */
	if (sheet->refused.view && !sheet->work) {
		sheet_drop_result(sheet);
		sheet->query = sheet->refused;
		sheet->refused = (struct query){ 0 };
		sheet->banner = NULL;
		sheet->fixed = false;
	}

	sheet->wanted = true;
	sheet->outdated = true;
	sheet->next_work_cancelled = false;
}

static void finish_work(struct sheet *sheet)
{
	struct work *work = sheet->work;
	bool built_table = !work->table;

	if (!work->worker.job.stale) {
		take_result(sheet, work);
		if (built_table)
			sheet->interrupted = work->worker.job.cancelled;

		if (sheet->result.table->provisional && sheet->query.accepts_provisional && !sheet->interrupted) {
			sheet->query.accepts_provisional = false;
			sheet->wanted = true;
			sheet->outdated = true;
		}
	} else if (built_table) {
		sheet->outdated = true;
	}

	work_free(work);
	sheet->work = NULL;
}

/* Case is ignored, and a title's closing % may be left out. */
static bool column_is_called(const struct column *column, const char *name)
{
	if (ascii_casecmp(column->id, name) == 0)
		return true;

	const char *title = _(column->title);
	size_t length = strlen(name);
	if (ascii_ncasecmp(title, name, length) != 0)
		return false;

	const char *rest = title + length;
	return strspn(rest, "%") == strlen(rest);
}

/* The id of the column that has this for its id or title, or else the name itself. */
static const char *column_meant(const struct table *table, const char *name, struct text_pool *pool)
{
	if (!table)
		return name;

	EACH(column, table->columns)
		if (column->id && column_is_called(column, name))
			return intern(pool, column->id);
	return name;
}

/* The typed filter is a condition if it reads as one, and otherwise text to look for. */
static struct query query_with_filter(const struct sheet *sheet, struct text_pool *pool)
{
	struct query query = sheet->query;

	struct condition condition;
	if (sheet->filter && condition_parse(&condition, sheet->filter, pool)) {
		condition.column = column_meant(sheet->result.table, condition.column, pool);
		if (conditions_add(&query.filters, condition))
			return query;
	}

	query.search = sheet->filter;
	return query;
}

/* The sheet's table if the query need only arrange it, and otherwise NULL. */
static struct table *reusable_table(const struct sheet *sheet, const struct query *query)
{
	struct table *table = sheet->result.table;
	if (sheet->fixed)
		return table;
	if (!table || sheet->outdated || table->outcome != OUTCOME_DONE)
		return NULL;

	return queries_share_table(&sheet->answered, query) ? table : NULL;
}

static void start_work(struct sheet *sheet, const struct context *context, struct text_pool *pool)
{
	struct query query = query_with_filter(sheet, pool);
	sheet->work = work_start_query(&query, context, reusable_table(sheet, &query), sheet->next_work_cancelled);

	sheet->wanted = false;
	sheet->outdated = false;
	sheet->next_work_cancelled = false;
}

/* The fields of a table that is all fields, or else those of one row. */
static struct table *fields_of_origin(const struct sheet *sheet)
{
	if (sheet->origin->shape == SHAPE_FIELDS)
		return table_retain(sheet->origin);

	return row_as_fields(sheet->origin, sheet->origin_row, true);
}

/* A refusal would be a dead end, so the row that led to it stays in sight. */
static void fall_back_to_origin(struct sheet *sheet, struct text_pool *pool)
{
	const struct table *table = sheet->result.table;
	if (table->outcome != OUTCOME_NO_DATA || table->deferred_bytes || sheet->interrupted) {
		table_release(sheet->origin);
		sheet->origin = NULL;
		return;
	}

	sheet->banner = intern(pool, table->problem);
	sheet_drop_result(sheet);

	sheet->refused = sheet->query;
	sheet->query = (struct query){ .view = &details };
	sheet->fixed = true;
	sheet->wanted = true;
	sheet->result.table = fields_of_origin(sheet);
}

void sheet_advance(struct sheet *sheet, const struct context *context, struct text_pool *pool)
{
	if (sheet->work && sheet->wanted) {
		struct query query = query_with_filter(sheet, pool);
		if (!queries_share_table(&sheet->work->query, &query))
			sheet->work->worker.job.stale = true;
	}

	if (sheet->work && sheet->work->worker.done)
		finish_work(sheet);
	if (sheet->origin && !sheet->fixed && sheet->result.table && !sheet->wanted)
		fall_back_to_origin(sheet, pool);

	if (!sheet->work && sheet->wanted && (context->dataset || sheet->fixed))
		start_work(sheet, context, pool);
}

bool sheet_cancel(struct sheet *sheet)
{
	if (!sheet->work)
		return false;

	bool stopped_work = worker_cancel(&sheet->work->worker);
	bool stopped_next_work = sheet->wanted && !sheet->next_work_cancelled;
	sheet->next_work_cancelled = sheet->wanted;
	return stopped_work || stopped_next_work;
}
