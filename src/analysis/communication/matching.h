/* Tells which ranks' calls are one collective, and which rank arrived at each last. */
#pragma once

#include "analysis/communication/collectives.h"

/* Given the ranks and their calls, fills in the list of collectives. Appends any rank known only from a wait. */
void match_calls(struct collectives *collectives);
