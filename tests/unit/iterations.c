/* Iterations, phases and layers that are planted in an unmarked serving job must be found. */
#include <stdio.h>

#include "base/random.h"
#include "base/text.h"
#include "unit.h"

struct plan {
	int iterations, layers;
	struct buffer prefills, decodes, extras; /* lists of steps */
};

static struct plan draw_plan(struct random *random)
{
	struct plan plan = { 0 };
	plan.iterations = (int)random_between(random, 5, 60);
	plan.layers = (int)random_between(random, 2, 30);

	for (int i = 0; i < plan.iterations; i++) {
		buffer_format(random_between(random, 0, 7) ? &plan.decodes : &plan.prefills, "%d,", i);
		if (random_between(random, 0, 2))
			buffer_format(&plan.extras, "%d,", i);
	}
	return plan;
}

static void add_layers(struct buffer *recipe, const struct buffer *steps, int layers, const char *attention)
{
	buffer_format(
		recipe,
		"{'steps': '%s999', 'repeat': %d, 'ops': [{'type': 'RmsNorm', 'us': 4}, {'type': 'MatMul', 'us': 30},"
		"{'type': '%s', 'us': 20}, {'type': 'MatMul', 'us': 30}, {'type': 'Add', 'us': 2}]},",
		buffer_text(steps), layers, attention);
}

static struct made *make_server(const struct plan *plan, struct random *random)
{
	struct buffer blocks = { 0 };
	add_layers(&blocks, &plan->prefills, plan->layers, "PromptFlashAttention");
	add_layers(&blocks, &plan->decodes, plan->layers, "PagedAttention");

	int seed = (int)random_between(random, 1, 1000000);
	const char *first = random_between(random, 0, 1) ? "GatherV2" : "Index";
	struct made *made = made_open(1,
				      "{'seed': %d, 'noise_pct': 20, 'unmarked': true, 'outputs': 'kernels', "
				      "'first_step': 0, 'steps': %d, 'blocks': ["
				      "{'ops': [{'type': '%s', 'us': 5, 'gap_us': 300}]}, %s {'ops': [{'type': 'Cast', "
				      "'us': 2, 'steps': '%s999'}, {'type': 'ArgMaxV2', 'us': 9}]}]}",
				      seed, plan->iterations, first, blocks.bytes, buffer_text(&plan->extras));
	buffer_free(&blocks);
	return made;
}

TEST(planted_iterations_phases_and_layers_come_back)
{
	struct random random = { .state = 3 };
	for (int run = 0; run < 60; run++) {
		struct plan plan = draw_plan(&random);
		struct made *made = make_server(&plan, &random);
		struct result iterations = made_run(made, (struct query){ .view = &iterations_view });
		struct result layers = made_run(made, (struct query){ .view = &layers_view });

		assert_int_equal(iterations.table->row_count, plan.iterations);
		for (size_t row = 0; row < iterations.table->row_count; row++) {
			char index[32];
			snprintf(index, sizeof(index), "%zu", row);
			assert_string_equal(table_text_at(iterations.table, row, "phase"),
					    list_has(buffer_text(&plan.prefills), index) ? "prefill" : "decode");
		}

		assert_int_equal(table_integer_at(layers.table, 0, "repeats"), plan.layers);
		assert_int_equal(table_integer_at(layers.table, 4, "position"), 4);
		assert_true(layers.table->row_count % 5 == 0);

		result_free(&iterations);
		result_free(&layers);
		made_close(made);
		buffer_free(&plan.prefills);
		buffer_free(&plan.decodes);
		buffer_free(&plan.extras);
	}
}
