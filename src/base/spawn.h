/* Starting a program in order to read its output. */
#pragma once

#include <sys/types.h>

/*
 * Runs `words`, which end with NULL. The program gets no input, and the descriptor `errors` as its stderr.
 * Returns 0 or an errno. The caller closes `*output` unless it is -1, and waits for `*child` if the program started.
 */
int spawn_for_output(const char *const *words, int errors, pid_t *child, int *output);
