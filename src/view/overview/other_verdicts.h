/* The verdicts on inputs that are no job: a single kernel, and host files. */
#pragma once

#include "view/view.h"

/* Its texts last as long as the table. */
struct other_verdict {
	const char *name, *title, *summary, *rule;
	int64_t duration; /* ns, or NONE */
};

/* Each fills a zeroed verdict, or else fails the table and returns false. */
bool judge_kernel(const struct request *request, struct other_verdict *verdict);
bool judge_host(const struct request *request, struct other_verdict *verdict);
