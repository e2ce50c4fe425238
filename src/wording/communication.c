#include "wording/communication.h"

#include <inttypes.h>

#include "analysis/communication/call_totals.h"
#include "base/number.h"
#include "base/sort.h"
#include "base/text.h"

enum {
	MOST_LISTED_MEMBERS = 8,
	NOTABLE_STEP_DIVISOR = 20, /* a wait is notable above this part of the step */
};

struct peer_plan peer_plan_with_notes(struct selection *selection)
{
	struct peer_plan plan = plan_peer_waits(selection);
	if (plan.lacks_ranks && plan.holders > plan.chosen)
		notes_add(&selection->table->notes, SEVERITY_INFO, NULL,
			  _("waits for uncaptured ranks are read from %zu of %zu captures; name others directly to "
			    "read theirs"),
			  plan.chosen, plan.holders);

	return plan;
}

const struct links *links_with_notes(struct selection *selection)
{
	const struct links *links = links_of(selection);
	if (links && links->has_unknown_targets)
		notes_add(&selection->table->notes, SEVERITY_WARNING, NULL,
			  _("some links lead to ranks that neither parallel_group_info nor a capture names, and have "
			    "no dst"));

	return links;
}

void note_guessed_matching(struct selection *selection, const struct collectives *collectives)
{
	if (collectives->calls.count && capture_is_gpu(selection->captures.items[0]))
		notes_add(&selection->table->notes, SEVERITY_WARNING, NULL,
			  _("NCCL's kernels name no group, so calls are matched by their order as if all ranks took "
			    "part; SendRecv counts against no rank"));
}

static void add_no_slow_rank(struct buffer *text, const struct collectives *collectives)
{
	if (ranks_were_compared(collectives))
		buffer_add(text, _("No rank here is slow. If communication still is, check the links, and the "
				   "HCCL logs in ~/ascend/log. "));
	else
		buffer_add(text, _("Too few ranks to compare: that needs two of one group and pipeline stage. "));
}

const char *stragglers_caption(struct table *table, const struct stragglers *stragglers)
{
	const struct collectives *collectives = stragglers->collectives;
	struct unblamed_waits waits = sum_unblamed_waits(collectives);
	double notable = collectives->step / NOTABLE_STEP_DIVISOR;
	struct buffer text = { 0 };

	if (waits.between_stages > 0)
		buffer_add(&text, _("Waits between pipeline stages count against no rank; the view stages has them. "));

	bool has_bubble = waits.between_stages > notable;
	if (!any_rank_is_slow(stragglers) && !has_bubble)
		add_no_slow_rank(&text, collectives);

	if (waits.maybe_uncaptured > notable)
		buffer_format(&text,
			      _("%s a step is in calls that are long on every rank here, and may be waits for an "
				"uncaptured one; a trace or database from Level1 would name it. "),
			      duration_text(table, rounded(waits.maybe_uncaptured)));
	if (collectives->ranks.count > collectives->captured_count)
		buffer_add(&text, _("Ranks without times of their own are inferred from Notify_Wait tasks; in a ring, "
				    "such a peer may only be passing on a delay. "));
	if (collectives->ranks_with_steps > collectives->captured_count)
		buffer_format(&text, _("Only %zu of %zu ranks have communication calls. "), collectives->captured_count,
			      collectives->ranks_with_steps);

	if (text.length && ends_with(text.bytes, " "))
		buffer_truncate(&text, text.length - 1);
	return table_take_text(table, &text);
}

void add_rank_label(struct buffer *out, const struct rank *rank)
{
	if (rank->number != NONE)
		buffer_format(out, _("rank %" PRId64), rank->number);
	else if (rank->device != NONE)
		buffer_format(out, _("device %" PRId64), rank->device);
	else
		buffer_add(out, rank->capture->name);
}

static const char *communicator_name(const struct rank_call *rank_call, struct text_pool *pool)
{
	if (rank_call->communicator && rank_call->communicator->name)
		return rank_call->communicator->name;

	int64_t digits = communicator_digits(rank_call->call.name);
	return digits == NONE ? NULL : intern_format(pool, "%03" PRId64, digits);
}

static const char *members_text(const struct communicator *communicator, struct text_pool *pool)
{
	if (!communicator)
		return NULL;

	int64_t *ranks = allocate(communicator->size, sizeof(*ranks));
	for (size_t i = 0; i < communicator->size; i++)
		ranks[i] = communicator->members[i];
	size_t count = sort_distinct(ranks, communicator->size);

	struct buffer text = { 0 };
	add_number_list(&text, ranks, count, MOST_LISTED_MEMBERS);
	const char *interned = intern(pool, text.bytes);

	buffer_free(&text);
	free(ranks);
	return interned;
}

struct communicator_label *label_communicators(const struct collectives *collectives, struct text_pool *pool)
{
	struct communicator_label *labels = allocate(collectives->communicator_count, sizeof(*labels));

	EACH(collective, collectives->list) {
		struct communicator_label *label = &labels[collective->communicator_index];
		if (label->name || label->members)
			continue;

		const struct rank_call *rank_call = shortest_call(collectives, collective);
		label->name = communicator_name(rank_call, pool);
		label->members = members_text(rank_call->communicator, pool);
	}

	return labels;
}
