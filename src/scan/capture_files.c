#include "scan/capture_files.h"

#include <errno.h>
#include <sys/stat.h>

#include "base/path.h"
#include "base/text.h"
#include "scan/choose_files.h"
#include "scan/recognise.h"

enum {
	JOB_DEPTH_LIMIT = 3, /* PROF_x/device_0/summary below a framework's capture is the deepest that a job has */
	OPPROF_DEPTH_LIMIT = 5,
};

/* These hold raw records and logs: many files, and none that we read. */
static const char raw_directories[] = "FRAMEWORK dump logs data sqlite log mindstudio_profiler_log";

/* A directory within a capture. */
struct subdirectory {
	const char *path;
	int depth; /* it is 0 for the capture's directory itself */
	int64_t device; /* that of the device_N that it is or lies in, or NONE */
};

bool scanner_visit(struct scanner *scanner, const struct listing *listing)
{
	return dictionary_add_new(&scanner->visited, &listing->identity, sizeof(listing->identity));
}

bool measure_file(struct data_file *file, struct notes *notes)
{
	const uint64_t ns_per_second = 1000000000;

	struct stat status;
	if (stat(file->path, &status) != 0) {
		notes_add(notes, SEVERITY_ERROR, file->path, _("cannot be read: %s"), error_text(errno));
		return false;
	}
	if (!S_ISREG(status.st_mode)) {
		notes_add(notes, SEVERITY_ERROR, file->path, _("not a regular file"));
		return false;
	}

	/* The sum is unsigned, since a file's time may be too large for ns. */
	uint64_t changed_at = (uint64_t)status.st_mtim.tv_sec * ns_per_second + (uint64_t)status.st_mtim.tv_nsec;
	file->changed_at = (int64_t)changed_at;
	file->bytes = status.st_size;
	return true;
}

/* Whether any file in that directory shows that the capture has been parsed. */
static bool proves_parsing(const struct capture *capture, const struct subdirectory *directory)
{
	const char *name = path_name(directory->path);
	if (capture->kind == CAPTURE_MSPROF)
		return directory->depth > 0 && list_has("mindstudio_profiler_output summary timeline", name);

	return directory->depth == 1 && text_equal(name, "ASCEND_PROFILER_OUTPUT");
}

static void add_device(struct scanner *scanner, struct capture *capture, int64_t id, const char *path)
{
	EACH(device, capture->devices)
		if (device->id == id)
			return;

	VECTOR_PUSH(capture->devices, (struct device){ .id = id, .rank = NONE, .path = intern(scanner->pool, path) });
}

static void gather_file(struct scanner *scanner, struct capture *capture, const struct subdirectory *parent,
			const char *path)
{
	if (proves_parsing(capture, parent))
		capture->parsed = true;

	struct data_file file;
	if (!data_file_recognise(&file, path, scanner->pool) || !measure_file(&file, &capture->notes))
		return;

	if (parent->device != NONE)
		file.device = parent->device;
	VECTOR_PUSH(capture->files, file);
}

static bool should_enter(const struct capture *capture, const struct subdirectory *parent,
			 const struct directory_entry *entry)
{
	int depth_limit = capture_kind_is_opprof(capture->kind) ? OPPROF_DEPTH_LIMIT : JOB_DEPTH_LIMIT;
	if (parent->depth >= depth_limit || list_has(raw_directories, entry->name))
		return false;
	if (!entry->link)
		return true;

	/* A link leads out of the capture, unless it is named as a part of one. */
	return is_output_directory(entry->name) || starts_with(entry->name, "PROF_") ||
	       device_of_directory(entry->name) != NONE;
}

static void gather_entries(struct scanner *scanner, struct capture *capture, const struct subdirectory *directory,
			   const struct listing *listing);

static void gather_directory(struct scanner *scanner, struct capture *capture, const struct subdirectory *parent,
			     const char *path)
{
	struct subdirectory directory = { .path = path, .depth = parent->depth + 1, .device = parent->device };
	int64_t device = device_of_directory(path_name(path));
	if (device != NONE) {
		directory.device = device;
		add_device(scanner, capture, device, path);
	}

	struct listing listing;
	if (!listing_read(&listing, path, &capture->notes)) {
		/* Calling it unparsed would send the user to parse again what may be there. */
		if (proves_parsing(capture, &directory))
			capture->parsed = true;
		return;
	}

	/* Captures may share their output by a link. Any other directory seen before is a loop or a repeat. */
	bool first_visit = scanner_visit(scanner, &listing);
	if (first_visit || proves_parsing(capture, &directory))
		gather_entries(scanner, capture, &directory, &listing);
	listing_free(&listing);
}

static void gather_entries(struct scanner *scanner, struct capture *capture, const struct subdirectory *directory,
			   const struct listing *listing)
{
	EACH(entry, listing->entries) {
		char *path = path_join(directory->path, entry->name);
		if (!entry->directory)
			gather_file(scanner, capture, directory, path);
		else if (should_enter(capture, directory, entry))
			gather_directory(scanner, capture, directory, path);
		else if (capture_kind_is_opprof(capture->kind) && text_equal(entry->name, "dump"))
			VECTOR_PUSH(capture->dumps, intern(scanner->pool, path));
		free(path);
	}
}

struct capture *gather_capture(struct scanner *scanner, enum capture_kind kind, const char *path,
			       const struct listing *listing)
{
	struct capture *capture = capture_new(kind, intern(scanner->pool, path));
	struct subdirectory top = { .path = path, .device = NONE };
	gather_entries(scanner, capture, &top, listing);
	return capture;
}
