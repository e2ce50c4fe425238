/* The scan knows a digest only by its name. The code in src/digest reads and writes it. */
#pragma once

#define DIGEST_EXTENSION ".npuscope"
