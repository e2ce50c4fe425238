/* From a rank's number within a group to its global rank. */
#pragma once

#include "base/dictionary.h"
#include "scan/capture.h"

/* What the captures have shown of groups that the metadata does not list. Starts zeroed. */
struct roster {
	struct dictionary places, shifted;
	VECTOR(int64_t) ranks;
};

/* `group` tells groups apart: a communicator's hash, or the digits in a call's name. */
void roster_learn(struct roster *roster, uint64_t group, int64_t place, int64_t rank);
/* By `listed` if there is one, else as learnt; in a group whose known places are all global, so are the rest. Or NONE.
 */
int64_t roster_rank(const struct roster *roster, const struct communicator *listed, uint64_t group, int64_t place);
void roster_free(struct roster *roster);
