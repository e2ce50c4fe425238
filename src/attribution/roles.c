#include "attribution/roles.h"

#include "base/dictionary.h"
#include "base/path.h"
#include "base/text.h"
#include "records/communication.h"

/* The first row with a word that is anywhere in the type decides. Case is ignored. */
static const struct {
	enum role role;
	const char *words;
} roles_by_word[] = {
	{ .role = ROLE_EXPERTS, .words = "Moe GroupedMatmul DispatchFFN DispatchGmm grouped_gemm" },
	{ .role = ROLE_LOSS, .words = "CrossEntropy cross_entropy Loss LogSoftmax log_softmax" },
	{ .role = ROLE_GRADIENT_NORM, .words = "LpNorm ForeachNorm SquareSumAll NonFiniteCheck" },
	{ .role = ROLE_BATCH_MATMUL, .words = "BatchMatMul" },
	{ .role = ROLE_LINEAR, .words = "MatmulAllReduce AllGatherMatmul MatmulReduceScatter" },
	{ .role = ROLE_NONE, .words = "Rope Rotary Cache MaxPool Scatter AllGather ForeachCopy" },
	{ .role = ROLE_SOFTMAX, .words = "Softmax" },
	{ .role = ROLE_ACTIVATION, .words = "SwiGlu GeGlu Gelu Silu Swish Relu" },
	{ .role = ROLE_LOOKUP, .words = "Embedding GatherV indexSelect" },
	{ .role = ROLE_SAMPLING, .words = "ArgMax TopK TopP Multinomial" },
	{ .role = ROLE_SEED, .words = "OnesLike FillFunctor" },
};

static const struct {
	enum category category;
	enum role role;
} roles_by_category[] = {
	{ .category = CATEGORY_MATMUL, .role = ROLE_LINEAR },
	{ .category = CATEGORY_ATTENTION, .role = ROLE_ATTENTION },
	{ .category = CATEGORY_CONVOLUTION, .role = ROLE_CONVOLUTION },
	{ .category = CATEGORY_NORM, .role = ROLE_NORM },
	{ .category = CATEGORY_OPTIMIZER, .role = ROLE_OPTIMIZER },
};

/* These are the names that Megatron and vLLM give their groups. */
static const struct {
	enum group_use use;
	const char *names;
} group_uses[] = {
	{ .use = GROUP_DATA, .names = "dp dp_cp dp_modulo_exp dp_modulo_exp_cp edp" },
	{ .use = GROUP_EMBEDDING, .names = "embd embedding pos_embd" },
	{ .use = GROUP_LAYER, .names = "tp cp ep exp tp_exp tp_cp cp_ring cp_ulysses mc2" },
};

static enum role role_of_kernel(const struct signature *signature)
{
	/* MindSpore puts the scope of the cells before the type, as in "WithLossCell/Conv2D". */
	const char *type = path_name(signature->texts[SIGNATURE_TYPE]);

	/* A plain search for this word would find MaskedFill too. */
	if (starts_with(type, "Fill") || ends_with(type, "_Fill"))
		return ROLE_SEED;

	/* These two project the queries and keys. Any other attention kernel may have any word in its name. */
	if (signature->category == CATEGORY_ATTENTION)
		return contains_any(type, "MlaProlog MlaPreprocess") ? ROLE_LINEAR : ROLE_ATTENTION;

	for (size_t i = 0; i < COUNT_OF(roles_by_word); i++)
		if (contains_any(type, roles_by_word[i].words))
			return roles_by_word[i].role;

	for (size_t i = 0; i < COUNT_OF(roles_by_category); i++)
		if (roles_by_category[i].category == signature->category)
			return roles_by_category[i].role;

	return ROLE_NONE;
}

static struct call_role compute_role(const struct signature *signature)
{
	const char *type = signature->texts[SIGNATURE_TYPE];
	struct call_role role = { .role = role_of_kernel(signature) };

	/* Optimizers have names such as ApplyAdagrad. */
	if (role.role == ROLE_OPTIMIZER)
		return role;

	role.gradient = starts_with(type, "Gradients/") || contains_any(path_name(type), "Grad Backprop Backward _bwd");
	return role;
}

enum group_use use_of_group(const struct communicator *group)
{
	if (!group || !group->name)
		return GROUP_UNKNOWN;

	for (size_t i = 0; i < COUNT_OF(group_uses); i++)
		if (list_has(group_uses[i].names, group->name))
			return group_uses[i].use;

	return GROUP_OTHER;
}

static bool may_join_stages(const char *name, enum group_use group, const struct settings *settings)
{
	/* Ring attention sends and receives inside a layer. */
	if (!is_point_to_point(name) || group == GROUP_LAYER || settings->sizes.pp == 1)
		return false;

	/* NCCL runs its all-to-alls in the same kernel as a pipeline's sends. */
	return settings->sizes.pp > 1 || !(starts_with(name, "nccl") && contains_any(name, "SendRecv"));
}

static struct call_role communication_role(const struct signature *signature, const struct settings *settings)
{
	const char *name = signature_name(signature);
	struct call_role role = {
		.role = ROLE_COLLECTIVE,
		.gathers = contains_any(name, "AllGather"),
		.group = use_of_group(communicator_of(settings->groups, 0, name)),
	};

	if (may_join_stages(name, role.group, settings))
		role.role = ROLE_EXCHANGE;
	return role;
}

struct call_role *roles_of_signatures(const struct records *kernels, const struct settings *settings)
{
	signatures_vector signatures = signatures_in(kernels);
	struct call_role *roles = allocate(signatures.count, sizeof(*roles));

	/* With dynamic shapes a type has thousands of signatures, and is looked at once. */
	struct dictionary types = { 0 };
	VECTOR(struct call_role) by_type = { 0 };

	for (size_t i = 0; i < signatures.count; i++) {
		const struct signature *signature = &signatures.items[i];
		const char *const *type = &signature->texts[SIGNATURE_TYPE];

		if (signature->class == CLASS_COMMUNICATION) {
			roles[i] = communication_role(signature, settings);
		} else if (signature->class == CLASS_COMPUTE && *type) {
			size_t number = NUMBER_FOR(&types, type, sizeof(*type), by_type, compute_role(signature));
			roles[i] = by_type.items[number];
		}
	}

	dictionary_free(&types);
	free(by_type.items);
	return roles;
}

bool role_communicates(enum role role)
{
	return role == ROLE_EXCHANGE || role == ROLE_COLLECTIVE;
}

bool signature_trains(const struct signature *signature)
{
	if (signature->class != CLASS_COMPUTE || !signature->texts[SIGNATURE_TYPE])
		return false;

	struct call_role role = compute_role(signature);
	return role.gradient || role.role == ROLE_OPTIMIZER;
}
