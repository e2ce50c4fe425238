#include "base/installation.h"

#include <iconv.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "base/path.h"
#include "base/text.h"

/* The launcher's path, which is kept here once its variable is unset. */
static const char *launcher;

/* `saved_name` is the variable's name with HOST_PREFIX before it. */
static void restore_variable(const char *saved_name)
{
	const char *name = saved_name + strlen(HOST_PREFIX);
	const char *host_value = getenv(saved_name);

	if (host_value)
		setenv(name, host_value, true);
	else
		unsetenv(name);

	unsetenv(saved_name);
}

void restore_host_environment(void)
{
	const char *given = getenv(LAUNCHER_VARIABLE);
	if (!given)
		return;

	launcher = given;
	unsetenv(LAUNCHER_VARIABLE);

	/* glibc reads GCONV_PATH once, at the first conversion. */
	iconv_close(iconv_open("UTF-8", "ASCII"));

	restore_variable(HOST_PREFIX "LD_PRELOAD");
	restore_variable(HOST_PREFIX "LOCPATH");
	restore_variable(HOST_PREFIX "GCONV_PATH");
}

char *program_path(void)
{
	const char *given = launcher ? launcher : getenv(LAUNCHER_VARIABLE);
	if (given)
		return realpath(given, NULL);

	/* A bare container may lack /proc/self/exe. */
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): that is how the kernel hands it over */
	return realpath((const char *)getauxval(AT_EXECFN), NULL);
}

/* Returns NULL if there is no such file near the program's directory. */
static char *find_near(const char *directory, const char *name)
{
	static const char *const places[] = { "share/npuscope", "../share/npuscope" };

	for (size_t i = 0; i < COUNT_OF(places); i++) {
		char *path = format_text("%s/%s/%s", directory, places[i], name);
		if (access(path, F_OK) == 0)
			return path;
		free(path);
	}

	return NULL;
}

char *shared_path(const char *name)
{
	char *program = program_path();
	char *directory = path_parent(program ? program : "/");
	char *path = find_near(directory, name);

	free(program);
	free(directory);
	return path ? path : path_join(SHARED_DIRECTORY, name);
}
