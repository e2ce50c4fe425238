#include "analysis/host/host_roles.h"

#include <string.h>

#include "analysis/host/affinity.h"
#include "analysis/host/stacks.h"
#include "base/dictionary.h"
#include "base/text.h"

/* Parts of names, in any case. The first match decides. */
static const struct {
	enum idle_cause cause;
	const char *parts;
} signs[] = {
	{ IDLE_LOADER, "dataloader GetNext" },
	{ IDLE_SYNC, "Synchronize _local_scalar_dense aten::item aten::is_nonzero" },
	{ IDLE_COMPILE, "opCompile" },
	{ IDLE_ALLOCATION, "aclrtMalloc aclrtFree aclMallocMem aclrtMapMem aclrtUnmapMem DevMalloc DevFree HostMalloc "
			   "empty_cache emptyCache cudaMalloc cudaFree hipMalloc hipFree" },
	{ IDLE_COPY, "aclrtMemcpy MemCopySync cudaMemcpy hipMemcpy" },
};

static const char replays[] = "aclmdlRIExecute aclmdlExecute ModelExecute GraphLaunch";
static const char optimizer_prefix[] = "Optimizer.step#";
static const char plain_optimizers[] =
	"SGD.step Adam.step AdamW.step AdamP.step Adadelta.step Lamb.step BertAdam.step RMSprop.step RMSpropTF.step";

/* What a name, or a stack, says by itself. */
struct meaning {
	const char *code;
	enum idle_cause cause;
	enum fusable fusable;
	bool replay;
};

struct meanings {
	struct dictionary known;
	VECTOR(struct meaning) list;
};

bool is_step_mark(const struct span *span)
{
	return starts_with(span->name, "ProfilerStep#");
}

static struct meaning meaning_of_name(const struct span *span)
{
	const char *name = span->name;
	struct meaning meaning = { span->level == LEVEL_PYTHON && is_user_frame(name, strlen(name)) ? name : NULL,
				   .replay = contains_any(name, replays) };
	/* An asynchronous copy is only launched there. */
	for (size_t i = 0; i < COUNT_OF(signs) && !meaning.cause && !strstr(name, "Async"); i++)
		meaning.cause = contains_any(name, signs[i].parts) ? signs[i].cause : IDLE_UNKNOWN;
	if (starts_with(name, optimizer_prefix) && list_has(plain_optimizers, name + strlen(optimizer_prefix)))
		meaning.fusable = FUSABLE_OPTIMIZER;
	else if (starts_with(name, "SyncBatchNorm"))
		meaning.fusable = FUSABLE_SYNC_BATCH_NORM;
	return meaning;
}

static struct meaning look_up(struct meanings *meanings, const struct span *span, bool of_stack, struct text_pool *pool)
{
	int64_t key[] = { (intptr_t)(of_stack ? span->stack : span->name), of_stack ? LEVEL_COUNT : span->level };
	size_t number =
		NUMBER_FOR(&meanings->known, key, sizeof(key), meanings->list,
			   of_stack ? (struct meaning){ user_frame_in(span->stack, pool) } : meaning_of_name(span));
	return meanings->list.items[number];
}

/* Of a span that neither its name nor those around it explain. A range, unlike an operator, wraps Python code. */
static enum idle_cause plain_cause(const struct span *span, enum idle_cause outer)
{
	if (span->level == LEVEL_PYTHON)
		return IDLE_PYTHON;
	if (span->level != LEVEL_OPERATOR || outer == IDLE_LAUNCH || strstr(span->name, "::") ||
	    starts_with(span->name, "aclnn") || strstr(span->name, "Backward"))
		return IDLE_LAUNCH;
	return is_step_mark(span) ? IDLE_UNKNOWN : IDLE_PYTHON;
}

static void count_span(struct host_counts *counts, const struct span *span, struct meaning meaning)
{
	counts->launches += span->level == LEVEL_NODE;
	counts->stream_syncs += span->level == LEVEL_ACL && starts_with(span->name, "aclrtSynchronizeStream");
	counts->compiles += span->level == LEVEL_ACL && starts_with(span->name, "aclopCompile");
	counts->replays += meaning.replay;
	counts->fusable[meaning.fusable] += meaning.fusable != FUSABLE_NONE;
	counts->optimizer =
		meaning.fusable == FUSABLE_OPTIMIZER ? span->name + strlen(optimizer_prefix) : counts->optimizer;
}

struct role *host_roles(const struct records *host, struct text_pool *pool, struct host_counts *counts)
{
	struct role *roles = allocate(spans_in(host).count, sizeof(*roles));
	struct meanings meanings = { 0 };
	mark_affinity(host, roles, counts);
	for (uint32_t i = 0; i < spans_in(host).count; i++) {
		const struct span *span = &spans_in(host).items[i];
		struct role outer = span->parent == NO_SPAN ? (struct role){ 0 } : roles[span->parent],
			    *role = &roles[i];
		struct meaning meaning = look_up(&meanings, span, false, pool);
		enum idle_cause cause = span->level == LEVEL_GC ? IDLE_GC : meaning.cause;
		count_span(counts, span, meaning);
		/* A stack has the line that is running, and a frame only that of the function's head. */
		const char *code = span->stack ? look_up(&meanings, span, true, pool).code : meaning.code;
		role->code = code ? code : outer.code;
		role->fusable = (uint8_t)(outer.fusable	  ? outer.fusable :
					  meaning.fusable ? meaning.fusable :
							    role->fusable);
		bool inherits = outer.cause > IDLE_LAUNCH && cause != IDLE_GC &&
				(!cause || cause == outer.cause || outer.cause == IDLE_LOADER);
		role->cause = (uint8_t)(inherits ? outer.cause : cause ? cause : plain_cause(span, outer.cause));
		role->owner = inherits ? outer.owner : i;
		/* The step mark may lie inside frames that say more. */
		if (!role->cause && outer.cause)
			*role = outer;
	}
	dictionary_free(&meanings.known);
	free(meanings.list.items);
	return roles;
}
