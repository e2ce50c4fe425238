#include "read/host/spells.h"

#include "base/number.h"
#include "base/sort.h"

void add_spell(struct records *records, struct thread_spell spell)
{
	if (spell.start != NONE && spell.end > spell.start)
		VECTOR_PUSH(*writable_thread_spells(records), spell);
}

static int by_thread_and_start(const void *left, const void *right)
{
	const struct thread_spell *a = left;
	const struct thread_spell *b = right;

	return a->thread == b->thread ? compare_integers(a->start, b->start) : compare_integers(a->thread, b->thread);
}

void sort_spells(struct records *records)
{
	thread_spells_vector *spells = writable_thread_spells(records);
	VECTOR_SORT(*spells, by_thread_and_start);

	/* Two files, or events out of order, may tell of the same time. */
	size_t kept = 0;
	EACH(spell, *spells) {
		const struct thread_spell *last = kept ? &spells->items[kept - 1] : NULL;
		if (!last || last->thread != spell->thread || last->end <= spell->start)
			spells->items[kept++] = *spell;
	}
	spells->count = kept;
}

static int by_thread_and_time(const void *left, const void *right)
{
	const struct sampled_moment *a = left;
	const struct sampled_moment *b = right;

	return a->thread == b->thread ? compare_integers(a->time, b->time) : compare_integers(a->thread, b->thread);
}

static int64_t usual_distance(const struct sampled_moment *moments, size_t count)
{
	VECTOR(double) distances = { 0 };
	for (size_t i = 1; i < count; i++)
		if (moments[i].thread == moments[i - 1].thread && moments[i].time > moments[i - 1].time)
			VECTOR_PUSH(distances, (double)(moments[i].time - moments[i - 1].time));

	int64_t usual = distances.count ? (int64_t)lower_median(distances.items, distances.count) : 0;
	free(distances.items);
	return usual;
}

void add_sampled_spells(struct records *records, struct sampled_moment *moments, size_t count)
{
	if (!count)
		return;

	qsort(moments, count, sizeof(*moments), by_thread_and_time);
	int64_t usual = usual_distance(moments, count);

	for (size_t i = 1; i < count; i++) {
		const struct sampled_moment *moment = &moments[i];
		int64_t previous = moment[-1].time;
		if (moment[-1].thread != moment->thread)
			continue;

		/* Samples come a little unevenly, and only a missing one shows that the thread was away. */
		int64_t resumed = moment->time - previous < 2 * usual ? previous : moment->time - usual;
		add_spell(records, (struct thread_spell){ .thread = moment->thread,
							  .start = previous,
							  .end = resumed,
							  .state = THREAD_IS_OFF });
		add_spell(records, (struct thread_spell){ .thread = moment->thread,
							  .start = resumed,
							  .end = moment->time,
							  .state = THREAD_RUNS });
	}

	sort_spells(records);
}
