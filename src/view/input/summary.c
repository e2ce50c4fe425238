/* The validity of all captures in a few lines. */
#include <string.h>

#include "base/text.h"
#include "scan/advice.h"
#include "view/input/capture_facts.h"
#include "view/view.h"

/* A text, and the captures that it holds for. */
struct remark {
	const char *text;
	VECTOR(const struct capture *) captures;
};

/* It starts zeroed. The dictionary owns the remarks' texts. */
struct remarks {
	struct dictionary texts;
	VECTOR(struct remark) list;
};

static void add_remark(struct remarks *remarks, const char *text, size_t length, const struct capture *capture)
{
	size_t number = NUMBER_FOR(&remarks->texts, text, length, remarks->list, (struct remark){ 0 });
	struct remark *remark = &remarks->list.items[number];

	remark->text = dictionary_key(&remarks->texts, number);
	VECTOR_PUSH(remark->captures, capture);
}

static void free_remarks(struct remarks *remarks)
{
	EACH(remark, remarks->list)
		free(remark->captures.items);

	free(remarks->list.items);
	dictionary_free(&remarks->texts);
}

/* Adds a line for each remark, naming its captures unless it holds for all. */
static void add_remark_lines(const struct request *request, const char *label, const struct remarks *remarks,
			     enum tone tone)
{
	EACH(remark, remarks->list) {
		struct buffer line = { 0 };
		if (remark->captures.count < request->selection->captures.count)
			add_capture_list(&line, remark->captures.items, remark->captures.count);
		buffer_separate(&line, ": ");
		buffer_add(&line, remark->text);

		table_add_field(request->table, label, line.bytes, tone);
		buffer_free(&line);
	}
}

/* Adds a line for each distinct thing that `add` says of the captures. */
static void add_lines(const struct request *request, const char *label, capture_words *add, enum tone tone)
{
	struct remarks remarks = { 0 };

	EACH(capture, request->selection->captures) {
		const char *text = capture_text(request->table, *capture, add);
		if (*text)
			add_remark(&remarks, text, strlen(text), *capture);
	}

	add_remark_lines(request, label, &remarks, tone);
	free_remarks(&remarks);
}

/* Adds a line for each file that some capture lacks. */
static void add_missing_lines(const struct request *request)
{
	struct remarks remarks = { 0 };

	EACH(capture, request->selection->captures) {
		const char *files = capture_text(request->table, *capture, add_missing_files);
		const char *file;
		for (size_t length; (length = next_item(&files, &file));)
			add_remark(&remarks, file, length, *capture);
	}

	add_remark_lines(request, N_("Missing"), &remarks, TONE_WARNING);
	free_remarks(&remarks);
}

/* Adds nothing if no capture has that status. */
static void add_status_line(const struct request *request, enum status status, enum tone tone)
{
	VECTOR(const struct capture *) captures = { 0 };
	EACH(capture, request->selection->captures)
		if ((*capture)->status == status)
			VECTOR_PUSH(captures, *capture);
	if (!captures.count)
		return;

	struct buffer line = { 0 };
	buffer_add(&line, _(status_name(status)));
	if (captures.count < request->selection->captures.count) {
		buffer_add(&line, ": ");
		add_capture_list(&line, captures.items, captures.count);
	}

	table_add_field(request->table, N_("Status"), line.bytes, tone);
	buffer_free(&line);
	free(captures.items);
}

/* The worst status comes first. */
static void add_status_lines(const struct request *request)
{
	add_status_line(request, STATUS_INVALID, TONE_BAD);
	add_status_line(request, STATUS_UNPARSED, TONE_WARNING);
	add_status_line(request, STATUS_VALID, TONE_GOOD);
	add_status_line(request, STATUS_UNCHECKED, TONE_PLAIN);
}

static const struct capture *first_with_status(const struct selection *selection, enum status status)
{
	EACH(capture, selection->captures)
		if ((*capture)->status == status)
			return *capture;

	return NULL;
}

/* The first invalid capture, or else the first unparsed one. NULL if all are usable. */
static const struct capture *worst_unusable(const struct selection *selection)
{
	const struct capture *invalid = first_with_status(selection, STATUS_INVALID);
	return invalid ? invalid : first_with_status(selection, STATUS_UNPARSED);
}

static void add_kind(struct buffer *out, const struct capture *capture)
{
	buffer_add(out, capture_kind_title(capture->kind));
	if (capture->settings.level)
		buffer_format(out, ", %s", capture->settings.level);
}

static void add_flags(struct buffer *out, const struct capture *capture)
{
	for (size_t i = 0; i < SETTING_FLAG_COUNT; i++) {
		int64_t flag = capture->settings.flags[i];
		if (flag == NONE)
			continue;

		buffer_separate(out, ", ");
		buffer_format(out, "%s=%s", setting_flag_names[i], flag ? "True" : "False");
	}
}

/* Says how the job was captured. For its cards and steps, the first capture stands for all. */
static void add_description(const struct request *request)
{
	const struct capture *first = request->selection->captures.items[0];
	add_lines(request, N_("Kind"), add_kind, TONE_PLAIN);

	if (first->kind != CAPTURE_FILES && first->family == FAMILY_JOB) {
		bool multi_card = is_multi_card(&request->context->dataset->survey, first);
		const char *cards = multi_card ? _("multi-card") : _("single card");
		table_add_field(request->table, N_("Cards"), cards, TONE_PLAIN);
	}

	const char *steps = steps_captured(request, first);
	if (steps)
		table_add_field(request->table, N_("Steps"), steps, TONE_PLAIN);

	add_lines(request, N_("Config"), add_flags, TONE_PLAIN);
	add_lines(request, N_("Rules out"), add_ruled_out, TONE_PLAIN);
}

/* Advice comes right after the status if the data cannot be used, and otherwise last. */
static void build_summary(const struct request *request)
{
	struct table *table = request->table;
	const struct selection *selection = request->selection;
	add_status_lines(request);

	const struct capture *unusable = worst_unusable(selection);
	if (unusable) {
		add_lines(request, N_("Advice"), add_advice, TONE_PLAIN);
		table_add_field(table, N_("Next"), capture_text(table, unusable, add_next_step), TONE_COMMAND);
	}

	bool no_work = selection->captures.count == 1 && lacks_work(request, selection->captures.items[0]);
	if (no_work)
		table_add_field(table, N_("Advice"), no_work_advice(request, selection->captures.items[0]),
				TONE_WARNING);

	add_missing_lines(request);
	add_description(request);
	if (!unusable && !no_work)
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
