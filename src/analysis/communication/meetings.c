#include "analysis/communication/meetings.h"

#include <inttypes.h>
#include <math.h>

#include "analysis/communication/attendances.h"
#include "analysis/communication/roster.h"
#include "base/histogram.h"
#include "base/sort.h"
#include "base/text.h"
#include "model/splits.h"
#include "records/communication.h"

int64_t party_stage(const struct party *party)
{
	return party->capture ? party->capture->settings.place[PARALLEL_PP] : NONE;
}

/* Without step times, the steps are those that its calls name, and their length the calls' span. */
static double guess_steps(struct meetings *meetings)
{
	struct dictionary seen = { 0 };
	double spans = 0;
	int64_t first = NONE, end = 0;
	EACH(own, meetings->attendances) {
		struct party *party = &meetings->parties.items[own->party];
		int64_t key[] = { own->party, own->call.step };
		party->steps += dictionary_add_new(&seen, key, sizeof(key)) && own->call.step != NONE;
		first = first == NONE ? own->call.start : first;
		end = MAX(end, MAX(own->call.start, 0) + own->call.duration);
		if (own + 1 < meetings->attendances.items + meetings->attendances.count && own[1].party == own->party)
			continue;
		party->steps = MAX(party->steps, 1);
		spans += first == NONE ? NAN : (double)(end - first) / party->steps;
		first = NONE;
		end = 0;
	}
	dictionary_free(&seen);
	return spans / (double)meetings->parties.count;
}

static void take_step_times(struct meetings *meetings, struct selection *selection)
{
	struct selection fork = selection_fork(selection);
	struct splits splits = { .by_iteration = true };
	struct dictionary known = { 0 };
	VECTOR(const struct split *) found = { 0 };
	double guessed = guess_steps(meetings), sum = 0, count = 0;
	splits_collect(&splits, &fork, GRAIN_DEVICE);
	/* A party that knows no device takes its capture's first. */
	EACH(split, splits.list)
		for (int any = 0; any < 2; any++) {
			int64_t key[] = { (int64_t)split->capture->index, split->sum.rank,
					  any ? NONE : split->sum.device };
			if (dictionary_add_new(&known, key, sizeof(key)))
				VECTOR_PUSH(found, split);
		}
	EACH(party, meetings->parties) {
		int64_t key[] = { (int64_t)party->capture->index, party->rank,
				  party->rank == NONE ? party->device : NONE };
		size_t number = dictionary_find(&known, key, sizeof(key));
		const struct split *split = number < found.count ? found.items[number] : NULL;
		party->steps = split ? (double)split->step_count : party->steps;
		for (size_t part = 0; part < PART_COUNT; part++)
			party->parts[part] = split ? (double)split->sum.parts[part] / party->steps : NAN;
		sum += split ? (double)split_length(split) / party->steps : 0;
		count += split != NULL;
	}
	meetings->step = count ? sum / count : guessed;
	meetings->ranks_with_steps = splits.list.count;
	EACH(split, splits.list)
		meetings->bubble +=
			(double)MAX(split->sum.bubble, 0) / (double)split->step_count / (double)splits.list.count;
	dictionary_free(&known);
	free(found.items);
	free(splits.list.items);
	selection_join(selection, &fork);
}

static void set_costs(struct meetings *meetings)
{
	double *totals = allocate(meetings->parties.count, sizeof(*totals));
	EACH(own, meetings->attendances) {
		struct party *party = &meetings->parties.items[own->party];
		*(own->fused_count ? &party->fused : &totals[own->party]) += (double)own->call.duration / party->steps;
	}
	EACH(own, meetings->attendances) {
		double exposed =
			fmin(meetings->parties.items[own->party].parts[PART_COMMUNICATION] / totals[own->party], 1);
		own->cost = own->exposed != NONE ?
				    own->exposed :
				    llround((double)own->call.duration * (own->fused_count ? 1 : exposed));
	}
	free(totals);
}

/* What tells its group from others, as far as the capture says. */
static uint64_t group_code(const struct meetings *meetings, const struct attendance *own)
{
	if (own->group || own->call.communicator)
		return own->group ? own->group->hash : own->call.communicator;
	return (uint64_t)(own->fused_count ? party_stage(&meetings->parties.items[own->party]) :
					     communicator_digits(own->call.name));
}

/* Fused kernels are matched by their order, which means nothing where ranks ran different numbers of them.
 * Ranks in different phases, or on idle batches, arrive apart by design and meet only their like. */
static void match(struct meetings *meetings)
{
	struct dictionary teams = { 0 }, known = { 0 };
	EACH(own, meetings->attendances) {
		bool idle = text_equal(meetings->parties.items[own->party].role, "idle");
		uint64_t team[] = { group_code(meetings, own), own->group ? (uintptr_t)own->group->members : 0 };
		int64_t key[] = { (int64_t)dictionary_add(&teams, team, sizeof(team)), (intptr_t)own->call.name,
				  own->marked_step, idle ? PHASE_COUNT : own->phase,
				  (int64_t)own->repeat << 32 | own->fused_count };
		own->meeting = (uint32_t)dictionary_add(&known, key, sizeof(key));
		if (!meetings->list.items || own->meeting == meetings->list.count)
			VECTOR_PUSH(meetings->list, (struct meeting){ .team = (uint32_t)key[0] });
		meetings->list.items[own->meeting].count++;
	}
	meetings->team_count = teams.keys.count;
	dictionary_free(&teams);
	dictionary_free(&known);
}

static void order_arrivals(struct meetings *meetings)
{
	size_t count = meetings->attendances.count;
	struct keyed *order = allocate(count, sizeof(*order));
	for (size_t i = 0; i < count; i++)
		order[i] = (struct keyed){ meetings->attendances.items[i].call.duration, i };
	sort_keyed(order, count);
	uint32_t first = 0;
	EACH(meeting, meetings->list) {
		meeting->first = first;
		first += meeting->count;
		meeting->count = 0;
	}
	meetings->order = allocate(count, sizeof(*meetings->order));
	for (size_t i = 0; i < count; i++) {
		struct meeting *meeting = &meetings->list.items[meetings->attendances.items[order[i].index].meeting];
		meetings->order[meeting->first + meeting->count++] = (uint32_t)order[i].index;
	}
	free(order);
}

static void find_last(const struct meetings *meetings, struct meeting *meeting)
{
	const struct attendance *last = meeting_attendance(meetings, meeting, 0);
	meeting->last = last->party;
	meeting->floor = last->call.duration;
	meeting->pipeline = is_point_to_point(last->call.op) ||
			    (last->group && last->group->name && list_has("pp embd", last->group->name));
	for (size_t i = 1; i < meeting->count; i++)
		meeting->pipeline |=
			party_stage(&meetings->parties.items[meeting_attendance(meetings, meeting, i)->party]) !=
			party_stage(&meetings->parties.items[last->party]);
}

/* Parties by rank. */
struct ranked {
	struct dictionary ranks;
	VECTOR(uint32_t) parties;
};

/* If even the last to arrive waited for a rank that has no calls here, that one came later still. */
static void infer_last(struct meetings *meetings, struct meeting *meeting, const struct roster *roster,
		       struct ranked *all)
{
	const struct attendance *last = meeting_attendance(meetings, meeting, 0);
	if (last->peer == NONE || meeting->pipeline)
		return;
	/* Up to the transit, a wait is that for the peer's data. */
	int64_t wait = MIN(last->peer_wait, last->call.duration) - MAX(last->call.transit, 0);
	int64_t rank = roster_rank(roster, last->group, group_code(meetings, last), last->peer);
	if (wait <= 0 || rank == NONE)
		return;
	size_t number = dictionary_add(&all->ranks, &rank, sizeof(rank));
	if (!all->parties.items || number == all->parties.count) {
		double steps = meetings->parties.items[last->party].steps;
		VECTOR_PUSH(all->parties, (uint32_t)meetings->parties.count);
		VECTOR_PUSH(meetings->parties, (struct party){ NULL, rank, NONE, NULL, steps, { NAN, NAN, NAN } });
	}
	if (all->parties.items[number] < meetings->captured_count)
		return;
	meeting->last = all->parties.items[number];
	meeting->floor -= wait;
	meeting->inferred = true;
}

static void find_latecomers(struct meetings *meetings)
{
	struct roster roster = { 0 };
	struct ranked all = { 0 };
	for (uint32_t i = 0; i < meetings->parties.count; i++)
		if (dictionary_add_new(&all.ranks, &meetings->parties.items[i].rank, sizeof(int64_t)))
			VECTOR_PUSH(all.parties, i);
	EACH(own, meetings->attendances)
		if (own->local_rank != NONE && !own->group)
			roster_learn(&roster, group_code(meetings, own), own->local_rank,
				     meetings->parties.items[own->party].rank);
	EACH(meeting, meetings->list) {
		find_last(meetings, meeting);
		if (meetings->parties.items[meeting->last].rank != NONE)
			infer_last(meetings, meeting, &roster, &all);
	}
	roster_free(&roster);
	dictionary_free(&all.ranks);
	free(all.parties.items);
}

static void mark_doubtful(struct meetings *meetings)
{
	enum { FACTOR = 3 };
	struct histogram *floors = allocate(meetings->team_count, sizeof(*floors));
	EACH(meeting, meetings->list)
		histogram_add(&floors[meeting->team], meeting->floor);
	int64_t *medians = allocate(meetings->team_count, sizeof(*medians));
	for (size_t team = 0; team < meetings->team_count; team++) {
		medians[team] = histogram_percentile(&floors[team], 50);
		histogram_free(&floors[team]);
	}
	EACH(meeting, meetings->list) {
		const struct attendance *last = meeting_attendance(meetings, meeting, 0);
		int64_t usual = last->call.transit > 0 ? last->call.transit : medians[meeting->team];
		int64_t spread =
			meeting_attendance(meetings, meeting, meeting->count - 1)->call.duration - meeting->floor;
		bool whole = last->group ? last->group->size == meeting->count : !meetings->lacks_ranks;
		meeting->doubtful = !whole && last->peer == NONE && !meeting->pipeline && !last->fused_count &&
						    meeting->floor > FACTOR * usual && meeting->floor - usual > spread ?
					    meeting->floor - usual :
					    0;
	}
	free(floors);
	free(medians);
}

bool meetings_gather(struct meetings *meetings, struct selection *selection, bool peers)
{
	if (!attendances_collect(meetings, selection, peers))
		return false;
	take_step_times(meetings, selection);
	set_costs(meetings);
	match(meetings);
	order_arrivals(meetings);
	find_latecomers(meetings);
	mark_doubtful(meetings);
	return true;
}

void meetings_free(struct meetings *meetings)
{
	free(meetings->parties.items);
	free(meetings->attendances.items);
	free(meetings->list.items);
	free(meetings->order);
}

int64_t attendance_wait(const struct meetings *meetings, const struct attendance *attendance)
{
	const struct collective_call *call = &attendance->call;
	/* The two ends of a transfer have names of their own, or end at different times. */
	int64_t floor =
		is_point_to_point(call->op) ? MAX(call->transit, 0) : meetings->list.items[attendance->meeting].floor;
	return MIN(call->duration - floor, attendance->cost);
}

double meetings_per_step(const struct meetings *meetings, const struct attendance *attendance, double ns)
{
	return ns / meetings->parties.items[attendance->party].steps / (double)meetings->captured_count;
}

const char *attendance_group(const struct attendance *attendance, struct text_pool *pool)
{
	if (attendance->group && attendance->group->name)
		return attendance->group->name;
	int64_t digits = communicator_digits(attendance->call.name);
	return digits == NONE ? NULL : intern_format(pool, "%03" PRId64, digits);
}

const char *attendance_name(const struct attendance *attendance, struct text_pool *pool)
{
	return attendance->repeat ? intern_format(pool, "%s#%" PRIu32, attendance->call.name, attendance->repeat + 1) :
				    attendance->call.name;
}

void add_party_name(struct buffer *out, const struct party *party)
{
	if (party->rank != NONE)
		buffer_format(out, _("rank %" PRId64), party->rank);
	else if (party->device != NONE)
		buffer_format(out, _("device %" PRId64), party->device);
	else
		buffer_add(out, party->capture->name);
}
