/* Rules on a single kernel. They look at its slowest core, and their stakes are of that core's duration. */
#include <math.h>

#include "analysis/kernel/cores.h"
#include "base/text.h"
#include "findings/inquiry.h"

struct kernel_facts {
	struct cores cores;
	const struct core *core;
	double claimed; /* of the busiest pipe's lead over the next, by rules that say why it is so busy */
};

static const char transfer_pipes[] = "MTE1 MTE2 MTE3 FIXP";

static void show_core(struct inquiry *inquiry, struct finding *finding, const char *view, const struct core *core)
{
	finding->view = view;
	if (core->run)
		narrow_evidence(inquiry, "kernel", RELATION_EQUAL, core->run);
	if (core->name && !text_equal(view, "cores"))
		narrow_evidence(inquiry, "core", RELATION_EQUAL, core->name);
}

static void show_metrics(struct inquiry *inquiry, struct finding *finding, const char *table)
{
	finding->view = "metrics";
	narrow_evidence(inquiry, "table", RELATION_EQUAL, table);
}

static void find_imbalance(struct inquiry *inquiry, void *context)
{
	const struct kernel_facts *facts = context;
	const struct core *core = facts->core;
	bool timed = !isnan(core->duration);
	double mean = mean_of_like(&facts->cores, core, timed),
	       excess = 100 * ((timed ? core->duration : core->cycles) / mean - 1);
	if (!(excess >= threshold(inquiry, "excess_pct")))
		return;
	show_core(inquiry,
		  raise_finding(inquiry, core->duration - mean,
				timed ? _("The slowest core takes %.0f%% longer than the mean") :
					_("The busiest core has %.0f%% more cycles than the mean"),
				excess),
		  "cores", core);
	add_evidence(inquiry,
		     isnan(core->duration) ? _("%s has the most cycles.") : _("%s takes %s, and those of its kind %s."),
		     core->name ? core->name : "", time_text(inquiry, core->duration), time_text(inquiry, mean));
}

static void find_serial_transfers(struct inquiry *inquiry, void *context)
{
	const struct core *core = ((const struct kernel_facts *)context)->core;
	const struct pipe_use *moving = busiest_pipe(core, transfer_pipes, NULL),
			      *computing = busiest_pipe(core, "CUBE VECTOR", NULL);
	if (!moving || !computing)
		return;
	/* On board, only what cannot have fitted one after the other is known to overlap. */
	double lesser = MIN(moving->busy, computing->busy),
	       overlap = isnan(core->overlap) ? MAX(moving->busy + computing->busy - core->duration, 0) : core->overlap;
	if (100 * lesser < threshold(inquiry, "least_pct") * core->duration ||
	    100 * overlap >= threshold(inquiry, "overlap_pct") * lesser)
		return;
	struct finding *finding =
		raise_finding(inquiry, lesser - overlap,
			      isnan(core->overlap) ? _("Transfers and computing may be taking turns") :
						     _("Transfers and computing take turns"));
	add_evidence(inquiry,
		     isnan(core->overlap) ?
			     _("%s works %s and %s %s, which would fit in the core's %s one after the other.") :
			     _("%s works %s and %s %s of the core's %s, but only %s together."),
		     moving->name, time_text(inquiry, moving->busy), computing->name,
		     time_text(inquiry, computing->busy), time_text(inquiry, core->duration),
		     time_text(inquiry, overlap));
	show_core(inquiry, finding, "pipes", core);
}

/* How much longer it works than any other pipe. */
static double lead_of(const struct core *core, const struct pipe_use *pipe)
{
	const struct pipe_use *next = busiest_pipe(core, NULL, pipe);
	return MAX(pipe->busy - (next ? next->busy : 0), 0);
}

static void find_scalar_code(struct inquiry *inquiry, void *context)
{
	struct kernel_facts *facts = context;
	const struct core *core = facts->core;
	const struct pipe_use *scalar = busiest_pipe(core, "SCALAR", NULL);
	if (!scalar || scalar != busiest_pipe(core, NULL, NULL) ||
	    100 * pipe_share(core, scalar) < threshold(inquiry, "busy_pct"))
		return;
	facts->claimed = lead_of(core, scalar);
	show_core(inquiry, raise_finding(inquiry, facts->claimed, _("Scalar code keeps the other pipes waiting")),
		  "pipes", core);
	add_evidence(inquiry, _("The scalar unit works %s of the core's %s."), time_text(inquiry, scalar->busy),
		     time_text(inquiry, core->duration));
}

static void find_small_transfers(struct inquiry *inquiry, void *context)
{
	struct kernel_facts *facts = context;
	const struct core *core = facts->core;
	const struct pipe_use *loads = busiest_pipe(core, "MTE2", NULL);
	if (!loads || !(100 * core->small_share >= threshold(inquiry, "share_pct")))
		return;
	double stake = loads->busy * core->small_share * threshold(inquiry, "saving_pct") / 100;
	facts->claimed += loads == busiest_pipe(core, NULL, NULL) ? stake : 0;
	show_core(inquiry,
		  raise_finding(inquiry, stake, _("Transfers from memory are too small to reach its bandwidth")),
		  "pipes", core);
	add_evidence(inquiry, _("The mean one is %.1f KiB, and MTE2 works %s."), core->transfer_bytes / KIB,
		     time_text(inquiry, loads->busy));
}

static void find_bank_conflicts(struct inquiry *inquiry, void *context)
{
	struct kernel_facts *facts = context;
	const struct core *core = facts->core;
	const struct pipe_use *busiest = busiest_pipe(core, NULL, NULL);
	if (100 * core->conflict < threshold(inquiry, "share_pct") * core->duration)
		return;
	facts->claimed += busiest && text_equal(busiest->name, "VECTOR") ? core->conflict : 0;
	show_metrics(
		inquiry,
		raise_finding(inquiry, core->conflict, _("The vector unit stalls on conflicts in the unified buffer")),
		"ResourceConflictRatio");
	add_evidence(inquiry, _("They take %s of the core's %s."), time_text(inquiry, core->conflict),
		     time_text(inquiry, core->duration));
}

static void find_l2_misses(struct inquiry *inquiry, void *context)
{
	const struct core *core = ((const struct kernel_facts *)context)->core;
	const struct pipe_use *loads = busiest_pipe(core, "MTE2", NULL);
	if (core->l2_hit_pct >= threshold(inquiry, "hit_pct") ||
	    (loads && 100 * pipe_share(core, loads) < threshold(inquiry, "busy_pct")))
		return;
	show_metrics(inquiry,
		     raise_finding(inquiry, NAN, _("Only %.0f%% of accesses hit the L2 cache"), core->l2_hit_pct),
		     "L2Cache");
	add_evidence(inquiry, _("That is on %s, the slowest core. Data that is read only once always misses."),
		     core->name ? core->name : "");
}

static void find_limiting_pipe(struct inquiry *inquiry, void *context)
{
	const struct kernel_facts *facts = context;
	const struct core *core = facts->core;
	const struct pipe_use *pipe = busiest_pipe(core, NULL, NULL), *next = busiest_pipe(core, NULL, pipe);
	if (!pipe || !next || 100 * pipe_share(core, pipe) < threshold(inquiry, "busy_pct") ||
	    lead_of(core, pipe) <= facts->claimed)
		return;
	show_core(inquiry,
		  raise_finding(inquiry, lead_of(core, pipe) - facts->claimed, _("%s limits the kernel"), pipe->name),
		  "pipes", core);
	add_evidence(inquiry, _("It works %s of the core's %s; next is %s with %s."), time_text(inquiry, pipe->busy),
		     time_text(inquiry, core->duration), next->name, time_text(inquiry, next->busy));
	if (list_has(transfer_pipes, pipe->name))
		change_advice(inquiry, "transfer_advice");
}

void find_kernel_faults(struct inquiry *inquiry)
{
	static const struct rule rules[] = {
		{ "core-imbalance", NEEDS_CORES, find_imbalance },
		{ "serial-transfers", NEEDS_CORE_TIMES, find_serial_transfers },
		{ "scalar-heavy", NEEDS_CORE_TIMES, find_scalar_code },
		{ "small-transfers", NEEDS_CORE_TIMES | NEEDS_TRANSFERS, find_small_transfers },
		{ "bank-conflicts", NEEDS_CORE_TIMES | NEEDS_CONFLICTS, find_bank_conflicts },
		{ "low-l2-hit", NEEDS_L2, find_l2_misses },
		{ "limiting-pipe", NEEDS_CORE_TIMES, find_limiting_pipe },
	};
	struct selection fork = selection_fork(inquiry->selection);
	struct kernel_facts facts = { { rules_number(inquiry->rules, "small-transfers", "least_kib") * KIB } };
	const struct core *core = facts.core = cores_collect(&facts.cores, &fork) ? slowest_core(&facts.cores) : NULL;
	unsigned has = !core ? 0 :
			       NEEDS_CORES | (isnan(core->duration) ? 0 : NEEDS_CORE_TIMES) |
				       (isnan(core->small_share) ? 0 : NEEDS_TRANSFERS) |
				       (isnan(core->conflict) ? 0 : NEEDS_CONFLICTS) |
				       (isnan(core->l2_hit_pct) ? 0 : NEEDS_L2);
	inquiry->findings->step = core ? core->duration : NAN;
	selection_join(inquiry->selection, &fork);
	if (core && core->run)
		notes_add(&inquiry->selection->table->notes, SEVERITY_INFO, NULL,
			  _("the findings are of the longest launch, %s; name another's directory for its own"),
			  core->run);
	inquiry_run(inquiry, PART_COMPUTING, rules, COUNT_OF(rules), has, &facts);
	cores_free(&facts.cores);
}
