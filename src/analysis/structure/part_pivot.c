#include "analysis/structure/part_pivot.h"

#include "analysis/host/idlest_captures.h"
#include "base/text.h"

const struct pivot *part_pivot_of(struct selection *selection, const char *keys, struct chip chip, bool with_host)
{
	bool reads_host = with_host && host_calls_fit(selection) && !selection_has_digest(selection);
	char *all_keys = format_text("stage,pass,part,%s%s", reads_host ? "module,code," : "", keys);
	struct pivot_request request = { .keys = all_keys, .chip = chip, .without_host = !reads_host };

	const struct pivot *pivot = pivot_of(selection, request);
	free(all_keys);
	return pivot;
}

static union cell value_of(const struct pivot *pivot, const struct group *group, enum call_key key)
{
	for (size_t i = 0; i < pivot->key_count; i++)
		if (pivot->keys[i] == key)
			return group->keys[i];

	return cell_missing(call_key_columns[key].unit);
}

struct group_place place_of_group(const struct pivot *pivot, const struct group *group)
{
	struct group_place place = {
		.stage = value_of(pivot, group, KEY_STAGE).integer,
		.part = MODEL_OTHER,
		.module = value_of(pivot, group, KEY_MODULE).text,
		.code = value_of(pivot, group, KEY_CODE).text,
	};

	const char *pass_text = value_of(pivot, group, KEY_PASS).text;
	for (enum pass pass = 0; pass < PASS_COUNT; pass++)
		if (pass_name(pass) == pass_text)
			place.pass = pass;

	const char *part_text = value_of(pivot, group, KEY_PART).text;
	for (enum model_part part = 0; part < MODEL_PART_COUNT; part++)
		if (model_part_name(part) == part_text)
			place.part = part;

	return place;
}

struct stage_load {
	int64_t stage;
	double time, parts[MODEL_PART_COUNT];
};

struct stage_imbalance stage_imbalance_of(const struct pivot *pivot)
{
	struct dictionary stages = { 0 };
	VECTOR(struct stage_load) loads = { 0 };

	EACH(group, pivot->groups) {
		struct group_place place = place_of_group(pivot, group);
		if (place.stage == NONE)
			continue;

		size_t number = NUMBER_FOR(&stages, &place.stage, sizeof(place.stage), loads,
					   (struct stage_load){ .stage = place.stage });
		loads.items[number].time += group->per_step;
		loads.items[number].parts[place.part] += group->per_step;
	}

	const struct stage_load *heavy = loads.items;
	const struct stage_load *light = loads.items;
	EACH(load, loads) {
		if (load->time > heavy->time)
			heavy = load;
		if (load->time < light->time)
			light = load;
	}

	struct stage_imbalance imbalance = { .heavy = NONE, .light = NONE };
	if (heavy != light) {
		imbalance = (struct stage_imbalance){
			.heavy = heavy->stage,
			.light = light->stage,
			.heavy_time = heavy->time,
			.light_time = light->time,
		};
		for (enum model_part part = 0; part < MODEL_PART_COUNT; part++)
			imbalance.excess[part] = heavy->parts[part] - light->parts[part];
	}

	dictionary_free(&stages);
	free(loads.items);
	return imbalance;
}
