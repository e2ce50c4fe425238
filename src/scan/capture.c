#include "scan/capture.h"

static const struct {
	const char *name, *title;
} capture_kinds[CAPTURE_KIND_COUNT] = {
	[CAPTURE_PYTORCH] = { .name = "pytorch", .title = "PyTorch" },
	[CAPTURE_MINDSPORE] = { .name = "mindspore", .title = "MindSpore" },
	[CAPTURE_MSPROF] = { .name = "msprof", .title = "msprof" },
	[CAPTURE_SIMULATOR] = { .name = N_("simulator"), .title = N_("simulator") },
	[CAPTURE_ONBOARD] = { .name = N_("onboard"), .title = N_("on-board") },
	[CAPTURE_FILES] = { .name = N_("files"), .title = N_("loose files") },
};

struct capture *capture_new(enum capture_kind kind, const char *path)
{
	struct capture *capture = allocate(1, sizeof(*capture));
	*capture = (struct capture){ .path = path, .kind = kind, .label = "", .settings = settings_unknown() };
	return capture;
}

void capture_free(struct capture *capture)
{
	if (capture->free_digest)
		capture->free_digest(capture->digest);

	notes_free(&capture->notes);
	free(capture->devices.items);
	free(capture->files.items);
	free(capture->dumps.items);
	free(capture);
}

const struct data_file *capture_file(const struct capture *capture, enum file_kind kind)
{
	EACH(file, capture->files)
		if (file->kind == kind && !file->superseded)
			return file;

	return NULL;
}

const struct data_file *capture_database(const struct capture *capture)
{
	EACH(file, capture->files)
		if (data_file_format(file)->profiler_database && !file->superseded)
			return file;

	return NULL;
}

bool capture_is_usable(const struct capture *capture)
{
	return capture->status == STATUS_VALID || capture->status == STATUS_UNCHECKED;
}

bool capture_reports_steps(const struct capture *capture)
{
	EACH(file, capture->files)
		if (data_file_format(file)->reports_steps && !file->superseded)
			return true;

	return false;
}

bool capture_is_cluster(const struct capture *capture)
{
	if (capture->kind != CAPTURE_FILES)
		return false;

	/* A rank's files prevail over cluster output that lies beside them. */
	if (capture_reports_steps(capture) || capture_file(capture, FILE_KERNEL_DETAILS))
		return false;

	EACH(file, capture->files)
		if (data_file_format(file)->cluster_output && !file->superseded)
			return true;

	return false;
}

bool capture_is_gpu(const struct capture *capture)
{
	bool gpu = false;
	EACH(file, capture->files) {
		const struct file_format *format = data_file_format(file);
		if (format->gpu)
			gpu = true;
		else if (format->family == FAMILY_JOB)
			return false;
	}

	return gpu;
}

bool captures_are_on_gpus(const struct capture *const *captures, size_t count)
{
	bool has_gpus = false;
	for (size_t i = 0; i < count; i++) {
		if (capture_is_gpu(captures[i]))
			has_gpus = true;
		else if (captures[i]->family == FAMILY_JOB)
			return false;
	}

	return has_gpus;
}

int64_t capture_rank(const struct capture *capture, int64_t device)
{
	/* Only msprof records several ranks in one capture. */
	if (capture->kind != CAPTURE_MSPROF || device == NONE)
		return capture->settings.rank;

	EACH(known, capture->devices)
		if (known->id == device)
			return known->rank;

	return capture->settings.rank;
}

bool capture_kind_is_opprof(enum capture_kind kind)
{
	return kind == CAPTURE_SIMULATOR || kind == CAPTURE_ONBOARD;
}

enum family prevailing_family(enum family a, enum family b)
{
	if (a == FAMILY_JOB || b == FAMILY_JOB)
		return FAMILY_JOB;
	if (a == FAMILY_KERNEL || b == FAMILY_KERNEL)
		return FAMILY_KERNEL;

	return a == FAMILY_COUNT ? b : a;
}

const char *capture_kind_name(enum capture_kind kind)
{
	return capture_kinds[kind].name;
}

const char *capture_kind_title(enum capture_kind kind)
{
	return _(capture_kinds[kind].title);
}

const char *status_name(enum status status)
{
	static const char *const names[] = {
		[STATUS_INVALID] = N_("invalid"),
		[STATUS_UNPARSED] = N_("unparsed"),
		[STATUS_VALID] = N_("valid"),
		[STATUS_UNCHECKED] = N_("unchecked"),
	};

	return names[status];
}
