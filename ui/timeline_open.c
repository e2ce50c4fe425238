/* Keys that open a timeline, or choose whose lanes it has. */
#include "base/number.h"
#include "ui/actions.h"
#include "ui/timeline_keys.h"
#include "view/drill.h"

/* While the input is being scanned, it may have any. */
static bool has_any_rank(const struct explorer *explorer, const char *ranks)
{
	const struct dataset *dataset = explorer->context.dataset;
	if (!dataset)
		return true;

	EACH(capture, dataset->survey.captures)
		if (scope_has_capture(&(struct scope){ .ranks = ranks }, *capture))
			return true;
	return false;
}

static void on_ranks(struct explorer *explorer, enum prompt_event event, const char *text)
{
	struct sheet *sheet = explorer_sheet(explorer);
	if (event != PROMPT_ACCEPTED)
		return;
	if (*text && !number_list_valid(text)) {
		explorer_say(explorer, STYLE_WARNING, _("Ranks are a list such as 0,2,8-15."));
		return;
	}

	if (*text && !has_any_rank(explorer, text)) {
		explorer_say(explorer, STYLE_WARNING, _("No capture has rank %s; the Ranks pane (3) lists them."),
			     text);
		return;
	}

	if (sheet_key_shape(sheet) == SHAPE_SPANS && sheet->viewport.choices)
		sheet->kept_place = place_of_cursor(sheet);

	/* A wait chooses its own ranks. */
	if (sheet->query.subject.kind == SUBJECT_WAIT)
		sheet->query.subject = (struct subject){ .kind = SUBJECT_NONE };

	sheet->query.scope.name = NULL;
	sheet->query.scope.devices = NULL;
	sheet->query.scope.ranks = *text ? intern(explorer->options->pool, text) : NULL;
	sheet->wanted = true;
}

static void on_cores(struct explorer *explorer, enum prompt_event event, const char *text)
{
	struct sheet *sheet = explorer_sheet(explorer);
	if (event != PROMPT_ACCEPTED)
		return;

	sheet->query.subject = subject_named(intern(explorer->options->pool, *text ? text : "all"));
	sheet->wanted = true;
}

static bool shows_cores(const struct sheet *sheet)
{
	return timeline_of(sheet)->lanes.items[0].kind == LANE_PIPE;
}

void choose_ranks(struct explorer *explorer, int amount)
{
	(void)amount;
	if (shows_cores(settled_sheet(explorer)))
		prompt_open(&explorer->prompt, _("Core, such as core3 (Enter for all):"), NULL, on_cores);
	else
		prompt_open(&explorer->prompt, _("Ranks to stack, such as 0,2-3:"), NULL, on_ranks);
}

void open_timeline(struct explorer *explorer, int amount)
{
	(void)amount;
	struct sheet *sheet = sheet_under_cursor(explorer);
	struct query start_query = sheet->query;
	if (sheet->fixed)
		start_query =
			(struct query){ .view = sheet->query.view, .scope = explorer_scope(explorer, PANE_COUNT) };

	struct drill drill = drill_start(&start_query, sheet->result.table, sheet_row(sheet), explorer->options->pool);
	drill.from = &sheet->query;
	drill_to_timeline(&drill);

	/* From several ranks, the cursor's rank opens alone, at the same place. */
	struct sheet *opened = sheet_new(&drill.next, NULL);
	if (sheet_key_shape(sheet) == SHAPE_SPANS && !shows_cores(sheet))
		opened->kept_place = place_of_cursor(settled_sheet(explorer));
	if (!sheet->query.view->is_headline)
		sheet_set_origin(opened, sheet->result.table, sheet_row(sheet));
	explorer_push(explorer, opened);
}

void follow_wait(struct explorer *explorer, int amount)
{
	(void)amount;
	struct sheet *sheet = settled_sheet(explorer);
	const struct timeline_lane *lane = lane_of_row(timeline_of(sheet), sheet->cursor);
	const struct slice *slice = slice_of_row(timeline_of(sheet), sheet->cursor);
	const struct timeline_owner *owner = cursor_owner(sheet);
	if (slice->part != PART_COMMUNICATION || owner->rank == NONE) {
		explorer_say(explorer, STYLE_WARNING, _("That key works on the communication of a rank."));
		return;
	}

	/* A stretch of the band may hold several calls. */
	int64_t time = slice->start;
	if (lane->kind == LANE_BAND)
		time = CLAMP(sheet->viewport.moment, slice->start, slice->end);

	struct drill drill = drill_start(&sheet->answered, sheet->result.table, sheet->cursor, explorer->options->pool);
	drill_to_wait(&drill, time + owner->offset);
	follow_drill(explorer, &drill);
}
