#include "ui/prompt.h"

#include <limits.h>
#include <string.h>
#include <wchar.h>

#include "base/text.h"
#include "ui/terminal.h"

enum { TEXT_LIMIT = 4096 };

void prompt_open(struct prompt *prompt, const char *label, const char *text, prompt_listener *listener)
{
	buffer_free(&prompt->text);
	*prompt = (struct prompt){ listener, label };
	buffer_add(&prompt->text, text ? text : "");
	prompt->cursor = prompt->text.length;
}

static size_t step(const struct prompt *prompt, int direction)
{
	size_t at = prompt->cursor;
	if (direction < 0 ? at == 0 : at == prompt->text.length)
		return at;
	do
		at += (size_t)direction;
	while (at && (prompt->text.bytes[at] & 0xc0) == 0x80);
	return at;
}

static size_t word_start(const struct prompt *prompt)
{
	size_t at = prompt->cursor;
	while (at && prompt->text.bytes[at - 1] == ' ')
		at--;
	while (at && prompt->text.bytes[at - 1] != ' ')
		at--;
	return at;
}

static bool replace(struct prompt *prompt, size_t from, size_t to, const char *bytes, size_t length)
{
	struct buffer text = { 0 };
	buffer_add_bytes(&text, prompt->text.bytes, from);
	buffer_add_bytes(&text, bytes, length);
	buffer_add(&text, prompt->text.bytes + to);
	buffer_free(&prompt->text);
	prompt->text = text;
	prompt->cursor = from + length;
	return true;
}

static bool recall(struct prompt *prompt, int direction)
{
	const struct history *history = prompt->history;
	if (!history || prompt->recalled + (size_t)direction > history->count)
		return false;
	prompt->recalled += (size_t)direction;
	const char *text = prompt->recalled ? history->items[history->count - prompt->recalled] : "";
	return replace(prompt, 0, prompt->text.length, text, strlen(text));
}

/* Tells whether the text changed. */
static bool edit(struct prompt *prompt, int key)
{
	size_t at = prompt->cursor;
	switch (key) {
	case LEFT:
	case RIGHT:
		prompt->cursor = step(prompt, key == LEFT ? -1 : 1);
		return false;
	case UP:
	case DOWN:
		return recall(prompt, key == UP ? 1 : -1);
	case HOME:
	case CONTROL('A'):
		prompt->cursor = 0;
		return false;
	case END:
	case CONTROL('E'):
		prompt->cursor = prompt->text.length;
		return false;
	case BACKSPACE:
		return replace(prompt, step(prompt, -1), at, "", 0);
	case DELETE:
		return replace(prompt, at, step(prompt, 1), "", 0);
	case CONTROL('U'):
		return replace(prompt, 0, at, "", 0);
	case CONTROL('W'):
		return replace(prompt, word_start(prompt), at, "", 0);
	default:
		break;
	}
	char bytes[MB_LEN_MAX];
	size_t length = key >= ' ' && key < ENTER ? wcrtomb(bytes, (wchar_t)key, &(mbstate_t){ 0 }) : SIZE_MAX;
	return length != SIZE_MAX && prompt->text.length < TEXT_LIMIT && replace(prompt, at, at, bytes, length);
}

void prompt_key(struct prompt *prompt, struct explorer *explorer, int key)
{
	bool accepted = prompt->yes_or_no ? key == 'y' || key == 'Y' : key == ENTER;
	if (accepted || prompt->yes_or_no || key == ESCAPE || key == CONTROL('C') ||
	    (key == BACKSPACE && !prompt->text.length)) {
		/* The listener may open another. */
		struct prompt closed = *prompt;
		*prompt = (struct prompt){ 0 };
		closed.listener(explorer, accepted ? PROMPT_ACCEPTED : PROMPT_CANCELLED, closed.text.bytes);
		buffer_free(&closed.text);
	} else if (edit(prompt, key)) {
		prompt->listener(explorer, PROMPT_CHANGED, prompt->text.bytes);
	}
}

int prompt_draw(const struct prompt *prompt, struct pen pen)
{
	pen.end--;
	pen_format(&pen, STYLE_ACCENT, " %s ", prompt->label);
	if (prompt->yes_or_no)
		return pen.x;
	char *before = format_text("%.*s", (int)prompt->cursor, prompt->text.bytes);
	pen_cell(&pen, STYLE_PLAIN, before, text_width(before), ALIGN_KEEP_END);
	free(before);
	int x = pen.x;
	pen_text(&pen, STYLE_PLAIN, prompt->text.bytes + prompt->cursor);
	return x;
}
