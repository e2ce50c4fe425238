#include "read/gpu/gpu.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"

/* The last word outside brackets before the parameters. The caller frees it. */
static char *short_name(const char *name)
{
	const char *word = name;
	const char *word_end = name;
	int depth = 0;

	for (const char *at = name; *at; at++) {
		if (depth == 0 && *at == '(' && !starts_with(at, "(anonymous namespace)"))
			break;

		if (strchr("<([", *at)) {
			depth++;
		} else if (depth > 0) {
			if (strchr(">)]", *at))
				depth--;
		} else if (*at != ':' && *at != ' ') {
			if (at != word_end)
				word = at;
			word_end = at + 1;
		}
	}

	if (word_end == word)
		return copy_text(name);
	return format_text("%.*s", (int)(word_end - word), word);
}

static uint32_t add_signature(struct signatures *signatures, const char *name)
{
	char *type = short_name(name);
	const char *texts[SIGNATURE_TEXT_COUNT] = {
		[SIGNATURE_NAME] = name,
		[SIGNATURE_TYPE] = type,
		[SIGNATURE_CORE] = "GPU",
	};

	if (starts_with(type, "nccl") || starts_with(type, "rccl")) {
		texts[SIGNATURE_NAME] = type;
		texts[SIGNATURE_CORE] = "COMMUNICATION";
	}

	uint32_t signature = signatures_add(signatures, texts);
	free(type);
	return signature;
}

uint32_t gpu_signature(struct signatures *signatures, const char *name)
{
	size_t known = NUMBER_FOR(&signatures->gpu_names, name, strlen(name), signatures->gpu_numbers,
				  add_signature(signatures, name));
	return signatures->gpu_numbers.items[known];
}

void gpu_add_kernel(struct signatures *signatures, const char *name, struct kernel kernel)
{
	struct reading *reading = signatures->reading;
	if (!name || possible_instant(kernel.start) == NONE || !records_admit_time(reading->records, kernel.duration)) {
		reading_note_line(reading, NONE, _("the kernel at %" PRId64 " lacks a name or possible times; skipped"),
				  kernel.place);
		return;
	}

	kernel.signature = gpu_signature(signatures, name);
	if (kernel.signature != NO_SIGNATURE)
		VECTOR_PUSH(*writable_kernels(reading->records), kernel);
}

const char *gpu_api_name(struct text_pool *pool, const char *name)
{
	enum { LEAST_VERSION_DIGITS = 4 };

	const char *suffix = name ? strrchr(name, '_') : NULL;
	if (!suffix || !starts_with(suffix, "_v"))
		return intern(pool, name);

	if (strspn(suffix + strlen("_v"), "0123456789") < LEAST_VERSION_DIGITS)
		return intern(pool, name);
	return intern_bytes(pool, name, (size_t)(suffix - name));
}
