/* What is odd about a job's set of ranks, in words. Each adds a sentence, or nothing. */
#pragma once

#include "model/roles.h"

/* Names the roles beside the one with that number. */
void add_role_remark(struct buffer *out, const struct roles *roles, size_t role);

/* Says so if the ranks fall into two groups by the length of their steps. */
void add_step_length_remark(struct buffer *out, const struct splits *splits);

/* Names the ranks of the job that no digest has, and their host where its neighbours give it away. */
void add_absent_hosts_remark(struct buffer *out, const struct splits *splits);
