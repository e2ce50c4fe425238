#include "demo/recipe.h"

#include "base/text.h"
#include "read/syntax/json_file.h"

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

static bool take_ratios(double *ratios, int count, const cJSON *list)
{
	for (int i = 0; i < MIN(count, cJSON_GetArraySize(list)); i++)
		ratios[i] = cJSON_GetArrayItem(list, i)->valuedouble;
	return list != NULL;
}

static struct made_op read_op(const struct recipe *recipe, const cJSON *json, const cJSON *block)
{
	enum { CUBE_CORES = 20, VECTOR_CORES = 40, USUAL_GAP = 3000 };
	struct made_op op = {
		.type = text_or(json, "collective", text_or(json, "type", "Op")),
		.duration = scaled_or(json, "us", 1e3, 0),
		.gap = scaled_or(json, "gap_us", 1e3, USUAL_GAP),
		.shapes = text_or(json, "shapes", ""),
		.output = text_or(json, "output", ""),
		.dtype = text_or(json, "dtype", "DT_BF16"),
		.format = text_or(json, "format", "ND"),
		.state = text_or(json, "state", "static"),
		.host = text_or(json, "host", "aten::op"),
		.stall = text_or(json, "stall", NULL),
		.bytes = scaled_or(json, "mb", 1e6, 0),
		.ranks = text_or(json, "ranks", NULL),
		.steps = text_or(json, "steps", text_or(block, "steps", NULL)),
		.range = text_or(block, "range", NULL),
		.mhz = scaled_or(json, "mhz", 1, 0),
		.hidden = cJSON_IsTrue(json_at(json, "hidden")),
	};
	op.cube = take_ratios(op.ratios, PIPE_AIV_VEC, json_at(json, "cube"));
	op.vector = take_ratios(op.ratios + PIPE_AIV_VEC, PIPE_COUNT - PIPE_AIV_VEC, json_at(json, "vector"));
	op.core = text_or(json, "core", op.cube ? "AI_CORE" : "AI_VECTOR_CORE");
	op.blocks = scaled_or(json, "blocks", 1, op.cube ? CUBE_CORES : op.vector ? VECTOR_CORES : 0);
	EACH(group, recipe->groups)
		if (json_at(json, "collective") && text_equal(group->name, text_or(json, "group", "default_group")))
			op.group = group;
	return op;
}

static void read_groups(struct recipe *recipe)
{
	const cJSON *json;
	VECTOR_PUSH(recipe->groups, (struct made_group){ "default_group", recipe->ranks, 1 });
	cJSON_ArrayForEach(json, json_at(recipe->json, "groups")) {
		struct made_group group = { text_or(json, "name", ""), scaled_or(json, "size", 1, 1),
					    scaled_or(json, "stride", 1, 1) };
		if (group.size < 1 || group.stride < 1 || recipe->ranks % (group.size * group.stride))
			group = (struct made_group){ group.name, recipe->ranks, 1 };
		VECTOR_PUSH(recipe->groups, group);
	}
}

bool recipe_read(struct recipe *recipe, const char *text)
{
	cJSON *root = cJSON_Parse(text);
	*recipe = (struct recipe){
		.json = root,
		.name = text_or(root, "name", "made-up"),
		.outputs = text_or(root, "outputs", "text"),
		.unmarked = cJSON_IsTrue(json_at(root, "unmarked")),
		.seed = scaled_or(root, "seed", 1, 1),
		.ranks = MAX(scaled_or(root, "ranks", 1, 1), 1),
		.first_step = scaled_or(root, "first_step", 1, 1),
		.steps = scaled_or(root, "steps", 1, 1),
		.noise_pct = scaled_or(root, "noise_pct", 1, 0),
		.clock_skew = scaled_or(root, "clock_skew_us", 1e3, 0),
	};
	read_groups(recipe);
	const cJSON *json, *op;
	cJSON_ArrayForEach(json, json_at(root, "late"))
		VECTOR_PUSH(recipe->late,
			    (struct lateness){ scaled_or(json, "rank", 1, 0), scaled_or(json, "us", 1e3, 0),
					       text_or(json, "cause", "host") });
	cJSON_ArrayForEach(json, json_at(root, "blocks"))
		for (int64_t i = scaled_or(json, "repeat", 1, 1); i > 0; i--)
			cJSON_ArrayForEach(op, json_at(json, "ops"))
				VECTOR_PUSH(recipe->ops, read_op(recipe, op, json));
	return cJSON_IsObject(root);
}

void recipe_free(struct recipe *recipe)
{
	cJSON_Delete(recipe->json);
	free(recipe->groups.items);
	free(recipe->late.items);
	free(recipe->ops.items);
}

int64_t group_place(const struct made_group *group, int64_t rank)
{
	return rank / group->stride % group->size;
}

int64_t group_member(const struct made_group *group, int64_t rank, int64_t place)
{
	return rank + (place - group_place(group, rank)) * group->stride;
}
