#include "read/shared/settings.h"

#include <string.h>

#include "base/ascii.h"
#include "base/buffer.h"
#include "base/text.h"
#include "read/syntax/json_file.h"
#include "records/kernels.h"

const char *const setting_flag_names[SETTING_FLAG_COUNT] = {
	[FLAG_WITH_STACK] = "with_stack",
	[FLAG_WITH_MODULES] = "with_modules",
	[FLAG_RECORD_SHAPES] = "record_shapes",
	[FLAG_PROFILE_MEMORY] = "profile_memory",
};

/* Where a framework keeps its settings in profiler_info*.json. */
struct setting_paths {
	const char *flags, *level, *export_type, *schedule;
};

static const struct setting_paths pytorch_paths = {
	.flags = "config/common_config",
	.level = "config/experimental_config/_profiler_level",
	.export_type = "config/experimental_config/_export_type",
	.schedule = "config/common_config/schedule",
};

static const struct setting_paths mindspore_paths = {
	.flags = "profiler_parameters",
	.level = "profiler_parameters/profiler_level",
	.export_type = "profiler_parameters/export_type",
	.schedule = "profiler_parameters/schedule",
};

struct settings settings_unknown(void)
{
	struct settings settings = {
		.rank = NONE,
		.device = NONE,
		.world_size = NONE,
		.first_step = NONE,
		.active_steps = NONE,
		.cube_cores = NONE,
		.vector_cores = NONE,
		.clock_mhz = NONE,
		.stopped_at = NONE,
		.boot_time = NONE,
		.sizes = { .pp = NONE, .dp = NONE, .tp = NONE, .ep = NONE, .cp = NONE },
	};

	for (size_t i = 0; i < SETTING_FLAG_COUNT; i++)
		settings.flags[i] = NONE;
	for (size_t i = 0; i < PARALLELISM_COUNT; i++)
		settings.place[i] = NONE;
	return settings;
}

/* NONE unless it is a number that could be an id or a count. */
static int64_t small_number(const cJSON *value)
{
	return wide_id(small_id(json_integer(value)));
}

static void set_if_unknown(int64_t *setting, const cJSON *value)
{
	if (*setting == NONE)
		*setting = small_number(value);
}

/* In 2023 each key had a leading underscore. */
static int64_t schedule_count(const cJSON *schedule, const char *underscored_key)
{
	const cJSON *value = json_at(schedule, underscored_key + 1);
	if (!value)
		value = json_at(schedule, underscored_key);
	return small_number(value);
}

static void take_schedule(struct settings *settings, const cJSON *schedule)
{
	static const char *const before_recording[] = { "_skip_first", "_wait", "_warmup" };

	settings->active_steps = schedule_count(schedule, "_active");
	if (settings->active_steps == NONE)
		return;

	settings->first_step = 0;
	for (size_t i = 0; i < COUNT_OF(before_recording); i++) {
		int64_t steps = schedule_count(schedule, before_recording[i]);
		if (steps != NONE)
			settings->first_step += steps;
	}
}

static void take_export_type(struct settings *settings, const char *type)
{
	if (type && ascii_casestr(type, "text"))
		settings->exports_text = true;
	if (type && ascii_casestr(type, "db"))
		settings->exports_db = true;
}

/* The value is one type or a list of them. */
static void take_export_types(struct settings *settings, const cJSON *types)
{
	take_export_type(settings, json_text(types));

	const cJSON *type;
	cJSON_ArrayForEach(type, types)
		take_export_type(settings, json_text(type));
}

static int64_t flag_value(const cJSON *flag)
{
	if (!cJSON_IsBool(flag))
		return NONE;
	return cJSON_IsTrue(flag) ? 1 : 0;
}

static bool omits_npu(const cJSON *activities)
{
	const cJSON *activity;
	cJSON_ArrayForEach(activity, activities) {
		if (!json_text(activity) || contains_any(json_text(activity), "NPU"))
			return false;
	}

	return cJSON_GetArraySize(activities) > 0;
}

void read_profiler_info(struct reading *reading, struct settings *settings)
{
	cJSON *root = json_file_read(reading, SETTINGS_LIMIT_MIB);
	settings->mindspore = json_at(root, "ms_profiler_info") || json_at(root, "ms_version") ||
			      json_at(root, mindspore_paths.flags);
	const struct setting_paths *paths = settings->mindspore ? &mindspore_paths : &pytorch_paths;

	settings->level = intern(reading->pool, json_text(json_at(root, paths->level)));
	const cJSON *flags = json_at(root, paths->flags);
	for (size_t i = 0; i < SETTING_FLAG_COUNT; i++)
		settings->flags[i] = flag_value(json_at(flags, setting_flag_names[i]));

	settings->omits_npu = omits_npu(json_at(flags, "activities"));
	take_export_types(settings, json_at(root, paths->export_type));
	if (!settings->mindspore || cJSON_IsTrue(json_at(root, "profiler_parameters/is_set_schedule")))
		take_schedule(settings, json_at(root, paths->schedule));

	set_if_unknown(&settings->rank, json_at(root, "rank_id"));
	set_if_unknown(&settings->rank, json_at(root, "ms_profiler_info/rank_id"));
	set_if_unknown(&settings->device, json_at(root, "ms_profiler_info/device_id"));
	set_if_unknown(&settings->world_size, json_at(root, "rank_size"));
	settings->stopped_at = json_integer(json_at(root, "end_info/collectionTimeEnd"));
	settings->boot_time =
		time_between(json_integer(json_at(root, "end_info/MonotonicTimeEnd")), settings->stopped_at);
	cJSON_Delete(root);
}

void take_parallel_groups(struct settings *settings, const cJSON *groups, struct text_pool *pool)
{
	static const char *const group_names[PARALLELISM_COUNT] = {
		[PARALLEL_PP] = "pp",
		[PARALLEL_DP] = "dp",
		[PARALLEL_TP] = "tp",
	};

	const cJSON *group;
	cJSON_ArrayForEach(group, groups) {
		const char *name = json_text(json_at(group, "group_name"));
		for (size_t i = 0; i < PARALLELISM_COUNT; i++)
			if (text_equal(name, group_names[i]))
				set_if_unknown(&settings->place[i], json_at(group, "group_rank"));
	}

	if (!settings->groups.count)
		settings->groups = communicators_read(groups, pool);
}

static bool has_group_of_all_stages(const struct settings *settings)
{
	EACH(group, settings->groups)
		if (text_equal(group->name, "pp") && (int64_t)group->size == settings->sizes.pp)
			return true;

	return false;
}

void take_distributed_args(struct settings *settings, const cJSON *arguments)
{
	struct layout_sizes *sizes = &settings->sizes;
	set_if_unknown(&settings->world_size, json_at(arguments, "world_size"));
	set_if_unknown(&sizes->pp, json_at(arguments, "pipeline_model_parallel_size"));
	set_if_unknown(&sizes->dp, json_at(arguments, "data_parallel_size"));
	set_if_unknown(&sizes->tp, json_at(arguments, "tensor_model_parallel_size"));
	set_if_unknown(&sizes->ep, json_at(arguments, "expert_model_parallel_size"));
	set_if_unknown(&sizes->cp, json_at(arguments, "context_parallel_size"));

	/* Where each group joins only two stages, a rank's place in it is not its stage. A stage's ranks are
	 * consecutive. */
	int64_t rank = small_number(json_at(arguments, "rank"));
	bool divides = sizes->pp > 1 && settings->world_size > 0 && settings->world_size % sizes->pp == 0;
	if (divides && rank != NONE && rank < settings->world_size && !has_group_of_all_stages(settings))
		settings->place[PARALLEL_PP] = rank / (settings->world_size / sizes->pp);
}

void take_environment(struct settings *settings, const cJSON *variables, struct text_pool *pool)
{
	if (!cJSON_IsObject(variables))
		return;

	struct buffer text = { 0 };
	const cJSON *variable;
	cJSON_ArrayForEach(variable, variables)
		if (json_text(variable))
			buffer_format(&text, "\n%s=%s", variable->string, json_text(variable));

	settings->environment = intern(pool, buffer_text(&text));
	buffer_free(&text);
}

void read_profiler_metadata(struct reading *reading, struct settings *settings)
{
	/* Each rank lists all the others, and a node for each would be most of the time to the verdict. */
	cJSON *root = json_file_read_quoting(reading, SETTINGS_LIMIT_MIB, "\"global_ranks\"");

	take_parallel_groups(settings, json_at(root, "parallel_group_info"), reading->pool);
	take_distributed_args(settings, json_at(root, "distributed_args"));
	take_environment(settings, json_at(root, "ENV_VARIABLES"), reading->pool);
	cJSON_Delete(root);
}

void read_device_info(struct reading *reading, struct settings *settings)
{
	cJSON *root = json_file_read(reading, SETTINGS_LIMIT_MIB);
	set_if_unknown(&settings->rank, json_at(root, "rank_id"));
	settings->host = intern(reading->pool, json_text(json_at(root, "hostname")));

	const cJSON *chip = cJSON_GetArrayItem(json_at(root, "DeviceInfo"), 0);
	set_if_unknown(&settings->cube_cores, json_at(chip, "ai_core_num"));
	set_if_unknown(&settings->vector_cores, json_at(chip, "aiv_num"));
	set_if_unknown(&settings->clock_mhz, json_at(chip, "aic_frequency"));
	cJSON_Delete(root);
}

void read_sample_json(struct reading *reading, struct settings *settings)
{
	cJSON *root = json_file_read(reading, SETTINGS_LIMIT_MIB);

	/* It is spelt "level1" under prof_level, and "l1" under profLevel. */
	const char *level = json_text(json_at(root, "prof_level"));
	if (!level)
		level = json_text(json_at(root, "profLevel"));

	const char *digit = level ? strpbrk(level, "0123") : NULL;
	if (digit)
		settings->level = intern_format(reading->pool, "Level%c", *digit);
	cJSON_Delete(root);
}
