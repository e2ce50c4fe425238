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
	[CAPTURE] = { "capture", N_("Capture"), N_("The capture's path below the input"), UNIT_PATH, .key = true },
	[KIND] = { "kind", N_("Kind"),
		   N_("pytorch, mindspore, msprof, simulator, onboard, or files for data in no capture"), UNIT_TEXT,
		   .term = true },
	[STATUS] = { "status", N_("Status"), N_("invalid (not stopped), unparsed, valid, or unchecked for loose files"),
		     UNIT_TEXT, .term = true },
	[RANK] = { "rank", N_("Rank"), N_("Global rank; the lowest, if it has several"), UNIT_ID },
	[LEVEL] = { "level", N_("Level"), N_("The profiler_level that it was captured with"), UNIT_TEXT },
	[MISSING] = { "missing", N_("Missing"), N_("Expected files that are absent or empty"), UNIT_TEXT },
	[ADVICE] = { "advice", N_("Advice"), N_("What is wrong, and what to do about it"), UNIT_TEXT },
	[NEXT] = { "next", N_("Next"), N_("The next step, as a command where there is one"), UNIT_TEXT,
		   .command = true },
	[CARDS] = { "cards", N_("Cards"), N_("single or multi"), UNIT_TEXT, .term = true },
	[STOPPED] = { "stopped", N_("Stopped"), N_("Whether the profiler's stop marker is there"), UNIT_FLAG },
	[PARSED] = { "parsed", N_("Parsed"), N_("Whether the raw data has been parsed"), UNIT_FLAG },
	[FLAGS] = { "with_stack", "with_stack", N_("Whether Python call stacks were recorded"), UNIT_FLAG },
	{ "with_modules", "with_modules", N_("Whether module names were recorded"), UNIT_FLAG },
	{ "record_shapes", "record_shapes", N_("Whether the shapes of framework operators were recorded"), UNIT_FLAG },
	{ "profile_memory", "profile_memory", N_("Whether memory use was recorded"), UNIT_FLAG },
	[STEPS] = { "steps", N_("Steps"), N_("The steps captured: those of the step file, else those scheduled"),
		    UNIT_TEXT },
	[RULED_OUT] = { "ruled_out", N_("Rules out"), N_("What cannot be analysed without the missing files"),
			UNIT_TEXT },
	[PATH] = { "path", N_("Path"), N_("The capture's directory"), UNIT_PATH, .hidden = true },
	[ORIGIN] = { "origin", N_("Digest of"), N_("For a capture in a digest, its host and path"), UNIT_TEXT },
};

static void build_list(const struct request *request)
{
	struct table *table = request->table;
	EACH(each, request->selection->captures) {
		const struct capture *capture = *each;
		bool checked = capture->kind != CAPTURE_FILES;
		union cell *row = table_add_row(table);
		row[CAPTURE].text = capture->name;
		row[KIND].text = capture_kind_name(capture->kind);
		row[STATUS].text = status_name(capture->status);
		row[RANK].integer = capture->settings.rank;
		row[LEVEL].text = capture->settings.level;
		row[MISSING].text = capture_text(table, capture, add_missing_files);
		bool idle = lacks_work(request, capture);
		row[ADVICE].text = capture_text(table, capture, idle ? add_no_work : add_advice);
		row[NEXT].text =
			idle ? _("Capture again.") :
			capture->status < STATUS_VALID ?
			       capture_text(table, capture, add_next_step) :
			       table_format(table, "npuscope report %s", request->context->dataset->options.spelling);
		row[CARDS].text = is_multi_card(&request->context->dataset->survey, capture) ? N_("multi") :
				  checked						     ? N_("single") :
											       NULL;
		row[STOPPED].integer = checked ? capture->stopped : NONE;
		row[PARSED].integer = checked ? capture->parsed : NONE;
		for (size_t i = 0; i < SETTING_FLAG_COUNT; i++)
			row[FLAGS + i].integer = capture->settings.flags[i];
		row[STEPS].text = steps_captured(request, capture);
		row[RULED_OUT].text = capture_text(table, capture, add_ruled_out);
		row[PATH].text = capture->path;
		row[ORIGIN].text = capture->origin;
	}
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
