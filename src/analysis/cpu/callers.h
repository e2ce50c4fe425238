/* Who calls a function, and what it calls. */
#pragma once

#include "analysis/host/call_tree.h"

struct function_share {
	const char *function; /* NULL for the caller of a root */
	double pct; /* of the profile */
};

typedef VECTOR(struct function_share) function_shares;

/* Each list has the largest share first, and adds up to the function's total. */
struct function_calls {
	function_shares callers;
	function_shares callees; /* the function itself is among them, with its self time */
};

/*
 * Takes a profile_tree and an interned name. With recursion, a sample's caller is that of the outermost call, and its
 * callee that of the innermost.
 */
struct function_calls calls_of_function(const struct call_tree *tree, const char *function);

void function_calls_free(struct function_calls *calls);
