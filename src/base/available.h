/* How much memory this process can still have. */
#pragma once

#include "base/common.h"

/*
 * Returns the bytes that the host has available, or fewer if a control group sets a limit, or NONE if nothing tells.
 * `root` goes before /proc and /sys, and is "" except in tests.
 */
int64_t available_memory(const char *root);
