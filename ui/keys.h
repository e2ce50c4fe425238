/* The key map. Dispatch, the help screen and the manual all read it. */
#pragma once

#include "ui/actions.h"

enum { BINDING_KEY_LIMIT = 3 };

/* One with no action is a heading. */
struct binding {
	int keys[BINDING_KEY_LIMIT];
	const char *help;
	action *act;
	int amount;
	unsigned shapes; /* as bits: it holds only in tables of these, and there before any other; 0 is everywhere */
};

extern const struct binding bindings[];
extern const size_t binding_count;

/* What the key does in a table of that shape, or NULL. */
const struct binding *binding_for(int key, enum shape shape);

/* "PgDn, Ctrl-F, Space" */
void add_key_names(struct buffer *out, const struct binding *binding);
