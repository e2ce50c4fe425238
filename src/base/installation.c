#include "base/installation.h"

#include <iconv.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "base/path.h"
#include "base/text.h"

/* The launcher's, which outlives its variable. */
static const char *launcher;

void restore_host_environment(void)
{
	static const char *const changed[] = { HOST_PREFIX "LD_PRELOAD", HOST_PREFIX "LOCPATH",
					       HOST_PREFIX "GCONV_PATH" };
	if (!getenv(LAUNCHER_VARIABLE))
		return;
	launcher = getenv(LAUNCHER_VARIABLE);
	unsetenv(LAUNCHER_VARIABLE);
	/* glibc reads GCONV_PATH once, at the first conversion. */
	iconv_close(iconv_open("UTF-8", "ASCII"));
	for (size_t i = 0; i < COUNT_OF(changed); i++) {
		const char *name = changed[i] + strlen(HOST_PREFIX), *value = getenv(changed[i]);
		if (value)
			setenv(name, value, true);
		else
			unsetenv(name);
		unsetenv(changed[i]);
	}
}

/* Not /proc/self/exe, which a bare container may lack. */
char *program_path(void)
{
	const char *given = launcher ? launcher : getenv(LAUNCHER_VARIABLE);
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): that is how the kernel hands it over */
	return realpath(given ? given : (const char *)getauxval(AT_EXECFN), NULL);
}

char *shared_path(const char *name)
{
	static const char *const from_program[] = { "share/npuscope", "../share/npuscope" };
	char *program = program_path(), *directory = path_parent(program ? program : "/"), *path = NULL;
	for (size_t i = 0; !path && i < COUNT_OF(from_program); i++) {
		path = format_text("%s/%s/%s", directory, from_program[i], name);
		if (access(path, F_OK) != 0) {
			free(path);
			path = NULL;
		}
	}
	free(program);
	free(directory);
	return path ? path : path_join(SHARED_DIRECTORY, name);
}
