#include "scan/recognise.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/number.h"
#include "base/path.h"
#include "base/text.h"
#include "read/opprof/opprof.h"
#include "records/kernels.h"
#include "scan/choose_files.h"

int64_t device_of_directory(const char *name)
{
	if (!starts_with(name, "device_"))
		return NONE;

	const char *digits = name + strlen("device_");
	bool only_digits = !digits[strspn(digits, "0123456789")];

	int64_t id;
	if (!only_digits || !parse_integer(digits, &id))
		return NONE;
	return wide_id(small_id(id));
}

static enum capture_kind kind_by_name(const char *name)
{
	if (ends_with(name, "_ascend_pt"))
		return CAPTURE_PYTORCH;
	if (ends_with(name, "_ascend_ms"))
		return CAPTURE_MINDSPORE;
	if (starts_with(name, "OPPROF_"))
		return CAPTURE_ONBOARD;
	if (starts_with(name, "PROF_"))
		return CAPTURE_MSPROF;

	return CAPTURE_FILES;
}

/* Whether the directory `name` in `path` is a device_N that msprof wrote. */
static bool has_device_marker(const char *path, const char *name)
{
	static const char *const markers[] = { "start_info", "info.json" };

	int64_t id = device_of_directory(name);
	if (id == NONE)
		return false;

	bool found = false;
	for (size_t i = 0; !found && i < COUNT_OF(markers); i++) {
		char *marker = format_text("%s/%s/%s.%" PRId64, path, name, markers[i], id);
		found = access(marker, F_OK) == 0;
		free(marker);
	}

	return found;
}

/* Other projects have directories named simulator too, so its contents decide. */
static bool is_simulator_output(const char *path, const char *name)
{
	if (!text_equal(name, "simulator"))
		return false;

	char *directory = path_join(path, name);
	struct listing listing;
	listing_read(&listing, directory, NULL);
	free(directory);

	bool found = false;
	EACH(entry, listing.entries)
		if (is_core_name(entry->name) || text_equal(entry->name, "visualize_data.bin"))
			found = true;

	listing_free(&listing);
	return found;
}

static bool is_profiler_info(const struct directory_entry *entry)
{
	return !entry->directory && starts_with(entry->name, "profiler_info") && ends_with(entry->name, ".json");
}

/* The kind of capture that an entry of `path` shows it to be, if that is one of msprof's or msopprof's. */
static enum capture_kind kind_by_entry(const char *path, const struct directory_entry *entry)
{
	if (entry->directory && has_device_marker(path, entry->name))
		return CAPTURE_MSPROF;
	if (entry->directory && is_simulator_output(path, entry->name))
		return CAPTURE_SIMULATOR;
	if (!entry->directory && starts_with(entry->name, "OpBasicInfo") && path_is_csv(entry->name))
		return CAPTURE_ONBOARD;

	return CAPTURE_FILES;
}

/* A framework's marker outweighs any other. Among the rest, the first decides. */
static enum capture_kind kind_by_markers(const char *path, const struct listing *listing)
{
	enum capture_kind kind = CAPTURE_FILES;
	EACH(entry, listing->entries) {
		if (is_profiler_info(entry))
			return CAPTURE_PYTORCH;
		if (kind == CAPTURE_FILES)
			kind = kind_by_entry(path, entry);
	}

	return kind;
}

/* Whether it has no output directory, but has captures that could not be part of one of the kind it is named as. */
static bool collects_captures(const struct listing *listing, enum capture_kind named)
{
	bool holds_captures = false;
	EACH(entry, listing->entries) {
		if (!entry->directory)
			continue;
		if (is_output_directory(entry->name))
			return false;

		enum capture_kind child = kind_by_name(entry->name);
		bool framework = child == CAPTURE_PYTORCH || child == CAPTURE_MINDSPORE;
		if (framework || (child == named && child != CAPTURE_FILES))
			holds_captures = true;
	}

	return holds_captures;
}

enum capture_kind recognise_directory(const char *path, const char *name, const struct listing *listing)
{
	enum capture_kind named = kind_by_name(name);
	enum capture_kind marked = kind_by_markers(path, listing);

	/* People give the directory that collects their captures a name like PROF_runs, or leave a marker in it. */
	if (marked != CAPTURE_MSPROF && collects_captures(listing, named))
		return CAPTURE_FILES;

	return named != CAPTURE_FILES ? named : marked;
}
