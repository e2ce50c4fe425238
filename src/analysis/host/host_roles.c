#include "analysis/host/host_roles.h"

#include <string.h>

#include "analysis/host/affinity.h"
#include "attribution/span_search.h"
#include "attribution/stacks.h"
#include "base/dictionary.h"
#include "base/text.h"

/* A launch takes tens of microseconds, so a call of this length does something else. */
enum { LONG_CALL_NS = 1000000 };

static const char graph_replays[] = "aclmdlRIExecute aclmdlExecute ModelExecute GraphLaunch";
static const char optimizer_prefix[] = "Optimizer.step#";
static const char plain_optimizers[] =
	"SGD.step Adam.step AdamW.step AdamP.step Adadelta.step Lamb.step BertAdam.step RMSprop.step RMSpropTF.step";

/* What a span's name says by itself. */
struct name_facts {
	const char *code; /* its file and function, if it is a frame of the user's code */
	enum idle_cause cause;
	enum fusable fusable;
	bool replays_graph;
	bool is_operator, is_step_mark, wraps_backward;
	bool synchronises_stream, compiles;
};

enum { RECENT_NAMES = 1024 };

/* Millions of spans share a few interned names and stacks, so each of those is examined once. */
struct text_cache {
	struct text_pool *pool;
	struct dictionary name_numbers, stack_numbers;
	VECTOR(struct name_facts) names;
	VECTOR(const char *) user_frames; /* by stack */

	/* A name's place here comes from its address, which is quicker than the dictionary. */
	struct recent_name {
		const char *name;
		enum level level;
		uint32_t number;
	} recent[RECENT_NAMES];
};

bool cause_is_dispatch(enum idle_cause cause)
{
	return cause == IDLE_PYTHON || cause == IDLE_LAUNCH;
}

static enum fusable fusable_in_name(const char *name)
{
	if (starts_with(name, optimizer_prefix) && list_has(plain_optimizers, name + strlen(optimizer_prefix)))
		return FUSABLE_OPTIMIZER;

	return starts_with(name, "SyncBatchNorm") ? FUSABLE_SYNC_BATCH_NORM : FUSABLE_NONE;
}

static bool is_operator(const struct span *span)
{
	const char *name = span->name;

	return span->level == LEVEL_OPERATOR &&
	       (strstr(name, "::") || starts_with(name, "aclnn") || strstr(name, "Backward"));
}

static struct name_facts examine_name(const struct span *span, struct text_pool *pool)
{
	const char *name = span->name;
	struct name_facts facts = {
		.cause = cause_named_by(span),
		.fusable = fusable_in_name(name),
		.replays_graph = contains_any(name, graph_replays),
		.is_operator = is_operator(span),
		.is_step_mark = is_step_mark(span),
		.wraps_backward = contains_any(name, "backward"),
		.synchronises_stream = span->level == LEVEL_ACL && starts_with(name, "aclrtSynchronizeStream"),
		.compiles = span->level == LEVEL_ACL && starts_with(name, "aclopCompile"),
	};

	if (span->level == LEVEL_PYTHON && is_user_frame(name, strlen(name)))
		facts.code = frame_without_line(name, pool);
	return facts;
}

static struct name_facts facts_of_name(struct text_cache *cache, const struct span *span)
{
	struct recent_name *recent = &cache->recent[(uintptr_t)span->name / sizeof(void *) % RECENT_NAMES];
	if (!cache->names.items || recent->name != span->name || recent->level != span->level) {
		int64_t key[] = { (intptr_t)span->name, span->level };
		size_t number = NUMBER_FOR(&cache->name_numbers, key, sizeof(key), cache->names,
					   examine_name(span, cache->pool));
		*recent = (struct recent_name){ .name = span->name, .level = span->level, .number = (uint32_t)number };
	}

	return cache->names.items[recent->number];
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
	if (facts->synchronises_stream)
		counts->stream_syncs++;
	if (facts->compiles)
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

	/* A long call of the runtime is long for the reason that the call around it has. */
	bool is_plain = named == IDLE_UNKNOWN || named == IDLE_SLOW_LAUNCH;
	bool awaits_copy = named == IDLE_SYNC && outer == IDLE_COPY;
	return is_plain || awaits_copy || named == outer || outer == IDLE_LOADER || outer == IDLE_FALLBACK;
}

/* The autograd engine wraps each backward node in an operator that says no more than the node. */
static bool is_users_operator(const struct span *span)
{
	return is_operator(span) && !starts_with(span->name, "autograd::engine");
}

/* The cause of a span that neither its name nor those around it explain. */
static enum idle_cause ordinary_cause(const struct span *span, const struct name_facts *facts, enum idle_cause outer)
{
	if (span->level == LEVEL_PYTHON)
		return IDLE_PYTHON;
	if (span->level != LEVEL_OPERATOR || outer == IDLE_LAUNCH)
		return IDLE_LAUNCH;

	if (facts->is_operator)
		return IDLE_LAUNCH;

	/* A range, unlike an operator, wraps Python code. One around a backward pass only waits for autograd's thread.
	 */
	return facts->is_step_mark || facts->wraps_backward ? IDLE_UNKNOWN : IDLE_PYTHON;
}

/* The spans around it have their roles already. Its own has any affinity pattern, and any cause that others show. */
static void assign_role(struct role *roles, const struct span *spans, uint32_t number, const struct name_facts *facts)
{
	const struct span *span = &spans[number];
	struct role *role = &roles[number];
	struct role outer = { .cause = IDLE_UNKNOWN };
	if (span->parent != NO_SPAN)
		outer = roles[span->parent];

	role->code = facts->code ? facts->code : outer.code;
	if (outer.fusable != FUSABLE_NONE)
		role->fusable = outer.fusable;
	else if (facts->fusable != FUSABLE_NONE)
		role->fusable = (uint8_t)facts->fusable;

	enum idle_cause named = facts->cause == IDLE_UNKNOWN ? role->cause : facts->cause;
	if (inherits_cause(named, outer.cause) || (outer.runs_on_cpu && facts->cause == IDLE_UNKNOWN)) {
		role->cause = outer.cause;
		role->cause_span = outer.cause_span;
		role->runs_on_cpu = outer.runs_on_cpu;
		return;
	}

	/* A call that waits for gloo is named after the collective. */
	if (role->cause == IDLE_CPU_COLLECTIVE && facts->cause == IDLE_UNKNOWN)
		return;

	role->cause = (uint8_t)(named == IDLE_UNKNOWN ? ordinary_cause(span, facts, outer.cause) : named);
	role->cause_span = number;

	/* What an operator needs is named after the outermost one, and work on the CPU after a range that holds it. */
	const struct span *around = &spans[outer.cause_span];
	bool serves_operator = role->cause == IDLE_LAUNCH || role->cause == IDLE_SYNC || role->cause == IDLE_COPY;
	if (serves_operator && outer.cause == IDLE_LAUNCH && is_users_operator(around))
		role->cause_span = outer.cause_span;
	if (role->runs_on_cpu && outer.cause == IDLE_PYTHON && around->level == LEVEL_OPERATOR)
		role->cause_span = outer.cause_span;

	/* The step mark may lie inside frames that say more. */
	if (role->cause == IDLE_UNKNOWN && outer.cause != IDLE_UNKNOWN)
		*role = outer;
}

static bool is_long(const struct span *span)
{
	return span->end - span->start >= LONG_CALL_NS;
}

/* A long operator that never reaches the task queue or the runtime works on tensors of the host's. */
static void mark_cpu_operators(struct role *roles, spans_vector spans)
{
	bool *launches = allocate(spans.count, sizeof(*launches));
	bool any_launch = false;

	for (size_t i = spans.count; i-- > 0;) {
		const struct span *span = &spans.items[i];
		launches[i] |= span->level == LEVEL_QUEUE || level_is_cann(span->level);
		if (launches[i] && span->parent != NO_SPAN) {
			launches[span->parent] = true;
			any_launch = true;
		}
	}

	for (size_t i = 0; any_launch && i < spans.count; i++) {
		const struct span *span = &spans.items[i];
		if (launches[i] || !is_long(span))
			continue;

		bool inside_launch =
			span->parent != NO_SPAN && launches[span->parent] && is_operator(&spans.items[span->parent]);
		bool is_plain = starts_with(span->name, "aten::") && cause_named_by(span) == IDLE_UNKNOWN;
		if (is_plain && !inside_launch)
			roles[i] =
				(struct role){ .cause = IDLE_PYTHON, .runs_on_cpu = true, .fusable = roles[i].fusable };
	}

	free(launches);
}

/* Gloo runs on threads of its own. The call that waits for it lasts about as long. */
static void mark_waiting_call(struct role *roles, const struct records *host, int64_t thread, const struct span *gloo)
{
	const struct span *call = span_at(host, thread, gloo->start + (gloo->end - gloo->start) / 2);
	if (!call || is_step_mark(call))
		return;

	int64_t together = MIN(call->end, gloo->end) - MAX(call->start, gloo->start);
	if (2 * together < MAX(call->end, gloo->end) - MIN(call->start, gloo->start))
		return;

	const struct span *spans = spans_in(host).items;
	roles[call - spans].cause = IDLE_CPU_COLLECTIVE;
	roles[call - spans].cause_span = (uint32_t)(gloo - spans);
}

/* Some causes show in what a call holds, in its length, or in what runs beside it. */
static void mark_shown_causes(struct role *roles, const struct records *host)
{
	spans_vector spans = spans_in(host);
	int64_t main_thread = main_thread_of(host);
	mark_cpu_operators(roles, spans);

	for (size_t i = 0; i < spans.count; i++) {
		const struct span *span = &spans.items[i];
		if (level_is_cann(span->level) && is_long(span))
			roles[i].cause = IDLE_SLOW_LAUNCH;
		if (span->level != LEVEL_OPERATOR)
			continue;

		if (span->parent != NO_SPAN && text_equal(span->name, "aten::_to_cpu"))
			roles[span->parent].cause = IDLE_FALLBACK;
		else if (span->parent != NO_SPAN && text_equal(span->name, "acl_memcpy_host_to_device") &&
			 is_long(&spans.items[span->parent]))
			roles[span->parent].cause = IDLE_COPY;
		else if (starts_with(span->name, "gloo:"))
			mark_waiting_call(roles, host, main_thread, span);
	}
}

struct role *host_roles(const struct records *host, struct text_pool *pool, struct host_counts *counts)
{
	spans_vector spans = spans_in(host);
	struct role *roles = allocate(spans.count, sizeof(*roles));
	struct text_cache cache = { .pool = pool };
	mark_affinity(host, roles, counts);
	mark_shown_causes(roles, host);

	for (uint32_t i = 0; i < spans.count; i++) {
		const struct span *span = &spans.items[i];
		struct name_facts facts = facts_of_name(&cache, span);

		/* The stack of a step mark is that of prof.step(), which has returned by the time that the step runs.
		 */
		if (span->stack && !facts.is_step_mark)
			facts.code = user_frame_of_stack(&cache, span->stack);

		count_span(counts, span, &facts);
		assign_role(roles, spans.items, i, &facts);
	}

	dictionary_free(&cache.name_numbers);
	dictionary_free(&cache.stack_numbers);
	free(cache.names.items);
	free(cache.user_frames.items);
	return roles;
}
