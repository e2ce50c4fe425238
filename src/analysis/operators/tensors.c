#include "analysis/operators/tensors.h"

#include <math.h>
#include <string.h>

#include "base/ascii.h"
#include "base/text.h"

/* Steps through a list set apart by semicolons, whose empty items keep their places. */
static char *take_slot(const char **list)
{
	size_t length = *list ? strcspn(*list, ";") : 0;
	char *slot = format_text("%.*s", (int)length, *list ? *list : "");
	*list = *list && (*list)[length] ? *list + length + 1 : NULL;
	return slot;
}

static double element_bytes(const char *type)
{
	static const struct {
		const char *part;
		double bytes;
	} sizes[] = { { "BF16", 2 },   { "FLOAT16", 2 }, { "FLOAT8", 1 }, { "FLOAT4", 0.5 }, { "FLOAT64", 8 },
		      { "DOUBLE", 8 }, { "FLOAT", 4 },	 { "INT4", 0.5 }, { "INT8", 1 },     { "INT16", 2 },
		      { "INT32", 4 },  { "INT64", 8 },	 { "BOOL", 1 } };
	for (size_t i = 0; i < COUNT_OF(sizes); i++)
		if (ascii_casestr(type, sizes[i].part))
			return sizes[i].bytes;
	return NAN;
}

static struct tensor parse_shape(const char *text)
{
	/* Far past any memory, and small enough that sizes can be multiplied. */
	static const double most_elements = 1e15;
	struct tensor tensor = { .elements = 1 };
	for (char *end; *text; text = end + (*end == ',')) {
		int64_t size = strtoll(text, &end, 10);
		tensor.elements *= (double)size;
		if (size < 1 || tensor.rank == DIMENSION_LIMIT || tensor.elements > most_elements)
			return (struct tensor){ 0 };
		tensor.dimensions[tensor.rank++] = size;
	}
	return tensor.rank ? tensor : (struct tensor){ 0 };
}

void tensors_parse(struct tensors *tensors, const struct signature *signature)
{
	const char *shapes = signature->texts[SIGNATURE_SHAPES], *types = signature->texts[SIGNATURE_DTYPES],
		   *formats = signature->texts[SIGNATURE_FORMATS], *outputs = signature->texts[SIGNATURE_OUTPUT_SHAPES];
	memset(tensors, 0, sizeof(*tensors));
	for (struct tensor *tensor = tensors->inputs; shapes && tensor < tensors->inputs + TENSOR_LIMIT; tensor++) {
		char *shape = take_slot(&shapes), *type = take_slot(&types), *format = take_slot(&formats);
		*tensor = parse_shape(shape);
		tensor->element_bytes = element_bytes(type);
		tensor->fractal = strstr(format, "NZ") != NULL;
		tensor->format_known = *format;
		free(shape);
		free(type);
		free(format);
	}
	double bytes = tensors->inputs[0].element_bytes;
	for (struct tensor *tensor = tensors->outputs; outputs && tensor < tensors->outputs + TENSOR_LIMIT; tensor++) {
		char *shape = take_slot(&outputs);
		*tensor = parse_shape(shape);
		tensor->element_bytes = bytes < 2 ? 2 : bytes;
		free(shape);
	}
}

double tensors_bytes(const struct tensors *tensors)
{
	double bytes = 0;
	for (size_t i = 0; i < TENSOR_LIMIT; i++) {
		bytes += tensors->inputs[i].rank ? tensors->inputs[i].elements * tensors->inputs[i].element_bytes : 0;
		bytes +=
			tensors->outputs[i].rank ? tensors->outputs[i].elements * tensors->outputs[i].element_bytes : 0;
	}
	return bytes > 0 ? bytes : NAN;
}
