#include "scan/digest_format.h"

#include "records/communication.h"
#include "records/device.h"
#include "records/groups.h"
#include "records/host.h"
#include "records/kernels.h"
#include "records/memory.h"
#include "records/tracks.h"

#define AT(type, member) offsetof(struct type, member), sizeof(((struct type *)0)->member)
#define TABLE(name, type, fields) \
	{ \
		name, sizeof(struct type), fields, COUNT_OF(fields) \
	}
#define WORDS(stem) \
	static const char *stem##_word(uint32_t value) \
	{ \
		return stem##_name(value); \
	}

WORDS(capture_kind)
WORDS(status)
WORDS(file_kind)
WORDS(severity)
WORDS(class)
WORDS(category)
WORDS(phase)
WORDS(transport)
WORDS(idle_cause)

static const struct packed_field about_fields[] = {
	{ "program host", PACK_TEXT, AT(digest_about, program) },
	{ "made_at_ns", PACK_INSTANT, AT(digest_about, made_at) },
	{ "captures", PACK_AMOUNT, AT(digest_about, captures) },
};
const struct packed_table about_table = TABLE("about", digest_about, about_fields);

static const struct packed_field capture_fields[] = {
	{ "name", PACK_TEXT, AT(capture, name) },
	{ "path", PACK_PATH, AT(capture, origin) },
	{ "label", PACK_TEXT, AT(capture, label) },
	{ "kind", PACK_WORD, AT(capture, kind), .limit = CAPTURE_KIND_COUNT, .word = capture_kind_word },
	{ "status", PACK_WORD, AT(capture, status), .limit = STATUS_UNCHECKED + 1, .word = status_word },
	{ "stopped parsed", PACK_INDEX, AT(capture, stopped), .limit = 2 },
	{ "?invalid_parent", PACK_PATH, AT(capture, invalid_parent) },
	{ "?level ?host ?environment", PACK_TEXT, AT(capture, settings.level) },
	{ "?rank ?device ?world_size", PACK_ID, AT(capture, settings.rank) },
	{ "?with_stack ?with_modules ?record_shapes ?profile_memory", PACK_ID, AT(capture, settings.flags[0]) },
	{ "?first_step ?active_steps", PACK_OFFSET, AT(capture, settings.first_step) },
	{ "exports_text exports_db", PACK_INDEX, AT(capture, settings.exports_text), .limit = 2 },
	{ "?cube_cores ?vector_cores ?clock_mhz", PACK_OFFSET, AT(capture, settings.cube_cores) },
	{ "?stopped_at_ns", PACK_ID, AT(capture, settings.stopped_at) },
	{ "?pp ?dp ?tp", PACK_ID, AT(capture, settings.place[0]) },
};
const struct packed_table capture_table = TABLE("captures", capture, capture_fields);

static const struct packed_field device_fields[] = {
	{ "device ?rank", PACK_ID, AT(device, id) },
	{ "stopped", PACK_INDEX, AT(device, stopped), .limit = 2 },
};
const struct packed_table device_table = TABLE("devices", device, device_fields);

static const struct packed_field file_fields[] = {
	{ "path", PACK_PATH, AT(data_file, path) },
	{ "kind", PACK_WORD, AT(data_file, kind), .limit = FILE_KIND_COUNT, .word = file_kind_word },
	{ "bytes", PACK_AMOUNT, AT(data_file, bytes) },
	{ "?changed_at_ns", PACK_ID, AT(data_file, changed_at) },
	{ "superseded", PACK_INDEX, AT(data_file, superseded), .limit = 2 },
};
const struct packed_table file_table = TABLE("files", data_file, file_fields);

static const struct packed_field group_fields[] = {
	{ "hash", PACK_HASH, AT(digest_group, hash) },
	{ "?name members", PACK_TEXT, AT(digest_group, name) },
};
const struct packed_table group_table = TABLE("communicators", digest_group, group_fields);

static const struct packed_field part_fields[] = {
	{ "part", PACK_TEXT, AT(digest_part, name) },
	{ "?path", PACK_PATH, AT(digest_part, path) },
	{ "failed derived inferred names_only steps_folded", PACK_INDEX, AT(digest_part, failed), .limit = 2 },
	{ "clock_mhz", PACK_AMOUNT, AT(digest_part, clock_mhz) },
};
const struct packed_table part_table = TABLE("parts", digest_part, part_fields);

static const struct packed_field note_fields[] = {
	{ "?part", PACK_TEXT, AT(digest_note, part) },
	{ "severity", PACK_WORD, AT(digest_note, severity), .limit = SEVERITY_ERROR + 1, .word = severity_word },
	{ "?path", PACK_PATH, AT(digest_note, path) },
	{ "message", PACK_TEXT, AT(digest_note, message) },
	{ "?line", PACK_ID, AT(digest_note, line) },
};
const struct packed_table note_table = TABLE("notes", digest_note, note_fields);

static const struct packed_field steps_fields[] = {
	{ "?step ?device ?rank", PACK_ID, AT(step, id) },
	{ "computing_ns communication_ns free_ns", PACK_AMOUNT, AT(step, parts[0]) },
	{ "?overlapped_ns ?bubble_ns ?preparing_ns", PACK_OFFSET, AT(step, overlapped) },
};
static const struct record_table steps = { TABLE("steps", step, steps_fields), &steps_type };

static const struct packed_field signatures_fields[] = {
	{ "?name type ?core ?shapes ?dtypes ?output_shapes ?formats ?state ?blocks ?mix_blocks", PACK_TEXT,
	  AT(signature, texts[0]) },
	{ "class", PACK_WORD, AT(signature, class), .limit = CLASS_PLACEHOLDER, .word = class_word },
	{ "category", PACK_WORD, AT(signature, category), .limit = CATEGORY_OTHER + 1, .word = category_word },
};
static const struct record_table signatures = { TABLE("signatures", signature, signatures_fields), &signatures_type };

static const struct packed_field groups_fields[] = {
	{ "signature", PACK_INDEX, AT(call_group, like.signature) },
	{ "?step ?stream ?device", PACK_ID, AT(call_group, like.step) },
	{ "calls total_ns min_ns max_ns", PACK_AMOUNT, AT(call_group, tally.calls) },
	{ "durations", PACK_HISTOGRAM, AT(call_group, tally.durations) },
	{ "aic_mac_busy aic_scalar_busy aic_mte1_busy aic_mte2_busy aic_fixpipe_busy "
	  "aiv_vec_busy aiv_scalar_busy aiv_mte2_busy aiv_mte3_busy",
	  PACK_REAL, AT(call_group, tally.pipes[0].weighted), .stride = sizeof(((struct tally *)0)->pipes[0]) },
	{ "aic_mac_ns aic_scalar_ns aic_mte1_ns aic_mte2_ns aic_fixpipe_ns "
	  "aiv_vec_ns aiv_scalar_ns aiv_mte2_ns aiv_mte3_ns",
	  PACK_AMOUNT, AT(call_group, tally.pipes[0].time), .stride = sizeof(((struct tally *)0)->pipes[0]) },
};
static const struct record_table groups = { TABLE("operators", call_group, groups_fields), &call_groups_type };

static const struct packed_field totals_fields[] = {
	{ "signature", PACK_INDEX, AT(kernel_total, signature) },
	{ "?device", PACK_ID, AT(kernel_total, device) },
	{ "calls total_ns ?min_ns ?max_ns", PACK_AMOUNT, AT(kernel_total, calls) },
};
static const struct record_table totals = { TABLE("operator_totals", kernel_total, totals_fields),
					    &kernel_totals_type };

static const struct packed_field marks_fields[] = {
	{ "step", PACK_ID, AT(kernel, step) },
	{ "?device", PACK_ID, AT(kernel, device) },
};
static const struct record_table marks = { TABLE("marks", kernel, marks_fields), &step_marks_type };

static const struct packed_field origins_fields[] = {
	{ "?device", PACK_ID, AT(origin, device) },
	{ "start_ns", PACK_INSTANT, AT(origin, start) },
};
static const struct record_table origins = { TABLE("origins", origin, origins_fields), &origins_type };

static const struct packed_field iterations_fields[] = {
	{ "?step ?device ?rank", PACK_ID, AT(iteration, split.id) },
	{ "computing_ns communication_ns free_ns", PACK_AMOUNT, AT(iteration, split.parts[0]) },
	{ "?overlapped_ns ?bubble_ns ?preparing_ns", PACK_OFFSET, AT(iteration, split.overlapped) },
	{ "start_ns", PACK_INSTANT, AT(iteration, start) },
	{ "kernels", PACK_AMOUNT, AT(iteration, kernels) },
	{ "?tokens", PACK_ID, AT(iteration, tokens) },
	{ "?phase", PACK_WORD, AT(iteration, phase), .limit = PHASE_COUNT, .word = phase_word },
};
static const struct record_table iterations = { TABLE("iterations", iteration, iterations_fields), &iterations_type };

static const struct packed_field calls_fields[] = {
	{ "name op", PACK_TEXT, AT(measured_call, call.name) },
	{ "communicator", PACK_HASH, AT(measured_call, call.communicator) },
	{ "?rank ?step ?device", PACK_ID, AT(measured_call, call.rank) },
	{ "?start_ns", PACK_INSTANT, AT(measured_call, call.start) },
	{ "duration_ns ?transit_ns", PACK_AMOUNT, AT(measured_call, call.duration) },
	{ "?sdma_bytes ?sdma_ns ?rdma_bytes ?rdma_ns", PACK_REAL, AT(measured_call, call.traffic[0].bytes) },
	{ "?misaligned_ns", PACK_REAL, AT(measured_call, call.misaligned) },
	{ "fused", PACK_INDEX, AT(measured_call, fused), .limit = 2 },
	{ "?overlapped_ns ?exposed_ns", PACK_AMOUNT, AT(measured_call, overlapped) },
	{ "?own ?peer", PACK_ID, AT(measured_call, local_rank) },
	{ "?peer_wait_ns", PACK_AMOUNT, AT(measured_call, peer_wait) },
};
static const struct record_table calls = { TABLE("collectives", measured_call, calls_fields), &measured_calls_type };

static const struct packed_field links_fields[] = {
	{ "?op", PACK_TEXT, AT(link, op) },
	{ "communicator", PACK_HASH, AT(link, communicator) },
	{ "?step ?device ?source ?target", PACK_ID, AT(link, step) },
	{ "global", PACK_INDEX, AT(link, global), .limit = 2 },
	{ "transport", PACK_WORD, AT(link, transport), .limit = TRANSPORT_COUNT, .word = transport_word },
	{ "?bytes ?transit_ns", PACK_REAL, AT(link, traffic.bytes) },
};
static const struct record_table links = { TABLE("links", link, links_fields), &links_type };

static const struct packed_field tracks_fields[] = {
	{ "?device", PACK_ID, AT(track_total, device) },
	{ "steps kernels attention_kernels unlinked", PACK_AMOUNT, AT(track_total, steps) },
	{ "explained", PACK_INDEX, AT(track_total, explained), .limit = 2 },
	{ "lead_ns", PACK_AMOUNT, AT(track_total, lead) },
	{ "launches stream_syncs compiles replays habit*16", PACK_AMOUNT, AT(track_total, counts.launches) },
	{ "?optimizer", PACK_TEXT, AT(track_total, counts.optimizer) },
};
static const struct record_table tracks = { TABLE("tracks", track_total, tracks_fields), &track_totals_type };

static const struct packed_field gaps_fields[] = {
	{ "track", PACK_INDEX, AT(gap, track) },
	{ "?start_ns", PACK_INSTANT, AT(gap, start) },
	{ "duration_ns", PACK_AMOUNT, AT(gap, duration) },
	{ "?step", PACK_ID, AT(gap, step) },
	{ "count max_ns", PACK_AMOUNT, AT(gap, count) },
	{ "?before ?next ?host ?code", PACK_TEXT, AT(gap, before) },
	{ "?phase", PACK_WORD, AT(gap, phase), .limit = PHASE_COUNT, .word = phase_word },
	{ "cause", PACK_WORD, AT(gap, cause), .limit = IDLE_CAUSE_COUNT, .word = idle_cause_word },
	{ "outside drained", PACK_INDEX, AT(gap, outside), .limit = 2 },
};
static const struct record_table gaps = { TABLE("gaps", gap, gaps_fields), &gaps_type };

static const struct packed_field slices_fields[] = {
	{ "gap", PACK_INDEX, AT(gap_slice, gap) },
	{ "cause", PACK_WORD, AT(gap_slice, cause), .limit = IDLE_CAUSE_COUNT, .word = idle_cause_word },
	{ "habit", PACK_INDEX, AT(gap_slice, fusable), .limit = FUSABLE_LIMIT },
	{ "?host ?code", PACK_TEXT, AT(gap_slice, host) },
	{ "time_ns", PACK_AMOUNT, AT(gap_slice, time) },
};
static const struct record_table slices = { TABLE("gap_causes", gap_slice, slices_fields), &gap_slices_type };

static const struct packed_field sequences_fields[] = {
	{ "track", PACK_INDEX, AT(sequence_total, track) },
	{ "?type*10", PACK_TEXT, AT(sequence_total, types[0]) },
	{ "count", PACK_AMOUNT, AT(sequence_total, count) },
	{ "per_step_ns saved_ns*10", PACK_REAL, AT(sequence_total, time) },
};
static const struct record_table sequences = { TABLE("sequences", sequence_total, sequences_fields),
					       &sequence_totals_type };

static const struct packed_field clocks_fields[] = {
	{ "?device", PACK_ID, AT(clock_time, device) },
	{ "calls", PACK_AMOUNT, AT(clock_time, calls) },
	{ "mhz per_step_ns", PACK_REAL, AT(clock_time, mhz) },
};
static const struct record_table clocks = { TABLE("clocks", clock_time, clocks_fields), &clock_times_type };

static const struct packed_field api_totals_fields[] = {
	{ "?level ?name", PACK_TEXT, AT(api_total, level) },
	{ "calls total_ns ?max_ns", PACK_AMOUNT, AT(api_total, calls) },
};
static const struct record_table api_totals = { TABLE("host_api", api_total, api_totals_fields), &api_totals_type };

static const struct packed_field peaks_fields[] = {
	{ "?component", PACK_TEXT, AT(memory_peak, component) },
	{ "?device", PACK_ID, AT(memory_peak, device) },
	{ "?allocated_mb ?reserved_mb", PACK_REAL, AT(memory_peak, allocated) },
	{ "?time_ns ?origin_ns", PACK_ID, AT(memory_peak, time) },
	{ "?growth_mb", PACK_REAL, AT(memory_peak, growth) },
};
static const struct record_table peaks = { TABLE("memory", memory_peak, peaks_fields), &memory_peaks_type };
static const struct record_table module_peaks = { TABLE("module_memory", memory_peak, peaks_fields),
						  &memory_peaks_type };

_Static_assert(PIPE_COUNT == 9 && SIGNATURE_TEXT_COUNT == 10 && FUSABLE_LIMIT == 16 && SEQUENCE_MOST == 10 &&
		       SETTING_FLAG_COUNT == 4,
	       "the columns above name each");

const struct digest_kind digest_kinds[] = {
	{ "steps", RECORDS_STEPS, { &steps } },
	{ "operators", RECORDS_GROUPS, { &signatures, &groups, &totals, &marks, &origins, &iterations } },
	{ "collectives", RECORDS_COLLECTIVES, { &calls } },
	{ "links", RECORDS_LINKS, { &links } },
	{ "tracks", RECORDS_TRACKS, { &tracks, &gaps, &slices, &sequences } },
	{ "clocks", RECORDS_CLOCKS, { &clocks } },
	{ "host_api", RECORDS_API_TOTALS, { &api_totals } },
	{ "memory", RECORDS_MEMORY, { &peaks } },
	{ "module_memory", RECORDS_MODULE_MEMORY, { &module_peaks } },
};
