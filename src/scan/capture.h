/* One process's recording, or a set of loose files that belong together. Immutable after the scan. */
#pragma once

#include "base/buffer.h"
#include "read/shared/settings.h"
#include "scan/data_file.h"

enum capture_kind {
	CAPTURE_PYTORCH,
	CAPTURE_MINDSPORE,
	CAPTURE_MSPROF,
	CAPTURE_SIMULATOR,
	CAPTURE_ONBOARD,
	CAPTURE_FILES,
	CAPTURE_KIND_COUNT
};
enum status { STATUS_INVALID, STATUS_UNPARSED, STATUS_VALID, STATUS_UNCHECKED };

/* A device_N directory. */
struct device {
	int64_t id, rank;
	bool stopped;
	const char *path;
};

struct capture {
	size_t index; /* in the survey */
	const char *path; /* its directory; for loose files, theirs */
	const char *name; /* the path below the input's root; unique */
	enum capture_kind kind;
	enum family family;
	enum status status;
	bool stopped, parsed;
	const char *label; /* of loose files: what sets them apart from others in their directory */
	const char *invalid_parent; /* of loose files: the invalid capture that they lie in */
	struct digest_entry *digest; /* NULL unless it comes from one. Its path then lies below the digest's */
	const char *origin; /* of one from a digest: HOST:PATH */
	struct settings settings;
	VECTOR(struct device) devices;
	VECTOR(struct data_file) files;
	struct notes notes;
};

struct capture *capture_new(enum capture_kind kind, const char *path);
void capture_free(struct capture *capture);

/* The first file of that kind that is not superseded, or NULL. */
const struct data_file *capture_file(const struct capture *capture, enum file_kind kind);

/* The profiler database under any of its names, or NULL. */
const struct data_file *capture_database(const struct capture *capture);

/* Whether the profiler wrote a step file, which is always small. */
bool capture_reports_steps(const struct capture *capture);

/* Whether it is the output of msprof-analyze, which covers many ranks. */
bool capture_is_cluster(const struct capture *capture);

bool capture_is_gpu(const struct capture *capture);
/* `device` may be NONE. */
int64_t capture_rank(const struct capture *capture, int64_t device);

/* Reads the markers among the files and devices found, and sets the identity and status. */
void capture_examine(struct capture *capture, struct text_pool *pool);

const char *capture_kind_name(enum capture_kind kind);
const char *capture_kind_title(enum capture_kind kind);
const char *status_name(enum status status);
