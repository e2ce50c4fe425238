/* Where each kind of record comes from, best source first. */
#pragma once

#include "records/kernels.h"
#include "scan/capture.h"

struct source {
	enum record_kind gives;
	enum file_kind file;
	enum read_result (*read)(struct reading *reading);
	bool (*reread)(struct reading *reading, const struct kernel *kernel, field_sink *sink, void *context);

	/* In place of a file. */
	enum record_kind from;
	enum read_result (*derive)(struct reading *reading, const struct records *from);
};

extern const struct source sources[];
extern const size_t source_count;

/* The kind that the capture's files answer with: only a digest holds summaries. */
enum record_kind kind_held(const struct capture *capture, enum record_kind kind);

/* The bytes of the files that such records will come from. For derived ones, `*kind` becomes the kind read. */
int64_t source_bytes(const struct capture *capture, enum record_kind *kind);
int64_t source_size(const struct capture *capture, enum record_kind kind);
