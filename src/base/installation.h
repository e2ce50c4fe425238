/* Where the program and its files are: installed, in the build tree, or in a bundle that may have been moved. */
#pragma once

/* A bundle's launcher puts its path in this variable. */
#define LAUNCHER_VARIABLE "NPUSCOPE_LAUNCHER"

/* For each variable that the launcher changes, it keeps the host's value in one whose name has this prefix. */
#define HOST_PREFIX "NPUSCOPE_HOST_"

/*
 * Undoes the launcher's changes, so that programs that we run get the host's environment.
 * Call it once the locale is set, and before any thread starts.
 */
void restore_host_environment(void);

/* Returns the file that starts this program, or NULL. The caller frees it. */
char *program_path(void);

/* Returns where one of the program's data files belongs, whether or not it exists. The caller frees it. */
char *shared_path(const char *name);
