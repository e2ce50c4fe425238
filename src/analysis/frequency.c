#include "analysis/frequency.h"

#include "base/sort.h"
#include "base/text.h"

struct run {
	struct frequency_loss *loss;
	const struct selection *selection;
};

/* A sample holds until the next. `order` has them by time. */
static void charge_calls(struct frequency_loss *own, const struct track *track, const struct sample *samples,
			 const struct keyed *order, size_t count)
{
	size_t next = 0;
	EACH(each, track->calls) {
		const struct kernel *call = *each;
		while (next < count && order[next].key <= call->start + call->duration / 2)
			next++;
		double mhz = next ? samples[order[next - 1].index].value : own->usual_mhz,
		       drop = 1 - mhz / own->usual_mhz;
		const struct signature *signature = track_signature(track, call);
		if (drop <= 0 || drop < own->least_drop || signature->class != CLASS_COMPUTE ||
		    signature->category == CATEGORY_AI_CPU)
			continue;
		own->lowest_mhz = own->slowed_calls++ ? MIN(own->lowest_mhz, mhz) : mhz;
		own->lost += track_per_step(track, call, (double)call->duration * drop);
	}
}

static void reduce(const void *context, const struct track *track, void *summary)
{
	const struct run *run = context;
	struct frequency_loss *own = summary;
	struct records *records =
		dataset_records(run->selection->dataset, track->capture, RECORDS_SAMPLES, run->selection->job);
	if (!records)
		return;
	*own = (struct frequency_loss){ run->loss->least_drop, .usual_mhz = (double)run->loss->known_mhz };
	struct keyed *order = allocate(records->samples.count, sizeof(*order));
	size_t count = 0;
	EACH(sample, records->samples)
		if (text_equal(sample->name, "AI Core Freq") && sample->value > 0 &&
		    (sample->device == NONE || track->device == NO_ID || sample->device == track->device)) {
			order[count++] = (struct keyed){ sample->time, (size_t)(sample - records->samples.items) };
			own->usual_mhz = MAX(own->usual_mhz, sample->value);
		}
	sort_keyed(order, count);
	own->rank_count = count > 0;
	if (count)
		charge_calls(own, track, records->samples.items, order, count);
	free(order);
	records_release(records);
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
	if (!selection_load(selection, RECORDS_SAMPLES) ||
	    !tracks_reduce(selection, &(struct track_reducer){ sizeof(*loss), reduce, merge },
			   &(struct run){ loss, selection }))
		return false;
	loss->lost /= (double)MAX(loss->rank_count, 1);
	return loss->rank_count > 0;
}
