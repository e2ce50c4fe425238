#include "output/glyphs.h"

static const struct glyphs unicode = {
	.ellipsis = "…",
	.ascending = "▲",
	.descending = "▼",
	.separator = " · ",
	.crumb = " › ",
	.folded = "▸",
	.unfolded = "▾",
	.more_left = "◂",
	.more_right = "▸",

	.across = "─",
	.down = "│",
	.tee = "┼",
	.thick = "━",
	.thumb = "┃",
	.corners = {
		[CORNER_TOP_LEFT] = "╭",
		[CORNER_TOP_RIGHT] = "╮",
		[CORNER_BOTTOM_LEFT] = "╰",
		[CORNER_BOTTOM_RIGHT] = "╯",
	},

	.fills = { "█", "▒", "░" },
	.partial = { " ", "▏", "▎", "▍", "▌", "▋", "▊", "▉" },
	.shades = { "░", "▒", "▓", "█" },
	.heights = { "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" },

	.trail = "·",
	.points = {
		[MARK_PLAIN] = "•",
		[MARK_SECOND_SERIES] = "▲",
		[MARK_ALERT] = "!",
		[MARK_CURSOR] = "◉",
	},
};

static const struct glyphs ascii = {
	.ellipsis = "~",
	.ascending = "^",
	.descending = "v",
	.separator = ", ",
	.crumb = " > ",
	.folded = ">",
	.unfolded = "v",
	.more_left = "<",
	.more_right = ">",

	.across = "-",
	.down = "|",
	.tee = "+",
	.thick = "=",
	.thumb = "#",
	.corners = {
		[CORNER_TOP_LEFT] = "+",
		[CORNER_TOP_RIGHT] = "+",
		[CORNER_BOTTOM_LEFT] = "+",
		[CORNER_BOTTOM_RIGHT] = "+",
	},

	.fills = { "#", "=", "." },
	.shades = { ".", ":", "=", "#" },
	.heights = { "_", "_", ".", ".", "-", "-", "^", "^" },

	.trail = ".",
	.points = {
		[MARK_PLAIN] = "o",
		[MARK_SECOND_SERIES] = "^",
		[MARK_ALERT] = "!",
		[MARK_CURSOR] = "@",
	},
};

const struct glyphs *glyphs_for(bool only_ascii)
{
	return only_ascii ? &ascii : &unicode;
}
