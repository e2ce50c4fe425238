/* One process's recording, or a set of loose files that belong together. It is immutable after the scan. */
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

enum status {
	STATUS_INVALID, /* the profiler did not stop */
	STATUS_UNPARSED, /* it holds only raw data */
	STATUS_VALID,
	STATUS_UNCHECKED, /* loose files have no markers to judge by */
};

/* A device_N directory. */
struct device {
	int64_t id, rank;
	bool stopped;
	const char *path;
};

struct capture {
	size_t index; /* its place in the survey */
	const char *path; /* its directory, or the one that its loose files lie in */
	const char *name; /* the path below the input's root, which is unique */
	const char *run; /* the name of the run that it belongs to, or NULL */
	enum capture_kind kind;
	enum family family;
	enum status status;
	bool stopped, parsed;
	bool cannot_be_parsed; /* it has only the raw data of an on-board run, which no tool exports */
	const char *label; /* what sets loose files apart from others in their directory */
	const char *invalid_parent; /* the invalid capture that loose files lie in, or NULL */
	struct digest_entry *digest; /* NULL unless it comes from a digest, below whose path its path then lies */
	const char *origin; /* HOST:PATH, if it comes from a digest */
	struct settings settings;
	VECTOR(struct device) devices;
	VECTOR(struct data_file) files; /* in the order of formats.def, once it has been examined */
	VECTOR(const char *) dumps; /* the directories of raw data that the simulator left, one for each launch */
	struct notes notes;
	void (*free_digest)(struct digest_entry *digest); /* whoever sets `digest` sets this too */
};

struct capture *capture_new(enum capture_kind kind, const char *path);
void capture_free(struct capture *capture);

/* Reads the markers among the files and devices found, and sets the identity and status. */
void capture_examine(struct capture *capture, struct text_pool *pool);

/* The first file of that kind that is not superseded, or NULL. */
const struct data_file *capture_file(const struct capture *capture, enum file_kind kind);

/* The profiler database under any of its names, or NULL. */
const struct data_file *capture_database(const struct capture *capture);

/* Whether it can be analysed without --force: it is valid, or is loose files. */
bool capture_is_usable(const struct capture *capture);

/* Whether the profiler wrote a step file, which is always small. */
bool capture_reports_steps(const struct capture *capture);

/* Whether it is the output of msprof-analyze, which covers many ranks. */
bool capture_is_cluster(const struct capture *capture);

/* Whether it has files of a job on GPUs, and none of a job on NPUs. */
bool capture_is_gpu(const struct capture *capture);

/* Whether some of them are of jobs, and all of those ran on GPUs. */
bool captures_are_on_gpus(const struct capture *const *captures, size_t count);

/* The rank that ran on that device, which may be NONE. */
int64_t capture_rank(const struct capture *capture, int64_t device);

/* Whether msopprof writes captures of that kind. */
bool capture_kind_is_opprof(enum capture_kind kind);

/*
 * The family that a mixture of two is taken as: a job before a single kernel, and either before the host.
 * FAMILY_COUNT stands for no family, and yields to any.
 */
enum family prevailing_family(enum family a, enum family b);

/* The names are untranslated, as exports and digests have them. The title is translated. */
const char *capture_kind_name(enum capture_kind kind);
const char *capture_kind_title(enum capture_kind kind);
const char *status_name(enum status status);
