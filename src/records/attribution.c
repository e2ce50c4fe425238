#include "records/attribution.h"

const struct attribution *attribution_at(const struct records *attributions, size_t call)
{
	attribution_numbers_vector numbers = attribution_numbers_in(attributions);
	if (call >= numbers.count)
		return NULL;

	return &attributions_in(attributions).items[numbers.items[call]];
}

const char *pass_name(enum pass pass)
{
	static const char *const names[PASS_COUNT] = {
		[PASS_FORWARD] = N_("forward"),
		[PASS_BACKWARD] = N_("backward"),
		[PASS_RECOMPUTE] = N_("recompute"),
		[PASS_OPTIMIZER] = N_("optimizer"),
	};

	return names[pass];
}

const char *model_part_name(enum model_part part)
{
	static const char *const names[MODEL_PART_COUNT] = {
		[MODEL_EMBEDDING] = N_("embedding"),
		[MODEL_ATTENTION] = N_("attention"),
		[MODEL_MLP] = N_("mlp"),
		[MODEL_MOE] = N_("moe"),
		[MODEL_HEAD] = N_("head"),
		[MODEL_LOSS] = N_("loss"),
		[MODEL_SAMPLING] = N_("sampling"),
		[MODEL_OPTIMIZER] = N_("optimizer"),
		[MODEL_OTHER] = N_("other"),
	};

	return names[part];
}

const char *purpose_name(enum purpose purpose)
{
	static const char *const names[PURPOSE_COUNT] = {
		[PURPOSE_PART] = N_("model"),
		[PURPOSE_PIPELINE] = N_("pipeline"),
		[PURPOSE_GRADIENTS] = N_("gradients"),
		[PURPOSE_TIED_EMBEDDING] = N_("tied-embedding"),
		[PURPOSE_PARAMETERS] = N_("parameters"),
	};

	return names[purpose];
}

bool is_layer_part(enum model_part part)
{
	return part == MODEL_ATTENTION || part == MODEL_MLP || part == MODEL_MOE;
}
