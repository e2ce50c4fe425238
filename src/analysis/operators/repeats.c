#include "analysis/operators/repeats.h"

#include "read/shared/signatures.h"
#include "records/kernels.h"

enum {
	LEAST_KERNELS = 3, /* in a stretch that counts as a repeat */
	MOST_COMPARISONS = 4000000, /* spent on choosing where a repeat starts */
};

#define HASH_BASE UINT64_C(0x9e3779b97f4a7c15)

/* The occurrences of one stretch. A run is a series of them with nothing in between. */
struct occurrences {
	size_t count;
	size_t latest_end, latest_run;
	size_t longest_run;
	struct stretch first_of_longest_run;
};

static void append_kernel(struct kernel_chain *chain, struct chain_kernel kernel)
{
	size_t last = chain->count++;

	chain->kernels[last] = kernel;
	chain->prefix_hashes[last + 1] = chain->prefix_hashes[last] * HASH_BASE + kernel.kind + 1;
	chain->powers[last + 1] = chain->powers[last] * HASH_BASE;
}

/* What repeats outside the passes of such a job, as in its optimizer, is no layer. */
static bool has_backward_pass(const struct call_source *source)
{
	if (!source->attributions)
		return false;

	EACH(block, pass_blocks_in(source->attributions))
		if (block->pass == PASS_BACKWARD)
			return true;

	return false;
}

/* A backward pass takes in its recomputation. */
static bool share_pass(const struct call_source *source, const struct kernel *a, const struct kernel *b)
{
	const struct attribution *of_a = attribution_of(source, a);
	const struct attribution *of_b = attribution_of(source, b);
	if (a->step != b->step)
		return false;
	if (!of_a || !of_b || (of_a->micro_batch == NO_ID && of_b->micro_batch == NO_ID))
		return true;

	return of_a->micro_batch == of_b->micro_batch && (of_a->pass == PASS_FORWARD) == (of_b->pass == PASS_FORWARD);
}

/* Communication counts if the next kernel waits for it, which leaves out the buckets that run beside the layers. */
static bool holds_up_layer(const struct track *track, const struct kernel *const *listed)
{
	enum { ROUNDING_NS = 2000 };

	const struct kernel *call = *listed;
	if (track_signature(track, call)->class == CLASS_COMPUTE)
		return true;

	bool is_last = listed + 1 == track->calls.items + track->calls.count;
	return is_last || listed[1]->start + ROUNDING_NS >= call->start + call->duration;
}

const char *type_in_layer(const struct signature *signature, struct text_pool *pool)
{
	if (signature->class == CLASS_COMPUTE)
		return signature->texts[SIGNATURE_TYPE];

	return collective_op(pool, signature_name(signature));
}

struct kernel_chain kernel_chain_of(const struct track *track, const struct call_source *source, struct text_pool *pool)
{
	size_t room = track->calls.count + 1;
	struct kernel_chain chain = {
		.kernels = allocate(room, sizeof(struct chain_kernel)),
		.job = track->job,
		.prefix_hashes = allocate(room, sizeof(uint64_t)),
		.powers = allocate(room, sizeof(uint64_t)),
	};
	chain.powers[0] = 1;

	struct dictionary kinds = { 0 };
	uint32_t pass = 0;
	bool trains = has_backward_pass(source);
	int64_t busy_until = track->calls.items[0]->start;
	EACH(each, track->calls) {
		if (job_cancelled(track->job))
			break;

		const struct kernel *call = *each;
		int64_t gap = MAX(call->start - busy_until, 0);
		busy_until = MAX(busy_until, call->start + call->duration);

		const struct signature *signature = track_signature(track, call);
		if (!holds_up_layer(track, each) || (track->marked && call->step == NO_ID))
			continue;
		if (trains && attribution_of(source, call)->micro_batch == NO_ID)
			continue;

		/* The type is interned, so its address stands for it. */
		int64_t key[] = { (intptr_t)type_in_layer(signature, pool), kernel_phase(track->records, call) };
		uint32_t kind = (uint32_t)dictionary_add(&kinds, key, sizeof(key));
		if (chain.count && !share_pass(source, chain.kernels[chain.count - 1].call, call))
			pass++;
		append_kernel(&chain, (struct chain_kernel){ .call = call, .gap = gap, .kind = kind, .pass = pass });
	}

	dictionary_free(&kinds);
	return chain;
}

void kernel_chain_free(struct kernel_chain *chain)
{
	free(chain->kernels);
	free(chain->prefix_hashes);
	free(chain->powers);
}

void kernel_chain_count_taken(struct kernel_chain *chain)
{
	uint32_t taken = 0;
	for (size_t i = 0; i < chain->count; i++) {
		if (chain->kernels[i].taken)
			taken++;
		chain->kernels[i + 1].taken_before = taken;
	}
}

static uint64_t hash_of(const struct kernel_chain *chain, size_t start, size_t length)
{
	return chain->prefix_hashes[start + length] - chain->prefix_hashes[start] * chain->powers[length];
}

/* Whether those kernels exist, are all untaken, and start and end in the same pass. */
static bool is_available(const struct kernel_chain *chain, size_t start, size_t length)
{
	if (start + length > chain->count)
		return false;

	const struct chain_kernel *kernels = &chain->kernels[start];
	return kernels[0].taken_before == kernels[length].taken_before && kernels[0].pass == kernels[length - 1].pass;
}

bool repeats_at(const struct kernel_chain *chain, struct stretch pattern, size_t start)
{
	return is_available(chain, start, pattern.length) &&
	       hash_of(chain, start, pattern.length) == hash_of(chain, pattern.start, pattern.length);
}

static bool same_kind(const struct kernel_chain *chain, size_t a, size_t b)
{
	return chain->kernels[a].kind == chain->kernels[b].kind;
}

/* With two layers there is one stretch between like kernels, and those on either side must make up the other. */
static bool is_doubled(const struct kernel_chain *chain, struct stretch stretch)
{
	size_t start = stretch.start;
	size_t end = start + stretch.length;

	size_t before = 0;
	while (before < start && before < stretch.length && same_kind(chain, start - before - 1, end - before - 1))
		before++;

	size_t after = 0;
	while (after < stretch.length && end + after < chain->count && same_kind(chain, start + after, end + after))
		after++;

	return before + after >= stretch.length;
}

static void count_occurrence(struct occurrences *seen, struct stretch stretch)
{
	if (seen->latest_end != stretch.start)
		seen->latest_run = 0;

	seen->count++;
	seen->latest_run++;
	seen->latest_end = stretch.start + stretch.length;

	if (seen->latest_run > seen->longest_run) {
		seen->longest_run = seen->latest_run;
		seen->first_of_longest_run.start = seen->latest_end - seen->latest_run * stretch.length;
		seen->first_of_longest_run.length = stretch.length;
	}
}

static struct stretch widest_covering(const struct kernel_chain *chain, const struct occurrences *list, size_t count)
{
	struct stretch chosen = { 0 };
	size_t most_covered = 0;

	for (size_t i = 0; i < count; i++) {
		struct stretch stretch = list[i].first_of_longest_run;
		size_t covered = list[i].count * stretch.length;
		if (covered > most_covered && (list[i].longest_run > 1 || is_doubled(chain, stretch))) {
			most_covered = covered;
			chosen = stretch;
		}
	}

	return chosen;
}

/* Of the stretches from one kernel to the next of its kind, the one that covers most, where its longest run starts. */
static struct stretch commonest_stretch(const struct kernel_chain *chain)
{
	struct dictionary numbers = { 0 };
	VECTOR(struct occurrences) stretches = { 0 };

	/* For each kind, this has the position after its latest kernel, or 0. */
	size_t *after_latest = allocate(chain->count, sizeof(*after_latest));

	for (size_t i = 0; i < chain->count && !job_cancelled(chain->job); i++) {
		uint32_t kind = chain->kernels[i].kind;
		size_t after_previous = after_latest[kind];
		after_latest[kind] = i + 1;
		if (!after_previous)
			continue;

		size_t previous = after_previous - 1;
		struct stretch stretch = { .start = previous, .length = i - previous };
		if (stretch.length < LEAST_KERNELS || !is_available(chain, stretch.start, stretch.length + 1))
			continue;

		uint64_t key[] = { hash_of(chain, stretch.start, stretch.length), stretch.length };
		size_t number = NUMBER_FOR(&numbers, key, sizeof(key), stretches, (struct occurrences){ 0 });
		count_occurrence(&stretches.items[number], stretch);
	}

	struct stretch chosen = widest_covering(chain, stretches.items, stretches.count);
	dictionary_free(&numbers);
	free(stretches.items);
	free(after_latest);
	return chosen;
}

/* Moves the stretch back to where the repetition starts. */
static struct stretch align_left(const struct kernel_chain *chain, struct stretch stretch)
{
	while (stretch.start) {
		size_t earlier = stretch.start - 1;
		if (!same_kind(chain, earlier, earlier + stretch.length) ||
		    !is_available(chain, earlier, stretch.length + 1))
			break;

		stretch.start = earlier;
	}

	return stretch;
}

/* It counts those that start from `from` and before `to`, and do not overlap. */
static size_t count_repeats(const struct kernel_chain *chain, struct stretch pattern, size_t from, size_t to)
{
	size_t count = 0;
	size_t start = from;

	while (start < to) {
		if (repeats_at(chain, pattern, start)) {
			count++;
			start += pattern.length;
		} else {
			start++;
		}
	}

	return count;
}

/* The first and last layer often differ at their edges, so it matters where in the cycle a layer is taken to start. */
static struct stretch best_rotation(const struct kernel_chain *chain, struct stretch pattern)
{
	size_t window = MOST_COMPARISONS / pattern.length;
	size_t from = pattern.start - MIN(pattern.start, window / 2);
	size_t to = MIN(chain->count, from + window);

	struct stretch best = pattern;
	size_t most_repeats = 0;
	for (size_t shift = 0; shift < pattern.length; shift++) {
		struct stretch rotated = { .start = pattern.start + shift, .length = pattern.length };
		if (!is_available(chain, rotated.start, rotated.length))
			break;

		size_t repeats = count_repeats(chain, rotated, from, to);
		if (repeats > most_repeats) {
			most_repeats = repeats;
			best = rotated;
		}
	}

	return best;
}

struct stretch find_repeat(const struct kernel_chain *chain)
{
	struct stretch stretch = commonest_stretch(chain);
	if (!stretch.length || job_cancelled(chain->job))
		return (struct stretch){ 0 };

	return best_rotation(chain, align_left(chain, stretch));
}
