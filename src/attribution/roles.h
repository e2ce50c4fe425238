/* What a call's type says about its place in a model. Nothing here depends on a size. */
#pragma once

#include "read/shared/settings.h"
#include "records/kernels.h"

enum role {
	ROLE_NONE,
	ROLE_LINEAR, /* a matmul with one weight */
	ROLE_BATCH_MATMUL,
	ROLE_CONVOLUTION,
	ROLE_ATTENTION, /* the core of attention; where it is not fused, its softmax */
	ROLE_SOFTMAX,
	ROLE_NORM,
	ROLE_ACTIVATION,
	ROLE_EXPERTS, /* the routing, dispatch, matmuls or combining of a mixture of experts */
	ROLE_LOOKUP, /* a gather, which may be the embedding's */
	ROLE_LOSS,
	ROLE_SAMPLING,
	ROLE_SEED, /* a fill, which may make the 1 that a backward pass starts from */
	ROLE_GRADIENT_NORM,
	ROLE_OPTIMIZER,
	ROLE_EXCHANGE, /* a send or receive that may join pipeline stages */
	ROLE_COLLECTIVE,
};

/* What the ranks of a call's communicator share. */
enum group_use {
	GROUP_UNKNOWN,
	GROUP_DATA, /* they are replicas */
	GROUP_EMBEDDING, /* they hold copies of a tied embedding */
	GROUP_LAYER, /* they split each layer, by tensor, context or expert */
	GROUP_OTHER,
};

/* `group` may be NULL. */
enum group_use use_of_group(const struct communicator *group);

struct call_role {
	enum role role;
	bool gradient; /* its name says that it belongs to a backward pass */
	bool gathers; /* it is an all-gather */
	enum group_use group;
};

/* One for each signature, which the caller frees. */
struct call_role *roles_of_signatures(const struct records *kernels, const struct settings *settings);

bool role_communicates(enum role role);

/* Whether it is a kernel of a backward pass or of an optimizer. */
bool signature_trains(const struct signature *signature);
