#include "base/language.h"

#include <libintl.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

/* It is set once, with gettext's state, before any thread starts. */
static bool catalogue_loaded;

static _Thread_local enum language thread_language = LANGUAGE_USER;

/* Hosts seldom have the locale, and under C.UTF-8 glibc 2.39 translates nothing. So we bring its one file too. */
bool language_load(const char *locale, const char *directory)
{
	const char *variable = getenv("LOCPATH");
	char *host_locale_path = variable ? copy_text(variable) : NULL;
	setenv("LOCPATH", directory, true);
	unsetenv("LANGUAGE");

	catalogue_loaded = setlocale(LC_MESSAGES, locale) && bindtextdomain("npuscope", directory) &&
			   bind_textdomain_codeset("npuscope", "UTF-8") && textdomain("npuscope") && *gettext("");

	if (host_locale_path)
		setenv("LOCPATH", host_locale_path, true);
	else
		unsetenv("LOCPATH");
	free(host_locale_path);

	return catalogue_loaded;
}

enum language language_use(enum language language)
{
	enum language before = thread_language;
	if (language != LANGUAGE_INHERITED)
		thread_language = language;

	return before;
}

enum language language_in_use(void)
{
	return thread_language;
}

bool language_is_english(void)
{
	return !catalogue_loaded || thread_language == LANGUAGE_ENGLISH;
}

const char *translation_of(const char *text)
{
	return catalogue_loaded && text && *text ? gettext(text) : text;
}

const char *translated(const char *text)
{
	if (!text)
		return NULL;

	const char *translation = thread_language == LANGUAGE_ENGLISH ? text : translation_of(text);
	if (translation != text)
		return translation;

	/* An untranslated text of NC_ still starts with its context. */
	const char *context_end = strchr(text, '\004');
	return context_end ? context_end + 1 : text;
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
