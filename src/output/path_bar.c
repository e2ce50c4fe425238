#include "output/path_bar.h"

#include <math.h>

#include "base/text.h"

enum { LEAST_BAR_CELLS = 10, MOST_BAR_CELLS = 80 };

/* A smaller share would be written as 0%. */
static const double LEAST_NAMED_SHARE = 0.5;

static const struct {
	const char *block, *ascii;
} looks[PATH_CAUSE_COUNT] = {
	[PATH_COMPUTE] = { .block = "█", .ascii = "#" },     [PATH_TRANSFER] = { .block = "▒", .ascii = "=" },
	[PATH_LATE_RANK] = { .block = "▓", .ascii = "*" },   [PATH_HOST] = { .block = "░", .ascii = "." },
	[PATH_COPY] = { .block = "+", .ascii = "+" },	     [PATH_LATENCY] = { .block = "-", .ascii = "-" },
	[PATH_UNEXPLAINED] = { .block = "?", .ascii = "?" },
};

const char *cause_fill(enum path_cause cause, const struct glyphs *glyphs)
{
	bool has_blocks = glyphs->partial[0] != NULL;
	return has_blocks ? looks[cause].block : looks[cause].ascii;
}

void add_segment_label(struct buffer *out, const struct path_segment *segment)
{
	buffer_format(out, " %s %.0f%%  ", _(path_cause_name(segment->cause)), segment->share);
}

/* Names the largest segments that leave the bar its least room, and returns the room that is left. */
static int name_segments(struct path_bar *bar, int room)
{
	for (size_t i = 0; i < bar->count && bar->segments[i].share >= LEAST_NAMED_SHARE; i++) {
		struct buffer label = { 0 };
		add_segment_label(&label, &bar->segments[i]);
		int width = 1 + text_width(buffer_text(&label));
		buffer_free(&label);

		if (i > 0 && room - width < LEAST_BAR_CELLS)
			break;
		bar->segments[i].named = true;
		room -= width;
	}

	return room;
}

struct path_bar path_bar_of(const struct table *path, int width)
{
	bool partial = path->coverage || path->deferred_bytes;
	struct path_bar bar = { .title = partial ? _("Critical path (partial)") : _("Critical path") };

	for (size_t row = 0; row < MIN(path->row_count, PATH_CAUSE_COUNT); row++) {
		struct path_segment *segment = &bar.segments[bar.count++];
		segment->cause = path_cause_named(table_text_at(path, row, "cause"));
		segment->share = table_real_at(path, row, "share_pct");
	}

	int room = name_segments(&bar, width - text_width(bar.title) - 2);
	int cells = CLAMP(room, 0, MOST_BAR_CELLS);

	double sum = 0;
	int start = 0;
	for (size_t i = 0; i < bar.count; i++) {
		sum += bar.segments[i].share;
		int end = (int)lround(fmin(sum, 100) * cells / 100);
		bar.segments[i].cells = end - start;
		start = end;
	}

	return bar;
}

void add_path_bar(struct buffer *out, const struct path_bar *bar, const struct glyphs *glyphs)
{
	buffer_format(out, "%s  ", bar->title);
	for (size_t i = 0; i < bar->count && bar->segments[i].named; i++) {
		buffer_add(out, cause_fill(bar->segments[i].cause, glyphs));
		add_segment_label(out, &bar->segments[i]);
	}

	for (size_t i = 0; i < bar->count; i++)
		buffer_repeat(out, cause_fill(bar->segments[i].cause, glyphs), bar->segments[i].cells);
}
