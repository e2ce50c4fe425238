/* Reads the command line against the tables of commands and options. */
#include "base/path.h"
#include "base/suggestion.h"
#include "base/text.h"
#include "cli/options.h"
#include "output/output.h"

/* Returns the word itself if it is no short option. */
static const char *long_form(const char *word)
{
	if (text_equal(word, "-h"))
		return "--help";
	if (text_equal(word, "-o"))
		return "--output";
	if (text_equal(word, "-w"))
		return "--nodes";
	return word;
}

/* getopt_long would accept a shortened name, which breaks a script once a similar option is added. */
const struct option *option_named(const char *word)
{
	word = long_form(word);
	if (!starts_with(word, "--"))
		return NULL;

	const char *name = word + strlen("--");
	size_t length = strcspn(name, "=");
	for (size_t i = 0; i < option_count; i++)
		if (item_is(name, length, options[i].name))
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

/* Adds the option to those that a suggested command repeats. */
static void keep_lasting(struct invocation *invocation, const struct option *option, const char *value)
{
	struct buffer words = { 0 };
	if (invocation->lasting)
		buffer_add(&words, invocation->lasting);

	buffer_format(&words, " --%s", option->name);
	if (value) {
		buffer_add(&words, " ");
		add_shell_word(&words, value);
	}

	invocation->lasting = intern(invocation->pool, words.bytes);
	buffer_free(&words);
}

/* Returns the value of the option at `*at`, or NULL. If the value is the next word, `*at` moves there. */
static const char *take_value(const struct option *option, char ***at)
{
	char **words = *at;
	const char *equals = strchr(words[0], '=');
	if (equals)
		return equals + 1;
	if (!option || !option_needs_value(option) || !words[1])
		return NULL;

	*at = words + 1;
	return words[1];
}

/* Stores the option at `*at` in the invocation. Returns NULL, with a message, if it is refused. */
static const struct option *take_option(struct invocation *invocation, char ***at)
{
	const struct option *option = option_named(**at);
	if (!option) {
		refuse_option(**at);
		return NULL;
	}

	const char *value = take_value(option, at);
	if (value && !option->argument) {
		write_message(stderr, _("--%s takes no value."), option->name);
		return NULL;
	}
	if (!value && option_needs_value(option)) {
		write_message(stderr, _("--%s needs a value."), option->name);
		return NULL;
	}

	void *field = (char *)invocation + option->offset;
	const char *wanted = option->take(invocation, field, value);
	if (wanted) {
		refuse_value(option, value ? value : "", wanted);
		return NULL;
	}

	if (option->lasting)
		keep_lasting(invocation, option, value);
	return option;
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

/* Whether a word that looks like an option is what help is asked about, as in npuscope help --rank. */
static bool is_topic(const struct invocation *invocation, const char *word, const char *next)
{
	bool is_help = invocation->command && invocation->command->bit == FOR_HELP;
	bool is_only_operand = !invocation->operands.count && !next;
	return is_help && is_only_operand && !strchr(word, '=');
}

/* `given` has a flag for each option. Returns false, with a message, if one does not apply. */
static bool options_apply(const struct command *command, const bool *given)
{
	for (size_t i = 0; i < option_count; i++) {
		if (!given[i] || (options[i].commands & command->bit))
			continue;

		const char *name = command->name ? command->name : _("the explorer");
		write_message(stderr, _("--%s does not apply to %s."), options[i].name, name);
		return false;
	}
	return true;
}

bool parse_arguments(struct invocation *invocation, char **arguments)
{
	bool given[OPTION_LIMIT] = { false };
	bool only_operands = false;

	for (char **at = arguments; *at; at++) {
		const char *word = *at;
		bool may_be_command = !only_operands && !invocation->command && !invocation->operands.count;

		if (!only_operands && text_equal(word, "--")) {
			only_operands = true;
		} else if (may_be_command && command_named(word)) {
			invocation->command = command_named(word);
		} else if (only_operands || *word != '-' || is_topic(invocation, word, at[1])) {
			VECTOR_PUSH(invocation->operands, word);
		} else {
			const struct option *option = take_option(invocation, &at);
			if (!option)
				return false;
			given[option - options] = true;
		}
	}

	if (!invocation->command)
		invocation->command = command_named(NULL);
	return options_apply(invocation->command, given);
}
