/* The fast path for kernel tables: blocks of regular rows, read side by side. It gives way wherever a note is due. */
#include <endian.h>
#include <string.h>

#include "base/number.h"
#include "base/relay.h"
#include "read/ascend/kernel_file.h"
#include "read/syntax/csv_vector.h"

/* A block has the rows that start in it, and stays in a core's own cache. */
enum { BLOCK_SIZE = 256 * 1024, ROW_LIMIT = 8 * 1024, KIND_LIMIT = 1 << 16 };

struct run {
	struct kernel_file *file;
	int64_t start;
	struct csv_position next; /* the first row not taken */
	struct kernel bare;

	/* The columns to read, so that absent ones cost nothing. */
	struct {
		size_t field, column;
		int decimals;
	} numbers[FIELD_COUNT];
	size_t number_count;
	struct {
		size_t first, end;
	} text_spans[SIGNATURE_TEXT_COUNT];
	size_t text_span_count;
};

/* A signature as one thread knows it. */
struct kind {
	const char *texts[SIGNATURE_TEXT_COUNT];
	struct core_use use;
	uint32_t next; /* the kind that last followed it, and most likely will again */
	bool placeholder;
	bool entered; /* in the records, as `signature` */
	uint32_t signature;
};

struct worker {
	char *bytes, *scratch;
	uint32_t *edges;
	struct dictionary known; /* the kinds, by the bytes of their cells */
	struct dictionary texts;
	VECTOR(struct kind) kinds;
	uint32_t last_kind;

	/* Of the block in hand. */
	VECTOR(struct kernel) kernels; /* whose signatures are numbers of kinds */
	int64_t first, end; /* the offsets of the first row, and after the last regular one */
	bool whole; /* every row was regular */
	int64_t time, clock_mhz;
	bool last_cell_empty;
};

/* As csv_rows gives it. Valid until the next call. */
static const char *cell_text(struct worker *worker, const char *row, size_t column)
{
	const char *from = row + worker->edges[column], *end = row + worker->edges[column + 1] - 1;
	bool quoted = *from == '"';
	char *to = worker->scratch;
	for (from += quoted, end -= quoted; from < end; from += 1 + (*from == '"'))
		*to++ = *from;
	while (to > worker->scratch && (to[-1] == ' ' || to[-1] == '\t'))
		to--;
	*to = '\0';
	return worker->scratch + strspn(worker->scratch, " \t");
}

/* A digit, a point and up to four more, as half of all numbers are: the ratios. In 1/RATIO_SCALE. */
static inline bool read_ratio(const char *from, size_t length, int64_t *value)
{
	const uint64_t ones = UINT64_MAX / 255, form = ones * '0' ^ ('.' ^ '0') << 8;
	uint64_t word;
	if (length - 1 > 5)
		return false;
	memcpy(&word, from, sizeof(word));
	word = (le64toh(word) ^ form) & ~(UINT64_MAX << 8 * length);
	uint32_t digits = (uint32_t)(word >> 16), pairs = (digits * 10 + (digits >> 8)) & 0x00ff00ff;
	*value = (uint8_t)word * RATIO_SCALE + ((pairs * (100 << 16 | 1)) >> 16);
	/* A byte sets its top bit if it is above 9, or in the point's place above 0. */
	return !(((word + (ones * 0x76 | 0x7f00)) | word) & ones << 7);
}

static bool read_number(struct worker *worker, const char *row, size_t column, int decimals, int64_t *value)
{
	const char *from = row + worker->edges[column], *end = row + worker->edges[column + 1] - 1;
	if (decimals == 4 && read_ratio(from, (size_t)(end - from), value))
		return true;
	const char *stop = scan_fixed(from, decimals, value);
	if (stop != from && stop + (*stop == '\t') == end)
		return true;
	*value = NONE;
	if (end - from == 3 && memcmp(from, "N/A", 3) == 0)
		return true;
	const char *text = cell_text(worker, row, column);
	/* A start in scientific notation has lost digits. */
	return is_missing_text(text) || (!strpbrk(text, "eE") && parse_fixed(text, decimals, value));
}

static void add_kind(const struct run *run, struct worker *worker, const char *row)
{
	const struct csv_file *csv = &run->file->csv;
	struct kind kind = { 0 };
	for (size_t i = 0; i < SIGNATURE_TEXT_COUNT; i++) {
		const char *text = csv_file_has(csv, i) ? cell_text(worker, row, csv->columns[i]) : "";
		if (!is_missing_text(text))
			kind.texts[i] =
				dictionary_key(&worker->texts, dictionary_add(&worker->texts, text, strlen(text)));
	}
	kind.use = core_use_of(kind.texts);
	kind.placeholder = class_of_call(kind.texts) == CLASS_PLACEHOLDER;
	VECTOR_PUSH(worker->kinds, kind);
}

static bool is_of_kind(const struct run *run, const struct worker *worker, const char *row, uint32_t kind)
{
	const struct dictionary_key *key = &worker->known.keys.items[kind];
	size_t length = 0;
	for (size_t i = 0; i < run->text_span_count; i++) {
		size_t from = worker->edges[run->text_spans[i].first],
		       size = worker->edges[run->text_spans[i].end] - from;
		if (length + size > key->length || memcmp(key->bytes + length, row + from, size) != 0)
			return false;
		length += size;
	}
	return length == key->length;
}

static uint32_t find_kind(const struct run *run, struct worker *worker, const char *row)
{
	uint32_t last = worker->last_kind;
	if (worker->kinds.count && is_of_kind(run, worker, row, worker->kinds.items[last].next))
		return worker->last_kind = worker->kinds.items[last].next;
	size_t length = 0;
	for (size_t i = 0; i < run->text_span_count; i++) {
		size_t from = worker->edges[run->text_spans[i].first],
		       size = worker->edges[run->text_spans[i].end] - from;
		memcpy(worker->scratch + length, row + from, size);
		length += size;
	}
	size_t number = dictionary_add(&worker->known, worker->scratch, length);
	if (number == worker->kinds.count)
		add_kind(run, worker, row);
	return worker->last_kind = worker->kinds.items[last].next = (uint32_t)number;
}

/* `values` has NONE for the absent fields. */
static bool read_row(const struct run *run, struct worker *worker, const char *row, int64_t values[FIELD_COUNT])
{
	const struct kernel_file *file = run->file;
	for (size_t i = 0; i < run->number_count; i++)
		if (!read_number(worker, row, run->numbers[i].column, run->numbers[i].decimals,
				 &values[run->numbers[i].field]))
			return false;
	struct kernel kernel = run->bare;
	kernel.start = possible_instant(values[START]);
	kernel.duration = values[DURATION];
	kernel.place = worker->end;
	kernel.signature = find_kind(run, worker, row);
	const struct kind *kind = &worker->kinds.items[kernel.signature];
	if (kernel.duration < 0 || kernel.duration > CAPTURE_TIME_LIMIT - worker->time ||
	    (values[START] == NONE && !kind->texts[SIGNATURE_CORE] && !kind->texts[SIGNATURE_TYPE]))
		return false;
	if (csv_file_has(&file->csv, STEP))
		kernel.step = small_id(values[STEP]);
	kernel.stream = small_id(values[STREAM]);
	kernel.device = small_id(reading_device(file->reading, values[DEVICE]));
	if (!kind->placeholder && !counters_take(&kernel, kind->use, values + OWN_FIELD_COUNT, &worker->clock_mhz))
		return false;
	size_t last = file->csv.header.count - 1;
	worker->last_cell_empty |= row[worker->edges[last]] < '0' && !*cell_text(worker, row, last);
	worker->time += kernel.duration;
	VECTOR_PUSH(worker->kernels, kernel);
	return true;
}

static void forget_kinds(struct worker *worker)
{
	dictionary_free(&worker->known);
	dictionary_free(&worker->texts);
	worker->kinds.count = worker->last_kind = 0;
}

static void read_block(const void *context, void *own, size_t piece)
{
	const struct run *run = context;
	const struct csv_file *csv = &run->file->csv;
	struct worker *worker = own;
	if (!worker->bytes) {
		worker->bytes = reallocate(NULL, BLOCK_SIZE + ROW_LIMIT + CSV_VECTOR_SIZE, 1);
		worker->scratch = reallocate(NULL, BLOCK_SIZE + ROW_LIMIT, 1);
		worker->edges = allocate(csv->header.count + CSV_VECTOR_SIZE + 1, sizeof(*worker->edges));
	}
	if (worker->kinds.count > KIND_LIMIT)
		forget_kinds(worker);
	/* From the byte before, which ends a line if a row starts right at the block. */
	int64_t offset = run->start + (int64_t)piece * BLOCK_SIZE - 1, values[FIELD_COUNT];
	size_t length = stream_read_at(csv->rows.stream, offset, worker->bytes, BLOCK_SIZE + ROW_LIMIT);
	memset(worker->bytes + length, 0, CSV_VECTOR_SIZE);
	const char *line_end = memchr(worker->bytes, '\n', length);
	size_t at = line_end ? (size_t)(line_end + 1 - worker->bytes) : length;
	worker->first = worker->end = offset + (int64_t)at;
	worker->kernels.count = 0;
	worker->time = worker->clock_mhz = 0;
	worker->last_cell_empty = false;
	for (size_t i = 0; i < FIELD_COUNT; i++)
		values[i] = NONE;
	for (size_t size;
	     at <= BLOCK_SIZE && (size = split_regular_row(worker->bytes + at, csv->header.count, worker->edges)) &&
	     read_row(run, worker, worker->bytes + at, values);
	     at += size)
		worker->end += (int64_t)size;
	worker->whole = at > BLOCK_SIZE;
}

static uint32_t signature_of(struct kernel_file *file, struct kind *kind)
{
	if (!kind->entered)
		kind->signature = signatures_add(&file->signatures, kind->texts);
	kind->entered = true;
	return kind->signature;
}

static bool take_block(void *context, void *own)
{
	struct run *run = context;
	struct kernel_file *file = run->file;
	struct records *records = file->reading->records;
	struct worker *worker = own;
	if (worker->first != run->next.offset || !records_admit_time(records, worker->time))
		return false;
	for (size_t row = 0; row < worker->kernels.count; row++) {
		struct kernel kernel = worker->kernels.items[row];
		if ((kernel.signature = signature_of(file, &worker->kinds.items[kernel.signature])) != NO_SIGNATURE)
			VECTOR_PUSH(*writable_kernels(records), kernel);
	}
	records->clock_mhz = records->clock_mhz ? records->clock_mhz : worker->clock_mhz;
	file->csv.last_cell_filled &= !worker->last_cell_empty;
	run->next = (struct csv_position){ worker->end, run->next.line + (int64_t)worker->kernels.count };
	shed_calls(file);
	stream_report(file->csv.rows.stream, worker->end);
	return worker->whole;
}

static void free_worker(void *own)
{
	struct worker *worker = own;
	forget_kinds(worker);
	free(worker->bytes);
	free(worker->scratch);
	free(worker->edges);
	free(worker->kinds.items);
	free(worker->kernels.items);
}

static void plan_columns(struct run *run)
{
	const struct csv_file *csv = &run->file->csv;
	for (size_t field = START; field < FIELD_COUNT; field++) {
		if (!csv_file_has(csv, field))
			continue;
		run->numbers[run->number_count].field = field;
		run->numbers[run->number_count].column = csv->columns[field];
		run->numbers[run->number_count++].decimals =
			field >= OWN_FIELD_COUNT ? counter_decimals((enum counter)(field - OWN_FIELD_COUNT)) :
			field <= DURATION	 ? 3 :
						   0;
	}
	for (size_t column = 0; column < csv->header.count; column++)
		for (size_t field = 0; field < SIGNATURE_TEXT_COUNT; field++) {
			if (csv->columns[field] != column)
				continue;
			if (!run->text_span_count || run->text_spans[run->text_span_count - 1].end != column)
				run->text_spans[run->text_span_count++].first = column;
			run->text_spans[run->text_span_count - 1].end = column + 1;
		}
}

size_t read_regular_calls(struct kernel_file *file)
{
	static const struct relay relay = { sizeof(struct worker), read_block, take_block, free_worker };
	struct csv_rows *rows = &file->csv.rows;
	struct csv_position start = csv_rows_tell(rows);
	int64_t size =
		file->csv.delimiter == ',' && file->csv.decimal_mark != ',' ? stream_plain_size(rows->stream) : 0;
	if (size <= start.offset || rows->too_large)
		return 0;
	struct run run = { file, start.offset, start, bare_kernel(file->reading, NONE, 0, 0) };
	plan_columns(&run);
	relay_run(&relay, file->reading->threads, (size_t)((size - start.offset - 1) / BLOCK_SIZE + 1), &run);
	if (run.next.line > start.line)
		csv_rows_restart(rows, run.next, ',');
	return (size_t)(run.next.line - start.line);
}
