#include "analysis/communication/stragglers.h"

#include <math.h>

#include "analysis/communication/votes.h"
#include "base/sort.h"
#include "records/communication.h"

/* Ranks within this share of the others' wait from the last came late together. */
#define TOGETHER 0.25
/* Transfers that take this many times their peers' time are slow. */
#define SLOW_TRANSFER 1.5

struct debt {
	uint32_t party;
	double whole, share;
};

struct run {
	const struct meetings *meetings;
	struct stragglers *found;
	double *held; /* by attendance: how long others had held its rank up since its group last met */
	double *scratch; /* room for a value for each attendance */
	struct dictionary pairs; /* of a party and a team */
	VECTOR(struct debt) debts;
	double *worst; /* by party */
};

static size_t index_of(const struct meetings *meetings, const struct attendance *attendance)
{
	return (size_t)(attendance - meetings->attendances.items);
}

static double mean_cost(const struct meetings *meetings, const struct meeting *meeting)
{
	double sum = 0;
	for (size_t i = 0; i < meeting->count; i++)
		sum += (double)meeting_attendance(meetings, meeting, i)->cost;
	return sum / meeting->count;
}

/* Its transit above what the lower quartile's pace on that route would take. NAN if it is not slow. */
static double transfer_excess(const struct attendance *own, enum route route, double pace, double least_bytes)
{
	struct traffic traffic = own->call.traffic[route];
	bool slow = traffic.bytes >= least_bytes && traffic.time > SLOW_TRANSFER * pace * traffic.bytes;
	double transit = own->call.transit > 0 ? fmin((double)own->call.transit, traffic.time) : traffic.time;
	return slow ? transit * (1 - pace * traffic.bytes / traffic.time) : NAN;
}

static void charge_route(struct run *run, const struct meeting *meeting, enum route route)
{
	const struct meetings *meetings = run->meetings;
	double most_bytes = 0, worst = 0, *paces = run->scratch;
	size_t count = 0, number = (size_t)(meeting - meetings->list.items);
	for (size_t i = 0; i < meeting->count; i++)
		most_bytes = fmax(most_bytes, meeting_attendance(meetings, meeting, i)->call.traffic[route].bytes);
	for (size_t i = 0; i < meeting->count; i++) {
		struct traffic traffic = meeting_attendance(meetings, meeting, i)->call.traffic[route];
		if (traffic.bytes >= most_bytes / 2 && traffic_gbps(traffic) > 0)
			paces[count++] = 1 / traffic_gbps(traffic);
	}
	if (count < 2)
		return;
	sort_reals(paces, count);
	double pace = paces[(count - 1) / 4], most = fmin((double)meeting->floor, mean_cost(meetings, meeting));
	for (size_t i = 0; i < meeting->count; i++)
		worst = fmax(worst,
			     transfer_excess(meeting_attendance(meetings, meeting, i), route, pace, most_bytes / 2));
	for (size_t i = 0; i < meeting->count; i++) {
		const struct attendance *own = meeting_attendance(meetings, meeting, i);
		double excess = transfer_excess(own, route, pace, most_bytes / 2);
		if (!(excess >= (1 - TOGETHER) * worst))
			continue;
		run->found->of[own->party].on_links += fmin(excess, most) / meetings->parties.items[own->party].steps;
		if (fmin(excess, most) > run->found->link_delays[number]) {
			run->found->link_delays[number] = fmin(excess, most);
			run->found->link_culprits[number] = own->party;
		}
	}
}

/* The share of a meeting's waiting that no computing hid, and that so brought its ranks level again. */
static double levelling(const struct meetings *meetings, const struct meeting *meeting)
{
	const struct attendance *first = meeting_attendance(meetings, meeting, meeting->count - 1);
	int64_t wait = first->call.duration - meeting->floor;
	return wait > 0 ? MIN((double)attendance_wait(meetings, first) / (double)wait, 1) : 1;
}

/* A rank that was made to wait in one group comes late to the next through no fault of its own. */
static void measure_holds(struct run *run)
{
	const struct meetings *meetings = run->meetings;
	struct mark {
		uint32_t party; /* plus one */
		double waited;
	} *marks = allocate(meetings->team_count, sizeof(*marks));
	double waited = 0;
	EACH(own, meetings->attendances) {
		const struct meeting *meeting = &meetings->list.items[own->meeting];
		struct mark *mark = &marks[meeting->team];
		waited = own > meetings->attendances.items && own[-1].party == own->party ? waited : 0;
		double held = waited - (mark->party == own->party + 1 ? mark->waited : 0);
		run->held[index_of(meetings, own)] = held;
		waited += fmin((double)attendance_wait(meetings, own) + run->found->link_delays[own->meeting],
			       (double)own->cost);
		*mark = (struct mark){ own->party + 1, waited - held * (1 - levelling(meetings, meeting)) };
	}
	free(marks);
}

static void charge(struct run *run, const struct meeting *meeting, uint32_t party, double ns, size_t together)
{
	if (!(ns > 0))
		return;
	uint32_t key[] = { party, meeting->team };
	size_t number = NUMBER_FOR(&run->pairs, key, sizeof(key), run->debts, (struct debt){ party });
	double per_step = ns / run->meetings->parties.items[party].steps;
	run->debts.items[number].whole += per_step;
	run->debts.items[number].share += per_step / (double)together;
	run->found->of[party].late_calls++;
	if (ns > run->worst[party]) {
		run->worst[party] = ns;
		run->found->of[party].worst = meeting_attendance(run->meetings, meeting, meeting->count - 1);
	}
}

static void charge_arrivals(struct run *run, const struct meeting *meeting)
{
	const struct meetings *meetings = run->meetings;
	double others = meeting->count - !meeting->inferred, lead = 0, lost = 0, held = 0;
	for (size_t i = !meeting->inferred; i < meeting->count; i++) {
		const struct attendance *own = meeting_attendance(meetings, meeting, i);
		lead += (double)(own->call.duration - meeting->floor) / others;
		lost += (double)attendance_wait(meetings, own) / others;
		held += run->held[index_of(meetings, own)] / others;
	}
	if (meeting->inferred) {
		charge(run, meeting, meeting->last, lost, 1);
		return;
	}
	size_t together = 0;
	while (together < meeting->count && (double)(meeting_attendance(meetings, meeting, together)->call.duration -
						     meeting->floor) <= TOGETHER * lead)
		together++;
	for (size_t i = 0; i < together; i++) {
		const struct attendance *own = meeting_attendance(meetings, meeting, i);
		double ahead = (double)(own->call.duration - meeting->floor);
		charge(run, meeting, own->party, fmin(lost, lead - (run->held[index_of(meetings, own)] - held)) - ahead,
		       together);
	}
}

/* One delay shows in each group that the rank is in, so the groups' are not added up. */
static void settle_debts(const struct run *run)
{
	const struct meetings *meetings = run->meetings;
	struct straggler *of = run->found->of;
	EACH(debt, run->debts)
		if (debt->whole > of[debt->party].waited_for) {
			of[debt->party].waited_for = debt->whole;
			of[debt->party].share = debt->share;
		}
	for (size_t i = 0; i < meetings->parties.count; i++) {
		of[i].waited_for += of[i].on_links;
		of[i].share += of[i].on_links;
	}
	size_t count = meetings->captured_count;
	for (size_t i = 0; i < count; i++)
		run->scratch[i] = of[i].waited_for;
	sort_reals(run->scratch, count);
	run->found->jitter = count ? run->scratch[(count - 1) / 4] : 0;
}

/* Ranks of different groups may be late at the same time, and together cost no more than any one rank lost. */
static void share_out(const struct run *run)
{
	const struct meetings *meetings = run->meetings;
	double *lost = allocate(meetings->parties.count, sizeof(*lost)), most = 0, shares = 0;
	EACH(own, meetings->attendances)
		if (!meetings->list.items[own->meeting].pipeline) {
			lost[own->party] +=
				((double)attendance_wait(meetings, own) + run->found->link_delays[own->meeting]) /
				meetings->parties.items[own->party].steps;
			most = MAX(most, lost[own->party]);
		}
	for (size_t i = 0; i < meetings->parties.count; i++)
		shares += run->found->of[i].slow ? run->found->of[i].share : 0;
	for (size_t i = 0; shares > most && i < meetings->parties.count; i++)
		run->found->of[i].share *= most / shares;
	free(lost);
}

/* Sets each one's distance from the mean in standard deviations, or NAN if they are all alike. Returns the mean. */
static double standardise(double *values, size_t count)
{
	double mean = 0, variance = 0, known = 0;
	for (size_t i = 0; i < count; i++) {
		known += !isnan(values[i]);
		mean += isnan(values[i]) ? 0 : values[i];
	}
	mean /= known;
	for (size_t i = 0; i < count; i++)
		variance += isnan(values[i]) ? 0 : pow(values[i] - mean, 2) / known;
	for (size_t i = 0; i < count; i++)
		values[i] = variance > 0 ? (values[i] - mean) / sqrt(variance) : NAN;
	return mean;
}

/* Fused kernels count as computing, but their waits are communication. */
static double true_part(const struct party *party, enum part part)
{
	return party->parts[part] + (part == PART_COMPUTING	? -party->fused :
				     part == PART_COMMUNICATION ? party->fused :
								  0);
}

static void compare_stage(const struct run *run, const struct keyed *peers, size_t count, enum part part)
{
	const struct party *parties = run->meetings->parties.items;
	struct straggler *of = run->found->of;
	double *values = run->scratch;
	size_t ordinary = 0;
	for (size_t i = 0; i < count; i++)
		if (!of[peers[i].index].slow && !isnan(parties[peers[i].index].parts[part]))
			values[ordinary++] = true_part(&parties[peers[i].index], part);
	double median = lower_median(values, ordinary);
	for (size_t i = 0; i < count; i++) {
		values[i] = true_part(&parties[peers[i].index], part);
		of[peers[i].index].excess[part] = values[i] - median;
	}
	double mean = standardise(values, count);
	for (size_t i = 0; i < count; i++) {
		of[peers[i].index].scores[part] = values[i];
		if (part == PART_COMPUTING)
			of[peers[i].index].from_mean = true_part(&parties[peers[i].index], part) - mean;
	}
}

static int64_t cohort_of(const struct party *party)
{
	return MAX(party_stage(party), -1) * 256 + (party->role ? *party->role : 0);
}

static void compare_with_peers(const struct run *run)
{
	const struct meetings *meetings = run->meetings;
	size_t count = meetings->parties.count;
	struct keyed *order = allocate(count, sizeof(*order));
	for (size_t i = 0; i < count; i++)
		order[i] = (struct keyed){ cohort_of(&meetings->parties.items[i]), i };
	sort_keyed(order, count);
	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count && order[end].key == order[first].key)
			end++;
		for (enum part part = 0; part < PART_COUNT; part++)
			compare_stage(run, order + first, end - first, part);
	}
	free(order);
}

static enum cause cause_of(const struct straggler *straggler)
{
	double computing = straggler->excess[PART_COMPUTING], idle = straggler->excess[PART_FREE];
	if (straggler->on_links > straggler->waited_for / 2)
		return CAUSE_LINK;
	if (!(fmax(computing, idle) >= straggler->waited_for / 4))
		return CAUSE_UNKNOWN;
	return idle > computing ? CAUSE_HOST : CAUSE_COMPUTE;
}

static void add_votes(const struct run *run)
{
	size_t count = run->meetings->captured_count;
	int64_t *votes = allocate(count, sizeof(*votes));
	count_votes(run->meetings, votes);
	for (size_t i = 0; i < count; i++)
		run->scratch[i] = (double)votes[i];
	standardise(run->scratch, count);
	for (size_t i = 0; i < run->meetings->parties.count; i++) {
		run->found->of[i].votes = i < count ? votes[i] : NONE;
		run->found->of[i].vote_score = i < count ? run->scratch[i] : NAN;
	}
	free(votes);
}

struct stragglers stragglers_find(const struct meetings *meetings, double least_share)
{
	size_t count = meetings->parties.count;
	struct stragglers found = { allocate(count, sizeof(*found.of)), allocate(meetings->list.count, sizeof(double)),
				    allocate(meetings->list.count, sizeof(uint32_t)) };
	struct run run = { meetings, &found, allocate(meetings->attendances.count, sizeof(double)),
			   allocate(meetings->attendances.count + count, sizeof(double)),
			   .worst = allocate(count, sizeof(double)) };
	EACH(meeting, meetings->list)
		for (enum route route = 0; !meeting->pipeline && route < ROUTE_COUNT; route++)
			charge_route(&run, meeting, route);
	measure_holds(&run);
	EACH(meeting, meetings->list)
		if (!meeting->pipeline && !meeting->doubtful && (meeting->count > 1 || meeting->inferred))
			charge_arrivals(&run, meeting);
	settle_debts(&run);
	for (size_t i = 0; i < count; i++)
		found.of[i].slow = found.of[i].waited_for > 0 &&
				   found.of[i].waited_for - found.jitter >= least_share * meetings->step;
	share_out(&run);
	compare_with_peers(&run);
	for (size_t i = 0; i < count; i++)
		found.of[i].cause = found.of[i].slow ? cause_of(&found.of[i]) : CAUSE_UNKNOWN;
	add_votes(&run);
	dictionary_free(&run.pairs);
	free(run.debts.items);
	free(run.held);
	free(run.scratch);
	free(run.worst);
	return found;
}

void stragglers_free(struct stragglers *stragglers)
{
	free(stragglers->of);
	free(stragglers->link_delays);
	free(stragglers->link_culprits);
}

const char *cause_name(enum cause cause)
{
	static const char *const names[] = { NULL, N_("host"), N_("compute"), N_("link") };
	return names[cause];
}
