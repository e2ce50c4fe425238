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
static bool locale_is_chinese(void)
{
	const char *name = locale_name("LC_MESSAGES"), *preferred = getenv("LANGUAGE");
	if (preferred && *preferred && !list_has("C POSIX", name) && !starts_with(name, "C."))
		name = preferred;
	size_t length = strcspn(name, ".:@");
	return item_is(name, length, "zh") || item_is(name, length, "zh_CN") || item_is(name, length, "zh_SG");
}

void use_language(const char *given, bool utf8)
{
	bool asked = given && starts_with(given, "zh");
	if (text_equal(given, "en") || !(asked || (utf8 && locale_is_chinese())))
		return;
	char *catalogues = shared_path("locale");
	if (!utf8 && !setlocale(LC_CTYPE, "C.UTF-8"))
		write_message(stderr, "Chinese needs a UTF-8 locale, and this host lacks C.UTF-8; a bundle has it.");
	else if (!language_load("zh_CN", catalogues))
		write_message(stderr, "The Chinese translation is missing from %s.", catalogues);
	free(catalogues);
}
