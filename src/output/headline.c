#include "output/headline.h"

#include <string.h>

#include "analysis/steps/verdict.h"
#include "base/number.h"
#include "base/text.h"

/* The kinds of capture that a summary has named so far. All GPU captures count as one kind. */
struct named_kinds {
	bool kinds[CAPTURE_KIND_COUNT];
	bool gpu;
};

/* Returns the title of the capture's kind, or NULL if it has been named already. */
static const char *new_kind_title(struct named_kinds *named, const struct capture *capture)
{
	bool gpu = capture_is_gpu(capture);
	bool *seen = gpu ? &named->gpu : &named->kinds[capture->kind];
	if (*seen)
		return NULL;

	*seen = true;
	return gpu ? "GPU" : capture_kind_title(capture->kind);
}

/* Adds a list such as "PyTorch + GPU + host files". */
static void add_kinds(struct buffer *out, const struct survey *survey)
{
	struct named_kinds named = { 0 };
	const char *separator = "";
	bool has_host_files = false;

	EACH(capture, survey->captures) {
		if ((*capture)->family == FAMILY_HOST) {
			has_host_files = true;
			continue;
		}

		const char *title = new_kind_title(&named, *capture);
		if (title)
			buffer_format(out, "%s%s", separator, title);
		separator = " + ";
	}

	if (has_host_files)
		buffer_format(out, "%s%s", separator, _("host files"));
}

/* Host files do not count, and a single capture goes without saying. */
static void add_capture_count(struct buffer *out, const struct survey *survey, const struct glyphs *glyphs)
{
	const struct capture **counted = allocate(survey->captures.count, sizeof(struct capture *));
	size_t count = 0;

	EACH(capture, survey->captures)
		if ((*capture)->family != FAMILY_HOST)
			counted[count++] = *capture;

	if (survey->run_count > 1) {
		buffer_add(out, glyphs->separator);
		buffer_format(out, _("%zu runs"), survey->run_count);
	} else if (count > 1) {
		buffer_add(out, glyphs->separator);
		add_grouped(out, (int64_t)count);
		buffer_add(out, ranks_tell_apart(counted, count) ? _(" ranks") : _(" captures"));
	}

	free(counted);
}

static void add_steps(struct buffer *out, const struct table *verdict, const struct glyphs *glyphs)
{
	const char *steps = table_text_at(verdict, 0, "steps");
	if (!steps)
		return;

	bool is_range = strchr(steps, '-') != NULL;
	buffer_format(out, is_range ? _("%ssteps %s") : _("%sstep %s"), glyphs->separator, steps);
}

void add_input_summary(struct buffer *out, const struct survey *survey, const struct table *verdict,
		       const struct glyphs *glyphs)
{
	add_kinds(out, survey);
	add_capture_count(out, survey, glyphs);
	if (verdict && verdict->row_count)
		add_steps(out, verdict, glyphs);
}

enum part verdict_part(const struct table *verdict)
{
	const char *name = table_text_at(verdict, 0, "verdict");

	for (enum part part = 0; part < PART_COUNT; part++)
		if (text_equal(verdict_name(part), name))
			return part;

	return PART_COUNT;
}

void add_verdict_reasons(struct buffer *out, const struct table *verdict)
{
	buffer_format(out, _("Rule: %s."), table_text_at(verdict, 0, "rule"));

	const char *also = table_text_at(verdict, 0, "also");
	if (also)
		buffer_format(out, _(" Also: %s."), also);

	if (!text_equal(table_text_at(verdict, 0, "source"), "reported"))
		buffer_add(out, _(" Derived from kernel times."));

	const char *remark = table_text_at(verdict, 0, "remark");
	if (remark) {
		start_sentence(out);
		buffer_add(out, remark);
	}
}

double verdict_share(const struct table *verdict, enum part part)
{
	char *id = format_text("%s_pct", part_name(part));
	double share = table_real_at(verdict, 0, id);

	free(id);
	return share;
}

const char *part_label(enum part part)
{
	static const char *const labels[PART_COUNT] = {
		[PART_COMPUTING] = N_("Computing"),
		[PART_COMMUNICATION] = N_("Exposed communication"),
		[PART_FREE] = N_("Free"),
	};

	return _(labels[part]);
}
