/* One card that says what the job is. */
#include <math.h>

#include "analysis/structure/job_card.h"
#include "base/number.h"
#include "base/text.h"
#include "view/view.h"

enum {
	KIND,
	FRAMEWORK,
	HARDWARE,
	RANKS,
	TP,
	PP,
	DP,
	EP,
	MICRO_BATCHES,
	LAYERS,
	STEP,
	MFU,
	TOKENS,
	CP,
	CAPTURED,
	SUMMARY,
	DECODE,
	PREFILL
};

#define SIZE_COLUMN(column_id, column_title, column_help) \
	{ \
		.id = (column_id), .title = (column_title), .help = (column_help), .unit = UNIT_COUNT \
	}

static const struct column columns[] = {
	[KIND] = { .id = "kind",
		   .title = N_("Kind"),
		   .help = N_("training, serving, or a benchmark of one kernel"),
		   .unit = UNIT_TEXT,
		   .term = true },
	[FRAMEWORK] = { .id = "framework",
			.title = N_("Framework"),
			.help = N_("PyTorch or MindSpore"),
			.unit = UNIT_TEXT },
	[HARDWARE] = { .id = "hardware",
		       .title = N_("Hardware"),
		       .help = N_("GPU, or Ascend with its cube cores and clock where they show"),
		       .unit = UNIT_TEXT },
	[RANKS] = SIZE_COLUMN("ranks", NC_("count", "Ranks"), N_("Of the whole job, captured or not")),
	[TP] = SIZE_COLUMN("tp", "TP", N_("Ranks that split each tensor")),
	[PP] = SIZE_COLUMN("pp", "PP", N_("Pipeline stages")),
	[DP] = SIZE_COLUMN("dp", "DP", N_("Replicas of the model")),
	[EP] = SIZE_COLUMN("ep", "EP", N_("Ranks that split the experts")),
	[MICRO_BATCHES] = SIZE_COLUMN("micro_batches", N_("Micro-batches"), N_("Backward passes in a step")),
	[LAYERS] = SIZE_COLUMN("layers", NC_("count", "Layers"), N_("Of the whole model")),
	[STEP] = { .id = "step_us",
		   .title = NC_("length", "Step"),
		   .help = N_("Its mean length, as in the verdict"),
		   .unit = UNIT_TIME },
	[MFU] = { .id = "mfu_pct",
		  .title = N_("MFU%"),
		  .help = N_("The FLOPs of matmuls and attention, less recomputation, against the peak over the whole "
			     "step"),
		  .unit = UNIT_PERCENT },
	[TOKENS] = SIZE_COLUMN("tokens", N_("Tokens"),
			       N_("In a step, over all replicas, from the rows of the layers' matmuls")),
	[CP] = SIZE_COLUMN("cp", "CP", N_("Ranks that split each sequence")),
	[CAPTURED] = SIZE_COLUMN("captured_ranks", N_("Captured"), N_("Ranks whose steps are here")),
	[SUMMARY] = { .id = "summary",
		      .title = N_("Summary"),
		      .help = N_("All this in one line"),
		      .unit = UNIT_TEXT,
		      .hidden = true },
	[DECODE] = { .id = "tpot_us",
		     .title = N_("Per token"),
		     .help = N_("Time per output token: the median decode iteration, which with drafts may give "
				"several tokens"),
		     .unit = UNIT_TIME },
	[PREFILL] = { .id = "prefill_us",
		      .title = N_("Prefill"),
		      .help = N_("The median prefill iteration"),
		      .unit = UNIT_TIME },
};

static const char *hardware_text(struct table *table, const struct job_card *card)
{
	if (card->on_gpu)
		return isnan(card->step) ? NULL : "GPU";
	if (!chip_has_peak(&card->chip))
		return "Ascend";

	return table_format(table, "Ascend %" PRId64 "x%" PRId64 " MHz", card->chip.cube_cores, card->chip.mhz);
}

/* The format takes the count. Nothing is added unless it is `least` or more. */
static void add_fact(struct buffer *out, const char *format, int64_t count, int64_t least)
{
	if (count < least)
		return;

	buffer_separate(out, _(", "));
	buffer_format(out, format, count);
}

static void add_time(struct buffer *out, struct table *table, const char *format, int64_t ns)
{
	if (ns == NONE)
		return;

	buffer_separate(out, _(", "));
	buffer_format(out, format, duration_text(table, ns));
}

/* NULL if the card has nothing that the report's first line lacks. */
static const char *summary_text(struct table *table, const struct job_card *card)
{
	struct buffer text = { 0 };
	if (card->kind != JOB_UNKNOWN)
		buffer_add(&text, _(job_kind_name(card->kind)));

	add_fact(&text, _("%" PRId64 " ranks"), card->ranks, 2);
	add_fact(&text, "TP %" PRId64, card->sizes.tp, 2);
	add_fact(&text, "CP %" PRId64, card->sizes.cp, 2);
	add_fact(&text, "PP %" PRId64, card->sizes.pp, 2);
	add_fact(&text, "DP %" PRId64, card->sizes.dp, 2);
	add_fact(&text, "EP %" PRId64, card->sizes.ep, 2);
	add_fact(&text, _("%" PRId64 " layers"), card->layers, 2);
	add_fact(&text, _("%" PRId64 " micro-batches"), card->micro_batches, 2);
	add_fact(&text, _("%" PRId64 " tokens a step"), card->tokens, 2);

	add_time(&text, table, _("%s a token"), card->decode);
	add_time(&text, table, _("%s a prefill"), card->prefill);

	if (isfinite(card->mfu_pct)) {
		buffer_separate(&text, _(", "));
		buffer_format(&text, _("MFU %.1f%% of %s"), card->mfu_pct, hardware_text(table, card));
	}
	return table_take_text(table, &text);
}

static void build(const struct request *request)
{
	struct table *table = request->table;
	if (request->selection->captures.items[0]->family == FAMILY_HOST) {
		refuse_for_lack(request->selection, RECORDS_STEPS);
		return;
	}

	struct job_card card = job_card_of(request->selection, request->context->chip);
	union cell *row = table_add_row(table);
	row[KIND].text = job_kind_name(card.kind);
	row[FRAMEWORK].text = card.framework;
	row[HARDWARE].text = hardware_text(table, &card);

	row[RANKS].integer = card.ranks;
	row[CAPTURED].integer = card.captured_ranks;
	row[TP].integer = card.sizes.tp;
	row[PP].integer = card.sizes.pp;
	row[DP].integer = card.sizes.dp;
	row[EP].integer = card.sizes.ep;
	row[CP].integer = card.sizes.cp;

	row[MICRO_BATCHES].integer = card.micro_batches;
	row[LAYERS].integer = card.layers;
	row[TOKENS].integer = card.tokens;
	row[STEP].integer = rounded(card.step);
	row[DECODE].integer = card.decode;
	row[PREFILL].integer = card.prefill;
	row[MFU].real = card.mfu_pct;
	row[SUMMARY].text = summary_text(table, &card);
}

static bool open_row(struct drill *drill)
{
	drill->next.view = &model_view;
	return true;
}

const struct view job_view = {
	.name = "job",
	.title = N_("Job"),
	.help = N_("What the job is: its kind, parallel layout, layers, micro-batches, tokens and whole-step MFU"),
	.needs = RECORDS_STEPS,
	.answers_from_other_records = true,
	.useful_records = { RECORDS_STEPS, RECORDS_KERNELS },
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.lead = "kind ranks layers micro_batches tokens step_us tpot_us prefill_us mfu_pct tp pp dp ep cp framework "
		"hardware",
	.prints_as_cards = true,
	.build = build,
	.open_row = open_row,
};
