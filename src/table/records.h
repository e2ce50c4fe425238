/* The few record types in which all readers meet. Times are ns, texts are interned, and NONE or NULL is missing. */
#pragma once

#include <stdatomic.h>

#include "table/category.h"
#include "table/host_records.h"
#include "table/kernel_records.h"
#include "table/notes.h"

/* What a view can ask of a capture. Each kind is read on first use, from the capture's best source for it. */
enum record_kind {
	RECORDS_NONE,
	RECORDS_STEPS,
	RECORDS_KERNELS,
	RECORDS_COLLECTIVES,
	RECORDS_EXCHANGES,
	RECORDS_LINKS,
	RECORDS_LOG_LINES,
	RECORDS_TASKS,
	RECORDS_GRAPH_STEPS,
	RECORDS_FUSIONS,
	RECORDS_VENDOR_ADVICE,
	RECORDS_SAMPLES,
	RECORDS_RANGES, /* with launches, where the source has them */
	RECORDS_SPANS, /* with launches, and the device's copies as tasks */
	RECORDS_API_TOTALS,
	RECORDS_MEMORY,
	RECORDS_MODULE_MEMORY, /* as levels too */
	RECORDS_ALLOCATIONS,
	RECORDS_THREADS, /* with interrupts */
	RECORDS_FRAMES, /* with their profiles */
	RECORDS_COUNTS, /* with samples, of those that were read at intervals */
	/* These ask for less. The answer is a summary where one is at hand, and else the kernels or samples. */
	RECORDS_TALLIES, /* groups that need not tell phases */
	RECORDS_GROUPS,
	RECORDS_STEP_GROUPS, /* with the steps kept apart */
	RECORDS_TRACKS,
	RECORDS_CLOCKS,
	RECORDS_INSTRUCTIONS,
	RECORDS_SOURCE_LINES,
	RECORDS_PIPELINE, /* with flags */
	RECORDS_METRICS,
	RECORDS_SOURCE_TEXTS,
	RECORD_KIND_COUNT,
};

/* These three partition a step. */
enum part { PART_COMPUTING, PART_COMMUNICATION, PART_FREE, PART_COUNT };

struct step {
	int64_t id; /* NONE if the job marked no steps */
	int64_t device;
	int64_t rank; /* only where one file covers many ranks */
	int64_t parts[PART_COUNT]; /* never missing; communication is the exposed part */
	int64_t overlapped, bubble, preparing;
};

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
	uint32_t signature, file; /* numbers in records.signatures and records.files */
	int32_t step, stream, device;
	uint16_t ratios[PIPE_COUNT]; /* in 1/RATIO_SCALE; NO_RATIO too if the call did not use that core */
};

_Static_assert(sizeof(struct kernel) <= 64, "a call fits a cache line");

/* All the calls of a type, from a file that has no single calls. */
struct kernel_total {
	uint32_t signature;
	int64_t device, calls, total, shortest, longest;
};

enum transport { TRANSPORT_HCCS, TRANSPORT_PCIE, TRANSPORT_SIO, TRANSPORT_RDMA, TRANSPORT_COUNT };

/* SDMA is every transport within a host. */
enum route { ROUTE_SDMA, ROUTE_RDMA, ROUTE_COUNT };

/* NAN where unknown. The time adds up transfers that ran side by side. */
struct traffic {
	double bytes, time;
};

/* One rank's part in a communication call. */
struct collective {
	const char *name, *op;
	uint64_t communicator; /* the hash of its id, or 0 */
	int64_t rank; /* only where one file covers many ranks */
	int64_t step, device, start, duration, transit;
	struct traffic traffic[ROUTE_COUNT];
	double misaligned; /* ns in SDMA transfers whose size is off the boundary */
};

/* What one call's sub-tasks did with one peer. Ranks are numbered within the group. */
struct exchange {
	const char *call;
	uint64_t communicator;
	int64_t device, own, peer;
	int64_t wait; /* the longest */
	enum transport transport; /* TRANSPORT_COUNT if nothing moved */
	struct traffic traffic;
	double misaligned;
};

/* What one kind of call moved from one rank to another. */
struct link {
	const char *op;
	uint64_t communicator;
	int64_t step, device, source, target;
	bool global; /* else the ranks are numbered within the group, and the source is the capture's own */
	enum transport transport;
	struct traffic traffic;
};

/* An error or timeout in a CANN log. */
struct log_line {
	const char *path, *time, *kind, *message;
	int64_t line, peer;
};

/* Anything that the device's scheduler ran, copies and waits included. */
struct task {
	const char *name, *type;
	int64_t device, stream, id, start, duration;
};

/* An iteration of a compiled graph. */
struct graph_step {
	int64_t device, model, iteration;
	int64_t forward_start, backward_end, end, duration;
	int64_t data_wait; /* from the previous iteration's end to this one's forward start */
	int64_t reductions, reduction_time;
};

/* Operators that the graph compiler made one. */
struct fusion {
	const char *model, *name, *originals;
	int64_t device, bytes;
};

/* A remark of msprof's own. */
struct vendor_advice {
	const char *rule, *suggestion, *operators;
	int64_t device;
};

/* Of a system counter, such as the core frequency. */
struct sample {
	const char *name, *unit;
	int64_t device, time; /* of a host's counter, the former is the number of its count */
	double value;
};

/* Marked by the user with msproftx or mstx. */
struct range {
	const char *name;
	int64_t start, end; /* on the host */
	int64_t device_start, device_end;
};

/* The first four are the framework's, and the rest CANN's. */
enum level {
	LEVEL_PYTHON,
	LEVEL_OPERATOR,
	LEVEL_QUEUE,
	LEVEL_GC,
	LEVEL_ACL,
	LEVEL_MODEL,
	LEVEL_NODE,
	LEVEL_HCCL,
	LEVEL_RUNTIME,
	LEVEL_COUNT
};

#define NO_SPAN UINT32_MAX

/* A call on the host. */
struct span {
	const char *name;
	const char *stack; /* of an operator: frames from the innermost out, set apart by semicolons; or NULL */
	int64_t start, end;
	uint32_t thread;
	uint32_t parent; /* the number of the span that it lies in, or NO_SPAN */
	enum level level;
};

struct api_total {
	const char *level, *name;
	int64_t calls, total, longest;
};

/* How much of a device's memory an allocator or module held at one time, in MiB; NAN if it does not say. */
struct memory_level {
	const char *component;
	int64_t device, time;
	double allocated, reserved;
};

struct allocation {
	const char *name; /* of the operator */
	int64_t device, start, end; /* the last is NONE if it outlived the capture */
	double size; /* MiB */
};

/* What the scheduler did with one thread in one trace. */
struct thread_total {
	const char *path, *name;
	int64_t id, traced; /* the latter is the trace's length */
	int64_t run, queued, longest_queued, interrupted;
	int64_t switches, preemptions, migrations;
};

struct interrupt_total {
	const char *path, *name;
	bool soft;
	int64_t cpu, traced, count, total, longest;
};

enum phase { PHASE_UNKNOWN, PHASE_PREFILL, PHASE_DECODE, PHASE_COUNT };

/* A step of the kernels, marked or inferred. */
struct iteration {
	struct step split;
	int64_t start, kernels;
	int64_t tokens; /* the rows of its matmuls, or NONE */
	enum phase phase;
};

/* When a device's first call started. */
struct origin {
	int32_t device;
	int64_t start;
};

/* Ties a device task to the framework operator and the CANN call that launched it. */
struct launch {
	int64_t task_start;
	struct moment {
		int64_t time, thread;
	} framework, cann;
};

/* Immutable once read, and shared by reference count, so that a table can outlive the model's copy. */
struct records {
	atomic_int references;
	VECTOR(const char *) files; /* the paths read; none if the capture has no source */
	size_t source; /* the model's number for the source that they came from */
	bool failed; /* a source exists, but could not be read */
	bool derived; /* worked out by us, not reported by the profiler */
	bool inferred; /* the steps are iterations that we found, not ones that the job marked */
	bool names_only; /* the source has no operator types, shapes or counters */
	bool several_processes; /* the spans are those of more than one */
	bool steps_folded; /* its groups and gaps each cover all the steps of a phase */
	int64_t time_admitted;
	int64_t clock_mhz; /* as the counters of a cube kernel imply it, or 0 */
	struct notes notes;

	VECTOR(struct step) steps;
	VECTOR(struct signature) signatures;
	VECTOR(struct kernel) kernels;
	VECTOR(struct kernel_total) totals;
	VECTOR(struct collective) collectives;
	VECTOR(struct exchange) exchanges;
	VECTOR(struct link) links;
	VECTOR(struct log_line) log_lines;
	VECTOR(struct task) tasks;
	VECTOR(struct graph_step) graph_steps;
	VECTOR(struct fusion) fusions;
	VECTOR(struct vendor_advice) vendor_advice;
	VECTOR(struct sample) samples;
	VECTOR(struct range) ranges;
	VECTOR(struct span) spans; /* by thread, then start, then longest first */
	VECTOR(struct api_total) api_totals;
	VECTOR(struct memory_level) levels; /* in time order */
	VECTOR(struct allocation) allocations;
	VECTOR(struct thread_total) threads;
	VECTOR(struct interrupt_total) interrupts;
	VECTOR(struct profile) profiles;
	VECTOR(struct stack_frame) frames;
	VECTOR(struct count) counts;
	VECTOR(struct cost) costs;
	VECTOR(struct pipe_event) pipe_events;
	VECTOR(struct flag) flags;
	VECTOR(struct metric) metrics;
	VECTOR(struct source_text) source_texts;
	VECTOR(struct origin) origins; /* of the kernels, by device */
	VECTOR(struct iteration)
	iterations; /* by device, then step; none for training or for a capture with no repeat */
	VECTOR(struct launch) launches; /* by task_start */
	VECTOR(struct kernel) marks; /* the first listed call of each device's steps */

	/* See summaries.h. */
	VECTOR(struct call_group) groups;
	VECTOR(struct measured_call) measured_calls;
	VECTOR(struct track_total) tracks;
	VECTOR(struct gap) gaps;
	VECTOR(struct piece) pieces;
	VECTOR(struct sequence_total) sequences;
	VECTOR(struct clock_time) clocks;
	VECTOR(struct memory_peak) peaks;
};

/* Starts with one reference. */
struct records *records_new(void);
struct records *records_retain(struct records *records);
void records_release(struct records *records);
/* The memory that they take, but for their texts. */
int64_t records_bytes(const struct records *records);

/* 13 days. */
#define CAPTURE_TIME_LIMIT ((int64_t)1 << 50)

/* Whether a duration is possible: not negative, and leaving the capture's sum too small to overflow any total. */
bool records_admit_time(struct records *records, int64_t ns);

/* Likewise for a time that may be negative or missing. Returns it, or NONE. */
int64_t records_admit_signed_time(struct records *records, int64_t ns);

/* Leaves out a mere marker, which has no length. */
void records_add_range(struct records *records, struct range range);

/* NONE unless it is an instant that leaves room to add a duration. */
int64_t possible_instant(int64_t ns);

/* A shortest or longest call, or NONE unless calls of that total could have it, give or take rounding. */
int64_t possible_part(int64_t ns, int64_t total);

/* NONE unless both are possible, and in order. */
int64_t time_between(int64_t start, int64_t end);

/* The profiler subtracts doubles, which can leave a true 0 just below it. */
int64_t without_rounding_slack(int64_t ns);

/* Once all kernels are there. */
void records_find_origins(struct records *records);
/* NONE if no call of that device has a start. */
int64_t records_origin(const struct records *records, int32_t device);

/* Its name, or else its type. */
const char *signature_name(const struct signature *signature);

int32_t small_id(int64_t id);
int64_t wide_id(int32_t id);
const char *class_name(enum call_class class);
const char *level_name(enum level level);
/* NULL for PHASE_UNKNOWN. */
const char *phase_name(enum phase phase);
/* NULL if there is none. */
const struct iteration *records_iteration(const struct records *records, int64_t device, int64_t step);
enum phase kernel_phase(const struct records *records, const struct kernel *kernel);
/* The sum of the three parts. */
int64_t step_length(const struct step *step);
/* By time. */
void records_sort_levels(struct records *records);
