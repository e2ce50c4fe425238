#include "cli/operands.h"

#include <unistd.h>

#include "base/path.h"
#include "base/suggestion.h"
#include "base/text.h"
#include "output/output.h"

static char *suggestion_among(const char *word, void (*add_names)(struct buffer *out))
{
	struct buffer names = { 0 };
	add_names(&names);
	char *suggestion = suggestion_for(word, strlen(word), names.bytes);
	buffer_free(&names);
	return suggestion;
}

static void refuse_view(const char *word)
{
	char *suggestion = suggestion_among(word, add_view_names);
	write_message(stderr, _("There is no view %s; npuscope views lists them.%s"), word, suggestion);
	free(suggestion);
}

/* A first word that is no command is a path, but if there is no such path it may have been meant as one. */
static bool suggest_command(const char *word)
{
	char *suggestion = suggestion_among(word, add_command_names);
	bool misspelt = *suggestion && access(word, F_OK) != 0;
	if (misspelt)
		write_message(stderr, _("There is no command or path %s.%s"), word, suggestion);
	free(suggestion);
	return misspelt;
}

static const char *spell_input(const struct invocation *invocation)
{
	const struct survey_request *input = &invocation->input.input;
	struct buffer spelling = { 0 };
	buffer_add(&spelling, invocation->demo ? invocation->input.spelling : "");
	for (size_t i = 0; !invocation->demo && i < input->path_count; i++) {
		buffer_separate(&spelling, " ");
		add_shell_word(&spelling, input->paths[i]);
	}
	buffer_add(&spelling, invocation->lasting ? invocation->lasting : "");
	const char *kept = intern(invocation->pool, spelling.bytes);
	buffer_free(&spelling);
	return kept;
}

bool take_operands(struct invocation *invocation)
{
	static const char *const here[] = { "." };
	const char *const *operands = invocation->operands.items;
	size_t count = invocation->operands.count;
	if (invocation->command->bit == FOR_SHOW) {
		if (!count)
			write_message(stderr, _("show needs a view; npuscope views lists them."));
		else if (!(invocation->query.view = view_named(*operands)))
			refuse_view(*operands);
		if (!invocation->query.view)
			return false;
		invocation->query.subject = view_subject(invocation->query.view, invocation->item, invocation->pool);
		operands++;
		count--;
	}
	/* The explorer would cover the message. */
	if (invocation->command->bit == FOR_EXPLORE && count && suggest_command(*operands) && isatty(STDOUT_FILENO))
		return false;
	if (invocation->command->bit == FOR_DIFF ? count != 2 : invocation->command->bit == FOR_SQL && !count) {
		write_message(stderr, _("Use it as: npuscope %s %s"), invocation->command->name,
			      invocation->command->operands);
		return false;
	}
	if (invocation->command->bit & (FOR_DIFF | FOR_SQL)) {
		operands++;
		count--;
	}
	const struct view *view = invocation->query.view;
	if (invocation->format == FORMAT_TRACE && !(view && view->prints_as_trace)) {
		write_message(stderr, _("--format trace is for npuscope show kernels."));
		return false;
	}
	if (count && (invocation->demo || !*invocation->command->operands)) {
		write_message(stderr, _("%s takes no path."), invocation->demo ? "--demo" : invocation->command->name);
		return false;
	}
	struct survey_request *input = &invocation->input.input;
	input->paths = count ? operands : here;
	input->path_count = MAX(count, 1);
	invocation->input.spelling = spell_input(invocation);
	return true;
}
