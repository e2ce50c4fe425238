/* A capture's calls, with what their keys need beyond the kernel table. */
#pragma once

#include "model/selection.h"
#include "records/attribution.h"

/* These are flags. */
enum call_need {
	NEEDS_RANGES = 1 << 0,
	NEEDS_PARTS = 1 << 1, /* each call's pass and part, which a digest has too */
	NEEDS_ATTRIBUTIONS = 1 << 2, /* all that is known of each call's place in the model */
	NEEDS_NO_HOST = 1 << 3, /* parts and attributions are to be inferred, so that no trace is read */
};

struct call_source {
	const struct capture *capture;
	const struct records *records;

	/* Each is NULL unless it was needed, and the capture has it. */
	const char **ranges; /* of each kernel */
	struct records *attributions;

	/* While a group stands in for its calls, this is their attribution. */
	const struct attribution *group_attribution;
};

/* `needs` are flags of enum call_need. The source borrows the records, and the caller closes it. */
struct call_source call_source_open(const struct selection *selection, const struct capture *capture,
				    const struct records *records, unsigned needs);
void call_source_close(struct call_source *source);

/* NULL if the source has none. */
const struct attribution *attribution_of(const struct call_source *source, const struct kernel *call);
