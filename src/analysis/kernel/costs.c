#include "analysis/kernel/costs.h"

#include "analysis/kernel/names.h"
#include "model/subject.h"

/* The stack of source lines at each address of each launch. */
struct address_stacks {
	struct dictionary addresses;
	VECTOR(const char *) stacks;
};

struct cost_walk {
	const struct selection *selection;
	enum record_kind kind;
	cost_visitor *visit;
	void *context;
	size_t count;
};

/* Only a kernel built with -g has any stacks, and then it has lines too; so no trace is read in vain. */
static void read_stacks(struct address_stacks *known, const struct selection *selection, const struct capture *capture)
{
	struct records *lines = selection_read(selection, capture, RECORDS_SOURCE_LINES);
	bool has_lines = lines && costs_in(lines).count;
	records_release(lines);

	struct records *pipeline = has_lines ? selection_read(selection, capture, RECORDS_PIPELINE) : NULL;
	if (!pipeline)
		return;

	pipe_events_vector events = pipe_events_in(pipeline);
	EACH(event, events) {
		int64_t key[] = { (intptr_t)event->run, event->address };
		if (event->code && dictionary_add_new(&known->addresses, key, sizeof(key)))
			VECTOR_PUSH(known->stacks, event->code);
	}
	records_release(pipeline);
}

static const char *stack_of(const struct address_stacks *known, const struct cost *cost)
{
	int64_t key[] = { (intptr_t)cost->run, cost->address };
	size_t number = dictionary_find(&known->addresses, key, sizeof(key));
	return number < known->stacks.count ? known->stacks.items[number] : cost->code;
}

static void visit_capture(void *context, const struct capture *capture, const struct records *records)
{
	struct cost_walk *walk = context;
	struct address_stacks known = { 0 };
	if (walk->kind == RECORDS_INSTRUCTIONS)
		read_stacks(&known, walk->selection, capture);

	const char *run = NULL;
	const char *launch = NULL;
	bool wanted = false;
	EACH(cost, costs_in(records)) {
		if (cost->run != run) {
			run = cost->run;
			launch = launch_name(walk->selection, capture, run);
			wanted = launch_in_scope(walk->selection, capture, run);
		}
		if (!wanted)
			continue;

		struct cost located = *cost;
		located.run = launch;
		located.code = stack_of(&known, cost);
		walk->visit(walk->context, &located);
		walk->count++;
	}

	dictionary_free(&known.addresses);
	free(known.stacks.items);
}

size_t visit_costs(struct selection *selection, enum record_kind kind, cost_visitor *visit, void *context)
{
	struct cost_walk walk = { .selection = selection, .kind = kind, .visit = visit, .context = context };
	selection_visit(selection, kind, visit_capture, &walk);
	return walk.count;
}

void cost_total_add(struct cost_total *total, const struct cost *cost)
{
	total->calls = MAX(total->calls, 0) + cost->calls;
	total->cycles = MAX(total->cycles, 0) + cost->cycles;
	if (cost->running != NONE)
		total->running = MAX(total->running, 0) + cost->running;
}

double whole_cycles(const struct cost_total *totals, size_t count, enum record_kind kind)
{
	double whole = 0;
	for (size_t i = 0; i < count; i++) {
		double cycles = (double)totals[i].cycles;
		whole = kind == RECORDS_SOURCE_LINES ? MAX(whole, cycles) : whole + cycles;
	}

	return whole;
}

void line_costs_add(struct line_costs *costs, const struct cost *cost)
{
	*sum_for(&costs->cycles, cost->code) += (double)cost->cycles;
	*sum_for(&costs->calls, cost->code) += (double)cost->calls;
}

void line_costs_free(struct line_costs *costs)
{
	sums_free(&costs->cycles);
	sums_free(&costs->calls);
}

const char *costliest_line(const struct line_costs *costs)
{
	struct keyed *order = sums_in_order(&costs->cycles);
	const char *code = sums_text(&costs->cycles, order[0].index);

	free(order);
	return code;
}

line_cost_list costs_of_file(struct line_costs *costs, const char *path, struct text_pool *pool)
{
	line_cost_list lines = { 0 };
	struct keyed *order = sums_in_order(&costs->cycles);
	double most = 0;

	for (size_t i = 0; i < costs->cycles.totals.count; i++) {
		const char *code = sums_text(&costs->cycles, order[i].index);
		struct subject place = parse_source_line_subject(code, pool);
		if (place.path != path || place.line < 1)
			continue;

		double cycles = costs->cycles.totals.items[order[i].index];
		most = MAX(most, cycles);

		struct line_cost line = {
			.line = place.line,
			.cycles = cycles,
			.calls = *sum_for(&costs->calls, code),
			.share_pct = 100 * cycles / most,
		};
		VECTOR_PUSH(lines, line);
	}

	free(order);
	return lines;
}
