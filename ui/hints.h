/* When the bindings' hints apply, and what the keys with several meanings would do now. */
#pragma once

#include "ui/explorer.h"

typedef bool hint_condition(const struct explorer *explorer);

/* Where the user is. A table's row is any row but the verdict's. */
hint_condition on_first_screen, on_top_screen, below_top_screen, on_run, on_verdict_of_cluster, on_any_row,
	on_table_row, on_verdict_of_job, on_verdict_with_iterations, on_verdict_with_path, may_have_path,
	on_changeable_row, has_changes;

/* What the input and the table allow. */
hint_condition has_unparsed_captures, can_sort, can_group, can_filter;

/* For a timeline. */
hint_condition on_communication;

/* What the view suggests, where it can be done now. */
hint_condition suggests_next_hot_row, suggests_unfolding, suggests_comparing, suggests_flame_graph, suggests_histogram,
	suggests_outliers, suggests_choosing_phase, suggests_timeline, suggests_what_if;

/* Each returns an untranslated text, or NULL if the key is not worth a hint now. */
const char *enter_hint(const struct explorer *explorer);
const char *escape_hint(const struct explorer *explorer);
const char *tab_hint(const struct explorer *explorer);
