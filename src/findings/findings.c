#include <math.h>

#include "analysis/steps/splits.h"
#include "base/sort.h"
#include "base/text.h"
#include "findings/inquiry.h"

static void measure_step(struct inquiry *inquiry)
{
	struct selection fork = selection_fork(inquiry->selection);
	struct splits splits = { .by_iteration = true };
	selection_keep_newest(&fork, RECORDS_STEPS);
	bool known = splits_collect(&splits, &fork, GRAIN_DEVICE);
	for (enum part part = 0; part < PART_COUNT; part++) {
		inquiry->parts[part] = known ? 0 : NAN;
		EACH(split, splits.list)
			inquiry->parts[part] +=
				(double)split->sum.parts[part] / (double)split->step_count / (double)splits.list.count;
		inquiry->findings->step += inquiry->parts[part];
	}
	free(splits.list.items);
	selection_join(inquiry->selection, &fork);
}

static void sort_by_stake(struct findings *findings)
{
	size_t count = findings->list.count;
	struct keyed *order = allocate(count, sizeof(*order));

	for (size_t i = 0; i < count; i++) {
		double stake = findings->list.items[i].stake;
		order[i] = (struct keyed){ isfinite(stake) ? -llround(stake) : 1, i };
	}
	sort_keyed(order, count);
	VECTOR_REORDER(findings->list, order);
	free(order);
}

/* A note for each thing lacked. Returns how many rules ran. */
static size_t note_attempts(const struct findings *findings, struct table *table)
{
	struct dictionary noted = { 0 };
	size_t ran = 0;
	EACH(attempt, findings->attempts) {
		ran += !attempt->lacks;
		if (!attempt->lacks || attempt->optional || findings->provisional ||
		    !dictionary_add_new(&noted, &attempt->lacks, sizeof(attempt->lacks)))
			continue;
		struct buffer ids = { 0 };
		EACH(other, findings->attempts)
			if (other->lacks == attempt->lacks) {
				buffer_separate(&ids, ", ");
				buffer_add(&ids, other->id);
			}
		notes_add(&table->notes, SEVERITY_INFO, NULL, _("not checked: %s. That needs %s"), ids.bytes,
			  attempt->lacks);
		buffer_free(&ids);
	}
	dictionary_free(&noted);
	return ran;
}

bool findings_seek(struct findings *findings, struct selection *selection, const struct rules *rules,
		   const struct chip *chip, bool accepts_provisional)
{
	struct inquiry inquiry = { findings, selection, rules, chip, accepts_provisional };
	if (selection->captures.items[0]->family == FAMILY_KERNEL) {
		find_kernel_faults(&inquiry);
	} else {
		measure_step(&inquiry);
		find_serving_faults(&inquiry);
		find_compute_faults(&inquiry);
		find_communication_faults(&inquiry);
		find_host_faults(&inquiry);
		find_cpu_faults(&inquiry);
		find_memory_faults(&inquiry);
	}
	bool for_ascend = false;
	EACH(finding, findings->list)
		for_ascend |= contains_any(finding->advice, "npu. npu_ npu- ascend hccl hccn CPU_AFFINITY");
	if (for_ascend && capture_is_gpu(selection->captures.items[0]))
		notes_add(&selection->table->notes, SEVERITY_INFO, NULL,
			  _("this is a GPU capture, and some advice names Ascend's settings"));
	dictionary_free(&inquiry.late_hosts);
	sort_by_stake(findings);
	if (note_attempts(findings, selection->table) || findings->provisional)
		return true;
	if (selection->table->deferred_bytes)
		refuse_unread(selection->table);
	else
		table_fail(selection->table, OUTCOME_NO_DATA, _("No rule has the data that it needs."));
	return false;
}

void findings_free(struct findings *findings)
{
	free(findings->list.items);
	free(findings->attempts.items);
}
