/* Each rank's communication calls, with what its kernels and sub-tasks add to them. */
#pragma once

#include "analysis/communication/meetings.h"

/* Fills in the parties and their attendances, not yet matched. False if that failed the table. */
bool attendances_collect(struct meetings *meetings, struct selection *selection, bool peers);
