/* Words in the directories that disaggregated serving and verl profile into. */
#pragma once

#include "base/common.h"

enum { ROLE_NAME_COUNT = 11 };

extern const char *const role_names[ROLE_NAME_COUNT];

/* The number of the first of them that a capture's name has, or ROLE_NAME_COUNT. */
size_t role_in_name(const char *name);
