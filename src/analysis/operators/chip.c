#include "analysis/operators/chip.h"

#include <math.h>
#include <string.h>

#include "base/ascii.h"
#include "base/embedded.h"
#include "base/number.h"
#include "base/text.h"
#include "read/syntax/json_file.h"

/* Block Dim may be any multiple of the cores; no chip has more than these. */
enum { MOST_CUBE_CORES = 32, MOST_VECTOR_CORES = 64 };

enum { LARGEST_GIVEN_FIGURE = 100000 };

static int64_t figure_of(const cJSON *entry, const char *key)
{
	int64_t figure = json_integer(json_at(entry, key));
	return MAX(figure, 0);
}

static struct chip chip_of_entry(const cJSON *entry)
{
	return (struct chip){
		.source = CHIP_GIVEN,
		.cube_cores = figure_of(entry, "cube_cores"),
		.vector_cores = figure_of(entry, "vector_cores"),
		.mhz = figure_of(entry, "mhz"),
		.gbps = figure_of(entry, "gbps"),
		.other_gbps = figure_of(entry, "other_gbps"),
	};
}

/* The caller deletes it. */
static cJSON *parse_chip_list(void)
{
	return allocated(cJSON_Parse(embedded_chips_json));
}

/* An unknown chip if none has that name. */
static struct chip chip_named(const char *name)
{
	cJSON *root = parse_chip_list();
	struct chip found = { 0 };

	const cJSON *entry;
	cJSON_ArrayForEach(entry, json_at(root, "chips")) {
		if (ascii_casecmp(name, entry->string) == 0)
			found = chip_of_entry(entry);
	}

	cJSON_Delete(root);
	return found;
}

void chip_look_up_memory(struct chip *chip)
{
	cJSON *root = parse_chip_list();

	const cJSON *entry;
	cJSON_ArrayForEach(entry, json_at(root, "chips")) {
		struct chip listed = chip_of_entry(entry);
		if (listed.gbps && listed.cube_cores == chip->cube_cores && listed.mhz == chip->mhz) {
			chip->gbps = listed.gbps;
			chip->other_gbps = listed.other_gbps;
		}
	}

	cJSON_Delete(root);
}

void add_chip_names(struct buffer *out)
{
	cJSON *root = parse_chip_list();

	const cJSON *entry;
	cJSON_ArrayForEach(entry, json_at(root, "chips")) {
		buffer_separate(out, ", ");
		buffer_add(out, entry->string);
	}

	cJSON_Delete(root);
}

/* Takes a number off the text, and the separator after it. 0 if there is none. */
static int64_t take_figure(const char **text, char separator)
{
	char *end;
	int64_t value = strtoll(*text, &end, 10);
	if (*end && *end == separator)
		end++;

	*text = end;
	return value > 0 && value <= LARGEST_GIVEN_FIGURE ? value : 0;
}

bool chip_parse(struct chip *chip, const char *text)
{
	static const char brand[] = "Ascend";
	bool has_brand = ascii_ncasecmp(text, brand, strlen(brand)) == 0;
	*chip = chip_named(has_brand ? text + strlen(brand) : text);
	if (chip->source != CHIP_UNKNOWN)
		return true;

	chip->source = CHIP_GIVEN;
	chip->cube_cores = take_figure(&text, 'x');
	chip->mhz = take_figure(&text, ',');
	if (!*text)
		return chip_has_peak(chip);

	chip->gbps = take_figure(&text, '\0');
	return chip_has_peak(chip) && chip->gbps && !*text;
}

bool category_uses_cube(enum category category)
{
	return category == CATEGORY_MATMUL || category == CATEGORY_ATTENTION || category == CATEGORY_CONVOLUTION;
}

int64_t signature_blocks(const struct signature *signature, enum signature_text which)
{
	int64_t blocks = 0;
	if (!signature->texts[which] || !parse_integer(signature->texts[which], &blocks))
		return 0;

	return CLAMP(blocks, 0, INT32_MAX);
}

/* The kernels with the most blocks are taken to fill all the cores. */
static struct chip infer_chip(const struct records *kernels)
{
	struct chip chip = { .mhz = kernels->clock_mhz };

	EACH(signature, signatures_in(kernels)) {
		int64_t blocks = signature_blocks(signature, SIGNATURE_BLOCKS);
		bool on_vector_cores = text_equal(signature->texts[SIGNATURE_CORE], "AI_VECTOR_CORE");

		if (category_uses_cube(signature->category) && blocks <= MOST_CUBE_CORES)
			chip.cube_cores = MAX(chip.cube_cores, blocks);
		else if (on_vector_cores && blocks <= MOST_VECTOR_CORES)
			chip.vector_cores = MAX(chip.vector_cores, blocks);
	}

	if (chip.cube_cores || chip.vector_cores)
		chip.source = CHIP_INFERRED;
	return chip;
}

struct chip chip_of(const struct capture *capture, const struct records *kernels)
{
	const struct settings *settings = &capture->settings;
	if (settings->cube_cores <= 0 || settings->clock_mhz <= 0)
		return infer_chip(kernels);

	return (struct chip){
		.source = CHIP_RECORDED,
		.cube_cores = settings->cube_cores,
		.vector_cores = MAX(settings->vector_cores, 0),
		.mhz = settings->clock_mhz,
	};
}

static bool is_better_founded(const struct chip *chip, const struct chip *other)
{
	static const int trust[] = { [CHIP_UNKNOWN] = 0, [CHIP_INFERRED] = 1, [CHIP_RECORDED] = 2, [CHIP_GIVEN] = 3 };

	return trust[chip->source] > trust[other->source];
}

static struct chip larger_inference(const struct chip *a, const struct chip *b)
{
	return (struct chip){
		.source = CHIP_INFERRED,
		.cube_cores = MAX(a->cube_cores, b->cube_cores),
		.vector_cores = MAX(a->vector_cores, b->vector_cores),
		.mhz = MAX(a->mhz, b->mhz),
	};
}

void chip_merge(struct chip *into, const struct chip *from)
{
	if (is_better_founded(from, into))
		*into = *from;
	else if (from->source == CHIP_INFERRED && into->source == CHIP_INFERRED)
		*into = larger_inference(into, from);
	else
		return;

	if (!into->gbps)
		chip_look_up_memory(into);
}

void chip_heed_measured_gbps(struct chip *chip, double gbps)
{
	static const double slack = 1.05;

	if (gbps <= slack * (double)chip->gbps || chip->other_gbps <= chip->gbps)
		return;

	chip->gbps = chip->other_gbps;
	chip->other_gbps = 0;
}

bool chip_equal(const struct chip *a, const struct chip *b)
{
	return a->source == b->source && a->cube_cores == b->cube_cores && a->vector_cores == b->vector_cores &&
	       a->mhz == b->mhz && a->gbps == b->gbps;
}

bool chip_is_stated(const struct chip *chip)
{
	return chip->source == CHIP_RECORDED || chip->source == CHIP_GIVEN;
}

bool chip_has_peak(const struct chip *chip)
{
	return chip->cube_cores && chip->mhz;
}

double chip_peak_tflops(const struct chip *chip, double operations)
{
	if (!chip_has_peak(chip))
		return NAN;

	double mflops = (double)chip->cube_cores * (double)chip->mhz * operations;
	return mflops / 1e6;
}
