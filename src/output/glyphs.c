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
	.thumb = "┃",
	.corners = { "╭", "╮", "╰", "╯" },

	.fills = { "█", "▒", "░" },
	.partial = { " ", "▏", "▎", "▍", "▌", "▋", "▊", "▉" },
	.shades = { "░", "▒", "▓", "█" },
	.heights = { "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" },

	.trail = "·",
	.points = { "•", "▲", "!", "◉" },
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
	.thumb = "#",
	.corners = { "+", "+", "+", "+" },

	.fills = { "#", "=", "." },
	.shades = { ".", ":", "=", "#" },
	.heights = { "_", "_", ".", ".", "-", "-", "^", "^" },

	.trail = ".",
	.points = { "o", "^", "!", "@" },
};

const struct glyphs *glyphs_for(bool only_ascii)
{
	return only_ascii ? &ascii : &unicode;
}
