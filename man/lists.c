/* Copies a manual page from standard input, filling in lines such as @KEYS@ from the program's own tables. */
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "cli/options.h"
#include "ui/keys.h"

static void put_escaped(const char *text, size_t length)
{
	for (size_t i = 0; i < length; i++) {
		if (text[i] == '-')
			fputs("\\-", stdout);
		else if (text[i] == '\\')
			fputs("\\e", stdout);
		else
			putchar(text[i]);
	}
}

/* Roff wants short lines, and each sentence on a new one. */
static void put_text(const char *text)
{
	enum { LINE_WIDTH = 64 };
	char *whole = format_text("%s.", text);

	for (const char *rest = whole; *rest;) {
		const char *line = rest;
		const char *stop = strstr(line, ". ");
		size_t length = take_line(&rest, LINE_WIDTH);
		if (stop && stop < line + length) {
			length = (size_t)(stop - line) + 1;
			rest = stop + 2;
		}

		fputs("\\&", stdout);
		put_escaped(line, length);
		putchar('\n');
	}
	free(whole);
}

/* Frees `term`. */
static void put_entry(char *term, const char *argument, const char *help)
{
	fputs(".TP\n\\fB", stdout);
	put_escaped(term, strlen(term));
	fputs("\\fR", stdout);

	if (argument && *argument) {
		fputs(" \\fI", stdout);
		put_escaped(argument, strlen(argument));
		fputs("\\fR", stdout);
	}
	putchar('\n');

	put_text(help);
	free(term);
}

static void list_commands(void)
{
	for (size_t i = 0; i < command_count; i++) {
		const struct command *command = &commands[i];
		char *term = command->name ? format_text("npuscope %s", command->name) : copy_text("npuscope");
		put_entry(term, command->operands, command->help);
	}
}

static void list_options(void)
{
	for (const struct option *option = options; option < options + option_count; option++)
		put_entry(format_text("--%s", option->name), option->argument, option->help);
}

static void list_keys(void)
{
	for (const struct binding *binding = bindings; binding < bindings + binding_count; binding++) {
		struct buffer names = { 0 };
		add_key_names(&names, binding);
		if (binding->act)
			put_entry(names.bytes, NULL, binding->help);
		else
			printf(".SS %s\n", binding->help);
	}
}

static void list_columns(const struct column *columns, size_t count, const char *remark)
{
	for (size_t i = 0; i < count; i++)
		if (columns[i].id && columns[i].unit != UNIT_BAR)
			put_entry(copy_text(columns[i].id), remark, columns[i].help);
}

static void list_all_views(void)
{
	for (size_t i = 0; i < view_count; i++) {
		printf(".SS %s\n", views[i]->name);
		put_text(views[i]->help);
		list_columns(views[i]->keys, views[i]->key_count, "(key)");
		list_columns(views[i]->columns, views[i]->column_count, NULL);
	}
}

static size_t first_clause_length(const char *text)
{
	const char *stop = strstr(text, ". ");
	size_t length = strcspn(text, ";");
	return stop ? MIN(length, (size_t)(stop - text)) : length;
}

static void list_view_titles(void)
{
	const char *group = NULL;

	for (size_t i = 0; i < view_count; i++) {
		if (!text_equal(view_group(views[i]), group))
			printf(".PD\n.PP\n.I %s\n.PD 0\n", view_group(views[i]));
		group = view_group(views[i]);

		const char *help = views[i]->help;
		fputs(".TP 18\n.B ", stdout);
		put_escaped(views[i]->name, strlen(views[i]->name));
		putchar('\n');
		put_escaped(help, first_clause_length(help));
		putchar('\n');
	}
	puts(".PD");
}

static void put_line(const char *line)
{
	if (text_equal(line, "@COMMANDS@\n"))
		list_commands();
	else if (text_equal(line, "@OPTIONS@\n"))
		list_options();
	else if (text_equal(line, "@KEYS@\n"))
		list_keys();
	else if (text_equal(line, "@VIEW_TITLES@\n"))
		list_view_titles();
	else if (text_equal(line, "@VIEWS@\n"))
		list_all_views();
	else
		fputs(line, stdout);
}

int main(void)
{
	char *line = NULL;
	size_t size = 0;
	while (getline(&line, &size, stdin) > 0)
		put_line(line);

	free(line);
	return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
