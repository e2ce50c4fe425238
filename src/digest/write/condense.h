/* One capture reduced to the records that its digest holds. */
#pragma once

#include "model/dataset.h"
#include "scan/digest_format.h"

/* Sets one for each of digest_kinds. The caller releases them. */
void condense_capture(struct records *parts[DIGEST_KIND_COUNT], struct dataset *dataset, const struct capture *capture);
