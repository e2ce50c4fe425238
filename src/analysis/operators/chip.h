/* The chip's cores and clock, which set the peak that MFU is a share of. */
#pragma once

#include "base/buffer.h"
#include "records/kernels.h"
#include "scan/capture.h"

enum chip_source {
	CHIP_UNKNOWN,
	CHIP_INFERRED, /* from the kernels' block counts and cycles */
	CHIP_RECORDED, /* in the capture's info.json */
	CHIP_GIVEN, /* by the user */
};

/* A figure is 0 where it is unknown, so a zeroed chip is an unknown one. */
struct chip {
	enum chip_source source;
	int64_t cube_cores, vector_cores, mhz, gbps;
	int64_t other_gbps; /* with the other kind of memory that it is sold with, unless that is ruled out */
};

/* Reads a name in data/chips.json, or CORESxMHZ with an optional ,GBPS. */
bool chip_parse(struct chip *chip, const char *text);

/* Adds the names in data/chips.json, with commas between them. */
void add_chip_names(struct buffer *out);

/* The chip as the capture records it, or else as its kernels suggest. */
struct chip chip_of(const struct capture *capture, const struct records *kernels);

/* Keeps the better founded of the two. Of two inferences, it keeps the larger figures. */
void chip_merge(struct chip *into, const struct chip *from);

/* Sets the bandwidth to what is listed for a chip with the same cube cores and clock, if any is. */
void chip_look_up_memory(struct chip *chip);

/* Takes the faster kind of memory if the slower could not have given that rate. */
void chip_heed_measured_gbps(struct chip *chip, double gbps);

bool chip_equal(const struct chip *a, const struct chip *b);

/* Whether the capture or the user states its figures, so that they are no guess of ours. */
bool chip_is_stated(const struct chip *chip);

/* Whether its cube cores and clock are both known. */
bool chip_has_peak(const struct chip *chip);

/* `operations` is what one core does in a cycle. NAN if that or the chip is unknown. */
double chip_peak_tflops(const struct chip *chip, double operations);

/* Whether such kernels do their main work on the cube cores. */
bool category_uses_cube(enum category category);

/* A signature's Block Dim or Mix Block Dim, or 0. */
int64_t signature_blocks(const struct signature *signature, enum signature_text which);
