#include "read/shared/settings.h"

#include <string.h>

#include "base/ascii.h"
#include "base/buffer.h"
#include "base/text.h"
#include "read/syntax/json_file.h"
#include "records/kernels.h"

const char *const setting_flag_names[SETTING_FLAG_COUNT] = { "with_stack", "with_modules", "record_shapes",
							     "profile_memory" };

/* Where each framework keeps its settings in profiler_info*.json. */
static const struct dialect {
	const char *flags, *level, *export_type, *schedule;
} pytorch = { "config/common_config", "config/experimental_config/_profiler_level",
	      "config/experimental_config/_export_type", "config/common_config/schedule" },
  mindspore = { "profiler_parameters", "profiler_parameters/profiler_level", "profiler_parameters/export_type",
		"profiler_parameters/schedule" };

struct settings settings_unknown(void)
{
	return (struct settings){ .rank = NONE,
				  .device = NONE,
				  .world_size = NONE,
				  .flags = { NONE, NONE, NONE, NONE },
				  .first_step = NONE,
				  .active_steps = NONE,
				  .cube_cores = NONE,
				  .vector_cores = NONE,
				  .clock_mhz = NONE,
				  .stopped_at = NONE,
				  .place = { NONE, NONE, NONE } };
}

static void take_id(int64_t *id, const cJSON *value)
{
	if (*id == NONE)
		*id = wide_id(small_id(json_integer(value)));
}

/* In 2023 each key had a leading underscore. */
static int64_t schedule_count(const cJSON *schedule, const char *underscored)
{
	const cJSON *value = json_at(schedule, underscored + 1);
	return wide_id(small_id(json_integer(value ? value : json_at(schedule, underscored))));
}

static void take_schedule(struct settings *settings, const cJSON *schedule)
{
	settings->active_steps = schedule_count(schedule, "_active");
	if (settings->active_steps != NONE)
		settings->first_step = MAX(schedule_count(schedule, "_skip_first"), 0) +
				       MAX(schedule_count(schedule, "_wait"), 0) +
				       MAX(schedule_count(schedule, "_warmup"), 0);
}

static void take_export_type(struct settings *settings, const cJSON *value)
{
	const char *type = json_text(value);
	settings->exports_text |= type && ascii_casestr(type, "text");
	settings->exports_db |= type && ascii_casestr(type, "db");
}

void read_profiler_info(struct reading *reading, struct settings *settings)
{
	cJSON *root = json_file_read(reading, SETTINGS_LIMIT_MIB);
	settings->mindspore =
		json_at(root, "ms_profiler_info") || json_at(root, "ms_version") || json_at(root, mindspore.flags);
	const struct dialect *dialect = settings->mindspore ? &mindspore : &pytorch;
	settings->level = intern(reading->pool, json_text(json_at(root, dialect->level)));
	for (size_t i = 0; i < SETTING_FLAG_COUNT; i++) {
		const cJSON *flag = json_at(json_at(root, dialect->flags), setting_flag_names[i]);
		settings->flags[i] = cJSON_IsBool(flag) ? cJSON_IsTrue(flag) != 0 : NONE;
	}
	const cJSON *types = json_at(root, dialect->export_type);
	take_export_type(settings, types);
	for (const cJSON *type = types ? types->child : NULL; type; type = type->next)
		take_export_type(settings, type);
	if (!settings->mindspore || cJSON_IsTrue(json_at(root, "profiler_parameters/is_set_schedule")))
		take_schedule(settings, json_at(root, dialect->schedule));
	take_id(&settings->rank, json_at(root, "rank_id"));
	take_id(&settings->rank, json_at(root, "ms_profiler_info/rank_id"));
	take_id(&settings->device, json_at(root, "ms_profiler_info/device_id"));
	take_id(&settings->world_size, json_at(root, "rank_size"));
	settings->stopped_at = json_integer(json_at(root, "end_info/collectionTimeEnd"));
	cJSON_Delete(root);
}

void take_parallel_groups(struct settings *settings, const cJSON *groups, struct text_pool *pool)
{
	static const char *const group_names[PARALLELISM_COUNT] = { "pp", "dp", "tp" };
	for (const cJSON *group = groups ? groups->child : NULL; group; group = group->next)
		for (size_t i = 0; i < PARALLELISM_COUNT; i++)
			if (text_equal(json_text(json_at(group, "group_name")), group_names[i]))
				take_id(&settings->place[i], json_at(group, "group_rank"));
	if (!settings->groups.count)
		settings->groups = communicators_read(groups, pool);
}

void take_environment(struct settings *settings, const cJSON *variables, struct text_pool *pool)
{
	struct buffer text = { 0 };
	for (const cJSON *each = cJSON_IsObject(variables) ? variables->child : NULL; each; each = each->next)
		if (json_text(each))
			buffer_format(&text, "\n%s=%s", each->string, json_text(each));
	if (cJSON_IsObject(variables))
		settings->environment = intern(pool, buffer_text(&text));
	buffer_free(&text);
}

void read_profiler_metadata(struct reading *reading, struct settings *settings)
{
	/* Each rank lists all the others, and a node for each would be most of the time to the verdict. */
	cJSON *root = json_file_read_quoting(reading, SETTINGS_LIMIT_MIB, "\"global_ranks\"");
	take_id(&settings->world_size, json_at(root, "distributed_args/world_size"));
	take_parallel_groups(settings, json_at(root, "parallel_group_info"), reading->pool);
	take_environment(settings, json_at(root, "ENV_VARIABLES"), reading->pool);
	cJSON_Delete(root);
}

void read_device_info(struct reading *reading, struct settings *settings)
{
	cJSON *root = json_file_read(reading, SETTINGS_LIMIT_MIB);
	take_id(&settings->rank, json_at(root, "rank_id"));
	settings->host = intern(reading->pool, json_text(json_at(root, "hostname")));
	const cJSON *chip = cJSON_GetArrayItem(json_at(root, "DeviceInfo"), 0);
	take_id(&settings->cube_cores, json_at(chip, "ai_core_num"));
	take_id(&settings->vector_cores, json_at(chip, "aiv_num"));
	take_id(&settings->clock_mhz, json_at(chip, "aic_frequency"));
	cJSON_Delete(root);
}

void read_sample_json(struct reading *reading, struct settings *settings)
{
	cJSON *root = json_file_read(reading, SETTINGS_LIMIT_MIB);
	const char *level = json_text(json_at(root, "prof_level")); /* "level0" */
	if (!level)
		level = json_text(json_at(root, "profLevel")); /* "l1" */
	const char *digit = level ? strpbrk(level, "0123") : NULL;
	if (digit)
		settings->level = intern_format(reading->pool, "Level%c", *digit);
	cJSON_Delete(root);
}
