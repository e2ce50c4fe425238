/* kernel_details.csv and op_summary*.csv: one row per call. */
#include <inttypes.h>
#include <string.h>

#include "base/number.h"
#include "read/ascend/kernel_file.h"
#include "read/readers.h"
#include "records/groups.h"

enum { FIRST_UNITLESS_START = 2 };

/* Found by name: columns move between CANN releases. */
static const struct csv_field own_fields[OWN_FIELD_COUNT] = {
	[SIGNATURE_NAME] = { { "Name", "Op Name" }, .required = true },
	[SIGNATURE_TYPE] = { { "Type", "OP Type" } },
	[SIGNATURE_CORE] = { { "Accelerator Core", "Task Type" } },
	[SIGNATURE_SHAPES] = { { "Input Shapes" } },
	[SIGNATURE_DTYPES] = { { "Input Data Types" } },
	[SIGNATURE_OUTPUT_SHAPES] = { { "Output Shapes" } },
	[SIGNATURE_FORMATS] = { { "Input Formats" } },
	[SIGNATURE_STATE] = { { "OP State" } },
	[SIGNATURE_BLOCKS] = { { "Block Dim", "Block Num" } },
	[SIGNATURE_MIX_BLOCKS] = { { "Mix Block Dim", "Mix Block Num" } },
	[START] = { { "Start Time(us)", "Task Start Time(us)", "Task Start Time", "Start Time" } },
	[DURATION] = { { "Duration(us)", "Task Duration(us)" }, .required = true, .numeric = true },
	[STEP] = { { "Step Id" } },
	[STREAM] = { { "Stream ID" } },
	[DEVICE] = { { "Device_id" } },
};

static bool open_kernel_file(struct kernel_file *file, struct reading *reading)
{
	*file = (struct kernel_file){ .reading = reading, .signatures.reading = reading };
	memcpy(file->fields, own_fields, sizeof(own_fields));
	memcpy(file->fields + OWN_FIELD_COUNT, counter_fields, sizeof(counter_fields));
	return csv_file_open(&file->csv, reading, file->fields, FIELD_COUNT);
}

static bool starts_lack_unit(const struct kernel_file *file)
{
	const struct csv_file *csv = &file->csv;
	return csv->spellings && csv_file_has(csv, START) && csv->spellings[START] >= FIRST_UNITLESS_START;
}

static int64_t read_start(struct kernel_file *file)
{
	const char *text = csv_file_text(&file->csv, START);
	/* With no unit, what is too large for microseconds is nanoseconds. */
	int64_t start;
	if (text && starts_lack_unit(file) && !strpbrk(text, "eE") && !parse_fixed(text, 3, &start))
		start = csv_file_fixed(&file->csv, START, 0);
	else
		start = csv_file_instant(&file->csv, START);
	return possible_instant(start);
}

static void read_call(struct kernel_file *file)
{
	struct csv_file *csv = &file->csv;
	struct records *records = file->reading->records;
	const char *texts[SIGNATURE_TEXT_COUNT];
	for (size_t i = 0; i < SIGNATURE_TEXT_COUNT; i++)
		texts[i] = csv_file_text(csv, i);
	if (!texts[SIGNATURE_CORE] && !texts[SIGNATURE_TYPE] && !csv_file_text(csv, START) &&
	    (!texts[SIGNATURE_NAME] || is_total_label(texts[SIGNATURE_NAME])))
		csv_file_reject(csv, _("no call, but perhaps a row of totals"));
	for (size_t id = STEP; id <= DEVICE; id++)
		if (csv_file_has(csv, id) && csv->columns[id] == 0 && is_total_label(csv_file_text(csv, id)))
			csv_file_reject(csv, _("no call, but perhaps a row of totals"));
	struct kernel kernel =
		bare_kernel(file->reading, NONE, csv_file_fixed(csv, DURATION, 3), csv->rows.start.offset);
	if (!csv->row_bad && !records_admit_time(records, kernel.duration))
		csv_file_reject(csv, _("the duration is negative or impossibly long"));
	if (csv->row_bad || (kernel.signature = signatures_add(&file->signatures, texts)) == NO_SIGNATURE)
		return;
	kernel.start = read_start(file);
	if (csv_file_has(csv, STEP))
		kernel.step = small_id(csv_file_fixed(csv, STEP, 0));
	kernel.stream = small_id(csv_file_fixed(csv, STREAM, 0));
	kernel.device = small_id(reading_device(file->reading, csv_file_fixed(csv, DEVICE, 0)));
	int64_t counters[COUNTER_COUNT];
	for (size_t i = 0; i < COUNTER_COUNT; i++)
		counters[i] = csv_file_fixed(csv, OWN_FIELD_COUNT + i, counter_decimals((enum counter)i));
	if (!counters_apply(records, &kernel, counters) && !file->impossible_counters.count++)
		file->impossible_counters.first_line = csv->rows.start.line;
	VECTOR_PUSH(*writable_kernels(records), kernel);
}

/* The fast path reads ahead in vain where it stops, so after a short run libcsv keeps the file ever longer. */
static size_t read_calls(struct kernel_file *file)
{
	enum { LONG_RUN = 4096 };
	size_t rows = 0, patience = 1;
	for (bool more = true; more;) {
		size_t run = starts_lack_unit(file) ? 0 : read_regular_calls(file);
		rows += run;
		patience = run >= LONG_RUN ? 1 : 2 * patience;
		for (size_t i = 0; i < patience && (more = csv_file_next(&file->csv)); i++, rows++)
			read_call(file);
	}
	return rows;
}

/* The oldest header has no unit. Read as us, starts in ns put even back-to-back calls a thousand lengths apart. */
static void settle_start_unit(struct kernel_file *file)
{
	struct kernel *kernels = kernels_in(file->reading->records).items;
	size_t end = kernels_in(file->reading->records).count, pairs = 0, close_pairs = 0;
	for (size_t i = file->first + 1; i < end; i++)
		if (kernels[i - 1].start != NONE && kernels[i].start > kernels[i - 1].start) {
			pairs++;
			close_pairs += (kernels[i].start - kernels[i - 1].start) / 900 < kernels[i - 1].duration;
		}
	if (!pairs || 2 * close_pairs > pairs)
		return;
	for (size_t i = file->first; i < end; i++)
		kernels[i].start = kernels[i].start == NONE ? NONE : kernels[i].start / 1000;
	reading_note(file->reading, SEVERITY_INFO, _("start times have no unit; their spacing suggests nanoseconds"));
}

/* A spreadsheet keeps 15 digits, which leaves every start in epoch microseconds a multiple of ten. */
static bool starts_are_rounded(const struct kernel_file *file)
{
	enum { CONVINCING_COUNT = 8, TEN_US = 10000 };
	const struct records *records = file->reading->records;
	for (size_t i = file->first; i < kernels_in(records).count; i++)
		if (kernels_in(records).items[i].start < INT64_C(1000000000000000000) ||
		    kernels_in(records).items[i].start % TEN_US || kernels_in(records).items[i].duration % TEN_US == 0)
			return false;
	return !file->shed && kernels_in(records).count - file->first >= CONVINCING_COUNT;
}

/* Some rows may name no device, and would otherwise count as a rank of their own. */
static void settle_devices(struct kernel_file *file)
{
	struct kernel *kernels = kernels_in(file->reading->records).items;
	size_t end = kernels_in(file->reading->records).count, unnamed = 0;
	int32_t device = NO_ID;
	bool several = false;
	for (size_t i = file->first; i < end; i++) {
		unnamed += kernels[i].device == NO_ID;
		several |= device != NO_ID && kernels[i].device != NO_ID && kernels[i].device != device;
		device = MAX(device, kernels[i].device);
	}
	for (size_t i = file->first; unnamed && !several && i < end; i++)
		kernels[i].device = device;
	if (unnamed && several)
		reading_note(file->reading, SEVERITY_WARNING,
			     _("%zu calls name no device, and are counted as a device of their own"), unnamed);
}

/* The last call stays, and speaks for the others' device. */
void shed_calls(struct kernel_file *file)
{
	enum { LEAST_CALLS = 64 };
	struct records *records = file->reading->records;
	struct kernel *kernels = kernels_in(records).items;
	if (!file->reading->grouper || file->keeps_calls || kernels_in(records).count < file->first + LEAST_CALLS)
		return;
	size_t last = kernels_in(records).count - 1;
	file->keeps_calls =
		starts_are_rounded(file) || (kernels[last].device == NO_ID && csv_file_has(&file->csv, DEVICE));
	for (size_t i = file->first; i < last; i++)
		file->keeps_calls |= kernels[i].device != kernels[last].device;
	file->keeps_calls |= !file->shed && kernels[last].step == NO_ID;
	if (file->keeps_calls)
		return;
	grouper_take(file->reading->grouper, records, last);
	kernels[0] = kernels[last];
	writable_kernels(records)->count = 1;
	file->first = 0;
	file->shed = true;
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
	if (starts_lack_unit(&file))
		settle_start_unit(&file);
	note_damage(&file);
	bool spoilt = csv_file_spoilt(&file.csv);
	if (!rows && !spoilt)
		reading_note(reading, SEVERITY_ERROR,
			     _("no call below the header: no device work was recorded, or the file is cut short"));
	spoilt |= !rows;
	signatures_free(&file.signatures);
	csv_file_close(&file.csv);
	return spoilt && kernels_in(reading->records).count == file.first ? READ_FAILED : READ_DONE;
}

bool looks_like_kernel_csv(struct reading *reading)
{
	return csv_file_has_fields(reading, own_fields, OWN_FIELD_COUNT);
}

bool reread_kernel_csv(struct reading *reading, const struct kernel *kernel, field_sink *sink, void *context)
{
	struct kernel_file file;
	if (!open_kernel_file(&file, reading))
		return false;
	bool same = csv_file_row_at(&file.csv, kernel->place) &&
		    csv_file_fixed(&file.csv, DURATION, 3) == kernel->duration &&
		    (starts_lack_unit(&file) || read_start(&file) == kernel->start);
	if (same)
		csv_file_give_row(&file.csv, sink, context);
	csv_file_close(&file.csv);
	return same;
}
