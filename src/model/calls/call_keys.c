#include "model/calls/call_keys.h"

#include <string.h>

#include "base/text.h"

#define SIGNATURE_KEY(function, which) \
	static union cell function(const struct call_source *source, const struct kernel *call) \
	{ \
		return (union cell){ .text = kernel_signature(source->records, call)->texts[which] }; \
	}

SIGNATURE_KEY(type_of, SIGNATURE_TYPE)
SIGNATURE_KEY(name_of, SIGNATURE_NAME)
SIGNATURE_KEY(shapes_of, SIGNATURE_SHAPES)
SIGNATURE_KEY(core_of, SIGNATURE_CORE)
SIGNATURE_KEY(dtypes_of, SIGNATURE_DTYPES)
SIGNATURE_KEY(output_shapes_of, SIGNATURE_OUTPUT_SHAPES)
SIGNATURE_KEY(formats_of, SIGNATURE_FORMATS)
SIGNATURE_KEY(state_of, SIGNATURE_STATE)
SIGNATURE_KEY(blocks_of, SIGNATURE_BLOCKS)

static union cell category_name_of(const struct call_source *source, const struct kernel *call)
{
	return (union cell){ .text = category_name(kernel_signature(source->records, call)->category) };
}

static union cell class_name_of(const struct call_source *source, const struct kernel *call)
{
	return (union cell){ .text = class_name(kernel_signature(source->records, call)->class) };
}

static union cell rank_of(const struct call_source *source, const struct kernel *call)
{
	return (union cell){ .integer = capture_rank(source->capture, wide_id(call->device)) };
}

static union cell step_of(const struct call_source *source, const struct kernel *call)
{
	(void)source;
	return (union cell){ .integer = wide_id(call->step) };
}

static union cell capture_name_of(const struct call_source *source, const struct kernel *call)
{
	(void)call;
	return (union cell){ .text = source->capture->name };
}

static union cell device_of(const struct call_source *source, const struct kernel *call)
{
	(void)source;
	return (union cell){ .integer = wide_id(call->device) };
}

static union cell phase_name_of(const struct call_source *source, const struct kernel *call)
{
	return (union cell){ .text = phase_name(kernel_phase(source->records, call)) };
}

static union cell stream_of(const struct call_source *source, const struct kernel *call)
{
	(void)source;
	return (union cell){ .integer = wide_id(call->stream) };
}

static union cell range_of(const struct call_source *source, const struct kernel *call)
{
	if (!source->ranges)
		return cell_missing(UNIT_TEXT);

	return (union cell){ .text = source->ranges[call - kernels_in(source->records).items] };
}

static union cell stage_of(const struct call_source *source, const struct kernel *call)
{
	(void)call;
	return (union cell){ .integer = source->capture->settings.place[PARALLEL_PP] };
}

static union cell pass_of(const struct attribution *attribution)
{
	return (union cell){ .text = pass_name(attribution->pass) };
}

static union cell part_of(const struct attribution *attribution)
{
	return (union cell){ .text = model_part_name(attribution->part) };
}

static union cell module_of(const struct attribution *attribution)
{
	return (union cell){ .text = attribution->module };
}

static union cell operator_of(const struct attribution *attribution)
{
	return (union cell){ .text = attribution->operator_name };
}

static union cell code_of(const struct attribution *attribution)
{
	return (union cell){ .text = attribution->code };
}

static union cell layer_of(const struct attribution *attribution)
{
	return (union cell){ .integer = wide_id(attribution->layer) };
}

static union cell micro_batch_of(const struct attribution *attribution)
{
	return (union cell){ .integer = wide_id(attribution->micro_batch) };
}

static union cell purpose_of(const struct attribution *attribution)
{
	return (union cell){ .text = purpose_name(attribution->purpose) };
}

const struct column call_key_columns[KEY_COUNT] = {
#define CALL_KEY(name, origin, value, ...) [name] = { .key = true, __VA_ARGS__ },
#define MODEL_KEY CALL_KEY
#include "model/calls/call_keys.def"
#undef CALL_KEY
#undef MODEL_KEY
};

static const struct {
	enum key_origin origin;
	unsigned needs;

	/* A key has one of these two. */
	union cell (*value)(const struct call_source *source, const struct kernel *call);
	union cell (*model_value)(const struct attribution *attribution);
} keys[KEY_COUNT] = {
#define CALL_KEY(name, key_origin, function, ...) [name] = { .origin = key_origin, .value = function },
#define MODEL_KEY(name, need, function, ...) [name] = { .origin = OF_CALL, .needs = need, .model_value = function },
#include "model/calls/call_keys.def"
#undef CALL_KEY
#undef MODEL_KEY
};

enum call_key call_key_named(const char *id, size_t length)
{
	enum call_key key = 0;
	while (key < KEY_COUNT && !item_is(id, length, call_key_columns[key].id))
		key++;

	return key;
}

bool is_call_key(const char *id)
{
	return call_key_named(id, strlen(id)) != KEY_COUNT;
}

enum key_origin call_key_origin(enum call_key key)
{
	return keys[key].origin;
}

unsigned call_key_needs(enum call_key key)
{
	return key == KEY_RANGE ? NEEDS_RANGES : keys[key].needs;
}

unsigned conditions_need(const struct conditions *conditions)
{
	unsigned needs = 0;
	for (size_t i = 0; conditions && i < conditions->count; i++) {
		const char *id = conditions->items[i].column;
		enum call_key key = call_key_named(id, strlen(id));
		if (key != KEY_COUNT)
			needs |= call_key_needs(key);
	}

	return needs;
}

union cell attribution_value(const struct attribution *attribution, enum call_key key)
{
	return attribution ? keys[key].model_value(attribution) : cell_missing(call_key_columns[key].unit);
}

union cell call_key_value(const struct call_source *source, const struct kernel *call, enum call_key key)
{
	if (keys[key].model_value)
		return attribution_value(attribution_of(source, call), key);

	return keys[key].value(source, call);
}
