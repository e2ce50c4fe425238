#include "attribution/host_context.h"

#include "attribution/ranges.h"
#include "attribution/span_search.h"
#include "attribution/stacks.h"
#include "base/dictionary.h"
#include "base/text.h"
#include "read/shared/launches.h"

#define MODULE_PREFIX "nn.Module: "
#define ENGINE_PREFIX "autograd::engine::"

/* The names of modules, operators and ranges that show a part. The first row with a word in the name decides. */
static const struct {
	enum model_part part;
	const char *words;
} parts_by_word[] = {
	{ .part = MODEL_OTHER, .words = "Rotary Rope ForCausalLM DecoderLayer Model" },
	{ .part = MODEL_LOSS, .words = "Loss CrossEntropy cross_entropy" },
	{ .part = MODEL_MOE, .words = "Moe Expert Router" },
	{ .part = MODEL_ATTENTION, .words = "Attention Attn" },
	{ .part = MODEL_MLP, .words = "MLP FeedForward FFN" },
	{ .part = MODEL_HEAD, .words = "LMHead lm_head LogitsProcessor output_layer" },
	{ .part = MODEL_EMBEDDING, .words = "Embed" },
	{ .part = MODEL_SAMPLING, .words = "Sampler Sampling" },
};

/* What one name says, whichever span has it. */
struct name_facts {
	const char *module; /* its class, if it is a module's */
	enum model_part part;
	bool is_operator, is_engine, is_optimizer, is_checkpoint;
};

/* What a span and those around it say. */
struct context {
	const char *module, *operator_name, *code;
	enum pass pass;
	enum model_part part;
	const struct span *node; /* the backward node that it lies in, or NULL */
	bool in_engine;
};

struct host_contexts {
	const struct records *host, *kernels;
	struct text_pool *pool;
	bool marks_backward;

	struct dictionary names, stacks;
	VECTOR(struct name_facts) name_facts;
	VECTOR(const char *) call_sites; /* one for each stack */

	/* These find the last forward operator with a sequence number. */
	struct dictionary sequences;
	VECTOR(const struct span *) forward_operators;

	/* For each kernel, these are the innermost of the user's ranges that names a pass, and a part. */
	const char **pass_ranges, **part_ranges;
};

static enum model_part part_in_name(const char *name)
{
	for (size_t i = 0; name && i < COUNT_OF(parts_by_word); i++)
		if (contains_any(name, parts_by_word[i].words))
			return parts_by_word[i].part;

	return MODEL_OTHER;
}

/* A range such as "forward_backward" names none. */
static enum pass pass_in_name(const char *name)
{
	if (!name)
		return PASS_UNKNOWN;
	if (contains_any(name, "recompute"))
		return PASS_RECOMPUTE;
	if (contains_any(name, "optimizer"))
		return PASS_OPTIMIZER;

	bool forward = contains_any(name, "forward fwd");
	bool backward = contains_any(name, "backward bwd");
	if (forward == backward || contains_any(name, "send recv"))
		return PASS_UNKNOWN;
	return forward ? PASS_FORWARD : PASS_BACKWARD;
}

static bool names_pass(const char *name)
{
	return pass_in_name(name) != PASS_UNKNOWN;
}

static bool names_part(const char *name)
{
	return part_in_name(name) != MODEL_OTHER;
}

/* "Conv2d_3" is the fourth module of the class Conv2d. */
static const char *class_of_module(const char *module, struct text_pool *pool)
{
	const char *underscore = strrchr(module, '_');
	bool numbered = underscore && underscore[1] && strspn(underscore + 1, "0123456789") == strlen(underscore + 1);

	return intern_bytes(pool, module, numbered ? (size_t)(underscore - module) : strlen(module));
}

static struct name_facts read_name(const char *name, struct text_pool *pool)
{
	struct name_facts facts = {
		.part = MODEL_OTHER,
		.is_engine = starts_with(name, ENGINE_PREFIX),
		.is_optimizer = starts_with(name, "Optimizer.step"),
		.is_checkpoint = strstr(name, "Checkpoint") != NULL,
	};

	if (starts_with(name, MODULE_PREFIX)) {
		facts.module = class_of_module(name + strlen(MODULE_PREFIX), pool);
		facts.part = part_in_name(facts.module);
	} else if (!facts.is_engine && strstr(name, "::") && !strchr(name, '@')) {
		facts.is_operator = true;
		facts.part = part_in_name(name);
	}

	return facts;
}

static struct name_facts facts_of(struct host_contexts *contexts, const struct span *span)
{
	size_t number = NUMBER_FOR(&contexts->names, &span->name, sizeof(span->name), contexts->name_facts,
				   read_name(span->name, contexts->pool));

	return contexts->name_facts.items[number];
}

static const char *call_site_of(struct host_contexts *contexts, const struct span *span)
{
	if (!span->stack)
		return NULL;

	size_t number = NUMBER_FOR(&contexts->stacks, &span->stack, sizeof(span->stack), contexts->call_sites,
				   user_frame_in(span->stack, contexts->pool));
	return contexts->call_sites.items[number];
}

static bool is_backward_node(struct host_contexts *contexts, const struct span *span)
{
	const struct span *parent = parent_span(contexts->host, span);

	return parent && span->level == LEVEL_OPERATOR && facts_of(contexts, parent).is_engine;
}

/* Takes what a span adds to those inside it, which have been taken already. */
static void take_span(struct host_contexts *contexts, struct context *context, const struct span *span)
{
	struct name_facts facts = facts_of(contexts, span);
	if (facts.is_engine) {
		context->in_engine = true;
		return;
	}
	if (is_backward_node(contexts, span)) {
		context->node = span;
		return;
	}

	if (facts.is_optimizer)
		context->pass = PASS_OPTIMIZER;
	if (facts.is_operator && span->level == LEVEL_OPERATOR)
		context->operator_name = span->name;
	if (!context->module)
		context->module = facts.module;
	if (!context->code)
		context->code = call_site_of(contexts, span);

	/* An expert is an MLP inside a mixture of experts, so the outer name wins. */
	if (facts.part != MODEL_OTHER)
		context->part = facts.part;
}

/* It looks no further out than the innermost backward node. */
static struct context context_of(struct host_contexts *contexts, const struct span *span)
{
	struct context context = { .part = MODEL_OTHER };
	for (; span && !context.in_engine; span = parent_span(contexts->host, span))
		take_span(contexts, &context, span);

	if (context.in_engine) {
		bool checkpoints = context.node && facts_of(contexts, context.node).is_checkpoint;
		context.pass = context.module || checkpoints ? PASS_RECOMPUTE : PASS_BACKWARD;
	} else if (context.module && context.pass == PASS_UNKNOWN) {
		context.pass = PASS_FORWARD;
	}

	return context;
}

/* Several forward operators can share a number, and the last made the node. */
static void index_forward_operators(struct host_contexts *contexts)
{
	EACH(span, spans_in(contexts->host)) {
		if (span->level != LEVEL_OPERATOR)
			continue;

		bool is_engine = facts_of(contexts, span).is_engine;
		contexts->marks_backward |= is_engine;
		if (span->connection == NO_CONNECTION || is_engine || is_backward_node(contexts, span))
			continue;

		uint32_t sequence = span->connection;
		size_t number = NUMBER_FOR(&contexts->sequences, &sequence, sizeof(sequence),
					   contexts->forward_operators, span);
		const struct span **last = &contexts->forward_operators.items[number];
		if (span->start >= (*last)->start && span->thread == (*last)->thread)
			*last = span;
	}
}

/* A backward node takes the module, code and part of the forward operator that made it. */
static void take_forward_twin(struct host_contexts *contexts, struct context *context)
{
	uint32_t sequence = context->node->connection;
	size_t number = dictionary_find(&contexts->sequences, &sequence, sizeof(sequence));
	if (number >= contexts->forward_operators.count)
		return;

	struct context twin = context_of(contexts, contexts->forward_operators.items[number]);
	context->module = twin.module;
	if (twin.code)
		context->code = twin.code;
	if (twin.part != MODEL_OTHER)
		context->part = twin.part;
}

struct host_contexts *host_contexts_new(const struct records *host, const struct records *kernels,
					struct text_pool *pool)
{
	if (!host || !launches_in(host).count)
		return NULL;

	struct host_contexts *contexts = allocate(1, sizeof(*contexts));
	*contexts = (struct host_contexts){ .host = host, .kernels = kernels, .pool = pool };
	index_forward_operators(contexts);

	if (ranges_in(host).count) {
		contexts->pass_ranges = innermost_ranges(host, kernels, names_pass);
		contexts->part_ranges = innermost_ranges(host, kernels, names_part);
	}
	return contexts;
}

void host_contexts_free(struct host_contexts *contexts)
{
	if (!contexts)
		return;

	dictionary_free(&contexts->names);
	dictionary_free(&contexts->stacks);
	dictionary_free(&contexts->sequences);
	free(contexts->name_facts.items);
	free(contexts->call_sites.items);
	free(contexts->forward_operators.items);
	free(contexts->pass_ranges);
	free(contexts->part_ranges);
	free(contexts);
}

static void take_ranges(const struct host_contexts *contexts, struct step_call *call)
{
	if (!contexts->pass_ranges)
		return;

	ptrdiff_t number = call->kernel - kernels_in(contexts->kernels).items;
	if (call->host_pass == PASS_UNKNOWN)
		call->host_pass = pass_in_name(contexts->pass_ranges[number]);
	if (call->host_part == MODEL_OTHER)
		call->host_part = part_in_name(contexts->part_ranges[number]);
}

void take_host_context(struct host_contexts *contexts, struct step_call *call)
{
	const struct launch *launch = launch_of(contexts->host, call->kernel->start);
	if (!launch)
		return;

	struct moment moment = launch_moment(launch);
	struct context context = context_of(contexts, span_at(contexts->host, moment.thread, moment.time));
	if (context.pass == PASS_BACKWARD && context.node)
		take_forward_twin(contexts, &context);

	/* A custom function may launch its kernels with no operator around them. */
	if (!context.operator_name && context.node)
		context.operator_name = context.node->name;

	call->attribution.module = context.module;
	call->attribution.operator_name = context.operator_name;
	call->attribution.code = context.code;
	call->host_pass = context.pass;
	call->host_part = context.part;
	call->outside_backward = contexts->marks_backward && context.operator_name && !context.in_engine;
	take_ranges(contexts, call);
}
