/* The nine pipe ratios, for the column tables of several views. */
#pragma once

#include "records/kernels.h"

/* clang-format off */
#define PIPE_COLUMN(column_id, column_title, column_help) \
	{ .id = (column_id), .title = (column_title), .help = (column_help), \
	  .unit = UNIT_RATIO, .largest_first = true, .competes = true }

/* The column of a pipe is at `first` plus its enum pipe. */
#define PIPE_COLUMNS(first) \
	[(first) + PIPE_AIC_MAC] = \
		PIPE_COLUMN("aic_mac_ratio", "MAC", N_("Cube core: busy share of the matrix unit")), \
	[(first) + PIPE_AIC_SCALAR] = \
		PIPE_COLUMN("aic_scalar_ratio", "cScl", N_("Cube core: busy share of the scalar unit")), \
	[(first) + PIPE_AIC_MTE1] = \
		PIPE_COLUMN("aic_mte1_ratio", "MTE1", N_("Cube core: moving data from L1 to L0")), \
	[(first) + PIPE_AIC_MTE2] = \
		PIPE_COLUMN("aic_mte2_ratio", "cMTE2", N_("Cube core: loading from global memory")), \
	[(first) + PIPE_AIC_FIXPIPE] = \
		PIPE_COLUMN("aic_fixpipe_ratio", "Fix", N_("Cube core: writing results out of L0C")), \
	[(first) + PIPE_AIV_VEC] = \
		PIPE_COLUMN("aiv_vec_ratio", "Vec", N_("Vector core: busy share of the vector unit")), \
	[(first) + PIPE_AIV_SCALAR] = \
		PIPE_COLUMN("aiv_scalar_ratio", "vScl", N_("Vector core: busy share of the scalar unit")), \
	[(first) + PIPE_AIV_MTE2] = \
		PIPE_COLUMN("aiv_mte2_ratio", "vMTE2", N_("Vector core: loading from global memory")), \
	[(first) + PIPE_AIV_MTE3] = \
		PIPE_COLUMN("aiv_mte3_ratio", "MTE3", N_("Vector core: storing to global memory"))
/* clang-format on */

/* Their ids, for a view's lead. */
#define PIPE_RATIOS \
	"aic_mac_ratio aic_scalar_ratio aic_mte1_ratio aic_mte2_ratio aic_fixpipe_ratio aiv_vec_ratio " \
	"aiv_scalar_ratio aiv_mte2_ratio aiv_mte3_ratio"
