/*
 * Some calls show their pass: by their name, as RmsNormGrad does, or by the host's calls. Those are markers. Markers of
 * one pass that follow each other make a streak, which then grows over the calls between it and its neighbours.
 */
#include "attribution/passes.h"

#define FORWARD_ROLES \
	(ROLES(ROLE_ATTENTION) | ROLES(ROLE_NORM) | ROLES(ROLE_ACTIVATION) | ROLES(ROLE_CONVOLUTION) | ROLES(ROLE_LOSS))

#define HEAVY_ROLES (ROLES(ROLE_LINEAR) | ROLES(ROLE_ACTIVATION) | ROLES(ROLE_EXPERTS))

/* A linear runs one matmul forward, and two backward. */
enum { MATMULS_IN_BOTH_PASSES = 3 };

/* It runs several kernels for each parameter. Fewer calls than these may still be adding up gradients. */
enum { FEWEST_UNFUSED_OPTIMIZER_CALLS = 32 };

struct streak {
	enum pass pass;
	struct step_calls calls;
	struct step_calls segment; /* the calls between the two exchanges that it lies between */
	size_t markers, layers;
};

typedef VECTOR(struct streak) streak_list;

/* PASS_UNKNOWN for a call that is no marker. */
static enum pass marked_pass(const struct step_call *call)
{
	if (!call->computes)
		return PASS_UNKNOWN;

	bool looks_forward = !call->is.gradient && has_role(call, FORWARD_ROLES);
	if (call->host_pass == PASS_BACKWARD && looks_forward && call->is.role != ROLE_CONVOLUTION)
		return PASS_RECOMPUTE;
	if (call->host_pass != PASS_UNKNOWN)
		return call->host_pass;

	if (call->is.role == ROLE_OPTIMIZER)
		return PASS_OPTIMIZER;
	if (call->is.gradient && !call->outside_backward)
		return PASS_BACKWARD;
	return looks_forward ? PASS_FORWARD : PASS_UNKNOWN;
}

static void add_streaks(streak_list *streaks, struct step_calls segment)
{
	struct streak *latest = NULL;

	EACH_CALL(call, segment) {
		enum pass pass = marked_pass(call);
		if (pass == PASS_UNKNOWN)
			continue;

		if (!latest || latest->pass != pass) {
			VECTOR_PUSH(*streaks, (struct streak){ .pass = pass, .calls.first = call, .segment = segment });
			latest = &streaks->items[streaks->count - 1];
		}
		latest->calls.end = call + 1;
		latest->markers++;
	}
}

static streak_list find_streaks(struct step_calls step)
{
	streak_list streaks = { 0 };
	struct step_call *first = step.first;

	EACH_CALL(call, step) {
		if (!separates_passes(call))
			continue;

		add_streaks(&streaks, calls_between(first, call));
		first = call + 1;
	}
	add_streaks(&streaks, calls_between(first, step.end));

	EACH(streak, streaks)
		streak->layers = count_layers(streak->calls);
	return streaks;
}

static bool share_segment(const struct streak *a, const struct streak *b)
{
	return a->segment.first == b->segment.first;
}

/* An optimizer with no fused kernel has no marker. It follows the gradients' norm, or the embedding's gradient. */
static void add_unfused_optimizer(streak_list *streaks, struct step_calls step)
{
	const struct streak *last = streaks->count ? &streaks->items[streaks->count - 1] : NULL;
	if (!last || last->pass != PASS_BACKWARD || last->segment.end != step.end)
		return;

	struct step_calls tail = calls_between(last->calls.end, step.end);
	struct step_call *first = first_with_role(tail, ROLES(ROLE_GRADIENT_NORM));
	if (first == tail.end && tail.first[-1].is.role == ROLE_LOOKUP)
		first = tail.first;
	if (tail.end - first < FEWEST_UNFUSED_OPTIMIZER_CALLS)
		return;

	struct streak optimizer = {
		.pass = PASS_OPTIMIZER,
		.calls = calls_between(first, tail.end),
		.segment = last->segment,
	};
	VECTOR_PUSH(*streaks, optimizer);
}

/* Recomputation */

struct forward_sizes {
	size_t most_markers, most_layers, fewest_layers;
	int64_t surplus_layers; /* how many more layers ran forward than backward */
};

static struct forward_sizes measure_forward_streaks(streak_list streaks)
{
	struct forward_sizes sizes = { .fewest_layers = SIZE_MAX };

	EACH(streak, streaks) {
		if (streak->pass == PASS_BACKWARD)
			sizes.surplus_layers -= (int64_t)streak->layers;
		if (streak->pass != PASS_FORWARD)
			continue;

		sizes.surplus_layers += (int64_t)streak->layers;
		sizes.most_markers = MAX(sizes.most_markers, streak->markers);
		sizes.most_layers = MAX(sizes.most_layers, streak->layers);
		if (streak->layers)
			sizes.fewest_layers = MIN(sizes.fewest_layers, streak->layers);
	}

	return sizes;
}

/* For a forward streak that a backward one follows at once. `open_layers` have run forward, and not yet backward. */
static bool is_recomputation(const struct streak *streak, const struct forward_sizes *sizes, int64_t open_layers)
{
	if (streak->calls.first->host_pass == PASS_FORWARD || streak->calls.first->outside_backward)
		return false;
	if (!sizes->most_layers)
		return 2 * streak->markers < sizes->most_markers;
	if (open_layers <= 0)
		return false;
	if (!streak->layers)
		return true;
	if (any_with_role(streak->calls, ROLES(ROLE_LOSS)))
		return false;

	bool is_whole_pass = streak->layers == sizes->most_layers && sizes->fewest_layers < sizes->most_layers;
	return sizes->surplus_layers >= (int64_t)streak->layers && !is_whole_pass;
}

static void find_recomputation(streak_list streaks)
{
	struct forward_sizes sizes = measure_forward_streaks(streaks);
	int64_t open_layers = 0;

	for (size_t i = 0; i + 1 < streaks.count; i++) {
		struct streak *streak = &streaks.items[i];
		const struct streak *next = streak + 1;
		bool leads_into_backward = next->pass == PASS_BACKWARD && share_segment(streak, next);

		if (streak->pass == PASS_FORWARD && leads_into_backward &&
		    is_recomputation(streak, &sizes, open_layers)) {
			streak->pass = PASS_RECOMPUTE;
			sizes.surplus_layers -= (int64_t)streak->layers;
		}

		if (streak->pass == PASS_FORWARD)
			open_layers += (int64_t)streak->layers;
		else if (streak->pass == PASS_BACKWARD)
			open_layers -= (int64_t)streak->layers;
	}
}

/* The calls between streaks */

static bool runs_backward(enum pass pass)
{
	return pass == PASS_BACKWARD || pass == PASS_RECOMPUTE;
}

/* Where the linears before a backward pass end, when each of them is also differentiated in that gap. */
static struct step_call *after_forward_matmuls(struct step_calls gap)
{
	size_t forward = count_with_role(gap, ROLES(ROLE_LINEAR)) / MATMULS_IN_BOTH_PASSES;

	return nth_with_role(gap, ROLES(ROLE_LINEAR), forward);
}

static struct step_call *start_of_backward(struct step_calls gap)
{
	/* The seed comes after the head's matmul, and before the two that differentiate it. */
	struct step_calls before_matmuls = calls_between(gap.first, after_forward_matmuls(gap));
	struct step_call *seed = last_with_role(before_matmuls, ROLES(ROLE_SEED));
	if (seed == before_matmuls.end)
		return before_matmuls.end;

	while (seed > gap.first && seed[-1].is.role == ROLE_SEED)
		seed--;
	return seed;
}

static struct step_call *start_of_forward(struct step_calls gap, enum pass before)
{
	struct step_call *lookup = first_with_role(gap, ROLES(ROLE_LOOKUP));
	if (lookup < gap.end)
		return lookup;

	size_t linears = count_with_role(gap, ROLES(ROLE_LINEAR));
	size_t backward = runs_backward(before) && linears > 1 ? linears - linears / MATMULS_IN_BOTH_PASSES : 0;
	return nth_with_role(gap, ROLES(ROLE_LINEAR), backward);
}

/* The optimizer step begins with reducing the gradients, or with their norm. */
static struct step_call *start_of_optimizer(struct step_calls gap)
{
	/* Muon runs matmuls of its own after that norm. */
	gap.end = first_with_role(gap, ROLES(ROLE_GRADIENT_NORM));

	struct step_call *last_linear = last_with_role(gap, ROLES(ROLE_LINEAR));
	if (last_linear < gap.end)
		gap.first = last_linear + 1;

	return first_with_role(gap, ROLES(ROLE_COLLECTIVE));
}

/* It ends with gathering the parameters. Any other collective belongs to the logging that follows. */
static struct step_call *end_of_optimizer(struct step_calls gap)
{
	EACH_CALL(call, gap)
		if (call->is.role == ROLE_COLLECTIVE && !call->is.gathers)
			return call;

	return gap.end;
}

/* The calls of the gap that the host launched outside a backward pass cannot belong to one. */
static struct step_calls possibly_backward(struct step_calls gap, bool at_start)
{
	EACH_CALL(call, gap) {
		if (!call->outside_backward || !call->computes)
			continue;
		if (at_start)
			return calls_between(gap.first, call);
		gap.first = call + 1;
	}

	return gap;
}

static struct step_call *boundary_between(const struct streak *before, const struct streak *after)
{
	struct step_calls gap = calls_between(before->calls.end, after->calls.first);

	if (runs_backward(before->pass) && !runs_backward(after->pass)) {
		struct step_calls tail = possibly_backward(gap, true);
		if (tail.end < gap.end)
			return tail.end;
	}

	if (after->pass == PASS_OPTIMIZER)
		return start_of_optimizer(gap);
	if (after->pass == PASS_FORWARD)
		return start_of_forward(gap, before->pass);
	if (before->pass == PASS_RECOMPUTE)
		return after_forward_matmuls(gap);
	if (before->pass == PASS_BACKWARD)
		return start_of_forward(gap, before->pass);

	struct step_calls lead = possibly_backward(gap, false);
	return lead.first > gap.first ? lead.first : start_of_backward(gap);
}

static void grow_to_segment_start(struct streak *streak)
{
	struct step_calls lead = calls_between(streak->segment.first, streak->calls.first);
	struct step_call *lookup = first_with_role(lead, ROLES(ROLE_LOOKUP));

	/* What comes before the embedding, such as zeroing the gradients, is no part of the model. */
	if (streak->pass == PASS_FORWARD && lookup < lead.end)
		streak->calls.first = lookup;
	else
		streak->calls.first = lead.first;
}

static void grow_streaks(streak_list streaks)
{
	for (size_t i = 0; i < streaks.count; i++) {
		struct streak *streak = &streaks.items[i];
		if (i == 0 || !share_segment(streak - 1, streak))
			grow_to_segment_start(streak);

		struct step_call *end = streak->segment.end;
		if (i + 1 < streaks.count && share_segment(streak, streak + 1)) {
			end = boundary_between(streak, streak + 1);
			streak[1].calls.first = end;
		}

		if (streak->pass == PASS_OPTIMIZER)
			end = end_of_optimizer(calls_between(streak->calls.end, end));
		streak->calls.end = end;
	}
}

/* Blocks */

/* Whether the gather comes straight after a token was picked or a loss taken, and straight before a first layer. */
static bool starts_another_forward(struct step_calls streak, struct step_call *lookup)
{
	const unsigned results = ROLES(ROLE_SAMPLING) | ROLES(ROLE_LOSS);
	const unsigned inner = ROLES(ROLE_ACTIVATION) | ROLES(ROLE_EXPERTS);

	struct step_calls before = calls_between(streak.first, lookup);
	struct step_call *previous = last_with_role(before, results | HEAVY_ROLES | ROLES(ROLE_LOOKUP));
	if (previous == before.end || !has_role(previous, results))
		return false;

	struct step_call *next = first_with_role(calls_between(lookup, streak.end), inner | ROLES(ROLE_ATTENTION));
	return next < streak.end && next->is.role == ROLE_ATTENTION;
}

/* Whether the fill comes straight after the embedding's gradient, and straight before that of a loss. */
static bool starts_another_backward(struct step_calls streak, struct step_call *seed)
{
	const unsigned any = ~(ROLES(ROLE_NONE) | ROLES(ROLE_COLLECTIVE));

	struct step_call *previous = last_with_role(calls_between(streak.first, seed), any);
	if (previous == seed || previous->is.role != ROLE_LOOKUP || !previous->is.gradient)
		return false;

	struct step_call *next = first_with_role(calls_between(seed, streak.end), any & ~ROLES(ROLE_SEED));
	return next < streak.end && next->is.role == ROLE_LOSS;
}

static bool continues_block(const struct streak *before, const struct streak *streak)
{
	return share_segment(before, streak) && runs_backward(before->pass) && runs_backward(streak->pass);
}

static void label_calls(const struct streak *streak, bool continues)
{
	EACH_CALL(call, streak->calls) {
		call->attribution.pass = streak->pass;

		if (call == streak->calls.first)
			call->starts_block = !continues;
		else if (streak->pass == PASS_FORWARD && call->is.role == ROLE_LOOKUP)
			call->starts_block = starts_another_forward(streak->calls, call);
		else if (streak->pass == PASS_BACKWARD && call->is.role == ROLE_SEED)
			call->starts_block = starts_another_backward(streak->calls, call);
	}
}

void find_passes(struct step_calls step)
{
	streak_list streaks = find_streaks(step);
	add_unfused_optimizer(&streaks, step);
	find_recomputation(streaks);
	grow_streaks(streaks);

	EACH(streak, streaks)
		label_calls(streak, streak > streaks.items && continues_block(streak - 1, streak));
	free(streaks.items);
}
