/* Each rank sends a call's data to the next of its group. */
#include "demo/writers.h"
#include "read/shared/communicator.h"

int64_t made_peer(const struct made_rank *rank, const struct made_group *group)
{
	return (group_place(group, rank->rank) + 1) % group->size;
}

static bool made_crosses_hosts(const struct made_rank *rank, const struct made_group *group)
{
	return group_member(group, rank->rank, made_peer(rank, group)) / MADE_DEVICES_PER_HOST !=
	       rank->rank / MADE_DEVICES_PER_HOST;
}

static void write_times(FILE *out, const struct made_rank *rank, const struct made_call *call)
{
	double transit = (double)call->transit / 1e6, size = (double)call->op->bytes / 1e6;
	bool remote = made_crosses_hosts(rank, call->op->group);
	fprintf(out,
		"\"Communication Time Info\": {\"Start Timestamp(us)\": " US_FORMAT ", \"Elapse Time(ms)\": %.6f, "
		"\"Transit Time(ms)\": %.6f, \"Wait Time(ms)\": %.6f}, \"Communication Bandwidth Info\": {",
		US_PARTS(call->start), (double)call->duration / 1e6, transit,
		(double)(call->duration - call->transit) / 1e6);
	static const char *const transports[] = { "RDMA", "HCCS", "SDMA" };
	for (size_t i = 0; i < COUNT_OF(transports); i++) {
		bool used = remote == !i;
		fprintf(out,
			"%s\"%s\": {\"Transit Size(MB)\": %.6f, \"Transit Time(ms)\": %.6f, \"Size Distribution\": {",
			i ? ", " : "", transports[i], used ? size : 0, used ? transit : 0);
		if (used && i < 2)
			fprintf(out, "\"%.6f\": [1, %.6f]", size, transit);
		fputs("}}", out);
	}
	fputc('}', out);
}

static void write_link(FILE *out, const struct made_rank *rank, const struct made_call *call)
{
	const struct made_group *group = call->op->group;
	fprintf(out,
		"\"%" PRId64 "-%" PRId64
		"\": {\"Transport Type\": \"%s\", \"Transit Size(MB)\": %.6f, \"Transit Time(ms)\": %.6f}",
		group_place(group, rank->rank), made_peer(rank, group),
		made_crosses_hosts(rank, group) ? "RDMA" : "HCCS", (double)call->op->bytes / 1e6,
		(double)call->transit / 1e6);
}

static void write_calls(FILE *out, const struct made_rank *rank,
			void (*write)(FILE *out, const struct made_rank *rank, const struct made_call *call))
{
	struct buffer text = { 0 };
	int64_t step = NONE;
	fputc('{', out);
	EACH(call, rank->calls) {
		if (!call->op->group)
			continue;
		if (call->step != step)
			fprintf(out, "%s\n\"step%" PRId64 "\": {\"p2p\": {}, \"collective\": {",
				step == NONE ? "" : "}},", call->step);
		else
			fputc(',', out);
		step = call->step;
		fprintf(out, "\n\"%s", made_call_name(&text, rank, call));
		fprintf(out, "@%" PRIu64 "\": {", communicator_hash(made_group_id(&text, rank, call->op->group)));
		write(out, rank, call);
		fputc('}', out);
	}
	fputs(step == NONE ? "}\n" : "}}}\n", out);
	buffer_free(&text);
}

void write_made_communication(FILE *out, const struct made_rank *rank)
{
	write_calls(out, rank, write_times);
}

/* In the form of 2023, with an entry for each call. */
void write_made_matrix(FILE *out, const struct made_rank *rank)
{
	write_calls(out, rank, write_link);
}
