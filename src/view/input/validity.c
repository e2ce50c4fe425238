/* Whether each capture can be trusted. */
#include "scan/advice.h"
#include "view/input/capture_facts.h"
#include "view/view.h"

enum {
	CAPTURE,
	KIND,
	STATUS,
	RANK,
	LEVEL,
	MISSING,
	ADVICE,
	NEXT,
	CARDS,
	STOPPED,
	PARSED,
	FLAGS,
	STEPS = FLAGS + SETTING_FLAG_COUNT,
	RULED_OUT,
	PATH,
	ORIGIN
};

static const struct column columns[] = {
	[CAPTURE] = { .id = "capture",
		      .title = N_("Capture"),
		      .help = N_("The capture's path below the input"),
		      .unit = UNIT_PATH,
		      .key = true },
	[KIND] = { .id = "kind",
		   .title = N_("Kind"),
		   .help = N_("pytorch, mindspore, msprof, simulator, onboard, or files for data in no capture"),
		   .unit = UNIT_TEXT,
		   .term = true },
	[STATUS] = { .id = "status",
		     .title = N_("Status"),
		     .help = N_("invalid (not stopped), unparsed, valid, or unchecked for loose files"),
		     .unit = UNIT_TEXT,
		     .term = true },
	[RANK] = { .id = "rank",
		   .title = N_("Rank"),
		   .help = N_("Global rank; the lowest, if it has several"),
		   .unit = UNIT_ID },
	[LEVEL] = { .id = "level",
		    .title = N_("Level"),
		    .help = N_("The profiler_level that it was captured with"),
		    .unit = UNIT_TEXT },
	[MISSING] = { .id = "missing",
		      .title = N_("Missing"),
		      .help = N_("Expected files that are absent or empty"),
		      .unit = UNIT_TEXT },
	[ADVICE] = { .id = "advice",
		     .title = N_("Advice"),
		     .help = N_("What is wrong, and what to do about it"),
		     .unit = UNIT_TEXT },
	[NEXT] = { .id = "next",
		   .title = N_("Next"),
		   .help = N_("The next step, as a command where there is one"),
		   .unit = UNIT_TEXT,
		   .command = true },
	[CARDS] = { .id = "cards",
		    .title = N_("Cards"),
		    .help = N_("single or multi"),
		    .unit = UNIT_TEXT,
		    .term = true },
	[STOPPED] = { .id = "stopped",
		      .title = N_("Stopped"),
		      .help = N_("Whether the profiler's stop marker is there"),
		      .unit = UNIT_FLAG },
	[PARSED] = { .id = "parsed",
		     .title = N_("Parsed"),
		     .help = N_("Whether the raw data has been parsed"),
		     .unit = UNIT_FLAG },
	[FLAGS + FLAG_WITH_STACK] = { .id = "with_stack",
				      .title = "with_stack",
				      .help = N_("Whether Python call stacks were recorded"),
				      .unit = UNIT_FLAG },
	[FLAGS + FLAG_WITH_MODULES] = { .id = "with_modules",
					.title = "with_modules",
					.help = N_("Whether module names were recorded"),
					.unit = UNIT_FLAG },
	[FLAGS + FLAG_RECORD_SHAPES] = { .id = "record_shapes",
					 .title = "record_shapes",
					 .help = N_("Whether the shapes of framework operators were recorded"),
					 .unit = UNIT_FLAG },
	[FLAGS + FLAG_PROFILE_MEMORY] = { .id = "profile_memory",
					  .title = "profile_memory",
					  .help = N_("Whether memory use was recorded"),
					  .unit = UNIT_FLAG },
	[STEPS] = { .id = "steps",
		    .title = N_("Steps"),
		    .help = N_("The steps captured: those of the step file, else those scheduled"),
		    .unit = UNIT_TEXT },
	[RULED_OUT] = { .id = "ruled_out",
			.title = N_("Rules out"),
			.help = N_("What cannot be analysed without the missing files"),
			.unit = UNIT_TEXT },
	[PATH] = { .id = "path",
		   .title = N_("Path"),
		   .help = N_("The capture's directory"),
		   .unit = UNIT_PATH,
		   .hidden = true },
	[ORIGIN] = { .id = "origin",
		     .title = N_("Digest of"),
		     .help = N_("For a capture in a digest, its host and path"),
		     .unit = UNIT_TEXT },
};

/* NULL for loose files that show no sign of other cards, since they may still be of a larger job. */
static const char *cards_name(const struct survey *survey, const struct capture *capture)
{
	if (is_multi_card(survey, capture))
		return N_("multi");

	return capture->kind == CAPTURE_FILES ? NULL : N_("single");
}

static void fill_advice(union cell *row, const struct request *request, const struct capture *capture)
{
	struct table *table = request->table;
	if (lacks_work(request, capture)) {
		row[ADVICE].text = no_work_advice(request, capture);
		row[NEXT].text = _("Capture again (npuscope help capturing).");
		return;
	}

	row[ADVICE].text = capture_text(table, capture, add_advice);
	if (capture_is_usable(capture))
		row[NEXT].text = table_format(table, "npuscope report %s", request->context->dataset->options.spelling);
	else
		row[NEXT].text = capture_text(table, capture, add_next_step);
}

static void add_row(const struct request *request, const struct capture *capture)
{
	struct table *table = request->table;
	union cell *row = table_add_row(table);

	row[CAPTURE].text = capture->name;
	row[KIND].text = capture_kind_name(capture->kind);
	row[RANK].integer = capture->settings.rank;
	row[CARDS].text = cards_name(&request->context->dataset->survey, capture);
	row[PATH].text = capture->path;
	row[ORIGIN].text = capture->origin;

	row[STATUS].text = status_name(capture->status);
	if (capture->kind != CAPTURE_FILES) {
		row[STOPPED].integer = capture->stopped;
		row[PARSED].integer = capture->parsed;
	}
	row[MISSING].text = capture_text(table, capture, add_missing_files);
	row[RULED_OUT].text = capture_text(table, capture, add_ruled_out);
	fill_advice(row, request, capture);

	row[LEVEL].text = capture->settings.level;
	for (size_t i = 0; i < SETTING_FLAG_COUNT; i++)
		row[FLAGS + i].integer = capture->settings.flags[i];
	row[STEPS].text = steps_captured(request, capture);
}

static void build_list(const struct request *request)
{
	EACH(capture, request->selection->captures)
		add_row(request, *capture);
}

const struct view validity_view = {
	.name = "validity",
	.title = N_("Validity of each capture"),
	.help = N_("Each capture's kind, status, configuration, missing files and next step"),
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.lead = "capture kind cards rank status stopped parsed level with_stack with_modules record_shapes "
		"profile_memory "
		"steps missing ruled_out origin advice next",
	.prints_as_cards = true,
	.build = build_list,
};
