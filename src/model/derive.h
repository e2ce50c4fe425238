/* Records that a capture has no file for, worked out from others that it has. */
#pragma once

#include "read/reading.h"
#include "scan/capture.h"

struct derivation {
	const struct capture *capture;
	const struct records *from;
	const struct records *help; /* those that derived_source.helped_by names, or NULL */
};

enum read_result derive_steps(struct reading *reading, const struct derivation *derivation);
enum read_result derive_collectives(struct reading *reading, const struct derivation *derivation);

/* The links have no steps, since exchanges have none. */
enum read_result derive_links(struct reading *reading, const struct derivation *derivation);

enum read_result derive_api_totals(struct reading *reading, const struct derivation *derivation);
enum read_result derive_attributions(struct reading *reading, const struct derivation *derivation);

/* Adds an iteration, with no phase yet, for each step of the kernels in these records. */
void split_iterations(struct records *records);
