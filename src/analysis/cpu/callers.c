#include "analysis/cpu/callers.h"

#include "base/sums.h"

/* Sums are put in order as whole numbers, so percentages are added up in millionths. */
static const double sum_scale = 1e6;

/* Frees the sums. */
static function_shares shares_in_order(struct sums *sums)
{
	function_shares shares = { 0 };
	struct keyed *order = sums_in_order(sums);

	for (size_t i = 0; i < sums->totals.count; i++) {
		size_t number = order[i].index;
		struct function_share share = { .function = sums_text(sums, number),
						.pct = sums->totals.items[number] / sum_scale };
		VECTOR_PUSH(shares, share);
	}

	free(order);
	sums_free(sums);
	return shares;
}

struct function_calls calls_of_function(const struct call_tree *tree, const char *function)
{
	struct sums callers = { 0 };
	struct sums callees = { 0 };

	/* The callee that each node's self time counts for. It is NULL for a node outside the function. */
	const char **counts_for = allocate(tree->nodes.count, sizeof(*counts_for));

	for (size_t i = 0; i < tree->nodes.count; i++) {
		const struct call_node *node = &tree->nodes.items[i];
		bool is_root = node->parent == NO_NODE;
		const char *inherited = is_root ? NULL : counts_for[node->parent];

		counts_for[i] = node->name == function || inherited == function ? node->name : inherited;
		if (!counts_for[i])
			continue;

		if (!inherited) {
			const char *caller = is_root ? NULL : tree->nodes.items[node->parent].name;
			*sum_for(&callers, caller) += node->total * sum_scale;
		}
		if (node->self)
			*sum_for(&callees, counts_for[i]) += node->self * sum_scale;
	}

	free(counts_for);
	return (struct function_calls){ .callers = shares_in_order(&callers), .callees = shares_in_order(&callees) };
}

void function_calls_free(struct function_calls *calls)
{
	free(calls->callers.items);
	free(calls->callees.items);
}
