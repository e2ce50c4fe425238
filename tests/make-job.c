/* Usage: make-job DIRECTORY < RECIPE. Writes a made-up job there, and prints its path. */
#include <stdio.h>
#include <stdlib.h>

#include "demo/generate.h"

int main(int count, char **arguments)
{
	char *recipe = NULL;
	size_t size = 0;
	char *job = NULL;
	if (count == 2 && getdelim(&recipe, &size, '\0', stdin) > 0)
		job = generate_job(recipe, arguments[1]);

	int status = job ? EXIT_SUCCESS : EXIT_FAILURE;
	if (job)
		puts(job);
	else
		perror("make-job DIRECTORY < RECIPE");

	free(recipe);
	free(job);
	return status;
}
