/* A kernel's tensors, from the profiler's lists of shapes, data types and formats. */
#pragma once

#include "records/kernels.h"

enum { TENSOR_LIMIT = 24, DIMENSION_LIMIT = 8 };

struct tensor {
	size_t rank; /* its number of dimensions: 0 for an absent input, a scalar, or a shape that is not all sizes */
	int64_t dimensions[DIMENSION_LIMIT];
	double elements;
	double element_bytes; /* NAN if its type is unknown */
	bool fractal; /* its format is FRACTAL_NZ */
	bool format_known;
};

/* The places past the last tensor are zeroed. */
struct tensors {
	struct tensor inputs[TENSOR_LIMIT], outputs[TENSOR_LIMIT];
};

/* The outputs' types are not kept, so they are taken to be that of the first input, but two bytes at least. */
void tensors_parse(struct tensors *tensors, const struct signature *signature);

/* The bytes of all inputs and outputs, each moved once. NAN if a type is unknown. */
double tensors_bytes(const struct tensors *tensors);
