/* Builds a rank's graph from its host's threads, the task queue, the streams and their events. */
#pragma once

#include "analysis/replay/draft.h"

/* `host` is the capture's spans. Unless it returns HOST_USED, the draft is as it was. */
enum host_lack build_host_tier(struct rank_draft *rank, const struct records *host, struct text_pool *pool);
