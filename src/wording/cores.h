/* What is said of a single kernel's cores. */
#pragma once

#include "analysis/kernel/cores.h"

/*
 * Calls cores_of, and warns of cores that have no duration. If there are no cores, it fails the table and returns NULL.
 * The caller gives the result to analysis_release.
 */
const struct cores *explained_cores(struct selection *selection);
