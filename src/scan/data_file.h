/* Recognising a file, and what its name says about it. */
#pragma once

#include "read/format.h"

struct data_file {
	const char *path;
	enum file_kind kind;
	int64_t bytes;
	int64_t changed_at; /* ns since the epoch */
	bool superseded; /* another file of the capture holds the same data, and is read instead */

	/* These come from the name, and are NONE where it does not say. */
	int64_t rank, device, model, iteration, slice, exported_at;

	/* This is the rest of the name, such as "_old" in op_summary_old.csv. It is never NULL. */
	const char *label;
};

static inline const struct file_format *data_file_format(const struct data_file *file)
{
	return file_formats[file->kind];
}

/* Recognises a file by its name, and fills in all but its size and time. It is false if the name says nothing. */
bool data_file_recognise(struct data_file *file, const char *path, struct text_pool *pool);

/* Whether a recognised file has just the name that a profiler gives it, so that its content needs no look. */
bool data_file_has_standard_name(const struct data_file *file);

/* Whether a file of that name is worth a look for the output of other tools. */
bool data_file_may_be_foreign(const char *name);

/* Recognises the output of other tools by its first bytes. */
bool data_file_recognise_start(struct data_file *file, const struct reading *reading);

/* Recognises a renamed CSV file by its header, unless other tables have such columns too. */
bool data_file_recognise_table(struct data_file *file, const struct reading *reading);

/* Recognises a file that the user named, and lets its content decide where its name does not. */
bool data_file_recognise_content(struct data_file *file, struct reading *reading);

bool data_file_is_csv(const struct data_file *file);

/* Whether it is a table that msprof wrote with --summary-format=json. */
bool data_file_is_json_table(const struct data_file *file);
