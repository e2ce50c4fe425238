/*
 * The fast path for kernel tables. Threads read blocks of regular rows side by side, and the blocks join the records
 * in order. It gives way to the general reader wherever a note is due.
 */
#include <endian.h>
#include <string.h>

#include "base/number.h"
#include "base/relay.h"
#include "read/ascend/kernel_file.h"
#include "read/shared/decimals.h"
#include "read/syntax/csv_vector.h"

enum {
	BLOCK_SIZE = 256 * 1024, /* a block has the rows that start in it, and stays in a core's cache */
	ROW_LIMIT = 8 * 1024, /* how far past its block the last row may reach */
	LOCAL_SIGNATURE_LIMIT = 1 << 13,
};

struct number_column {
	size_t field, column;
	int decimals;
};

/* Adjacent columns with texts of the signature, which are compared in one go. */
struct text_columns {
	size_t first, end;
};

/* What all the threads share. */
struct block_reader {
	struct kernel_file *file;
	int64_t start; /* the offset of the first block */
	struct csv_position next; /* the first row not taken */
	struct kernel bare; /* what every call starts as */

	/* Only the columns that the file has are listed, so that absent ones cost nothing. */
	struct number_column numbers[FIELD_COUNT];
	size_t number_count;
	struct text_columns texts[SIGNATURE_TEXT_COUNT];
	size_t text_count;
};

/* A signature as one thread knows it. */
struct local_signature {
	const char *texts[SIGNATURE_TEXT_COUNT];
	struct core_use use;
	uint32_t successor; /* the signature that last followed it, and most likely will again */
	bool placeholder;
	bool in_records;
	uint32_t number_in_records;
};

/* What one thread keeps. */
struct worker {
	char *bytes, *scratch;
	uint32_t *edges; /* of the current row's cells, as split_regular_row gives them */

	struct dictionary known; /* the signatures, by the bytes of their cells */
	struct dictionary texts; /* it holds the signatures' texts */
	VECTOR(struct local_signature) signatures;
	uint32_t last_signature;

	/* These describe the block in hand. */
	VECTOR(struct kernel) kernels; /* their signatures are the worker's, not the records' */
	int64_t first, end; /* the offsets of the first row, and after the last regular one */
	bool whole; /* every row was regular */
	int64_t time, clock_mhz;
	bool last_cell_empty;
};

/* Gives a cell unquoted and trimmed, as csv_rows does. It is valid until the next call. */
static const char *cell_text(struct worker *worker, const char *row, size_t column)
{
	const char *from = row + worker->edges[column];
	const char *end = row + worker->edges[column + 1] - 1;
	if (*from == '"') {
		from++;
		end--;
	}

	char *to = worker->scratch;
	while (from < end) {
		bool doubled_quote = *from == '"';
		*to++ = *from;
		from += doubled_quote ? 2 : 1;
	}

	while (to > worker->scratch && (to[-1] == ' ' || to[-1] == '\t'))
		to--;
	*to = '\0';
	return worker->scratch + strspn(worker->scratch, " \t");
}

/*
 * Reads a digit, a point and up to four more digits, in 1/RATIO_SCALE. Half of a table's numbers are such ratios, so
 * all the bytes are checked and converted at once, in one word that has the first byte lowest.
 */
static inline bool read_ratio(const char *from, size_t length, int64_t *value)
{
	const uint64_t each_byte = UINT64_MAX / 255;
	const uint64_t zero_text = (each_byte * '0') ^ (('.' ^ '0') << 8); /* "0.000000" */
	if (length == 0 || length > strlen("0.0000"))
		return false;

	/* Each digit becomes its value. The point and the bytes past the end become 0. */
	uint64_t word;
	memcpy(&word, from, sizeof(word));
	word = (le64toh(word) ^ zero_text) & ~(UINT64_MAX << (8 * length));

	/* The four decimals are joined in pairs, and then the two pairs are joined. */
	uint32_t decimals = (uint32_t)(word >> 16);
	uint32_t pairs = (decimals * 10 + (decimals >> 8)) & 0x00ff00ff;
	uint32_t fraction = (pairs * (100 << 16 | 1)) >> 16;
	*value = (uint8_t)word * RATIO_SCALE + fraction;

	/* Adding this sets the top bit of a byte that is above 9, or in the point's place above 0. */
	const uint64_t headroom = (each_byte * 0x76) | 0x7f00;
	const uint64_t top_bits = each_byte << 7;
	return (((word + headroom) | word) & top_bits) == 0;
}

/* Tries the commonest forms first. The value is NONE if missing. False if the cell is due a note. */
static bool read_number(struct worker *worker, const char *row, size_t column, int decimals, int64_t *value)
{
	const char *from = row + worker->edges[column];
	const char *end = row + worker->edges[column + 1] - 1;
	size_t length = (size_t)(end - from);
	if (decimals == RATIO_DECIMALS && read_ratio(from, length, value))
		return true;

	/* The profiler puts a tab after a start. */
	const char *stop = scan_fixed(from, decimals, value);
	const char *after_tab = *stop == '\t' ? stop + 1 : stop;
	if (stop != from && after_tab == end)
		return true;

	*value = NONE;
	if (length == strlen("N/A") && memcmp(from, "N/A", strlen("N/A")) == 0)
		return true;

	const char *text = cell_text(worker, row, column);
	if (is_missing_text(text))
		return true;

	/* A start in scientific notation has lost digits. */
	return !strpbrk(text, "eE") && parse_fixed(text, decimals, value);
}

static void add_signature(const struct block_reader *reader, struct worker *worker, const char *row)
{
	const struct csv_file *csv = &reader->file->csv;
	struct local_signature signature = { 0 };

	for (size_t i = 0; i < SIGNATURE_TEXT_COUNT; i++) {
		const char *text = csv_file_has(csv, i) ? cell_text(worker, row, csv->columns[i]) : "";
		if (is_missing_text(text))
			continue;

		size_t number = dictionary_add(&worker->texts, text, strlen(text));
		signature.texts[i] = dictionary_key(&worker->texts, number);
	}

	signature.use = core_use_of(signature.texts);
	signature.placeholder = class_of_call(signature.texts) == CLASS_PLACEHOLDER;
	VECTOR_PUSH(worker->signatures, signature);
}

static bool has_signature(const struct block_reader *reader, const struct worker *worker, const char *row,
			  uint32_t signature)
{
	const struct dictionary_key *key = &worker->known.keys.items[signature];
	size_t length = 0;

	for (size_t i = 0; i < reader->text_count; i++) {
		size_t from = worker->edges[reader->texts[i].first];
		size_t size = worker->edges[reader->texts[i].end] - from;
		if (length + size > key->length || memcmp(key->bytes + length, row + from, size) != 0)
			return false;
		length += size;
	}
	return length == key->length;
}

/* Adds the signature if it is new. */
static uint32_t look_up_signature(const struct block_reader *reader, struct worker *worker, const char *row)
{
	size_t length = 0;
	for (size_t i = 0; i < reader->text_count; i++) {
		size_t from = worker->edges[reader->texts[i].first];
		size_t size = worker->edges[reader->texts[i].end] - from;
		memcpy(worker->scratch + length, row + from, size);
		length += size;
	}

	size_t number = dictionary_add(&worker->known, worker->scratch, length);
	if (number == worker->signatures.count)
		add_signature(reader, worker, row);
	return (uint32_t)number;
}

/* A model repeats its sequence of kernels, so a guess from the previous row mostly saves the hashing. */
static uint32_t find_signature(const struct block_reader *reader, struct worker *worker, const char *row)
{
	uint32_t previous = worker->last_signature;
	if (worker->signatures.count) {
		uint32_t guess = worker->signatures.items[previous].successor;
		if (has_signature(reader, worker, row, guess)) {
			worker->last_signature = guess;
			return guess;
		}
	}

	uint32_t found = look_up_signature(reader, worker, row);
	worker->signatures.items[previous].successor = found;
	worker->last_signature = found;
	return found;
}

/* False if the row is due a note. `values` is room for its numbers, and has NONE for the absent fields. */
static bool read_row(const struct block_reader *reader, struct worker *worker, const char *row,
		     int64_t values[FIELD_COUNT])
{
	const struct kernel_file *file = reader->file;
	for (size_t i = 0; i < reader->number_count; i++) {
		const struct number_column *number = &reader->numbers[i];
		if (!read_number(worker, row, number->column, number->decimals, &values[number->field]))
			return false;
	}

	struct kernel kernel = reader->bare;
	kernel.start = possible_instant(values[START]);
	kernel.duration = values[DURATION];
	kernel.place = worker->end;
	kernel.signature = find_signature(reader, worker, row);
	if (kernel.duration < 0 || kernel.duration > CAPTURE_TIME_LIMIT - worker->time)
		return false;

	/* A row with none of these may be one of totals. */
	const struct local_signature *signature = &worker->signatures.items[kernel.signature];
	if (values[START] == NONE && !signature->texts[SIGNATURE_CORE] && !signature->texts[SIGNATURE_TYPE])
		return false;

	if (csv_file_has(&file->csv, STEP))
		kernel.step = small_id(values[STEP]);
	kernel.stream = small_id(values[STREAM]);
	kernel.device = small_id(reading_device(file->reading, values[DEVICE]));
	if (!signature->placeholder &&
	    !counters_take(&kernel, signature->use, values + FIRST_COUNTER, &worker->clock_mhz))
		return false;

	/* Blanks, quotes and line ends all come before '0', so the first byte mostly settles it. */
	size_t last = file->csv.header.count - 1;
	if (row[worker->edges[last]] < '0' && !*cell_text(worker, row, last))
		worker->last_cell_empty = true;

	worker->time += kernel.duration;
	VECTOR_PUSH(worker->kernels, kernel);
	return true;
}

static void forget_signatures(struct worker *worker)
{
	dictionary_free(&worker->known);
	dictionary_free(&worker->texts);
	worker->signatures.count = 0;
	worker->last_signature = 0;
}

/* Makes a worker, new or used, ready for a block. */
static void reset_worker(struct worker *worker, size_t columns)
{
	if (!worker->bytes) {
		worker->bytes = reallocate(NULL, BLOCK_SIZE + ROW_LIMIT + CSV_VECTOR_SIZE, 1);
		worker->scratch = reallocate(NULL, BLOCK_SIZE + ROW_LIMIT, 1);
		worker->edges = allocate(columns + CSV_VECTOR_SIZE + 1, sizeof(*worker->edges));
	}
	if (worker->signatures.count > LOCAL_SIGNATURE_LIMIT)
		forget_signatures(worker);

	worker->kernels.count = 0;
	worker->time = 0;
	worker->clock_mhz = 0;
	worker->last_cell_empty = false;
}

/* This runs on any thread. */
static void read_block(const void *context, void *state, size_t block)
{
	const struct block_reader *reader = context;
	const struct csv_file *csv = &reader->file->csv;
	struct worker *worker = state;
	reset_worker(worker, csv->header.count);

	/* It reads from the byte before, which ends a line if a row starts right at the block. */
	int64_t offset = reader->start + (int64_t)block * BLOCK_SIZE - 1;
	size_t length = stream_read_at(csv->rows.stream, offset, worker->bytes, BLOCK_SIZE + ROW_LIMIT);
	memset(worker->bytes + length, 0, CSV_VECTOR_SIZE);

	const char *line_end = memchr(worker->bytes, '\n', length);
	size_t at = line_end ? (size_t)(line_end + 1 - worker->bytes) : length;
	worker->first = offset + (int64_t)at;
	worker->end = worker->first;

	int64_t values[FIELD_COUNT];
	for (size_t i = 0; i < FIELD_COUNT; i++)
		values[i] = NONE;

	while (at <= BLOCK_SIZE) {
		const char *row = worker->bytes + at;
		size_t size = split_regular_row(row, csv->header.count, worker->edges);
		if (!size || !read_row(reader, worker, row, values))
			break;

		at += size;
		worker->end += (int64_t)size;
	}
	worker->whole = at > BLOCK_SIZE;
}

static uint32_t number_in_records(struct kernel_file *file, struct local_signature *signature)
{
	if (!signature->in_records) {
		signature->number_in_records = signatures_add(&file->signatures, signature->texts);
		signature->in_records = true;
	}
	return signature->number_in_records;
}

/* Adds a block's calls to the records. This runs for one block at a time, in order, until it returns false. */
static bool take_block(void *context, void *state)
{
	struct block_reader *reader = context;
	struct worker *worker = state;
	struct kernel_file *file = reader->file;
	struct records *records = file->reading->records;
	if (worker->first != reader->next.offset || !records_admit_time(records, worker->time))
		return false;

	kernels_vector *kernels = writable_kernels(records);
	for (size_t row = 0; row < worker->kernels.count; row++) {
		struct kernel kernel = worker->kernels.items[row];
		kernel.signature = number_in_records(file, &worker->signatures.items[kernel.signature]);
		if (kernel.signature != NO_SIGNATURE)
			VECTOR_PUSH(*kernels, kernel);
	}

	if (!records->clock_mhz)
		records->clock_mhz = worker->clock_mhz;
	if (worker->last_cell_empty)
		file->csv.last_cell_filled = false;
	reader->next.offset = worker->end;
	reader->next.line += (int64_t)worker->kernels.count;

	hand_calls_to_grouper(file);
	stream_report(file->csv.rows.stream, worker->end);
	return worker->whole;
}

static void free_worker(void *state)
{
	struct worker *worker = state;
	forget_signatures(worker);
	free(worker->bytes);
	free(worker->scratch);
	free(worker->edges);
	free(worker->signatures.items);
	free(worker->kernels.items);
}

static int field_decimals(size_t field)
{
	if (field >= FIRST_COUNTER)
		return counter_decimals((enum counter)(field - FIRST_COUNTER));
	return field == START || field == DURATION ? US_AS_NS : 0;
}

static void list_number_columns(struct block_reader *reader)
{
	const struct csv_file *csv = &reader->file->csv;

	for (size_t field = SIGNATURE_TEXT_COUNT; field < FIELD_COUNT; field++) {
		if (!csv_file_has(csv, field))
			continue;

		reader->numbers[reader->number_count++] = (struct number_column){
			.field = field,
			.column = csv->columns[field],
			.decimals = field_decimals(field),
		};
	}
}

static bool is_text_column(const struct csv_file *csv, size_t column)
{
	for (size_t field = 0; field < SIGNATURE_TEXT_COUNT; field++)
		if (csv->columns[field] == column)
			return true;

	return false;
}

static void list_text_columns(struct block_reader *reader)
{
	const struct csv_file *csv = &reader->file->csv;
	struct text_columns *last = NULL;

	for (size_t column = 0; column < csv->header.count; column++) {
		if (!is_text_column(csv, column))
			continue;

		if (!last || last->end != column) {
			last = &reader->texts[reader->text_count++];
			last->first = column;
		}
		last->end = column + 1;
	}
}

size_t read_regular_calls(struct kernel_file *file)
{
	static const struct relay relay = {
		.worker_size = sizeof(struct worker),
		.prepare = read_block,
		.take = take_block,
		.free_worker = free_worker,
	};

	struct csv_rows *rows = &file->csv.rows;
	if (file->csv.delimiter != ',' || file->csv.decimal_mark == ',' || rows->too_large)
		return 0;

	struct csv_position start = csv_rows_tell(rows);
	int64_t bytes_left = stream_plain_size(rows->stream) - start.offset;
	if (bytes_left <= 0)
		return 0;

	struct block_reader reader = {
		.file = file,
		.start = start.offset,
		.next = start,
		.bare = bare_kernel(file->reading, NONE, 0, 0),
	};
	list_number_columns(&reader);
	list_text_columns(&reader);

	size_t blocks = (size_t)((bytes_left + BLOCK_SIZE - 1) / BLOCK_SIZE);
	relay_run(&relay, file->reading->threads, blocks, &reader);

	size_t rows_read = (size_t)(reader.next.line - start.line);
	if (rows_read)
		csv_rows_restart(rows, reader.next, ',');
	return rows_read;
}
