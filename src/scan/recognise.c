#include "scan/recognise.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/number.h"
#include "base/path.h"
#include "base/text.h"
#include "read/opprof/opprof.h"
#include "records/kernels.h"
#include "scan/choose_files.h"

/* PROF_x/device_0/summary below a framework capture is the deepest that a profiler writes. */
enum { CAPTURE_DEPTH_LIMIT = 3, KERNEL_DEPTH_LIMIT = 5 };

/* Raw records and logs: many files, none that we read. */
static const char raw_directories[] = "FRAMEWORK dump logs data sqlite log mindstudio_profiler_log";

static int64_t device_of_directory(const char *name)
{
	const char *digits = starts_with(name, "device_") ? name + strlen("device_") : "";
	int64_t id;
	return !digits[strspn(digits, "0123456789")] && parse_integer(digits, &id) ? wide_id(small_id(id)) : NONE;
}

static enum capture_kind kind_by_name(const char *name)
{
	if (ends_with(name, "_ascend_pt"))
		return CAPTURE_PYTORCH;
	if (ends_with(name, "_ascend_ms"))
		return CAPTURE_MINDSPORE;
	if (starts_with(name, "OPPROF_"))
		return CAPTURE_ONBOARD;
	return starts_with(name, "PROF_") ? CAPTURE_MSPROF : CAPTURE_FILES;
}

static bool has_device_marker(const char *path, const char *name)
{
	static const char *const markers[] = { "start_info", "info.json" };
	int64_t id = device_of_directory(name);
	bool found = false;
	for (size_t i = 0; id != NONE && !found && i < COUNT_OF(markers); i++) {
		char *marker = format_text("%s/%s/%s.%" PRId64, path, name, markers[i], id);
		found = access(marker, F_OK) == 0;
		free(marker);
	}
	return found;
}

/* Other projects have directories of that name too. */
static bool is_simulator_output(const char *path, const char *name)
{
	if (!text_equal(name, "simulator"))
		return false;
	char *directory = path_join(path, name);
	struct listing listing;
	bool found = false;
	listing_read(&listing, directory, NULL);
	EACH(entry, listing.entries)
		found |= is_core_name(entry->name) || text_equal(entry->name, "visualize_data.bin");
	listing_free(&listing);
	free(directory);
	return found;
}

enum capture_kind recognise_directory(const char *path, const char *name, const struct listing *listing)
{
	enum capture_kind named = kind_by_name(name), marked = CAPTURE_FILES;
	bool has_output = false, holds_captures = false;
	EACH(entry, listing->entries) {
		enum capture_kind child = entry->directory ? kind_by_name(entry->name) : CAPTURE_FILES;
		if (!entry->directory && starts_with(entry->name, "profiler_info") && ends_with(entry->name, ".json"))
			marked = CAPTURE_PYTORCH;
		else if (entry->directory && marked == CAPTURE_FILES && has_device_marker(path, entry->name))
			marked = CAPTURE_MSPROF;
		else if (marked == CAPTURE_FILES &&
			 (entry->directory ? is_simulator_output(path, entry->name) :
					     starts_with(entry->name, "OpBasicInfo") && path_is_csv(entry->name)))
			marked = entry->directory ? CAPTURE_SIMULATOR : CAPTURE_ONBOARD;
		has_output |= entry->directory && is_output_directory(entry->name);
		holds_captures |= child == CAPTURE_PYTORCH || child == CAPTURE_MINDSPORE ||
				  (child == named && child != CAPTURE_FILES);
	}
	/* People give the directory that collects their captures a name like PROF_runs, or leave a marker in it. */
	if (holds_captures && !has_output && marked != CAPTURE_MSPROF)
		return CAPTURE_FILES;
	return named != CAPTURE_FILES ? named : marked;
}

bool measure_file(struct data_file *file, struct notes *notes)
{
	struct stat status;
	if (stat(file->path, &status) != 0) {
		notes_add(notes, SEVERITY_ERROR, file->path, _("cannot be read: %s"), error_text(errno));
		return false;
	}
	if (!S_ISREG(status.st_mode)) {
		notes_add(notes, SEVERITY_ERROR, file->path, _("not a regular file"));
		return false;
	}
	file->bytes = status.st_size;
	file->changed_at = (int64_t)((uint64_t)status.st_mtim.tv_sec * 1000000000 + (uint64_t)status.st_mtim.tv_nsec);
	return true;
}

struct spot {
	const char *path;
	int depth;
	int64_t device;
};

static bool proves_parsing(const struct capture *capture, struct spot spot)
{
	const char *name = path_name(spot.path);
	if (capture->kind == CAPTURE_MSPROF)
		return spot.depth && list_has("mindstudio_profiler_output summary timeline", name);
	return spot.depth == 1 && strcmp(name, "ASCEND_PROFILER_OUTPUT") == 0;
}

static void gather(struct scanner *scanner, struct capture *capture, struct spot spot, const struct listing *listing);

static void gather_below(struct scanner *scanner, struct capture *capture, struct spot parent, const char *path)
{
	struct spot spot = { path, parent.depth + 1, device_of_directory(path_name(path)) };
	bool known = false;
	EACH(device, capture->devices)
		known |= device->id == spot.device;
	if (spot.device == NONE)
		spot.device = parent.device;
	else if (!known)
		VECTOR_PUSH(capture->devices, (struct device){ spot.device, NONE, false, intern(scanner->pool, path) });
	struct listing listing;
	if (listing_read(&listing, path, &capture->notes)) {
		/* Captures may share their output by a link; any other directory seen before is a loop or a repeat. */
		bool fresh = dictionary_add_new(&scanner->visited, &listing.identity, sizeof(listing.identity));
		if (fresh || proves_parsing(capture, spot))
			gather(scanner, capture, spot, &listing);
	} else {
		/* Calling it unparsed would send the user to parse again what may be there. */
		capture->parsed |= proves_parsing(capture, spot);
	}
	listing_free(&listing);
}

static void gather(struct scanner *scanner, struct capture *capture, struct spot spot, const struct listing *listing)
{
	EACH(entry, listing->entries) {
		char *path = path_join(spot.path, entry->name);
		struct data_file file;
		capture->parsed |= !entry->directory && proves_parsing(capture, spot);
		if (!entry->directory && data_file_recognise(&file, path, scanner->pool) &&
		    measure_file(&file, &capture->notes)) {
			file.device = spot.device == NONE ? file.device : spot.device;
			VECTOR_PUSH(capture->files, file);
		}
		bool leads_out = entry->link && !is_output_directory(entry->name) &&
				 !starts_with(entry->name, "PROF_") && device_of_directory(entry->name) == NONE;
		if (entry->directory && !leads_out &&
		    spot.depth < (capture_kind_is_opprof(capture->kind) ? KERNEL_DEPTH_LIMIT : CAPTURE_DEPTH_LIMIT) &&
		    !list_has(raw_directories, entry->name))
			gather_below(scanner, capture, spot, path);
		free(path);
	}
}

struct capture *gather_capture(struct scanner *scanner, enum capture_kind kind, const char *path,
			       const struct listing *listing)
{
	struct capture *capture = capture_new(kind, intern(scanner->pool, path));
	gather(scanner, capture, (struct spot){ path, 0, NONE }, listing);
	return capture;
}
