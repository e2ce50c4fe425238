/* What a misspelt word was meant to be. */
#pragma once

#include <stddef.h>

/* Returns " Did you mean X?" for the closest item of the list, or "" if none is close. The caller frees it. */
char *suggestion_for(const char *word, size_t length, const char *list);
