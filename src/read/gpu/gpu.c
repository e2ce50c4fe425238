#include "read/gpu/gpu.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"

/* The last word outside brackets before the parameters. The caller frees it. */
static char *short_name(const char *name)
{
	static const char anonymous[] = "(anonymous namespace)";
	const char *start = name, *end = name;
	int depth = 0;
	for (const char *at = name; *at && (depth || *at != '(' || starts_with(at, anonymous)); at++) {
		bool outside = !depth && !strchr("<([: ", *at);
		depth += (strchr("<([", *at) != NULL) - (depth && strchr(">)]", *at));
		start = outside && at != end ? at : start;
		end = outside ? at + 1 : end;
	}
	return end > start ? format_text("%.*s", (int)(end - start), start) : copy_text(name);
}

uint32_t gpu_signature(struct signatures *signatures, const char *name)
{
	char *type = short_name(name);
	bool collective = starts_with(type, "nccl") || starts_with(type, "rccl");
	const char *texts[SIGNATURE_TEXT_COUNT] = { collective ? type : name, type,
						    collective ? "COMMUNICATION" : "GPU" };
	uint32_t signature = signatures_add(signatures, texts);
	free(type);
	return signature;
}

void gpu_add_kernel(struct signatures *signatures, const char *name, struct kernel kernel)
{
	struct reading *reading = signatures->reading;
	if (!name || possible_instant(kernel.start) == NONE || !records_admit_time(reading->records, kernel.duration))
		reading_note_line(reading, NONE, _("the kernel at %" PRId64 " lacks a name or possible times; skipped"),
				  kernel.place);
	else if ((kernel.signature = gpu_signature(signatures, name)) != NO_SIGNATURE)
		VECTOR_PUSH(*writable_kernels(reading->records), kernel);
}

const char *gpu_api_name(struct text_pool *pool, const char *name)
{
	const char *last = name ? strrchr(name, '_') : NULL;
	bool versioned = last && last[1] == 'v' && strspn(last + 2, "0123456789") >= 4;
	return versioned ? intern_bytes(pool, name, (size_t)(last - name)) : intern(pool, name);
}
