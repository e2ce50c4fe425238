#include "analysis/replay/windows.h"

uint32_t add_node_after_calls(struct rank_draft *rank, uint32_t after, size_t first, size_t end)
{
	struct draft *draft = &rank->draft;
	uint32_t node = add_node(draft, after == NO_INDEX ? INT64_MIN : draft->nodes.items[after].measured);
	if (after != NO_INDEX)
		add_edge(draft, after, node, PLAIN_ORDER, 0);

	/* A stream's last call stands for all before it. Communication has no stream, so each call counts. */
	struct dictionary streams = { 0 };
	for (size_t i = end; i-- > first;) {
		const struct draft_call *call = &rank->calls.items[i];
		if (call->end_node == NO_INDEX)
			continue;
		if (!call->communicates && !dictionary_add_new(&streams, &call->kernel->stream, sizeof(int32_t)) &&
		    call->end <= draft->nodes.items[node].measured)
			continue;

		add_edge(draft, call->end_node, node, PLAIN_ORDER, 0);
		draft->nodes.items[node].measured = MAX(draft->nodes.items[node].measured, call->end);
	}

	dictionary_free(&streams);
	return node;
}

static uint32_t add_later_node(struct draft *draft, uint32_t a, uint32_t b)
{
	uint32_t node = add_node(draft, MAX(draft->nodes.items[a].measured, draft->nodes.items[b].measured));
	add_edge(draft, a, node, PLAIN_ORDER, 0);
	add_edge(draft, b, node, PLAIN_ORDER, 0);
	return node;
}

void extend_windows_to_calls(struct rank_draft *rank)
{
	uint32_t last_end = NO_INDEX;
	size_t first = 0;
	size_t next = 0;

	EACH(window, rank->rank.windows) {
		size_t end = first;
		for (; next < rank->calls.count; next++) {
			int64_t step = wide_id(rank->calls.items[next].kernel->step);
			if (step > window->id)
				break;
			if (step == window->id)
				end = next + 1;
		}

		if (last_end != NO_INDEX) {
			window->start = add_later_node(&rank->draft, window->start, last_end);
			window->end = add_later_node(&rank->draft, window->end, last_end);
		}
		window->end = add_node_after_calls(rank, window->end, first, end);

		last_end = window->end;
		first = end;
	}
}

/* As in the step split, a step lasts until the next begins, unless a server waited for requests in between. */
static bool lasts_until(const struct rank_draft *rank, const struct kernel *first, const struct draft_call *next)
{
	if (next->kernel->step - 1 != first->step)
		return false;

	const struct iteration *iteration =
		records_iteration(rank->track->records, wide_id(first->device), wide_id(first->step));
	return !iteration || next->kernel->start <= iteration->start + step_length(&iteration->split);
}

static bool is_in_graph(const struct draft_call *call)
{
	return call->start_node != NO_INDEX;
}

/* The place of the first call from `from` on that is in a later step, or the count. */
static size_t start_of_later_step(const struct rank_draft *rank, size_t from, int32_t step)
{
	while (from < rank->calls.count) {
		const struct draft_call *call = &rank->calls.items[from];
		if (is_in_graph(call) && call->kernel->step > step)
			break;
		from++;
	}

	return from;
}

static void add_step_window(struct rank_draft *rank, size_t first, size_t next)
{
	const struct draft_call *calls = rank->calls.items;
	const struct kernel *kernel = calls[first].kernel;
	struct step_window window = {
		.id = kernel->step,
		.phase = kernel_phase(rank->track->records, kernel),
		.steps = 1,
		.start = calls[first].start_node,
	};

	if (next < rank->calls.count && lasts_until(rank, kernel, &calls[next])) {
		window.end = calls[next].start_node;
	} else {
		size_t end = next;
		while (end - 1 > first && calls[end - 1].kernel->step != kernel->step)
			end--;
		window.end = add_node_after_calls(rank, window.start, first, end);
	}

	VECTOR_PUSH(rank->rank.windows, window);
}

void add_windows_of_calls(struct rank_draft *rank, uint32_t start)
{
	size_t first = start_of_later_step(rank, 0, NO_ID);
	while (first < rank->calls.count) {
		size_t next = start_of_later_step(rank, first, rank->calls.items[first].kernel->step);
		add_step_window(rank, first, next);
		first = next;
	}
	if (rank->rank.windows.count)
		return;

	EACH(call, rank->calls)
		if (start == NO_INDEX)
			start = call->start_node;

	struct step_window all = {
		.id = NONE,
		.steps = rank->track->steps,
		.start = start,
		.end = add_node_after_calls(rank, start, 0, rank->calls.count),
	};
	VECTOR_PUSH(rank->rank.windows, all);
}
