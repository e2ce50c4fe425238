/* The change to the job that a row stands for. These are the choices for a view's change_of_row. */
#pragma once

#include "view/view.h"

/* The kernels that the view's filter_to_row_calls selects. */
struct row_change change_of_calls(struct drill *drill);

/* These go by the columns `rank`, `op`, `id` and `change`. */
struct row_change change_of_rank(struct drill *drill);
struct row_change change_of_collective(struct drill *drill);
struct row_change change_of_finding(struct drill *drill);
struct row_change change_as_listed(struct drill *drill);

/* For a row with some of the critical path's keys. `cause` is its cause's name, or NULL if it has several. */
struct row_change change_of_path_row(struct drill *drill, const char *cause);
