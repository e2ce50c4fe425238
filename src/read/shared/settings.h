/* The small JSON files that say how a capture was taken. A bad one costs a note, and leaves the settings unknown. */
#pragma once

#include "read/reading.h"
#include "read/shared/communicator.h"

enum setting_flag {
	FLAG_WITH_STACK,
	FLAG_WITH_MODULES,
	FLAG_RECORD_SHAPES,
	FLAG_PROFILE_MEMORY,
	SETTING_FLAG_COUNT,
};

enum parallelism { PARALLEL_PP, PARALLEL_DP, PARALLEL_TP, PARALLELISM_COUNT };

extern const char *const setting_flag_names[SETTING_FLAG_COUNT];

/* How many ways the job is split in each direction. Each is NONE where unknown. */
struct layout_sizes {
	int64_t pp, dp, tp, ep, cp;
};

/* A field is NONE or NULL where unknown. */
struct settings {
	bool mindspore;
	bool omits_npu; /* its activities are stated, and the NPU is not among them */
	const char *level, *host;
	const char *environment; /* the variables that were set, as NAME=value with a line feed before each */
	int64_t rank, device, world_size;

	int64_t flags[SETTING_FLAG_COUNT]; /* 1 for on, and 0 for off */
	int64_t first_step, active_steps;
	bool exports_text, exports_db; /* neither if the file does not say */

	int64_t cube_cores, vector_cores, clock_mhz;
	int64_t stopped_at; /* ns since the epoch */
	int64_t boot_time; /* when the host's raw monotonic clock was 0, likewise */

	struct communicators groups; /* those that this rank is in */
	int64_t place[PARALLELISM_COUNT]; /* this rank's index in each kind of parallel group */
	struct layout_sizes sizes; /* as the job's arguments gave them */
};

struct settings settings_unknown(void);

/* These two read the framework's profiler_info*.json and profiler_metadata.json. */
void read_profiler_info(struct reading *reading, struct settings *settings);
void read_profiler_metadata(struct reading *reading, struct settings *settings);

/* These two read msprof's info.json.N and sample.json. */
void read_device_info(struct reading *reading, struct settings *settings);
void read_sample_json(struct reading *reading, struct settings *settings);

/* Reads the profiler database, for what the JSON files left unknown. */
void read_db_identity(struct reading *reading, struct settings *settings);

/* Reads the rank from the head of a GPU trace. */
void read_kineto_identity(struct reading *reading, struct settings *settings);

/* Takes what is still unknown from the metadata's parallel_group_info, which may be NULL. */
void take_parallel_groups(struct settings *settings, const cJSON *groups, struct text_pool *pool);

/* Takes the metadata's distributed_args, which may be NULL. The parallel groups must have been taken. */
void take_distributed_args(struct settings *settings, const cJSON *arguments);

/* Takes the metadata's ENV_VARIABLES, which may be NULL. */
void take_environment(struct settings *settings, const cJSON *variables, struct text_pool *pool);
