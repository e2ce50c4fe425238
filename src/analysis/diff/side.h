/* One side of a comparison as a whole: what sort of input it is, and how long its step takes. */
#pragma once

#include "analysis/diff/measures.h"
#include "analysis/kernel/utilisation.h"
#include "model/selection.h"

struct side_summary {
	enum family family;
	bool is_gpu;
	bool has_marked_steps;
	bool has_types, has_shapes; /* of its operators */

	double step_length; /* the mean in ns, or a single kernel's duration; NAN if unknown */
	double task_duration; /* of a single kernel in ns, from its launch to its end; NAN if unknown */
	double step_count; /* over all ranks; NAN if unknown */

	/* These say how it was captured, and are NULL, NONE or 0 where unknown. */
	const struct settings *settings; /* of its first capture */
	struct chip chip;
	int64_t rank_count;
	const char *operator_name; /* of a single kernel */
	const char *longest_launch; /* what --run takes for it, if there are several */
	bool is_simulated;

	struct measures step_parts; /* of a job's step; or a kernel's duration, or a program's elapsed time */
	struct measures operators; /* a job's compute kernels by type, each with the shapes of one call */
	struct measures launches; /* of a kernel, if it has several */
};

void side_summary_free(struct side_summary *side);

/* What a view's row says of one key. Times are ns, and NAN is unknown. */
struct key_figures {
	struct measure measure; /* with its texts and value, and the time as the view gives it */
	bool summed; /* the time is of all steps and ranks, not a mean */
	double total, calls; /* of all steps and ranks */
};

/* The selection is open. What the side lacks stays unknown, and does not fail the table. */
struct side_summary summarise_side(struct selection *selection, const struct chip *chip);

/* Adds the figures as a measure per step and rank, unless they have no time, value or share. */
void measures_add_figures(struct measures *measures, const struct side_summary *side,
			  const struct key_figures *figures);
