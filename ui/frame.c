#include "ui/frame.h"

struct frame draw_frame(const struct theme *theme, struct box box, enum frame_kind kind, bool focused)
{
	const struct glyphs *glyphs = theme->glyphs;
	enum style style = focused ? STYLE_FOCUS : STYLE_FRAME;
	int left = kind == FRAME_BOX, right = kind != FRAME_RULE;
	for (int line = 0; line < box.height; line++) {
		bool top = line == 0, bottom = left && line == box.height - 1;
		struct pen pen = pen_at(theme, box, line), side = pen_split_end(&pen, right);
		pen_repeat(&pen, style, top ? glyphs->corners[0] : bottom ? glyphs->corners[2] : glyphs->down, left);
		pen_repeat(&pen, style, glyphs->across, top || bottom ? box.width : 0);
		if (left)
			pen_repeat(&side, style,
				   top	  ? glyphs->corners[1] :
				   bottom ? glyphs->corners[3] :
					    glyphs->down,
				   1);
		else
			pen_repeat(&side, STYLE_FRAME, top ? glyphs->tee : glyphs->down, 1);
	}
	struct box inside = { box.x + left, box.y + 1, box.width - left - right, box.height - 1 - left };
	return (struct frame){ inside, pen_at(theme, (struct box){ box.x + 1, box.y, box.width - 2, 1 }, 0) };
}
