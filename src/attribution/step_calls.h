/* One device's calls in one step, in time order, while they are being attributed. */
#pragma once

#include "attribution/roles.h"
#include "records/attribution.h"

struct step_call {
	const struct kernel *kernel;
	struct call_role is;
	bool computes;
	bool overlapped; /* it communicates, and a matmul or attention kernel started meanwhile */
	bool starts_block; /* a pass of a new micro-batch begins with it */

	/* These are what the host's calls say. They are PASS_UNKNOWN and MODEL_OTHER where those say nothing. */
	enum pass host_pass;
	enum model_part host_part;
	bool outside_backward; /* the host marks backward passes, and launched it in none */

	struct attribution attribution;
};

/* Some of them, from `first` up to `end`. */
struct step_calls {
	struct step_call *first, *end;
};

#define EACH_CALL(call, calls) for (struct step_call *call = (calls).first; call < (calls).end; call++)

static inline struct step_calls calls_between(struct step_call *first, struct step_call *end)
{
	return (struct step_calls){ .first = first, .end = end };
}

/* Whether the device waited for this send or receive, which then lies between two passes. */
static inline bool separates_passes(const struct step_call *call)
{
	return call->is.role == ROLE_EXCHANGE && !call->overlapped;
}

/* A set of roles. */
#define ROLES(role) (1U << (role))

static inline bool has_role(const struct step_call *call, unsigned roles)
{
	return ROLES(call->is.role) & roles;
}

/* These two give `calls.end` if no call has any of the roles. */
struct step_call *first_with_role(struct step_calls calls, unsigned roles);
struct step_call *last_with_role(struct step_calls calls, unsigned roles);

bool any_with_role(struct step_calls calls, unsigned roles);
size_t count_with_role(struct step_calls calls, unsigned roles);

/* The call with any of the roles that has `before` such calls before it, or `calls.end`. */
struct step_call *nth_with_role(struct step_calls calls, unsigned roles, size_t before);

/*
 * The first attention kernel of the layer after that of `attention`, or `calls.end`. A layer may have several, as
 * with ring attention, but no linear lies between those.
 */
struct step_call *next_layers_attention(struct step_calls calls, struct step_call *attention);

size_t count_layers(struct step_calls calls);
