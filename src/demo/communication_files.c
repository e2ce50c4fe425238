/* Writes a made-up rank's communication files. Each rank sends a call's data to the next rank of its group. */
#include "demo/writers.h"
#include "read/shared/communicator.h"

int64_t made_peer(const struct made_rank *rank, const struct made_group *group)
{
	return (group_place(group, rank->rank) + 1) % group->size;
}

static bool crosses_hosts(const struct made_rank *rank, const struct made_group *group)
{
	int64_t peer = group_member(group, rank->rank, made_peer(rank, group));
	return peer / MADE_DEVICES_PER_HOST != rank->rank / MADE_DEVICES_PER_HOST;
}

static double in_ms(int64_t ns)
{
	return (double)ns / 1e6;
}

static double in_mb(int64_t bytes)
{
	return (double)bytes / 1e6;
}

static void write_bandwidth(FILE *out, const char *transport, const struct made_call *call, bool used, bool with_sizes)
{
	double size = used ? in_mb(call->op->bytes) : 0;
	double transit = used ? in_ms(call->transit) : 0;

	fprintf(out, "\"%s\": {\"Transit Size(MB)\": %.6f, \"Transit Time(ms)\": %.6f, ", transport, size, transit);
	fputs("\"Size Distribution\": {", out);
	if (used && with_sizes)
		fprintf(out, "\"%.6f\": [1, %.6f]", size, transit);
	fputs("}}", out);
}

static void write_times(FILE *out, const struct made_rank *rank, const struct made_call *call)
{
	fputs("\"Communication Time Info\": {", out);
	fprintf(out, "\"Start Timestamp(us)\": " US_FORMAT ", ", US_PARTS(call->start));
	fprintf(out, "\"Elapse Time(ms)\": %.6f, ", in_ms(call->duration));
	fprintf(out, "\"Transit Time(ms)\": %.6f, ", in_ms(call->transit));
	fprintf(out, "\"Wait Time(ms)\": %.6f}, ", in_ms(call->duration - call->transit));

	/* SDMA repeats what moved within the host, but without the sizes. */
	bool remote = crosses_hosts(rank, call->op->group);
	fputs("\"Communication Bandwidth Info\": {", out);
	write_bandwidth(out, "RDMA", call, remote, true);
	fputs(", ", out);
	write_bandwidth(out, "HCCS", call, !remote, true);
	fputs(", ", out);
	write_bandwidth(out, "SDMA", call, !remote, false);
	fputc('}', out);
}

static void write_link(FILE *out, const struct made_rank *rank, const struct made_call *call)
{
	const struct made_group *group = call->op->group;

	fprintf(out, "\"%" PRId64 "-%" PRId64 "\": {", group_place(group, rank->rank), made_peer(rank, group));
	fprintf(out, "\"Transport Type\": \"%s\", ", crosses_hosts(rank, group) ? "RDMA" : "HCCS");
	fprintf(out, "\"Transit Size(MB)\": %.6f, ", in_mb(call->op->bytes));
	fprintf(out, "\"Transit Time(ms)\": %.6f}", in_ms(call->transit));
}

typedef void call_writer(FILE *out, const struct made_rank *rank, const struct made_call *call);

/* The calls of one step, from `first` up to `end`. */
struct step_calls {
	const struct made_rank *rank;
	size_t first, end;
};

static void write_section(FILE *out, struct step_calls step, bool point_to_point, call_writer *write_members)
{
	const struct made_rank *rank = step.rank;
	struct buffer text = { 0 };
	const char *separator = "";

	for (size_t i = step.first; i < step.end; i++) {
		const struct made_call *call = &rank->calls.items[i];
		bool exchange = call->op == &rank->recipe->pipeline.exchange;
		if (!call->op->group || exchange != point_to_point)
			continue;

		uint64_t communicator = communicator_hash(made_group_id(&text, rank, call->op->group));
		fprintf(out, "%s\n\"%s@%" PRIu64 "\": {", separator, made_call_name(&text, rank, call), communicator);
		write_members(out, rank, call);
		fputc('}', out);
		separator = ",";
	}
	buffer_free(&text);
}

static bool communicates(struct step_calls step)
{
	for (size_t i = step.first; i < step.end; i++)
		if (step.rank->calls.items[i].op->group)
			return true;

	return false;
}

/* Both files have an object for each step, and in it one for each call, which `write_members` fills. */
static void write_calls(FILE *out, const struct made_rank *rank, call_writer *write_members)
{
	const char *separator = "";

	fputc('{', out);
	for (size_t first = 0; first < rank->calls.count; first = made_step_end(rank, first)) {
		struct step_calls step = { .rank = rank, .first = first, .end = made_step_end(rank, first) };
		if (!communicates(step))
			continue;

		fprintf(out, "%s\n\"step%" PRId64 "\": {\"p2p\": {", separator, rank->calls.items[first].step);
		write_section(out, step, true, write_members);
		fputs("}, \"collective\": {", out);
		write_section(out, step, false, write_members);
		fputs("}}", out);
		separator = ",";
	}
	fputs("}\n", out);
}

void write_made_communication(FILE *out, const struct made_rank *rank)
{
	write_calls(out, rank, write_times);
}

/* The matrix has the form of 2023, with an entry for each call. */
void write_made_matrix(FILE *out, const struct made_rank *rank)
{
	write_calls(out, rank, write_link);
}
