#include "base/language.h"

#include <libintl.h>
#include <locale.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

/* gettext's own state is the process's too. */
static atomic_bool loaded, on_pause;

bool language_is_english(void)
{
	return !loaded || on_pause;
}

const char *translation_of(const char *text)
{
	return loaded && text && *text ? gettext(text) : text;
}

const char *translated(const char *text)
{
	const char *translation = on_pause ? text : translation_of(text);
	const char *context_end = text && translation == text ? strchr(text, '\004') : NULL;
	return context_end ? context_end + 1 : translation;
}

/* The C library's catalogue is seldom installed, so ours has the errors that files and programs give. */
const char *error_text(int error)
{
	static const char *const usual[] = {
		N_("No such file or directory"), N_("Permission denied"),     N_("Is a directory"),
		N_("Not a directory"),		 N_("Input/output error"),    N_("No space left on device"),
		N_("Disk quota exceeded"),	 N_("Read-only file system"), N_("Stale file handle"),
		N_("Too many open files"),	 N_("File name too long"),    N_("Too many levels of symbolic links"),
	};
	(void)usual;
	return translated(strerror(error));
}

/* Hosts seldom have the locale, and under C.UTF-8 glibc 2.39 translates nothing. So its one file is ours too. */
bool language_load(const char *locale, const char *directory)
{
	const char *variable = getenv("LOCPATH");
	char *before = variable ? copy_text(variable) : NULL;
	setenv("LOCPATH", directory, true);
	unsetenv("LANGUAGE");
	loaded = setlocale(LC_MESSAGES, locale) && bindtextdomain("npuscope", directory) &&
		 bind_textdomain_codeset("npuscope", "UTF-8") && textdomain("npuscope") && *gettext("");
	if (before)
		setenv("LOCPATH", before, true);
	else
		unsetenv("LOCPATH");
	free(before);
	return loaded;
}

void language_pause(bool paused)
{
	on_pause = paused;
}
