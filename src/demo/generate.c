#include "demo/generate.h"

#include <errno.h>
#include <ftw.h>
#include <inttypes.h>
#include <sqlite3.h>
#include <sys/stat.h>

#include "base/path.h"
#include "base/text.h"
#include "demo/simulator_files.h"
#include "demo/writers.h"
#include "read/syntax/json_file.h"

static const struct made_file {
	const char *output; /* the word in the recipe's outputs that asks for it; NULL for always */
	bool text; /* the word "text" asks for it too */
	const char *stem, *extension; /* with an extension, the rank goes between them */
	void (*write)(FILE *out, const struct made_rank *rank);
} files[] = {
	{ NULL, false, "profiler_info_", ".json", write_made_info },
	{ NULL, false, "profiler_metadata.json", NULL, write_made_metadata },
	{ "steps", true, "ASCEND_PROFILER_OUTPUT/step_trace_time.csv", NULL, write_made_steps },
	{ "kernels", true, "ASCEND_PROFILER_OUTPUT/kernel_details.csv", NULL, write_made_kernels },
	{ "communication", true, "ASCEND_PROFILER_OUTPUT/communication.json", NULL, write_made_communication },
	{ "matrix", true, "ASCEND_PROFILER_OUTPUT/communication_matrix.json", NULL, write_made_matrix },
	{ "trace", false, "ASCEND_PROFILER_OUTPUT/trace_view.json", NULL, write_made_trace },
	{ "memory", false, "ASCEND_PROFILER_OUTPUT/memory_record.csv", NULL, write_made_memory },
	{ "memory", false, "ASCEND_PROFILER_OUTPUT/operator_memory.csv", NULL, write_made_allocations },
	{ "memory", false, "ASCEND_PROFILER_OUTPUT/npu_module_mem.csv", NULL, write_made_module_memory },
	{ "db", false, "ASCEND_PROFILER_OUTPUT/ascend_pytorch_profiler_", ".db", write_made_database },
	{ "analysis", false, "ASCEND_PROFILER_OUTPUT/analysis.db", NULL, write_made_analysis },
};

static bool write_database(const struct made_file *file, const char *path, const struct made_rank *rank)
{
	char *script = NULL;
	size_t length;
	FILE *out = allocated(open_memstream(&script, &length));
	fputs("pragma journal_mode = off; pragma synchronous = off; begin;\n", out);
	file->write(out, rank);
	fputs("commit;", out);
	sqlite3 *handle = NULL;
	bool written = fclose(out) == 0 && sqlite3_open(path, &handle) == SQLITE_OK &&
		       sqlite3_exec(handle, script, NULL, NULL, NULL) == SQLITE_OK;
	sqlite3_close(handle);
	free(script);
	return written;
}

static bool write_text(const struct made_file *file, const char *path, const struct made_rank *rank)
{
	FILE *out = fopen(path, "wxe");
	if (!out)
		return false;
	file->write(out, rank);
	bool written = !ferror(out);
	return fclose(out) == 0 && written;
}

static bool write_file(const struct made_file *file, const char *top, const struct made_rank *rank)
{
	char *path = file->extension ? format_text("%s/%s%" PRId64 "%s", top, file->stem, rank->rank, file->extension) :
				       path_join(top, file->stem);
	bool written = ends_with(path, ".db") ? write_database(file, path, rank) : write_text(file, path, rank);
	free(path);
	return written;
}

static bool write_capture(const char *job, const struct made_rank *rank)
{
	char *top = format_text("%s/rank%" PRId64 "_ascend_pt", job, rank->rank),
	     *output = path_join(top, "ASCEND_PROFILER_OUTPUT");
	bool written = mkdir(top, 0777) == 0 && mkdir(output, 0777) == 0;
	for (size_t i = 0; written && i < COUNT_OF(files); i++)
		if (!files[i].output || list_has(rank->recipe->outputs, files[i].output) ||
		    (files[i].text && list_has(rank->recipe->outputs, "text")))
			written = write_file(&files[i], top, rank);
	free(top);
	free(output);
	return written;
}

/* The recipe's "files" are names with their lines. */
static bool write_host_files(const char *job, const struct recipe *recipe)
{
	const cJSON *file, *line;
	bool written = true;
	cJSON_ArrayForEach(file, json_at(recipe->json, "files")) {
		char *path = path_join(job, path_name(file->string));
		FILE *out = fopen(path, "wxe");
		cJSON_ArrayForEach(line, file)
			written &= out && fprintf(out, "%s\n", json_text(line) ? json_text(line) : "") > 0;
		written &= out && fclose(out) == 0;
		free(path);
	}
	return written;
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
	struct made_rank *ranks = simulate(&recipe);
	bool written = mkdir(job, 0777) == 0 && write_host_files(job, &recipe);
	const cJSON *kernel = json_at(recipe.json, "simulator");
	written = written && (!kernel || write_made_simulation(job, kernel));
	for (int64_t rank = 0; rank < recipe.ranks; rank++) {
		written =
			written && (kernel || list_has(recipe.outputs, "nothing") || write_capture(job, &ranks[rank]));
		free(ranks[rank].calls.items);
	}
	free(ranks);
	recipe_free(&recipe);
	if (written)
		return job;
	free(job);
	return NULL;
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
	(void)status, (void)type, (void)place;
	return remove(path);
}

void scratch_directory_remove(const char *path)
{
	enum { OPEN_DIRECTORIES = 8 };
	nftw(path, remove_entry, OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS);
}
