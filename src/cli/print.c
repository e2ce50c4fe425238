#include "cli/print.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include "action/check.h"
#include "base/number.h"
#include "base/text.h"

struct page standard_page(const struct invocation *invocation)
{
	enum { LEAST_WIDTH = 20, MOST_WIDTH = 100000 };
	int64_t width = invocation->width;
	struct winsize size;
	const char *columns = getenv("COLUMNS");
	if (!width && ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0)
		width = size.ws_col;
	if (!width && columns)
		parse_integer(columns, &width);
	return (struct page){ stdout, width > 0 ? (int)CLAMP(width, LEAST_WIDTH, MOST_WIDTH) : 0,
			      glyphs_for(invocation->ascii) };
}

static const char *why_no_rows(const struct invocation *invocation, const struct result *result)
{
	const struct table *table = result->table;
	if (table->when_empty && table->row_count == result->folded)
		return table->when_empty;
	return table->row_count || invocation->query.filters.count ?
		       _("No row passes the filters; = is exact, and ~ looks for a part.") :
		       _("There are no rows.");
}

static void write_page(const struct excerpt *excerpt, const char *title)
{
	write_html_start(stdout, title);
	write_html(stdout, excerpt);
	write_html_end(stdout, &excerpt->table->notes);
}

static void write_table(const struct invocation *invocation, const struct view *view, const struct result *result)
{
	struct excerpt excerpt = { view->name, result->table, result->rows, invocation->columns };
	struct page page = standard_page(invocation);
	size_t left_out = 0, untimed = 0;
	if (invocation->format == FORMAT_JSON) {
		write_json(stdout, &excerpt, NULL);
		putchar('\n');
		return;
	}
	if (invocation->format == FORMAT_TRACE)
		untimed = write_chrome_trace(stdout, &excerpt);
	else if (invocation->format == FORMAT_CSV)
		write_csv(stdout, &excerpt);
	else if (invocation->format == FORMAT_HTML)
		write_page(&excerpt, _(view->title));
	else if (!result->rows.count)
		write_message(stderr, "%s", why_no_rows(invocation, result));
	else if (invocation->format == FORMAT_MARKDOWN)
		write_markdown(stdout, &excerpt);
	else if (invocation->command->bit & (FOR_CHECK | FOR_PARSE) && !invocation->columns && !language_is_english())
		write_check_lines(stdout, &excerpt);
	else if (view->prints_as_cards && !invocation->columns)
		write_cards(&page, &excerpt);
	else
		left_out = write_text(&page, &excerpt, 0);
	fflush(stdout);
	if (untimed)
		write_message(stderr, _("%zu calls have no start time, and are left out"), untimed);
	if (result->folded)
		write_message(stderr, _("%zu smaller ones are folded away: see --all"), result->folded);
	if (left_out)
		write_message(stderr, _("%zu more columns: see --columns, --width or --format csv"), left_out);
	write_notes(stderr, &result->table->notes);
}

static const char *unknown_column(const struct invocation *invocation, const struct table *table)
{
	const char *list = text_equal(invocation->columns, "all") ? NULL : invocation->columns, *item;
	for (size_t length; (length = next_item(&list, &item));) {
		const char *id = intern_bytes(invocation->pool, item, length);
		if (table_column(table, id) == NO_COLUMN)
			return id;
	}
	return NULL;
}

enum outcome print_result(const struct invocation *invocation, const struct view *view, const struct result *result)
{
	const char *unknown = unknown_column(invocation, result->table);
	if (result_problem(result)) {
		write_notes(stderr, &result->table->notes);
		write_message(stderr, "%s", result_problem(result));
	} else if (unknown) {
		char *refusal = column_refusal(view, result->table, unknown);
		write_message(stderr, "%s", refusal);
		free(refusal);
		return OUTCOME_USAGE;
	} else {
		write_table(invocation, view, result);
	}
	return result_outcome(result);
}
