#include "view/overview/diff_side.h"

#include <math.h>
#include <string.h>

#include "analysis/kernel/cores.h"
#include "analysis/operators/pivot.h"
#include "base/path.h"
#include "base/text.h"
#include "model/splits.h"

const struct measure *measure_of(const struct measures *measures, const char *key)
{
	char *folded = in_lower_case(key);
	size_t number = dictionary_find(&measures->known, folded, strlen(folded));
	free(folded);
	return number < measures->list.count ? &measures->list.items[number] : NULL;
}

/* Those of one key add up. */
static void add_measure(struct measures *measures, struct measure measure)
{
	char *folded = in_lower_case(measure.key);
	size_t number = dictionary_add(&measures->known, folded, strlen(folded));
	free(folded);
	if (!measures->list.items || number == measures->list.count) {
		VECTOR_PUSH(measures->list, measure);
		return;
	}
	measures->list.items[number].time += measure.time;
	measures->list.items[number].calls += measure.calls;
	measures->list.items[number].share_pct += measure.share_pct;
}

void measures_free(struct measures *measures)
{
	dictionary_free(&measures->known);
	free(measures->list.items);
}

/* Each rank's mean counts the same, and the deviation is of its steps from that. */
static void measure_parts(struct side *side, const struct splits *splits, struct measures *step)
{
	const struct split *list = splits->list.items;
	double means[PART_COUNT] = { 0 }, squares[PART_COUNT] = { 0 }, ranks = 0;
	for (size_t first = 0, end = 0; first < splits->list.count; first = end, ranks++) {
		while (end < splits->list.count && list[end].capture == list[first].capture &&
		       list[end].sum.rank == list[first].sum.rank && list[end].sum.device == list[first].sum.device)
			end++;
		for (enum part part = 0; part < PART_COUNT; part++) {
			double mean = 0;
			for (size_t i = first; i < end; i++)
				mean += (double)list[i].sum.parts[part] / (double)(end - first);
			for (size_t i = first; i < end; i++)
				squares[part] += pow((double)list[i].sum.parts[part] - mean, 2);
			means[part] += mean;
		}
		side->marked |= list[first].sum.id != NONE;
	}
	side->steps = (double)splits->list.count;
	side->step = (means[PART_COMPUTING] + means[PART_COMMUNICATION] + means[PART_FREE]) / ranks;
	for (enum part part = 0; part < PART_COUNT; part++)
		add_measure(step, (struct measure){ part_name(part), NULL, means[part] / ranks, NAN,
						    100 * means[part] / ranks / side->step,
						    side->steps > ranks ? sqrt(squares[part] / (side->steps - ranks)) :
									  NAN });
}

static void examine_job(struct side *side, struct selection *selection, struct measures *step)
{
	struct selection steps = selection_fork(selection), kernels = selection_fork(selection);
	struct splits splits = { .by_iteration = true };
	selection_keep_newest(&steps, RECORDS_STEPS);
	if (splits_collect(&splits, &steps, GRAIN_STEP))
		measure_parts(side, &splits, step);
	const struct pivot *pivot = pivot_of(&kernels, (struct pivot_request){ .keys = "type" });
	for (size_t i = 0; pivot && i < pivot->groups.count; i++) {
		const char *const *texts = pivot->groups.items[i].example.texts;
		side->typed |= texts[SIGNATURE_TYPE] != texts[SIGNATURE_NAME];
		side->shaped |= texts[SIGNATURE_SHAPES] != NULL;
	}
	analysis_release(pivot);
	free(splits.list.items);
	selection_join(selection, &steps);
	selection_join(selection, &kernels);
}

static void examine_kernel(struct side *side, struct selection *selection, struct measures *step)
{
	struct selection fork = selection_fork(selection);
	struct cores cores = { 0 };
	if (cores_collect(&cores, &fork) && !isnan(side->step = slowest_core(&cores)->duration))
		add_measure(step, (struct measure){ "duration", NULL, side->step, NAN, 100, NAN });
	cores_free(&cores);
	selection_join(selection, &fork);
}

bool side_open(struct side *side, struct measures *step)
{
	struct selection selection = { side->context.dataset, &side->scope, side->job, table_new(SHAPE_ROWS) };
	bool open = selection_open(&selection);
	side->step = side->steps = NAN;
	if (open) {
		side->family = selection.captures.items[0]->family;
		side->gpu = capture_is_gpu(selection.captures.items[0]);
	} else {
		table_fail(side->table, selection.table->outcome, _("%s: %s"), side->name, selection.table->problem);
	}
	if (open && side->family != FAMILY_HOST)
		(side->family == FAMILY_JOB ? examine_job : examine_kernel)(side, &selection, step);
	notes_append_warnings(&side->table->notes, &selection.table->notes);
	table_release(selection.table);
	selection_close(&selection);
	return open;
}

/* A source line goes by its file's name, since two builds seldom lie in one directory. */
static const char *key_of(const struct side *side, const struct gauge *gauge, const struct table *table, size_t row)
{
	struct buffer key = { 0 };
	const char *list = gauge->keys, *item;
	for (size_t length; (length = next_item(&list, &item));) {
		const char *id = intern_bytes(side->context.dataset->pool, item, length),
			   *text = table_text_at(table, row, id);
		buffer_format(&key, "%s%s", key.length && text ? " " : "",
			      !text		     ? "" :
			      text_equal(id, "code") ? path_name(text) :
						       text);
	}
	const char *kept = intern(side->context.dataset->pool, buffer_text(&key));
	buffer_free(&key);
	return kept;
}

static double number_at(const struct table *table, size_t row, const char *id)
{
	int64_t number = id ? table_integer_at(table, row, id) : NONE;
	return number == NONE ? NAN : (double)number;
}

static struct result ask(const struct side *side, const struct gauge *gauge, bool by_step)
{
	const char *keys = by_step ? intern_format(side->context.dataset->pool, "%s,step", gauge->keys) : gauge->keys;
	struct result result =
		query_run(&(struct query){ gauge->view, side->scope, .group_by = gauge->view->keys ? keys : NULL },
			  &side->context, side->job);
	notes_append_warnings(&side->table->notes, &result.table->notes);
	return result;
}

/* A key's totals by step, with 0 for a step that lacks it, vary by the same share as its time per step and rank. */
static void measure_deviations(const struct side *side, const struct gauge *gauge, struct measures *measures)
{
	struct result result = ask(side, gauge, true);
	struct dictionary steps = { 0 };
	double(*sums)[2] = allocate(measures->list.count, sizeof(*sums));
	for (size_t row = 0; row < result.rows.count; row++) {
		int64_t step = table_integer_at(result.table, row, "step");
		const struct measure *measure =
			step == NONE ? NULL : measure_of(measures, key_of(side, gauge, result.table, row));
		if (!measure)
			continue;
		double total = number_at(result.table, row, "total_us");
		dictionary_add(&steps, &step, sizeof(step));
		sums[measure - measures->list.items][0] += total;
		sums[measure - measures->list.items][1] += total * total;
	}
	double count = (double)steps.keys.count;
	EACH(measure, measures->list) {
		const double *sum = sums[measure - measures->list.items];
		double mean = sum[0] / count;
		if (count > 1)
			measure->deviation =
				measure->time * sqrt(fmax(sum[1] - count * mean * mean, 0) / (count - 1)) / mean;
	}
	free(sums);
	dictionary_free(&steps);
	result_free(&result);
}

bool side_measure(const struct side *side, const struct gauge *gauge, struct measures *measures)
{
	struct result result = ask(side, gauge, false);
	const struct table *table = result.table;
	double divisor = gauge->summed ? side->steps : 1;
	bool measured = result_outcome(&result) == OUTCOME_DONE && !isnan(divisor) &&
			!(gauge->summed && (side->scope.steps || side->scope.phase));
	for (size_t row = 0; measured && row < result.rows.count; row++) {
		double time = number_at(table, row, gauge->time) / divisor, total = number_at(table, row, "total_us");
		double share = gauge->time ? 100 * time / side->step : table_real_at(table, row, "self_pct");
		if (!isnan(time) || !isnan(share))
			add_measure(measures,
				    (struct measure){
					    key_of(side, gauge, table, row),
					    intern(side->context.dataset->pool, table_text_at(table, row, "type")),
					    time, number_at(table, row, "calls") * (isnan(total) ? 1 : time / total),
					    share, NAN });
	}
	result_free(&result);
	if (measured && gauge->stepped && side->marked)
		measure_deviations(side, gauge, measures);
	return measured;
}
