#include "analysis/host/host_roles.h"

#include <string.h>

#include "analysis/host/affinity.h"
#include "attribution/stacks.h"
#include "base/dictionary.h"
#include "base/text.h"

/* Parts of names, in any case, that give a call its cause. The first match decides. */
static const struct {
	enum idle_cause cause;
	const char *parts;
} cause_names[] = {
	{ .cause = IDLE_LOADER, .parts = "dataloader GetNext" },
	{ .cause = IDLE_SYNC, .parts = "Synchronize _local_scalar_dense aten::item aten::is_nonzero" },
	{ .cause = IDLE_COMPILE, .parts = "opCompile" },
	{ .cause = IDLE_ALLOCATION,
	  .parts = "aclrtMalloc aclrtFree aclMallocMem aclrtMapMem aclrtUnmapMem DevMalloc DevFree HostMalloc "
		   "empty_cache emptyCache cudaMalloc cudaFree hipMalloc hipFree" },
	{ .cause = IDLE_COPY, .parts = "aclrtMemcpy MemCopySync cudaMemcpy hipMemcpy" },
};

static const char graph_replays[] = "aclmdlRIExecute aclmdlExecute ModelExecute GraphLaunch";
static const char optimizer_prefix[] = "Optimizer.step#";
static const char plain_optimizers[] =
	"SGD.step Adam.step AdamW.step AdamP.step Adadelta.step Lamb.step BertAdam.step RMSprop.step RMSpropTF.step";

/* What a span's name says by itself. */
struct name_facts {
	const char *code; /* the name, if it is a frame of the user's code */
	enum idle_cause cause;
	enum fusable fusable;
	bool replays_graph;
};

/* Millions of spans share a few interned names and stacks, so each of those is examined once. */
struct text_cache {
	struct text_pool *pool;
	struct dictionary name_numbers, stack_numbers;
	VECTOR(struct name_facts) names;
	VECTOR(const char *) user_frames; /* by stack */
};

bool is_step_mark(const struct span *span)
{
	return starts_with(span->name, "ProfilerStep#");
}

bool cause_is_dispatch(enum idle_cause cause)
{
	return cause == IDLE_PYTHON || cause == IDLE_LAUNCH;
}

static enum idle_cause cause_in_name(const char *name)
{
	/* An asynchronous copy is only launched there. */
	if (strstr(name, "Async"))
		return IDLE_UNKNOWN;

	for (size_t i = 0; i < COUNT_OF(cause_names); i++)
		if (contains_any(name, cause_names[i].parts))
			return cause_names[i].cause;

	return IDLE_UNKNOWN;
}

static enum fusable fusable_in_name(const char *name)
{
	if (starts_with(name, optimizer_prefix) && list_has(plain_optimizers, name + strlen(optimizer_prefix)))
		return FUSABLE_OPTIMIZER;

	return starts_with(name, "SyncBatchNorm") ? FUSABLE_SYNC_BATCH_NORM : FUSABLE_NONE;
}

static struct name_facts examine_name(const struct span *span)
{
	const char *name = span->name;
	struct name_facts facts = {
		.cause = span->level == LEVEL_GC ? IDLE_GC : cause_in_name(name),
		.fusable = fusable_in_name(name),
		.replays_graph = contains_any(name, graph_replays),
	};

	if (span->level == LEVEL_PYTHON && is_user_frame(name, strlen(name)))
		facts.code = name;
	return facts;
}

static struct name_facts facts_of_name(struct text_cache *cache, const struct span *span)
{
	int64_t key[] = { (intptr_t)span->name, span->level };
	size_t number = NUMBER_FOR(&cache->name_numbers, key, sizeof(key), cache->names, examine_name(span));
	return cache->names.items[number];
}

static const char *user_frame_of_stack(struct text_cache *cache, const char *stack)
{
	size_t number = NUMBER_FOR(&cache->stack_numbers, &stack, sizeof(stack), cache->user_frames,
				   user_frame_in(stack, cache->pool));
	return cache->user_frames.items[number];
}

static void count_span(struct host_counts *counts, const struct span *span, const struct name_facts *facts)
{
	if (span->level == LEVEL_NODE)
		counts->launches++;
	if (span->level == LEVEL_ACL && starts_with(span->name, "aclrtSynchronizeStream"))
		counts->stream_syncs++;
	if (span->level == LEVEL_ACL && starts_with(span->name, "aclopCompile"))
		counts->compiles++;
	if (facts->replays_graph)
		counts->replays++;

	if (facts->fusable != FUSABLE_NONE)
		counts->fusable[facts->fusable]++;
	if (facts->fusable == FUSABLE_OPTIMIZER)
		counts->optimizer = span->name + strlen(optimizer_prefix);
}

/* Whether a span takes the cause of the one around it, given the cause that its name gives. */
static bool inherits_cause(enum idle_cause named, enum idle_cause outer)
{
	if (outer == IDLE_UNKNOWN || cause_is_dispatch(outer) || named == IDLE_GC)
		return false;

	return named == IDLE_UNKNOWN || named == outer || outer == IDLE_LOADER;
}

/* The cause of a span that neither its name nor those around it explain. */
static enum idle_cause ordinary_cause(const struct span *span, enum idle_cause outer)
{
	if (span->level == LEVEL_PYTHON)
		return IDLE_PYTHON;
	if (span->level != LEVEL_OPERATOR || outer == IDLE_LAUNCH)
		return IDLE_LAUNCH;

	const char *name = span->name;
	bool is_operator = strstr(name, "::") || starts_with(name, "aclnn") || strstr(name, "Backward");
	if (is_operator)
		return IDLE_LAUNCH;

	/* A range, unlike an operator, wraps Python code. */
	return is_step_mark(span) ? IDLE_UNKNOWN : IDLE_PYTHON;
}

/* The spans around it have their roles already, and its role has any affinity pattern. */
static void assign_role(struct role *roles, uint32_t number, const struct span *span, const struct name_facts *facts)
{
	struct role *role = &roles[number];
	struct role outer = { .cause = IDLE_UNKNOWN };
	if (span->parent != NO_SPAN)
		outer = roles[span->parent];

	role->code = facts->code ? facts->code : outer.code;
	if (outer.fusable != FUSABLE_NONE)
		role->fusable = outer.fusable;
	else if (facts->fusable != FUSABLE_NONE)
		role->fusable = (uint8_t)facts->fusable;

	if (inherits_cause(facts->cause, outer.cause)) {
		role->cause = outer.cause;
		role->cause_span = outer.cause_span;
		return;
	}

	role->cause = (uint8_t)(facts->cause == IDLE_UNKNOWN ? ordinary_cause(span, outer.cause) : facts->cause);
	role->cause_span = number;

	/* The step mark may lie inside frames that say more. */
	if (role->cause == IDLE_UNKNOWN && outer.cause != IDLE_UNKNOWN)
		*role = outer;
}

struct role *host_roles(const struct records *host, struct text_pool *pool, struct host_counts *counts)
{
	spans_vector spans = spans_in(host);
	struct role *roles = allocate(spans.count, sizeof(*roles));
	struct text_cache cache = { .pool = pool };
	mark_affinity(host, roles, counts);

	for (uint32_t i = 0; i < spans.count; i++) {
		const struct span *span = &spans.items[i];
		struct name_facts facts = facts_of_name(&cache, span);

		/* A stack has the line that is running, and a frame only that of the function's head. */
		if (span->stack)
			facts.code = user_frame_of_stack(&cache, span->stack);

		count_span(counts, span, &facts);
		assign_role(roles, i, span, &facts);
	}

	dictionary_free(&cache.name_numbers);
	dictionary_free(&cache.stack_numbers);
	free(cache.names.items);
	free(cache.user_frames.items);
	return roles;
}
