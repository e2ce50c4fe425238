#include "analysis/operators/chip.h"

#include <inttypes.h>
#include <math.h>

#include "base/ascii.h"
#include "base/embedded.h"
#include "base/number.h"
#include "base/text.h"
#include "read/syntax/json_file.h"

/* Block Dim may be any multiple of the cores; no chip has more than these. */
enum { MOST_CUBE_CORES = 32, MOST_VECTOR_CORES = 64, MOST_GIVEN = 100000 };

static int64_t figure(const cJSON *chip, const char *key)
{
	return MAX(json_integer(json_at(chip, key)), 0);
}

/* By name, or with none by the cores and clock of `like`. */
static struct chip look_up(const char *name, const struct chip *like)
{
	cJSON *root = allocated(cJSON_Parse(embedded_chips_json));
	struct chip found = { 0 };
	const cJSON *each;
	cJSON_ArrayForEach(each, json_at(root, "chips")) {
		struct chip chip = { CHIP_GIVEN, figure(each, "cube_cores"), figure(each, "vector_cores"),
				     figure(each, "mhz"), figure(each, "gbps") };
		if (name ? ascii_casecmp(name, each->string) == 0 :
			   chip.cube_cores == like->cube_cores && chip.mhz == like->mhz)
			found = chip;
	}
	cJSON_Delete(root);
	return found;
}

/* Takes a number off the text, and the separator after it. 0 if there is none. */
static int64_t take_figure(const char **text, char separator)
{
	char *end;
	int64_t value = strtoll(*text, &end, 10);
	*text = end + (*end && *end == separator);
	return value > 0 && value <= MOST_GIVEN ? value : 0;
}

bool chip_parse(struct chip *chip, const char *text)
{
	*chip = look_up(ascii_ncasecmp(text, "Ascend", 6) == 0 ? text + 6 : text, NULL);
	if (chip->source)
		return true;
	chip->source = CHIP_GIVEN;
	chip->cube_cores = take_figure(&text, 'x');
	chip->mhz = take_figure(&text, ',');
	bool with_bandwidth = *text;
	chip->gbps = take_figure(&text, '\0');
	return chip->cube_cores && chip->mhz && !*text && with_bandwidth == (chip->gbps > 0);
}

void add_chip_names(struct buffer *out)
{
	cJSON *root = allocated(cJSON_Parse(embedded_chips_json));
	const cJSON *each;
	cJSON_ArrayForEach(each, json_at(root, "chips")) {
		buffer_separate(out, ", ");
		buffer_add(out, each->string);
	}
	cJSON_Delete(root);
}

int64_t signature_blocks(const struct signature *signature, enum signature_text which)
{
	int64_t blocks = 0;
	return signature->texts[which] && parse_integer(signature->texts[which], &blocks) ?
		       CLAMP(blocks, 0, INT32_MAX) :
		       0;
}

struct chip chip_of(const struct capture *capture, const struct records *kernels)
{
	const struct settings *settings = &capture->settings;
	if (settings->cube_cores > 0 && settings->clock_mhz > 0)
		return (struct chip){ CHIP_RECORDED, settings->cube_cores, MAX(settings->vector_cores, 0),
				      settings->clock_mhz };
	struct chip chip = { .mhz = kernels->clock_mhz };
	EACH(signature, signatures_in(kernels)) {
		int64_t blocks = signature_blocks(signature, SIGNATURE_BLOCKS);
		if (signature->category <= CATEGORY_CONVOLUTION && blocks <= MOST_CUBE_CORES)
			chip.cube_cores = MAX(chip.cube_cores, blocks);
		else if (text_equal(signature->texts[SIGNATURE_CORE], "AI_VECTOR_CORE") && blocks <= MOST_VECTOR_CORES)
			chip.vector_cores = MAX(chip.vector_cores, blocks);
	}
	chip.source = chip.cube_cores || chip.vector_cores ? CHIP_INFERRED : CHIP_UNKNOWN;
	return chip;
}

bool chip_equal(const struct chip *a, const struct chip *b)
{
	return a->source == b->source && a->cube_cores == b->cube_cores && a->vector_cores == b->vector_cores &&
	       a->mhz == b->mhz && a->gbps == b->gbps;
}

void chip_merge(struct chip *into, const struct chip *from)
{
	if (from->source > into->source)
		*into = *from;
	else if (from->source == CHIP_INFERRED && into->source == CHIP_INFERRED)
		*into = (struct chip){ CHIP_INFERRED, MAX(into->cube_cores, from->cube_cores),
				       MAX(into->vector_cores, from->vector_cores), MAX(into->mhz, from->mhz) };
	else
		return;
	into->gbps = into->gbps ? into->gbps : look_up(NULL, into).gbps;
}

double chip_peak_tflops(const struct chip *chip, double operations)
{
	return chip->cube_cores && chip->mhz ? (double)chip->cube_cores * (double)chip->mhz * operations / 1e6 : NAN;
}

void add_chip_description(struct buffer *out, const struct chip *chip)
{
	static const char *const sources[] = {
		[CHIP_INFERRED] = N_("inferred from Block Dim and cycle counts; --chip overrides"),
		[CHIP_RECORDED] = N_("from info.json"),
		[CHIP_GIVEN] = N_("from --chip"),
	};
	if (chip->cube_cores && chip->mhz)
		buffer_format(out, _("the peak is that of %" PRId64 " cube cores at %" PRId64 " MHz (%s)"),
			      chip->cube_cores, chip->mhz, _(sources[chip->source]));
	else
		buffer_add(out,
			   _("MFU is unknown, for the capture does not tell the chip's cores and clock; pass --chip"));
}
