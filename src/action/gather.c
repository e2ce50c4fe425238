#include "action/gather.h"

#include <errno.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/installation.h"
#include "base/path.h"
#include "base/spawn.h"
#include "base/text.h"
#include "digest/read/captures.h"
#include "output/output.h"
#include "output/saved_file.h"
#include "scan/digest_file.h"

/*
 * A digest comes back as base64 between these lines, so that nothing is left on a host, and what a login prints does
 * no harm.
 */
#define FIRST_LINE "npuscope-digest-begins"
#define LAST_LINE "npuscope-digest-ends"

/* clush puts the host's name and this before each line. */
#define AFTER_HOST ": "

struct host {
	const char *name;
	bool sending; /* its first line has come, and its last has not */
	bool saved;
	struct buffer bytes; /* its digest so far */
};

struct gathering {
	const struct gather_request *request;
	struct dictionary names; /* it numbers the hosts */
	VECTOR(struct host) hosts;
	size_t saved; /* how many digests have been saved */
	size_t captures; /* how many captures they hold */
};

typedef void line_taker(struct gathering *gathering, const char *line);

static void read_lines(struct gathering *gathering, FILE *output, line_taker *take)
{
	char *line = NULL;
	size_t size = 0;
	while (getline(&line, &size, output) > 0) {
		line[strcspn(line, "\r\n")] = '\0';
		take(gathering, line);
	}

	free(line);
}

/* Runs a program, whose stderr is ours. Returns false, with a message, if it cannot be started. */
static bool read_output(struct gathering *gathering, const char *const *words, line_taker *take)
{
	pid_t child = 0;
	int descriptor = -1;
	int error = spawn_for_output(words, STDERR_FILENO, &child, &descriptor);

	FILE *output = fdopen(descriptor, "r");
	if (output) {
		read_lines(gathering, output, take);
		fclose(output);
	}

	if (error) {
		write_message(stderr,
			      _("%s cannot be run: %s. gather needs ClusterShell: install the package clustershell."),
			      words[0], error_text(error));
		return false;
	}

	waitpid(child, NULL, 0);
	return true;
}

/* A host's name becomes a file's, so one with a slash is ignored. */
static void take_name(struct gathering *gathering, const char *line)
{
	if (!*line || strchr(line, '/'))
		return;
	if (!dictionary_add_new(&gathering->names, line, strlen(line)))
		return;

	struct host host = { .name = dictionary_key(&gathering->names, gathering->hosts.count) };
	VECTOR_PUSH(gathering->hosts, host);
}

/* Decodes up to the first character that is no digit. Each line holds whole groups of four, and so stands alone. */
static void add_decoded_base64(struct buffer *out, const char *text)
{
	enum { DIGIT_BITS = 6, BYTE_BITS = 8 };
	static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
	uint32_t bits = 0;
	unsigned pending = 0;

	for (; *text; text++) {
		const char *digit = strchr(digits, *text);
		if (!digit)
			return;

		bits = bits << DIGIT_BITS | (uint32_t)(digit - digits);
		pending += DIGIT_BITS;
		if (pending >= BYTE_BITS) {
			pending -= BYTE_BITS;
			uint8_t byte = (uint8_t)(bits >> pending);
			buffer_add_bytes(out, &byte, 1);
		}
	}
}

/* If the digest has no captures, this says why on stderr. */
static size_t count_captures(const char *path, struct text_pool *pool)
{
	struct digest_list list = { 0 };
	digest_read_captures(&list, path, pool);
	if (!list.captures.count)
		write_notes(stderr, &list.notes);

	EACH(capture, list.captures)
		capture_free(*capture);
	free(list.captures.items);
	notes_free(&list.notes);
	return list.captures.count;
}

static const char *digest_path(const struct gather_request *request, const struct host *host)
{
	return intern_format(request->pool, "%s/%s" DIGEST_EXTENSION, request->directory, host->name);
}

static void report_unwritable(const char *path)
{
	write_message(stderr, _("%s cannot be written: %s."), path, error_text(errno));
}

/* A digest that does not open replaces nothing. Returns false, with errno set, if the file cannot be written. */
static bool save_digest(struct gathering *gathering, struct host *host, const char *path)
{
	struct saved_file file;
	if (!saved_file_open(&file, path))
		return false;

	size_t written = fwrite(host->bytes.bytes, 1, host->bytes.length, file.out);
	if (written != host->bytes.length || fflush(file.out) != 0) {
		saved_file_discard(&file);
		return false;
	}

	size_t captures = count_captures(file.draft ? file.draft : path, gathering->request->pool);
	if (!captures) {
		saved_file_discard(&file);
		return true;
	}
	if (!saved_file_close(&file))
		return false;

	host->saved = true;
	gathering->saved++;
	gathering->captures += captures;
	return true;
}

static void finish_reply(struct gathering *gathering, struct host *host)
{
	const char *path = digest_path(gathering->request, host);
	if (host->bytes.length && !save_digest(gathering, host, path))
		report_unwritable(path);

	buffer_free(&host->bytes);
	host->sending = false;
}

static void take_reply(struct gathering *gathering, const char *line)
{
	const char *name_end = strstr(line, AFTER_HOST);
	if (!name_end)
		return;

	size_t number = dictionary_find(&gathering->names, line, (size_t)(name_end - line));
	if (number >= gathering->hosts.count || gathering->hosts.items[number].saved)
		return;

	struct host *host = &gathering->hosts.items[number];
	const char *text = name_end + strlen(AFTER_HOST);
	if (ends_with(text, FIRST_LINE))
		host->sending = true;
	else if (text_equal(text, LAST_LINE))
		finish_reply(gathering, host);
	else if (host->sending)
		add_decoded_base64(&host->bytes, text);
}

/* Adds shell commands that set $program to the npuscope to run. */
static void add_program_choice(struct buffer *script, const char *given)
{
	buffer_add(script, "program=");
	if (given) {
		add_shell_word(script, given);
		return;
	}

	char *local = program_path();
	add_shell_word(script, local ? local : "");
	buffer_add(script, "; [ -x \"$program\" ] || program=npuscope");
	free(local);
}

/* The script goes to sh, whatever the user's login shell. */
static const char *remote_command(const struct gather_request *request)
{
	struct buffer script = { 0 };
	add_program_choice(&script, request->program);
	buffer_add(&script, "; echo " FIRST_LINE);
	buffer_format(&script, "; timeout %" PRId64 " \"$program\" digest %s | base64 -w 32768", request->timeout + 1,
		      request->arguments);
	buffer_add(&script, "; echo " LAST_LINE);

	struct buffer command = { 0 };
	buffer_add(&command, "sh -c ");
	add_shell_word(&command, script.bytes);
	buffer_free(&script);

	const char *interned = intern(request->pool, command.bytes);
	buffer_free(&command);
	return interned;
}

static void report_failures(const struct gathering *gathering)
{
	struct buffer names = { 0 };
	EACH(host, gathering->hosts) {
		if (host->saved)
			continue;

		buffer_separate(&names, ",");
		buffer_add(&names, host->name);

		const char *path = digest_path(gathering->request, host);
		if (access(path, F_OK) == 0)
			write_message(stderr,
				      _("%s is from an earlier run, and will be read with the new ones unless you "
					"remove it."),
				      path);
	}

	if (names.length)
		write_message(
			stderr,
			_("No digest came from %s. The lines above say why; for a command timeout, raise --timeout."),
			names.bytes);
	buffer_free(&names);
}

static void report_saved(const struct gathering *gathering)
{
	struct buffer directory = { 0 };
	add_shell_word(&directory, gathering->request->directory);

	write_message(stderr, _("Digests saved: %zu of %zu. Captures in them: %zu. Next: npuscope %s"),
		      gathering->saved, gathering->hosts.count, gathering->captures, directory.bytes);
	buffer_free(&directory);
}

static void fetch_digests(struct gathering *gathering)
{
	const struct gather_request *request = gathering->request;
	if (mkdir(request->directory, 0777) != 0 && errno != EEXIST) {
		report_unwritable(request->directory);
		return;
	}

	const char *timeout = intern_format(request->pool, "%" PRId64, request->timeout);
	const char *command = remote_command(request);
	const char *words[] = { "clush", "--nostdin",	 "--color=never", "-u", timeout,
				"-w",	 request->nodes, command,	  NULL };
	if (read_output(gathering, words, take_reply))
		report_failures(gathering);
}

static enum outcome gather(struct gathering *gathering)
{
	const char *nodes = gathering->request->nodes;
	const char *list_hosts[] = { "nodeset", "-e", "-S", "\\n", "--", nodes, NULL };
	if (!read_output(gathering, list_hosts, take_name))
		return OUTCOME_NO_DATA;

	if (!gathering->hosts.count) {
		write_message(stderr, _("%s names no host; write a set such as node[01-16]."), nodes);
		return OUTCOME_USAGE;
	}

	fetch_digests(gathering);
	if (!gathering->saved)
		return OUTCOME_NO_DATA;

	report_saved(gathering);
	return OUTCOME_DONE;
}

enum outcome gather_digests(const struct gather_request *request)
{
	struct gathering gathering = { .request = request };
	enum outcome outcome = gather(&gathering);

	EACH(host, gathering.hosts)
		buffer_free(&host->bytes);
	free(gathering.hosts.items);
	dictionary_free(&gathering.names);
	return outcome;
}
