/* The model tree, for the flame graph. */
#pragma once

#include "analysis/host/call_tree.h"
#include "view/view.h"

/* It is empty if that failed the table. */
struct call_tree call_tree_of_model(const struct request *request);
