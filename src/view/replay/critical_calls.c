/* The critical path, call by call. */
#include "base/number.h"
#include "view/drill.h"
#include "view/replay/changed_job.h"
#include "view/replay/path_columns.h"
#include "view/row_change.h"

enum { START = PATH_KEY_COUNT, DURATION, TIME, CAPTURE, DEVICE, CALL, MODEL_KEYS };

static const struct column columns[] = {
	PATH_COLUMNS(.key = false),
	[START] = { .id = "start_us",
		    .title = N_("Start"),
		    .help = N_("As measured, from its rank's first task"),
		    .unit = UNIT_INSTANT },
	[DURATION] = { .id = "duration_us",
		       .title = N_("Duration"),
		       .help = N_("As measured; of a collective, from the last rank's arrival"),
		       .unit = UNIT_TIME,
		       .largest_first = true },
	[TIME] = { .id = "time_us",
		   .title = N_("On the path"),
		   .help = N_("Its part of the mean step's length"),
		   .unit = UNIT_TIME,
		   .largest_first = true },
	[CAPTURE] = { .id = "capture",
		      .title = N_("Capture"),
		      .help = N_("The capture's path below the input"),
		      .unit = UNIT_PATH },
	[DEVICE] = { .id = "device",
		     .title = N_("Device"),
		     .help = N_("Device number on its host"),
		     .unit = UNIT_ID,
		     .hidden = true },
	[CALL] = { .id = "call",
		   .title = N_("Call"),
		   .help = N_("The kernel's number in its capture, for the view call"),
		   .unit = UNIT_ID,
		   .hidden = true },
	MODEL_COLUMNS(MODEL_KEYS, .key = false),
};

static void add_row(struct table *table, const struct path_part *part)
{
	union cell *row = table_add_row(table);
	set_path_cells(row, part);
	set_path_model_cells(row + MODEL_KEYS, part);
	row[START].integer = part->start;
	row[DURATION].integer = part->duration;
	row[TIME].integer = rounded(part->time);
	row[CAPTURE].text = part->capture ? part->capture->name : NULL;
	row[DEVICE].integer = part->device;
	row[CALL].integer = part->call;
}

static void build(const struct request *request)
{
	struct changed_job job;
	struct replay replay = { 0 };

	if (changed_job_open(&job, request, NEEDS_ATTRIBUTIONS) && replay_for_path(&job, &replay)) {
		path_parts parts = path_edges(&replay, &request->query->scope);
		EACH(part, parts)
			add_row(request->table, part);

		free(parts.items);
		caption_replay(&job, true);
	}

	replay_free(&replay);
	changed_job_close(&job);
}

/* A kernel opens as its call, an uncaptured rank as the waits for it, and anything else in the timeline. */
static bool open_row(struct drill *drill)
{
	int64_t call = table_integer_at(drill->table, drill->row, "call");
	if (!table_text_at(drill->table, drill->row, "capture")) {
		drill->next.view = &stragglers_view;
	} else if (call == NONE) {
		drill_to_timeline(drill);
	} else {
		drill_to_rank(drill);
		drill_to_call(drill, call);
	}

	return true;
}

static struct row_change change_of_row(struct drill *drill)
{
	return change_of_path_row(drill, table_text_at(drill->table, drill->row, "cause"));
}

const struct view critical_calls_view = {
	.name = "critical-calls",
	.title = N_("Calls on the critical path"),
	.help = N_(
		"The chain of kernels, transfers and host work that sets the step's length, in order and across ranks"),
	.needs = RECORDS_KERNELS,
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.lead = "rank cause start_us duration_us type part host code name",
	.takes_changes = true,
	.build = build,
	.open_row = open_row,
	.change_of_row = change_of_row,
};
