/* The change that a finding advises. It is stated without a graph, and compiled to a fix for one. */
#pragma once

#include "analysis/communication/collectives.h"
#include "analysis/replay/replay.h"

/* What a remedy does besides saving time of single kinds of work. */
enum remedy_action {
	REMEDY_ONLY_SAVES,
	REMEDY_RANK_ON_TIME,
	REMEDY_UNNAMED_RANKS_ON_TIME,
	REMEDY_EVEN_STAGES, /* layers move to the best split, or else kernel time from heavy stages to light ones */
	REMEDY_EVEN_EXPERTS, /* the ranks of a stage get the same time in each layer's grouped matmuls */
	REMEDY_EVEN_DATA, /* they get the same time in each type of kernel, step by step */
	REMEDY_HOST_ON_TIME,
	REMEDY_NO_SYNCHRONISATION, /* the host no longer waits for the device or for its task queue */
};

/* It starts zeroed, and then changes nothing. */
struct remedy {
	enum remedy_action action;
	int64_t rank; /* for REMEDY_RANK_ON_TIME */
	const char *host; /* for REMEDY_HOST_ON_TIME; interned */

	/* What is saved of each kind of work: ns of a transfer, and a share of anything else. */
	struct dictionary work;
	VECTOR(double) saved;
	bool saves_kernels, saves_transfers, saves_host;
};

/* In these three, `texts` are those of a signature. */
void save_kernel_share(struct remedy *remedy, const char *const *texts, double share);

/* Where earlier findings took a part of what this one would save of such kernels, this is the whole share. */
void save_kernel_share_alone(struct remedy *remedy, const char *const *texts, double share);

double kernel_share_saved(const struct remedy *remedy, const char *const *texts);

void save_transfer_time(struct remedy *remedy, const struct collectives *collectives, const struct rank_call *rank_call,
			double ns);

/* These two say the same for ranks that are replayed with their hosts, and for those that are not. */
void save_host_share(struct remedy *remedy, enum idle_cause cause, enum fusable fusable, double share);
void save_gap_share(struct remedy *remedy, uint32_t gap_class, double share);

bool remedy_is_empty(const struct remedy *remedy);
void remedy_free(struct remedy *remedy);

/* What a fix does to one activity, in the terms of a scenario. */
struct adjustment {
	uint32_t activity;
	double scale, saving, least_saving;
};

/* A remedy, compiled for one graph. It is empty if the graph lacks the work that the remedy is about. */
struct fix {
	VECTOR(struct adjustment) adjustments;
	bool may_overshoot; /* it moves work, so that after other fixes a part of it may gain more than the whole */
	bool takes_best_split; /* of the layers among the pipeline's stages */
};

bool fix_is_empty(const struct fix *fix);

/*
 * One fix for each remedy, which the caller frees with fixes_free. They are compiled together, because what a late rank
 * takes above its peers belongs to the remedy that puts it on time. `collectives` are those of all the graph's steps,
 * and may be NULL if no remedy saves transfers.
 */
struct fix *compile_remedies(const struct graph *graph, const struct collectives *collectives,
			     const struct remedy *const *remedies, size_t count);
void fixes_free(struct fix *fixes, size_t count);

/* `extent` is the share of the fix that is made. A dependency goes only with the whole fix. */
void apply_fix(struct scenario *scenario, const struct fix *fix, double extent);
