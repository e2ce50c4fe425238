/* A query's changes, parsed, with the graph that they apply to. The views of the replay share it. */
#pragma once

#include "analysis/replay/change.h"
#include "findings/findings.h"
#include "view/view.h"

struct changed_job {
	const struct request *request;
	const struct graph *graph;
	VECTOR(struct change) changes;

	/* The findings and a fix for each, once a change has named one. The fixes are NULL until then. */
	struct findings findings;
	struct fix *fixes;
};

/*
 * `needs` are flags of enum call_need, beyond those of the changes. Also notes the replay's limits. False if that
 * failed the table. The caller closes it either way.
 */
bool changed_job_open(struct changed_job *job, const struct request *request, unsigned needs);

/* The same for a view that shows what was measured, and so needs no trust in the graph unless it has changes. */
bool measured_job_open(struct changed_job *job, const struct request *request);

void changed_job_close(struct changed_job *job);

/* These two fail the table, and are false, for a change that does nothing. */
bool apply_or_refuse(struct changed_job *job, struct scenario *scenario, const struct change *change);
bool apply_all_changes(struct changed_job *job, struct scenario *scenario);

/* Replays the job with all its changes. False if that failed the table. The caller frees the replay either way. */
bool replay_changed_job(struct changed_job *job, struct replay *replay);

/* The same for a view of the critical path, which a change to the pipeline's shape leaves without an answer. */
bool replay_for_path(struct changed_job *job, struct replay *replay);

/* Adds a sentence that names the changes, if there are any. */
void add_changes_made(struct buffer *out, const struct changed_job *job);

/* Sets the table's caption: the changes, if `names_changes`, and how far to trust the replay. */
void caption_replay(const struct changed_job *job, bool names_changes);

/* For scripts, which do not get the caption. */
#define REPLAY_ERROR_COLUMN \
	{ \
		.id = "error_pct", .title = N_("Error%"), \
		.help = N_("By how much the unchanged replay misses the measured step"), .unit = UNIT_PERCENT, \
		.hidden = true \
	}
