#include "attribution/attribute.h"

#include "attribution/host_context.h"
#include "attribution/parts.h"
#include "attribution/passes.h"
#include "base/dictionary.h"
#include "records/call_order.h"

#define MATMUL_ROLES (ROLES(ROLE_LINEAR) | ROLES(ROLE_BATCH_MATMUL) | ROLES(ROLE_CONVOLUTION))

struct attributor {
	struct records *into;
	const struct records *kernels;
	struct call_role *roles; /* by signature */
	struct host_contexts *host; /* NULL if the capture has none */
	bool trains;

	struct dictionary distinct;
	VECTOR(struct step_call) calls; /* those of the step in hand */
};

/* The state of the walk over one step's blocks. */
struct block_count {
	int32_t forwards, backwards, exchanges;
};

static bool trains(const struct attributor *attributor)
{
	for (size_t i = 0; i < signatures_in(attributor->kernels).count; i++)
		if (attributor->roles[i].gradient || attributor->roles[i].role == ROLE_OPTIMIZER)
			return true;

	return false;
}

/* A softmax between two batched matmuls is attention that was not fused. */
static void find_unfused_attention(struct step_calls step)
{
	struct step_call *softmax = NULL;
	bool after_batch = false;

	EACH_CALL(call, step) {
		if (call->is.role == ROLE_SOFTMAX && after_batch)
			softmax = call;
		if (!has_role(call, MATMUL_ROLES))
			continue;

		after_batch = call->is.role == ROLE_BATCH_MATMUL;
		if (softmax && after_batch)
			softmax->is.role = ROLE_ATTENTION;
		softmax = NULL;
	}
}

static void find_overlapped_calls(struct step_calls step)
{
	int64_t next_heavy_start = INT64_MAX;

	for (struct step_call *after = step.end; after > step.first; after--) {
		struct step_call *call = after - 1;
		const struct kernel *kernel = call->kernel;

		/* The two kinds of call are timed a little apart, so only the first half counts. */
		if (role_communicates(call->is.role))
			call->overlapped = next_heavy_start < kernel->start + kernel->duration / 2;
		else if (has_role(call, MATMUL_ROLES | ROLES(ROLE_ATTENTION)))
			next_heavy_start = kernel->start;
	}
}

static uint32_t number_of(const struct attributor *attributor, const struct step_call *call)
{
	return (uint32_t)(call->kernel - kernels_in(attributor->kernels).items);
}

static void add_block(struct attributor *attributor, struct step_calls calls, struct pass_block block)
{
	bool in_layers = false;
	block.start = NONE;

	EACH_CALL(call, calls) {
		call->attribution.micro_batch = block.micro_batch;
		block.ends_model |= call->attribution.part == MODEL_EMBEDDING || call->attribution.part == MODEL_HEAD;
		if (!call->computes)
			continue;

		const struct kernel *kernel = call->kernel;
		if (block.start == NONE) {
			block.start = kernel->start;
			block.first_call = number_of(attributor, call);
		}
		if (kernel->start + kernel->duration >= block.end) {
			block.end = kernel->start + kernel->duration;
			block.last_call = number_of(attributor, call);
		}

		if (call->attribution.layer == NO_ID)
			continue;
		if (!in_layers)
			block.first_layer_call = number_of(attributor, call);
		block.last_layer_call = number_of(attributor, call);
		in_layers = true;
	}

	if (block.start != NONE)
		VECTOR_PUSH(*writable_pass_blocks(attributor->into), block);
}

/* Backward passes are taken to run in the order of their forward passes, as in every pipeline schedule. */
static void attribute_block(struct attributor *attributor, struct step_calls calls, struct block_count *count)
{
	struct pass_block block = {
		.device = calls.first->kernel->device,
		.step = calls.first->kernel->step,
		.pass = calls.first->attribution.pass,
		.micro_batch = NO_ID,
		.exchanges_before = count->exchanges,
		.end = NONE,
	};
	count->exchanges = 0;

	if (block.pass == PASS_FORWARD) {
		block.layers = (int32_t)find_forward_parts(calls, attributor->trains);
		if (attributor->trains)
			block.micro_batch = ++count->forwards;
	} else if (block.pass == PASS_OPTIMIZER) {
		EACH_CALL(call, calls)
			call->attribution.part = MODEL_OPTIMIZER;
		*count = (struct block_count){ 0 };
	} else {
		block.pass = PASS_BACKWARD;
		block.layers = (int32_t)find_backward_parts(calls);
		block.micro_batch = ++count->backwards;
	}

	add_block(attributor, calls, block);
}

static void attribute_blocks(struct attributor *attributor, struct step_calls step)
{
	struct block_count count = { 0 };

	for (struct step_call *first = step.first, *end; first < step.end; first = end) {
		end = first + 1;
		if (first->attribution.pass == PASS_UNKNOWN) {
			count.exchanges += separates_passes(first);
			continue;
		}

		while (end < step.end && !end->starts_block && end->attribution.pass != PASS_UNKNOWN)
			end++;
		attribute_block(attributor, calls_between(first, end), &count);
	}
}

/* `updated` says whether the optimizer has run since the last backward pass. */
static enum purpose purpose_of(const struct step_call *call, bool updated)
{
	enum pass pass = call->attribution.pass;
	enum group_use group = call->is.group;

	if (call->is.role == ROLE_EXCHANGE)
		return PURPOSE_PIPELINE;
	if (group == GROUP_EMBEDDING)
		return PURPOSE_TIED_EMBEDDING;
	if (group == GROUP_LAYER || pass == PASS_UNKNOWN)
		return PURPOSE_PART;

	/* With no name for its group, a call serves the replicas if no layer waits for it. */
	bool beside_layers = pass == PASS_OPTIMIZER || (pass == PASS_BACKWARD && call->overlapped);
	if (group != GROUP_DATA && !beside_layers)
		return PURPOSE_PART;
	if (call->is.gathers)
		return PURPOSE_PARAMETERS;

	bool reduces_gradients = pass == PASS_BACKWARD || (pass == PASS_OPTIMIZER && !updated);
	return reduces_gradients ? PURPOSE_GRADIENTS : PURPOSE_PART;
}

static void attribute_communication(struct step_call *call, bool updated)
{
	struct attribution *attribution = &call->attribution;
	attribution->purpose = purpose_of(call, updated);
	if (attribution->purpose == PURPOSE_PART)
		return;

	attribution->layer = NO_ID;
	if (attribution->purpose == PURPOSE_TIED_EMBEDDING)
		attribution->part = MODEL_EMBEDDING;
	else if (attribution->purpose == PURPOSE_PIPELINE)
		attribution->part = MODEL_OTHER;
	else
		attribution->part = MODEL_OPTIMIZER;
}

/* The host's word on a part outranks the inference. */
static void take_host_part(struct step_call *call)
{
	struct attribution *attribution = &call->attribution;
	attribution->from_host = call->host_pass != PASS_UNKNOWN || call->host_part != MODEL_OTHER;
	if (call->host_part == MODEL_OTHER || attribution->pass == PASS_OPTIMIZER)
		return;

	attribution->part = call->host_part;
	if (!is_layer_part(attribution->part))
		attribution->layer = NO_ID;
}

static uint32_t distinct_number(struct attributor *attributor, const struct attribution *attribution)
{
	return (uint32_t)NUMBER_FOR(&attributor->distinct, attribution, sizeof(*attribution),
				    *writable_attributions(attributor->into), *attribution);
}

static void store_attributions(struct attributor *attributor, struct step_calls step)
{
	uint32_t *numbers = writable_attribution_numbers(attributor->into)->items;
	bool updated = false;

	EACH_CALL(call, step) {
		if (call->is.role == ROLE_OPTIMIZER)
			updated = true;
		else if (call->attribution.pass == PASS_BACKWARD)
			updated = false;

		take_host_part(call);
		if (role_communicates(call->is.role))
			attribute_communication(call, updated);
		numbers[number_of(attributor, call)] = distinct_number(attributor, &call->attribution);
	}
}

static void add_call(struct attributor *attributor, const struct kernel *kernel)
{
	struct step_call call = {
		.kernel = kernel,
		.is = attributor->roles[kernel->signature],
		.computes = kernel_signature(attributor->kernels, kernel)->class == CLASS_COMPUTE,
		.host_part = MODEL_OTHER,
		.attribution = NO_ATTRIBUTION,
	};

	if (attributor->host)
		take_host_context(attributor->host, &call);
	VECTOR_PUSH(attributor->calls, call);
}

/* Attributes the calls that have been added, and forgets them. */
static void attribute_step(struct attributor *attributor)
{
	struct step_calls step =
		calls_between(attributor->calls.items, attributor->calls.items + attributor->calls.count);

	find_unfused_attention(step);
	find_overlapped_calls(step);
	find_passes(step);
	attribute_blocks(attributor, step);
	store_attributions(attributor, step);
	attributor->calls.count = 0;
}

static bool share_step(const struct kernel *a, const struct kernel *b)
{
	return a->device == b->device && a->step == b->step;
}

void attribute_calls(struct records *into, const struct capture *capture, const struct records *kernels,
		     const struct records *host, struct text_pool *pool)
{
	struct attributor attributor = {
		.into = into,
		.kernels = kernels,
		.roles = roles_of_signatures(kernels, &capture->settings),
		.host = host_contexts_new(host, kernels, pool),
	};
	attributor.trains = trains(&attributor);

	/* A call with no start has no place in the order. */
	uint32_t unplaced = distinct_number(&attributor, &NO_ATTRIBUTION);
	attribution_numbers_vector *numbers = writable_attribution_numbers(into);
	kernel_list calls = { 0 };
	EACH(kernel, kernels_in(kernels)) {
		VECTOR_PUSH(*numbers, unplaced);
		if (kernel->start != NONE)
			VECTOR_PUSH(calls, kernel);
	}
	sort_by_device_step_and_start(&calls);

	for (size_t i = 0; i < calls.count; i++) {
		add_call(&attributor, calls.items[i]);
		if (i + 1 == calls.count || !share_step(calls.items[i], calls.items[i + 1]))
			attribute_step(&attributor);
	}

	free(calls.items);
	free(attributor.calls.items);
	free(attributor.roles);
	dictionary_free(&attributor.distinct);
	host_contexts_free(attributor.host);
}
