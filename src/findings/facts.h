/*
 * Facts are what rules work on: a struct that is gathered when it is first asked for, and that rules then share.
 * A need says whether the facts are enough for a rule. Any file may define facts and needs.
 */
#pragma once

#include "model/selection.h"

struct rule_context;

/* DEFINE_FACTS fills it in. */
struct facts_type {
	size_t size;
	void (*gather)(struct rule_context *context, void *facts);
	void (*release)(void *facts);
};

/* Something that the captures must hold for a rule to run. */
struct need {
	/* What is missing and how to get it, marked with N_(). It completes the sentence "That needs ...". */
	const char *lack;

	/* Most inputs have no reason to hold it, so its lack is not worth a note. */
	bool optional;

	/* Only Ascend's profiler records it, so for a GPU its lack is not worth a note either. */
	bool on_ascend;

	/* It is called once, and the answer outlasts the facts behind it. */
	bool (*is_met)(struct rule_context *context);

	/* If set, it tells whether the lack is only that of a digest, which the raw data would mend. */
	bool (*is_lost_in_digest)(struct rule_context *context);

	/* These are freed after the last rule with such a need. Facts that no need names stay to the end. */
	const struct facts_type *facts;
};

struct gathered_facts {
	const struct facts_type *type;
	void *facts;
};

struct tested_need {
	const struct need *need;
	bool met;
};

/* What one search has gathered and tested so far. It starts zeroed. */
struct fact_store {
	VECTOR(struct gathered_facts) gathered;
	VECTOR(struct tested_need) tested;
};

/*
 * DEFINE_FACTS(memory_facts, gather_memory, free_memory) makes facts of a struct memory_facts. It takes
 *
 *   void gather_memory(struct rule_context *, struct memory_facts *)  which fills in a zeroed struct
 *   void free_memory(struct memory_facts *)                           which frees what the struct owns
 *
 * and it gives
 *
 *   struct memory_facts *memory_facts(struct rule_context *)          which gathers them if need be
 *   memory_facts_type                                                 for the needs in the same file
 */
#define DEFINE_FACTS(name, gather_function, free_function) \
	static void name##_gather_any(struct rule_context *context, void *facts) \
	{ \
		gather_function(context, (struct name *)facts); \
	} \
\
	static void name##_release_any(void *facts) \
	{ \
		free_function((struct name *)facts); \
	} \
\
	static const struct facts_type name##_type = { \
		.size = sizeof(struct name), \
		.gather = name##_gather_any, \
		.release = name##_release_any, \
	}; \
\
	struct name *name(struct rule_context *context); \
	struct name *name(struct rule_context *context) \
	{ \
		return facts_of_type(context, &name##_type); \
	} \
\
	struct name

/* Gathers them if need be. Rules call the typed function that DEFINE_FACTS gives instead. */
void *facts_of_type(struct rule_context *context, const struct facts_type *type);

/* Frees the facts of that type, if they were gathered. */
void drop_facts(struct fact_store *store, const struct facts_type *type);
void fact_store_free(struct fact_store *store);

bool need_is_met(struct rule_context *context, const struct need *need);

/* Whether to read such records now. If a provisional answer will do, those still on disk make it one instead. */
bool may_read_now(struct rule_context *context, enum record_kind kind);

/* Visits such records of each capture in scope that has them. False if none has. */
bool visit_records(struct rule_context *context, enum record_kind kind, records_visitor *visit, void *facts);

/* Whether the question is about some steps or a phase of a digest, which does not keep single calls for them. */
bool is_narrowed_digest(struct rule_context *context);
