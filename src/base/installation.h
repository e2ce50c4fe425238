/* Where the program and its files are: installed, in the build tree, or in a bundle that may have been moved. */
#pragma once

/* A bundle's launcher gives its own path in the first, and keeps the host's value of each variable that it changes
 * under the second as a prefix. */
#define LAUNCHER_VARIABLE "NPUSCOPE_LAUNCHER"
#define HOST_PREFIX "NPUSCOPE_HOST_"

/* Before any thread starts, and once the locale is set. Programs that we run then get the host's environment. */
void restore_host_environment(void);

/* The caller frees these. The first is what starts this program, or NULL; the second need not exist. */
char *program_path(void);
char *shared_path(const char *name);
