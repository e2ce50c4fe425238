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

/* NULL unsets it. */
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

int main(int count, char **arguments)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): that is how the kernel hands it over */
	char *own = realpath((const char *)getauxval(AT_EXECFN), NULL);
	char *top = own ? realpath(joined(strndup(own, (size_t)(strrchr(own, '/') - own)), "/.."), NULL) : NULL;
	const char **words = calloc((size_t)count + 6, sizeof(*words)), *terminfo = getenv("TERMINFO_DIRS");
	if (!top || !words)
		give_up("bin/npuscope");
	if (strpbrk(top, ":;")) {
		fprintf(stderr, "npuscope: %s has a colon or semicolon, at which the loader splits paths. Move it.\n",
			top);
		exit(CANNOT_RUN);
	}
	setenv(LAUNCHER_VARIABLE, own, 1);
	/* Ascend hosts often preload a library, which was built for their C library and not for ours. */
	replace_variable("LD_PRELOAD", NULL);
	replace_variable("LOCPATH", joined(top, "/lib/locale"));
	replace_variable("GCONV_PATH", joined(top, "/lib/gconv"));
	setenv("TERMINFO_DIRS", joined(terminfo ? joined(terminfo, ":") : "", joined(top, "/share/terminfo")), 1);
	words[0] = joined(top, "/lib/ld.so");
	words[1] = "--inhibit-cache";
	words[2] = "--library-path";
	words[3] = joined(top, "/lib");
	words[4] = joined(top, "/lib/npuscope");
	for (int i = 1; i < count; i++)
		words[4 + i] = arguments[i];
	execv(words[0], (char **)words);
	give_up(words[0]);
}
