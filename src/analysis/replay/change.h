/* A change to a job, as --change spells it, and what it does to a scenario. */
#pragma once

#include "analysis/replay/replay.h"

enum change_kind {
	CHANGE_HOST,
	CHANGE_NETWORK,
	CHANGE_KERNELS, /* those that pass the conditions */
	CHANGE_TRANSFERS, /* those of the collectives that pass the conditions, which name an `op` */
	CHANGE_ON_TIME,
	CHANGE_PIPELINE, /* its layers or its micro-batches */
	CHANGE_FINDING, /* what a finding advises, which the findings apply themselves */
};

/* A plain value, whose texts are interned. */
struct change {
	enum change_kind kind;
	const char *text;

	double speed; /* how many times as fast; it may be INFINITY */
	struct conditions conditions;
	int64_t rank; /* NONE puts all uncaptured ranks on time */
	const char *finding; /* its rule's id */
	struct pipeline_change pipeline;
};

enum change_fault {
	CHANGE_IS_VALID,
	CHANGE_HAS_NO_FORM,
	CHANGE_HAS_BAD_SPEED,
	CHANGE_HAS_BAD_RANK,
	CHANGE_HAS_BAD_LAYERS,
	CHANGE_HAS_BAD_MICRO_BATCHES,
	CHANGE_HAS_UNKNOWN_KEY,
	CHANGE_HAS_BAD_VALUE,
};

/* After a fault in a key or value, the last of the change's conditions is the one at fault. */
enum change_fault change_parse(struct change *change, const char *text, struct text_pool *pool);

enum change_effect {
	CHANGE_APPLIED,
	CHANGE_MATCHES_NOTHING,
	CHANGE_LACKS_RANK, /* the rank is neither captured nor waited for */
	CHANGE_LACKS_KERNELS, /* the rank has only those of its replica */
	CHANGE_LACKS_PEER, /* no other rank of its stage shows what it should take */
	CHANGE_LACKS_SCHEDULE, /* the pipeline is not 1F1B */
	CHANGE_LACKS_LAYERS, /* those of some stage cannot be counted */
	CHANGE_HAS_OTHER_STAGES, /* it lists more or fewer than the pipeline has */
};

enum change_effect apply_change(struct scenario *scenario, const struct change *change);

/* Gives a captured rank the host work and kernel times of its peers, and takes an uncaptured one's waits out. */
enum change_effect put_rank_on_time(struct scenario *scenario, int64_t rank);
