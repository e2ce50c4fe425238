#include "records/kernels.h"

#include "base/ascii.h"
#include "base/dictionary.h"
#include "base/number.h"

bool records_have_step_numbers(const struct records *records)
{
	EACH(kernel, kernels_in(records))
		if (kernel->step != NO_ID)
			return true;

	return false;
}

static int by_device(const void *a, const void *b)
{
	return compare_integers(((const struct origin *)a)->device, ((const struct origin *)b)->device);
}

void records_find_origins(struct records *records)
{
	struct dictionary devices = { 0 };
	struct origin *origin = NULL;

	EACH(kernel, kernels_in(records)) {
		if (kernel->start == NONE)
			continue;

		if (!origin || origin->device != kernel->device) {
			origins_vector *origins = writable_origins(records);
			struct origin first = { .device = kernel->device, .start = kernel->start };
			size_t number = NUMBER_FOR(&devices, &kernel->device, sizeof(kernel->device), *origins, first);
			origin = &origins->items[number];
		}
		origin->start = MIN(origin->start, kernel->start);
	}

	origins_vector found = origins_in(records);
	VECTOR_SORT(found, by_device);
	dictionary_free(&devices);
}

int64_t records_origin(const struct records *records, int32_t device)
{
	origins_vector origins = origins_in(records);
	if (!origins.count)
		return NONE;

	struct origin wanted = { .device = device };
	const struct origin *origin = bsearch(&wanted, origins.items, origins.count, sizeof(wanted), by_device);
	return origin ? origin->start : NONE;
}

enum phase kernel_phase(const struct records *records, const struct kernel *kernel)
{
	const struct iteration *iteration = records_iteration(records, wide_id(kernel->device), wide_id(kernel->step));
	return iteration ? iteration->phase : PHASE_UNKNOWN;
}

const char *signature_name(const struct signature *signature)
{
	const char *name = signature->texts[SIGNATURE_NAME];
	return name ? name : signature->texts[SIGNATURE_TYPE];
}

const char *class_name(enum call_class class)
{
	static const char *const names[] = {
		[CLASS_COMPUTE] = N_("compute"),
		[CLASS_COMMUNICATION] = N_("communication"),
		[CLASS_CARRIER] = N_("carrier"),
		[CLASS_PLACEHOLDER] = N_("placeholder"),
	};

	return names[class];
}

/* The profiler writes -1 or 4294967295 for "none". */
int32_t small_id(int64_t id)
{
	return id >= 0 && id <= INT32_MAX ? (int32_t)id : NO_ID;
}

int64_t wide_id(int32_t id)
{
	return id == NO_ID ? NONE : id;
}

bool runs_experts(const struct signature *signature)
{
	return signature->category == CATEGORY_MATMUL && ascii_casestr(signature->texts[SIGNATURE_TYPE], "Grouped");
}

bool kernel_repeats(const struct kernel *a, const struct kernel *b)
{
	if (a->start != b->start || a->start == NONE)
		return false;

	return a->duration == b->duration && a->signature == b->signature && a->stream == b->stream &&
	       a->device == b->device;
}
