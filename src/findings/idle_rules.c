/* Rules on what the host does while the device idles. */
#include <math.h>
#include <string.h>

#include "analysis/host/affinity.h"
#include "base/text.h"
#include "findings/host.h"

/* NULL if there is nothing to raise. */
static struct finding *raise_idle(struct inquiry *inquiry, struct idle_claim claim, const char *title,
				  const char *cause)
{
	if (!claim.stake)
		return NULL;
	struct finding *finding = raise_finding(inquiry, claim.stake, "%s", title);
	add_evidence(inquiry,
		     claim.gaps < 1.5 ? _("The device idles %s a step.") :
					_("The device idles %s a step, in %.0f gaps."),
		     time_text(inquiry, claim.stake), claim.gaps);
	if (claim.host)
		add_evidence(inquiry, _("The costliest call is %s."), claim.host);
	if (claim.code && claim.code != claim.host)
		add_evidence(inquiry, _("The costliest place in your code is %s."), claim.code);
	finding->view = "gap-causes";
	finding->group_by = "cause,host,code";
	if (cause)
		narrow_evidence(inquiry, "cause", RELATION_AMONG, cause);
	return finding;
}

static bool any_piece(const struct inquiry *inquiry, const struct gap *gap, const struct gap_slice *slice)
{
	(void)inquiry, (void)gap, (void)slice;
	return true;
}

void find_unrecorded_graph(struct inquiry *inquiry, void *context)
{
	struct host *facts = context;
	bool missing = false;
	EACH(device_gaps, facts->gaps.devices)
		missing |= device_misses_graph_work(device_gaps);
	const char *title = _("Free time may be graph work that was not recorded");
	if (missing &&
	    raise_idle(inquiry, claim_idle(inquiry, facts, any_piece, threshold(inquiry, "share_pct")), title, NULL)) {
		add_evidence(inquiry, _("Over a third of the kernels are attention, as when those of the graphs "
					"between them are missing."));
	} else if (facts->counts.replays &&
		   100 * inquiry->parts[PART_FREE] >= threshold(inquiry, "share_pct") * inquiry->findings->step) {
		raise_finding(inquiry, NAN, "%s", title)->view = "gaps";
		add_evidence(inquiry, _("The host replays graphs, whose kernels some releases do not record."));
	}
}

/* The rules that have one cause to themselves. */
static const struct {
	const char *id;
	enum idle_cause cause;
} causes[] = { { "slow-dataloader", IDLE_LOADER },   { "garbage-collection", IDLE_GC },
	       { "operator-compile", IDLE_COMPILE }, { "allocator-calls", IDLE_ALLOCATION },
	       { "host-copies", IDLE_COPY },	     { "python-code", IDLE_PYTHON },
	       { "unexplained-idle", IDLE_UNKNOWN } };

static enum idle_cause cause_of_rule(const struct inquiry *inquiry)
{
	size_t i = 0;
	while (i + 1 < COUNT_OF(causes) && strcmp(causes[i].id, inquiry->attempt->id) != 0)
		i++;
	return causes[i].cause;
}

static bool has_rule_cause(const struct inquiry *inquiry, const struct gap *gap, const struct gap_slice *slice)
{
	(void)gap;
	return slice->cause == cause_of_rule(inquiry);
}

static struct finding *raise_cause(struct inquiry *inquiry, struct host *facts, const char *title)
{
	return raise_idle(inquiry, claim_idle(inquiry, facts, has_rule_cause, threshold(inquiry, "share_pct")), title,
			  idle_cause_name(cause_of_rule(inquiry)));
}

void find_slow_dataloader(struct inquiry *inquiry, void *facts)
{
	raise_cause(inquiry, facts, _("The device waits for the data loader"));
}

void find_garbage_collection(struct inquiry *inquiry, void *facts)
{
	raise_cause(inquiry, facts, _("The device waits for Python's garbage collector"));
}

void find_operator_compile(struct inquiry *inquiry, void *context)
{
	struct host *facts = context;
	if (raise_cause(inquiry, facts, _("The device waits for operators on the compile path")) &&
	    facts->counts.compiles)
		add_evidence(inquiry, _("A step makes %.0f aclopCompile calls."),
			     (double)facts->counts.compiles / facts->steps);
}

void find_allocator_calls(struct inquiry *inquiry, void *facts)
{
	raise_cause(inquiry, facts, _("The device waits while memory is allocated or freed"));
}

void find_host_copies(struct inquiry *inquiry, void *facts)
{
	raise_cause(inquiry, facts, _("The device waits for copies"));
}

void find_python_code(struct inquiry *inquiry, void *facts)
{
	raise_cause(inquiry, facts, _("The device waits for Python code"));
}

void find_unexplained_idle(struct inquiry *inquiry, void *facts)
{
	struct finding *finding = raise_cause(inquiry, facts, _("The device idles, and the capture does not say why"));
	if (finding) {
		finding->view = "gaps";
		finding->group_by = NULL;
		if (((struct host *)facts)->counts.replays)
			add_evidence(inquiry, _("The host replays graphs, so this may be work that was not recorded."));
	}
}

/* The host's ordinary work of getting a kernel out. */
static bool is_dispatch(const struct gap_slice *slice)
{
	return slice->cause == IDLE_PYTHON || slice->cause == IDLE_LAUNCH;
}

static bool is_blocked(const struct inquiry *inquiry, const struct gap *gap, const struct gap_slice *slice)
{
	(void)inquiry, (void)gap;
	return slice->cause <= IDLE_LAUNCH || slice->cause == IDLE_SYNC;
}

void find_launch_blocking(struct inquiry *inquiry, void *context)
{
	struct host *facts = context;
	const struct host_counts *counts = &facts->counts;
	bool set = text_equal(environment_value(inquiry, "ASCEND_LAUNCH_BLOCKING"), "1");
	bool seen = (double)counts->launches >= threshold(inquiry, "least_launches") &&
		    100 * (double)counts->stream_syncs > threshold(inquiry, "sync_pct") * (double)counts->launches;
	if ((set || seen) && raise_idle(inquiry, claim_idle(inquiry, facts, is_blocked, 0),
					_("The host waits for every kernel that it launches"), NULL))
		add_evidence(inquiry,
			     set ? _("ASCEND_LAUNCH_BLOCKING is 1.") :
				   _("There are %" PRId64 " stream synchronisations to %" PRId64 " launches."),
			     counts->stream_syncs, counts->launches);
}

/* A synchronisation empties the queue, so the device also waits for the next launch. */
static bool follows_sync(const struct inquiry *inquiry, const struct gap *gap, const struct gap_slice *slice)
{
	(void)inquiry;
	return slice->cause == IDLE_SYNC || (gap->drained && is_dispatch(slice));
}

static bool is_sync(const struct inquiry *inquiry, const struct gap *gap, const struct gap_slice *slice)
{
	(void)inquiry, (void)gap;
	return slice->cause == IDLE_SYNC;
}

void find_host_sync(struct inquiry *inquiry, void *facts)
{
	struct idle_claim claim = claim_idle(inquiry, facts, is_sync, 0),
			  after = claim_idle(inquiry, facts, follows_sync, 0);
	claim.stake += after.stake;
	if (100 * claim.stake >= threshold(inquiry, "share_pct") * inquiry->findings->step &&
	    raise_idle(inquiry, claim, _("The host synchronises, and the device runs dry"), idle_cause_name(IDLE_SYNC)))
		add_evidence(inquiry, _("Of that, %s is in the synchronisations, and %s in refilling the queue."),
			     time_text(inquiry, claim.stake - after.stake), time_text(inquiry, after.stake));
}

static bool in_sync_batch_norm(const struct inquiry *inquiry, const struct gap *gap, const struct gap_slice *slice)
{
	(void)inquiry, (void)gap;
	return slice->fusable == FUSABLE_SYNC_BATCH_NORM;
}

void find_sync_batch_norm(struct inquiry *inquiry, void *context)
{
	struct host *facts = context;
	double calls = (double)facts->counts.fusable[FUSABLE_SYNC_BATCH_NORM] / facts->steps;
	if (calls >= threshold(inquiry, "least_calls") &&
	    raise_idle(inquiry, claim_idle(inquiry, facts, in_sync_batch_norm, 0),
		       _("SyncBatchNorm keeps the host busy"), NULL))
		add_evidence(inquiry, _("A step calls it %.0f times."), calls);
}

static bool in_optimizer(const struct inquiry *inquiry, const struct gap *gap, const struct gap_slice *slice)
{
	(void)inquiry, (void)gap;
	return slice->fusable == FUSABLE_OPTIMIZER;
}

void find_plain_optimizer(struct inquiry *inquiry, void *context)
{
	struct host *facts = context;
	const char *name = facts->counts.optimizer;
	if (name && raise_idle(inquiry, claim_idle(inquiry, facts, in_optimizer, threshold(inquiry, "share_pct")),
			       _("The optimizer has a fused form"), NULL))
		add_evidence(inquiry, _("That is inside %s; its fused form is torch_npu.optim.NpuFused%.*s."), name,
			     (int)strcspn(name, "."), name);
}

static bool in_affinity(const struct inquiry *inquiry, const struct gap *gap, const struct gap_slice *slice)
{
	(void)inquiry, (void)gap;
	return slice->fusable >= FUSABLE_AFFINITY;
}

void find_affinity_apis(struct inquiry *inquiry, void *context)
{
	struct host *facts = context;
	if (!raise_idle(inquiry, claim_idle(inquiry, facts, in_affinity, threshold(inquiry, "share_pct")),
			_("Runs of operators have fused replacements"), NULL))
		return;
	for (size_t fusable = FUSABLE_AFFINITY; fusable < FUSABLE_LIMIT; fusable++)
		if (facts->counts.fusable[fusable] && affinity_function(fusable))
			add_evidence(inquiry, _("%s fits %.0f times a step."), affinity_function(fusable),
				     ceil((double)facts->counts.fusable[fusable] / facts->steps));
}

static bool is_brief(const struct inquiry *inquiry, const struct gap *gap, const struct gap_slice *slice)
{
	return slice->cause == IDLE_LAUNCH ||
	       (slice->cause < IDLE_LAUNCH &&
		(double)gap->longest < 1e3 * rules_number(inquiry->rules, "tiny-launches", "gap_us"));
}

void find_tiny_launches(struct inquiry *inquiry, void *context)
{
	struct host *facts = context;
	double gaps = 0;
	EACH(device_gaps, facts->gaps.devices)
		gaps += (double)device_gap_count(device_gaps) / (double)device_gaps->total.steps /
			(double)facts->gaps.devices.count;
	struct idle_claim claim = claim_idle(inquiry, facts, is_brief, threshold(inquiry, "share_pct"));
	bool inferred = claim.unexplained > claim.stake / 2;
	struct finding *finding =
		raise_idle(inquiry, claim,
			   inferred ? _("The device idles in short gaps, probably for want of launches") :
			   gaps >= threshold(inquiry, "least_gaps") ?
				      _("Many small kernels finish faster than the host launches them") :
				      _("The device waits for the host to launch kernels"),
			   NULL);
	if (finding && inferred)
		add_evidence(inquiry,
			     _("No host call explains %s of that. The cause is inferred from the gaps' lengths, and "
			       "may also "
			       "be synchronisation."),
			     time_text(inquiry, claim.unexplained));
}

static bool is_brief_in_decode(const struct inquiry *inquiry, const struct gap *gap, const struct gap_slice *slice)
{
	return gap->phase == PHASE_DECODE && is_brief(inquiry, gap, slice);
}

void find_launch_bound_decode(struct inquiry *inquiry, void *facts)
{
	struct finding *finding =
		raise_idle(inquiry, claim_idle(inquiry, facts, is_brief_in_decode, threshold(inquiry, "share_pct")),
			   _("Decoding is bound by the host's launches"), NULL);
	if (finding) {
		finding->view = "layers";
		finding->group_by = NULL;
		narrow_evidence(inquiry, "phase", RELATION_EQUAL, phase_name(PHASE_DECODE));
	}
}
