#include "analysis/host/api_sums.h"

#include "base/dictionary.h"
#include "base/number.h"
#include "records/host.h"

struct api_adder {
	struct api_grouping grouping;
	struct dictionary numbers;
	struct api_sums sums;
};

static void add_capture(void *context, const struct capture *capture, const struct records *records)
{
	struct api_adder *adder = context;

	EACH(total, api_totals_in(records)) {
		struct api_key key = { .level = total->level };
		if (adder->grouping.by_name)
			key.name = total->name;
		if (adder->grouping.by_rank)
			key.rank = capture->settings.rank;

		struct api_sum empty = { .key = key, .longest = NONE };
		size_t number = NUMBER_FOR(&adder->numbers, &key, sizeof(key), adder->sums.list, empty);

		/* A sum that is missing so far starts again from 0. */
		struct api_sum *sum = &adder->sums.list.items[number];
		sum->calls = MAX(sum->calls, 0) + total->calls;
		sum->total = MAX(sum->total, 0) + total->total;
		sum->mean = scale_rounded(sum->total, 1, sum->calls);
		sum->longest = MAX(sum->longest, total->longest);
	}
}

struct api_sums add_up_api_calls(struct selection *selection, struct api_grouping grouping)
{
	struct api_adder adder = { .grouping = grouping };
	selection_visit(selection, RECORDS_API_TOTALS, add_capture, &adder);

	dictionary_free(&adder.numbers);
	return adder.sums;
}
