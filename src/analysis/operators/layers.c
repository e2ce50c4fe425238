#include "analysis/operators/layers.h"

#include "base/sort.h"
#include "model/calls/tracks.h"
#include "model/sources.h"

enum { BLOCK_LIMIT = 6, LEAST_KERNELS = 3, LEAST_LAYERS = 2, LEAST_SHARE_PCT = 2 };

#define HASH_BASE UINT64_C(0x9e3779b97f4a7c15)

struct item {
	const struct kernel *call;
	int64_t gap; /* idle before it */
	uint32_t token; /* its type and phase */
	uint32_t taken; /* how many before it are in a block already */
	bool in_block;
};

/* The compute kernels, with hashes of each prefix so that any stretch has its own at once. */
struct text {
	const struct track *track;
	struct item *items; /* and one more at the end */
	size_t count;
	uint64_t *prefixes, *powers;
};

struct stretch {
	size_t start, length;
};

static uint64_t hash_of(const struct text *text, struct stretch stretch)
{
	return text->prefixes[stretch.start + stretch.length] -
	       text->prefixes[stretch.start] * text->powers[stretch.length];
}

static bool is_open(const struct text *text, struct stretch stretch)
{
	const struct item *first = &text->items[stretch.start];
	return stretch.start + stretch.length <= text->count && first->taken == first[stretch.length].taken &&
	       first->call->step == first[stretch.length - 1].call->step;
}

static struct text text_of(const struct track *track)
{
	size_t room = track->calls.count + 1;
	struct text text = { track, allocate(room, sizeof(struct item)), 0, allocate(room, sizeof(uint64_t)),
			     allocate(room, sizeof(uint64_t)) };
	struct dictionary tokens = { 0 };
	int64_t end = track->calls.items[0]->start;
	text.powers[0] = 1;
	EACH(each, track->calls) {
		const struct signature *signature = track_signature(track, *each);
		int64_t key[] = { (intptr_t)signature->texts[SIGNATURE_TYPE], kernel_phase(track->records, *each) },
			gap = MAX((*each)->start - end, 0);
		end = MAX(end, (*each)->start + (*each)->duration);
		if (signature->class != CLASS_COMPUTE || (track->marked && (*each)->step == NO_ID))
			continue;
		struct item item = text.items[text.count] =
			(struct item){ *each, gap, (uint32_t)dictionary_add(&tokens, key, sizeof(key)) };
		text.prefixes[text.count + 1] =
			text.prefixes[text.count] * HASH_BASE +
			(item.token + 1) * UINT64_C(0xbf58476d1ce4e5b9) % UINT64_C(0xfffffffffffffc5);
		text.powers[text.count + 1] = text.powers[text.count] * HASH_BASE;
		text.count++;
	}
	dictionary_free(&tokens);
	return text;
}

/* With two layers there is one stretch between like kernels, and those on either side must make up the other. */
static bool is_doubled(const struct text *text, struct stretch stretch)
{
	const struct item *first = &text->items[stretch.start], *second = first + stretch.length;
	size_t left = 0, right = 0;
	while (left < stretch.start && left < stretch.length && (first - left - 1)->token == (second - left - 1)->token)
		left++;
	while (right < stretch.length && second + right < text->items + text->count &&
	       first[right].token == second[right].token)
		right++;
	return left + right >= stretch.length;
}

struct tally_of_stretch {
	struct stretch best; /* the start of its longest run */
	size_t count, run, longest, last_end;
};

/* Of the stretches from one kernel to the next of its type, the one that covers most; at the start of its longest run.
 */
static struct stretch commonest_stretch(const struct text *text)
{
	struct dictionary known = { 0 };
	VECTOR(struct tally_of_stretch) tallies = { 0 };
	size_t *previous = allocate(text->count, sizeof(*previous)), most = 0;
	struct stretch chosen = { 0 };
	for (size_t i = 0; i < text->count; i++) {
		size_t *seen = &previous[text->items[i].token];
		struct stretch stretch = { *seen - 1, i + 1 - *seen };
		bool usable = *seen && stretch.length >= LEAST_KERNELS &&
			      is_open(text, (struct stretch){ stretch.start, stretch.length + 1 });
		*seen = i + 1;
		if (!usable)
			continue;
		size_t number = NUMBER_FOR(&known, ((uint64_t[]){ hash_of(text, stretch), stretch.length }),
					   2 * sizeof(uint64_t), tallies, (struct tally_of_stretch){ 0 });
		struct tally_of_stretch *tally = &tallies.items[number];
		tally->count++;
		tally->run = tally->last_end == stretch.start ? tally->run + 1 : 1;
		tally->last_end = i;
		if (tally->run > tally->longest)
			tally->best =
				(struct stretch){ i - (tally->longest = tally->run) * stretch.length, stretch.length };
	}
	EACH(tally, tallies)
		if (tally->count * tally->best.length > most && (tally->longest > 1 || is_doubled(text, tally->best))) {
			most = tally->count * tally->best.length;
			chosen = tally->best;
		}
	dictionary_free(&known);
	free(tallies.items);
	free(previous);
	return chosen;
}

/* A layer starts where the repetition does. */
static struct stretch align_left(const struct text *text, struct stretch stretch)
{
	while (stretch.start &&
	       text->items[stretch.start - 1].token == text->items[stretch.start - 1 + stretch.length].token &&
	       is_open(text, (struct stretch){ stretch.start - 1, stretch.length + 1 }))
		stretch.start--;
	return stretch;
}

/* The first and last layer often differ at their edges, so it matters where in the cycle a layer is taken to start. */
static struct stretch best_rotation(const struct text *text, struct stretch pattern)
{
	enum { WORK_LIMIT = 4000000 };
	size_t from = pattern.start - MIN(pattern.start, WORK_LIMIT / pattern.length / 2),
	       to = MIN(text->count, from + WORK_LIMIT / pattern.length), most = 0;
	struct stretch best = pattern;
	for (struct stretch turned = pattern; turned.start < pattern.start + pattern.length && is_open(text, turned);
	     turned.start++) {
		size_t count = 0;
		for (size_t at = from; at < to; at++)
			if (is_open(text, (struct stretch){ at, turned.length }) &&
			    hash_of(text, (struct stretch){ at, turned.length }) == hash_of(text, turned)) {
				count++;
				at += turned.length - 1;
			}
		best = count > most ? turned : best;
		most = MAX(most, count);
	}
	return best;
}

static void add_layer(struct layer_block *block, const struct text *text, size_t start, size_t place)
{
	struct item *items = &text->items[start];
	const struct kernel *last = items[block->kernels.count - 1].call;
	if (!block->places.items || place == block->places.count)
		VECTOR_PUSH(block->places, (struct layer_place){ 0 });
	block->count++;
	block->places.items[place].count++;
	block->places.items[place].length += (double)(last->start + last->duration - items->call->start + items->gap);
	for (size_t i = 0; i < block->kernels.count; i++) {
		block->kernels.items[i].time += (double)items[i].call->duration;
		block->kernels.items[i].gap += (double)items[i].gap;
		items[i].in_block = true;
	}
}

static struct layer_block fold(const struct text *text, struct stretch pattern)
{
	struct layer_block block = { kernel_phase(text->track->records, text->items[pattern.start].call) };
	uint64_t hash = hash_of(text, pattern);
	for (size_t i = 0; i < pattern.length; i++)
		VECTOR_PUSH(block.kernels, (struct layer_kernel){ *track_signature(
						   text->track, text->items[pattern.start + i].call) });
	int64_t run = 0;
	for (size_t at = 0, place = 0, last_end = 0; at < text->count; at++) {
		struct stretch here = { at, pattern.length };
		if (!is_open(text, here) || hash_of(text, here) != hash)
			continue;
		place = last_end && text->items[last_end - 1].call->step == text->items[at].call->step ? place + 1 : 0;
		run = place && last_end == at ? run + 1 : 1;
		block.run = MAX(block.run, run);
		add_layer(&block, text, at, place);
		last_end = at + pattern.length;
		at = last_end - 1;
	}
	for (size_t i = 0; i < text->count; i++)
		text->items[i + 1].taken = text->items[i].taken + text->items[i].in_block;
	return block;
}

static void merge(void *context, const struct track *track, void *summary)
{
	struct layers *layers = context;
	(void)summary;
	if (layers->blocks.count)
		return;
	struct text text = text_of(track);
	double all = 0;
	for (size_t i = 0; i < text.count; i++)
		all += (double)text.items[i].call->duration;
	layers->rank = track->rank;
	for (int attempt = 0; attempt < BLOCK_LIMIT; attempt++) {
		struct stretch pattern = commonest_stretch(&text);
		if (!pattern.length)
			break;
		struct layer_block block = fold(&text, best_rotation(&text, align_left(&text, pattern)));
		double time = 0;
		EACH(kernel, block.kernels)
			time += kernel->time;
		if (block.run >= LEAST_LAYERS && 100 * time >= LEAST_SHARE_PCT * all) {
			VECTOR_PUSH(layers->blocks, block);
		} else {
			free(block.kernels.items);
			free(block.places.items);
		}
	}
	free(text.items);
	free(text.prefixes);
	free(text.powers);
}

bool layers_find(struct layers *layers, struct selection *selection)
{
	selection_keep_newest(selection, RECORDS_KERNELS);
	size_t first = 0;
	while (first + 1 < selection->captures.count && !source_size(selection->captures.items[first], RECORDS_KERNELS))
		first++;
	selection->captures.items[0] = selection->captures.items[first];
	selection->captures.count = 1;
	return tracks_reduce(selection, &(struct track_reducer){ 1, NULL, merge }, layers);
}

void layers_free(struct layers *layers)
{
	EACH(block, layers->blocks) {
		free(block->kernels.items);
		free(block->places.items);
	}
	free(layers->blocks.items);
}
