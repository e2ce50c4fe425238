/* The key map. Dispatch, the status line and the help screen all read it. */
#pragma once

#include "ui/actions.h"

enum { BINDING_KEY_LIMIT = 3 };

/* What the status line says about a binding. Zeroed, it says nothing. */
struct hint {
	const char *keys; /* as shown; NULL for the name of the binding's first key */
	const char *text; /* not yet translated */
	bool (*applies)(const struct explorer *explorer); /* NULL if it always does */

	/* Takes the place of `text` and `applies` for a key with several meanings. It returns NULL for no hint. */
	const char *(*choose_text)(const struct explorer *explorer);
};

/* A binding with no action is a heading of the help screen. */
struct binding {
	int keys[BINDING_KEY_LIMIT];
	action *act;
	int amount; /* passed to the action */
	bool in_timeline; /* it holds only in a timeline, and there before any other binding of its keys */
	const char *help;
	struct hint hint;
};

extern const struct binding bindings[];
extern const size_t binding_count;

/* The keys whose hints the status line shows, from left to right while there is room. Each list ends in 0. */
extern const int hinted_table_keys[], hinted_timeline_keys[];

/* The keys whose hints have room kept for them at the right. The list ends in 0. */
extern const int always_hinted_keys[];

/* What the key does in a table of that shape, or NULL. */
const struct binding *binding_for(int key, enum shape shape);

/* The hint's untranslated text, or NULL if it does not apply now. */
const char *hint_text(const struct hint *hint, const struct explorer *explorer);

/* Adds a name such as "Ctrl-F". */
void add_key_name(struct buffer *out, int key);

/* Adds a list such as "PgDn, Ctrl-F, Space". */
void add_key_names(struct buffer *out, const struct binding *binding);
