#include "cli/complete.h"

#include <stdio.h>

#include "base/text.h"
#include "cli/manual.h"
#include "cli/options.h"
#include "view/query.h"

/* What the words before the last have settled. */
struct line {
	const struct command *command;
	const struct view *view;
	const struct option *awaiting; /* the option whose value comes next, or NULL */
	size_t operands;
	bool only_operands;
};

static void take_operand(struct line *line, const char *word)
{
	if (!line->operands && line->command && line->command->bit == FOR_SHOW)
		line->view = view_named(word);
	line->operands++;
}

static void take_word(struct line *line, const char *word)
{
	if (line->awaiting) {
		line->awaiting = NULL;
		return;
	}

	const struct option *option = line->only_operands ? NULL : option_named(word);
	if (option) {
		if (option_needs_value(option) && !strchr(word, '='))
			line->awaiting = option;
	} else if (text_equal(word, "--")) {
		line->only_operands = true;
	} else if (!line->command && !line->operands && command_named(word)) {
		line->command = command_named(word);
	} else {
		take_operand(line, word);
	}
}

/* Returns how much of the value stays as it is: a sort's minus, or a list's earlier items. */
static size_t add_values(struct buffer *out, const struct option *option, const struct view *view, const char *value)
{
	if (option->choices)
		buffer_add(out, option->choices);
	else if (text_equal(option->name, "chip"))
		add_chip_names(out);

	if (!view || !list_has("group-by columns sort filter", option->name))
		return 0;

	add_column_ids(out, view->keys, view->key_count);
	if (!text_equal(option->name, "group-by"))
		add_column_ids(out, view->columns, view->column_count);

	const char *comma = strrchr(value, ',');
	if (comma)
		return (size_t)(comma + 1 - value);
	return *value == '-' ? 1 : 0;
}

/* The view that the command prints, or NULL. */
static const struct view *printed_view(const struct line *line, unsigned command)
{
	if (command == FOR_CHECK)
		return &validity_view;
	if (command == FOR_DIFF)
		return &diff_view;
	return line->view;
}

/* Adds what may stand in the word's place. Returns how much of the word stays before each candidate. */
static size_t add_candidates(struct buffer *out, const struct line *line, const char *word)
{
	unsigned command = line->command ? line->command->bit : FOR_EXPLORE;
	const struct view *view = printed_view(line, command);
	if (line->awaiting)
		return add_values(out, line->awaiting, view, word);

	const struct option *option = option_named(word);
	const char *equals = strchr(word, '=');
	if (option && equals) {
		const char *value = equals + 1;
		return (size_t)(value - word) + add_values(out, option, view, value);
	}

	if (*word == '-' && !line->only_operands)
		add_option_names(out, command);
	else if (!line->operands && command == FOR_EXPLORE)
		add_command_names(out);
	else if (!line->operands && command == FOR_SHOW)
		add_view_names(out);
	else if (!line->operands && command == FOR_HELP)
		add_manual_topics(out);
	return 0;
}

void write_completions(char **words)
{
	struct line line = { 0 };
	for (; words[0] && words[1]; words++)
		take_word(&line, *words);

	const char *word = *words ? *words : "";
	struct buffer candidates = { 0 };
	size_t kept = add_candidates(&candidates, &line, word);
	const char *typed = word + kept;
	size_t typed_length = strlen(typed);

	const char *rest = candidates.bytes;
	const char *item;
	for (size_t length = next_item(&rest, &item); length; length = next_item(&rest, &item))
		if (length >= typed_length && strncmp(item, typed, typed_length) == 0)
			printf("%.*s%.*s\n", (int)kept, word, (int)length, item);
	buffer_free(&candidates);
}
