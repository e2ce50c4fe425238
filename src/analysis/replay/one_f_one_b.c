#include "analysis/replay/one_f_one_b.h"

#include <math.h>

/* A move must shorten the batch by this share to be worth making. */
#define LEAST_GAIN 0.001

/* The search for a split ends after simulating so many passes. */
#define MOST_SIMULATED_PASSES 4e6

/* Each pass is one step of a stage's program, and so is each exchange. */
enum action { RUN_PASS, MEET_PREVIOUS, MEET_NEXT, FINISHED };

struct stage_state {
	int32_t warm_up;
	int32_t position; /* of its next pass */
	enum action action;
	bool received; /* the exchange that feeds that pass has been made, or the pass needs none */
	double time;
};

double pass_time(const struct pipeline_model *model, int32_t stage, enum pass pass)
{
	const struct pass_cost *cost = pass == PASS_FORWARD ? &model->forward[stage] : &model->backward[stage];

	return cost->fixed + cost->per_layer * model->shape.layers[stage];
}

static enum pass next_pass(const struct pipeline_model *model, const struct stage_state *state)
{
	return scheduled_pass(state->warm_up, model->shape.micro_batches, state->position);
}

/* After an exchange, a stage receives its next input unless that exchange brought it. */
static void finish_exchange(const struct pipeline_model *model, struct stage_state *state)
{
	if (state->position == 2 * model->shape.micro_batches) {
		state->action = FINISHED;
		return;
	}

	enum action source = next_pass(model, state) == PASS_FORWARD ? MEET_PREVIOUS : MEET_NEXT;
	bool sends_alone = state->position == state->warm_up && state->warm_up == model->shape.micro_batches;
	bool has_input = state->received || (state->action == source && !sends_alone);

	state->action = has_input ? RUN_PASS : source;
	state->received = true;
}

static void run_pass(const struct pipeline_model *model, struct stage_state *state, int32_t stage, double *starts)
{
	enum pass pass = next_pass(model, state);
	if (starts)
		starts[stage * 2 * model->shape.micro_batches + state->position] = state->time;

	state->time += pass_time(model, stage, pass);
	state->position++;
	state->action = pass == PASS_FORWARD ? MEET_NEXT : MEET_PREVIOUS;
	state->received = false;
}

/* False if the stage has finished, or must wait for a neighbour. */
static bool advance(const struct pipeline_model *model, struct stage_state *states, int32_t stage, double *starts)
{
	struct stage_state *state = &states[stage];
	if (state->action == FINISHED)
		return false;
	if (state->action == RUN_PASS) {
		run_pass(model, state, stage, starts);
		return true;
	}

	int32_t neighbour = state->action == MEET_NEXT ? stage + 1 : stage - 1;
	if (neighbour >= 0 && neighbour < model->shape.stages) {
		struct stage_state *other = &states[neighbour];
		if (other->action != (state->action == MEET_NEXT ? MEET_PREVIOUS : MEET_NEXT))
			return false;

		state->time = fmax(state->time, other->time) + model->exchange;
		other->time = state->time;
		finish_exchange(model, other);
	}

	finish_exchange(model, state);
	return true;
}

double simulate_pipeline(const struct pipeline_model *model, double *starts)
{
	const struct pipeline *shape = &model->shape;
	struct stage_state states[MOST_STAGES] = { 0 };
	for (int32_t stage = 0; stage < shape->stages; stage++) {
		states[stage] = (struct stage_state){
			.warm_up = warm_up_passes(shape->stages, shape->micro_batches, stage),
			.action = MEET_PREVIOUS,
			.received = true,
		};
	}

	for (bool moved = true; moved;) {
		moved = false;
		for (int32_t stage = 0; stage < shape->stages; stage++)
			while (advance(model, states, stage, starts))
				moved = true;
	}

	return states[0].time;
}

static double stage_time(const struct pipeline_model *model, int32_t stage)
{
	return pass_time(model, stage, PASS_FORWARD) + pass_time(model, stage, PASS_BACKWARD);
}

/* Deals the layers out again, each to the stage that is then least loaded. */
static void balance_stages(struct pipeline_model *model)
{
	int32_t spare = 0;
	for (int32_t stage = 0; stage < model->shape.stages; stage++) {
		spare += model->shape.layers[stage] - 1;
		model->shape.layers[stage] = 1;
	}

	for (; spare > 0; spare--) {
		int32_t lightest = 0;
		for (int32_t stage = 1; stage < model->shape.stages; stage++)
			if (stage_time(model, stage) < stage_time(model, lightest))
				lightest = stage;
		model->shape.layers[lightest]++;
	}
}

static void move_layer(struct pipeline_model *model, int32_t from, int32_t to)
{
	model->shape.layers[from]--;
	model->shape.layers[to]++;
}

/* Makes the move that shortens the batch most. False if none does. */
static bool make_best_move(struct pipeline_model *model)
{
	double shortest = simulate_pipeline(model, NULL) * (1 - LEAST_GAIN);
	int32_t best_from = 0;
	int32_t best_to = 0;

	for (int32_t from = 0; from < model->shape.stages; from++) {
		for (int32_t to = 0; to < model->shape.stages && model->shape.layers[from] > 1; to++) {
			move_layer(model, from, to);
			double time = simulate_pipeline(model, NULL);
			move_layer(model, to, from);

			if (time < shortest) {
				shortest = time;
				best_from = from;
				best_to = to;
			}
		}
	}

	move_layer(model, best_from, best_to);
	return best_from != best_to;
}

/* Even stages are not always best: with few micro-batches, an early stage has time to spare. */
void choose_best_split(struct pipeline_model *model)
{
	struct pipeline_model balanced = *model;
	balance_stages(&balanced);
	if (simulate_pipeline(&balanced, NULL) < simulate_pipeline(model, NULL) * (1 - LEAST_GAIN))
		*model = balanced;

	double passes_per_move = pow(model->shape.stages, 3) * 2 * model->shape.micro_batches;
	int64_t moves = (int64_t)(MOST_SIMULATED_PASSES / passes_per_move);
	while (moves > 0 && make_best_move(model))
		moves--;
}
