#include "ui/status_line.h"

#include "base/number.h"
#include "base/text.h"
#include "ui/keys.h"

enum {
	PROGRESS_BAR_WIDTH = 20,
	SPACES_IN_HINT = 3, /* before the key, after it, and after the text */
};

static const char *activity_name(const struct explorer *explorer, struct progress progress)
{
	if (explorer->scan)
		return _("Scanning");
	return progress.total ? _("Reading") : _("Working");
}

/* `add_amount` words the progress's numbers, as bytes or as a count. */
static void draw_progress_bar(struct pen *pen, struct progress progress,
			      void (*add_amount)(struct buffer *out, int64_t amount))
{
	if (!progress.total)
		return;

	int end = (int)scale_rounded(progress.done, (int64_t)PROGRESS_BAR_WIDTH * EIGHTHS, progress.total);
	pen_text(pen, STYLE_QUIET, "[");
	pen_bar(pen, (int[BAR_PARTS]){ end, end, end }, (enum colour[BAR_PARTS]){ COLOUR_AMOUNT }, PROGRESS_BAR_WIDTH);
	pen_text(pen, STYLE_QUIET, "] ");

	struct buffer text = { 0 };
	add_amount(&text, progress.done);
	buffer_add(&text, _(" of "));
	add_amount(&text, progress.total);
	pen_format(pen, STYLE_PLAIN, "%s ", text.bytes);
	buffer_free(&text);
}

static void draw_export_progress(struct pen *pen, const struct export *export)
{
	struct progress rows = { .done = (int64_t) export->rows_written, .total = (int64_t) export->rows.count };

	pen_format(pen, STYLE_ACCENT, " %s ", _("Exporting"));
	draw_progress_bar(pen, rows, add_grouped);
}

static void draw_loading_progress(struct pen *pen, const struct explorer *explorer)
{
	struct progress bytes = { 0 };
	if (explorer->context.dataset)
		bytes = dataset_progress(explorer->context.dataset);

	pen_format(pen, STYLE_ACCENT, " %s ", activity_name(explorer, bytes));
	draw_progress_bar(pen, bytes, add_size);
}

static void draw_progress(struct explorer *explorer, struct pen pen)
{
	if (explorer->export)
		draw_export_progress(&pen, explorer->export);
	else
		draw_loading_progress(&pen, explorer);

	pen_text(&pen, STYLE_QUIET, explorer->scan ? _(" Ctrl-C quits") : _(" Ctrl-C cancels"));
}

/* A hint as it would be drawn now. The caller frees its keys. */
struct worded_hint {
	struct buffer keys;
	const char *text; /* translated */
	int width; /* 0 if the hint does not apply */
};

static struct worded_hint word_hint(const struct explorer *explorer, int key)
{
	const struct hint *hint = &binding_for(key, sheet_key_shape(explorer_sheet(explorer)))->hint;
	const char *text = hint_text(hint, explorer);
	if (!text)
		return (struct worded_hint){ 0 };

	struct worded_hint worded = { .text = _(text) };
	if (hint->keys)
		buffer_add(&worded.keys, hint->keys);
	else
		add_key_name(&worded.keys, key);

	worded.width = text_width(worded.keys.bytes) + text_width(worded.text) + SPACES_IN_HINT;
	return worded;
}

static int hints_width(const struct explorer *explorer, const int *keys)
{
	int width = 0;
	for (const int *key = keys; *key; key++) {
		struct worded_hint hint = word_hint(explorer, *key);
		width += hint.width;
		buffer_free(&hint.keys);
	}
	return width;
}

/* A hint that does not fit is left out, and a shorter one after it may still be drawn. */
static void draw_hints_of(const struct explorer *explorer, struct pen *pen, const int *keys)
{
	for (const int *key = keys; *key; key++) {
		struct worded_hint hint = word_hint(explorer, *key);
		if (hint.width && hint.width <= pen->end - pen->x) {
			pen_format(pen, STYLE_ACCENT, " %s", hint.keys.bytes);
			pen_format(pen, STYLE_PLAIN, " %s ", hint.text);
		}
		buffer_free(&hint.keys);
	}
}

static void draw_hints(const struct explorer *explorer, struct pen pen)
{
	struct pen tail = pen_split_end(&pen, hints_width(explorer, always_hinted_keys));
	draw_hints_of(explorer, &tail, always_hinted_keys);

	bool in_timeline = sheet_key_shape(explorer_sheet(explorer)) == SHAPE_SPANS;
	draw_hints_of(explorer, &pen, in_timeline ? hinted_timeline_keys : hinted_table_keys);
}

/* Takes the end of the line to say how many rows pass the filter. */
static void draw_filter_count(const struct sheet *sheet, struct pen *pen)
{
	struct buffer text = { 0 };
	add_grouped(&text, (int64_t)sheet->result.rows.count);
	buffer_add(&text, _(" of "));
	add_grouped(&text, (int64_t)sheet->result.table->row_count);

	struct pen tail = pen_split_end(pen, text_width(text.bytes) + 2);
	pen_format(&tail, STYLE_WARNING, " %s", text.bytes);
	buffer_free(&text);
}

int draw_status_line(struct explorer *explorer, struct pen pen, bool busy)
{
	const struct sheet *sheet = explorer_sheet(explorer);
	if (sheet->filter && sheet_ready(sheet) && !explorer->menu.accept)
		draw_filter_count(sheet, &pen);

	if (explorer->prompt.listener)
		return prompt_draw(&explorer->prompt, pen);

	if (explorer->menu.accept)
		pen_format(&pen, STYLE_PLAIN, " %s", menu_hint(&explorer->menu));
	else if (explorer->message.length)
		pen_format(&pen, explorer->message_style, " %s", explorer->message.bytes);
	else if (busy)
		draw_progress(explorer, pen);
	else
		draw_hints(explorer, pen);
	return -1;
}
