/* docflow status: the list of runs, one run's progress, and its rejects. */
#include "gaoku/terminal.h"
#include "runs.h"

#include <math.h>

static struct {
	bool rejects;
} options;

static const Flag flags[] = {
	{ "rejects", 0, NULL, flag_switch, &options.rejects,
	  "List the documents that the run has set aside" },
	{ 0 },
};

static void set_operators(Record *row, const Flow *flow, const GArray *counts)
{
	GString *list = g_string_new("[");

	for (size_t i = 0; i < counts->len; i++) {
		const Operator *op = flow->operators->pdata[i];
		OperatorCounts each = g_array_index(counts, OperatorCounts, i);
		g_autoptr(Record) item = record_new();

		record_set_text(item, "name", op->name);
		record_set_int(item, "in", each.in);
		record_set_int(item, "out", each.out);
		record_set_int(item, "failures", each.failures);
		record_append(g_string_append(list, i ? "," : ""), item);
	}
	record_take_bytes(row, "operators", g_string_append_c(list, ']'));
}

/* Since the run last began or went on. */
static void set_speed(Record *row, const FlowRun *run, const FlowProgress *progress)
{
	Time began = record_time(run->record, "resumeTime"),
	     ended = record_time(run->record, "endTime");
	double done = (double)progress->documents -
		      (double)json_int(record_get(run->record, "resumedAt"), 0);

	if (began == TIME_NONE || done <= 0 || flow_run_is_orphan(run))
		return;

	Time span = MAX((ended == TIME_NONE ? time_clock() : ended) - began, 1);
	double rate = done * TIME_SECOND / (double)span;
	GString *digits = g_string_new(NULL);

	g_string_printf(digits, "%.*f", rate < 10 ? 2 : 0, rate);
	record_take_bytes(row, "rate", digits);
	if (run->state == FLOW_RUNNING)
		record_set_int(
			row, "secondsLeft",
			(int64_t)ceil((double)(run->documents - progress->documents) / rate));
}

static Record *status_of(Store *store, const FlowRun *run, GError **error)
{
	g_auto(FlowProgress) progress = { 0 };

	if (!flow_run_progress(store, run, &progress, error))
		return NULL;

	Record *row = record_new();

	record_set_text(row, "id", run->id);
	record_set_text(row, "name", run->flow->name);
	record_copy_field(row, run->record, "user");
	record_set_text(row, "state",
			flow_run_is_orphan(run) ? "INTERRUPTED" : flow_state_names[run->state]);
	record_set_bool(row, "queued", run->queued);
	record_copy_field(row, run->record, "startTime");
	record_copy_field(row, run->record, "endTime");
	record_set_int(row, "percent",
		       run->documents ? 100 * progress.documents / run->documents
				      : (size_t)100 * run->is_cut);
	record_set_int(row, "documents", run->documents);
	record_set_int(row, "done", progress.documents);
	record_set_int(row, "missing", progress.missing);
	record_set_int(row, "rejects", progress.rejects);
	record_set_int(row, "output", progress.output);
	record_set_int(row, "batches", run->batches);
	record_set_int(row, "batchesDone", progress.done);
	record_set_int(row, "batchesFailed", progress.failed);
	set_speed(row, run, &progress);
	set_operators(row, run->flow, progress.counts);
	record_copy_field(row, run->record, "cause");
	record_copy_field(row, run->record, "writeback");
	return row;
}

static bool is_nonzero(const Record *row, const char *name)
{
	return json_int(record_get(row, name), 0);
}

static void append_progress(GString *out, const Record *row)
{
	long long left = json_int(record_get(row, "secondsLeft"), -1);

	g_string_append_printf(out, "documents  %s of %s (%s%%)", record_text(row, "done"),
			       record_text(row, "documents"), record_text(row, "percent"));
	if (is_nonzero(row, "missing"))
		g_string_append_printf(out, ", %s gone from the source",
				       record_text(row, "missing"));
	g_string_append_printf(out, "\nbatches    %s of %s", record_text(row, "batchesDone"),
			       record_text(row, "batches"));
	if (is_nonzero(row, "batchesFailed"))
		g_string_append_printf(out, ", %s failed", record_text(row, "batchesFailed"));
	if (record_text(row, "rate"))
		g_string_append_printf(out, "\nrate       %s a second", record_text(row, "rate"));
	if (left >= 0)
		g_string_append_printf(out, ", %lld:%02lld:%02lld left", left / 3600,
				       left / 60 % 60, left % 60);
	g_string_append_printf(out, "\noutput     %s\nrejects    %s", record_text(row, "output"),
			       record_text(row, "rejects"));
	if (is_nonzero(row, "rejects"))
		g_string_append_printf(out, "; see docflow status --rejects %s",
				       record_text(row, "id"));
	if (record_is_true(row, "queued") && record_is(row, "state", "RUNNING") &&
	    record_is(row, "percent", "100"))
		g_string_append_printf(out, "\nend        not yet written; see docflow wait %s",
				       record_text(row, "id"));
	if (record_text(row, "writeback"))
		g_string_append_printf(out, "\nwriteback  %s", record_text(row, "writeback"));
	if (record_text(row, "cause"))
		g_string_append_printf(out, "\ncause      %s", record_text(row, "cause"));
}

static void append_operators(GString *out, const Record *row)
{
	g_string_append_printf(out, "\n\n%12s %12s %9s  operator\n", "in", "out", "failures");
	for (JsonIter it = json_iter(record_get(row, "operators")); json_next(&it);) {
		g_autoptr(Record) op = record_from_json(it.value, NULL);

		g_string_append_printf(out, "%12s %12s %9s  %s\n", record_text(op, "in"),
				       record_text(op, "out"), record_text(op, "failures"),
				       record_text(op, "name"));
	}
}

bool print_status(Cli *cli, Store *store, const FlowRun *run, GError **error)
{
	g_autoptr(Record) row = status_of(store, run, error);
	g_autoptr(GString) text = g_string_new(NULL);

	if (!row || !cli_is_for_person(cli))
		return row && cli_emit(row, cli, error);
	g_string_printf(text, "run        %s (%s, by %s)\nstate      %s\n", run->id,
			record_text_or_empty(row, "name"), record_text_or_empty(row, "user"),
			record_text(row, "state"));
	append_progress(text, row);
	append_operators(text, row);
	return cli_print_plain(cli, text->str, text->len, error);
}

typedef struct {
	Cli *cli;
	Store *store;
} Lister;

static bool list_run(FlowRun *run, void *data, GError **error)
{
	const Lister *lister = data;
	g_autoptr(Record) row = status_of(lister->store, run, error);

	return row && cli_emit(row, lister->cli, error);
}

static bool status(Cli *cli, GError **error)
{
	g_autoptr(Store) store = NULL;

	if (!cli_args(cli)[0] && !options.rejects)
		return (store = store_open(error)) &&
		       flow_runs_each(store, list_run, &(Lister){ cli, store }, error);

	g_autoptr(FlowRun) run = named_run(cli, &store, error);

	if (!run || !options.rejects)
		return run && print_status(cli, store, run, error);
	cli_set_columns(cli, "batch,line,record.id,operator,cause");
	return flow_run_each_reject(store, run, cli_emit, cli, error);
}

const Command status_verb = {
	.name = "status",
	.args = "[RUN]",
	.doc = "List the runs, or show how far one has come.",
	.flags = flags,
	.uses = CLI_WRITES | CLI_TEXTS,
	.columns = "id,name,user,state,percent,documents,rejects,startTime",
	.run = status,
};
