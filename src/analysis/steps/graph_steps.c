#include "analysis/steps/graph_steps.h"

#include "base/number.h"

static int by_iteration(const void *left, const void *right)
{
	const struct graph_step *a = left;
	const struct graph_step *b = right;

	if (a->device != b->device)
		return compare_integers(a->device, b->device);
	if (a->model != b->model)
		return compare_integers(a->model, b->model);
	return compare_integers(a->iteration, b->iteration);
}

static bool same_model(const struct graph_step *a, const struct graph_step *b)
{
	return a->device == b->device && a->model == b->model;
}

graph_steps_vector ordered_graph_steps(const struct records *records)
{
	graph_steps_vector sorted = { 0 };
	EACH(step, graph_steps_in(records))
		VECTOR_PUSH(sorted, *step);
	VECTOR_SORT(sorted, by_iteration);

	graph_steps_vector distinct = { 0 };
	for (size_t i = 0; i < sorted.count; i++) {
		struct graph_step step = sorted.items[i];
		const struct graph_step *previous = NULL;
		if (i > 0 && same_model(&sorted.items[i - 1], &step))
			previous = &sorted.items[i - 1];

		/* The old layout repeats all iterations in the file of each. */
		if (previous && previous->iteration == step.iteration)
			continue;

		if (step.data_wait == NONE && previous && previous->iteration + 1 == step.iteration)
			step.data_wait = time_between(previous->end, step.forward_start);
		VECTOR_PUSH(distinct, step);
	}

	free(sorted.items);
	return distinct;
}
