#include "view/overview/split_rows.h"

#include "base/number.h"
#include "base/text.h"
#include "view/topics.h"

const char split_lead[] =
	"role computing_pct communication_pct free_pct split step_us outlier computing_us communication_us "
	"free_us overlapped_us bubble_us preparing_us device pp dp tp steps source host";

static void fill_place(union cell *row, const struct split *split)
{
	const struct settings *settings = &split->capture->settings;

	row[CAPTURE].text = split->capture->name;
	row[HOST].text = settings->host;
	row[RANK].integer = split->sum.rank;
	row[DEVICE].integer = split->sum.device;
	for (size_t i = 0; i < PARALLELISM_COUNT; i++)
		row[PLACE + i].integer = settings->place[i];
}

static void fill_times(union cell *row, const struct split *split)
{
	for (size_t part = 0; part < PART_COUNT; part++) {
		row[PARTS + part].integer = split->sum.parts[part];
		if (split->shares[part] != NONE)
			row[SHARES + part].real = (double)split->shares[part] / 100;
	}

	row[LENGTH].integer = scale_rounded(split_length(split), 1, split->step_count);
	row[OVERLAPPED].integer = split->sum.overlapped;
	row[BUBBLE].integer = split->sum.bubble;
	row[PREPARING].integer = split->sum.preparing;
}

/* Gives a text such as "free +7.5", or NULL if no share stands out. */
static const char *outlier_text(struct table *table, const struct split *split)
{
	if (split->outlier == PART_COUNT)
		return NULL;

	return table_format(table, "%s +%.1f", _(part_name(split->outlier)), (double)split->excess / 100);
}

union cell *add_split_row(struct table *table, const struct split *split)
{
	union cell *row = table_add_row(table);
	fill_place(row, split);
	fill_times(row, split);

	row[SOURCE].text = split->derived ? "derived" : "reported";
	row[STEP_COUNT].integer = split->step_count;
	row[OUTLIER].text = outlier_text(table, split);
	row[PATH].text = split->path;
	return row;
}

/* Adds the id to those seen. False if it is missing, or was there already. */
static bool add_distinct_id(struct dictionary *seen, int64_t id)
{
	return id != NONE && dictionary_add_new(seen, &id, sizeof(id));
}

/* The ids of the columns that tell the splits' devices apart. */
static const char *identifying_columns(const struct splits *splits)
{
	struct dictionary places = { 0 };
	struct dictionary ranks = { 0 };
	struct dictionary devices = { 0 };
	bool ranks_differ = true;
	bool devices_differ = true;

	EACH(split, splits->list) {
		int64_t place[] = { (int64_t)split->capture->index, split->sum.rank, split->sum.device };
		if (!dictionary_add_new(&places, place, sizeof(place)))
			continue;

		ranks_differ &= add_distinct_id(&ranks, split->sum.rank);
		devices_differ &= add_distinct_id(&devices, split->sum.device);
	}

	size_t place_count = places.keys.count;
	dictionary_free(&places);
	dictionary_free(&ranks);
	dictionary_free(&devices);

	if (ranks_differ)
		return "rank";
	if (devices_differ)
		return "device";
	return place_count > 1 ? "capture rank" : "";
}

/* The id of the column with the time that the topic is about, or "". The topic may be NULL. */
static const char *topic_column(const struct table *table, const struct topic *topic)
{
	for (enum part part = 0; part < PART_COUNT; part++)
		if (topic == topic_of_part(part))
			return table->columns.items[PARTS + part].id;

	return "";
}

void choose_split_lead(const struct request *request, const struct splits *splits)
{
	struct table *table = request->table;
	const char *identity = identifying_columns(splits);
	const char *bubble = text_equal(request->query->sort, "-bubble_us") ? "bubble_us" : "";
	const char *of_topic = topic_column(table, request->query->topic);

	table->lead = table_format(table, "%s step %s %s %s", identity, bubble, of_topic, table->lead);
	table->columns.items[CAPTURE].hidden = !list_has(identity, "capture");
}

/* Beside a step's mean length, a sum over steps looks impossible unless it says what it is. */
static void mark_sums(struct table *table, const struct splits *splits)
{
	bool summed = false;
	EACH(split, splits->list)
		summed |= split->step_count > 1;

	table->columns.items[STEP_COUNT].hidden = !summed;
	if (!summed)
		return;

	table->columns.items[LENGTH].title = N_("Mean step");
	for (size_t i = PARTS; i < SHARES; i++)
		table->columns.items[i].title = table_format(table, _("%s sum"), _(table->columns.items[i].title));
}

/* A bubble of 0 does not mean that no stage waits. */
static bool has_bubble(const struct splits *splits)
{
	EACH(split, splits->list)
		if (split->sum.bubble > 0)
			return true;

	return false;
}

void finish_split_table(const struct request *request, const struct splits *splits)
{
	mark_sums(request->table, splits);
	request->table->columns.items[BUBBLE].hidden = !has_bubble(splits);
}
