/* Charges the time that ranks lost in collectives to the ranks that arrived late or had slow transfers. */
#pragma once

#include "analysis/communication/stragglers.h"

/* Fills in the link delays, and each rank's waited_for, share, on_links, late_calls and worst. They start zeroed. */
void assign_blame(struct stragglers *stragglers);
