/* What the readers of Nsight Systems and Kineto share: GPU kernels as ordinary calls. */
#pragma once

#include "read/shared/signatures.h"
#include "records/kernels.h"

/* Its type is its name without namespaces, template arguments and parameters. NCCL's kernels are communication. */
uint32_t gpu_signature(struct signatures *signatures, const char *name);
/* Adds it, or a note if its times are impossible. */
void gpu_add_kernel(struct signatures *signatures, const char *name, struct kernel kernel);
/* "cudaLaunchKernel" for "cudaLaunchKernel_v7000". Interned. */
const char *gpu_api_name(struct text_pool *pool, const char *name);
