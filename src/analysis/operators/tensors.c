#include "analysis/operators/tensors.h"

#include <math.h>
#include <string.h>

#include "base/ascii.h"
#include "base/text.h"

enum { LEAST_OUTPUT_BYTES = 2 };

/*
 * Takes the first item off a list that semicolons set apart, in which empty items keep their places. The list becomes
 * NULL after its last item, and from then on gives empty ones. The caller frees the item.
 */
static char *take_item(const char **list)
{
	const char *item = *list ? *list : "";
	size_t length = strcspn(item, ";");

	*list = item[length] ? item + length + 1 : NULL;
	return format_text("%.*s", (int)length, item);
}

static double element_bytes(const char *type)
{
	/* The first match counts, so FLOAT comes after the names that contain it. */
	static const struct {
		const char *part;
		double bytes;
	} sizes[] = {
		{ .part = "BF16", .bytes = 2 },	    { .part = "FLOAT16", .bytes = 2 }, { .part = "FLOAT8", .bytes = 1 },
		{ .part = "FLOAT4", .bytes = 0.5 }, { .part = "FLOAT64", .bytes = 8 }, { .part = "DOUBLE", .bytes = 8 },
		{ .part = "FLOAT", .bytes = 4 },    { .part = "INT4", .bytes = 0.5 },  { .part = "INT8", .bytes = 1 },
		{ .part = "INT16", .bytes = 2 },    { .part = "INT32", .bytes = 4 },   { .part = "INT64", .bytes = 8 },
		{ .part = "BOOL", .bytes = 1 },
	};

	for (size_t i = 0; i < COUNT_OF(sizes); i++)
		if (ascii_casestr(type, sizes[i].part))
			return sizes[i].bytes;

	return NAN;
}

/* Reads "4096,1024". The tensor is zeroed if the text is anything else. */
static struct tensor parse_shape(const char *text)
{
	/* It is far past any memory, and small enough that sizes can be multiplied. */
	static const double most_elements = 1e15;

	if (!*text)
		return (struct tensor){ 0 };

	struct tensor tensor = { .elements = 1 };
	while (*text) {
		char *end;
		int64_t size = strtoll(text, &end, 10);
		tensor.elements *= (double)size;
		if (size < 1 || tensor.rank == DIMENSION_LIMIT || tensor.elements > most_elements)
			return (struct tensor){ 0 };

		tensor.dimensions[tensor.rank++] = size;
		text = *end == ',' ? end + 1 : end;
	}

	return tensor;
}

static void parse_inputs(struct tensor *inputs, const struct signature *signature)
{
	const char *shapes = signature->texts[SIGNATURE_SHAPES];
	const char *types = signature->texts[SIGNATURE_DTYPES];
	const char *formats = signature->texts[SIGNATURE_FORMATS];

	for (size_t i = 0; shapes && i < TENSOR_LIMIT; i++) {
		char *shape = take_item(&shapes);
		char *type = take_item(&types);
		char *format = take_item(&formats);

		inputs[i] = parse_shape(shape);
		inputs[i].element_bytes = element_bytes(type);
		inputs[i].fractal = strstr(format, "NZ") != NULL;
		inputs[i].format_known = *format != '\0';

		free(shape);
		free(type);
		free(format);
	}
}

static void parse_outputs(struct tensor *outputs, const char *shapes, double input_bytes)
{
	for (size_t i = 0; shapes && i < TENSOR_LIMIT; i++) {
		char *shape = take_item(&shapes);
		outputs[i] = parse_shape(shape);
		outputs[i].element_bytes = input_bytes < LEAST_OUTPUT_BYTES ? LEAST_OUTPUT_BYTES : input_bytes;
		free(shape);
	}
}

void tensors_parse(struct tensors *tensors, const struct signature *signature)
{
	memset(tensors, 0, sizeof(*tensors));
	parse_inputs(tensors->inputs, signature);
	parse_outputs(tensors->outputs, signature->texts[SIGNATURE_OUTPUT_SHAPES], tensors->inputs[0].element_bytes);
}

static double tensor_bytes(const struct tensor *tensor)
{
	return tensor->rank ? tensor->elements * tensor->element_bytes : 0;
}

double tensors_bytes(const struct tensors *tensors)
{
	double bytes = 0;
	for (size_t i = 0; i < TENSOR_LIMIT; i++) {
		bytes += tensor_bytes(&tensors->inputs[i]);
		bytes += tensor_bytes(&tensors->outputs[i]);
	}

	return bytes > 0 ? bytes : NAN;
}
