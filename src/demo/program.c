#include "demo/program.h"

#include "base/number.h"

enum direction { TO_EARLIER_STAGE = -1, TO_LATER_STAGE = 1 };

struct planner {
	const struct recipe *recipe;
	int64_t rank, step;
	struct made_program program;
};

static void add_op(struct planner *planner, const struct made_op *op)
{
	if (op->steps && !number_list_has(op->steps, planner->step))
		return;
	if (op->ranks && !number_list_has(op->ranks, planner->rank))
		return;

	struct made_instruction instruction = { .op = op, .neighbour = NONE };
	VECTOR_PUSH(planner->program.instructions, instruction);
}

static void add_pass(struct planner *planner, enum made_pass pass)
{
	EACH(op, planner->recipe->ops)
		if (op->pass == pass)
			add_op(planner, op);
}

/* The first and the last stage have a neighbour on one side only. */
static void add_exchange(struct planner *planner, enum direction direction)
{
	const struct made_op *op = &planner->recipe->pipeline.exchange;
	int64_t stage = group_place(op->group, planner->rank) + direction;
	if (stage < 0 || stage >= op->group->size)
		return;

	struct made_instruction exchange = { .op = op, .neighbour = group_member(op->group, planner->rank, stage) };
	VECTOR_PUSH(planner->program.instructions, exchange);
}

/* This is Megatron's schedule. In the steady part, one exchange both sends a result and receives the next input. */
static void add_micro_batches(struct planner *planner)
{
	const struct made_pipeline *pipeline = &planner->recipe->pipeline;
	const struct made_group *stages = pipeline->exchange.group;
	int64_t later_stages = stages->size - 1 - group_place(stages, planner->rank);
	int64_t forwards = 0;
	int64_t backwards = 0;

	for (; forwards < MIN(later_stages, pipeline->micro_batches); forwards++) {
		add_exchange(planner, TO_EARLIER_STAGE);
		add_pass(planner, MADE_FORWARD);
		add_exchange(planner, TO_LATER_STAGE);
	}
	if (forwards < pipeline->micro_batches)
		add_exchange(planner, TO_EARLIER_STAGE);

	for (; backwards < pipeline->micro_batches; backwards++) {
		if (forwards + backwards < pipeline->micro_batches)
			add_pass(planner, MADE_FORWARD);
		add_exchange(planner, TO_LATER_STAGE);
		add_pass(planner, MADE_BACKWARD);
		add_exchange(planner, TO_EARLIER_STAGE);
	}
}

struct made_program made_program_of(const struct recipe *recipe, int64_t rank, int64_t step)
{
	struct planner planner = { .recipe = recipe, .rank = rank, .step = step };
	bool scheduled = false;

	/* A pipeline's schedule takes the place of all the ops that belong to a pass. */
	EACH(op, recipe->ops) {
		if (!recipe->pipeline.exchange.group || op->pass == MADE_NO_PASS) {
			add_op(&planner, op);
		} else if (!scheduled) {
			add_micro_batches(&planner);
			scheduled = true;
		}
	}
	return planner.program;
}
