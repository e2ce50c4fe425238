/* kernel_details.csv and op_summary*.csv: one row per call. */
#include <inttypes.h>
#include <string.h>

#include "base/number.h"
#include "read/ascend/kernel_file.h"
#include "read/readers.h"
#include "read/shared/decimals.h"
#include "records/groups.h"

/* From this one on, the spellings of START have no unit. */
enum { FIRST_UNITLESS_START = 2 };

/* They are found by name, since columns move between CANN releases. */
static const struct csv_field call_fields[FIRST_COUNTER] = {
	[SIGNATURE_NAME] = { .names = { "Name", "Op Name" }, .required = true },
	[SIGNATURE_TYPE] = { .names = { "Type", "OP Type" } },
	[SIGNATURE_CORE] = { .names = { "Accelerator Core", "Task Type" } },
	[SIGNATURE_SHAPES] = { .names = { "Input Shapes" } },
	[SIGNATURE_DTYPES] = { .names = { "Input Data Types" } },
	[SIGNATURE_OUTPUT_SHAPES] = { .names = { "Output Shapes" } },
	[SIGNATURE_FORMATS] = { .names = { "Input Formats" } },
	[SIGNATURE_STATE] = { .names = { "OP State" } },
	[SIGNATURE_BLOCKS] = { .names = { "Block Dim", "Block Num" } },
	[SIGNATURE_MIX_BLOCKS] = { .names = { "Mix Block Dim", "Mix Block Num" } },
	[START] = { .names = { "Start Time(us)", "Task Start Time(us)", "Task Start Time", "Start Time" } },
	[DURATION] = { .names = { "Duration(us)", "Task Duration(us)" }, .required = true, .numeric = true },
	[STEP] = { .names = { "Step Id" } },
	[STREAM] = { .names = { "Stream ID" } },
	[DEVICE] = { .names = { "Device_id" } },
};

static bool open_kernel_file(struct kernel_file *file, struct reading *reading)
{
	*file = (struct kernel_file){ .reading = reading, .signatures.reading = reading };
	memcpy(file->fields, call_fields, sizeof(call_fields));
	memcpy(file->fields + FIRST_COUNTER, counter_fields, sizeof(counter_fields));
	return csv_file_open(&file->csv, reading, file->fields, FIELD_COUNT);
}

static bool starts_lack_unit(const struct kernel_file *file)
{
	const struct csv_file *csv = &file->csv;
	return csv->spellings && csv_file_has(csv, START) && csv->spellings[START] >= FIRST_UNITLESS_START;
}

static int64_t read_start(struct kernel_file *file)
{
	struct csv_file *csv = &file->csv;
	const char *text = csv_file_text(csv, START);

	/* With no unit, what is too large for microseconds is nanoseconds. */
	int64_t unused;
	if (text && starts_lack_unit(file) && !strpbrk(text, "eE") && !parse_fixed(text, US_AS_NS, &unused))
		return possible_instant(csv_file_fixed(csv, START, 0));

	return possible_instant(csv_file_instant(csv, START));
}

/* Whether someone added the row in a spreadsheet, with its label for a name, or for an id in the first column. */
static bool is_row_of_totals(const struct csv_file *csv, const char *const texts[SIGNATURE_TEXT_COUNT])
{
	static const size_t id_fields[] = { STEP, STREAM, DEVICE };

	const char *name = texts[SIGNATURE_NAME];
	bool describes_call = texts[SIGNATURE_CORE] || texts[SIGNATURE_TYPE] || csv_file_text(csv, START);
	if (!describes_call && (!name || is_total_label(name)))
		return true;

	for (size_t i = 0; i < COUNT_OF(id_fields); i++) {
		size_t field = id_fields[i];
		if (csv->columns[field] == 0 && is_total_label(csv_file_text(csv, field)))
			return true;
	}
	return false;
}

static void read_counters(struct kernel_file *file, struct kernel *kernel)
{
	int64_t values[COUNTER_COUNT];
	for (enum counter counter = 0; counter < COUNTER_COUNT; counter++)
		values[counter] = csv_file_fixed(&file->csv, FIRST_COUNTER + counter, counter_decimals(counter));

	if (counters_apply(file->reading->records, kernel, values))
		return;

	if (!file->impossible_counters.count)
		file->impossible_counters.first_line = file->csv.rows.start.line;
	file->impossible_counters.count++;
}

static void read_call(struct kernel_file *file)
{
	struct csv_file *csv = &file->csv;
	struct reading *reading = file->reading;

	const char *texts[SIGNATURE_TEXT_COUNT];
	for (size_t i = 0; i < SIGNATURE_TEXT_COUNT; i++)
		texts[i] = csv_file_text(csv, i);
	if (is_row_of_totals(csv, texts))
		csv_file_reject(csv, _("no call, but perhaps a row of totals"));

	int64_t duration = csv_file_fixed(csv, DURATION, US_AS_NS);
	if (!csv->row_bad && !records_admit_time(reading->records, duration))
		csv_file_reject(csv, _("the duration is negative or impossibly long"));
	if (csv->row_bad)
		return;

	uint32_t signature = signatures_add(&file->signatures, texts);
	if (signature == NO_SIGNATURE)
		return;

	struct kernel kernel = bare_kernel(reading, read_start(file), duration, csv->rows.start.offset);
	kernel.signature = signature;
	if (csv_file_has(csv, STEP))
		kernel.step = small_id(csv_file_fixed(csv, STEP, 0));
	kernel.stream = small_id(csv_file_fixed(csv, STREAM, 0));
	kernel.device = small_id(reading_device(reading, csv_file_fixed(csv, DEVICE, 0)));
	read_counters(file, &kernel);

	VECTOR_PUSH(*writable_kernels(reading->records), kernel);
}

/*
 * Returns the number of rows. The fast path reads ahead in vain where it stops, so each time that it stops early,
 * libcsv keeps the file for twice as many rows.
 */
static size_t read_calls(struct kernel_file *file)
{
	enum { WORTHWHILE_FAST_ROWS = 4096 };
	size_t rows = 0;
	size_t slow_rows = 1;

	for (;;) {
		size_t fast_rows = starts_lack_unit(file) ? 0 : read_regular_calls(file);
		rows += fast_rows;
		slow_rows = fast_rows >= WORTHWHILE_FAST_ROWS ? 1 : 2 * slow_rows;

		for (size_t i = 0; i < slow_rows; i++) {
			if (!csv_file_next(&file->csv))
				return rows;
			read_call(file);
			rows++;
		}
	}
}

/* The oldest header has no unit. Read as us, starts in ns put even back-to-back calls a thousand lengths apart. */
static bool starts_are_ns(const struct kernel_file *file)
{
	enum { FAR_APART_LENGTHS = 900 };
	kernels_vector kernels = kernels_in(file->reading->records);
	size_t pairs = 0;
	size_t close_pairs = 0;

	for (size_t i = file->first + 1; i < kernels.count; i++) {
		const struct kernel *previous = &kernels.items[i - 1];
		int64_t start = kernels.items[i].start;
		if (previous->start == NONE || start <= previous->start)
			continue;

		pairs++;
		if ((start - previous->start) / FAR_APART_LENGTHS < previous->duration)
			close_pairs++;
	}
	return pairs > 0 && 2 * close_pairs <= pairs;
}

static void settle_start_unit(struct kernel_file *file)
{
	if (!starts_lack_unit(file) || !starts_are_ns(file))
		return;

	kernels_vector kernels = kernels_in(file->reading->records);
	for (size_t i = file->first; i < kernels.count; i++)
		if (kernels.items[i].start != NONE)
			kernels.items[i].start /= 1000;

	reading_note(file->reading, SEVERITY_INFO, _("start times have no unit; their spacing suggests nanoseconds"));
}

/* A spreadsheet keeps 15 digits, which leaves every start in epoch microseconds a multiple of ten. */
static bool starts_are_rounded(const struct kernel_file *file)
{
	enum { CONVINCING_COUNT = 8, TEN_US = 10000 };
	const int64_t least_epoch_ns = INT64_C(1000000000000000000);
	kernels_vector kernels = kernels_in(file->reading->records);

	if (file->has_grouped || kernels.count - file->first < CONVINCING_COUNT)
		return false;

	for (size_t i = file->first; i < kernels.count; i++) {
		const struct kernel *kernel = &kernels.items[i];
		bool start_rounded = kernel->start >= least_epoch_ns && kernel->start % TEN_US == 0;
		if (!start_rounded || kernel->duration % TEN_US == 0)
			return false;
	}
	return true;
}

/* Some rows may name no device, and would otherwise count as a rank of their own. */
static void settle_devices(struct kernel_file *file)
{
	kernels_vector kernels = kernels_in(file->reading->records);
	size_t unnamed = 0;
	int32_t named_device = NO_ID;
	bool several = false;

	for (size_t i = file->first; i < kernels.count; i++) {
		int32_t device = kernels.items[i].device;
		if (device == NO_ID)
			unnamed++;
		else if (named_device == NO_ID)
			named_device = device;
		else if (device != named_device)
			several = true;
	}
	if (!unnamed)
		return;

	if (several) {
		reading_note(file->reading, SEVERITY_WARNING,
			     _("%zu calls name no device, and are counted as a device of their own"), unnamed);
		return;
	}

	for (size_t i = file->first; i < kernels.count; i++)
		kernels.items[i].device = named_device;
}

/* Whether the calls so far may yet get a note or another device, or have no steps to be grouped by. */
static bool must_keep_calls(const struct kernel_file *file, kernels_vector kernels)
{
	const struct kernel *last = &kernels.items[kernels.count - 1];

	if (starts_are_rounded(file))
		return true;
	if (last->device == NO_ID && csv_file_has(&file->csv, DEVICE))
		return true;
	if (last->step == NO_ID && !file->has_grouped)
		return true;

	for (size_t i = file->first; i < kernels.count; i++)
		if (kernels.items[i].device != last->device)
			return true;
	return false;
}

void hand_calls_to_grouper(struct kernel_file *file)
{
	enum { LEAST_CALLS = 64 };
	struct reading *reading = file->reading;
	kernels_vector *kernels = writable_kernels(reading->records);
	if (!reading->grouper || file->keeps_calls || kernels->count < file->first + LEAST_CALLS)
		return;

	file->keeps_calls = must_keep_calls(file, *kernels);
	if (file->keeps_calls)
		return;

	/* The last call stays, so that settle_devices still sees the device of the others. */
	size_t last = kernels->count - 1;
	grouper_take(reading->grouper, reading->records, last);
	kernels->items[0] = kernels->items[last];
	kernels->count = 1;
	file->first = 0;
	file->has_grouped = true;
}

static void note_damage(struct kernel_file *file)
{
	if (starts_are_rounded(file))
		reading_note(file->reading, SEVERITY_WARNING,
			     _("start times are rounded to 10 us, as a spreadsheet saves them; gaps and overlaps are "
			       "rough"));

	if (file->impossible_counters.count)
		reading_note(file->reading, SEVERITY_WARNING,
			     _("line %" PRId64
			       ": impossible hardware counters in %zu calls, which are left out of the pipe ratios"),
			     file->impossible_counters.first_line, file->impossible_counters.count);
}

enum read_result read_kernel_csv(struct reading *reading)
{
	struct kernel_file file;
	if (!open_kernel_file(&file, reading))
		return READ_FAILED;

	file.first = kernels_in(reading->records).count;
	size_t rows = read_calls(&file);
	settle_devices(&file);
	settle_start_unit(&file);
	note_damage(&file);

	bool spoilt = csv_file_spoilt(&file.csv);
	if (!rows && !spoilt)
		reading_note(reading, SEVERITY_ERROR,
			     _("no call below the header: no device work was recorded, or the file is cut short"));

	signatures_free(&file.signatures);
	csv_file_close(&file.csv);

	if (kernels_in(reading->records).count > file.first)
		return READ_DONE;
	return spoilt || !rows ? READ_FAILED : READ_DONE;
}

bool looks_like_kernel_csv(struct reading *reading)
{
	return csv_file_has_fields(reading, call_fields, COUNT_OF(call_fields));
}

/* A start without a unit may have been scaled since it was read, and so is not compared. */
static bool row_is_call(struct kernel_file *file, const struct kernel *kernel)
{
	if (csv_file_fixed(&file->csv, DURATION, US_AS_NS) != kernel->duration)
		return false;
	return starts_lack_unit(file) || read_start(file) == kernel->start;
}

bool reread_kernel_csv(struct reading *reading, const struct kernel *kernel, field_sink *sink, void *context)
{
	struct kernel_file file;
	if (!open_kernel_file(&file, reading))
		return false;

	bool same = csv_file_row_at(&file.csv, kernel->place) && row_is_call(&file, kernel);
	if (same)
		csv_file_give_row(&file.csv, sink, context);

	csv_file_close(&file.csv);
	return same;
}
