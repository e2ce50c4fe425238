#include "output/glyphs.h"

/* clang-format off */
static const struct glyphs unicode = {
	"…", "▲", "▼", " · ", " › ",
	"▸", "▾", "◂", "▸",
	"─", "│", "┼", "┃", { "╭", "╮", "╰", "╯" },
	{ "█", "▒", "░" },
	{ " ", "▏", "▎", "▍", "▌", "▋", "▊", "▉" },
	{ "░", "▒", "▓", "█" },
	{ "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" },
	"·", { "•", "▲", "!", "◉" },
};

static const struct glyphs ascii = {
	"~", "^", "v", ", ", " > ",
	">", "v", "<", ">",
	"-", "|", "+", "#", { "+", "+", "+", "+" },
	{ "#", "=", "." },
	{ NULL },
	{ ".", ":", "=", "#" },
	{ "_", "_", ".", ".", "-", "-", "^", "^" },
	".", { "o", "^", "!", "@" },
};
/* clang-format on */

const struct glyphs *glyphs_for(bool only_ascii)
{
	return only_ascii ? &ascii : &unicode;
}
