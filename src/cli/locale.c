#include "cli/locale.h"

#include <langinfo.h>
#include <locale.h>

#include "base/installation.h"
#include "base/text.h"
#include "output/output.h"

static const char *locale_name(const char *category)
{
	const char *const variables[] = { "LC_ALL", category, "LANG" };

	for (size_t i = 0; i < COUNT_OF(variables); i++) {
		const char *name = getenv(variables[i]);
		if (name && *name)
			return name;
	}
	return "C";
}

bool use_character_set(void)
{
	/* SSH forwards the name of a locale that the host may lack. */
	if (!setlocale(LC_CTYPE, "") && contains_any(locale_name("LC_CTYPE"), "utf-8 utf8"))
		setlocale(LC_CTYPE, "C.UTF-8");

	return text_equal(nl_langinfo(CODESET), "UTF-8");
}

/* As gettext has it, LANGUAGE overrides any locale but C. */
static const char *message_locale_name(void)
{
	const char *name = locale_name("LC_MESSAGES");
	if (list_has("C POSIX", name) || starts_with(name, "C."))
		return name;

	const char *preferred = getenv("LANGUAGE");
	return preferred && *preferred ? preferred : name;
}

static bool locale_is_chinese(void)
{
	const char *name = message_locale_name();
	size_t length = strcspn(name, ".:@");

	return item_is(name, length, "zh") || item_is(name, length, "zh_CN") || item_is(name, length, "zh_SG");
}

static bool wants_chinese(const char *given, bool utf8)
{
	if (text_equal(given, "en"))
		return false;
	if (given && starts_with(given, "zh"))
		return true;

	return utf8 && locale_is_chinese();
}

void use_language(const char *given, bool utf8)
{
	if (!wants_chinese(given, utf8))
		return;

	if (!utf8 && !setlocale(LC_CTYPE, "C.UTF-8")) {
		write_message(stderr, "Chinese needs a UTF-8 locale, and this host lacks C.UTF-8; a bundle has it.");
		return;
	}

	char *catalogues = shared_path("locale");
	if (!language_load("zh_CN", catalogues))
		write_message(stderr, "The Chinese translation is missing from %s.", catalogues);
	free(catalogues);
}
