/* Keys that open an analysis or a list, wherever the cursor is. */
#include "base/path.h"
#include "base/text.h"
#include "ui/actions.h"
#include "view/cpu/functions.h"
#include "view/drill.h"
#include "view/topics.h"

/* The amount is the topic's index. */
void open_topic(struct explorer *explorer, int amount)
{
	const struct topic *topic = &topics[amount];
	focus_pane(explorer, PANE_VERDICT);
	explorer_open_chapter(explorer, topic, topic->chapters, explorer_scope(explorer, PANE_COUNT), true);
}

/* The phases take turns: all of them (NULL), then decode, then prefill. */
static const char *phase_after(const char *phase)
{
	if (!phase)
		return phase_name(PHASE_DECODE);
	if (text_equal(phase, phase_name(PHASE_DECODE)))
		return phase_name(PHASE_PREFILL);
	return NULL;
}

void turn_phase(struct explorer *explorer, int amount)
{
	(void)amount;
	const char *phase = phase_after(explorer->narrowings[NARROW_PHASE].label);
	struct narrowing narrowing = { .label = phase, .pane = PANE_COUNT, .scope = { .phase = phase } };
	explorer_narrow(explorer, NARROW_PHASE, narrowing);

	EACH(level, explorer->levels) {
		struct sheet *sheet = *level;

		/* A timeline always covers the whole capture. */
		if (sheet->fixed || sheet->query.view->shape == SHAPE_SPANS)
			continue;
		sheet->query.scope.phase = phase ? phase : explorer->options->scope.phase;
		sheet->wanted = true;
	}
}

void open_findings(struct explorer *explorer, int amount)
{
	(void)amount;
	const struct query *of_pane = &explorer->panes[PANE_FINDINGS]->query;
	struct query query = {
		.view = of_pane->view,
		.scope = of_pane->scope,
		.byte_budget = of_pane->byte_budget,
		.accepts_provisional = true,
	};

	focus_pane(explorer, PANE_VERDICT);
	explorer_push(explorer, sheet_new(&query, NULL));
}

void open_map(struct explorer *explorer, int amount)
{
	(void)amount;
	struct query query = { .view = &map_view, .scope = explorer_scope(explorer, PANE_COUNT) };
	explorer_push(explorer, sheet_new(&query, NULL));
}

void open_critical_path(struct explorer *explorer, int amount)
{
	(void)amount;
	struct query query = { .view = &critical_path_view, .scope = explorer_scope(explorer, PANE_COUNT) };
	explorer_push(explorer, sheet_new(&query, NULL));
}

static void open_row_calls(struct explorer *explorer, bool (*drill_to_calls)(struct drill *drill))
{
	const struct sheet *sheet = explorer_sheet(explorer);
	struct drill drill =
		drill_start(&sheet->answered, sheet->result.table, sheet_row(sheet), explorer->options->pool);

	if (!sheet->fixed && drill_to_calls(&drill))
		follow_drill(explorer, &drill);
	else
		explorer_say(explorer, STYLE_WARNING,
			     _("That key works on a row of operators or calls, as in pane 4."));
}

void open_histogram(struct explorer *explorer, int amount)
{
	(void)amount;
	open_row_calls(explorer, drill_to_histogram);
}

void open_outliers(struct explorer *explorer, int amount)
{
	(void)amount;
	const struct query *query = &explorer_sheet(explorer)->query;
	if (!query->view->open_outliers) {
		open_row_calls(explorer, drill_to_outliers);
		return;
	}

	struct drill drill = drill_start(query, NULL, NO_ROW, explorer->options->pool);
	query->view->open_outliers(&drill);
	follow_drill(explorer, &drill);
}

void open_flame(struct explorer *explorer, int amount)
{
	(void)amount;
	struct drill drill = drill_start(&explorer_sheet(explorer)->query, NULL, NO_ROW, explorer->options->pool);
	drill_to_flame(&drill);
	follow_drill(explorer, &drill);
}

/* Adds the notes of one severity. Their paths are shown below `root`, which may be NULL. */
static void add_notes(struct table *table, const struct notes *notes, const char *root, enum severity severity,
		      enum tone tone)
{
	EACH(note, notes->list) {
		if (note->severity != severity)
			continue;

		const char *text = note->message;
		if (note->path)
			text = table_format(table, "%s: %s", path_below(note->path, root), note->message);
		table_add_field(table, severity_name(severity), text, tone);
	}
}

void show_notes(struct explorer *explorer, int amount)
{
	(void)amount;
	const struct dataset *dataset = explorer->context.dataset;
	const char *root = dataset ? dataset->survey.root : NULL;
	struct notes notes = explorer_notes(explorer);

	struct table *table = table_new_fields();
	add_notes(table, &notes, root, SEVERITY_ERROR, TONE_BAD);
	add_notes(table, &notes, root, SEVERITY_WARNING, TONE_WARNING);
	add_notes(table, &notes, root, SEVERITY_INFO, TONE_PLAIN);
	if (!notes.list.count)
		table_add_field(table, NULL, _("There are no notes on what has been read."), TONE_GOOD);
	notes_free(&notes);

	explorer_push(explorer, sheet_of_table(table, _("Notes")));
}
