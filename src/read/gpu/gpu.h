/* What the readers of Nsight Systems and Kineto share: GPU kernels as ordinary calls. */
#pragma once

#include "read/shared/signatures.h"
#include "records/kernels.h"

/* A kernel's type is its name without namespaces, template arguments and parameters. NCCL's are communication. */
uint32_t gpu_signature(struct signatures *signatures, const char *name);

/* Adds the kernel, or a note if it has no name or impossible times. */
void gpu_add_kernel(struct signatures *signatures, const char *name, struct kernel kernel);

/* Gives "cudaLaunchKernel", interned, for "cudaLaunchKernel_v7000". NULL stays NULL. */
const char *gpu_api_name(struct text_pool *pool, const char *name);
