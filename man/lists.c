/* Copies a manual page from standard input, filling in lines such as @KEYS@ from the program's own tables. */
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "cli/options.h"
#include "ui/keys.h"

static void put_escaped(const char *text, size_t length)
{
	for (size_t i = 0; i < length; i++)
		if (text[i] == '\\' || text[i] == '-')
			fputs(text[i] == '-' ? "\\-" : "\\e", stdout);
		else
			putchar(text[i]);
}

/* Roff wants short lines, and each sentence on a new one. */
static void put_text(const char *text)
{
	enum { LINE_WIDTH = 64 };
	char *whole = format_text("%s.", text);
	for (const char *rest = whole; *rest;) {
		const char *line = rest, *stop = strstr(line, ". ");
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
	for (const struct command *command = commands; command < commands + command_count; command++)
		put_entry(format_text("npuscope%s%s", command->name ? " " : "", command->name ? command->name : ""),
			  command->operands, command->help);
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

int main(void)
{
	static const struct {
		const char *line;
		void (*list)(void);
	} lists[] = { { "@COMMANDS@\n", list_commands },
		      { "@OPTIONS@\n", list_options },
		      { "@KEYS@\n", list_keys },
		      { "@VIEWS@\n", list_all_views } };
	char *line = NULL;
	for (size_t size = 0; getline(&line, &size, stdin) > 0;) {
		size_t i = 0;
		while (i < COUNT_OF(lists) && !text_equal(lists[i].line, line))
			i++;
		if (i < COUNT_OF(lists))
			lists[i].list();
		else
			fputs(line, stdout);
	}
	free(line);
	return fflush(stdout) != 0;
}
