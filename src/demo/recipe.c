#include "demo/recipe.h"

#include <stdio.h>
#include <string.h>

#include "base/number.h"
#include "base/text.h"
#include "read/syntax/json_file.h"

enum { CUBE_CORES = 20, VECTOR_CORES = 40, USUAL_GAP_NS = 3000 };
enum { NS_PER_US = 1000, BYTES_PER_MB = 1000000 };

#define DEFAULT_GROUP "default_group"

static const char *text_or(const cJSON *object, const char *key, const char *otherwise)
{
	const char *text = json_text(json_at(object, key));
	return text ? text : otherwise;
}

static int64_t scaled_or(const cJSON *object, const char *key, double factor, int64_t otherwise)
{
	int64_t value = json_scaled(json_at(object, key), factor);
	return value == NONE ? otherwise : value;
}

static int64_t integer_or(const cJSON *object, const char *key, int64_t otherwise)
{
	return scaled_or(object, key, 1, otherwise);
}

/* The list has the ratios of the pipes from `first` up to `end`. */
static void read_ratios(struct made_op *op, enum pipe first, enum pipe end, const cJSON *list)
{
	int count = MIN((int)(end - first), cJSON_GetArraySize(list));
	for (int i = 0; i < count; i++)
		op->ratios[(int)first + i] = cJSON_GetArrayItem(list, i)->valuedouble;
}

static int64_t usual_blocks(const struct made_op *op)
{
	if (op->cube)
		return CUBE_CORES;
	return op->vector ? VECTOR_CORES : 0;
}

static void read_kernel_details(struct made_op *op, const cJSON *json)
{
	op->shapes = text_or(json, "shapes", "");
	op->output = text_or(json, "output", "");
	op->dtype = text_or(json, "dtype", "DT_BF16");
	op->format = text_or(json, "format", "ND");
	op->state = text_or(json, "state", "static");
	op->mhz = integer_or(json, "mhz", 0);

	const cJSON *cube = json_at(json, "cube");
	const cJSON *vector = json_at(json, "vector");
	op->cube = cube != NULL;
	op->vector = vector != NULL;
	read_ratios(op, PIPE_AIC_MAC, PIPE_AIV_VEC, cube);
	read_ratios(op, PIPE_AIV_VEC, PIPE_COUNT, vector);

	op->core = text_or(json, "core", op->cube ? "AI_CORE" : "AI_VECTOR_CORE");
	op->blocks = integer_or(json, "blocks", usual_blocks(op));
}

/* The last group of that name, so that a recipe can replace the default group; or NULL. */
static const struct made_group *find_group(const struct recipe *recipe, const char *name)
{
	const struct made_group *found = NULL;
	EACH(group, recipe->groups)
		if (text_equal(group->name, name))
			found = group;
	return found;
}

static enum made_op_kind kind_of(const cJSON *json)
{
	const char *synchronize = text_or(json, "synchronize", NULL);
	if (synchronize)
		return text_equal(synchronize, "device") ? MADE_DEVICE_SYNC : MADE_STREAM_SYNC;

	if (json_at(json, "collective"))
		return MADE_COLLECTIVE;
	if (json_at(json, "copy"))
		return MADE_COPY;
	return json_at(json, "join") ? MADE_JOIN : MADE_KERNEL;
}

static enum made_pass pass_of(const cJSON *block)
{
	const char *pass = text_or(block, "pass", "");
	if (text_equal(pass, "forward"))
		return MADE_FORWARD;
	return text_equal(pass, "backward") ? MADE_BACKWARD : MADE_NO_PASS;
}

static struct made_op read_op(const struct recipe *recipe, const cJSON *json, const cJSON *block)
{
	struct made_op op = {
		.kind = kind_of(json),
		.type = text_or(json, "collective", text_or(json, "type", "Op")),
		.duration = scaled_or(json, "us", NS_PER_US, 0),
		.gap = scaled_or(json, "gap_us", NS_PER_US, USUAL_GAP_NS),
		.host = text_or(json, "host", "aten::op"),
		.stall = text_or(json, "stall", NULL),
		.range = text_or(block, "range", NULL),
		.steps = text_or(json, "steps", text_or(block, "steps", NULL)),
		.bytes = scaled_or(json, "mb", BYTES_PER_MB, 0),
		.hidden = cJSON_IsTrue(json_at(json, "hidden")),
		.ranks = text_or(json, "ranks", text_or(block, "ranks", NULL)),

		.host_time = scaled_or(json, "host_us", NS_PER_US, recipe->machine.host_time),
		.pass = pass_of(block),
		.scope = text_or(block, "scope", NULL),
		.starts_block = json == cJSON_GetArrayItem(json_at(block, "ops"), 0),
	};

	read_kernel_details(&op, json);
	if (json_at(json, "collective"))
		op.group = find_group(recipe, text_or(json, "group", DEFAULT_GROUP));
	return op;
}

static struct made_group group_of_all_ranks(const struct recipe *recipe, const char *name)
{
	return (struct made_group){ .name = name, .size = recipe->ranks, .stride = 1 };
}

static void read_groups(struct recipe *recipe)
{
	VECTOR_PUSH(recipe->groups, group_of_all_ranks(recipe, DEFAULT_GROUP));

	const cJSON *json;
	cJSON_ArrayForEach(json, json_at(recipe->json, "groups")) {
		struct made_group group = {
			.name = text_or(json, "name", ""),
			.size = integer_or(json, "size", 1),
			.stride = integer_or(json, "stride", 1),
		};

		bool divides_ranks =
			group.size >= 1 && group.stride >= 1 && recipe->ranks % (group.size * group.stride) == 0;
		if (!divides_ranks)
			group = group_of_all_ranks(recipe, group.name);
		VECTOR_PUSH(recipe->groups, group);
	}
}

static void read_late_ranks(struct recipe *recipe)
{
	const cJSON *json;
	cJSON_ArrayForEach(json, json_at(recipe->json, "late")) {
		struct lateness late = {
			.rank = integer_or(json, "rank", 0),
			.delay = scaled_or(json, "us", NS_PER_US, 0),
			.cause = text_or(json, "cause", "host"),
			.slowdown = (double)scaled_or(json, "slower_pct", 1, 0) / 100 + 1,
		};
		VECTOR_PUSH(recipe->late, late);
	}
}

/* The ops point into the groups, so those must be complete. */
static void read_blocks(struct recipe *recipe)
{
	const cJSON *block;
	cJSON_ArrayForEach(block, json_at(recipe->json, "blocks")) {
		int64_t repeats = integer_or(block, "repeat", 1);

		for (int64_t i = 0; i < repeats; i++) {
			const cJSON *op;
			cJSON_ArrayForEach(op, json_at(block, "ops"))
				VECTOR_PUSH(recipe->ops, read_op(recipe, op, block));
		}
	}
}

static struct made_machine read_machine(const cJSON *json)
{
	return (struct made_machine){
		.host_time = scaled_or(json, "host_us", NS_PER_US, 20000),
		.launch_time = scaled_or(json, "launch_us", NS_PER_US, 8000),
		.queue_latency = scaled_or(json, "queue_latency_us", NS_PER_US, 5000),
		.launch_latency = scaled_or(json, "launch_latency_us", NS_PER_US, 6000),
		.stream_latency = scaled_or(json, "stream_latency_us", NS_PER_US, 1200),
		.event_latency = scaled_or(json, "event_latency_us", NS_PER_US, 400),
		.sync_latency = scaled_or(json, "sync_latency_us", NS_PER_US, 30000),
		.queue_depth = integer_or(json, "queue_depth", 0),
		.launch_depth = integer_or(json, "launch_depth", 0),
		.ranks_per_clock = MAX(integer_or(json, "ranks_per_clock", 8), 1),
	};
}

static struct made_pipeline read_pipeline(const struct recipe *recipe, const cJSON *json)
{
	struct made_pipeline pipeline = {
		.micro_batches = integer_or(json, "micro_batches", 1),
		.exchange = read_op(recipe, json, NULL),
	};

	pipeline.exchange.kind = MADE_COLLECTIVE;
	pipeline.exchange.type = "batchSendRecv";
	pipeline.exchange.group = json ? find_group(recipe, text_or(json, "group", DEFAULT_GROUP)) : NULL;
	return pipeline;
}

static bool read_change(struct made_change *change, const char *text)
{
	const char *colon = text ? strrchr(text, ':') : NULL;
	if (!colon)
		return false;

	*change = (struct made_change){ .speed = strtod(colon + 1, NULL) };
	if (starts_with(text, "on-time:")) {
		change->kind = CHANGE_TO_ON_TIME;
		change->rank = strtoll(colon + 1, NULL, 10);
		return true;
	}

	if (starts_with(text, "type=")) {
		const char *type = text + strlen("type=");

		change->kind = CHANGE_OF_TYPE;
		snprintf(change->type, sizeof(change->type), "%.*s", (int)(colon - type), type);
	} else if (starts_with(text, "rank=")) {
		change->kind = CHANGE_OF_RANK;
		change->rank = strtoll(text + strlen("rank="), NULL, 10);
	} else if (starts_with(text, "host:")) {
		change->kind = CHANGE_OF_HOST;
	} else if (starts_with(text, "network:")) {
		change->kind = CHANGE_OF_NETWORK;
	} else {
		return false;
	}

	return change->speed > 0;
}

static bool read_changes(struct recipe *recipe)
{
	const cJSON *json;
	cJSON_ArrayForEach(json, json_at(recipe->json, "changes")) {
		struct made_change change;
		if (!read_change(&change, json_text(json)))
			return false;
		VECTOR_PUSH(recipe->changes, change);
	}
	return true;
}

bool recipe_read(struct recipe *recipe, const char *text)
{
	cJSON *root = cJSON_Parse(text);
	*recipe = (struct recipe){
		.json = root,
		.name = text_or(root, "name", "made-up"),
		.outputs = text_or(root, "outputs", "text"),
		.unmarked = cJSON_IsTrue(json_at(root, "unmarked")),
		.seed = integer_or(root, "seed", 1),
		.ranks = MAX(integer_or(root, "ranks", 1), 1),
		.first_step = integer_or(root, "first_step", 1),
		.steps = integer_or(root, "steps", 1),
		.noise_pct = integer_or(root, "noise_pct", 0),
		.clock_skew = scaled_or(root, "clock_skew_us", NS_PER_US, 0),

		.uncaptured = text_or(root, "uncaptured", NULL),
		.without_kernels = text_or(root, "without_kernels", NULL),
		.without_trace = text_or(root, "without_trace", NULL),

		.has_machine = cJSON_IsObject(json_at(root, "machine")),
		.machine = read_machine(json_at(root, "machine")),
	};

	read_groups(recipe);
	read_late_ranks(recipe);
	read_blocks(recipe);
	recipe->pipeline = read_pipeline(recipe, json_at(root, "pipeline"));
	return cJSON_IsObject(root) && read_changes(recipe);
}

void recipe_free(struct recipe *recipe)
{
	cJSON_Delete(recipe->json);
	free(recipe->groups.items);
	free(recipe->late.items);
	free(recipe->ops.items);
	free(recipe->changes.items);
}

int64_t group_place(const struct made_group *group, int64_t rank)
{
	return rank / group->stride % group->size;
}

int64_t group_member(const struct made_group *group, int64_t rank, int64_t place)
{
	return rank + (place - group_place(group, rank)) * group->stride;
}

bool rank_is_listed(const char *list, int64_t rank)
{
	return list && number_list_has(list, rank);
}
