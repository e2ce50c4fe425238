/* Columns of single gaps that are also keys of their totals. */
#pragma once

/* clang-format off */
#define CAUSE_COLUMN(...) { "cause", N_("Cause"), \
	N_("dataloader, python, gc, sync, compile, allocation, copy, launch or unknown"), UNIT_TEXT, .term = true, __VA_ARGS__ }
#define HOST_COLUMN(...) { "host", N_("Host function"), N_("What the host was in"), UNIT_TEXT, __VA_ARGS__ }
#define CODE_COLUMN(...) { "code", N_("Your code"), \
	N_("The innermost Python frame outside libraries; needs with_stack=True"), UNIT_TEXT, __VA_ARGS__ }
#define NEXT_COLUMN(...) { "next", N_("Next kernel"), \
	N_("The kernel or communication call that ends the gap"), UNIT_TEXT, __VA_ARGS__ }
/* clang-format on */
