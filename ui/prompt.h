/* A line of text being typed at the bottom of the screen. */
#pragma once

#include "ui/draw.h"

struct explorer;

enum prompt_event { PROMPT_CHANGED, PROMPT_ACCEPTED, PROMPT_CANCELLED };

typedef void prompt_listener(struct explorer *explorer, enum prompt_event event, const char *text);

/* Interned texts, oldest first. */
struct history {
	const char **items;
	size_t count, capacity;
};

/* A zeroed prompt is closed. */
struct prompt {
	prompt_listener *listener;
	const char *label;
	bool yes_or_no; /* y accepts and any other key cancels; the text is only handed back */

	struct buffer text;
	size_t cursor; /* in bytes */

	const struct history *history; /* for Up and Down; may be NULL */
	size_t recalled; /* how many entries back the text is from, or 0 if it is new */
};

/* Copies the text, which may be NULL. The label must outlive the prompt. */
void prompt_open(struct prompt *prompt, const char *label, const char *text, prompt_listener *listener);

/* Edits the text or closes the prompt, and tells the listener. */
void prompt_key(struct prompt *prompt, struct explorer *explorer, int key);

/* Returns where the terminal's cursor belongs. */
int prompt_draw(const struct prompt *prompt, struct pen pen);
