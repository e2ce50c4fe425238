/* A kernel table reduced to what the operator pivot needs. */
#pragma once

#include "table/records.h"

/* Records with groups in place of the calls. If folded, the steps of one phase share their groups. */
struct records *group_kernels(const struct records *kernels, bool fold_steps);
