#include "scan/role_names.h"

#include <ctype.h>
#include <string.h>

const char *const role_names[ROLE_NAME_COUNT] = {
	"actor_compute_log_prob",
	"ref_compute_log_prob",
	"actor_update",
	"critic_update",
	"compute_values",
	"rollout",
	"actor",
	"critic",
	"reward",
	"prefill",
	"decode",
};

static bool has_word(const char *text, const char *word)
{
	for (const char *found = strstr(text, word); found; found = strstr(found + 1, word)) {
		bool starts = found == text || !isalpha((unsigned char)found[-1]);
		if (starts && !isalpha((unsigned char)found[strlen(word)]))
			return true;
	}

	return false;
}

size_t role_in_name(const char *name)
{
	size_t role = 0;
	while (role < ROLE_NAME_COUNT && !has_word(name, role_names[role]))
		role++;

	return role;
}
