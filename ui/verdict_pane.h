/* The verdict view as a headline, its shares and its reasons, with the largest findings below. */
#pragma once

#include "ui/widgets.h"

/* `cursor` is 0 on the verdict, and from 1 on a finding. */
void draw_verdict_pane(struct sheet *verdict, struct sheet *findings, size_t cursor, struct box area,
		       const struct showing *showing);

/* How many findings it last had room for. */
size_t findings_in_sight(const struct sheet *findings);
