/* Which simulated pipe waits for which: each WAIT_FLAG, with the SET_FLAG that ends it. */
#pragma once

#include "analysis/kernel/cores.h"

/* The waits at one address of a launch, over the cores asked for. Its texts are interned. */
struct stall {
	const char *launch, *waiter, *setter, *flag;
	int64_t address, calls, cycles, cores;
	int64_t running; /* ns, or NONE */
	const char *stack; /* as a struct cost has it */

	/* These are of the SET_FLAG, and are NONE and NULL if there is none. */
	int64_t set_address;
	const char *set_stack;
};

typedef VECTOR(struct stall) stall_list;

/* Gives those of one core, or for NULL of all, with the most cycles first. The caller frees the items. */
stall_list stalls_of(struct selection *selection, const struct core *core, bool *has_instructions);

/* The innermost "path:line" of a stack that is not in the toolkit's headers, interned; or NULL. */
const char *own_line_of_stack(const char *stack, struct text_pool *pool);
