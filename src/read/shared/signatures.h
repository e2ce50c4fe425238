/* Gives the calls in one file their shared signatures, and decides what each counts as. */
#pragma once

#include "base/buffer.h"
#include "base/dictionary.h"
#include "read/reading.h"
#include "records/kernels.h"

#define NO_SIGNATURE UINT32_MAX

/* It starts zeroed but for `reading`. */
struct signatures {
	struct reading *reading;

	struct dictionary known; /* the key is all the texts of a signature */
	VECTOR(uint32_t) numbers; /* each known signature's number in the records */

	struct dictionary types; /* the key is an interned type and core */
	VECTOR(enum category) categories; /* of each type */

	struct dictionary operators; /* signatures without their shapes, where few of those are kept */
	VECTOR(size_t) shape_counts;
	struct dictionary gpu_names; /* a GPU's kernel has nothing else */
	VECTOR(uint32_t) gpu_numbers;
	struct buffer key; /* room to build a key in */
	bool encoding_noted;
};

/*
 * Takes the texts as the profiler wrote them, NULL where missing. Returns the signature's number in the records, or
 * NO_SIGNATURE for a row that stands for no work.
 */
uint32_t signatures_add(struct signatures *signatures, const char *const texts[SIGNATURE_TEXT_COUNT]);
void signatures_free(struct signatures *signatures);

enum call_class class_of_call(const char *const texts[SIGNATURE_TEXT_COUNT]);

/* The core type as a kernel table spells it. NULL for a task that computes nothing, such as a copy or a wait. */
const char *core_of_task_type(const char *task_type);

/* Gives "allReduce" for "hcom_allReduce__586_0_1", and "AllReduce" for "Default/AllReduce-op534". */
const char *collective_op(struct text_pool *pool, const char *name);
