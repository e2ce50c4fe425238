#include "cli/print.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include "action/check.h"
#include "base/number.h"
#include "base/text.h"

/* Not positive if nothing says how wide the output may be. */
static int64_t wanted_width(const struct invocation *invocation)
{
	if (invocation->width)
		return invocation->width;

	struct winsize size;
	if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col)
		return size.ws_col;

	int64_t width = 0;
	const char *columns = getenv("COLUMNS");
	if (columns)
		parse_integer(columns, &width);
	return width;
}

struct page standard_page(const struct invocation *invocation)
{
	enum { LEAST_WIDTH = 20, MOST_WIDTH = 100000 };

	struct page page = { .out = stdout, .glyphs = glyphs_for(invocation->ascii) };
	int64_t width = wanted_width(invocation);
	if (width > 0)
		page.width = (int)CLAMP(width, LEAST_WIDTH, MOST_WIDTH);
	return page;
}

static const char *why_no_rows(const struct invocation *invocation, const struct result *result)
{
	const struct table *table = result->table;
	if (table->when_empty && table->row_count == result->folded)
		return table->when_empty;
	if (table->row_count || invocation->query.filters.count)
		return _("No row passes the filters; = is exact, and ~ looks for a part.");

	return _("There are no rows.");
}

static void write_html_page(const struct excerpt *excerpt, const char *title)
{
	write_html_start(stdout, title);
	write_html(stdout, excerpt);
	write_html_end(stdout, &excerpt->table->notes);
}

/* Returns how many columns found no room. */
static size_t write_as_text(const struct invocation *invocation, const struct view *view, const struct excerpt *excerpt)
{
	struct page page = standard_page(invocation);
	if (invocation->columns)
		return write_text(&page, excerpt, 0);

	bool is_check = invocation->command->bit & (FOR_CHECK | FOR_PARSE);
	if (is_check && !language_is_english())
		write_check_lines(stdout, excerpt);
	else if (view->prints_as_cards)
		write_cards(&page, excerpt);
	else
		return write_text(&page, excerpt, 0);
	return 0;
}

static void write_table(const struct invocation *invocation, const struct view *view, const struct result *result)
{
	struct excerpt excerpt = {
		.view = view->name,
		.table = result->table,
		.rows = result->rows,
		.columns = invocation->columns,
	};

	/* JSON holds its notes, so nothing goes to standard error. */
	if (invocation->format == FORMAT_JSON) {
		write_json(stdout, &excerpt, NULL);
		putchar('\n');
		return;
	}

	size_t untimed_calls = 0;
	size_t columns_left_out = 0;

	if (invocation->format == FORMAT_TRACE)
		untimed_calls = write_chrome_trace(stdout, &excerpt);
	else if (invocation->format == FORMAT_CSV)
		write_csv(stdout, &excerpt);
	else if (invocation->format == FORMAT_HTML)
		write_html_page(&excerpt, _(view->title));
	else if (!result->rows.count)
		write_message(stderr, "%s", why_no_rows(invocation, result));
	else if (invocation->format == FORMAT_MARKDOWN)
		write_markdown(stdout, &excerpt);
	else
		columns_left_out = write_as_text(invocation, view, &excerpt);
	fflush(stdout);

	if (untimed_calls)
		write_message(stderr, _("%zu calls have no start time, and are left out"), untimed_calls);
	if (result->folded)
		write_message(stderr, _("%zu smaller ones are folded away: see --all"), result->folded);
	if (columns_left_out)
		write_message(stderr, _("columns left out: %zu; see --columns, --width or --format csv"),
			      columns_left_out);
	write_notes(stderr, &result->table->notes);
}

/* The first id in --columns that the table lacks, or NULL. */
static const char *unknown_column(const struct invocation *invocation, const struct table *table)
{
	const char *list = invocation->columns;
	if (text_equal(list, "all"))
		return NULL;

	for (;;) {
		const char *item;
		size_t length = next_item(&list, &item);
		if (!length)
			return NULL;

		const char *id = intern_bytes(invocation->pool, item, length);
		if (table_column(table, id) == NO_COLUMN)
			return id;
	}
}

enum outcome print_result(const struct invocation *invocation, const struct view *view, const struct result *result)
{
	if (result_problem(result)) {
		write_notes(stderr, &result->table->notes);
		write_message(stderr, "%s", result_problem(result));
		return result_outcome(result);
	}

	const char *unknown = unknown_column(invocation, result->table);
	if (unknown) {
		char *refusal = column_refusal(view, result->table, unknown);
		write_message(stderr, "%s", refusal);
		free(refusal);
		return OUTCOME_USAGE;
	}

	write_table(invocation, view, result);
	return result_outcome(result);
}
