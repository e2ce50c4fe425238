/* Reads the command line against the tables of commands and options. */
#include "base/path.h"
#include "base/suggestion.h"
#include "base/text.h"
#include "cli/options.h"
#include "output/output.h"

/* Not getopt_long: a script that shortened an option would break when a later release adds its like. */
const struct option *option_named(const char *word)
{
	static const char *const short_forms[][2] = { { "-h", "--help" }, { "-o", "--output" }, { "-w", "--nodes" } };
	for (size_t i = 0; i < COUNT_OF(short_forms); i++)
		word = text_equal(word, short_forms[i][0]) ? short_forms[i][1] : word;
	for (size_t i = 0; starts_with(word, "--") && i < option_count; i++)
		if (item_is(word + 2, strcspn(word + 2, "="), options[i].name))
			return &options[i];
	return NULL;
}

bool option_needs_value(const struct option *option)
{
	return option->argument && !option->optional;
}

void add_option_names(struct buffer *out, unsigned for_commands)
{
	for (size_t i = 0; i < option_count; i++)
		if (options[i].commands & for_commands)
			buffer_format(out, " --%s", options[i].name);
}

void add_command_names(struct buffer *out)
{
	for (size_t i = 0; i < command_count; i++)
		if (commands[i].name)
			buffer_format(out, " %s", commands[i].name);
}

static void refuse_option(const char *word)
{
	struct buffer names = { 0 };
	add_option_names(&names, FOR_ALL);
	char *spelt = format_text("--%s", word + strspn(word, "-"));
	char *suggestion = suggestion_for(spelt, strcspn(spelt, "="), names.bytes);
	write_message(stderr, _("There is no option %s; npuscope --help lists them.%s"), word, suggestion);
	free(suggestion);
	free(spelt);
	buffer_free(&names);
}

static void refuse_value(const struct option *option, const char *value, const char *wanted)
{
	char *suggestion = suggestion_for(value, strlen(value), option->choices);
	write_message(stderr, _("--%s takes %s, not \"%s\".%s"), option->name, wanted, value, suggestion);
	free(suggestion);
}

static const struct option *keep_if_lasting(struct invocation *invocation, const struct option *option,
					    const char *value)
{
	if (!option->lasting)
		return option;
	struct buffer words = { 0 };
	buffer_format(&words, "%s --%s%s", invocation->lasting ? invocation->lasting : "", option->name,
		      value ? " " : "");
	if (value)
		add_shell_word(&words, value);
	invocation->lasting = intern(invocation->pool, words.bytes);
	buffer_free(&words);
	return option;
}

/* Of the option at `*at`, which is moved past a separate value. NULL if there is none. */
static const char *take_value(const struct option *option, char ***at)
{
	const char *equals = strchr(**at, '=');
	if (equals)
		return equals + 1;
	return option && option_needs_value(option) && (*at)[1] ? *++*at : NULL;
}

static const struct option *take_option(struct invocation *invocation, char ***at)
{
	const struct option *option = option_named(**at);
	const char *word = **at, *value = take_value(option, at), *wanted = NULL;
	if (!option)
		refuse_option(word);
	else if (value ? !option->argument : option_needs_value(option))
		write_message(stderr, value ? _("--%s takes no value.") : _("--%s needs a value."), option->name);
	else if ((wanted = option->take(invocation, (char *)invocation + option->offset, value)))
		refuse_value(option, value ? value : "", wanted);
	else
		return keep_if_lasting(invocation, option, value);
	return NULL;
}

const char *language_argument(char **arguments)
{
	const char *language = NULL;
	for (char **at = arguments; *at && !text_equal(*at, "--"); at++) {
		const struct option *option = option_named(*at);
		const char *value = take_value(option, &at);
		if (option && text_equal(option->name, "lang"))
			language = value;
	}
	return language;
}

const struct command *command_named(const char *word)
{
	for (size_t i = 0; i < command_count; i++)
		if (text_equal(commands[i].name, word))
			return &commands[i];
	return NULL;
}

/* As in npuscope help --rank. */
static bool is_topic(const struct invocation *invocation, const char *word, const char *next)
{
	return invocation->command && invocation->command->bit == FOR_HELP && !invocation->operands.count && !next &&
	       !strchr(word, '=');
}

bool parse_arguments(struct invocation *invocation, char **arguments)
{
	uint64_t given = 0;
	bool only_operands = false;
	for (char **at = arguments; *at; at++) {
		const struct option *option;
		if (!only_operands && text_equal(*at, "--"))
			only_operands = true;
		else if (!only_operands && !invocation->command && !invocation->operands.count && command_named(*at))
			invocation->command = command_named(*at);
		else if (only_operands || **at != '-' || is_topic(invocation, *at, at[1]))
			VECTOR_PUSH(invocation->operands, *at);
		else if ((option = take_option(invocation, &at)))
			given |= (uint64_t)1 << (option - options);
		else
			return false;
	}
	const struct command *command = invocation->command =
		invocation->command ? invocation->command : command_named(NULL);
	for (size_t i = 0; i < option_count; i++)
		if (given >> i & 1 && !(options[i].commands & command->bit)) {
			write_message(stderr, _("--%s does not apply to %s."), options[i].name,
				      command->name ? command->name : _("the explorer"));
			return false;
		}
	return true;
}
