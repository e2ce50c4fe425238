#include "cli/help.h"

#include "base/text.h"
#include "cli/print.h"

/* A name that is too long for its column gets a line to itself. */
static void write_entry(const struct page *page, const char *name, const char *help)
{
	enum { INDENT = 2, NAME_WIDTH = 31 };
	bool fits = strlen(name) < NAME_WIDTH;
	if (!fits)
		write_paragraph(page, name, INDENT, 0);

	char *line = format_text("%-*s%s", NAME_WIDTH, fits ? name : "", _(help));
	write_paragraph(page, line, INDENT, NAME_WIDTH);
	free(line);
}

static void write_command(const struct page *page, const struct command *command)
{
	struct buffer usage = { 0 };
	buffer_add(&usage, "npuscope ");
	if (command->name)
		buffer_format(&usage, "%s ", command->name);
	buffer_add(&usage, command->operands);

	write_entry(page, usage.bytes, command->help);
	buffer_free(&usage);
}

static void write_option(const struct page *page, const struct option *option)
{
	char *usage = format_text("--%s %s", option->name, option->argument ? option->argument : "");
	write_entry(page, usage, option->help);
	free(usage);
}

void write_usage(const struct invocation *invocation)
{
	struct page page = standard_page(invocation);
	write_paragraph(&page,
			_("npuscope finds what limits a job in Huawei Ascend NPU profiling data. PATH is a directory "
			  "at any level or one file; the default is the current directory."),
			0, 0);

	printf("\n%s\n", _("Commands:"));
	for (size_t i = 0; i < command_count; i++)
		write_command(&page, &commands[i]);

	printf("\n%s\n", _("Options:"));
	for (size_t i = 0; i < option_count; i++)
		write_option(&page, &options[i]);

	putchar('\n');
	write_paragraph(&page,
			_("Exit status: 0 done, 1 nothing usable, 2 wrong usage, 3 invalid capture, 4 unparsed "
			  "capture, 5 past --fail-over. The reference is npuscope help, or man npuscope."),
			0, 0);
}

void write_view_list(const struct invocation *invocation)
{
	enum { NAME_WIDTH = 18 };
	struct page page = standard_page(invocation);
	int help_width = page.width ? page.width - NAME_WIDTH - 1 : INT16_MAX;

	for (size_t i = 0; i < view_count; i++) {
		struct buffer help = { 0 };
		add_fitted(&help, _(views[i]->help), help_width, page.glyphs->ellipsis, false);
		printf("%-*s %s\n", NAME_WIDTH, views[i]->name, buffer_text(&help));
		buffer_free(&help);
	}
}
