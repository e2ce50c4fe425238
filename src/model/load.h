/* Reads one kind of record from a capture's best source for it. */
#pragma once

#include "model/dataset.h"

/* The caller releases the records, which are never NULL. `progress` grows by the bytes read. */
struct records *load_records(struct dataset *dataset, const struct capture *capture, enum record_kind kind,
			     const struct job *job, atomic_llong *progress);
