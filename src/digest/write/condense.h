/* Reduces one capture to the records that its digest holds. */
#pragma once

#include "digest/format.h"
#include "model/dataset.h"

/* Sets the records of each of the digest_parts. The caller releases them. */
void condense_capture(struct records *parts[DIGEST_PART_COUNT], struct dataset *dataset, const struct capture *capture);
