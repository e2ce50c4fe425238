/* Runs the unit tests, and makes the jobs that they read. */
#include "tests/unit/unit.h"

#include <locale.h>

#include "demo/generate.h"

static VECTOR(struct CMUnitTest) tests;

void enlist(const char *name, void (*test)(void **state))
{
	VECTOR_PUSH(tests, (struct CMUnitTest){ .name = name, .test_func = test });
}

struct made *made_open(unsigned threads, const char *recipe_format, ...)
{
	struct buffer recipe = { 0 };
	va_list values;
	va_start(values, recipe_format);
	buffer_vformat(&recipe, recipe_format, values);
	va_end(values);

	/* Recipes are written with apostrophes, which need no backslash. */
	for (char *at = recipe.bytes; *at; at++)
		if (*at == '\'')
			*at = '"';

	struct made *made = allocate(1, sizeof(*made));
	made->scratch = allocated(scratch_directory_new());
	made->path = allocated(generate_job(recipe.bytes, made->scratch));
	made->pool = text_pool_new();

	struct dataset_options options = {
		.input = { .paths = (const char *const *)&made->path, .path_count = 1, .threads = threads },
	};
	made->rules = rules_load(NULL, NULL);
	made->context = (struct context){
		.dataset = dataset_open(&options, made->pool, NULL),
		.limits = default_limits,
		.rules = made->rules,
	};

	buffer_free(&recipe);
	return made;
}

void made_close(struct made *made)
{
	dataset_close(made->context.dataset);
	rules_free(made->rules);
	text_pool_free(made->pool);
	scratch_directory_remove(made->scratch);
	free(made->scratch);
	free(made->path);
	free(made);
}

struct result made_run(const struct made *made, struct query query)
{
	struct result result = query_run(&query, &made->context, NULL);
	if (result_problem(&result))
		fail_msg("%s: %s", query.view->name, result_problem(&result));
	return result;
}

int main(void)
{
	setlocale(LC_CTYPE, "C.UTF-8");
	cmocka_set_message_output(CM_OUTPUT_TAP);
	int failures = _cmocka_run_group_tests("unit", tests.items, tests.count, NULL, NULL);
	free(tests.items);
	return failures > 0;
}
