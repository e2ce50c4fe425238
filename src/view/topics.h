/* The sub-analyses: where Enter on the verdict leads, and what the report prints after it. */
#pragma once

#include "view/view.h"

/* One view of a sub-analysis. */
struct chapter {
	const struct view *view;
	const char *title;
	const char *sort; /* NULL for the view's order */
	const char *columns; /* that the report prints; NULL for the view's choice */

	/* If these are set, the report opens each row, and prints these columns of what it finds. */
	const char *columns_of_rows;
	const char *row_title; /* a format for the opened row's label */

	bool optional; /* the report leaves it out where its data is missing */
	bool unreported; /* it is for the explorer alone */
	bool for_pipelines; /* the report has it only if the job has several stages */
	bool whole; /* its rows are few, and the report prints them all */
};

enum { CHAPTER_LIMIT = 10 };

struct topic {
	const char *name; /* that of the verdict that calls for it */
	struct chapter chapters[CHAPTER_LIMIT]; /* the explorer opens the first that has its data */
};

/* The report prints the topics in this order. */
enum {
	TOPIC_COMPUTING,
	TOPIC_COMMUNICATION,
	TOPIC_HOST_BOUND,
	TOPIC_INFERENCE,
	TOPIC_KERNEL,
	TOPIC_CPU,
	TOPIC_MEMORY,
	TOPIC_MODEL,
	TOPIC_COUNT,
};

extern const struct topic topics[TOPIC_COUNT];

/* The topic of that name, or NULL. */
const struct topic *topic_named(const char *name);

/* The topic that looks into that part of a step. */
const struct topic *topic_of_part(enum part part);

/* Where an input of that family leads when no verdict says. */
const struct topic *topic_of_family(enum family family);

struct query chapter_query(const struct topic *topic, const struct chapter *chapter, const struct scope *scope);

size_t chapter_count(const struct topic *topic);
