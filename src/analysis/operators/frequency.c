#include "analysis/operators/frequency.h"

#include <math.h>

#include "base/sort.h"
#include "base/text.h"

struct frequency_walk {
	struct frequency_loss *loss;
	const struct selection *selection;
	struct frequency_options options;
};

/* What one track loses. */
struct track_loss {
	bool has_samples;
	int64_t slowed_calls;
	double lost; /* ns per step */
	double usual_mhz, lowest_mhz;
};

static struct clock_time *clock_for(struct clocks *clocks, struct dictionary *numbers, const struct track *track,
				    double mhz)
{
	struct clock_time unused = { .device = wide_id(track->device), .mhz = mhz };
	size_t number = NUMBER_FOR(numbers, &mhz, sizeof(mhz), clocks->list, unused);
	return &clocks->list.items[number];
}

static bool samples_core_clock(const struct sample *sample, const struct track *track)
{
	if (!starts_with(sample->name, "AI Core Freq") || !(sample->value > 0))
		return false;

	return sample->device == NONE || track->device == NO_ID || sample->device == track->device;
}

/* A sample holds until its die's next. A call spreads over both dies, and runs at the lower clock at its middle. */
static void time_clocks(struct clocks *clocks, const struct track *track, const struct records *records)
{
	samples_vector samples = samples_in(records);
	struct dictionary numbers = { 0 };
	struct keyed *by_time = allocate(samples.count, sizeof(*by_time));
	size_t count = 0;

	for (size_t i = 0; i < samples.count; i++) {
		if (!samples_core_clock(&samples.items[i], track))
			continue;

		by_time[count++] = (struct keyed){ .key = samples.items[i].time, .index = i };
		clock_for(clocks, &numbers, track, samples.items[i].value);
	}
	sort_keyed(by_time, count);

	size_t passed = 0;
	double die_mhz[] = { NAN, NAN };
	EACH(each, track->calls) {
		const struct kernel *call = *each;
		while (passed < count && by_time[passed].key <= call->start + call->duration / 2) {
			const struct sample *sample = &samples.items[by_time[passed++].index];
			die_mhz[ends_with(sample->name, "Die 1")] = sample->value;
		}

		const struct signature *signature = track_signature(track, call);
		if (!passed || signature->class != CLASS_COMPUTE || signature->category == CATEGORY_AI_CPU)
			continue;

		struct clock_time *clock = clock_for(clocks, &numbers, track, fmin(die_mhz[0], die_mhz[1]));
		clock->calls++;
		clock->time += track_per_step(track, call, (double)call->duration);
	}

	free(by_time);
	dictionary_free(&numbers);
}

struct clocks clocks_of_track(const struct selection *selection, const struct track *track)
{
	struct clocks clocks = { 0 };
	struct records *records = dataset_records(selection->dataset, track->capture, RECORDS_CLOCKS, selection->job);
	if (!records)
		return clocks;

	time_clocks(&clocks, track, records);

	/* A digest has the sums in place of the samples. */
	EACH(clock, clock_times_in(records))
		if (clock->device == wide_id(track->device))
			VECTOR_PUSH(clocks.list, *clock);

	records_release(records);
	return clocks;
}

static void find_track_loss(const void *context, const struct track *track, void *summary)
{
	const struct frequency_walk *walk = context;
	struct track_loss *loss = summary;
	struct clocks clocks = clocks_of_track(walk->selection, track);

	loss->has_samples = clocks.list.count > 0;
	loss->usual_mhz = (double)walk->options.known_mhz;
	EACH(clock, clocks.list)
		loss->usual_mhz = MAX(loss->usual_mhz, clock->mhz);

	EACH(clock, clocks.list) {
		double drop = 1 - clock->mhz / loss->usual_mhz;
		if (!clock->calls || drop <= 0 || drop < walk->options.least_drop)
			continue;

		if (!loss->slowed_calls || clock->mhz < loss->lowest_mhz)
			loss->lowest_mhz = clock->mhz;
		loss->slowed_calls += clock->calls;
		loss->lost += clock->time * drop;
	}

	free(clocks.list.items);
}

static void merge_track_loss(void *context, const struct track *track, void *summary)
{
	const struct frequency_walk *walk = context;
	const struct track_loss *of_track = summary;
	struct frequency_loss *loss = walk->loss;
	if (!of_track->has_samples)
		return;

	struct rank_frequency_loss of_rank = {
		.rank = track->rank,
		.lost = of_track->lost,
		.usual_mhz = of_track->usual_mhz,
		.lowest_mhz = of_track->lowest_mhz,
	};
	VECTOR_PUSH(loss->ranks, of_rank);
	loss->slowed_calls += of_track->slowed_calls;
	loss->lost += of_track->lost;

	if (of_rank.lost > loss->worst.lost)
		loss->worst = of_rank;
}

bool frequency_loss_find(struct frequency_loss *loss, struct selection *selection, struct frequency_options options)
{
	static const struct track_reducer reducer = {
		.summary_size = sizeof(struct track_loss),
		.reduce = find_track_loss,
		.merge = merge_track_loss,
		.takes_totals = true,
	};
	struct frequency_walk walk = { .loss = loss, .selection = selection, .options = options };
	*loss = (struct frequency_loss){ 0 };

	/* The clocks are loaded first, for the sake of the progress bar and the budget. */
	if (!selection_load(selection, RECORDS_CLOCKS) || !tracks_reduce(selection, &reducer, &walk))
		return false;

	loss->lost /= (double)MAX(loss->ranks.count, 1);
	return loss->ranks.count > 0;
}
