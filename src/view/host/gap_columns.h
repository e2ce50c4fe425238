/* Columns of single gaps that are also keys of their totals. A macro's arguments are further fields. */
#pragma once

#include "table/column.h"

/* clang-format off */
#define CAUSE_COLUMN(...) { \
	.id = "cause", .title = N_("Cause"), \
	.help = N_("dataloader, python, gc, sync, compile, allocation, copy, cpu-fallback, cpu-collective, launch, " \
		   "slow-launch, latency or unknown"), \
	.unit = UNIT_TEXT, .term = true, __VA_ARGS__ }

#define HOST_COLUMN(...) { \
	.id = "host", .title = N_("Host function"), \
	.help = N_("What the host was in"), \
	.unit = UNIT_TEXT, __VA_ARGS__ }

#define CODE_COLUMN(...) { \
	.id = "code", .title = N_("Your code"), \
	.help = N_("The innermost place outside libraries, with its line where that is known; needs with_stack=True"), \
	.unit = UNIT_TEXT, __VA_ARGS__ }

#define NEXT_COLUMN(...) { \
	.id = "next", .title = N_("Next kernel"), \
	.help = N_("The kernel or communication call that ends the gap"), \
	.unit = UNIT_TEXT, __VA_ARGS__ }
/* clang-format on */
