#include "demo/generate.h"

#include <errno.h>
#include <ftw.h>
#include <inttypes.h>
#include <sqlite3.h>
#include <sys/stat.h>

#include "base/path.h"
#include "base/text.h"
#include "demo/machine.h"
#include "demo/simulator_files.h"
#include "demo/writers.h"
#include "read/syntax/json_file.h"

#define OUTPUT_DIRECTORY "ASCEND_PROFILER_OUTPUT"

static const struct made_file {
	const char *output; /* the word in the recipe's outputs that asks for it; NULL for always */
	bool text; /* the word "text" asks for it too */
	const char *stem, *extension; /* with an extension, the rank goes between them */
	void (*write)(FILE *out, const struct made_rank *rank);
} files[] = {
	{ .stem = "profiler_info_", .extension = ".json", .write = write_made_info },
	{ .stem = "profiler_metadata.json", .write = write_made_metadata },
	{ .output = "steps", .text = true, .stem = OUTPUT_DIRECTORY "/step_trace_time.csv", .write = write_made_steps },
	{ .output = "kernels",
	  .text = true,
	  .stem = OUTPUT_DIRECTORY "/kernel_details.csv",
	  .write = write_made_kernels },
	{ .output = "communication",
	  .text = true,
	  .stem = OUTPUT_DIRECTORY "/communication.json",
	  .write = write_made_communication },
	{ .output = "matrix",
	  .text = true,
	  .stem = OUTPUT_DIRECTORY "/communication_matrix.json",
	  .write = write_made_matrix },
	{ .output = "trace", .stem = OUTPUT_DIRECTORY "/trace_view.json", .write = write_made_trace },
	{ .output = "memory", .stem = OUTPUT_DIRECTORY "/memory_record.csv", .write = write_made_memory },
	{ .output = "memory", .stem = OUTPUT_DIRECTORY "/operator_memory.csv", .write = write_made_allocations },
	{ .output = "memory", .stem = OUTPUT_DIRECTORY "/npu_module_mem.csv", .write = write_made_module_memory },
	{ .output = "db",
	  .stem = OUTPUT_DIRECTORY "/ascend_pytorch_profiler_",
	  .extension = ".db",
	  .write = write_made_database },
	{ .output = "analysis", .stem = OUTPUT_DIRECTORY "/analysis.db", .write = write_made_analysis },
};

static bool run_script(const char *path, const char *script)
{
	sqlite3 *handle = NULL;
	bool done =
		sqlite3_open(path, &handle) == SQLITE_OK && sqlite3_exec(handle, script, NULL, NULL, NULL) == SQLITE_OK;

	sqlite3_close(handle);
	return done;
}

static bool write_database(const struct made_file *file, const char *path, const struct made_rank *rank)
{
	char *script = NULL;
	size_t length;
	FILE *out = allocated(open_memstream(&script, &length));

	fputs("pragma journal_mode = off; pragma synchronous = off; begin;\n", out);
	file->write(out, rank);
	fputs("commit;", out);

	bool written = fclose(out) == 0 && run_script(path, script);
	free(script);
	return written;
}

/* Tells whether everything written to the file arrived. */
static bool close_checked(FILE *out)
{
	bool written = !ferror(out);
	return fclose(out) == 0 && written;
}

static bool write_text(const struct made_file *file, const char *path, const struct made_rank *rank)
{
	FILE *out = fopen(path, "wxe");
	if (!out)
		return false;

	file->write(out, rank);
	return close_checked(out);
}

static bool write_file(const struct made_file *file, const char *capture, const struct made_rank *rank)
{
	char *path;
	if (file->extension)
		path = format_text("%s/%s%" PRId64 "%s", capture, file->stem, rank->rank, file->extension);
	else
		path = path_join(capture, file->stem);

	bool written = ends_with(path, ".db") ? write_database(file, path, rank) : write_text(file, path, rank);
	free(path);
	return written;
}

static bool is_wanted(const struct made_file *file, const struct made_rank *rank)
{
	const struct recipe *recipe = rank->recipe;
	if (file->write == write_made_kernels && rank_is_listed(recipe->without_kernels, rank->rank))
		return false;
	if (file->write == write_made_trace && rank_is_listed(recipe->without_trace, rank->rank))
		return false;

	if (!file->output || list_has(recipe->outputs, file->output))
		return true;

	return file->text && list_has(recipe->outputs, "text");
}

static bool write_capture(const char *job, const struct made_rank *rank)
{
	char *capture = format_text("%s/rank%" PRId64 "_ascend_pt", job, rank->rank);
	char *output = path_join(capture, OUTPUT_DIRECTORY);
	bool written = mkdir(capture, 0777) == 0 && mkdir(output, 0777) == 0;

	for (size_t i = 0; written && i < COUNT_OF(files); i++)
		if (is_wanted(&files[i], rank))
			written = write_file(&files[i], capture, rank);

	free(capture);
	free(output);
	return written;
}

static void free_ranks(struct made_rank *ranks, const struct recipe *recipe)
{
	for (int64_t rank = 0; rank < recipe->ranks; rank++) {
		free(ranks[rank].calls.items);
		made_activity_free(ranks[rank].activity);
	}
	free(ranks);
}

static bool write_captures(const char *job, const struct recipe *recipe)
{
	struct made_rank *ranks = recipe->has_machine ? run_on_machine(recipe) : simulate(recipe);
	if (!ranks) {
		errno = EDEADLK;
		return false;
	}

	bool written = true;
	for (int64_t rank = 0; written && rank < recipe->ranks; rank++)
		if (!rank_is_listed(recipe->uncaptured, rank))
			written = write_capture(job, &ranks[rank]);

	free_ranks(ranks, recipe);
	return written;
}

static bool write_lines(const char *path, const cJSON *lines)
{
	FILE *out = fopen(path, "wxe");
	if (!out)
		return false;

	const cJSON *line;
	cJSON_ArrayForEach(line, lines)
		fprintf(out, "%s\n", json_text(line) ? json_text(line) : "");
	return close_checked(out);
}

/* The recipe's "files" are names with their lines. */
static bool write_listed_files(const char *job, const struct recipe *recipe)
{
	const cJSON *file;
	bool written = true;

	cJSON_ArrayForEach(file, json_at(recipe->json, "files")) {
		char *path = path_join(job, path_name(file->string));
		if (!write_lines(path, file))
			written = false;
		free(path);
	}
	return written;
}

static bool write_job(const char *job, const struct recipe *recipe)
{
	if (mkdir(job, 0777) != 0 || !write_listed_files(job, recipe))
		return false;

	const cJSON *simulator = json_at(recipe->json, "simulator");
	if (simulator)
		return write_made_simulation(job, simulator);
	if (list_has(recipe->outputs, "nothing"))
		return true;
	return write_captures(job, recipe);
}

char *generate_job(const char *recipe_text, const char *parent)
{
	struct recipe recipe;
	if (!recipe_read(&recipe, recipe_text)) {
		recipe_free(&recipe);
		errno = EINVAL;
		return NULL;
	}

	char *job = path_join(parent, recipe.name);
	bool written = write_job(job, &recipe);
	recipe_free(&recipe);

	if (!written) {
		free(job);
		return NULL;
	}
	return job;
}

int64_t true_step_time(const char *recipe_text)
{
	struct recipe recipe;
	bool runnable = recipe_read(&recipe, recipe_text) && recipe.has_machine;
	struct made_rank *ranks = runnable ? run_on_machine(&recipe) : NULL;

	int64_t total = 0;
	int64_t steps = 0;
	for (int64_t rank = 0; ranks && rank < recipe.ranks; rank++) {
		if (rank_is_listed(recipe.uncaptured, rank))
			continue;
		total += ranks[rank].activity->length;
		steps += recipe.steps;
	}

	if (ranks)
		free_ranks(ranks, &recipe);
	recipe_free(&recipe);
	return steps > 0 ? total / steps : NONE;
}

char *scratch_directory_new(void)
{
	const char *parent = getenv("TMPDIR");
	char *path = path_join(parent && *parent ? parent : "/tmp", "npuscope-XXXXXX");
	if (mkdtemp(path))
		return path;

	free(path);
	return NULL;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
	(void)status;
	(void)type;
	(void)place;

	return remove(path);
}

void scratch_directory_remove(const char *path)
{
	enum { OPEN_DIRECTORIES = 8 };
	nftw(path, remove_entry, OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS);
}
