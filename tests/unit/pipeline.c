/* The simulation of 1F1B, against what theory says of it. */
#include "analysis/replay/one_f_one_b.h"
#include "tests/unit/unit.h"

static struct pipeline_model even_model(int32_t stages, int32_t micro_batches)
{
	struct pipeline_model model = { .shape = { .stages = stages, .micro_batches = micro_batches } };
	for (int32_t stage = 0; stage < stages; stage++) {
		model.shape.layers[stage] = 4;
		model.forward[stage].per_layer = 10;
		model.backward[stage].per_layer = 20;
	}

	return model;
}

TEST(even_stages_take_as_long_as_theory_says)
{
	for (int32_t stages = 1; stages <= 9; stages++) {
		for (int32_t micro_batches = 1; micro_batches <= 12; micro_batches++) {
			struct pipeline_model model = even_model(stages, micro_batches);
			double length = simulate_pipeline(&model, NULL);

			assert_near(length, (micro_batches + stages - 1) * 120, 1e-6);
			assert_near(1 - micro_batches * 120 / length, theoretical_bubble(stages, micro_batches), 1e-9);
		}
	}
}

static double shortest_of_two_stages(struct pipeline_model model)
{
	double shortest = simulate_pipeline(&model, NULL);
	for (int32_t first = 1; first < 8; first++) {
		model.shape.layers[0] = first;
		model.shape.layers[1] = 8 - first;
		shortest = MIN(shortest, simulate_pipeline(&model, NULL));
	}

	return shortest;
}

TEST(the_best_split_keeps_the_layers_and_beats_every_other)
{
	for (int32_t micro_batches = 1; micro_batches <= 10; micro_batches++) {
		for (int head = 0; head <= 300; head += 25) {
			struct pipeline_model model = even_model(2, micro_batches);
			model.forward[1].fixed = head;
			model.exchange = 3;
			double shortest = shortest_of_two_stages(model);

			choose_best_split(&model);
			assert_int_equal(model.shape.layers[0] + model.shape.layers[1], 8);
			assert_near(simulate_pipeline(&model, NULL), shortest, 0.005 * shortest);
		}
	}
}
