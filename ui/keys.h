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
};

extern const struct binding bindings[];
extern const size_t binding_count;

/* The first that has this key, or NULL. */
const struct binding *binding_for(int key);

/* "PgDn, Ctrl-F, Space" */
void add_key_names(struct buffer *out, const struct binding *binding);
