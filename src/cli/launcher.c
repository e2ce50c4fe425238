/* A bundle's bin/npuscope. It is linked statically, and starts the real program with the bundle's own loader. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "base/installation.h"

enum { CANNOT_RUN = 126 };

_Noreturn static void give_up(const char *what)
{
	fprintf(stderr, "npuscope: %s: %s. Keep the bundle whole, and link to its bin/npuscope.\n", what,
		strerror(errno));
	exit(CANNOT_RUN);
}

/* Never freed: the process is about to be replaced. */
static char *joined(const char *first, const char *second)
{
	char *text;
	if (asprintf(&text, "%s%s", first, second) < 0)
		give_up(first);
	return text;
}

/* Sets a variable, or unsets it for NULL, and keeps the host's value under another name. */
static void replace_variable(const char *name, const char *value)
{
	const char *before = getenv(name);
	if (before)
		setenv(joined(HOST_PREFIX, name), before, 1);

	if (value)
		setenv(name, value, 1);
	else
		unsetenv(name);
}

/* Returns the parent of the launcher's directory, or NULL. */
static char *bundle_directory(const char *launcher)
{
	size_t length = (size_t)(strrchr(launcher, '/') - launcher);
	char *bin = strndup(launcher, length);
	return realpath(joined(bin, "/.."), NULL);
}

static void set_environment(const char *launcher, const char *bundle)
{
	setenv(LAUNCHER_VARIABLE, launcher, 1);

	/* Ascend hosts often preload a library, which was built for their C library and not for ours. */
	replace_variable("LD_PRELOAD", NULL);
	replace_variable("LOCPATH", joined(bundle, "/lib/locale"));
	replace_variable("GCONV_PATH", joined(bundle, "/lib/gconv"));

	const char *host_terminfo = getenv("TERMINFO_DIRS");
	const char *searched_first = host_terminfo ? joined(host_terminfo, ":") : "";
	setenv("TERMINFO_DIRS", joined(searched_first, joined(bundle, "/share/terminfo")), 1);
}

_Noreturn static void start_program(const char *bundle, int count, char **arguments)
{
	const char *loader[] = {
		joined(bundle, "/lib/ld.so"),	 "--inhibit-cache", "--library-path", joined(bundle, "/lib"),
		joined(bundle, "/lib/npuscope"),
	};
	size_t length = sizeof(loader) / sizeof(*loader);

	const char **words = calloc(length + (size_t)count + 1, sizeof(*words));
	if (!words)
		give_up("bin/npuscope");
	memcpy(words, loader, sizeof(loader));
	for (int i = 1; i < count; i++)
		words[length++] = arguments[i];

	execv(words[0], (char **)words);
	give_up(words[0]);
}

int main(int count, char **arguments)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): that is how the kernel hands it over */
	char *launcher = realpath((const char *)getauxval(AT_EXECFN), NULL);
	char *bundle = launcher ? bundle_directory(launcher) : NULL;
	if (!bundle)
		give_up("bin/npuscope");

	if (strpbrk(bundle, ":;")) {
		fprintf(stderr, "npuscope: %s has a colon or semicolon, at which the loader splits paths. Move it.\n",
			bundle);
		exit(CANNOT_RUN);
	}

	set_environment(launcher, bundle);
	start_program(bundle, count, arguments);
}
