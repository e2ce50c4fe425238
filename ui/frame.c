#include "ui/frame.h"

/* `middle` is NULL to leave the cells between the two ends alone. */
static void draw_box_line(struct pen pen, enum style style, const char *left, const char *middle, const char *right)
{
	struct pen right_end = pen_split_end(&pen, 1);

	pen_repeat(&pen, style, left, 1);
	if (middle)
		pen_repeat(&pen, style, middle, pen.end - pen.x);
	pen_repeat(&right_end, style, right, 1);
}

static void draw_box(const struct theme *theme, struct box box, enum style style)
{
	const struct glyphs *glyphs = theme->glyphs;
	const char *const *corners = glyphs->corners;

	for (int line = 0; line < box.height; line++) {
		struct pen pen = pen_at(theme, box, line);
		if (line == 0)
			draw_box_line(pen, style, corners[CORNER_TOP_LEFT], glyphs->across, corners[CORNER_TOP_RIGHT]);
		else if (line == box.height - 1)
			draw_box_line(pen, style, corners[CORNER_BOTTOM_LEFT], glyphs->across,
				      corners[CORNER_BOTTOM_RIGHT]);
		else
			draw_box_line(pen, style, glyphs->down, NULL, glyphs->down);
	}
}

/* The line is shared with the pane to the right, so it never shows the focus. */
static void draw_right_side(const struct theme *theme, struct box box)
{
	for (int line = 0; line < box.height; line++) {
		struct pen pen = pen_at(theme, box, line);
		struct pen side = pen_split_end(&pen, 1);
		pen_repeat(&side, STYLE_FRAME, line == 0 ? theme->glyphs->tee : theme->glyphs->down, 1);
	}
}

struct frame draw_frame(const struct theme *theme, struct box box, enum frame_kind kind, bool focused)
{
	enum style style = focused ? STYLE_FOCUS : STYLE_FRAME;
	struct box inside = { .x = box.x, .y = box.y + 1, .width = box.width, .height = box.height - 1 };

	if (kind == FRAME_BOX) {
		draw_box(theme, box, style);
		inside.x++;
		inside.width -= 2;
		inside.height--;
	} else {
		struct pen rule = pen_at(theme, box, 0);
		pen_repeat(&rule, style, theme->glyphs->across, box.width);
	}

	if (kind == FRAME_RULE_AND_SIDE) {
		draw_right_side(theme, box);
		inside.width--;
	}

	struct box title = { .x = box.x + 1, .y = box.y, .width = box.width - 2, .height = 1 };
	return (struct frame){ .inside = inside, .title = pen_at(theme, title, 0) };
}
