#include "analysis/operators/frequency.h"

#include "base/sort.h"
#include "base/text.h"

struct run {
	struct frequency_loss *loss;
	const struct selection *selection;
};

static struct clock_time *clock_for(struct clocks *clocks, struct dictionary *known, const struct track *track,
				    double mhz)
{
	size_t number = NUMBER_FOR(known, &mhz, sizeof(mhz), clocks->list,
				   (struct clock_time){ wide_id(track->device), .mhz = mhz });
	return &clocks->list.items[number];
}

/* A sample holds until the next. */
static void time_clocks(struct clocks *clocks, const struct track *track, const struct records *records)
{
	struct dictionary known = { 0 };
	struct keyed *order = allocate(samples_in(records).count, sizeof(*order));
	size_t count = 0, next = 0;
	EACH(sample, samples_in(records))
		if (text_equal(sample->name, "AI Core Freq") && sample->value > 0 &&
		    (sample->device == NONE || track->device == NO_ID || sample->device == track->device)) {
			order[count++] = (struct keyed){ sample->time, (size_t)(sample - samples_in(records).items) };
			clock_for(clocks, &known, track, sample->value);
		}
	sort_keyed(order, count);
	EACH(each, track->calls) {
		const struct kernel *call = *each;
		const struct signature *signature = track_signature(track, call);
		while (next < count && order[next].key <= call->start + call->duration / 2)
			next++;
		if (!next || signature->class != CLASS_COMPUTE || signature->category == CATEGORY_AI_CPU)
			continue;
		struct clock_time *clock =
			clock_for(clocks, &known, track, samples_in(records).items[order[next - 1].index].value);
		clock->calls++;
		clock->time += track_per_step(track, call, (double)call->duration);
	}
	free(order);
	dictionary_free(&known);
}

struct clocks clocks_of_track(const struct selection *selection, const struct track *track)
{
	struct clocks clocks = { 0 };
	struct records *records = dataset_records(selection->dataset, track->capture, RECORDS_CLOCKS, selection->job);
	if (!records)
		return clocks;
	time_clocks(&clocks, track, records);
	EACH(clock, clock_times_in(records))
		if (clock->device == wide_id(track->device))
			VECTOR_PUSH(clocks.list, *clock);
	records_release(records);
	return clocks;
}

static void reduce(const void *context, const struct track *track, void *summary)
{
	const struct run *run = context;
	struct frequency_loss *own = summary;
	struct clocks clocks = clocks_of_track(run->selection, track);
	*own = (struct frequency_loss){ .rank_count = clocks.list.count > 0,
					.usual_mhz = (double)run->loss->known_mhz };
	EACH(clock, clocks.list)
		own->usual_mhz = MAX(own->usual_mhz, clock->mhz);
	EACH(clock, clocks.list) {
		double drop = 1 - clock->mhz / own->usual_mhz;
		if (!clock->calls || drop <= 0 || drop < run->loss->least_drop)
			continue;
		own->lowest_mhz = own->slowed_calls ? MIN(own->lowest_mhz, clock->mhz) : clock->mhz;
		own->slowed_calls += clock->calls;
		own->lost += clock->time * drop;
	}
	free(clocks.list.items);
}

static void merge(void *context, const struct track *track, void *summary)
{
	struct frequency_loss *loss = ((struct run *)context)->loss, *own = summary;
	loss->rank_count += own->rank_count;
	loss->slowed_calls += own->slowed_calls;
	loss->lost += own->lost;
	if (own->lost > loss->worst_lost) {
		loss->worst_lost = own->lost;
		loss->worst_rank = track->rank;
		loss->usual_mhz = own->usual_mhz;
		loss->lowest_mhz = own->lowest_mhz;
	}
}

bool frequency_loss_find(struct frequency_loss *loss, struct selection *selection)
{
	/* Loaded first, for the sake of the progress bar and the budget. */
	if (!selection_load(selection, RECORDS_CLOCKS) ||
	    !tracks_reduce(selection, &(struct track_reducer){ sizeof(*loss), reduce, merge, true },
			   &(struct run){ loss, selection }))
		return false;
	loss->lost /= (double)MAX(loss->rank_count, 1);
	return loss->rank_count > 0;
}
