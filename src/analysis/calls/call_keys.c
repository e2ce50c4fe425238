#include "analysis/calls/call_keys.h"

#include <string.h>

#include "base/text.h"

const struct column call_key_columns[KEY_COUNT] = {
	[KEY_TYPE] = { "type", N_("Type"), N_("Operator type, or its name where the profiler gave no type"), UNIT_TEXT,
		       .key = true },
	[KEY_NAME] = { "name", N_("Name"), N_("Kernel name"), UNIT_TEXT, .key = true },
	[KEY_SHAPES] = { "shapes", N_("Input shapes"),
			 N_("Input shapes: ; between tensors, and commas between dimensions"), UNIT_TEXT, .key = true },
	[KEY_CORE] = { "core", N_("Core"), N_("The kind of core that ran it"), UNIT_TEXT, .key = true },
	[KEY_DTYPE] = { "dtype", N_("Data types"), N_("Input data types"), UNIT_TEXT, .key = true },
	[KEY_OUTPUT_SHAPES] = { "output_shapes", N_("Output shapes"), N_("Output shapes"), UNIT_TEXT, .key = true },
	[KEY_FORMATS] = { "formats", N_("Formats"), N_("Input formats, such as ND and FRACTAL_NZ"), UNIT_TEXT,
			  .key = true },
	[KEY_STATE] = { "state", N_("State"), N_("Compiled for static or for dynamic shapes"), UNIT_TEXT, .key = true },
	[KEY_BLOCKS] = { "blocks", N_("Blocks"), N_("Block Dim: how many pieces the cores share out"), UNIT_NUMERAL,
			 .key = true },
	[KEY_CATEGORY] = { "category", N_("Category"),
			   N_("matmul, attention, convolution, norm, elementwise, conversion, copy, optimizer, ai-cpu, "
			      "fused-communication or other"),
			   UNIT_TEXT, .term = true, .key = true },
	[KEY_CLASS] = { "class", N_("Class"),
			N_("compute, communication, or a carrier that repeats a communication call's time"), UNIT_TEXT,
			.term = true, .key = true },
	[KEY_RANK] = { "rank", N_("Rank"), N_("Global rank"), UNIT_ID, .key = true },
	[KEY_STEP] = { "step", N_("Step"), N_("Step number"), UNIT_ID, .key = true },
	[KEY_PHASE] = { "phase", N_("Phase"), N_("Of its iteration: prefill or decode"), UNIT_TEXT, .key = true },
	[KEY_STREAM] = { "stream", N_("Stream"), N_("Device stream"), UNIT_ID, .key = true },
	[KEY_CAPTURE] = { "capture", N_("Capture"), N_("The capture's path below the input"), UNIT_PATH, .key = true },
	[KEY_DEVICE] = { "device", N_("Device"), N_("Device number on its host"), UNIT_ID, .key = true },
	[KEY_RANGE] = { "range", N_("Range"), N_("The innermost mstx or msproftx range in which it was launched"),
			UNIT_TEXT, .key = true },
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

union cell call_key_value(const struct call_source *source, const struct kernel *kernel, enum call_key key)
{
	static const enum signature_text texts[] = {
		[KEY_TYPE] = SIGNATURE_TYPE,	   [KEY_NAME] = SIGNATURE_NAME,
		[KEY_SHAPES] = SIGNATURE_SHAPES,   [KEY_CORE] = SIGNATURE_CORE,
		[KEY_DTYPE] = SIGNATURE_DTYPES,	   [KEY_OUTPUT_SHAPES] = SIGNATURE_OUTPUT_SHAPES,
		[KEY_FORMATS] = SIGNATURE_FORMATS, [KEY_STATE] = SIGNATURE_STATE,
		[KEY_BLOCKS] = SIGNATURE_BLOCKS,
	};
	const struct signature *signature = &signatures_in(source->records).items[kernel->signature];
	switch (key) {
	case KEY_CATEGORY:
		return (union cell){ .text = category_name(signature->category) };
	case KEY_CLASS:
		return (union cell){ .text = class_name(signature->class) };
	case KEY_RANK:
		return (union cell){ .integer = capture_rank(source->capture, wide_id(kernel->device)) };
	case KEY_STEP:
		return (union cell){ .integer = wide_id(kernel->step) };
	case KEY_PHASE:
		return (union cell){ .text = phase_name(kernel_phase(source->records, kernel)) };
	case KEY_STREAM:
		return (union cell){ .integer = wide_id(kernel->stream) };
	case KEY_CAPTURE:
		return (union cell){ .text = source->capture->name };
	case KEY_DEVICE:
		return (union cell){ .integer = wide_id(kernel->device) };
	case KEY_RANGE:
		return (union cell){ .text = source->ranges ?
						     source->ranges[kernel - kernels_in(source->records).items] :
						     NULL };
	default:
		return (union cell){ .text = signature->texts[texts[key]] };
	}
}
