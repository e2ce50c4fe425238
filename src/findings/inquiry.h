/* What rules are written with. Each area gathers its facts once, and runs its table of rules on them. */
#pragma once

#include "findings/findings.h"

/* Of a rule, as bits. */
enum need {
	NEEDS_KERNELS = 1 << 0,
	NEEDS_CALLS = 1 << 1,
	NEEDS_SHAPES = 1 << 2,
	NEEDS_RATIOS = 1 << 3,
	NEEDS_STATE = 1 << 4,
	NEEDS_CHIP = 1 << 5,
	NEEDS_FREQUENCY = 1 << 6,
	NEEDS_COLLECTIVES = 1 << 7,
	NEEDS_PEERS = 1 << 8,
	NEEDS_SIZES = 1 << 9,
	NEEDS_LINKS = 1 << 10,
	NEEDS_LOGS = 1 << 11,
	NEEDS_HOST = 1 << 12,
	NEEDS_ENVIRONMENT = 1 << 13,
	NEEDS_THREADS = 1 << 14,
	NEEDS_ITERATIONS = 1 << 15,
	NEEDS_CORES = 1 << 16,
	NEEDS_CORE_TIMES = 1 << 17,
	NEEDS_TRANSFERS = 1 << 18,
	NEEDS_CONFLICTS = 1 << 19,
	NEEDS_L2 = 1 << 20,
	NEEDS_COUNTS = 1 << 21,
	NEEDS_FRAMES = 1 << 22,
	NEEDS_CPU_FILES = 1 << 23,
	NEEDS_MEMORY = 1 << 24,
	/* What most inputs have no reason to hold. */
	OPTIONAL_NEEDS = NEEDS_LOGS | NEEDS_COLLECTIVES | NEEDS_ENVIRONMENT | NEEDS_THREADS | NEEDS_ITERATIONS |
			 NEEDS_COUNTS | NEEDS_FRAMES | NEEDS_CPU_FILES | NEEDS_MEMORY,
};

struct inquiry {
	struct findings *findings;
	struct selection *selection; /* to be forked for each kind of fact */
	const struct rules *rules;
	const struct chip *chip;
	bool accepts_provisional;
	double parts[PART_COUNT]; /* ns of the mean step; NAN without step times */
	unsigned has; /* the needs that the areas so far have met */
	struct dictionary late_hosts; /* ranks whose idle time slow-rank has */
	int64_t decode_tokens; /* the most in a decode iteration, or 0 */
	struct attempt *attempt; /* of the rule that is running */
};

struct rule {
	const char *id;
	unsigned needs;
	void (*examine)(struct inquiry *inquiry, void *facts);
};

/* Runs, in order, those whose needs are all in `has`. */
void inquiry_run(struct inquiry *inquiry, enum part area, const struct rule *rules, size_t count, unsigned has,
		 void *facts);
/* Whether to read such records now. If hurried, those still on disk make the findings provisional instead. */
bool inquiry_may_read(struct inquiry *inquiry, enum record_kind kind);

/* Of the running rule, in the unit that its key names. */
double threshold(const struct inquiry *inquiry, const char *key);

/* With the rule's advice. Valid until the next is raised. */
struct finding *raise_finding(struct inquiry *inquiry, double stake, const char *title_format, ...) PRINTF_LIKE(3, 4);
/* Adds a sentence to the latest finding's evidence. */
void add_evidence(struct inquiry *inquiry, const char *format, ...) PRINTF_LIKE(2, 3);
/* Gives the latest finding the rule's advice under another key. */
void change_advice(struct inquiry *inquiry, const char *key);
/* Narrows the latest finding's view. */
void narrow_evidence(struct inquiry *inquiry, const char *column, enum relation relation, const char *value);

/* "147.6 ms", for as long as the table lives. */
const char *time_text(const struct inquiry *inquiry, double ns);
/* Frees the buffer. */
const char *kept_text(const struct inquiry *inquiry, struct buffer *text);

void find_compute_faults(struct inquiry *inquiry);
void find_communication_faults(struct inquiry *inquiry);
void find_host_faults(struct inquiry *inquiry);
void find_serving_faults(struct inquiry *inquiry);
void find_kernel_faults(struct inquiry *inquiry);
void find_cpu_faults(struct inquiry *inquiry);
void find_memory_faults(struct inquiry *inquiry);
