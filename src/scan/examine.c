/* Reads a capture's markers, and from them sets its identity and status. */
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/path.h"
#include "base/text.h"
#include "scan/capture.h"
#include "scan/choose_files.h"

typedef void settings_reader(struct reading *reading, struct settings *settings);

static void read_if_present(struct capture *capture, struct text_pool *pool, const char *path, settings_reader *read,
			    struct settings *settings)
{
	struct reading reading = { .path = path, .pool = pool, .notes = &capture->notes };
	if (access(path, F_OK) == 0)
		read(&reading, settings);
}

static void examine_devices(struct capture *capture, struct text_pool *pool)
{
	struct settings *settings = &capture->settings;
	EACH(device, capture->devices) {
		struct settings own = settings_unknown();
		char *info = format_text("%s/info.json.%" PRId64, device->path, device->id);
		char *end = format_text("%s/end_info.%" PRId64, device->path, device->id);
		char *sample = path_join(device->path, "sample.json");
		read_if_present(capture, pool, info, read_device_info, &own);
		if (capture->kind == CAPTURE_MSPROF && !settings->level)
			read_if_present(capture, pool, sample, read_sample_json, settings);
		device->stopped = access(end, F_OK) == 0;
		device->rank = own.rank;
		settings->host = settings->host ? settings->host : own.host;
		settings->cube_cores = MAX(settings->cube_cores, own.cube_cores);
		settings->vector_cores = MAX(settings->vector_cores, own.vector_cores);
		settings->clock_mhz = MAX(settings->clock_mhz, own.clock_mhz);
		if (capture->kind == CAPTURE_MSPROF && own.rank != NONE &&
		    (settings->rank == NONE || own.rank < settings->rank))
			settings->rank = own.rank;
		free(info);
		free(end);
		free(sample);
	}
	if (capture->devices.count == 1 && settings->device == NONE)
		settings->device = capture->devices.items[0].id;
}

/* <worker>_<pid>_<time>_ascend_pt, where the worker is the host unless the user chose a name. */
static const char *host_in_name(const char *name, struct text_pool *pool)
{
	const char *end = strstr(name, "_ascend_");
	for (int part = 0; part < 2 && end; part++) {
		const char *digits = end;
		while (digits > name && digits[-1] >= '0' && digits[-1] <= '9')
			digits--;
		end = end - digits >= (part ? 1 : 14) && digits > name + 1 && digits[-1] == '_' ? digits - 1 : NULL;
	}
	return end ? intern_bytes(pool, name, (size_t)(end - name)) : NULL;
}

static void examine_markers(struct capture *capture, struct text_pool *pool)
{
	static const struct {
		enum file_kind kind;
		settings_reader *read;
	} markers[] = { { FILE_KINETO, read_kineto_identity },
			{ FILE_PROFILER_INFO, read_profiler_info },
			{ FILE_PROFILER_METADATA, read_profiler_metadata } };
	struct settings *settings = &capture->settings;
	EACH(file, capture->files)
		if (!file->superseded && settings->rank == NONE)
			settings->rank = file->rank;
	for (size_t i = 0; i < COUNT_OF(markers); i++) {
		const struct data_file *file = capture_file(capture, markers[i].kind);
		if (file)
			markers[i].read(&(struct reading){ file->path, .pool = pool, .notes = &capture->notes },
					settings);
	}
	if (capture->kind == CAPTURE_PYTORCH && settings->mindspore && !ends_with(capture->path, "_ascend_pt"))
		capture->kind = CAPTURE_MINDSPORE;
}

/* Its faults get their notes when its records are read. */
static void examine_database(struct capture *capture, struct text_pool *pool)
{
	const struct data_file *database = capture_database(capture);
	if (database && !capture->devices.count && !capture_file(capture, FILE_STEP_CSV))
		read_db_identity(&(struct reading){ database->path, .pool = pool }, &capture->settings);
}

static bool was_stopped(const struct capture *capture)
{
	if (capture->kind == CAPTURE_MSPROF) {
		EACH(device, capture->devices)
			if (!device->stopped)
				return false;
		return capture->devices.count > 0;
	}
	EACH(file, capture->files)
		if (file->kind == FILE_PROFILER_INFO && !*file->label &&
		    !strchr(path_below(file->path, capture->path), '/'))
			return true;
	return false;
}

/* OPPROF_* is the name of both kinds, and only the files tell them apart. */
static void examine_family(struct capture *capture)
{
	bool kernel = capture->kind == CAPTURE_SIMULATOR || capture->kind == CAPTURE_ONBOARD;
	enum family least = FAMILY_COUNT;
	EACH(file, capture->files) {
		least = MIN(least, file_kind_family(file->kind));
		capture->parsed |= kernel && file_kind_family(file->kind) == FAMILY_KERNEL;
		if (kernel && strstr(path_below(file->path, capture->path), "simulator/"))
			capture->kind = CAPTURE_SIMULATOR;
	}
	capture->family = kernel						  ? FAMILY_KERNEL :
			  capture->kind != CAPTURE_FILES || least == FAMILY_COUNT ? FAMILY_JOB :
										    least;
}

void capture_examine(struct capture *capture, struct text_pool *pool)
{
	choose_files(capture);
	examine_family(capture);
	examine_markers(capture, pool);
	examine_devices(capture, pool);
	examine_database(capture, pool);
	if (capture_is_gpu(capture) && capture->files.items[0].kind >= FILE_NSIGHT_API_SUMS)
		notes_add(&capture->notes, SEVERITY_INFO, capture->files.items[0].path,
			  _("has totals of CUDA calls or copies only, for the views host-api and csv. For kernels, "
			    "run: nsys stats -r cuda_gpu_trace -f csv -o . REPORT"));
	char *real = *path_name(capture->path) == '.' ? realpath(capture->path, NULL) : NULL;
	if (!capture->settings.host)
		capture->settings.host = host_in_name(path_name(real ? real : capture->path), pool);
	free(real);
	capture->stopped = capture->family == FAMILY_KERNEL || was_stopped(capture);
	capture->parsed |= capture->kind == CAPTURE_MSPROF && capture_file(capture, FILE_MSPROF_DB);
	if (capture->kind == CAPTURE_FILES)
		capture->status = STATUS_UNCHECKED;
	else
		capture->status = !capture->stopped ? STATUS_INVALID :
				  !capture->parsed  ? STATUS_UNPARSED :
						      STATUS_VALID;
}
