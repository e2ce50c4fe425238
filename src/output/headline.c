#include "output/headline.h"

#include <string.h>

#include "analysis/steps/verdict.h"
#include "base/number.h"
#include "base/text.h"

void add_input_summary(struct buffer *out, const struct survey *survey, const struct table *verdict,
		       const struct glyphs *glyphs)
{
	size_t count = 0, asides = 0;
	const struct capture **counted = allocate(survey->captures.count, sizeof(struct capture *));
	bool kinds[CAPTURE_KIND_COUNT + 1] = { false };
	EACH(each, survey->captures) {
		const struct capture *capture = *each;
		asides += capture->family == FAMILY_HOST;
		if (capture->family == FAMILY_HOST)
			continue;
		enum capture_kind kind = capture_is_gpu(capture) ? CAPTURE_KIND_COUNT : capture->kind;
		if (!kinds[kind])
			buffer_format(out, "%s%s", count ? " + " : "",
				      kind == capture->kind ? capture_kind_title(kind) : "GPU");
		kinds[kind] = true;
		counted[count++] = capture;
	}
	if (asides)
		buffer_format(out, "%s%s", count ? " + " : "", _("host files"));
	if (count > 1) {
		buffer_add(out, glyphs->separator);
		add_grouped(out, (int64_t)count);
		buffer_add(out, ranks_tell_apart(counted, count) ? _(" ranks") : _(" captures"));
	}
	free(counted);
	const char *steps = verdict && verdict->row_count ? table_text_at(verdict, 0, "steps") : NULL;
	if (steps)
		buffer_format(out, strchr(steps, '-') ? _("%ssteps %s") : _("%sstep %s"), glyphs->separator, steps);
}

enum part verdict_part(const struct table *verdict)
{
	enum part part = 0;
	while (part < PART_COUNT && !text_equal(verdict_name(part), table_text_at(verdict, 0, "verdict")))
		part++;
	return part;
}

void add_verdict_reasons(struct buffer *out, const struct table *verdict)
{
	const char *also = table_text_at(verdict, 0, "also");
	buffer_format(out, _("Rule: %s."), table_text_at(verdict, 0, "rule"));
	if (also)
		buffer_format(out, _(" Also: %s."), also);
	if (!text_equal(table_text_at(verdict, 0, "source"), "reported"))
		buffer_add(out, _(" Derived from kernel times."));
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
	static const char *const labels[PART_COUNT] = { N_("Computing"), N_("Exposed communication"), N_("Free") };
	return _(labels[part]);
}
