/* Follows a wait that computing hid along its communicator's queue, to the later calls that it left exposed. */
#pragma once

#include "analysis/communication/collectives.h"

/* Sets wait_passed_on and delay_taken_on in each call. The calls have been matched, and have their costs. */
void pass_on_hidden_waits(struct collectives *collectives);
