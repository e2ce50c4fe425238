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

static const char *const pages[] = { "npuscope", "npuscope-formats", "npuscope-analyses", "npuscope-internals" };

/* Where groff puts a subsection's heading, and a paragraph or the term of a list. */
enum { HEADING_INDENT = 3, BODY_INDENT = 7 };

/* Returns an errno. */
static int add_page(struct buffer *out, const char *page)
{
	char *directory = shared_path("manual"), *path = format_text("%s/%s.txt", directory, page), block[BUFSIZ];
	FILE *file = fopen(path, "re");
	int error = file ? 0 : errno;
	free(directory);
	free(path);
	for (size_t length; file && (length = fread(block, 1, sizeof(block), file));)
		buffer_add_bytes(out, block, length);
	return file && fclose(file) != 0 ? errno : error;
}

static const char *next_line(const char *line)
{
	const char *end = strchrnul(line, '\n');
	return end + (*end != '\0');
}

/* The topic that starts on this line, if any: a heading as "exit-status", a command, or an option. */
static void add_topic(struct buffer *out, const char *line, const char *section)
{
	size_t indent = strspn(line, " ");
	const char *start = line + indent;
	if (indent == BODY_INDENT && starts_with(section, "COMMANDS\n") && starts_with(start, "npuscope "))
		start += strlen("npuscope ");
	else if (indent > HEADING_INDENT &&
		 !(indent == BODY_INDENT && starts_with(section, "OPTIONS\n") && *start == '-'))
		return;
	size_t length = strcspn(start, indent == BODY_INDENT ? " \n" : "\n");
	/* Not a page's head or foot, nor the explorer's operands. */
	for (size_t i = 0; i < length && !memchr(start, '(', length) && *start != '['; i++)
		if (start[i] != '\'')
			buffer_format(out, "%c", start[i] == ' ' ? '-' : ascii_lower((unsigned char)start[i]));
}

/* Up to the next line that is indented no further. */
static void add_section(struct buffer *out, const char *heading)
{
	const char *end = next_line(heading);
	while (*end == '\n' || strspn(end, " ") > strspn(heading, " "))
		end = next_line(end);
	buffer_add_bytes(out, heading, (size_t)(end - heading));
}

/* Adds the name of every topic to `names`, and to `found` each section of that name. */
static void search(const char *wanted, struct buffer *names, struct buffer *found)
{
	struct buffer text = { 0 }, topic = { 0 };
	for (size_t i = 0; i < COUNT_OF(pages); i++) {
		const char *short_name = strchr(pages[i], '-') ? strchr(pages[i], '-') + 1 : pages[i], *section = "";
		buffer_format(names, " %s", short_name);
		buffer_clear(&text);
		add_page(&text, pages[i]);
		if (text_equal(wanted, short_name) || text_equal(wanted, pages[i]))
			buffer_add(found, buffer_text(&text));
		for (const char *line = buffer_text(&text); *line; line = next_line(line)) {
			section = isupper((unsigned char)*line) ? line : section;
			buffer_clear(&topic);
			add_topic(&topic, line, section);
			const char *name = buffer_text(&topic) + strspn(buffer_text(&topic), "-");
			if (!*name || list_has("name see-also", name))
				continue;
			if (!list_has(names->bytes, name))
				buffer_format(names, " %s", name);
			if (text_equal(wanted, name))
				add_section(found, line);
		}
	}
	buffer_free(&text);
	buffer_free(&topic);
}

void add_manual_topics(struct buffer *out)
{
	search(NULL, out, &(struct buffer){ 0 });
}

/* Becomes the pager, or returns if the host has none. */
static void try_pagers(const struct buffer *text)
{
	int file = memfd_create("manual", 0);
	if (write(file, text->bytes, text->length) != (ssize_t)text->length || lseek(file, 0, SEEK_SET) != 0 ||
	    dup2(file, STDIN_FILENO) < 0)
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
		      _("The manual has no topic %s. Name a command, option, view, finding or section, or formats, "
			"analyses or internals.%s"),
		      wanted, suggestion);
	free(suggestion);
}

int run_help(struct invocation *invocation)
{
	struct buffer wanted = { 0 }, names = { 0 }, found = { 0 }, first = { 0 };
	enum outcome outcome = OUTCOME_DONE;
	EACH(word, invocation->operands) {
		buffer_separate(&wanted, "-");
		for (const char *at = *word + strspn(*word, "-"); *at; at++)
			buffer_format(&wanted, "%c", *at == ' ' ? '-' : ascii_lower((unsigned char)*at));
	}
	search(wanted.length ? wanted.bytes : *pages, &names, &found);
	int error = add_page(&first, *pages);
	if (error) {
		char *directory = shared_path("manual");
		write_message(stderr, _("The manual in %s cannot be read: %s."), directory, error_text(error));
		free(directory);
		outcome = OUTCOME_NO_DATA;
	} else if (!found.length) {
		refuse_topic(buffer_text(&wanted), names.bytes);
		outcome = OUTCOME_USAGE;
	} else {
		if (isatty(STDOUT_FILENO))
			try_pagers(&found);
		fputs(found.bytes, stdout);
	}
	buffer_free(&wanted);
	buffer_free(&names);
	buffer_free(&found);
	buffer_free(&first);
	return (int)outcome;
}
