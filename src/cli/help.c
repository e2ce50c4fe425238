#include "cli/help.h"

#include "base/text.h"
#include "cli/print.h"

static void write_entry(const struct page *page, char *name, const char *help)
{
	enum { NAME_WIDTH = 31 };
	bool fits = strlen(name) < NAME_WIDTH;
	if (!fits)
		write_paragraph(page, name, 2, 0);
	char *line = format_text("%-*s%s", NAME_WIDTH, fits ? name : "", _(help));
	write_paragraph(page, line, 2, NAME_WIDTH);
	free(line);
	free(name);
}

void write_usage(const struct invocation *invocation)
{
	struct page page = standard_page(invocation);
	write_paragraph(&page,
			_("npuscope finds what limits a job in Huawei Ascend NPU profiling data. PATH is a directory "
			  "at any level or one file; the default is the current directory."),
			0, 0);
	printf("\n%s\n", _("Commands:"));
	for (const struct command *command = commands; command < commands + command_count; command++)
		write_entry(&page,
			    format_text("npuscope %s%s%s", command->name ? command->name : "", command->name ? " " : "",
					command->operands),
			    command->help);
	printf("\n%s\n", _("Options:"));
	for (const struct option *option = options; option < options + option_count; option++)
		write_entry(&page, format_text("--%s %s", option->name, option->argument ? option->argument : ""),
			    option->help);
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
	for (size_t i = 0; i < view_count; i++) {
		struct buffer help = { 0 };
		add_fitted(&help, _(views[i]->help), page.width ? page.width - NAME_WIDTH - 1 : INT16_MAX,
			   page.glyphs->ellipsis, false);
		printf("%-*s %s\n", NAME_WIDTH, views[i]->name, buffer_text(&help));
		buffer_free(&help);
	}
}
