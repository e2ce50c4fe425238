#include "ui/what_if.h"

#include "base/number.h"
#include "base/text.h"
#include "ui/actions.h"
#include "view/drill.h"
#include "wording/replay.h"

static const char default_speed[] = "2";

/* A step is that of all its ranks, even while the panes show one. */
static struct query what_if_query(const struct explorer *explorer)
{
	return (struct query){ .view = &what_if_view, .scope = explorer_scope(explorer, PANE_RANKS) };
}

void open_what_if(struct explorer *explorer, int amount)
{
	(void)amount;
	struct query query = what_if_query(explorer);
	explorer_push(explorer, sheet_new(&query, NULL));
}

static void show_changes(struct explorer *explorer, const struct change_list *changes, enum change_role role)
{
	struct query query = what_if_query(explorer);
	query.changes = *changes;

	struct sheet *sheet = sheet_new(&query, NULL);
	sheet->change_role = role;
	explorer_push(explorer, sheet);
}

static void try_change(struct explorer *explorer, const char *text)
{
	struct change change;
	struct buffer refusal = { 0 };
	if (!parse_change_or_refusal(&change, text, explorer->options->pool, &refusal)) {
		struct table *table = table_new_fields();
		table_add_field(table, NULL, buffer_text(&refusal), TONE_WARNING);
		explorer_push(explorer, sheet_of_table(table, _("What if")));
		buffer_free(&refusal);
		return;
	}

	/* A change that was typed ahead is tried together with the one before it. */
	const struct sheet *top = explorer_sheet(explorer);
	bool follows_trial = top->change_role == CHANGES_ON_TRIAL;
	struct change_list changes = follows_trial ? top->query.changes : explorer->what_if.changes;
	if (!change_list_add(&changes, change.text)) {
		explorer_say(explorer, STYLE_WARNING, _("At most %d changes can be stacked."), CHANGE_LIMIT);
		return;
	}

	if (follows_trial)
		explorer_pop(explorer);
	show_changes(explorer, &changes, CHANGES_ON_TRIAL);
}

static void on_change(struct explorer *explorer, enum prompt_event event, const char *text)
{
	if (event == PROMPT_ACCEPTED && *text)
		try_change(explorer, text);
}

static void on_speed(struct explorer *explorer, enum prompt_event event, const char *text)
{
	const struct row_change *asked = &explorer->what_if.asked;
	if (event != PROMPT_ACCEPTED)
		return;

	bool on_time = text_equal(text, "on time") || text_equal(text, "on-time");
	const char *speed = *text ? text : default_speed;
	if (on_time && asked->complete)
		try_change(explorer, asked->complete);
	else
		try_change(explorer, intern_format(explorer->options->pool, "%s:%s", asked->subject, speed));
}

static struct row_change change_under_cursor(const struct explorer *explorer)
{
	const struct sheet *sheet = sheet_under_cursor(explorer);
	const struct view *view = sheet->query.view;
	if (sheet_row(sheet) == NO_ROW || !view->change_of_row)
		return (struct row_change){ 0 };

	struct drill drill =
		drill_start(&sheet->answered, sheet->result.table, sheet_row(sheet), explorer->options->pool);
	return view->change_of_row(&drill);
}

void ask_what_if(struct explorer *explorer, int amount)
{
	enum { SUBJECT_WIDTH = 32 };

	(void)amount;
	struct row_change asked = change_under_cursor(explorer);
	if (!asked.subject) {
		prompt_open(&explorer->prompt, _("Change (such as host:2 or type=Cast:inf):"), asked.complete,
			    on_change);
		return;
	}

	struct buffer subject = { 0 };
	add_fitted(&subject, asked.subject, SUBJECT_WIDTH, explorer->theme.glyphs->ellipsis, false);
	const char *format = asked.complete ? _("%s: how many times as fast? [2], inf or on time:") :
					      _("%s: how many times as fast? [2] or inf:");

	explorer->what_if.asked = asked;
	prompt_open(&explorer->prompt, intern_format(explorer->options->pool, format, subject.bytes), NULL, on_speed);
	buffer_free(&subject);
}

void take_back_change(struct explorer *explorer, int amount)
{
	(void)amount;
	struct change_list *changes = &explorer->what_if.changes;
	enum change_role role = explorer_sheet(explorer)->change_role;
	if (role != CHANGES_NOT_STACKED)
		explorer_pop(explorer);
	if (role == CHANGES_ON_TRIAL)
		return;

	if (!changes->count) {
		explorer_say(explorer, STYLE_WARNING, _("There is no change to take back."));
		return;
	}

	changes->count--;
	if (role == CHANGES_STACKED && changes->count)
		show_changes(explorer, changes, CHANGES_STACKED);
	explorer_say(explorer, STYLE_PLAIN, _("Took back %s."), changes->items[changes->count]);
}

/* The table's last row is that of all its changes. */
static void say_new_step(struct explorer *explorer, const struct table *table)
{
	size_t row = table->row_count - 1;
	const char *limit = table_text_at(table, row, "limit");
	if (!limit)
		return;

	struct buffer before = { 0 };
	struct buffer after = { 0 };
	add_duration(&before, table_integer_at(table, row, "step_us"));
	add_duration(&after, table_integer_at(table, row, "new_step_us"));
	explorer_say(explorer, STYLE_GOOD, _("The step goes from %s to %s, and is then limited by %s (%.0f%%)."),
		     before.bytes, after.bytes, _(limit), table_real_at(table, row, "limit_pct"));
	buffer_free(&before);
	buffer_free(&after);
}

/* The level on top takes the place of one just below it that shows the stack as it was. */
static void drop_older_stack(struct explorer *explorer)
{
	struct sheet **top = &explorer->levels.items[explorer->levels.count - 1];
	if (explorer->levels.count < 2 || top[-1]->change_role != CHANGES_STACKED)
		return;

	struct sheet *older = top[-1];
	top[-1] = *top;
	*top = older;
	explorer_pop(explorer);
}

void what_if_advance(struct explorer *explorer)
{
	struct sheet *sheet = explorer_sheet(explorer);
	const struct table *table = sheet->result.table;
	if (sheet->change_role != CHANGES_ON_TRIAL || !table)
		return;

	if (table->outcome != OUTCOME_DONE) {
		explorer_say(explorer, STYLE_WARNING, "%s", table->problem);
		explorer_pop(explorer);
		return;
	}

	sheet->change_role = CHANGES_STACKED;
	explorer->what_if.changes = sheet->query.changes;
	say_new_step(explorer, table);
	drop_older_stack(explorer);
}
