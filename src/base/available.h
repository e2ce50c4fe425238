/* How much memory this process can still have. */
#pragma once

#include "base/common.h"

/* Bytes: the host's, or less if a control group says so; NONE if nothing tells. `root` is "" but in tests. */
int64_t available_memory(const char *root);
