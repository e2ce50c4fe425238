#include "action/digest.h"

#include "digest/write/writer.h"
#include "output/output.h"
#include "scan/advice.h"

static void note_fault(struct notes *notes, const struct capture *capture)
{
	struct buffer fault = { 0 };
	add_fault(&fault, capture);
	if (fault.length)
		notes_add(notes, SEVERITY_WARNING, capture->path, "%s", fault.bytes);

	buffer_free(&fault);
}

/* Returns whether a digest can hold the capture, and notes why not, or what is wrong with it. */
static bool admit_capture(struct notes *notes, const struct capture *capture)
{
	if (capture->digest) {
		notes_add(notes, SEVERITY_WARNING, capture->path,
			  _("left out, for it is digested already; digests in one directory open as one"));
		return false;
	}

	bool of_job = capture->family == FAMILY_JOB;
	if (!of_job)
		notes_add(
			notes, SEVERITY_WARNING, capture->path,
			_("its files of msopprof or of host tools are left out: a digest holds only a job's captures"));

	note_fault(notes, capture);
	return of_job;
}

/* Fails the table and returns false if none is left. */
static bool keep_job_captures(struct selection *selection)
{
	size_t kept = 0;
	EACH(capture, selection->captures)
		if (admit_capture(&selection->table->notes, *capture))
			selection->captures.items[kept++] = *capture;
	selection->captures.count = kept;

	if (!kept)
		table_fail(selection->table, OUTCOME_NO_DATA, _("There is no capture to digest."));
	return kept > 0;
}

/* Paths are stored whole, since they are read on another host. The caller frees the array. */
static const char **absolute_paths(const struct survey_request *request, struct text_pool *pool)
{
	const char **paths = allocate(request->path_count, sizeof(*paths));
	for (size_t i = 0; i < request->path_count; i++) {
		char *real = realpath(request->paths[i], NULL);
		paths[i] = real ? intern(pool, real) : request->paths[i];
		free(real);
	}

	return paths;
}

enum outcome write_digest(FILE *out, const struct dataset_options *input, const struct scope *scope,
			  struct text_pool *pool)
{
	const char **paths = absolute_paths(&input->input, pool);
	struct dataset_options options = *input;
	options.input.paths = paths;
	options.single_pass = true;

	struct table *table = table_new(SHAPE_ROWS);
	struct dataset *dataset = dataset_open(&options, pool, NULL);
	struct selection selection = { .dataset = dataset, .scope = scope, .table = table };
	if (selection_open_all(&selection) && keep_job_captures(&selection))
		digest_write(out, &selection, PACKAGE_STRING);

	enum outcome outcome = table->outcome;
	notes_drop_repeats(&table->notes);
	write_notes(stderr, &table->notes);
	if (outcome != OUTCOME_DONE)
		write_message(stderr, "%s", table->problem);

	selection_close(&selection);
	dataset_close(dataset);
	table_release(table);
	free(paths);
	return outcome;
}
