/* The language of text for people. Each thread words its texts in the language of the work that it is doing. */
#pragma once

#include <stdbool.h>

enum language {
	LANGUAGE_INHERITED, /* whichever the thread is using already */
	LANGUAGE_USER, /* the one that language_load found, and English until then */
	LANGUAGE_ENGLISH, /* for what programs read, such as CSV and JSON */
};

/* Call it before any thread starts. False if DIRECTORY/LOCALE/LC_MESSAGES lacks its files. */
bool language_load(const char *locale, const char *directory);

/* Sets this thread's language, which the threads that it starts inherit. Returns the one to restore afterwards. */
enum language language_use(enum language language);
enum language language_in_use(void);

/* Whether this thread's texts come out in English, for either reason. */
bool language_is_english(void);

/* The text in this thread's language. It takes NULL, and text that no catalogue has. */
const char *translated(const char *text) __attribute__((format_arg(1)));

/* The text in the user's language, whatever this thread's, for matching what the user has seen. */
const char *translation_of(const char *text);

/* The translated text of an errno value. */
const char *error_text(int error);
