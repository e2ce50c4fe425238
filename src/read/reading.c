#include "read/reading.h"

#include "base/number.h"
#include "records/kernels.h"

enum {
	LINE_NOTE_LIMIT = 5,
	MICROSECOND_DECIMALS = 3, /* a time in ns is written as us with so many decimals */
};

void reading_note(struct reading *reading, enum severity severity, const char *format, ...)
{
	va_list values;
	va_start(values, format);
	notes_add_at(reading->notes, severity, reading->path, NONE, format, values);
	va_end(values);
}

void reading_note_line(struct reading *reading, int64_t line, const char *format, ...)
{
	reading->line_notes++;
	if (reading->line_notes > LINE_NOTE_LIMIT)
		return;

	va_list values;
	va_start(values, format);
	notes_add_at(reading->notes, SEVERITY_WARNING, reading->path, line, format, values);
	va_end(values);
}

void reading_finish(struct reading *reading)
{
	if (reading->line_notes > LINE_NOTE_LIMIT)
		reading_note(reading, SEVERITY_WARNING, _("faults like these in %zu more places"),
			     reading->line_notes - LINE_NOTE_LIMIT);

	reading->line_notes = 0;
}

int64_t reading_device(const struct reading *reading, int64_t named)
{
	return small_id(named) == NO_ID ? reading->device : named;
}

void give_call_times(const struct kernel *kernel, field_sink *sink, void *context)
{
	struct buffer text = { 0 };
	add_fixed(&text, kernel->start, MICROSECOND_DECIMALS);
	sink(context, "Start Time(us)", text.bytes);

	buffer_clear(&text);
	add_fixed(&text, kernel->duration, MICROSECOND_DECIMALS);
	sink(context, "Duration(us)", text.bytes);

	buffer_free(&text);
}

struct kernel bare_kernel(const struct reading *reading, int64_t start, int64_t duration, int64_t place)
{
	struct kernel kernel = {
		.start = start,
		.duration = duration,
		.place = place,
		.file = reading->file,
		.step = small_id(reading->iteration),
		.stream = NO_ID,
		.device = small_id(reading->device),
	};

	for (size_t pipe = 0; pipe < PIPE_COUNT; pipe++)
		kernel.ratios[pipe] = NO_RATIO;
	return kernel;
}
