#include "base/language.h"

#include <libintl.h>
#include <locale.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/common.h"

/* gettext's own state is the process's too. */
static atomic_bool loaded, on_pause;

bool language_is_english(void)
{
	return !loaded || on_pause;
}

const char *translated(const char *text)
{
	return language_is_english() || !text || !*text ? text : gettext(text);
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

/*
 * gettext picks a catalogue by the locale, but hosts seldom have zh_CN, and from glibc 2.39 C.UTF-8 ignores LANGUAGE.
 * So each language is a text domain of the locale C.UTF-8: CATALOGUES/C/LC_MESSAGES/zh.mo.
 */
bool language_load(const char *language, const char *catalogues)
{
	unsetenv("LANGUAGE");
	loaded = setlocale(LC_MESSAGES, "C.UTF-8") && bindtextdomain(language, catalogues) &&
		 bind_textdomain_codeset(language, "UTF-8") && textdomain(language) && *gettext("");
	return loaded;
}

void language_pause(bool paused)
{
	on_pause = paused;
}
