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

const struct column call_key_columns[KEY_COUNT] = {
#define CALL_KEY(name, origin, value, ...) [name] = { .key = true, __VA_ARGS__ },
#include "model/calls/call_keys.def"
#undef CALL_KEY
};

static const struct {
	enum key_origin origin;
	union cell (*value)(const struct call_source *source, const struct kernel *call);
} keys[KEY_COUNT] = {
#define CALL_KEY(name, key_origin, function, ...) [name] = { .origin = key_origin, .value = function },
#include "model/calls/call_keys.def"
#undef CALL_KEY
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

union cell call_key_value(const struct call_source *source, const struct kernel *call, enum call_key key)
{
	return keys[key].value(source, call);
}
