/* One side of a comparison as a whole: what sort of input it is, and how long its step takes. */
#pragma once

#include "analysis/diff/measures.h"
#include "analysis/kernel/cores.h"
#include "model/selection.h"

struct side_summary {
	enum family family;
	bool is_gpu;
	bool has_marked_steps;
	bool has_types, has_shapes; /* of its operators */

	double step_length; /* the mean in ns, or a single kernel's duration; NAN if unknown */
	double step_count; /* over all ranks; NAN if unknown */

	/* These are the parts of a job's step, or a single kernel's duration. The owner frees them. */
	struct measures step_parts;
};

/* What a view's row says of one key. Times are ns, and NAN is unknown. */
struct key_figures {
	const char *key, *type;
	double time;
	bool summed; /* the time is of all steps and ranks, not a mean */
	double total, calls; /* of all steps and ranks */
	double sample_pct; /* its share of a host profile, which stands in where there is no time */
};

/* The selection is open. What the side lacks stays unknown, and does not fail the table. */
struct side_summary summarise_side(struct selection *selection);

/* Completes the summary of a single kernel, whose duration stands for the step. There must be a core. */
void summarise_kernel(struct side_summary *side, const struct cores *cores);

/* Adds the figures as a measure per step and rank, unless they have neither a time nor a share. */
void measures_add_figures(struct measures *measures, const struct side_summary *side,
			  const struct key_figures *figures);
