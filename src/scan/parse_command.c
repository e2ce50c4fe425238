#include "scan/parse_command.h"

#include "base/path.h"

struct parse_command parse_command_for(const struct capture *capture)
{
	if (capture->kind == CAPTURE_MSPROF)
		return (struct parse_command){ { copy_text("msprof"), copy_text("--export=on"),
						 format_text("--output=%s", capture->path) } };
	if (capture->family == FAMILY_KERNEL)
		return (struct parse_command){ { copy_text("msprof"), copy_text("op"), copy_text("simulator"),
						 format_text("--export=%s/dump", capture->path) } };
	const char *package = capture->kind == CAPTURE_MINDSPORE ? "mindspore" : "torch_npu";
	char *program =
		format_text("import sys; from %s.profiler.profiler import analyse; analyse(sys.argv[1])", package);
	return (struct parse_command){ { copy_text("python3"), copy_text("-c"), program, copy_text(capture->path) } };
}

void parse_command_free(struct parse_command *command)
{
	for (char **word = command->words; *word; word++)
		free(*word);
}

void add_parse_command(struct buffer *out, const struct capture *capture)
{
	struct parse_command command = parse_command_for(capture);
	for (char **word = command.words; *word; word++) {
		buffer_add(out, word == command.words ? "" : " ");
		add_shell_word(out, *word);
	}
	parse_command_free(&command);
}
