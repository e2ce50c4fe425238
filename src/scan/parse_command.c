#include "scan/parse_command.h"

#include "base/path.h"

static struct parse_command msprof_command(const struct capture *capture)
{
	char *output = format_text("--output=%s", capture->path);
	return (struct parse_command){ .words = { copy_text("msprof"), copy_text("--export=on"), output } };
}

static struct parse_command simulator_command(const struct capture *capture)
{
	char *dump = format_text("--export=%s/dump", capture->path);
	return (struct parse_command){
		.words = { copy_text("msprof"), copy_text("op"), copy_text("simulator"), dump },
	};
}

static struct parse_command framework_command(const struct capture *capture)
{
	const char *package = capture->kind == CAPTURE_MINDSPORE ? "mindspore" : "torch_npu";
	char *program =
		format_text("import sys; from %s.profiler.profiler import analyse; analyse(sys.argv[1])", package);

	return (struct parse_command){
		.words = { copy_text("python3"), copy_text("-c"), program, copy_text(capture->path) },
	};
}

struct parse_command parse_command_for(const struct capture *capture)
{
	if (capture->kind == CAPTURE_MSPROF)
		return msprof_command(capture);
	if (capture->family == FAMILY_KERNEL)
		return simulator_command(capture);

	return framework_command(capture);
}

void parse_command_free(struct parse_command *command)
{
	for (char **word = command->words; *word; word++)
		free(*word);
}

void add_parse_command(struct buffer *out, const struct capture *capture)
{
	struct parse_command command = parse_command_for(capture);
	for (size_t i = 0; command.words[i]; i++) {
		if (i > 0)
			buffer_add(out, " ");
		add_shell_word(out, command.words[i]);
	}

	parse_command_free(&command);
}
