/* The parts of a digest, and the tables that store their records. */
#include "digest/format.h"
#include "records/communication.h"
#include "records/device.h"
#include "records/groups.h"
#include "records/host.h"
#include "records/kernels.h"
#include "records/memory.h"
#include "records/tracks.h"

_Static_assert(PIPE_COUNT == 9, "the table of operators has two columns for each pipe");
_Static_assert(SIGNATURE_TEXT_COUNT == 10, "the table of signatures has a column for each text");
_Static_assert(FUSABLE_LIMIT == 16, "the table of tracks has a column for each kind of fusable work");
_Static_assert(SEQUENCE_MOST == 10, "the table of sequences has two columns for each operator");

static const char *class_word(uint32_t value)
{
	return class_name(value);
}

/* Placeholders are never stored. */
static const uint32_t class_values[] = { CLASS_COMPUTE, CLASS_COMMUNICATION, CLASS_CARRIER };

static const struct word_set class_words = {
	.word = class_word,
	.values = class_values,
	.count = COUNT_OF(class_values),
};

static const char *category_word(uint32_t value)
{
	return category_name(value);
}

static const uint32_t category_values[] = {
	CATEGORY_MATMUL,     CATEGORY_ATTENTION, CATEGORY_CONVOLUTION, CATEGORY_NORM,	CATEGORY_ELEMENTWISE,
	CATEGORY_CONVERSION, CATEGORY_COPY,	 CATEGORY_OPTIMIZER,   CATEGORY_AI_CPU, CATEGORY_FUSED_COMMUNICATION,
	CATEGORY_OTHER,	     CATEGORY_ROUTING,	 CATEGORY_SAMPLING,    CATEGORY_ROTARY, CATEGORY_QUANTISATION,
};

static const struct word_set category_words = {
	.word = category_word,
	.values = category_values,
	.count = COUNT_OF(category_values),
};

static const char *pass_word(uint32_t value)
{
	return pass_name(value);
}

static const struct word_set pass_words = { .word = pass_word, .count = PASS_COUNT };

static const char *part_word(uint32_t value)
{
	return model_part_name(value);
}

static const struct word_set part_words = { .word = part_word, .count = MODEL_PART_COUNT };

static const char *phase_word(uint32_t value)
{
	return phase_name(value);
}

static const struct word_set phase_words = { .word = phase_word, .count = PHASE_COUNT };

static const char *transport_word(uint32_t value)
{
	return transport_name(value);
}

static const struct word_set transport_words = { .word = transport_word, .count = TRANSPORT_COUNT };

static const char *cause_word(uint32_t value)
{
	return idle_cause_name(value);
}

static const struct word_set cause_words = { .word = cause_word, .count = IDLE_CAUSE_COUNT };

static const struct packed_field step_fields[] = {
	{ .name = "step", .packing = PACK_ID, MEMBER(step, id), .nullable = true },
	{ .name = "device", .packing = PACK_ID, MEMBER(step, device), .nullable = true },
	{ .name = "rank", .packing = PACK_ID, MEMBER(step, rank), .nullable = true },
	{ .name = "computing_ns", .packing = PACK_AMOUNT, MEMBER(step, parts[PART_COMPUTING]) },
	{ .name = "communication_ns", .packing = PACK_AMOUNT, MEMBER(step, parts[PART_COMMUNICATION]) },
	{ .name = "free_ns", .packing = PACK_AMOUNT, MEMBER(step, parts[PART_FREE]) },
	{ .name = "overlapped_ns", .packing = PACK_OFFSET, MEMBER(step, overlapped), .nullable = true },
	{ .name = "bubble_ns", .packing = PACK_OFFSET, MEMBER(step, bubble), .nullable = true },
	{ .name = "preparing_ns", .packing = PACK_OFFSET, MEMBER(step, preparing), .nullable = true },
};

static const struct packed_table step_table = {
	.name = "steps",
	ROWS(step, step_fields),
	.records = &steps_type,
};

static const struct packed_field signature_fields[] = {
	{ .name = "name", .packing = PACK_TEXT, MEMBER(signature, texts[SIGNATURE_NAME]), .nullable = true },
	{ .name = "type", .packing = PACK_TEXT, MEMBER(signature, texts[SIGNATURE_TYPE]) },
	{ .name = "core", .packing = PACK_TEXT, MEMBER(signature, texts[SIGNATURE_CORE]), .nullable = true },
	{ .name = "shapes", .packing = PACK_TEXT, MEMBER(signature, texts[SIGNATURE_SHAPES]), .nullable = true },
	{ .name = "dtypes", .packing = PACK_TEXT, MEMBER(signature, texts[SIGNATURE_DTYPES]), .nullable = true },
	{ .name = "output_shapes",
	  .packing = PACK_TEXT,
	  MEMBER(signature, texts[SIGNATURE_OUTPUT_SHAPES]),
	  .nullable = true },
	{ .name = "formats", .packing = PACK_TEXT, MEMBER(signature, texts[SIGNATURE_FORMATS]), .nullable = true },
	{ .name = "state", .packing = PACK_TEXT, MEMBER(signature, texts[SIGNATURE_STATE]), .nullable = true },
	{ .name = "blocks", .packing = PACK_TEXT, MEMBER(signature, texts[SIGNATURE_BLOCKS]), .nullable = true },
	{ .name = "mix_blocks",
	  .packing = PACK_TEXT,
	  MEMBER(signature, texts[SIGNATURE_MIX_BLOCKS]),
	  .nullable = true },
	{ .name = "class", .packing = PACK_WORD, MEMBER(signature, class), .words = &class_words },
	{ .name = "category", .packing = PACK_WORD, MEMBER(signature, category), .words = &category_words },
};

static const struct packed_table signature_table = {
	.name = "signatures",
	ROWS(signature, signature_fields),
	.records = &signatures_type,
};

static const struct packed_field operator_fields[] = {
	{ .name = "signature", .packing = PACK_INDEX, MEMBER(call_group, like.signature) },
	{ .name = "step", .packing = PACK_ID, MEMBER(call_group, like.step), .nullable = true },
	{ .name = "stream", .packing = PACK_ID, MEMBER(call_group, like.stream), .nullable = true },
	{ .name = "device", .packing = PACK_ID, MEMBER(call_group, like.device), .nullable = true },
	{ .name = "calls", .packing = PACK_AMOUNT, MEMBER(call_group, tally.calls) },
	{ .name = "total_ns", .packing = PACK_AMOUNT, MEMBER(call_group, tally.total) },
	{ .name = "min_ns", .packing = PACK_AMOUNT, MEMBER(call_group, tally.shortest) },
	{ .name = "max_ns", .packing = PACK_AMOUNT, MEMBER(call_group, tally.longest) },
	{ .name = "durations", .packing = PACK_HISTOGRAM, MEMBER(call_group, tally.durations) },
	{ .name = "aic_mac_busy", .packing = PACK_REAL, MEMBER(call_group, tally.pipes[PIPE_AIC_MAC].weighted) },
	{ .name = "aic_scalar_busy", .packing = PACK_REAL, MEMBER(call_group, tally.pipes[PIPE_AIC_SCALAR].weighted) },
	{ .name = "aic_mte1_busy", .packing = PACK_REAL, MEMBER(call_group, tally.pipes[PIPE_AIC_MTE1].weighted) },
	{ .name = "aic_mte2_busy", .packing = PACK_REAL, MEMBER(call_group, tally.pipes[PIPE_AIC_MTE2].weighted) },
	{ .name = "aic_fixpipe_busy",
	  .packing = PACK_REAL,
	  MEMBER(call_group, tally.pipes[PIPE_AIC_FIXPIPE].weighted) },
	{ .name = "aiv_vec_busy", .packing = PACK_REAL, MEMBER(call_group, tally.pipes[PIPE_AIV_VEC].weighted) },
	{ .name = "aiv_scalar_busy", .packing = PACK_REAL, MEMBER(call_group, tally.pipes[PIPE_AIV_SCALAR].weighted) },
	{ .name = "aiv_mte2_busy", .packing = PACK_REAL, MEMBER(call_group, tally.pipes[PIPE_AIV_MTE2].weighted) },
	{ .name = "aiv_mte3_busy", .packing = PACK_REAL, MEMBER(call_group, tally.pipes[PIPE_AIV_MTE3].weighted) },
	{ .name = "aic_mac_ns", .packing = PACK_AMOUNT, MEMBER(call_group, tally.pipes[PIPE_AIC_MAC].time) },
	{ .name = "aic_scalar_ns", .packing = PACK_AMOUNT, MEMBER(call_group, tally.pipes[PIPE_AIC_SCALAR].time) },
	{ .name = "aic_mte1_ns", .packing = PACK_AMOUNT, MEMBER(call_group, tally.pipes[PIPE_AIC_MTE1].time) },
	{ .name = "aic_mte2_ns", .packing = PACK_AMOUNT, MEMBER(call_group, tally.pipes[PIPE_AIC_MTE2].time) },
	{ .name = "aic_fixpipe_ns", .packing = PACK_AMOUNT, MEMBER(call_group, tally.pipes[PIPE_AIC_FIXPIPE].time) },
	{ .name = "aiv_vec_ns", .packing = PACK_AMOUNT, MEMBER(call_group, tally.pipes[PIPE_AIV_VEC].time) },
	{ .name = "aiv_scalar_ns", .packing = PACK_AMOUNT, MEMBER(call_group, tally.pipes[PIPE_AIV_SCALAR].time) },
	{ .name = "aiv_mte2_ns", .packing = PACK_AMOUNT, MEMBER(call_group, tally.pipes[PIPE_AIV_MTE2].time) },
	{ .name = "aiv_mte3_ns", .packing = PACK_AMOUNT, MEMBER(call_group, tally.pipes[PIPE_AIV_MTE3].time) },
	{ .name = "pass",
	  .packing = PACK_WORD,
	  MEMBER(call_group, pass),
	  .words = &pass_words,
	  .nullable = true,
	  .since = DIGEST_WITH_PARTS },
	{ .name = "part",
	  .packing = PACK_WORD,
	  MEMBER(call_group, part),
	  .words = &part_words,
	  .since = DIGEST_WITH_PARTS },
	{ .name = "from_host", .packing = PACK_FLAG, MEMBER(call_group, from_host), .since = DIGEST_WITH_PARTS },
};

static const struct packed_table operator_table = {
	.name = "operators",
	ROWS(call_group, operator_fields),
	.records = &call_groups_type,
};

static const struct packed_field operator_total_fields[] = {
	{ .name = "signature", .packing = PACK_INDEX, MEMBER(kernel_total, signature) },
	{ .name = "device", .packing = PACK_ID, MEMBER(kernel_total, device), .nullable = true },
	{ .name = "calls", .packing = PACK_AMOUNT, MEMBER(kernel_total, calls) },
	{ .name = "total_ns", .packing = PACK_AMOUNT, MEMBER(kernel_total, total) },
	{ .name = "min_ns", .packing = PACK_AMOUNT, MEMBER(kernel_total, shortest), .nullable = true },
	{ .name = "max_ns", .packing = PACK_AMOUNT, MEMBER(kernel_total, longest), .nullable = true },
};

static const struct packed_table operator_total_table = {
	.name = "operator_totals",
	ROWS(kernel_total, operator_total_fields),
	.records = &kernel_totals_type,
};

static const struct packed_field mark_fields[] = {
	{ .name = "step", .packing = PACK_ID, MEMBER(kernel, step) },
	{ .name = "device", .packing = PACK_ID, MEMBER(kernel, device), .nullable = true },
};

static const struct packed_table mark_table = {
	.name = "marks",
	ROWS(kernel, mark_fields),
	.records = &step_marks_type,
};

static const struct packed_field origin_fields[] = {
	{ .name = "device", .packing = PACK_ID, MEMBER(origin, device), .nullable = true },
	{ .name = "start_ns", .packing = PACK_INSTANT, MEMBER(origin, start) },
};

static const struct packed_table origin_table = {
	.name = "origins",
	ROWS(origin, origin_fields),
	.records = &origins_type,
};

static const struct packed_field iteration_fields[] = {
	{ .name = "step", .packing = PACK_ID, MEMBER(iteration, split.id), .nullable = true },
	{ .name = "device", .packing = PACK_ID, MEMBER(iteration, split.device), .nullable = true },
	{ .name = "rank", .packing = PACK_ID, MEMBER(iteration, split.rank), .nullable = true },
	{ .name = "computing_ns", .packing = PACK_AMOUNT, MEMBER(iteration, split.parts[PART_COMPUTING]) },
	{ .name = "communication_ns", .packing = PACK_AMOUNT, MEMBER(iteration, split.parts[PART_COMMUNICATION]) },
	{ .name = "free_ns", .packing = PACK_AMOUNT, MEMBER(iteration, split.parts[PART_FREE]) },
	{ .name = "overlapped_ns", .packing = PACK_OFFSET, MEMBER(iteration, split.overlapped), .nullable = true },
	{ .name = "bubble_ns", .packing = PACK_OFFSET, MEMBER(iteration, split.bubble), .nullable = true },
	{ .name = "preparing_ns", .packing = PACK_OFFSET, MEMBER(iteration, split.preparing), .nullable = true },
	{ .name = "start_ns", .packing = PACK_INSTANT, MEMBER(iteration, start) },
	{ .name = "kernels", .packing = PACK_AMOUNT, MEMBER(iteration, kernels) },
	{ .name = "tokens", .packing = PACK_ID, MEMBER(iteration, tokens), .nullable = true },
	{ .name = "phase", .packing = PACK_WORD, MEMBER(iteration, phase), .words = &phase_words, .nullable = true },
	{ .name = "drafts", .packing = PACK_AMOUNT, MEMBER(iteration, drafts), .since = DIGEST_WITH_PARTS },
	{ .name = "draft_ns", .packing = PACK_AMOUNT, MEMBER(iteration, draft_time), .since = DIGEST_WITH_PARTS },
};

static const struct packed_table iteration_table = {
	.name = "iterations",
	ROWS(iteration, iteration_fields),
	.records = &iterations_type,
};

static const struct packed_field collective_fields[] = {
	{ .name = "name", .packing = PACK_TEXT, MEMBER(measured_call, call.name) },
	{ .name = "op", .packing = PACK_TEXT, MEMBER(measured_call, call.op) },
	{ .name = "communicator", .packing = PACK_HASH, MEMBER(measured_call, call.communicator) },
	{ .name = "rank", .packing = PACK_ID, MEMBER(measured_call, call.rank), .nullable = true },
	{ .name = "step", .packing = PACK_ID, MEMBER(measured_call, call.step), .nullable = true },
	{ .name = "device", .packing = PACK_ID, MEMBER(measured_call, call.device), .nullable = true },
	{ .name = "start_ns", .packing = PACK_INSTANT, MEMBER(measured_call, call.start), .nullable = true },
	{ .name = "duration_ns", .packing = PACK_AMOUNT, MEMBER(measured_call, call.duration) },
	{ .name = "transit_ns", .packing = PACK_AMOUNT, MEMBER(measured_call, call.transit), .nullable = true },
	{ .name = "sdma_bytes",
	  .packing = PACK_REAL,
	  MEMBER(measured_call, call.traffic[ROUTE_SDMA].bytes),
	  .nullable = true },
	{ .name = "sdma_ns",
	  .packing = PACK_REAL,
	  MEMBER(measured_call, call.traffic[ROUTE_SDMA].time),
	  .nullable = true },
	{ .name = "rdma_bytes",
	  .packing = PACK_REAL,
	  MEMBER(measured_call, call.traffic[ROUTE_RDMA].bytes),
	  .nullable = true },
	{ .name = "rdma_ns",
	  .packing = PACK_REAL,
	  MEMBER(measured_call, call.traffic[ROUTE_RDMA].time),
	  .nullable = true },
	{ .name = "misaligned_ns", .packing = PACK_REAL, MEMBER(measured_call, call.misaligned), .nullable = true },
	{ .name = "fused", .packing = PACK_FLAG, MEMBER(measured_call, fused) },
	{ .name = "overlapped_ns", .packing = PACK_AMOUNT, MEMBER(measured_call, overlapped), .nullable = true },
	{ .name = "exposed_ns", .packing = PACK_AMOUNT, MEMBER(measured_call, exposed), .nullable = true },
	{ .name = "own", .packing = PACK_ID, MEMBER(measured_call, local_rank), .nullable = true },
	{ .name = "peer", .packing = PACK_ID, MEMBER(measured_call, peer), .nullable = true },
	{ .name = "peer_wait_ns", .packing = PACK_AMOUNT, MEMBER(measured_call, peer_wait), .nullable = true },
};

static const struct packed_table collective_table = {
	.name = "collectives",
	ROWS(measured_call, collective_fields),
	.records = &measured_calls_type,
};

static const struct packed_field link_fields[] = {
	{ .name = "op", .packing = PACK_TEXT, MEMBER(link, op), .nullable = true },
	{ .name = "communicator", .packing = PACK_HASH, MEMBER(link, communicator) },
	{ .name = "step", .packing = PACK_ID, MEMBER(link, step), .nullable = true },
	{ .name = "device", .packing = PACK_ID, MEMBER(link, device), .nullable = true },
	{ .name = "source", .packing = PACK_ID, MEMBER(link, source), .nullable = true },
	{ .name = "target", .packing = PACK_ID, MEMBER(link, target), .nullable = true },
	{ .name = "global", .packing = PACK_FLAG, MEMBER(link, global) },
	{ .name = "transport", .packing = PACK_WORD, MEMBER(link, transport), .words = &transport_words },
	{ .name = "bytes", .packing = PACK_REAL, MEMBER(link, traffic.bytes), .nullable = true },
	{ .name = "transit_ns", .packing = PACK_REAL, MEMBER(link, traffic.time), .nullable = true },
};

static const struct packed_table link_table = {
	.name = "links",
	ROWS(link, link_fields),
	.records = &links_type,
};

static const struct packed_field track_fields[] = {
	{ .name = "device", .packing = PACK_ID, MEMBER(track_total, device), .nullable = true },
	{ .name = "steps", .packing = PACK_AMOUNT, MEMBER(track_total, steps) },
	{ .name = "kernels", .packing = PACK_AMOUNT, MEMBER(track_total, kernels) },
	{ .name = "attention_kernels", .packing = PACK_AMOUNT, MEMBER(track_total, attention_kernels) },
	{ .name = "unlinked", .packing = PACK_AMOUNT, MEMBER(track_total, unlinked) },
	{ .name = "explained", .packing = PACK_FLAG, MEMBER(track_total, explained) },
	{ .name = "lead_ns", .packing = PACK_AMOUNT, MEMBER(track_total, lead) },
	{ .name = "launches", .packing = PACK_AMOUNT, MEMBER(track_total, counts.launches) },
	{ .name = "stream_syncs", .packing = PACK_AMOUNT, MEMBER(track_total, counts.stream_syncs) },
	{ .name = "compiles", .packing = PACK_AMOUNT, MEMBER(track_total, counts.compiles) },
	{ .name = "replays", .packing = PACK_AMOUNT, MEMBER(track_total, counts.replays) },
	{ .name = "habit", .packing = PACK_AMOUNT, ELEMENTS(track_total, counts.fusable, 16) },
	{ .name = "optimizer", .packing = PACK_TEXT, MEMBER(track_total, counts.optimizer), .nullable = true },
};

static const struct packed_table track_table = {
	.name = "tracks",
	ROWS(track_total, track_fields),
	.records = &track_totals_type,
};

static const struct packed_field gap_fields[] = {
	{ .name = "track", .packing = PACK_INDEX, MEMBER(gap, track) },
	{ .name = "start_ns", .packing = PACK_INSTANT, MEMBER(gap, start), .nullable = true },
	{ .name = "duration_ns", .packing = PACK_AMOUNT, MEMBER(gap, duration) },
	{ .name = "step", .packing = PACK_ID, MEMBER(gap, step), .nullable = true },
	{ .name = "count", .packing = PACK_AMOUNT, MEMBER(gap, count) },
	{ .name = "max_ns", .packing = PACK_AMOUNT, MEMBER(gap, longest) },
	{ .name = "before", .packing = PACK_TEXT, MEMBER(gap, before), .nullable = true },
	{ .name = "next", .packing = PACK_TEXT, MEMBER(gap, next), .nullable = true },
	{ .name = "host", .packing = PACK_TEXT, MEMBER(gap, host), .nullable = true },
	{ .name = "code", .packing = PACK_TEXT, MEMBER(gap, code), .nullable = true },
	{ .name = "phase", .packing = PACK_WORD, MEMBER(gap, phase), .words = &phase_words, .nullable = true },
	{ .name = "cause", .packing = PACK_WORD, MEMBER(gap, cause), .words = &cause_words },
	{ .name = "outside", .packing = PACK_FLAG, MEMBER(gap, outside) },
	{ .name = "drained", .packing = PACK_FLAG, MEMBER(gap, drained) },
	{ .name = "leading", .packing = PACK_FLAG, MEMBER(gap, leading), .since = DIGEST_WITH_PARTS },
};

static const struct packed_table gap_table = {
	.name = "gaps",
	ROWS(gap, gap_fields),
	.records = &gaps_type,
};

static const struct packed_field gap_cause_fields[] = {
	{ .name = "gap", .packing = PACK_INDEX, MEMBER(gap_slice, gap) },
	{ .name = "cause", .packing = PACK_WORD, MEMBER(gap_slice, cause), .words = &cause_words },
	{ .name = "habit", .packing = PACK_INDEX, MEMBER(gap_slice, fusable), .limit = FUSABLE_LIMIT },
	{ .name = "host", .packing = PACK_TEXT, MEMBER(gap_slice, host), .nullable = true },
	{ .name = "code", .packing = PACK_TEXT, MEMBER(gap_slice, code), .nullable = true },
	{ .name = "time_ns", .packing = PACK_AMOUNT, MEMBER(gap_slice, time) },
	{ .name = "queued", .packing = PACK_FLAG, MEMBER(gap_slice, queued), .since = DIGEST_WITH_PARTS },
};

static const struct packed_table gap_cause_table = {
	.name = "gap_causes",
	ROWS(gap_slice, gap_cause_fields),
	.records = &gap_slices_type,
};

static const struct packed_field sequence_fields[] = {
	{ .name = "track", .packing = PACK_INDEX, MEMBER(sequence_total, track) },
	{ .name = "type", .packing = PACK_TEXT, ELEMENTS(sequence_total, types, 10), .nullable = true },
	{ .name = "count", .packing = PACK_AMOUNT, MEMBER(sequence_total, count) },
	{ .name = "per_step_ns", .packing = PACK_REAL, MEMBER(sequence_total, time) },
	{ .name = "saved_ns", .packing = PACK_REAL, ELEMENTS(sequence_total, saved, 10) },
};

static const struct packed_table sequence_table = {
	.name = "sequences",
	ROWS(sequence_total, sequence_fields),
	.records = &sequence_totals_type,
};

static const struct packed_field clock_fields[] = {
	{ .name = "device", .packing = PACK_ID, MEMBER(clock_time, device), .nullable = true },
	{ .name = "calls", .packing = PACK_AMOUNT, MEMBER(clock_time, calls) },
	{ .name = "mhz", .packing = PACK_REAL, MEMBER(clock_time, mhz) },
	{ .name = "per_step_ns", .packing = PACK_REAL, MEMBER(clock_time, time) },
};

static const struct packed_table clock_table = {
	.name = "clocks",
	ROWS(clock_time, clock_fields),
	.records = &clock_times_type,
};

static const struct packed_field host_api_fields[] = {
	{ .name = "level", .packing = PACK_TEXT, MEMBER(api_total, level), .nullable = true },
	{ .name = "name", .packing = PACK_TEXT, MEMBER(api_total, name), .nullable = true },
	{ .name = "calls", .packing = PACK_AMOUNT, MEMBER(api_total, calls) },
	{ .name = "total_ns", .packing = PACK_AMOUNT, MEMBER(api_total, total) },
	{ .name = "max_ns", .packing = PACK_AMOUNT, MEMBER(api_total, longest), .nullable = true },
};

static const struct packed_table host_api_table = {
	.name = "host_api",
	ROWS(api_total, host_api_fields),
	.records = &api_totals_type,
};

static const struct packed_field memory_fields[] = {
	{ .name = "component", .packing = PACK_TEXT, MEMBER(memory_peak, component), .nullable = true },
	{ .name = "device", .packing = PACK_ID, MEMBER(memory_peak, device), .nullable = true },
	{ .name = "allocated_mb", .packing = PACK_REAL, MEMBER(memory_peak, allocated), .nullable = true },
	{ .name = "reserved_mb", .packing = PACK_REAL, MEMBER(memory_peak, reserved), .nullable = true },
	{ .name = "time_ns", .packing = PACK_ID, MEMBER(memory_peak, time), .nullable = true },
	{ .name = "origin_ns", .packing = PACK_ID, MEMBER(memory_peak, origin), .nullable = true },
	{ .name = "growth_mb", .packing = PACK_REAL, MEMBER(memory_peak, growth), .nullable = true },
};

static const struct packed_table memory_table = {
	.name = "memory",
	ROWS(memory_peak, memory_fields),
	.records = &memory_peaks_type,
};

static const struct packed_table module_memory_table = {
	.name = "module_memory",
	ROWS(memory_peak, memory_fields),
	.records = &memory_peaks_type,
};

const struct digest_part digest_parts[] = {
	{ .name = "steps", .kind = RECORDS_STEPS, .tables = { &step_table } },
	{ .name = "operators",
	  .kind = RECORDS_GROUPS,
	  .tables = { &signature_table, &operator_table, &operator_total_table, &mark_table, &origin_table,
		      &iteration_table } },
	{ .name = "collectives", .kind = RECORDS_COLLECTIVES, .tables = { &collective_table } },
	{ .name = "links", .kind = RECORDS_LINKS, .tables = { &link_table } },
	{ .name = "tracks",
	  .kind = RECORDS_TRACKS,
	  .tables = { &track_table, &gap_table, &gap_cause_table, &sequence_table } },
	{ .name = "clocks", .kind = RECORDS_CLOCKS, .tables = { &clock_table } },
	{ .name = "host_api", .kind = RECORDS_API_TOTALS, .tables = { &host_api_table } },
	{ .name = "memory", .kind = RECORDS_MEMORY, .tables = { &memory_table } },
	{ .name = "module_memory", .kind = RECORDS_MODULE_MEMORY, .tables = { &module_memory_table } },
};
