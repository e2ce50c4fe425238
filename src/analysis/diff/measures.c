#include "analysis/diff/measures.h"

#include <math.h>
#include <string.h>

#include "base/text.h"

struct measure unknown_measure(const char *key)
{
	return (struct measure){
		.key = key,
		.time = NAN,
		.calls = NAN,
		.share_pct = NAN,
		.deviation = NAN,
		.value = NAN,
		.value_count = 1,
	};
}

void measures_add(struct measures *measures, struct measure measure)
{
	size_t count_before = measures->list.count;
	char *lowered = in_lower_case(measure.key);
	size_t number = NUMBER_FOR(&measures->keys, lowered, strlen(lowered), measures->list, measure);
	free(lowered);
	if (number == count_before)
		return;

	struct measure *sum = &measures->list.items[number];
	sum->time += measure.time;
	sum->calls += measure.calls;
	sum->share_pct += measure.share_pct;

	sum->value_count++;
	sum->value += (measure.value - sum->value) / (double)sum->value_count;
}

/* The key's place in the list, or NOT_FOUND. */
static size_t number_of(const struct measures *measures, const char *key)
{
	char *lowered = in_lower_case(key);
	size_t number = dictionary_find(&measures->keys, lowered, strlen(lowered));

	free(lowered);
	return number;
}

const struct measure *measures_find(const struct measures *measures, const char *key)
{
	size_t number = number_of(measures, key);
	return number == NOT_FOUND ? NULL : &measures->list.items[number];
}

/* The sums over one key's totals by step. */
struct step_sums {
	double times, squares;
};

/* A key's totals by step, with 0 for a step that lacks it, vary by the same share as its time per step and rank. */
static double deviation_of(const struct measure *measure, struct step_sums sums, double step_count)
{
	double mean = sums.times / step_count;
	double variance = fmax(sums.squares - step_count * mean * mean, 0) / (step_count - 1);
	return measure->time * sqrt(variance) / mean;
}

void measures_set_deviations(struct measures *measures, const struct step_total *totals, size_t count)
{
	struct step_sums *sums = allocate(measures->list.count, sizeof(*sums));
	struct dictionary steps = { 0 };

	for (size_t i = 0; i < count; i++) {
		const struct step_total *total = &totals[i];
		size_t number = number_of(measures, total->key);
		if (number == NOT_FOUND)
			continue;

		dictionary_add(&steps, &total->step, sizeof(total->step));
		sums[number].times += total->time;
		sums[number].squares += total->time * total->time;
	}

	if (steps.keys.count > 1)
		for (size_t i = 0; i < measures->list.count; i++) {
			struct measure *measure = &measures->list.items[i];
			measure->deviation = deviation_of(measure, sums[i], (double)steps.keys.count);
		}

	dictionary_free(&steps);
	free(sums);
}

void measures_free(struct measures *measures)
{
	dictionary_free(&measures->keys);
	free(measures->list.items);
}
