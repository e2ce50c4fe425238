/* Rules on how well communication as a whole uses the links. */
#include <math.h>

#include "findings/communication_facts.h"
#include "findings/rule_list.h"
#include "records/communication.h"

#define FIRST_RDMA_GBPS 12.5

/* What a sound link does. A GB/s is a byte per ns. */
static double reference_gbps(const struct rule_context *context, enum route route)
{
	if (route == ROUTE_SDMA)
		return threshold_of(context, &low_bandwidth_rule, "sdma_gbps");

	/* Cards have had the faster port since they have had vector cores of their own. A rate that the user set wins.
	 */
	double rdma_gbps = threshold_of(context, &low_bandwidth_rule, "rdma_gbps");
	bool has_fast_port =
		context->chip->vector_cores > 0 || context->selection->captures.items[0]->settings.vector_cores > 0;
	if (has_fast_port && rdma_gbps == FIRST_RDMA_GBPS)
		return threshold_of(context, &low_bandwidth_rule, "a2_rdma_gbps");
	return rdma_gbps;
}

/* The route that the call spent longer on. */
static enum route main_route(const struct collective_call *call)
{
	bool uses_rdma = call->traffic[ROUTE_RDMA].bytes > 0;
	if (!uses_rdma || call->traffic[ROUTE_RDMA].time < call->traffic[ROUTE_SDMA].time)
		return ROUTE_SDMA;

	return ROUTE_RDMA;
}

static bool is_small(const struct rule_context *context, const struct collective_call *call)
{
	enum route route = main_route(call);
	const char *key = route == ROUTE_SDMA ? "sdma_mb" : "rdma_mb";
	double bytes = call->traffic[route].bytes;

	return bytes > 0 && bytes < 1e6 * threshold_of(context, &small_packets_rule, key);
}

/* The share of a call's time on its links that was on the clock, where they ran side by side. */
static double serial_share(const struct collective_call *call)
{
	return fmin((double)call->transit / collective_traffic(call).time, 1);
}

static double time_lost_to_misalignment(const struct rule_context *context, const struct collective_call *call,
					double unclaimed)
{
	(void)unclaimed;
	return call->misaligned * serial_share(call) * threshold(context, "saving_pct") / 100;
}

static void find_misaligned_sizes(struct rule_context *context)
{
	struct call_claim claim = claim_call_time(context, time_lost_to_misalignment);
	if (!claim.largest)
		return;

	struct finding *finding = raise_finding(context, claim.stake, _("Transfer sizes are no multiple of 512 bytes"));
	add_evidence(context, _("Calls with such packets: %" PRId64 ". In %s they take %s on the links."), claim.calls,
		     claim.largest->name, time_text(context, claim.largest->misaligned));

	finding->sort = "-misaligned_us";
	narrow_evidence(context, "misaligned_us", RELATION_ABOVE, "0");
}

/* clang-format off */
const struct rule misaligned_size_rule = {
	.id = "misaligned-size",
	.area = PART_COMMUNICATION,
	.assumes_speed_up = true,
	.needs = { &needs_collectives, &needs_transfer_sizes },
	.thresholds = { { .key = "saving_pct", .value = 50 } },
	.advice = N_("Pad the buffer so that each rank's share is a multiple of 512 bytes."),
	.other_advice = {
		{ .key = "megatron_advice",
		  .text = N_("Pad the buffer so that each rank's share is a multiple of 512 bytes. For gradient "
			     "buckets, pass --ddp-pad-buckets-for-high-nccl-busbw.") },
	},
	.views = { "collective-calls" },
	.find = find_misaligned_sizes,
};
/* clang-format on */

static double overhead_of_small_call(const struct rule_context *context, const struct collective_call *call,
				     double unclaimed)
{
	if (!is_small(context, call))
		return 0;

	enum route route = main_route(call);
	double at_full_speed = call->traffic[route].bytes / reference_gbps(context, route) * serial_share(call);
	return unclaimed - at_full_speed;
}

static void find_small_packets(struct rule_context *context)
{
	const struct collectives *collectives = communication_facts(context)->collectives;
	double sized_calls = 0;
	double small_calls = 0;
	double largest_small_bytes = 0;

	EACH(rank_call, collectives->calls) {
		double bytes = collective_traffic(&rank_call->call).bytes;
		if (bytes > 0)
			sized_calls++;
		if (is_small(context, &rank_call->call)) {
			small_calls++;
			largest_small_bytes = MAX(largest_small_bytes, bytes);
		}
	}

	if (100 * small_calls <= threshold(context, "share_pct") * sized_calls)
		return;

	struct call_claim claim = claim_call_time(context, overhead_of_small_call);
	if (!claim.largest)
		return;

	raise_finding(context, claim.stake, _("%.0f%% of communication calls are too small to fill a link"),
		      100 * small_calls / sized_calls);
	add_evidence(context, _("Of %.0f calls, %.0f are small. The costliest is %s, with %.3g MB."), sized_calls,
		     small_calls, claim.largest->name, collective_traffic(claim.largest).bytes / 1e6);
	narrow_evidence(context, "size_mb", RELATION_AT_MOST,
			table_format(context->selection->table, "%.6f", largest_small_bytes / 1e6));

	if (collectives->ranks.items[0].expands_on_ai_cpu) {
		add_evidence(context, _("Each is expanded on the AI CPU, which adds to its fixed cost."));
		change_advice(context, "ai_cpu_advice");
	}
}

/* clang-format off */
const struct rule small_packets_rule = {
	.id = "small-packets",
	.area = PART_COMMUNICATION,
	.assumes_speed_up = true,
	.needs = { &needs_collectives, &needs_transfer_sizes },
	.thresholds = { { .key = "share_pct", .value = 20 },
			{ .key = "sdma_mb", .value = 16 },
			{ .key = "rdma_mb", .value = 1 } },
	.advice = N_("Send fewer, larger messages: raise DDP's bucket_cap_mb, or gather small tensors into one before "
		     "the call."),
	.other_advice = {
		{ .key = "megatron_advice",
		  .text = N_("Send fewer, larger messages: raise --micro-batch-size, or for gradients "
			     "--ddp-bucket-size.") },
		{ .key = "serving_advice",
		  .text = N_("Each call carries one iteration's tokens. Raise --max-num-seqs, or lower "
			     "--tensor-parallel-size.") },
		{ .key = "plain_advice",
		  .text = N_("Send fewer, larger messages: gather small tensors into one before the call.") },
		{ .key = "ai_cpu_advice",
		  .text = N_("Let the vector cores run small collectives: export HCCL_OP_EXPANSION_MODE=AIV.") },
	},
	.views = { "collective-calls" },
	.find = find_small_packets,
};
/* clang-format on */

static double time_below_reference(const struct rule_context *context, const struct collective_call *call,
				   double unclaimed)
{
	if (is_small(context, call))
		return 0;

	enum route route = main_route(call);
	double usage = traffic_gbps(call->traffic[route]) / reference_gbps(context, route);
	if (100 * usage < threshold(context, "usage_pct"))
		return fmin(unclaimed, (double)call->transit) * (1 - usage);

	return 0;
}

static void find_low_bandwidth(struct rule_context *context)
{
	struct call_claim claim = claim_call_time(context, time_below_reference);
	const struct collective_call *call = claim.largest;
	if (!call)
		return;

	enum route route = main_route(call);
	const char *title = route == ROUTE_RDMA ? _("Large transfers between hosts are slow") :
						  _("Large transfers within a host are slow");

	struct finding *finding = raise_finding(context, claim.stake, "%s", title);
	add_evidence(context, _("Slow calls: %" PRId64 ". %s moves %.1f MB at %.1f GB/s, where a link does %g."),
		     claim.calls, call->name, call->traffic[route].bytes / 1e6, traffic_gbps(call->traffic[route]),
		     reference_gbps(context, route));
	finding->group_by = "op,group";
}

const struct rule low_bandwidth_rule = {
	.id = "low-bandwidth",
	.area = PART_COMMUNICATION,
	.assumes_speed_up = true,
	.needs = { &needs_collectives, &needs_transfer_sizes },
	.thresholds = { { .key = "usage_pct", .value = 80 },
			{ .key = "sdma_gbps", .value = 18 },
			{ .key = "rdma_gbps", .value = FIRST_RDMA_GBPS },
			{ .key = "a2_rdma_gbps", .value = 25 } },
	.advice = N_(
		"Compare with hccl_test on idle hosts. If that is fast, matmuls beside the calls are taking the memory "
		"bandwidth, or HCCL_BUFFSIZE is too small; if not, check the HCCS or PCIe topology, or the switch."),
	.views = { "collectives" },
	.find = find_low_bandwidth,
};
