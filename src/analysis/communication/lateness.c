#include "analysis/communication/lateness.h"

#include <math.h>

#include "analysis/operators/tensors.h"
#include "records/call_order.h"

/* Work that is this many times the others' is more than noise. */
#define TELLING_RATIO 1.08

/* A step with this many times the others' elements or kernel time has more. Up to the second, it has the same. */
#define LARGER_STEP_RATIO 1.02
#define SAME_STEP_RATIO 1.001

/* A rank is late throughout if it is among the last in this share of a communicator's waiting for one reason. */
#define LASTING_SHARE 0.6

/* Ranks that arrive within this share of the others' wait from the last one came late together. */
#define TOGETHER 0.25

/* The work before each call */

static struct work_amount unit_work_of(const struct signature *signature)
{
	if (signature->class != CLASS_COMPUTE || signature->category == CATEGORY_FUSED_COMMUNICATION)
		return (struct work_amount){ 0 };

	struct tensors tensors;
	tensors_parse(&tensors, signature);

	/* A weight has the same size whatever the batch, so the output stands for the work where it is known. */
	const struct tensor *sized = tensors.outputs[0].rank ? &tensors.outputs[0] : &tensors.inputs[0];
	return (struct work_amount){
		.time = 1,
		.in_experts = runs_experts(signature),
		.in_attention = signature->category == CATEGORY_ATTENTION ? 1.0F : 0.0F,
		.elements = sized->rank ? (float)sized->elements : 0.0F,
	};
}

void measure_work_before(struct rank_call *calls, size_t count, const struct records *kernels, int64_t device)
{
	signatures_vector signatures = signatures_in(kernels);
	struct work_amount *units = allocate(signatures.count, sizeof(*units));
	for (size_t i = 0; i < signatures.count; i++)
		units[i] = unit_work_of(&signatures.items[i]);

	kernel_list ordered = { 0 };
	EACH(kernel, kernels_in(kernels)) {
		bool on_device = device == NONE || kernel->device == NO_ID || kernel->device == device;
		if (on_device && kernel->start != NONE && units[kernel->signature].time > 0)
			VECTOR_PUSH(ordered, kernel);
	}
	sort_by_device_and_start(&ordered);

	size_t next = 0;
	for (size_t i = 0; i < count && ordered.count; i++) {
		struct work_amount *work = &calls[i].work_before;
		calls[i].has_work_before = true;

		for (; next < ordered.count && ordered.items[next]->start < calls[i].call.start; next++) {
			const struct work_amount *unit = &units[ordered.items[next]->signature];
			float time = (float)ordered.items[next]->duration;
			work->time += time;
			work->in_experts += unit->in_experts * time;
			work->in_attention += unit->in_attention * time;
			work->elements += unit->elements;
		}
	}

	free(ordered.items);
	free(units);
}

/* Stretches */

/* What a rank did since its communicator's ranks were last level. Times are ns. */
struct stretch_work {
	double time, in_experts, in_attention, elements;
	double communicating;
	double overlapped; /* in its calls, those at both ends included */

	/* These are of the whole step in which the stretch ends. */
	double step_time, step_elements;
};

static void add_work(struct stretch_work *sum, const struct stretch_work *more, double weight)
{
	sum->time += weight * more->time;
	sum->in_experts += weight * more->in_experts;
	sum->in_attention += weight * more->in_attention;
	sum->elements += weight * more->elements;
	sum->communicating += weight * more->communicating;
	sum->overlapped += weight * more->overlapped;
	sum->step_time += weight * more->step_time;
	sum->step_elements += weight * more->step_elements;
}

/* A call that the ranks' computing hides holds none of them up, so the late one stays as late. */
static bool levels_ranks(const struct collectives *collectives, const struct collective *collective)
{
	const struct rank_call *first = longest_call(collectives, collective);

	return 2 * first->cost >= first->call.duration;
}

/* Sets the stretch of each of the rank's calls. `at_level` has room for each communicator. */
static void measure_stretches(struct stretch_work *stretches, const struct collectives *collectives,
			      const struct rank *rank, struct stretch_work *at_level)
{
	const struct rank_call *calls = collectives->calls.items;
	size_t end = rank->first_call + rank->call_count;
	for (size_t i = rank->first_call; i < end; i++)
		at_level[collective_of(collectives, &calls[i])->communicator_index] = (struct stretch_work){ 0 };

	struct stretch_work so_far = { 0 };
	for (size_t i = rank->first_call; i < end; i++) {
		const struct collective *collective = collective_of(collectives, &calls[i]);
		const struct work_amount *work = &calls[i].work_before;
		so_far.time += work->time;
		so_far.in_experts += work->in_experts;
		so_far.in_attention += work->in_attention;
		so_far.elements += work->elements;

		double overlapped = (double)MAX(calls[i].overlapped, 0);
		stretches[i] = so_far;
		stretches[i].overlapped += overlapped;
		add_work(&stretches[i], &at_level[collective->communicator_index], -1);

		so_far.communicating += (double)calls[i].cost;
		if (levels_ranks(collectives, collective))
			at_level[collective->communicator_index] = so_far;
		so_far.overlapped += overlapped;
	}
}

/* Gives the stretch of each of the rank's calls the sums of its step. Unmarked calls count as one step. */
static void measure_steps(struct stretch_work *stretches, const struct collectives *collectives,
			  const struct rank *rank)
{
	const struct rank_call *calls = collectives->calls.items;
	size_t limit = rank->first_call + rank->call_count;

	for (size_t first = rank->first_call, end = first; first < limit; first = end) {
		double time = 0;
		double elements = 0;
		for (; end < limit && calls[end].marked_step == calls[first].marked_step; end++) {
			time += calls[end].work_before.time;
			elements += calls[end].work_before.elements;
		}

		for (size_t i = first; i < end; i++) {
			stretches[i].step_time = time;
			stretches[i].step_elements = elements;
		}
	}
}

/* Reasons */

struct verdict_on_call {
	enum lateness_reason reason;
	double ratio; /* of the last rank's time in that work to the others' */
	double lost; /* ns per step and rank */
	size_t late_count;
};

/* Beside computing, a call starts at another kernel on each rank, so stretches of equal work differ in size. */
static bool stretches_are_comparable(const struct stretch_work *last, const struct stretch_work *others)
{
	return last->overlapped <= 0 && others->overlapped <= 0;
}

/* Whether a stretch took longer for more data or for a slower card, by its elements. */
static enum lateness_reason reason_by_elements(const struct stretch_work *last, const struct stretch_work *others)
{
	if (last->elements <= 0)
		return LATE_UNKNOWN;

	bool has_more = last->elements > TELLING_RATIO * others->elements;
	if (stretches_are_comparable(last, others))
		return has_more ? LATE_DATA : LATE_CARD;

	if (has_more && last->step_elements > LARGER_STEP_RATIO * others->step_elements)
		return LATE_DATA;
	if (has_more && last->step_elements > SAME_STEP_RATIO * others->step_elements)
		return LATE_UNKNOWN;

	return last->step_time > LARGER_STEP_RATIO * others->step_time ? LATE_CARD : LATE_UNKNOWN;
}

static struct verdict_on_call reason_of(const struct stretch_work *last, const struct stretch_work *others,
					double ahead)
{
	double longer = last->time - others->time;
	double held_up = last->communicating - others->communicating;
	if (2 * longer < ahead)
		return (struct verdict_on_call){ .reason = 2 * (longer + held_up) < ahead ? LATE_HOST : LATE_UNKNOWN };

	double expert_ratio = last->in_experts / others->in_experts;
	double ratio = last->time / others->time;
	bool stands_out_in_experts = last->in_experts - others->in_experts >= 0.75 * longer;
	if (stands_out_in_experts && expert_ratio >= TELLING_RATIO)
		return (struct verdict_on_call){ .reason = LATE_EXPERTS, .ratio = expert_ratio };

	/* Packed sequences have one shape, and differ only in what attention takes. */
	bool stands_out_in_attention = last->in_attention - others->in_attention >= 0.75 * longer &&
				       last->in_attention >= TELLING_RATIO * others->in_attention &&
				       others->in_attention < 0.5 * others->time;
	if (stands_out_in_attention)
		return (struct verdict_on_call){ .reason = LATE_DATA, .ratio = ratio };

	return (struct verdict_on_call){ .reason = reason_by_elements(last, others), .ratio = ratio };
}

static struct verdict_on_call judge_collective(const struct collectives *collectives,
					       const struct collective *collective,
					       const struct stretch_work *stretches)
{
	const struct rank_call *calls = collectives->calls.items;
	const struct rank_call *last = shortest_call(collectives, collective);
	double longest_wait = (double)time_ahead(collectives, longest_call(collectives, collective));
	if (collective->pipeline || collective->last_inferred || !last->has_work_before || longest_wait <= 0)
		return (struct verdict_on_call){ 0 };

	struct stretch_work others = { 0 };
	double compared = 0;
	double ahead = 0;
	double lost = 0;
	size_t late_count = 0;

	for (size_t i = 0; i < collective->call_count; i++) {
		const struct rank_call *call = call_in(collectives, collective, i);
		lost += per_step_and_rank(collectives, call, lost_to_wait(collectives, call));

		if ((double)time_ahead(collectives, call) <= TOGETHER * longest_wait) {
			late_count++;
		} else if (call->has_work_before) {
			add_work(&others, &stretches[call - calls], 1);
			ahead += (double)time_ahead(collectives, call);
			compared++;
		}
	}
	if (compared == 0)
		return (struct verdict_on_call){ 0 };

	struct stretch_work mean = { 0 };
	add_work(&mean, &others, 1 / compared);

	struct verdict_on_call verdict = reason_of(&stretches[last - calls], &mean, ahead / compared);
	verdict.lost = lost;
	verdict.late_count = late_count;
	return verdict;
}

/* Whether it lasts or moves */

/* The time lost in each communicator for each reason: in all, and while each rank was among the last. */
struct losses {
	struct dictionary keys;
	VECTOR(double) sums;
};

static double *loss_for(struct losses *losses, const struct collective *collective, enum lateness_reason reason,
			int64_t rank_index)
{
	int64_t key[] = { collective->communicator_index, reason, rank_index };
	size_t number = NUMBER_FOR(&losses->keys, key, sizeof(key), losses->sums, 0);

	return &losses->sums.items[number];
}

static void add_losses(struct losses *losses, const struct collectives *collectives,
		       const struct collective *collective, const struct verdict_on_call *verdict)
{
	*loss_for(losses, collective, verdict->reason, NONE) += verdict->lost;
	for (size_t i = 0; i < verdict->late_count; i++)
		*loss_for(losses, collective, verdict->reason, call_in(collectives, collective, i)->rank_index) +=
			verdict->lost;
}

static bool is_late_throughout(struct losses *losses, const struct collective *collective, enum lateness_reason reason,
			       uint32_t rank_index)
{
	double all = *loss_for(losses, collective, reason, NONE);

	return *loss_for(losses, collective, reason, rank_index) >= LASTING_SHARE * all;
}

/* Returns whether any of its late ranks is late throughout. */
static bool charge_late_ranks(struct lateness *lateness, struct losses *losses, const struct collectives *collectives,
			      const struct collective *collective, const struct verdict_on_call *verdict)
{
	bool lasts = false;

	for (size_t i = 0; i < verdict->late_count; i++) {
		uint32_t index = call_in(collectives, collective, i)->rank_index;
		if (is_late_throughout(losses, collective, verdict->reason, index)) {
			lateness->ranks[index].lasting[verdict->reason] += verdict->lost;
			lasts = true;
		} else {
			lateness->ranks[index].moving += verdict->lost;
		}
	}

	return lasts;
}

static void sum_up(struct lateness *lateness, const struct collectives *collectives,
		   const struct verdict_on_call *verdicts, struct losses *losses)
{
	struct dictionary late_ranks = { 0 };
	double most_lost[LATENESS_REASON_COUNT] = { 0 };

	EACH(collective, collectives->list) {
		const struct verdict_on_call *verdict = &verdicts[collective - collectives->list.items];
		if (verdict->reason == LATE_UNKNOWN ||
		    charge_late_ranks(lateness, losses, collectives, collective, verdict))
			continue;

		struct moving_lateness *moving = &lateness->moving[verdict->reason];
		const struct rank_call *last = shortest_call(collectives, collective);
		uint32_t key[] = { verdict->reason, last->rank_index };
		moving->lost += verdict->lost;
		moving->collectives++;
		moving->ranks += dictionary_add_new(&late_ranks, key, sizeof(key));

		if (verdict->lost > most_lost[verdict->reason]) {
			most_lost[verdict->reason] = verdict->lost;
			moving->worst = last;
			moving->worst_ratio = verdict->ratio;
		}
	}

	dictionary_free(&late_ranks);
}

static bool any_work_is_known(const struct collectives *collectives)
{
	EACH(rank, collectives->ranks)
		if (rank->call_count && collectives->calls.items[rank->first_call].has_work_before)
			return true;

	return false;
}

struct lateness explain_lateness(const struct collectives *collectives)
{
	struct lateness lateness = { .ranks = allocate(collectives->ranks.count, sizeof(*lateness.ranks)) };
	if (!any_work_is_known(collectives))
		return lateness;

	struct stretch_work *stretches = allocate(collectives->calls.count, sizeof(*stretches));
	struct stretch_work *at_level = allocate(collectives->communicator_count, sizeof(*at_level));
	EACH(rank, collectives->ranks) {
		measure_stretches(stretches, collectives, rank, at_level);
		measure_steps(stretches, collectives, rank);
	}

	struct verdict_on_call *verdicts = allocate(collectives->list.count, sizeof(*verdicts));
	struct losses losses = { 0 };
	for (size_t i = 0; i < collectives->list.count; i++) {
		verdicts[i] = judge_collective(collectives, &collectives->list.items[i], stretches);
		if (verdicts[i].reason != LATE_UNKNOWN)
			add_losses(&losses, collectives, &collectives->list.items[i], &verdicts[i]);
	}
	sum_up(&lateness, collectives, verdicts, &losses);

	free(stretches);
	free(at_level);
	free(verdicts);
	free(losses.sums.items);
	dictionary_free(&losses.keys);
	return lateness;
}

enum lateness_reason main_reason(const struct rank_lateness *rank)
{
	double all = rank->moving;
	for (enum lateness_reason reason = 0; reason < LATENESS_REASON_COUNT; reason++)
		all += rank->lasting[reason];

	for (enum lateness_reason reason = 0; reason < LATENESS_REASON_COUNT; reason++)
		if (all > 0 && 2 * rank->lasting[reason] >= all)
			return reason;

	return LATE_UNKNOWN;
}

const char *lateness_reason_name(enum lateness_reason reason)
{
	static const char *const names[LATENESS_REASON_COUNT] = {
		[LATE_DATA] = N_("data"),
		[LATE_EXPERTS] = N_("experts"),
		[LATE_CARD] = N_("card"),
		[LATE_HOST] = N_("host"),
	};

	return names[reason];
}
