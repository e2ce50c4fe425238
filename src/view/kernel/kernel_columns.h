/* Columns that the views of a single kernel share. */
#pragma once

/* clang-format off */
#define KERNEL_COLUMN { "kernel", N_("Kernel"), N_("The operator and launch, where the input has several"), UNIT_PATH, \
	.key = true }
#define CORE_COLUMN { "core", N_("Core"), N_("A simulated core, or a block's sub-core"), UNIT_TEXT, .key = true }
#define PIPE_KEY_COLUMN { "pipe", N_("Pipe"), N_("SCALAR, VECTOR, CUBE, MTE1 to MTE3, FIXP and so on"), UNIT_TEXT, .key = true }
/* clang-format on */
