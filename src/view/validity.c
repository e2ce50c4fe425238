/* Whether each capture can be trusted, and the same for all of them in a few lines. */
#include <inttypes.h>
#include <string.h>

#include "base/number.h"
#include "base/sort.h"
#include "base/text.h"
#include "model/sources.h"
#include "scan/advice.h"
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
	[PATH] = { "path", N_("Path"), N_("The capture's directory"), UNIT_PATH, .tucked = true },
	[ORIGIN] = { "origin", N_("Digest of"), N_("For a capture in a digest, its host and path"), UNIT_TEXT },
};

enum { LIST_LIMIT = 8 };

typedef void capture_words(struct buffer *out, const struct capture *capture);

static const char *worded(struct table *table, const struct capture *capture, capture_words *add)
{
	struct buffer text = { 0 };
	add(&text, capture);
	const char *kept = table_text(table, buffer_text(&text));
	buffer_free(&text);
	return kept;
}

static const char *steps_captured(const struct request *request, const struct capture *capture)
{
	const struct settings *settings = &capture->settings;
	VECTOR(int64_t) ids = { 0 };
	struct records *records = NULL;
	if (capture_reports_steps(capture))
		records = dataset_records(request->context->dataset, capture, RECORDS_STEPS, request->selection->job);
	struct buffer text = { 0 };
	if (records) {
		notes_append(&request->table->notes, &records->notes);
		EACH(step, records->steps)
			if (step->id != NONE)
				VECTOR_PUSH(ids, step->id);
		add_number_list(&text, ids.items, sort_distinct(ids.items, ids.count), LIST_LIMIT);
	} else if (settings->active_steps > 0) {
		buffer_format(&text, "%" PRId64, settings->first_step);
		if (settings->active_steps > 1)
			buffer_format(&text, "-%" PRId64, settings->first_step + settings->active_steps - 1);
	}
	const char *kept = table_text(request->table, text.bytes);
	records_release(records);
	buffer_free(&text);
	free(ids.items);
	return kept;
}

/* A run that failed leaves every file in place, but small. Only a few captures are looked into, to stay quick. */
static bool lacks_work(const struct request *request, const struct capture *capture)
{
	enum { MOST_CAPTURES = 16 };
	int64_t bytes = source_size(capture, RECORDS_KERNELS);
	if (capture->status != STATUS_VALID || capture->family != FAMILY_JOB || capture_reports_steps(capture) ||
	    !bytes || bytes > MIB || request->selection->captures.count > MOST_CAPTURES)
		return false;
	struct records *records =
		dataset_records(request->context->dataset, capture, RECORDS_KERNELS, request->selection->job);
	bool lacking = records && records->failed;
	if (lacking)
		notes_append_warnings(&request->table->notes, &records->notes);
	records_release(records);
	return lacking;
}

static void add_no_work(struct buffer *out, const struct capture *capture)
{
	(void)capture;
	buffer_add(out, _("Its files give no kernels. Check that the job ran on the NPU while it was profiled."));
}

static bool is_multi_card(const struct survey *survey, const struct capture *capture)
{
	const struct settings *settings = &capture->settings;
	if (capture->devices.count > 1 || settings->rank > 0 || settings->world_size > 1 || capture_is_cluster(capture))
		return true;
	if (settings->rank == 0 && capture->kind == CAPTURE_PYTORCH && settings->world_size == NONE)
		return true; /* torch_npu numbers a rank only in a distributed job */
	EACH(each, survey->captures) {
		const struct settings *other = &(*each)->settings;
		if ((*each)->kind == capture->kind &&
		    (settings->rank == 0 ? other->rank > 0 : other->rank == NONE && other->device != settings->device))
			return true;
	}
	return false;
}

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
		row[MISSING].text = worded(table, capture, add_missing_files);
		bool idle = lacks_work(request, capture);
		row[ADVICE].text = worded(table, capture, idle ? add_no_work : add_advice);
		row[NEXT].text =
			idle ? _("Capture again.") :
			capture->status < STATUS_VALID ?
			       worded(table, capture, add_next_step) :
			       table_format(table, "npuscope report %s", request->context->dataset->options.spelling);
		row[CARDS].text = is_multi_card(&request->context->dataset->survey, capture) ? N_("multi") :
				  checked						     ? N_("single") :
											       NULL;
		row[STOPPED].integer = checked ? capture->stopped : NONE;
		row[PARSED].integer = checked ? capture->parsed : NONE;
		for (size_t i = 0; i < SETTING_FLAG_COUNT; i++)
			row[FLAGS + i].integer = capture->settings.flags[i];
		row[STEPS].text = steps_captured(request, capture);
		row[RULED_OUT].text = worded(table, capture, add_ruled_out);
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
	.cards = true,
	.build = build_list,
};

/* Captures of which the same can be said. */
struct alike {
	const char *text;
	VECTOR(const struct capture *) captures;
};

struct sayings {
	struct dictionary known;
	VECTOR(struct alike) groups;
};

static void add_saying(struct sayings *sayings, const char *text, size_t length, const struct capture *capture)
{
	size_t number = dictionary_add(&sayings->known, text, length);
	if (number == sayings->groups.count)
		VECTOR_PUSH(sayings->groups, (struct alike){ dictionary_key(&sayings->known, number) });
	VECTOR_PUSH(sayings->groups.items[number].captures, capture);
}

/* A line for each distinct thing that `add` says, naming its captures unless it holds for all. */
static void add_lines(const struct request *request, const char *label, capture_words *add, enum tone tone)
{
	struct sayings sayings = { 0 };
	EACH(capture, request->selection->captures) {
		const char *text = worded(request->table, *capture, add), *item;
		if (add == add_missing_files)
			for (size_t length; (length = next_item(&text, &item));)
				add_saying(&sayings, item, length, *capture);
		else if (*text)
			add_saying(&sayings, text, strlen(text), *capture);
	}
	EACH(group, sayings.groups) {
		struct buffer line = { 0 };
		if (group->captures.count < request->selection->captures.count)
			add_capture_list(&line, group->captures.items, group->captures.count);
		buffer_separate(&line, ": ");
		buffer_add(&line, group->text);
		table_add_field(request->table, label, line.bytes, tone);
		buffer_free(&line);
		free(group->captures.items);
	}
	free(sayings.groups.items);
	dictionary_free(&sayings.known);
}

static void add_status(const struct request *request)
{
	static const enum tone tones[] = { TONE_BAD, TONE_WARNING, TONE_GOOD, TONE_PLAIN };
	for (enum status status = 0; status < COUNT_OF(tones); status++) {
		VECTOR(const struct capture *) captures = { 0 };
		EACH(capture, request->selection->captures)
			if ((*capture)->status == status)
				VECTOR_PUSH(captures, *capture);
		struct buffer line = { 0 };
		buffer_add(&line, _(status_name(status)));
		if (captures.count < request->selection->captures.count) {
			buffer_add(&line, ": ");
			add_capture_list(&line, captures.items, captures.count);
		}
		if (captures.count)
			table_add_field(request->table, N_("Status"), line.bytes, tones[status]);
		buffer_free(&line);
		free(captures.items);
	}
}

static void add_kind(struct buffer *out, const struct capture *capture)
{
	buffer_add(out, capture_kind_title(capture->kind));
	if (capture->settings.level)
		buffer_format(out, ", %s", capture->settings.level);
}

static void add_flags(struct buffer *out, const struct capture *capture)
{
	for (size_t i = 0; i < SETTING_FLAG_COUNT; i++)
		if (capture->settings.flags[i] != NONE) {
			buffer_separate(out, ", ");
			buffer_format(out, "%s=%s", setting_flag_names[i],
				      capture->settings.flags[i] ? _("on") : _("off"));
		}
}

static void build_summary(const struct request *request)
{
	struct table *table = request->table;
	const struct capture *first = request->selection->captures.items[0], *worst = first;
	EACH(capture, request->selection->captures)
		worst = (*capture)->status < worst->status ? *capture : worst;
	add_status(request);
	if (worst->status < STATUS_VALID) {
		add_lines(request, N_("Advice"), add_advice, TONE_PLAIN);
		table_add_field(table, N_("Next"), worded(table, worst, add_next_step), TONE_COMMAND);
	}
	bool idle = request->selection->captures.count == 1 && lacks_work(request, first);
	if (idle)
		add_lines(request, N_("Advice"), add_no_work, TONE_WARNING);
	add_lines(request, N_("Missing"), add_missing_files, TONE_WARNING);
	add_lines(request, N_("Kind"), add_kind, TONE_PLAIN);
	if (first->kind != CAPTURE_FILES && first->family == FAMILY_JOB)
		table_add_field(table, N_("Cards"),
				is_multi_card(&request->context->dataset->survey, first) ? _("multi-card") :
											   _("single card"),
				TONE_PLAIN);
	const char *steps = steps_captured(request, first);
	if (steps)
		table_add_field(table, N_("Steps"), steps, TONE_PLAIN);
	add_lines(request, N_("Config"), add_flags, TONE_PLAIN);
	add_lines(request, N_("Rules out"), add_ruled_out, TONE_PLAIN);
	if (worst->status >= STATUS_VALID && !idle)
		add_lines(request, N_("Advice"), add_advice, TONE_PLAIN);
}

static bool open_summary(struct drill *drill)
{
	drill->next.view = &validity_view;
	return true;
}

const struct view summary_view = {
	.name = "summary",
	.title = N_("Validity"),
	.help = N_("The validity of all captures in a few lines"),
	.shape = SHAPE_FIELDS,
	.columns = field_columns,
	.column_count = FIELD_COLUMN_COUNT,
	.build = build_summary,
	.open_row = open_summary,
};
