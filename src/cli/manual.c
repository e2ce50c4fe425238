#include "cli/manual.h"

#include <ctype.h>
#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/ascii.h"
#include "base/installation.h"
#include "base/suggestion.h"
#include "base/text.h"
#include "output/output.h"

static const char *const pages[] = {
	"npuscope",	    "npuscope-capturing", "npuscope-views",
	"npuscope-formats", "npuscope-analyses",  "npuscope-internals",
};

/* Where groff puts a subsection's heading, and a paragraph or the term of a list. */
enum { HEADING_INDENT = 3, BODY_INDENT = 7 };

/* Returns 0, or an errno. */
static int add_page(struct buffer *out, const char *page)
{
	char *directory = shared_path("manual");
	char *path = format_text("%s/%s.txt", directory, page);
	FILE *file = fopen(path, "re");
	int error = errno;
	free(directory);
	free(path);
	if (!file)
		return error;

	char block[BUFSIZ];
	size_t length;
	while ((length = fread(block, 1, sizeof(block), file)) > 0)
		buffer_add_bytes(out, block, length);
	return fclose(file) == 0 ? 0 : errno;
}

static const char *next_line(const char *line)
{
	const char *end = strchrnul(line, '\n');
	return *end ? end + 1 : end;
}

/* Topics are spelt in lower case, with a hyphen for a space. */
static void add_topic_letter(struct buffer *out, char letter)
{
	buffer_format(out, "%c", letter == ' ' ? '-' : ascii_lower((unsigned char)letter));
}

/* Where the line names a heading, a command or an option; NULL if it names none. */
static const char *topic_start(const char *line, const char *section)
{
	size_t indent = strspn(line, " ");
	const char *start = line + indent;
	if (indent <= HEADING_INDENT)
		return start;
	if (indent != BODY_INDENT)
		return NULL;

	if (starts_with(section, "COMMANDS\n") && starts_with(start, "npuscope "))
		return start + strlen("npuscope ");
	if (starts_with(section, "OPTIONS\n") && *start == '-')
		return start;
	return NULL;
}

/* Adds the name of the topic that starts on this line, if any, such as "exit-status". */
static void add_topic(struct buffer *out, const char *line, const char *section)
{
	const char *start = topic_start(line, section);
	if (!start)
		return;

	bool is_one_word = strspn(line, " ") == BODY_INDENT;
	size_t length = strcspn(start, is_one_word ? " \n" : "\n");

	/* A page's head and foot have a parenthesis, and the explorer's operands start with a bracket. */
	if (memchr(start, '(', length) || *start == '[')
		return;

	for (size_t i = 0; i < length; i++)
		if (start[i] != '\'')
			add_topic_letter(out, start[i]);
}

/* A section runs up to the next line that is indented no further. */
static void add_section(struct buffer *out, const char *heading)
{
	const char *end = next_line(heading);
	while (*end == '\n' || strspn(end, " ") > strspn(heading, " "))
		end = next_line(end);
	buffer_add_bytes(out, heading, (size_t)(end - heading));
}

static void search_page(const char *text, const char *wanted, struct buffer *names, struct buffer *found)
{
	struct buffer topic = { 0 };
	const char *section = "";

	for (const char *line = text; *line; line = next_line(line)) {
		if (isupper((unsigned char)*line))
			section = line;

		buffer_clear(&topic);
		add_topic(&topic, line, section);
		const char *name = buffer_text(&topic);
		name += strspn(name, "-");
		if (!*name || list_has("name see-also", name))
			continue;

		if (!list_has(names->bytes, name))
			buffer_format(names, " %s", name);
		if (text_equal(wanted, name))
			add_section(found, line);
	}
	buffer_free(&topic);
}

/* Adds the name of every topic to `names`, and to `found` each page or section of the wanted name. */
static void search(const char *wanted, struct buffer *names, struct buffer *found)
{
	for (size_t i = 0; i < COUNT_OF(pages); i++) {
		const char *hyphen = strchr(pages[i], '-');
		const char *short_name = hyphen ? hyphen + 1 : pages[i];
		buffer_format(names, " %s", short_name);

		struct buffer text = { 0 };
		add_page(&text, pages[i]);
		if (text_equal(wanted, short_name) || text_equal(wanted, pages[i]))
			buffer_add(found, buffer_text(&text));
		else
			search_page(buffer_text(&text), wanted, names, found);
		buffer_free(&text);
	}
}

void add_manual_topics(struct buffer *out)
{
	search(NULL, out, &(struct buffer){ 0 });
}

/* Becomes the pager, or returns if the host has none. */
static void try_pagers(const struct buffer *text)
{
	int file = memfd_create("manual", 0);
	if (write(file, text->bytes, text->length) != (ssize_t)text->length)
		return;
	if (lseek(file, 0, SEEK_SET) != 0 || dup2(file, STDIN_FILENO) < 0)
		return;

	const char *chosen = getenv("PAGER");
	if (chosen && *chosen)
		execlp("sh", "sh", "-c", "eval \"$PAGER\" || cat", NULL);
	execlp("less", "less", "-FX", NULL);
	execlp("more", "more", NULL);
}

static void refuse_topic(const char *wanted, const char *names)
{
	char *suggestion = suggestion_for(wanted, strlen(wanted), names);
	write_message(stderr,
		      _("The manual has no topic %s. Name a command, option, view, finding or section, or capturing, "
			"views, formats, analyses or internals.%s"),
		      wanted, suggestion);
	free(suggestion);
}

/* Returns false, with a message, if the first page cannot be read. */
static bool manual_is_readable(void)
{
	struct buffer text = { 0 };
	int error = add_page(&text, pages[0]);
	buffer_free(&text);
	if (!error)
		return true;

	char *directory = shared_path("manual");
	write_message(stderr, _("The manual in %s cannot be read: %s."), directory, error_text(error));
	free(directory);
	return false;
}

static enum outcome show_topic(const char *wanted)
{
	struct buffer names = { 0 };
	struct buffer found = { 0 };
	search(wanted, &names, &found);

	enum outcome outcome = OUTCOME_DONE;
	if (found.length) {
		if (isatty(STDOUT_FILENO))
			try_pagers(&found);
		fputs(found.bytes, stdout);
	} else {
		refuse_topic(wanted, names.bytes);
		outcome = OUTCOME_USAGE;
	}

	buffer_free(&names);
	buffer_free(&found);
	return outcome;
}

int run_help(struct invocation *invocation)
{
	if (!manual_is_readable())
		return OUTCOME_NO_DATA;

	struct buffer wanted = { 0 };
	EACH(word, invocation->operands) {
		buffer_separate(&wanted, "-");
		for (const char *at = *word + strspn(*word, "-"); *at; at++)
			add_topic_letter(&wanted, *at);
	}

	enum outcome outcome = show_topic(wanted.length ? wanted.bytes : pages[0]);
	buffer_free(&wanted);
	return (int)outcome;
}
