/* Rules on the time that calls take once every rank is there. */
#include <inttypes.h>
#include <math.h>

#include "base/sort.h"
#include "base/sums.h"
#include "findings/communication.h"
#include "records/communication.h"

static double reference_gbps(const struct inquiry *inquiry, enum route route)
{
	return rules_number(inquiry->rules, "low-bandwidth", route == ROUTE_SDMA ? "sdma_gbps" : "rdma_gbps");
}

/* The one that it spent longer on. */
static enum route main_route(const struct collective_call *call)
{
	return call->traffic[ROUTE_RDMA].bytes > 0 &&
			       !(call->traffic[ROUTE_RDMA].time < call->traffic[ROUTE_SDMA].time) ?
		       ROUTE_RDMA :
		       ROUTE_SDMA;
}

static bool is_small(const struct inquiry *inquiry, const struct collective_call *call)
{
	enum route route = main_route(call);
	return call->traffic[route].bytes > 0 &&
	       call->traffic[route].bytes <
		       1e6 * rules_number(inquiry->rules, "small-packets", route == ROUTE_SDMA ? "sdma_mb" : "rdma_mb");
}

static double retransmitting(const struct inquiry *inquiry, const struct attendance *own, double unclaimed)
{
	double limit = 1e6 * threshold(inquiry, "least_ms");
	return (double)own->call.duration >= limit && unclaimed >= limit / 2 &&
			       own->call.traffic[ROUTE_RDMA].bytes > 0 ?
		       unclaimed :
		       0;
}

void find_retransmission(struct inquiry *inquiry, void *context)
{
	struct communication *facts = context;
	const struct meetings *meetings = &facts->meetings;
	double limit = 1e6 * threshold(inquiry, "least_ms");
	const struct attendance *worst = NULL;
	EACH(own, meetings->attendances)
		if ((double)meetings->list.items[own->meeting].floor >= limit &&
		    own->call.traffic[ROUTE_RDMA].time > (worst ? worst->call.traffic[ROUTE_RDMA].time : limit))
			worst = own;
	if (!worst)
		return;
	struct finding *finding = raise_finding(inquiry, claim_calls(inquiry, facts, retransmitting).stake,
						_("RDMA stalls for seconds, as when it retransmits"));
	add_evidence(inquiry, _("On %s, %s spent %s on %.1f MB."),
		     party_text(inquiry, &meetings->parties.items[worst->party]), worst->call.name,
		     time_text(inquiry, worst->call.traffic[ROUTE_RDMA].time),
		     worst->call.traffic[ROUTE_RDMA].bytes / 1e6);
	show_arrivals(inquiry, facts, finding, worst);
}

struct outlier {
	const struct meeting *meeting;
	double usual;
	size_t alike;
};

/* Calls are alike in operation, kind of group and size. */
static struct outlier find_longest_outlier(const struct inquiry *inquiry, const struct meetings *meetings)
{
	struct dictionary kinds = { 0 };
	struct keyed *order = allocate(meetings->list.count, sizeof(*order));
	size_t count = 0;
	EACH(meeting, meetings->list)
		if (!meeting->pipeline && collective_traffic(&meeting_attendance(meetings, meeting, 0)->call).bytes > 0)
			order[count++] = (struct keyed){ meeting->floor, (size_t)(meeting - meetings->list.items) };
	sort_keyed(order, count);
	for (size_t i = 0; i < count; i++) {
		const struct meeting *meeting = &meetings->list.items[order[i].index];
		const struct attendance *own = meeting_attendance(meetings, meeting, 0);
		int64_t key[] = { (intptr_t)own->call.op, own->group ? (intptr_t)own->group->name : meeting->team,
				  llround(4 * log2(collective_traffic(&own->call).bytes)) };
		order[i].key = (int64_t)dictionary_add(&kinds, key, sizeof(key));
	}
	sort_keyed(order, count);
	struct outlier outlier = { 0 };
	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count && order[end].key == order[first].key)
			end++;
		const struct meeting *longest = &meetings->list.items[order[end - 1].index];
		size_t middle = (first + end - 1) / 2;
		double usual = (double)meetings->list.items[order[middle].index].floor;
		if ((double)(end - first) >= threshold(inquiry, "least_calls") &&
		    (double)longest->floor > threshold(inquiry, "factor") * usual &&
		    (!outlier.meeting ||
		     (double)longest->floor - usual > (double)outlier.meeting->floor - outlier.usual))
			outlier = (struct outlier){ longest, usual, end - first };
	}
	dictionary_free(&kinds);
	free(order);
	return outlier;
}

void find_outlier_call(struct inquiry *inquiry, void *context)
{
	struct communication *facts = context;
	const struct meetings *meetings = &facts->meetings;
	struct outlier outlier = find_longest_outlier(inquiry, meetings);
	double stake = 0;
	for (size_t i = 0; outlier.meeting && i < outlier.meeting->count; i++) {
		const struct attendance *own = meeting_attendance(meetings, outlier.meeting, i);
		double *unclaimed = &facts->unclaimed[own - meetings->attendances.items];
		double saved = CLAMP((double)outlier.meeting->floor - outlier.usual, 0, *unclaimed);
		*unclaimed -= saved;
		stake += saved / meetings->parties.items[own->party].steps / outlier.meeting->count;
	}
	if (!outlier.meeting || stake < 1)
		return;
	const struct attendance *own = meeting_attendance(meetings, outlier.meeting, 0);
	struct finding *finding = raise_finding(inquiry, stake, _("One %s took %.0f times as long as its like"),
						own->call.op, (double)outlier.meeting->floor / MAX(outlier.usual, 1));
	add_evidence(inquiry, _("%s took %s after the last rank seen had arrived; the median of %zu such calls is %s."),
		     own->call.name, time_text(inquiry, (double)outlier.meeting->floor), outlier.alike,
		     time_text(inquiry, outlier.usual));
	show_arrivals(inquiry, facts, finding, own);
}

/* Takes up to `stake` from all calls in proportion, and returns what it got. */
static double claim_evenly(struct communication *facts, double stake)
{
	double all = 0;
	for (size_t i = 0; i < facts->meetings.attendances.count; i++)
		all += meetings_per_step(&facts->meetings, &facts->meetings.attendances.items[i],
					 MAX(facts->unclaimed[i], 0));
	for (size_t i = 0; all > 0 && i < facts->meetings.attendances.count; i++)
		facts->unclaimed[i] *= 1 - MIN(stake / all, 1);
	return MIN(stake, all);
}

void find_slow_link(struct inquiry *inquiry, void *context)
{
	struct communication *facts = context;
	struct dictionary blamed = { 0 };
	for (size_t i = 0; i < facts->meetings.parties.count; i++)
		if (facts->stragglers.of[i].cause == CAUSE_LINK)
			dictionary_add(&blamed, &facts->meetings.parties.items[i].rank, sizeof(int64_t));
	const struct link_total *worst = NULL;
	size_t count = 0;
	EACH(link, facts->links.list)
		if (link_speed_pct(link) < threshold(inquiry, "speed_pct") && link->target != NONE &&
		    dictionary_find(&blamed, &link->source, sizeof(int64_t)) == NOT_FOUND &&
		    dictionary_find(&blamed, &link->target, sizeof(int64_t)) == NOT_FOUND) {
			worst = !worst || link->judged - link->expected > worst->judged - worst->expected ? link :
													    worst;
			count++;
		}
	dictionary_free(&blamed);
	if (!worst)
		return;
	double lost = (worst->judged - worst->expected) / facts->meetings.parties.items[0].steps;
	struct finding *finding = raise_finding(inquiry, claim_evenly(facts, lost),
						_("The %s link from rank %" PRId64 " to rank %" PRId64 " is slow"),
						transport_name(worst->transport), worst->source, worst->target);
	add_evidence(inquiry, _("It moves %.1f GB/s, which is %.0f%% of what like transfers reach on other links."),
		     traffic_gbps(worst->traffic), link_speed_pct(worst));
	if (count > 1)
		add_evidence(inquiry, _("In all, %zu links are slow."), count);
	finding->view = "links";
	finding->sort = "speed_pct";
}

/* The share of a call's time on its links that was on the clock, where they ran side by side. */
static double serial_share(const struct collective_call *call)
{
	return fmin((double)call->transit / collective_traffic(call).time, 1);
}

static double misaligned(const struct inquiry *inquiry, const struct attendance *own, double unclaimed)
{
	(void)unclaimed;
	return own->call.misaligned * serial_share(&own->call) * threshold(inquiry, "saving_pct") / 100;
}

void find_misaligned_sizes(struct inquiry *inquiry, void *facts)
{
	struct call_claim claim = claim_calls(inquiry, facts, misaligned);
	if (!claim.largest)
		return;
	struct finding *finding = raise_finding(inquiry, claim.stake, _("Transfer sizes are no multiple of 512 bytes"));
	add_evidence(inquiry, _("Calls with such packets: %" PRId64 ". In %s they take %s on the links."), claim.calls,
		     claim.largest->call.name, time_text(inquiry, claim.largest->call.misaligned));
	finding->view = "collective-calls";
	finding->sort = "-misaligned_us";
	narrow_evidence(inquiry, "misaligned_us", RELATION_ABOVE, "0");
}

static double small_overhead(const struct inquiry *inquiry, const struct attendance *own, double unclaimed)
{
	enum route route = main_route(&own->call);
	return is_small(inquiry, &own->call) ?
		       unclaimed - own->call.traffic[route].bytes / reference_gbps(inquiry, route) *
					   serial_share(&own->call) :
		       0;
}

void find_small_packets(struct inquiry *inquiry, void *context)
{
	struct communication *facts = context;
	double small = 0, sized = 0, largest = 0;
	EACH(own, facts->meetings.attendances) {
		double bytes = collective_traffic(&own->call).bytes;
		sized += bytes > 0;
		small += is_small(inquiry, &own->call);
		largest = is_small(inquiry, &own->call) ? MAX(largest, bytes) : largest;
	}
	struct call_claim claim = 100 * small > threshold(inquiry, "share_pct") * sized ?
					  claim_calls(inquiry, facts, small_overhead) :
					  (struct call_claim){ 0 };
	if (!claim.largest)
		return;
	raise_finding(inquiry, claim.stake, _("%.0f%% of communication calls are too small to fill a link"),
		      100 * small / sized)
		->view = "collective-calls";
	add_evidence(inquiry, _("Of %.0f calls, %.0f are small. The costliest is %s, with %.3g MB."), sized, small,
		     claim.largest->call.name, collective_traffic(&claim.largest->call).bytes / 1e6);
	narrow_evidence(inquiry, "size_mb", RELATION_AT_MOST,
			table_format(inquiry->selection->table, "%.6f", largest / 1e6));
}

static double below_reference(const struct inquiry *inquiry, const struct attendance *own, double unclaimed)
{
	enum route route = main_route(&own->call);
	double share = traffic_gbps(own->call.traffic[route]) / reference_gbps(inquiry, route);
	return !is_small(inquiry, &own->call) && 100 * share < threshold(inquiry, "usage_pct") ?
		       fmin(unclaimed, (double)own->call.transit) * (1 - share) :
		       0;
}

void find_low_bandwidth(struct inquiry *inquiry, void *facts)
{
	struct call_claim claim = claim_calls(inquiry, facts, below_reference);
	if (!claim.largest)
		return;
	const struct collective_call *call = &claim.largest->call;
	enum route route = main_route(call);
	struct finding *finding = raise_finding(inquiry, claim.stake,
						route == ROUTE_RDMA ? _("Large transfers between hosts are slow") :
								      _("Large transfers within a host are slow"));
	add_evidence(inquiry, _("Slow calls: %" PRId64 ". %s moves %.1f MB at %.1f GB/s, where a link does %g."),
		     claim.calls, call->name, call->traffic[route].bytes / 1e6, traffic_gbps(call->traffic[route]),
		     reference_gbps(inquiry, route));
	finding->view = "collectives";
	finding->group_by = "op,group";
}

void find_poor_overlap(struct inquiry *inquiry, void *context)
{
	struct communication *facts = context;
	const struct meetings *meetings = &facts->meetings;
	struct sums groups = { 0 };
	double exposed = 0, all = 0, hidden = 0;
	for (size_t i = 0; i < meetings->attendances.count; i++) {
		const struct attendance *own = &meetings->attendances.items[i];
		double left = meetings_per_step(meetings, own, MAX(facts->unclaimed[i], 0));
		exposed += left;
		all += own->fused_count ? 0 : (double)own->call.duration;
		hidden += (double)(own->call.duration - own->cost);
		*sum_for(&groups, own->call.op) += left;
	}
	struct keyed *order = sums_in_order(&groups);
	if (100 * exposed > threshold(inquiry, "share_pct") * meetings->step &&
	    100 * hidden < threshold(inquiry, "hidden_pct") * all && inquiry->parts[PART_COMPUTING] > 0) {
		struct finding *finding = raise_finding(inquiry, MIN(exposed, inquiry->parts[PART_COMPUTING]),
							_("%.0f%% of communication has no computing beside it"),
							100 - 100 * hidden / all);
		add_evidence(inquiry, _("Apart from waits for a late rank, %s a step is exposed, most of it in %s."),
			     time_text(inquiry, exposed), sums_text(&groups, order[0].index));
		if (meetings->lacks_ranks && !meetings->has_peers)
			add_evidence(inquiry, _("If ranks are missing here, that may include waits for them."));
		finding->view = "collectives";
		finding->group_by = "op,group";
		finding->sort = "-exposed_us";
	}
	free(order);
	sums_free(&groups);
}
