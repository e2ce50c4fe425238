/* Columns that the views of a single kernel share. */
#pragma once

/* clang-format off */
#define KERNEL_COLUMN { .id = "kernel", .title = N_("Kernel"), \
	.help = N_("The operator and launch, where the input has several"), .unit = UNIT_PATH, .key = true }

#define CORE_COLUMN { .id = "core", .title = N_("Core"), \
	.help = N_("A simulated core, or a block's sub-core"), .unit = UNIT_TEXT, .key = true }

#define PIPE_KEY_COLUMN { .id = "pipe", .title = N_("Pipe"), \
	.help = N_("SCALAR, VECTOR, CUBE, MTE1 to MTE3, FIXP and so on"), .unit = UNIT_TEXT, .key = true }
/* clang-format on */
