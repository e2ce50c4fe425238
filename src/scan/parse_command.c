#include "scan/parse_command.h"

#include "base/path.h"

static struct parse_command msprof_command(const struct capture *capture)
{
	char *output = format_text("--output=%s", capture->path);
	return (struct parse_command){ .words = { copy_text("msprof"), copy_text("--export=on"), output } };
}

/* The export writes a new OPPROF_* directory, which is to lie beside the capture. */
static struct parse_command simulator_command(const struct capture *capture, size_t launch)
{
	char *dump = capture->dumps.count ? format_text("--export=%s", capture->dumps.items[launch]) :
					    format_text("--export=%s/dump", capture->path);
	char *directory = parse_output_directory(capture);
	char *output = format_text("--output=%s", directory);
	free(directory);

	return (struct parse_command){
		.words = { copy_text("msprof"), copy_text("op"), copy_text("simulator"), dump, output },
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

char *parse_output_directory(const struct capture *capture)
{
	if (capture->family != FAMILY_KERNEL)
		return NULL;

	/* "." and ".." have no parent in their text. */
	return *path_name(capture->path) == '.' ? path_join(capture->path, "..") : path_parent(capture->path);
}

size_t parse_command_count(const struct capture *capture)
{
	return MAX(capture->dumps.count, 1);
}

struct parse_command parse_command_for(const struct capture *capture, size_t number)
{
	if (capture->kind == CAPTURE_MSPROF)
		return msprof_command(capture);
	if (capture->family == FAMILY_KERNEL)
		return simulator_command(capture, number);

	return framework_command(capture);
}

void parse_command_free(struct parse_command *command)
{
	for (char **word = command->words; *word; word++)
		free(*word);
}

void add_command_words(struct buffer *out, const struct parse_command *command)
{
	for (size_t i = 0; command->words[i]; i++) {
		if (i > 0)
			buffer_add(out, " ");
		add_shell_word(out, command->words[i]);
	}
}

void add_parse_commands(struct buffer *out, const struct capture *capture)
{
	for (size_t i = 0; i < parse_command_count(capture); i++) {
		if (i > 0)
			buffer_add(out, "; ");

		struct parse_command command = parse_command_for(capture, i);
		add_command_words(out, &command);
		parse_command_free(&command);
	}
}
