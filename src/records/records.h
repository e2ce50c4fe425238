/*
 * What was read of one kind from one capture. The record types are in this directory's other headers, by subject.
 * In all of them times are ns, texts are interned, and NONE, NULL or NAN is missing.
 */
#pragma once

#include <stdatomic.h>

#include "records/kinds.h"
#include "table/notes.h"

/* Its address tells one vector of a struct records from the others. */
struct record_type {
	size_t size;

	/* These two are set for records that own memory. */
	void (*free_record)(void *record);
	size_t (*owned_bytes)(const void *record);
};

struct record_vector {
	const struct record_type *type;
	void *vector; /* a VECTOR of that type, which the records own */
	bool is_mapped; /* its items lie in the records' mapping */
};

/* It is immutable once read, and shared by reference count, so that a table can outlive the model's copy. */
struct records {
	atomic_int references;
	VECTOR(const char *) files; /* the paths read; none if the capture has no source */
	size_t source; /* the enum file_kind of the files that they came from */
	bool failed; /* a source exists, but could not be read */
	bool derived; /* worked out by us, not reported by the profiler */
	bool inferred; /* the steps are iterations that we found, not ones that the job marked */
	bool names_only; /* the source has no operator types, shapes or counters */
	bool incomplete; /* the kernels are too few for the computing in the step times */
	bool several_processes; /* the spans are those of more than one process */
	bool steps_folded; /* its groups and gaps each cover all the steps of a phase */
	int64_t time_admitted; /* the sum of the durations that records_admit_time has passed */
	int64_t clock_mhz; /* as the counters of a cube kernel imply it, or 0 */
	struct notes notes;
	VECTOR(struct record_vector) vectors;

	/* These are set once the records have been spilled to a file. */
	void *mapping;
	size_t mapped_bytes;
};

/* The layout of every VECTOR, for code that handles records of any type. */
struct any_vector {
	void *items;
	size_t count, capacity;
};

/* Starts with one reference. */
struct records *records_new(void);
struct records *records_retain(struct records *records);
void records_release(struct records *records);

/* The memory that they take, but for their texts. */
int64_t records_bytes(const struct records *records);

/* The VECTOR of that type, or NULL if nothing has asked to write one. */
static inline void *records_find_vector(const struct records *records, const struct record_type *type)
{
	for (size_t i = 0; i < records->vectors.count; i++)
		if (records->vectors.items[i].type == type)
			return records->vectors.items[i].vector;

	return NULL;
}

/* The VECTOR of that type, which is added if need be. Its address lasts as long as the records. */
void *records_writable_vector(struct records *records, const struct record_type *type);

/* A copy of the VECTOR of that type, which is empty if they have none. */
struct any_vector records_any_vector(const struct records *records, const struct record_type *type);

/* Copies the vector of a type that owns no memory into records that have none of it. Returns its length. */
size_t records_copy_vector(struct records *into, const struct records *from, const struct record_type *type);

/*
 * Declares that a struct records may hold a vector of `record`. RECORD_VECTOR(steps, struct step) gives:
 *
 *   steps_in(records)        the vector by value, which is empty if they have none
 *   writable_steps(records)  its address, for the reader that fills it
 *   steps_type               its struct record_type, which takes any further arguments as fields
 *
 * The last is a weak symbol, so that a header can define it and the program still has only one.
 */
#define RECORD_VECTOR(name, record, ...) \
	typedef VECTOR(record) name##_vector; \
	__attribute__((weak)) const struct record_type name##_type = { .size = sizeof(record), __VA_ARGS__ }; \
\
	static inline name##_vector name##_in(const struct records *records) \
	{ \
		const name##_vector *vector = records_find_vector(records, &name##_type); \
		return vector ? *vector : (name##_vector){ 0 }; \
	} \
\
	static inline name##_vector *writable_##name(struct records *records) \
	{ \
		return records_writable_vector(records, &name##_type); \
	} \
\
	extern const struct record_type name##_type

/* The most that a capture's durations may add up to, which is 13 days. */
#define CAPTURE_TIME_LIMIT ((int64_t)1 << 50)

/* Whether a duration is possible: not negative, and leaving the capture's sum too small to overflow any total. */
bool records_admit_time(struct records *records, int64_t ns);

/* Admits a time that may be negative or missing. Returns it, or NONE. */
int64_t records_admit_signed_time(struct records *records, int64_t ns);

/* NONE unless it is an instant that leaves room to add a duration. */
int64_t possible_instant(int64_t ns);

/* A shortest or longest call, or NONE unless calls of that total could have it, give or take rounding. */
int64_t possible_part(int64_t ns, int64_t total);

/* NONE unless both instants are possible, and in order. */
int64_t time_between(int64_t start, int64_t end);

/* The profiler subtracts doubles, which can leave a true 0 just below it. */
int64_t without_rounding_slack(int64_t ns);
