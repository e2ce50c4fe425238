/*
 * make-job DIRECTORY < RECIPE writes a made-up job there, and prints its path.
 * make-job --step < RECIPE prints the true mean step, in microseconds, of a recipe that has a machine.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "demo/generate.h"

static int print_step(const char *recipe)
{
	int64_t step = true_step_time(recipe);
	if (step == NONE) {
		fputs("make-job: the recipe is wrong, has no machine, or deadlocks\n", stderr);
		return EXIT_FAILURE;
	}

	printf("%.3f\n", (double)step / 1000);
	return EXIT_SUCCESS;
}

static int write_job(const char *recipe, const char *directory)
{
	char *job = generate_job(recipe, directory);
	if (!job) {
		perror("make-job");
		return EXIT_FAILURE;
	}

	puts(job);
	free(job);
	return EXIT_SUCCESS;
}

int main(int count, char **arguments)
{
	char *recipe = NULL;
	size_t size = 0;
	int status = EXIT_FAILURE;

	if (count != 2 || getdelim(&recipe, &size, '\0', stdin) <= 0)
		fputs("usage: make-job DIRECTORY|--step < RECIPE\n", stderr);
	else if (strcmp(arguments[1], "--step") == 0)
		status = print_step(recipe);
	else
		status = write_job(recipe, arguments[1]);

	free(recipe);
	return status;
}
