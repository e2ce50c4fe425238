/* The language of text for people. English until language_load. */
#pragma once

#include <stdbool.h>

/* Takes NULL, and text that no catalogue has. */
const char *translated(const char *text) __attribute__((format_arg(1)));

/* Even during a pause: for matching what a user has seen. */
const char *translation_of(const char *text);

/* Like strerror. */
const char *error_text(int error);

/* Before any thread starts. False if DIRECTORY/LOCALE/LC_MESSAGES lacks its files. */
bool language_load(const char *locale, const char *directory);

bool language_is_english(void);

/* For all threads: English for a while, as for CSV and JSON. */
void language_pause(bool paused);
