#include "records/category.h"

#include <stdlib.h>
#include <string.h>

#include "base/ascii.h"
#include "base/path.h"
#include "base/text.h"

/* The first match decides. Case is ignored. */
static const struct pattern {
	enum category category;
	const char *parts; /* words that may be anywhere in the type */
	const char *types; /* whole types, less a version or "Grad" */
} patterns[] = {
	{
		.category = CATEGORY_FUSED_COMMUNICATION,
		.parts = "MoeDistribute AllGather ReduceScatter AllReduce AllToAll AlltoAllv DispatchFFN",
	},
	{
		.category = CATEGORY_ATTENTION,
		.parts = "Attention FlashAttn MLAKernel flash_fwd flash_bwd fmha",
	},
	{
		.category = CATEGORY_MATMUL,
		.parts = "MatMul Gemm Gemv nvjet Cijk_",
	},
	{
		.category = CATEGORY_CONVOLUTION,
		.parts = "Conv1d Conv2d Conv3d Convolution",
	},
	{
		.category = CATEGORY_OPTIMIZER,
		.parts = "ApplyAdam ApplyMomentum ApplyAda ApplyRMS ApplyCame Foreach",
		.types = "Adam AdamW SGD Lamb",
	},
	{
		.category = CATEGORY_NORM,
		.parts = "RmsNorm LayerNorm BatchNorm GroupNorm InstanceNorm BNTraining BNInfer "
			 "LpNorm Softmax layer_norm batch_norm rms_norm",
	},
	{
		.category = CATEGORY_CONVERSION,
		.parts = "TransData",
		.types = "Cast Transpose ConfusionTranspose",
	},
	{
		.category = CATEGORY_COPY,
		.parts = "Slice Concat MemSet ReshapeAndCache CatArray",
		.types = "TensorMove ViewCopy AsStrided Split SplitV Pack Unpack Pad Tile "
			 "BroadcastTo Fill ZerosLike OnesLike Identity Assign",
	},
	{
		.category = CATEGORY_ELEMENTWISE,
		.parts = "Gelu Relu SwiGlu GeGlu Rotary DropOutDoMask elementwise_kernel",
		.types = "Add Adds AddN Addcmul Addcdiv Axpy Sub Mul Muls Div RealDiv Neg Abs "
			 "Exp Log Log1p Pow Pows Square Sqrt Rsqrt Reciprocal Sin Cos Tanh "
			 "Sigmoid Silu Swish Erf Equal NotEqual Greater GreaterEqual Less "
			 "LessEqual LogicalAnd LogicalOr LogicalNot Select MaskedFill Maximum "
			 "Minimum ClipByValue Lerp BiasAdd AssignAdd",
	},
};

/* The type within a name such as "aclnnMm_MatMulCommon_MemSet" or "Default/net/Cast-op12". The caller frees it. */
static char *stem_of(const char *type)
{
	const char *name = path_name(type);
	const char *last_word = strrchr(name, '_');
	if (last_word && (starts_with(name, "aclnn") || text_equal(last_word, "_MemSet")))
		name = last_word + 1;

	return format_text("%.*s", (int)strcspn(name, "-"), name);
}

/* Whether the stem is that type, perhaps followed by "Grad" and by a version such as "V2" or "D". */
static bool is_variant(const char *stem, const char *type, size_t length)
{
	if (ascii_ncasecmp(stem, type, length) != 0)
		return false;

	const char *rest = stem + length;
	if (starts_with(rest, "Grad"))
		rest += strlen("Grad");
	return strspn(rest, "VD_0123456789") == strlen(rest);
}

static bool is_any_variant(const char *stem, const char *types)
{
	for (;;) {
		const char *type;
		size_t length = next_item(&types, &type);

		if (!length)
			return false;
		if (is_variant(stem, type, length))
			return true;
	}
}

static enum category category_of_stem(const char *stem)
{
	for (size_t i = 0; i < COUNT_OF(patterns); i++)
		if (contains_any(stem, patterns[i].parts) || is_any_variant(stem, patterns[i].types))
			return patterns[i].category;

	return CATEGORY_OTHER;
}

enum category category_of(const char *type, const char *core)
{
	char *stem = stem_of(type);
	enum category category = category_of_stem(stem);
	free(stem);

	if (category != CATEGORY_FUSED_COMMUNICATION && text_equal(core, "AI_CPU"))
		return CATEGORY_AI_CPU;
	return category;
}

const char *category_name(enum category category)
{
	static const char *const names[] = {
		[CATEGORY_MATMUL] = N_("matmul"),
		[CATEGORY_ATTENTION] = N_("attention"),
		[CATEGORY_CONVOLUTION] = N_("convolution"),
		[CATEGORY_NORM] = N_("norm"),
		[CATEGORY_ELEMENTWISE] = N_("elementwise"),
		[CATEGORY_CONVERSION] = N_("conversion"),
		[CATEGORY_COPY] = N_("copy"),
		[CATEGORY_OPTIMIZER] = N_("optimizer"),
		[CATEGORY_AI_CPU] = N_("ai-cpu"),
		[CATEGORY_FUSED_COMMUNICATION] = N_("fused-communication"),
		[CATEGORY_OTHER] = N_("other"),
	};

	return names[category];
}
