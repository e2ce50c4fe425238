#include "cli/operands.h"

#include <unistd.h>

#include "base/path.h"
#include "base/suggestion.h"
#include "base/text.h"
#include "output/output.h"
#include "wording/replay.h"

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

/* The words that name this input in a suggested command. */
static const char *spell_input(const struct invocation *invocation)
{
	const struct survey_request *input = &invocation->input.input;
	struct buffer spelling = { 0 };

	if (invocation->demo) {
		buffer_add(&spelling, invocation->input.spelling);
	} else {
		for (size_t i = 0; i < input->path_count; i++) {
			buffer_separate(&spelling, " ");
			add_shell_word(&spelling, input->paths[i]);
		}
	}
	if (invocation->lasting)
		buffer_add(&spelling, invocation->lasting);

	const char *kept = intern(invocation->pool, buffer_text(&spelling));
	buffer_free(&spelling);
	return kept;
}

static bool take_view(struct invocation *invocation)
{
	if (!invocation->operands.count) {
		write_message(stderr, _("show needs a view; npuscope views lists them."));
		return false;
	}

	const char *name = invocation->operands.items[0];
	const struct view *view = view_named(name);
	if (!view) {
		refuse_view(name);
		return false;
	}

	invocation->query.view = view;
	invocation->query.subject = view_subject(view, invocation->item, invocation->pool);
	return true;
}

static bool has_enough_operands(const struct command *command, size_t count)
{
	if (command->bit == FOR_DIFF)
		return count == 2;
	if (command->bit == FOR_SQL)
		return count > 0;
	return true;
}

static bool take_paths(struct invocation *invocation)
{
	static const char *const current_directory[] = { "." };
	const struct command *command = invocation->command;

	/* These commands start with a view, a base or a statement. */
	size_t first = command->bit & (FOR_SHOW | FOR_DIFF | FOR_SQL) ? 1 : 0;
	size_t count = invocation->operands.count - first;
	if (count && (invocation->demo || !*command->operands)) {
		write_message(stderr, _("%s takes no path."), invocation->demo ? "--demo" : command->name);
		return false;
	}

	struct survey_request *input = &invocation->input.input;
	input->paths = count ? invocation->operands.items + first : current_directory;
	input->path_count = MAX(count, 1);
	invocation->input.spelling = spell_input(invocation);
	return true;
}

/* A wrong change is refused before any input is read. */
static bool check_changes(const struct invocation *invocation)
{
	const struct query *query = &invocation->query;
	if (query->changes.count && query->view && !query->view->takes_changes) {
		write_message(stderr, _("%s takes no --change; what-if, critical-path and critical-calls do."),
			      query->view->name);
		return false;
	}

	struct buffer refusal = { 0 };
	bool valid = true;
	for (size_t i = 0; valid && i < query->changes.count; i++) {
		struct change change;
		valid = parse_change_or_refusal(&change, query->changes.items[i], invocation->pool, &refusal);
	}

	if (!valid)
		write_message(stderr, "%s", buffer_text(&refusal));
	buffer_free(&refusal);
	return valid;
}

bool take_operands(struct invocation *invocation)
{
	const struct command *command = invocation->command;
	size_t count = invocation->operands.count;

	if (command->bit == FOR_SHOW && !take_view(invocation))
		return false;

	if (command->bit == FOR_EXPLORE && count) {
		bool suggested = suggest_command(invocation->operands.items[0]);
		/* The explorer would cover the message. */
		if (suggested && isatty(STDOUT_FILENO))
			return false;
	}

	if (!has_enough_operands(command, count)) {
		write_message(stderr, _("Use it as: npuscope %s %s"), command->name, command->operands);
		return false;
	}

	const struct view *view = invocation->query.view;
	if (invocation->format == FORMAT_TRACE && !(view && view->prints_as_trace)) {
		write_message(stderr, _("--format trace is for npuscope show kernels."));
		return false;
	}

	return check_changes(invocation) && take_paths(invocation);
}
