/* The chip's cores and clock, which set the peak that MFU is a share of. */
#pragma once

#include "base/buffer.h"
#include "records/kernels.h"
#include "scan/capture.h"

enum chip_source { CHIP_UNKNOWN, CHIP_INFERRED, CHIP_RECORDED, CHIP_GIVEN };

/* 0 where unknown, so a zeroed chip is an unknown one. */
struct chip {
	enum chip_source source;
	int64_t cube_cores, vector_cores, mhz, gbps;
};

/* A name in data/chips.json, or CORESxMHZ with an optional ,GBPS. */
bool chip_parse(struct chip *chip, const char *text);
void add_chip_names(struct buffer *out);
bool chip_equal(const struct chip *a, const struct chip *b);
/* As the capture records it, or else as its kernels suggest. */
struct chip chip_of(const struct capture *capture, const struct records *kernels);
/* Keeps the better founded of the two; of inferences, the larger. */
void chip_merge(struct chip *into, const struct chip *from);
/* NAN if it, or the operations of a core in a cycle, are unknown. */
double chip_peak_tflops(const struct chip *chip, double operations);
/* "the peak is that of 20 cube cores at 1650 MHz (inferred ...)" */
void add_chip_description(struct buffer *out, const struct chip *chip);
/* A signature's Block Dim or Mix Block Dim, or 0. */
int64_t signature_blocks(const struct signature *signature, enum signature_text which);
