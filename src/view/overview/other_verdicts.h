/* The verdicts on inputs that are no job. Each is false if it failed the table. */
#pragma once

#include "view/view.h"

/* Its texts last as long as the table. */
struct other_verdict {
	const char *name, *title, *summary, *rule;
	int64_t duration;
};

bool judge_kernel(const struct request *request, struct other_verdict *verdict);
bool judge_host(const struct request *request, struct other_verdict *verdict);
