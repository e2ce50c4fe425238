/* Where a simulated kernel's cycles go: by instruction, and by source line. */
#pragma once

#include "base/sums.h"
#include "model/selection.h"
#include "records/opprof.h"

/* The cost lasts only for the call. Its `run` is the launch_name, and an instruction's `code` is its whole stack. */
typedef void cost_visitor(void *context, const struct cost *cost);

/* Visits the costs of RECORDS_INSTRUCTIONS or RECORDS_SOURCE_LINES. Returns how many there were. */
size_t visit_costs(struct selection *selection, enum record_kind kind, cost_visitor *visit, void *context);

struct cost_total {
	int64_t calls, cycles;
	int64_t running; /* ns; it starts as NONE, and stays so unless a cost has a running time */
};

void cost_total_add(struct cost_total *total, const struct cost *cost);

/* The cycles that shares are of. A cycle counts for every line of its stack, so for lines it is the most of any. */
double whole_cycles(const struct cost_total *totals, size_t count, enum record_kind kind);

/* Costs added up by their "path:line". It starts zeroed. */
struct line_costs {
	struct sums cycles, calls;
};

void line_costs_add(struct line_costs *costs, const struct cost *cost);
void line_costs_free(struct line_costs *costs);

/* The "path:line" with the most cycles. There must be one. */
const char *costliest_line(const struct line_costs *costs);

struct line_cost {
	int64_t line; /* from 1 */
	double cycles, calls;
	double share_pct; /* of the cycles of the file's costliest line */
};

typedef VECTOR(struct line_cost) line_cost_list;

/* The lines of the file with that interned path, costliest first. The caller frees the items. */
line_cost_list costs_of_file(struct line_costs *costs, const char *path, struct text_pool *pool);
