#include "scan/capture.h"

#include "scan/digest_file.h"

struct capture *capture_new(enum capture_kind kind, const char *path)
{
	struct capture *capture = allocate(1, sizeof(*capture));
	*capture = (struct capture){ .path = path, .kind = kind, .label = "", .settings = settings_unknown() };
	return capture;
}

void capture_free(struct capture *capture)
{
	digest_entry_free(capture->digest);
	notes_free(&capture->notes);
	free(capture->devices.items);
	free(capture->files.items);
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
	const struct data_file *file = capture_file(capture, FILE_PYTORCH_DB);
	file = file ? file : capture_file(capture, FILE_MINDSPORE_DB);
	return file ? file : capture_file(capture, FILE_MSPROF_DB);
}

bool capture_reports_steps(const struct capture *capture)
{
	return capture_file(capture, FILE_STEP_CSV) || capture_file(capture, FILE_ANALYSIS_DB);
}

bool capture_is_cluster(const struct capture *capture)
{
	return capture->kind == CAPTURE_FILES && !capture_reports_steps(capture) &&
	       !capture_file(capture, FILE_KERNEL_DETAILS) &&
	       (capture_file(capture, FILE_CLUSTER_STEP_CSV) || capture_file(capture, FILE_CLUSTER_DB) ||
		capture_file(capture, FILE_CLUSTER_COMMUNICATION) || capture_file(capture, FILE_CLUSTER_MATRIX));
}

bool capture_is_gpu(const struct capture *capture)
{
	return capture->files.count && file_kind_is_gpu(capture->files.items[0].kind);
}

int64_t capture_rank(const struct capture *capture, int64_t device)
{
	if (capture->kind == CAPTURE_MSPROF && device != NONE)
		EACH(known, capture->devices)
			if (known->id == device)
				return known->rank;
	return capture->settings.rank;
}

const char *capture_kind_name(enum capture_kind kind)
{
	static const char *const names[] = { "pytorch",	      "mindspore",   "msprof",
					     N_("simulator"), N_("onboard"), N_("files") };
	return names[kind];
}

const char *capture_kind_title(enum capture_kind kind)
{
	static const char *const titles[] = { "PyTorch",       "MindSpore",    "msprof",
					      N_("simulator"), N_("on-board"), N_("loose files") };
	return _(titles[kind]);
}

const char *status_name(enum status status)
{
	static const char *const names[] = { N_("invalid"), N_("unparsed"), N_("valid"), N_("unchecked") };
	return names[status];
}
