/* Reads one kind of record from a capture's best source for it. */
#pragma once

#include "model/dataset.h"

/* The caller releases the records, which are never NULL. `progress` grows by the bytes read. */
struct records *load_records(struct dataset *dataset, const struct capture *capture, enum record_kind kind,
			     const struct job *job, atomic_llong *progress);

/* Finds the captures of the input, those in digests included. `job` may be NULL. */
void survey_run(struct survey *survey, const struct survey_request *request, struct text_pool *pool,
		const struct job *job);
