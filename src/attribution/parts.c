/*
 * Each layer has one attention kernel, and its norms, linears and activation show where its parts begin. A backward
 * pass read from its end has the order of a forward pass, so one walk serves both.
 */
#include "attribution/parts.h"

#define FEED_FORWARD_ROLES (ROLES(ROLE_ACTIVATION) | ROLES(ROLE_EXPERTS))
#define OPENING_ROLES (ROLES(ROLE_NORM) | ROLES(ROLE_LINEAR))
#define RESULT_ROLES (ROLES(ROLE_LOSS) | ROLES(ROLE_SAMPLING))

struct part_walk {
	struct step_calls calls; /* in the order of a forward pass */
	size_t matmuls_per_linear;
	enum model_part after_head;

	/* These are counts in the layers so far, and 0 until one has shown them. */
	size_t matmuls_before_attention, matmuls_after_activation, activations;
};

static void label(struct step_calls calls, enum model_part part, int32_t layer)
{
	EACH_CALL(call, calls) {
		call->attribution.part = part;
		call->attribution.layer = layer;
	}
}

static struct step_calls calls_from(struct step_call *first, struct step_calls calls)
{
	return calls_between(first, calls.end);
}

static struct step_calls calls_before(struct step_call *end, struct step_calls calls)
{
	return calls_between(calls.first, end);
}

/* The first matmul of the last linear among the calls, or their end. */
static struct step_call *last_linear(const struct part_walk *walk, struct step_calls calls)
{
	size_t matmuls = count_with_role(calls, ROLES(ROLE_LINEAR));

	return nth_with_role(calls, ROLES(ROLE_LINEAR), matmuls - MIN(matmuls, walk->matmuls_per_linear));
}

/* The first matmul of the second linear among the calls, or their end. */
static struct step_call *second_linear(const struct part_walk *walk, struct step_calls calls)
{
	return nth_with_role(calls, ROLES(ROLE_LINEAR), walk->matmuls_per_linear);
}

/* The norm that directly feeds that linear, or else the linear. */
static struct step_call *with_its_norm(struct step_calls calls, struct step_call *linear)
{
	struct step_call *previous = last_with_role(calls_before(linear, calls), OPENING_ROLES);

	return previous < linear && previous->is.role == ROLE_NORM ? previous : linear;
}

/* Where no activation shows the MLP, the last linear opens what follows the layer, if anything does. */
static struct step_call *end_of_plain_layer(const struct part_walk *walk, struct step_calls rest)
{
	struct step_call *linear = last_linear(walk, rest);
	if (linear == rest.end)
		return rest.end;

	struct step_call *opening = with_its_norm(rest, linear);
	bool is_last_layer = rest.end == walk->calls.end;
	bool is_head = opening < linear || any_with_role(calls_from(linear, rest), RESULT_ROLES);
	return !is_last_layer || is_head ? opening : rest.end;
}

/* Where no norm ends the MLP, the next layer has as many matmuls before its attention as the first one had. */
static struct step_call *end_of_mlp_by_count(struct part_walk *walk, struct step_calls after_activation)
{
	size_t matmuls = count_with_role(after_activation, ROLES(ROLE_LINEAR));
	bool is_last_layer = after_activation.end == walk->calls.end;
	if (!is_last_layer && matmuls > walk->matmuls_before_attention)
		walk->matmuls_after_activation = matmuls - walk->matmuls_before_attention;

	size_t kept = MAX(walk->matmuls_after_activation, walk->matmuls_per_linear);
	return nth_with_role(after_activation, ROLES(ROLE_LINEAR), kept);
}

/* A head may have an activation of its own, as BERT's has, which the layers before it lack. */
static struct step_call *last_of_feed_forward(struct part_walk *walk, struct step_calls rest)
{
	size_t activations = count_with_role(rest, FEED_FORWARD_ROLES);
	bool is_last_layer = rest.end == walk->calls.end;
	if (is_last_layer && walk->activations == 1 && activations == 2 && !any_with_role(rest, ROLES(ROLE_EXPERTS)))
		return first_with_role(rest, FEED_FORWARD_ROLES);

	walk->activations = activations;
	return last_with_role(rest, FEED_FORWARD_ROLES);
}

/* `rest` runs from a layer's attention kernel to the next layer's, or to the end of the pass. */
static struct step_call *end_of_layer(struct part_walk *walk, struct step_calls rest)
{
	struct step_call *feed_forward = last_of_feed_forward(walk, rest);
	if (feed_forward == rest.end)
		return end_of_plain_layer(walk, rest);

	struct step_calls after = calls_from(feed_forward, rest);
	if (feed_forward->is.role == ROLE_EXPERTS)
		return first_with_role(after, OPENING_ROLES);

	/* A gated MLP may run two linears after its activation, so a norm is the better sign. */
	struct step_call *down = first_with_role(after, ROLES(ROLE_LINEAR));
	struct step_call *norm = first_with_role(calls_from(down, rest), ROLES(ROLE_NORM));
	return norm < rest.end ? norm : end_of_mlp_by_count(walk, after);
}

/* `rest` runs from a layer's attention kernel to the layer's end. */
static struct step_call *start_of_feed_forward(const struct part_walk *walk, struct step_calls rest)
{
	struct step_call *feed_forward = first_with_role(rest, FEED_FORWARD_ROLES);
	struct step_calls before = calls_before(feed_forward, rest);

	struct step_call *norm = first_with_role(before, ROLES(ROLE_NORM));
	if (norm < before.end)
		return norm;

	/* The first linear projects the attention's output. */
	struct step_call *linear = second_linear(walk, before);
	bool is_dense = feed_forward < rest.end && feed_forward->is.role == ROLE_ACTIVATION;
	return linear == before.end && is_dense ? last_linear(walk, before) : linear;
}

/* Returns where the layer ends. */
static struct step_call *label_layer(struct part_walk *walk, struct step_call *start, struct step_calls rest,
				     int32_t layer)
{
	rest.end = end_of_layer(walk, rest);
	struct step_calls feed_forward = calls_from(start_of_feed_forward(walk, rest), rest);
	bool has_experts = any_with_role(feed_forward, ROLES(ROLE_EXPERTS));

	label(calls_between(start, feed_forward.first), MODEL_ATTENTION, layer);
	label(feed_forward, has_experts ? MODEL_MOE : MODEL_MLP, layer);
	return rest.end;
}

/* Returns where the first layer starts. */
static struct step_call *label_embedding(struct step_calls lead)
{
	struct step_call *opening = first_with_role(lead, OPENING_ROLES);
	struct step_calls embedding = calls_before(opening, lead);

	/* A vision model embeds with a convolution. A later stage has only what its first layer prepares. */
	if (!any_with_role(embedding, ROLES(ROLE_LOOKUP) | ROLES(ROLE_CONVOLUTION)))
		return lead.first;

	label(embedding, MODEL_EMBEDDING, NO_ID);
	return opening;
}

static void label_head(const struct part_walk *walk, struct step_calls tail)
{
	struct step_call *end = last_with_role(tail, ROLES(ROLE_LINEAR));
	if (end == tail.end)
		return;

	/* A head that is split over ranks gathers its logits. */
	end++;
	while (end < tail.end && end->is.gathers)
		end++;

	/* A sampler that returns log-probabilities runs kernels of a loss too. */
	struct step_calls after = calls_from(end, tail);
	bool has_loss = any_with_role(after, ROLES(ROLE_LOSS)) && !any_with_role(after, ROLES(ROLE_SAMPLING));
	label(calls_before(end, tail), MODEL_HEAD, NO_ID);
	label(after, has_loss ? MODEL_LOSS : walk->after_head, NO_ID);
}

/* In a model with no attention, only a loss can be told. */
static void label_loss(struct step_calls calls)
{
	struct step_call *last = last_with_role(calls, ROLES(ROLE_LOSS));
	if (last < calls.end)
		label(calls_between(first_with_role(calls, ROLES(ROLE_LOSS)), last + 1), MODEL_LOSS, NO_ID);
}

static size_t label_parts(struct part_walk *walk)
{
	struct step_calls calls = walk->calls;
	struct step_call *attention = first_with_role(calls, ROLES(ROLE_ATTENTION));
	if (attention == calls.end) {
		label_loss(calls);
		return 0;
	}

	struct step_call *start = label_embedding(calls_before(attention, calls));
	walk->matmuls_before_attention = count_with_role(calls_between(start, attention), ROLES(ROLE_LINEAR));

	int32_t layers = 0;
	while (attention < calls.end) {
		struct step_call *next = next_layers_attention(calls, attention);
		start = label_layer(walk, start, calls_between(attention, next), layers++);
		attention = next;
	}

	label_head(walk, calls_from(start, calls));
	return (size_t)layers;
}

size_t find_forward_parts(struct step_calls block, bool trains)
{
	struct part_walk walk = {
		.calls = block,
		.matmuls_per_linear = 1,
		.after_head = trains ? MODEL_LOSS : MODEL_SAMPLING,
	};

	return label_parts(&walk);
}

/* Recomputed layers are differentiated last first, straight after. `next` is the backward call that follows them. */
static void label_recomputation(struct step_calls calls, const struct step_call *next)
{
	int32_t layers = (int32_t)find_forward_parts(calls, true);

	EACH_CALL(call, calls) {
		struct attribution *attribution = &call->attribution;
		if (!layers || !is_layer_part(attribution->part)) {
			attribution->part = next->attribution.part;
			attribution->layer = next->attribution.layer;
		} else if (next->attribution.layer == NO_ID) {
			attribution->layer = NO_ID;
		} else {
			attribution->layer = MAX(0, attribution->layer + next->attribution.layer + 1 - layers);
		}
	}
}

static void label_all_recomputation(struct step_calls block)
{
	struct step_call *first = block.first;

	EACH_CALL(call, block) {
		if (call->attribution.pass == PASS_RECOMPUTE)
			continue;

		if (first < call)
			label_recomputation(calls_between(first, call), call);
		first = call + 1;
	}
}

size_t find_backward_parts(struct step_calls block)
{
	struct step_call *reversed = allocate((size_t)(block.end - block.first), sizeof(*reversed));
	struct part_walk walk = {
		.calls = calls_between(reversed, reversed),
		.matmuls_per_linear = 2,
		.after_head = MODEL_LOSS,
	};
	for (struct step_call *after = block.end; after > block.first; after--)
		if (after[-1].attribution.pass == PASS_BACKWARD)
			*walk.calls.end++ = after[-1];

	size_t layers = label_parts(&walk);

	struct step_call *labelled = walk.calls.end;
	EACH_CALL(call, block)
		if (call->attribution.pass == PASS_BACKWARD)
			*call = *--labelled;
	free(reversed);

	label_all_recomputation(block);
	return layers;
}
