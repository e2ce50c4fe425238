#include "analysis/kernel/stalls.h"

#include "analysis/kernel/costs.h"
#include "analysis/kernel/operands.h"
#include "base/number.h"
#include "base/text.h"

/* Both kinds of instruction are gathered as stalls, and a SET_FLAG's figures serve only to pair it. */
struct flag_instructions {
	struct dictionary addresses;
	stall_list list;
};

struct stall_search {
	const struct core *core;
	struct text_pool *pool;
	struct flag_instructions waits, sets;
};

static void add_instruction(struct flag_instructions *known, const struct cost *cost, const struct flag_operands *flag)
{
	struct stall first = {
		.launch = cost->run,
		.waiter = flag->waiter,
		.setter = flag->setter,
		.flag = flag->id,
		.address = cost->address,
		.running = NONE,
		.stack = cost->code,
		.set_address = NONE,
	};
	int64_t key[] = { (intptr_t)cost->run, cost->address };
	size_t number = NUMBER_FOR(&known->addresses, key, sizeof(key), known->list, first);

	struct stall *stall = &known->list.items[number];
	stall->calls += cost->calls;
	stall->cycles += cost->cycles;
	stall->cores++;
	if (cost->running != NONE)
		stall->running = MAX(stall->running, 0) + cost->running;
}

static void take_cost(void *context, const struct cost *cost)
{
	struct stall_search *search = context;
	if (search->core && (cost->run != search->core->launch || cost->core != search->core->name))
		return;

	bool waits = list_has("WAIT_FLAG wait_event", cost->name);
	bool sets = list_has("SET_FLAG set_event", cost->name);
	struct flag_operands flag;
	if ((waits || sets) && parse_flag_operands(&flag, cost->detail, search->pool))
		add_instruction(waits ? &search->waits : &search->sets, cost, &flag);
}

/*
 * The table has the flag of only one execution, and double buffering alternates two. So a set that ran as often
 * counts most, then one with the same flag, and then the nearest.
 */
static bool is_better_match(const struct stall *wait, const struct stall *set, const struct stall *best)
{
	if ((set->calls == wait->calls) != (best->calls == wait->calls))
		return set->calls == wait->calls;
	if ((set->flag == wait->flag) != (best->flag == wait->flag))
		return set->flag == wait->flag;

	return llabs(set->address - wait->address) < llabs(best->address - wait->address);
}

static void pair_with_set(struct stall *wait, const stall_list *sets)
{
	const struct stall *best = NULL;
	EACH(set, *sets) {
		bool same_pipes =
			set->launch == wait->launch && set->waiter == wait->waiter && set->setter == wait->setter;
		if (same_pipes && (!best || is_better_match(wait, set, best)))
			best = set;
	}

	if (best) {
		wait->set_address = best->address;
		wait->set_stack = best->stack;
	}
}

static int by_cycles(const void *left, const void *right)
{
	const struct stall *a = left;
	const struct stall *b = right;
	return a->cycles != b->cycles ? compare_integers(b->cycles, a->cycles) :
					compare_integers(a->address, b->address);
}

stall_list stalls_of(struct selection *selection, const struct core *core, bool *has_instructions)
{
	struct stall_search search = { .core = core, .pool = selection->dataset->pool };
	*has_instructions = visit_costs(selection, RECORDS_INSTRUCTIONS, take_cost, &search) > 0;

	EACH(wait, search.waits.list)
		pair_with_set(wait, &search.sets.list);
	VECTOR_SORT(search.waits.list, by_cycles);

	dictionary_free(&search.waits.addresses);
	dictionary_free(&search.sets.addresses);
	free(search.sets.list.items);
	return search.waits.list;
}

const char *own_line_of_stack(const char *stack, struct text_pool *pool)
{
	const char *line = NULL;

	while (stack && *stack) {
		size_t length = strcspn(stack, ";");
		line = intern_bytes(pool, stack, length);
		if (!contains_any(line, "/tikcpp/ /ascendc/ /asc/ /ccec_compiler/ internal:"))
			break;

		stack += length + strspn(stack + length, "; ");
	}

	return line;
}
