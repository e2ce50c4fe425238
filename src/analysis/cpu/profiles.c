#include "analysis/cpu/profiles.h"

#include "base/number.h"
#include "base/path.h"
#include "base/text.h"

const char *run_path(const struct selection *selection, const char *path)
{
	return path_below(path, selection->dataset->survey.root);
}

static bool passes(const struct conditions *filters, const char *column, const char *value)
{
	struct test test;
	for (size_t i = 0; filters && i < filters->count; i++)
		if (text_equal(filters->items[i].column, column) &&
		    test_prepare(&test, &filters->items[i], UNIT_TEXT) && !test_holds(&test, (union cell){ value }))
			return false;
	return true;
}

/* Lower is better: stacks, then tables. perf.data gives what its script does, but only where its symbols are. */
static int standing(const struct capture *capture)
{
	return capture_file(capture, FILE_PERF_SCRIPT)	 ? 0 :
	       capture_file(capture, FILE_FOLDED_STACKS) ? 1 :
	       capture_file(capture, FILE_PERF_DATA)	 ? 3 :
							   2;
}

struct choice {
	struct chosen_profile chosen;
	const struct conditions *filters;
};

static void consider(void *context, const struct capture *capture, const struct records *records)
{
	struct choice *choice = context;
	(void)capture;
	EACH(profile, profiles_in(records))
		if (choice->chosen.records || !(profile->whole > 0) ||
		    !passes(choice->filters, "event", profile->event))
			choice->chosen.others++;
		else
			choice->chosen = (struct chosen_profile){ records_retain((struct records *)records), profile,
								  (uint32_t)(profile - profiles_in(records).items),
								  choice->chosen.others };
}

struct chosen_profile choose_profile(struct selection *selection, const struct conditions *filters)
{
	struct choice choice = { .filters = filters };
	selection_take_holders(selection, RECORDS_FRAMES);
	for (int turn = 0; turn < 4; turn++)
		EACH(capture, selection->captures) {
			if (standing(*capture) != turn)
				continue;
			if (choice.chosen.records ||
			    !passes(filters, "run", run_path(selection, (*capture)->files.items[0].path))) {
				choice.chosen.others += !capture_file(*capture, FILE_VTUNE_SUMMARY);
				continue;
			}
			struct selection one = { selection->dataset, selection->scope, selection->job,
						 table_new(SHAPE_ROWS), selection->byte_budget };
			VECTOR_PUSH(one.captures, *capture);
			selection_visit(&one, RECORDS_FRAMES, consider, &choice);
			notes_append(&selection->table->notes, &one.table->notes);
			selection_join(selection, &one);
		}
	if (choice.chosen.records)
		return choice.chosen;
	if (selection->table->deferred_bytes)
		refuse_unread(selection->table);
	else if (choice.chosen.others)
		table_fail(selection->table, OUTCOME_NO_DATA,
			   _("No profile has samples of that run and event; the view profiles lists them."));
	else
		refuse_for_lack(selection->table, RECORDS_FRAMES);
	return choice.chosen;
}

struct call_tree profile_tree(const struct chosen_profile *chosen, frame_namer *name, void *context)
{
	const struct stack_frame *frames = stack_frames_in(chosen->records).items;
	size_t count = stack_frames_in(chosen->records).count;
	struct call_tree tree = { 0 };
	uint32_t *nodes = allocate(count, sizeof(*nodes));
	double *totals = allocate(count, sizeof(*totals)), scale = 100 / chosen->profile->whole;
	for (size_t i = count; i--;) {
		totals[i] += chosen->profile->stacks ? frames[i].self : frames[i].total;
		if (frames[i].parent != NO_FRAME)
			totals[frames[i].parent] += totals[i];
	}
	for (size_t i = 0; i < count; i++) {
		const char *text = frames[i].profile == chosen->number ? name(context, &frames[i]) : NULL;
		nodes[i] = frames[i].parent == NO_FRAME ? NO_NODE : nodes[frames[i].parent];
		if (!text)
			continue;
		nodes[i] = call_tree_child(&tree, nodes[i], text);
		tree.nodes.items[nodes[i]].calls++;
		tree.nodes.items[nodes[i]].self += frames[i].self * scale;
		tree.nodes.items[nodes[i]].total += totals[i] * scale;
	}
	free(nodes);
	free(totals);
	return tree;
}

static const char *function_of(void *context, const struct stack_frame *frame)
{
	(void)context;
	return frame->function;
}

static int by_self(const void *a, const void *b)
{
	return compare_reals(((const struct call_node *)b)->self, ((const struct call_node *)a)->self);
}

struct call_tree profile_functions(const struct chosen_profile *chosen)
{
	struct call_tree tree = profile_tree(chosen, function_of, NULL), flat = call_tree_flatten(&tree);
	call_tree_free(&tree);
	VECTOR_SORT(flat.nodes, by_self);
	return flat;
}
