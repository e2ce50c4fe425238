/* Starting a program in order to read its output. */
#pragma once

#include <sys/types.h>

/* It gets no input, and `errors` as its stderr. Returns an errno. The caller closes `*output`, and waits if that is 0.
 */
int spawn_for_output(const char *const *words, int errors, pid_t *child, int *output);
