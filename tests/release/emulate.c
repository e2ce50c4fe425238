/* Stands where an aarch64 bundle's loader was and starts that under qemu-user, as binfmt_misc would. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int count, char **arguments)
{
	char **words = calloc((size_t)count + 2, sizeof(*words));
	if (!words)
		return 1;

	words[0] = "/qemu";
	words[1] = "/real-loader";
	memcpy(words + 2, arguments + 1, (size_t)(count - 1) * sizeof(*words));

	execv(words[0], words);
	free(words);
	return 1;
}
