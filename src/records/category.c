#include "records/category.h"

#include <stdlib.h>
#include <string.h>

#include "base/ascii.h"
#include "base/path.h"
#include "base/text.h"

/* The first match decides. Case is ignored. */
static const struct {
	enum category category;
	const char *parts; /* anywhere in the type */
	const char *wholes; /* the type itself, less a version or "Grad" */
} patterns[] = {
	{ CATEGORY_FUSED_COMMUNICATION,
	  "MoeDistribute AllGather ReduceScatter AllReduce AllToAll AlltoAllv DispatchFFN" },
	{ CATEGORY_ATTENTION, "Attention FlashAttn MLAKernel flash_fwd flash_bwd fmha" },
	{ CATEGORY_MATMUL, "MatMul Gemm Gemv nvjet Cijk_" },
	{ CATEGORY_CONVOLUTION, "Conv1d Conv2d Conv3d Convolution" },
	{ CATEGORY_OPTIMIZER, "ApplyAdam ApplyMomentum ApplyAda ApplyRMS ApplyCame Foreach", "Adam AdamW SGD Lamb" },
	{ CATEGORY_NORM, "RmsNorm LayerNorm BatchNorm GroupNorm InstanceNorm BNTraining BNInfer LpNorm Softmax "
			 "layer_norm batch_norm rms_norm" },
	{ CATEGORY_CONVERSION, "TransData", "Cast Transpose ConfusionTranspose" },
	{ CATEGORY_COPY, "Slice Concat MemSet ReshapeAndCache CatArray",
	  "TensorMove ViewCopy AsStrided Split SplitV Pack Unpack Pad Tile BroadcastTo Fill ZerosLike OnesLike "
	  "Identity "
	  "Assign" },
	{ CATEGORY_ELEMENTWISE, "Gelu Relu SwiGlu GeGlu Rotary DropOutDoMask elementwise_kernel",
	  "Add Adds AddN Addcmul Addcdiv Axpy Sub Mul Muls Div RealDiv Neg Abs Exp Log Log1p Pow Pows Square Sqrt "
	  "Rsqrt "
	  "Reciprocal Sin Cos Tanh Sigmoid Silu Swish Erf Equal NotEqual Greater GreaterEqual Less LessEqual "
	  "LogicalAnd "
	  "LogicalOr LogicalNot Select MaskedFill Maximum Minimum ClipByValue Lerp BiasAdd AssignAdd" },
};

/* The type within a name such as "aclnnMm_MatMulCommon_MemSet" or "Default/net/Cast-op12". The caller frees it. */
static char *stem_of(const char *type)
{
	type = path_name(type);
	const char *last = strrchr(type, '_');
	if (last && (starts_with(type, "aclnn") || text_equal(last, "_MemSet")))
		type = last + 1;
	return format_text("%.*s", (int)strcspn(type, "-"), type);
}

static bool is_variant(const char *stem, const char *word, size_t length)
{
	if (ascii_ncasecmp(stem, word, length) != 0)
		return false;
	stem += length;
	stem += starts_with(stem, "Grad") ? strlen("Grad") : 0;
	return !stem[strspn(stem, "VD_0123456789")];
}

static bool is_any_variant(const char *stem, const char *list)
{
	const char *item;
	for (size_t length; (length = next_item(&list, &item));)
		if (is_variant(stem, item, length))
			return true;
	return false;
}

enum category category_of(const char *type, const char *core)
{
	char *stem = stem_of(type);
	size_t i = 0;
	while (i < COUNT_OF(patterns) && !contains_any(stem, patterns[i].parts) &&
	       !is_any_variant(stem, patterns[i].wholes))
		i++;
	free(stem);
	if (i && text_equal(core, "AI_CPU"))
		return CATEGORY_AI_CPU;
	return i < COUNT_OF(patterns) ? patterns[i].category : CATEGORY_OTHER;
}

const char *category_name(enum category category)
{
	static const char *const names[] = {
		N_("matmul"),	   N_("attention"),	      N_("convolution"), N_("norm"),
		N_("elementwise"), N_("conversion"),	      N_("copy"),	 N_("optimizer"),
		N_("ai-cpu"),	   N_("fused-communication"), N_("other")
	};
	return names[category];
}
