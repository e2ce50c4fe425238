#include "ui/path_marks.h"

/* Among 256 colours these have one to themselves, and need no pattern. */
static bool has_own_colour(enum path_cause cause)
{
	return cause == PATH_HOST || cause_colour(cause) != COLOUR_FREE;
}

void pen_cause(struct pen *pen, enum path_cause cause, int cells)
{
	const struct glyphs *glyphs = pen->theme->glyphs;
	bool solid = pen->theme->has_palette && glyphs->partial[0] && has_own_colour(cause);

	pen_repeat(pen, STYLE_INK + cause_colour(cause), solid ? glyphs->fills[0] : cause_fill(cause, glyphs), cells);
}

void draw_path_bar(struct pen pen, const struct table *path)
{
	struct path_bar bar = path_bar_of(path, pen.end - pen.x);
	const struct path_segment *end = bar.segments + bar.count;
	pen_format(&pen, STYLE_HEADING, "%s  ", bar.title);

	for (const struct path_segment *segment = bar.segments; segment < end && segment->named; segment++) {
		struct buffer label = { 0 };
		add_segment_label(&label, segment);
		pen_cause(&pen, segment->cause, 1);
		pen_text(&pen, STYLE_PLAIN, label.bytes);
		buffer_free(&label);
	}

	for (const struct path_segment *segment = bar.segments; segment < end; segment++)
		pen_cause(&pen, segment->cause, segment->cells);
}
