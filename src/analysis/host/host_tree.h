/* The host's calls as a tree. */
#pragma once

#include "analysis/host/call_tree.h"
#include "model/selection.h"

/*
 * Adds the framework's operators in scope and, if asked, the Python frames around them.
 * False if that failed the table.
 */
bool call_tree_of_host(struct call_tree *tree, struct selection *selection, bool with_python);
