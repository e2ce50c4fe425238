/* Reads a capture's markers, and from them sets its identity and status. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/path.h"
#include "base/text.h"
#include "scan/capture.h"
#include "scan/choose_files.h"
#include "scan/listing.h"

typedef void settings_reader(struct reading *reading, struct settings *settings);

static void read_if_present(struct capture *capture, struct text_pool *pool, const char *path, settings_reader *read,
			    struct settings *settings)
{
	struct reading reading = { .path = path, .pool = pool, .notes = &capture->notes };
	if (access(path, F_OK) == 0)
		read(&reading, settings);
}

/* Adds what one device's info.json says to the capture's settings. An msprof capture takes its lowest rank. */
static void merge_device_info(struct capture *capture, const struct settings *info)
{
	struct settings *settings = &capture->settings;
	if (!settings->host)
		settings->host = info->host;

	settings->cube_cores = MAX(settings->cube_cores, info->cube_cores);
	settings->vector_cores = MAX(settings->vector_cores, info->vector_cores);
	settings->clock_mhz = MAX(settings->clock_mhz, info->clock_mhz);

	bool lowest_rank = info->rank != NONE && (settings->rank == NONE || info->rank < settings->rank);
	if (capture->kind == CAPTURE_MSPROF && lowest_rank)
		settings->rank = info->rank;
}

static void examine_device(struct capture *capture, struct device *device, struct text_pool *pool)
{
	struct settings info = settings_unknown();
	char *info_path = format_text("%s/info.json.%" PRId64, device->path, device->id);
	read_if_present(capture, pool, info_path, read_device_info, &info);
	free(info_path);

	if (capture->kind == CAPTURE_MSPROF && !capture->settings.level) {
		char *sample_path = path_join(device->path, "sample.json");
		read_if_present(capture, pool, sample_path, read_sample_json, &capture->settings);
		free(sample_path);
	}

	char *end_path = format_text("%s/end_info.%" PRId64, device->path, device->id);
	device->stopped = access(end_path, F_OK) == 0;
	free(end_path);

	device->rank = info.rank;
	merge_device_info(capture, &info);
}

static void examine_devices(struct capture *capture, struct text_pool *pool)
{
	EACH(device, capture->devices)
		examine_device(capture, device, pool);

	if (capture->devices.count == 1 && capture->settings.device == NONE)
		capture->settings.device = capture->devices.items[0].id;
}

/* Where "_NUMBER" starts, if the text from `name` to `end` is a word followed by that. Otherwise it is NULL. */
static const char *before_number(const char *name, const char *end, ptrdiff_t least_digits)
{
	const char *digits = end;
	while (digits > name && digits[-1] >= '0' && digits[-1] <= '9')
		digits--;

	if (end - digits < least_digits || digits <= name + 1 || digits[-1] != '_')
		return NULL;
	return digits - 1;
}

/* The name is <worker>_<pid>_<time>_ascend_pt, where the worker is the host unless the user chose another word. */
static const char *host_in_name(const char *name, struct text_pool *pool)
{
	enum { TIME_DIGITS = 14 };

	const char *suffix = strstr(name, "_ascend_");
	const char *time = suffix ? before_number(name, suffix, TIME_DIGITS) : NULL;
	const char *pid = time ? before_number(name, time, 1) : NULL;
	return pid ? intern_bytes(pool, name, (size_t)(pid - name)) : NULL;
}

static void examine_name(struct capture *capture, struct text_pool *pool)
{
	if (capture->settings.host)
		return;

	/* "." and ".." hide the directory's name. */
	char *real = *path_name(capture->path) == '.' ? realpath(capture->path, NULL) : NULL;
	capture->settings.host = host_in_name(path_name(real ? real : capture->path), pool);
	free(real);
}

static void examine_markers(struct capture *capture, struct text_pool *pool)
{
	struct settings *settings = &capture->settings;
	EACH(file, capture->files)
		if (!file->superseded && settings->rank == NONE)
			settings->rank = file->rank;

	EACH(file, capture->files) {
		settings_reader *read_settings = data_file_format(file)->read_settings;
		if (!read_settings || file != capture_file(capture, file->kind))
			continue;

		struct reading reading = { .path = file->path, .pool = pool, .notes = &capture->notes };
		read_settings(&reading, settings);
	}

	if (capture->kind == CAPTURE_PYTORCH && settings->mindspore && !ends_with(capture->path, "_ascend_pt"))
		capture->kind = CAPTURE_MINDSPORE;
}

static int64_t big_endian(const unsigned char *bytes, size_t length)
{
	int64_t value = 0;
	for (size_t i = 0; i < length; i++)
		value = value * (UINT8_MAX + 1) + bytes[i];

	return value;
}

/* The size that an SQLite file's header gives it, or 0 if it gives none. */
static int64_t stated_database_bytes(const char *path)
{
	enum { PAGE_SIZE_AT = 16, CHANGES_AT = 24, PAGES_AT = 28, VALID_FOR_AT = 92, LARGEST_PAGE = 65536 };

	unsigned char header[100];
	FILE *file = fopen(path, "rbe");
	if (!file)
		return 0;

	bool whole = fread(header, sizeof(header), 1, file) == 1;
	fclose(file);
	if (!whole || memcmp(header, "SQLite format 3", PAGE_SIZE_AT) != 0)
		return 0;
	if (big_endian(header + CHANGES_AT, 4) != big_endian(header + VALID_FOR_AT, 4))
		return 0;

	int64_t page_size = big_endian(header + PAGE_SIZE_AT, 2);
	return (page_size == 1 ? LARGEST_PAGE : page_size) * big_endian(header + PAGES_AT, 4);
}

static void note_cut_databases(struct capture *capture)
{
	EACH(file, capture->files) {
		if (file->superseded || !file->bytes || !ends_with(file->path, ".db"))
			continue;

		int64_t stated = stated_database_bytes(file->path);
		if (file->bytes < stated)
			notes_add(&capture->notes, SEVERITY_WARNING, file->path,
				  _("cut short: it has %" PRId64 " of its %" PRId64 " bytes. Copy it again"),
				  file->bytes, stated);
	}
}

/* msprof copies each device's JSON table under one name, with no column for the device. */
static void note_json_tables(struct capture *capture)
{
	if (capture->devices.count < 2)
		return;

	EACH(file, capture->files)
		if (!file->superseded && file->device == NONE && data_file_is_json_table(file))
			notes_add(&capture->notes, SEVERITY_WARNING, file->path,
				  _("a table in JSON has only one of the devices; export again without "
				    "--summary-format=json"));
}

static void examine_database(struct capture *capture, struct text_pool *pool)
{
	const struct data_file *database = capture_database(capture);
	if (!database || capture->devices.count || capture_file(capture, FILE_STEP_CSV))
		return;

	/* The database's faults get their notes when its records are read. */
	struct reading reading = { .path = database->path, .pool = pool };
	read_db_identity(&reading, &capture->settings);
}

static bool holds_file_like(const char *directory, const char *part)
{
	struct listing listing;
	listing_read(&listing, directory, NULL);

	bool found = false;
	EACH(entry, listing.entries)
		if (strstr(entry->name, part))
			found = true;

	listing_free(&listing);
	return found;
}

/* OPPROF_* is the name of both simulated and on-board captures, and only the files tell them apart. */
static void examine_opprof_files(struct capture *capture)
{
	EACH(file, capture->files) {
		if (data_file_format(file)->family == FAMILY_KERNEL)
			capture->parsed = true;
		if (strstr(path_below(file->path, capture->path), "simulator/"))
			capture->kind = CAPTURE_SIMULATOR;
	}

	if (capture->parsed || !capture->dumps.count)
		return;

	if (holds_file_like(capture->dumps.items[0], ".dump"))
		capture->kind = CAPTURE_SIMULATOR;
	else
		capture->cannot_be_parsed = holds_file_like(capture->dumps.items[0], "DeviceProf");
}

static enum family find_family(const struct capture *capture)
{
	if (capture_kind_is_opprof(capture->kind))
		return FAMILY_KERNEL;
	if (capture->kind != CAPTURE_FILES)
		return FAMILY_JOB;

	enum family family = FAMILY_COUNT;
	EACH(file, capture->files)
		family = prevailing_family(family, data_file_format(file)->family);

	return family == FAMILY_COUNT ? FAMILY_JOB : family;
}

static void note_missing_gpu_kernels(struct capture *capture)
{
	if (!capture_is_gpu(capture))
		return;

	EACH(file, capture->files)
		if (data_file_format(file)->readers[RECORDS_KERNELS].read)
			return;

	notes_add(&capture->notes, SEVERITY_INFO, capture->files.items[0].path,
		  _("has totals of CUDA calls or copies only, for the views host-api and csv. For kernels, "
		    "run: nsys stats -r cuda_gpu_trace -f csv -o . REPORT"));
}

static bool all_devices_stopped(const struct capture *capture)
{
	EACH(device, capture->devices)
		if (!device->stopped)
			return false;

	return capture->devices.count > 0;
}

/* A framework's profiler writes profiler_info.json at the top of the capture when it stops. */
static bool has_stop_marker(const struct capture *capture)
{
	EACH(file, capture->files) {
		if (file->kind != FILE_PROFILER_INFO || *file->label)
			continue;

		if (!strchr(path_below(file->path, capture->path), '/'))
			return true;
	}

	return false;
}

static bool was_stopped(const struct capture *capture)
{
	if (capture->family == FAMILY_KERNEL)
		return true;

	return capture->kind == CAPTURE_MSPROF ? all_devices_stopped(capture) : has_stop_marker(capture);
}

static enum status find_status(const struct capture *capture)
{
	if (capture->kind == CAPTURE_FILES)
		return STATUS_UNCHECKED;
	if (!capture->stopped)
		return STATUS_INVALID;

	return capture->parsed ? STATUS_VALID : STATUS_UNPARSED;
}

void capture_examine(struct capture *capture, struct text_pool *pool)
{
	choose_files(capture);
	if (capture_kind_is_opprof(capture->kind))
		examine_opprof_files(capture);
	capture->family = find_family(capture);

	examine_markers(capture, pool);
	examine_devices(capture, pool);
	examine_database(capture, pool);
	examine_name(capture, pool);
	note_cut_databases(capture);
	note_json_tables(capture);
	note_missing_gpu_kernels(capture);

	if (capture->kind == CAPTURE_MSPROF && capture_file(capture, FILE_MSPROF_DB))
		capture->parsed = true;
	capture->stopped = was_stopped(capture);
	capture->status = find_status(capture);
}
