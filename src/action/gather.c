#include "action/gather.h"

#include <errno.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/installation.h"
#include "base/path.h"
#include "base/spawn.h"
#include "base/text.h"
#include "output/output.h"
#include "output/saved_file.h"
#include "scan/digest_file.h"

/* A digest comes back as base64 between these lines, so nothing is left on a host and a login's chatter does no harm.
 */
#define FIRST_LINE "npuscope-digest-begins"
#define LAST_LINE "npuscope-digest-ends"

struct host {
	const char *name;
	bool sending, saved;
	struct buffer bytes;
};

struct run {
	const struct gather_request *request;
	struct dictionary names;
	VECTOR(struct host) hosts;
	size_t saved, captures;
};

typedef void line_taker(struct run *run, char *line);

/* Runs a program, whose stderr is ours. False, with a message, if it cannot be started. */
static bool read_output(struct run *run, const char *const *words, line_taker *take)
{
	pid_t child = 0;
	int descriptor = -1, error = spawn_for_output(words, STDERR_FILENO, &child, &descriptor);
	FILE *output = fdopen(descriptor, "r");
	char *line = NULL;
	for (size_t size = 0; output && getline(&line, &size, output) > 0;) {
		line[strcspn(line, "\r\n")] = '\0';
		take(run, line);
	}
	free(line);
	if (output)
		fclose(output);
	if (error)
		write_message(stderr,
			      _("%s cannot be run: %s. gather needs ClusterShell: install the package clustershell."),
			      *words, error_text(error));
	else
		waitpid(child, NULL, 0);
	return !error;
}

static void take_name(struct run *run, char *line)
{
	if (*line && !strchr(line, '/') && dictionary_add_new(&run->names, line, strlen(line)))
		VECTOR_PUSH(run->hosts, (struct host){ dictionary_key(&run->names, run->hosts.count) });
}

/* Each line holds whole groups of four. */
static void add_decoded(struct buffer *out, const char *text)
{
	static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
	uint32_t bits = 0, count = 0;
	for (const char *digit; *text && (digit = strchr(digits, *text)); text++) {
		bits = bits << 6 | (uint32_t)(digit - digits);
		if ((count += 6) >= 8)
			buffer_add_bytes(out, &(uint8_t){ (uint8_t)(bits >> (count -= 8)) }, 1);
	}
}

static size_t count_captures(const struct run *run, const char *path)
{
	struct digest_list list = { 0 };
	digest_read_captures(&list, path, run->request->pool);
	if (!list.captures.count)
		write_notes(stderr, &list.notes);
	EACH(capture, list.captures)
		capture_free(*capture);
	free(list.captures.items);
	notes_free(&list.notes);
	return list.captures.count;
}

static const char *path_for(const struct run *run, const struct host *host)
{
	return intern_format(run->request->pool, "%s/%s" DIGEST_EXTENSION, run->request->directory, host->name);
}

/* What does not open replaces nothing. */
static void save(struct run *run, struct host *host)
{
	const char *path = path_for(run, host);
	struct saved_file file;
	size_t captures = 0;
	bool opened = saved_file_open(&file, path);
	bool written = opened && fwrite(host->bytes.bytes, 1, host->bytes.length, file.out) == host->bytes.length &&
		       fflush(file.out) == 0;
	if (written && (captures = count_captures(run, file.draft ? file.draft : path)))
		written = host->saved = saved_file_close(&file);
	else if (opened)
		saved_file_discard(&file);
	if (!written)
		write_message(stderr, _("%s cannot be written: %s."), path, error_text(errno));
	run->saved += host->saved;
	run->captures += host->saved ? captures : 0;
}

/* clush puts "HOST: " before each line. */
static void take_reply(struct run *run, char *line)
{
	const char *text = strstr(line, ": ");
	size_t number = text ? dictionary_find(&run->names, line, (size_t)(text - line)) : NOT_FOUND;
	if (number >= run->hosts.count || run->hosts.items[number].saved)
		return;
	struct host *host = &run->hosts.items[number];
	text += strlen(": ");
	if (ends_with(text, FIRST_LINE)) {
		host->sending = true;
	} else if (text_equal(text, LAST_LINE)) {
		if (host->bytes.length)
			save(run, host);
		buffer_free(&host->bytes);
		host->sending = false;
	} else if (host->sending) {
		add_decoded(&host->bytes, text);
	}
}

/* For sh, whatever the user's login shell. */
static const char *remote_command(const struct gather_request *request)
{
	struct buffer script = { 0 }, command = { 0 };
	char *own = program_path();
	buffer_add(&script, "program=");
	add_shell_word(&script, request->program ? request->program : own ? own : "");
	if (!request->program)
		buffer_add(&script, "; [ -x \"$program\" ] || program=npuscope");
	buffer_format(&script,
		      "; echo " FIRST_LINE "; timeout %" PRId64
		      " \"$program\" digest %s | base64 -w 32768; echo " LAST_LINE,
		      request->timeout + 1, request->arguments);
	buffer_add(&command, "sh -c ");
	add_shell_word(&command, script.bytes);
	const char *kept = intern(request->pool, command.bytes);
	buffer_free(&script);
	buffer_free(&command);
	free(own);
	return kept;
}

static void name_failures(const struct run *run)
{
	struct buffer names = { 0 };
	EACH(host, run->hosts) {
		if (host->saved)
			continue;
		buffer_separate(&names, ",");
		buffer_add(&names, host->name);
		if (access(path_for(run, host), F_OK) == 0)
			write_message(stderr,
				      _("%s is from an earlier run, and will be read with the new ones unless you "
					"remove it."),
				      path_for(run, host));
	}
	if (names.length)
		write_message(
			stderr,
			_("No digest came from %s. The lines above say why; for a command timeout, raise --timeout."),
			names.bytes);
	buffer_free(&names);
}

static void fetch(struct run *run)
{
	const struct gather_request *request = run->request;
	const char *timeout = intern_format(request->pool, "%" PRId64, request->timeout);
	const char *words[] = { "clush", "--nostdin",	 "--color=never",	  "-u", timeout,
				"-w",	 request->nodes, remote_command(request), NULL };
	if (mkdir(request->directory, 0777) != 0 && errno != EEXIST)
		write_message(stderr, _("%s cannot be written: %s."), request->directory, error_text(errno));
	else if (read_output(run, words, take_reply))
		name_failures(run);
}

enum outcome gather_digests(const struct gather_request *request)
{
	struct run run = { request };
	bool installed = read_output(&run, (const char *[]){ "nodeset", "-e", "-S", "\\n", "--", request->nodes, NULL },
				     take_name);
	if (run.hosts.count)
		fetch(&run);
	else if (installed)
		write_message(stderr, _("%s names no host; write a set such as node[01-16]."), request->nodes);
	if (run.saved) {
		struct buffer next = { 0 };
		add_shell_word(&next, request->directory);
		write_message(stderr, _("Digests saved: %zu of %zu. Captures in them: %zu. Next: npuscope %s"),
			      run.saved, run.hosts.count, run.captures, next.bytes);
		buffer_free(&next);
	}
	EACH(host, run.hosts)
		buffer_free(&host->bytes);
	free(run.hosts.items);
	dictionary_free(&run.names);
	return run.saved ? OUTCOME_DONE : installed && !run.hosts.count ? OUTCOME_USAGE : OUTCOME_NO_DATA;
}
