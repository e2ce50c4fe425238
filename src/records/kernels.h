/* The calls that a device ran: compute kernels and communication. */
#pragma once

#include "records/category.h"
#include "records/steps.h"

enum call_class {
	CLASS_COMPUTE,
	CLASS_COMMUNICATION,
	CLASS_CARRIER, /* serves a communication call, whose time it repeats */
	CLASS_PLACEHOLDER, /* no work at all; never stored */
};

enum signature_text {
	SIGNATURE_NAME,
	SIGNATURE_TYPE, /* the name, where the profiler gave no type */
	SIGNATURE_CORE,
	SIGNATURE_SHAPES,
	SIGNATURE_DTYPES,
	SIGNATURE_OUTPUT_SHAPES,
	SIGNATURE_FORMATS,
	SIGNATURE_STATE, /* "static" or "dynamic" */
	SIGNATURE_BLOCKS,
	SIGNATURE_MIX_BLOCKS,
	SIGNATURE_TEXT_COUNT,
};

/* What the calls of one operator on one kind of input share. */
struct signature {
	const char *texts[SIGNATURE_TEXT_COUNT];
	enum call_class class;
	enum category category;
};

RECORD_VECTOR(signatures, struct signature);

/* Whether it is a grouped matmul, as the experts of a mixture are. */
bool runs_experts(const struct signature *signature);

enum pipe {
	PIPE_AIC_MAC,
	PIPE_AIC_SCALAR,
	PIPE_AIC_MTE1,
	PIPE_AIC_MTE2,
	PIPE_AIC_FIXPIPE,
	PIPE_AIV_VEC,
	PIPE_AIV_SCALAR,
	PIPE_AIV_MTE2,
	PIPE_AIV_MTE3,
	PIPE_COUNT,
};

enum { RATIO_SCALE = 10000, NO_RATIO = UINT16_MAX, NO_ID = -1 };

/* One call. There are millions, so only the hot columns are kept, and small ids use NO_ID for missing. */
struct kernel {
	int64_t start, duration; /* the duration is never missing */
	int64_t place; /* where its reader finds the other columns again */
	uint32_t signature, file; /* its numbers among the records' signatures and files */
	int32_t step, stream, device;
	uint16_t ratios[PIPE_COUNT]; /* in 1/RATIO_SCALE; NO_RATIO too if the call did not use that core */
};

_Static_assert(sizeof(struct kernel) <= 64, "a call fits a cache line");

RECORD_VECTOR(kernels, struct kernel);

/* The first listed call of each step of each device. */
RECORD_VECTOR(step_marks, struct kernel);

/* All the calls of a type, from a file that has no single calls. */
struct kernel_total {
	uint32_t signature;
	int64_t device, calls, total, shortest, longest;
};

RECORD_VECTOR(kernel_totals, struct kernel_total);

/* When a device's first call started. */
struct origin {
	int32_t device;
	int64_t start;
};

/* They are in order of device. */
RECORD_VECTOR(origins, struct origin);

/* Whether any call has a step number, marked or inferred. */
bool records_have_step_numbers(const struct records *records);

/* Fills in the origins, once all the kernels are there. */
void records_find_origins(struct records *records);

/* NONE if no call of that device has a start. */
int64_t records_origin(const struct records *records, int32_t device);

static inline const struct signature *kernel_signature(const struct records *records, const struct kernel *kernel)
{
	const struct signature *signatures = signatures_in(records).items;

	/* Records that have a call have its signature, which the linter cannot see. */
	if (!signatures)
		__builtin_unreachable();
	return &signatures[kernel->signature];
}

enum phase kernel_phase(const struct records *records, const struct kernel *kernel);

/* Its name, or else its type. */
const char *signature_name(const struct signature *signature);

const char *class_name(enum call_class class);

/* These two convert between the ids of a kernel and those of other records, and between NO_ID and NONE. */
int32_t small_id(int64_t id);
int64_t wide_id(int32_t id);

/* Whether two rows are of one call, which only their start can show. */
bool kernel_repeats(const struct kernel *a, const struct kernel *b);
