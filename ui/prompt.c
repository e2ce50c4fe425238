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
	*prompt = (struct prompt){ .listener = listener, .label = label };

	buffer_add(&prompt->text, text ? text : "");
	prompt->cursor = prompt->text.length;
}

static bool is_utf8_continuation(char byte)
{
	return (byte & 0xc0) == 0x80;
}

static size_t previous_character(const struct prompt *prompt)
{
	if (prompt->cursor == 0)
		return 0;

	size_t at = prompt->cursor - 1;
	while (at && is_utf8_continuation(prompt->text.bytes[at]))
		at--;
	return at;
}

static size_t next_character(const struct prompt *prompt)
{
	if (prompt->cursor == prompt->text.length)
		return prompt->cursor;

	size_t at = prompt->cursor + 1;
	while (is_utf8_continuation(prompt->text.bytes[at]))
		at++;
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

/* Puts the bytes in place of those from `from` up to `to`, and the cursor after them. */
static void replace(struct prompt *prompt, size_t from, size_t to, const char *bytes, size_t length)
{
	struct buffer text = { 0 };
	buffer_add_bytes(&text, prompt->text.bytes, from);
	buffer_add_bytes(&text, bytes, length);
	buffer_add(&text, prompt->text.bytes + to);

	buffer_free(&prompt->text);
	prompt->text = text;
	prompt->cursor = from + length;
}

/* False if the key is not one that moves the cursor. */
static bool move_cursor(struct prompt *prompt, int key)
{
	if (key == LEFT)
		prompt->cursor = previous_character(prompt);
	else if (key == RIGHT)
		prompt->cursor = next_character(prompt);
	else if (key == HOME || key == CONTROL('A'))
		prompt->cursor = 0;
	else if (key == END || key == CONTROL('E'))
		prompt->cursor = prompt->text.length;
	else
		return false;

	return true;
}

/* False if the key is not one that deletes. */
static bool delete_text(struct prompt *prompt, int key)
{
	size_t from = prompt->cursor;
	size_t to = prompt->cursor;

	if (key == BACKSPACE)
		from = previous_character(prompt);
	else if (key == DELETE)
		to = next_character(prompt);
	else if (key == CONTROL('U'))
		from = 0;
	else if (key == CONTROL('W'))
		from = word_start(prompt);
	else
		return false;

	replace(prompt, from, to, "", 0);
	return true;
}

/* Takes the next older or newer text from the history. False if there is none. */
static bool recall(struct prompt *prompt, bool older)
{
	const struct history *history = prompt->history;
	if (!history)
		return false;

	if (older && prompt->recalled < history->count)
		prompt->recalled++;
	else if (!older && prompt->recalled > 0)
		prompt->recalled--;
	else
		return false;

	const char *text = prompt->recalled ? history->items[history->count - prompt->recalled] : "";
	replace(prompt, 0, prompt->text.length, text, strlen(text));
	return true;
}

/* False if the key is no character of this locale, or the text is full. */
static bool insert_character(struct prompt *prompt, int key)
{
	bool printable = key >= ' ' && key < ENTER;
	if (!printable || prompt->text.length >= TEXT_LIMIT)
		return false;

	char bytes[MB_LEN_MAX];
	mbstate_t state = { 0 };
	size_t length = wcrtomb(bytes, (wchar_t)key, &state);
	if (length == SIZE_MAX)
		return false;

	replace(prompt, prompt->cursor, prompt->cursor, bytes, length);
	return true;
}

/* Tells whether the text changed. */
static bool edit(struct prompt *prompt, int key)
{
	if (move_cursor(prompt, key))
		return false;
	if (delete_text(prompt, key))
		return true;
	if (key == UP || key == DOWN)
		return recall(prompt, key == UP);
	return insert_character(prompt, key);
}

static void close_prompt(struct prompt *prompt, struct explorer *explorer, enum prompt_event event)
{
	/* The listener may open another prompt in its place. */
	struct prompt closed = *prompt;
	*prompt = (struct prompt){ 0 };

	closed.listener(explorer, event, closed.text.bytes);
	buffer_free(&closed.text);
}

void prompt_key(struct prompt *prompt, struct explorer *explorer, int key)
{
	if (prompt->yes_or_no) {
		bool yes = key == 'y' || key == 'Y';
		close_prompt(prompt, explorer, yes ? PROMPT_ACCEPTED : PROMPT_CANCELLED);
		return;
	}

	if (key == ENTER)
		close_prompt(prompt, explorer, PROMPT_ACCEPTED);
	else if (key == ESCAPE || key == CONTROL('C') || (key == BACKSPACE && !prompt->text.length))
		close_prompt(prompt, explorer, PROMPT_CANCELLED);
	else if (edit(prompt, key))
		prompt->listener(explorer, PROMPT_CHANGED, prompt->text.bytes);
}

int prompt_draw(const struct prompt *prompt, struct pen pen)
{
	/* The last cell is kept for the cursor. */
	pen.end--;
	pen_format(&pen, STYLE_ACCENT, " %s ", prompt->label);
	if (prompt->yes_or_no)
		return pen.x;

	char *before_cursor = format_text("%.*s", (int)prompt->cursor, prompt->text.bytes);
	pen_cell(&pen, STYLE_PLAIN, before_cursor, text_width(before_cursor), ALIGN_KEEP_END);
	free(before_cursor);

	int cursor_x = pen.x;
	pen_text(&pen, STYLE_PLAIN, prompt->text.bytes + prompt->cursor);
	return cursor_x;
}
