/* The validity of all captures in a few lines. */
#include <string.h>

#include "base/sort.h"
#include "base/text.h"
#include "scan/advice.h"
#include "view/input/capture_facts.h"
#include "view/view.h"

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
		const char *text = capture_text(request->table, *capture, add), *item;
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
		table_add_field(table, N_("Next"), capture_text(table, worst, add_next_step), TONE_COMMAND);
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
