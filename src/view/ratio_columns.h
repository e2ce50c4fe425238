/* The nine pipe ratios, for the column tables of several views. In the order of enum pipe. */
#pragma once

#define PIPE_COLUMN(id, title, help) \
	{ \
		id, title, help, UNIT_RATIO, .largest_first = true, .competes = true \
	}

#define PIPE_COLUMNS \
	PIPE_COLUMN("aic_mac_ratio", "MAC", N_("Cube core: busy share of the matrix unit")), \
		PIPE_COLUMN("aic_scalar_ratio", "cScl", N_("Cube core: busy share of the scalar unit")), \
		PIPE_COLUMN("aic_mte1_ratio", "MTE1", N_("Cube core: moving data from L1 to L0")), \
		PIPE_COLUMN("aic_mte2_ratio", "cMTE2", N_("Cube core: loading from global memory")), \
		PIPE_COLUMN("aic_fixpipe_ratio", "Fix", N_("Cube core: writing results out of L0C")), \
		PIPE_COLUMN("aiv_vec_ratio", "Vec", N_("Vector core: busy share of the vector unit")), \
		PIPE_COLUMN("aiv_scalar_ratio", "vScl", N_("Vector core: busy share of the scalar unit")), \
		PIPE_COLUMN("aiv_mte2_ratio", "vMTE2", N_("Vector core: loading from global memory")), \
		PIPE_COLUMN("aiv_mte3_ratio", "MTE3", N_("Vector core: storing to global memory"))

#define PIPE_RATIOS \
	"aic_mac_ratio aic_scalar_ratio aic_mte1_ratio aic_mte2_ratio aic_fixpipe_ratio aiv_vec_ratio " \
	"aiv_scalar_ratio aiv_mte2_ratio aiv_mte3_ratio"
