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
	const struct option *awaiting; /* its value */
	size_t operands;
	bool only_operands;
};

static void take_word(struct line *line, const char *word)
{
	const struct option *option = line->only_operands ? NULL : option_named(word);
	if (line->awaiting)
		line->awaiting = NULL;
	else if (option)
		line->awaiting = option_needs_value(option) && !strchr(word, '=') ? option : NULL;
	else if (text_equal(word, "--"))
		line->only_operands = true;
	else if (!line->command && !line->operands && command_named(word))
		line->command = command_named(word);
	else if (!line->operands++ && line->command && line->command->bit == FOR_SHOW)
		line->view = view_named(word);
}

/* Returns how much of the value stays as it is: a sort's minus, or a list's earlier items. */
static size_t add_values(struct buffer *out, const struct option *option, const struct view *view, const char *value)
{
	const char *comma = strrchr(value, ',');
	if (option->choices)
		buffer_add(out, option->choices);
	else if (text_equal(option->name, "chip"))
		add_chip_names(out);
	if (!view || !list_has("group-by columns sort filter", option->name))
		return 0;
	add_column_ids(out, view->keys, view->key_count);
	if (!text_equal(option->name, "group-by"))
		add_column_ids(out, view->columns, view->column_count);
	return comma ? (size_t)(comma + 1 - value) : *value == '-';
}

void write_completions(char **words)
{
	struct line line = { 0 };
	for (; words[0] && words[1]; words++)
		take_word(&line, *words);
	const char *word = *words ? *words : "", *equals = strchr(word, '=');
	unsigned bit = line.command ? line.command->bit : FOR_EXPLORE;
	const struct view *view = bit == FOR_CHECK ? &validity_view : bit == FOR_DIFF ? &diff_view : line.view;
	struct buffer names = { 0 };
	size_t kept = 0;
	if (line.awaiting)
		kept = add_values(&names, line.awaiting, view, word);
	else if (equals && option_named(word))
		kept = (size_t)(equals + 1 - word) + add_values(&names, option_named(word), view, equals + 1);
	else if (*word == '-' && !line.only_operands)
		add_option_names(&names, bit);
	else if (!line.operands && bit == FOR_EXPLORE)
		add_command_names(&names);
	else if (!line.operands && bit == FOR_SHOW)
		add_view_names(&names);
	else if (!line.operands && bit == FOR_HELP)
		add_manual_topics(&names);
	const char *list = names.bytes, *item;
	for (size_t length, typed = strlen(word + kept); (length = next_item(&list, &item));)
		if (length >= typed && strncmp(item, word + kept, typed) == 0)
			printf("%.*s%.*s\n", (int)kept, word, (int)length, item);
	buffer_free(&names);
}
