/* Where a capture's records come from: its files, best first, or else other records. */
#pragma once

#include "model/derive.h"
#include "records/kernels.h"
#include "scan/capture.h"

/* The formats among a capture's files that give one kind of record, best first. */
struct file_sources {
	enum file_kind items[FILE_KIND_COUNT];
	size_t count;
};

/* How records are worked out from others, when no file gives them. */
struct derived_source {
	enum record_kind from;
	enum record_kind helped_by; /* other records that are used where the capture has them, or RECORDS_NONE */
	enum read_result (*derive)(struct reading *reading, const struct derivation *derivation);
};

void find_file_sources(struct file_sources *sources, const struct capture *capture, enum record_kind kind);

/* Returns NULL if that kind cannot be derived. */
const struct derived_source *derived_source_of(enum record_kind kind);

/* The kind that the capture's files answer with, since only a digest holds summaries. */
enum record_kind kind_held(const struct capture *capture, enum record_kind kind);

/* The bytes of the files that such records will come from. For derived records, `*kind` becomes the kind read. */
int64_t source_bytes(const struct capture *capture, enum record_kind *kind);

/* The bytes of the files that such records will come from. */
int64_t source_size(const struct capture *capture, enum record_kind kind);
