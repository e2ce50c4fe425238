/* The character set and the language, from the environment and --lang. */
#pragma once

#include <stdbool.h>

/* Sets LC_CTYPE alone, so that numbers keep their dot. Returns whether the user's locale is UTF-8. */
bool use_character_set(void);

/* `given` is that of --lang, or NULL. Says so if the language cannot be had, and stays with English. */
void use_language(const char *given, bool utf8);
