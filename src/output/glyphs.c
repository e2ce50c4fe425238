#include "output/glyphs.h"

#include <langinfo.h>

#include "base/text.h"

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

const struct glyphs *glyphs_for_locale(bool force_ascii)
{
	return !force_ascii && text_equal(nl_langinfo(CODESET), "UTF-8") ? &unicode : &ascii;
}
