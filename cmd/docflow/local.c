/* Takes a stored run to its end with threads of this process, each with a hand of its own. */
#include "gaoku/pace.h"
#include "gaoku/pool.h"
#include "runs.h"

#include <signal.h>
#include <stdatomic.h>

Local local_options;

const Flag local_flags[] = {
	{ "jobs", 'j', "N", flag_count, &local_options.jobs,
	  "Run N batches at a time (default: one for each core)" },
	{ "rate", 0, "N", flag_count, &local_options.rate, "Fetch at most N documents a second" },
	{ 0 },
};

size_t local_jobs(const Flow *flow)
{
	size_t jobs = local_options.jobs;

	return flow->workers ? MIN(jobs ?: g_get_num_processors(), flow->workers) : jobs;
}

bool print_lines(const GString *lines, void *cli, GError **error)
{
	return cli_print_plain(cli, lines->str, lines->len, error);
}

bool report_reject(Cli *cli, const Flow *flow, const Record *reject, GError **error)
{
	g_autoptr(Record) record = record_member(reject, "record");
	const char *id = record_text(reject, "id");
	Origin origin = { g_intern_string(flow->input.place ?: "stdin"),
			  json_int(record_get(reject, "line"), 0) };
	g_autoptr(GError) cause = NULL;

	error_set(&cause, EX_DATAERR, "operator \"%s\": %s",
		  record_text_or_empty(reject, "operator"), record_text_or_empty(reject, "cause"));
	if (id)
		g_prefix_error(&cause, "document \"%s\": ", id);
	return cli_reject(&(Reject){ origin, record, .cause = cause }, cli, error);
}

/* Notes why the run ended. A store that cannot take the note is most likely the cause itself. */
static bool fail_run(Store *store, FlowRun *run, GError **cause, GError **error)
{
	flow_run_fail(store, run, *cause, NULL);
	if (!strstr((*cause)->message, "\nhint: ") && run->is_cut)
		error_hint(cause, "docflow resume %s goes on from there", run->id);
	return fail_with(error, cause);
}

bool cut_run(Cli *cli, Store *store, FlowRun *run, GError **error)
{
	Cutting reading = { .encoding = cli_encoding(cli), cli_reject, .reject_data = cli };
	g_autoptr(GError) cause = NULL;
	bool ok = flow_run_cut(store, run, &reading, &cause);

	cli_count_input(cli, reading.seen - run->documents);
	return ok || fail_run(store, run, &cause, error);
}

typedef struct {
	Store *store;
	Hand *hand;
} Seat;

static void seat_free(void *data)
{
	Seat *seat = data;

	g_clear_pointer(&seat->hand, hand_free);
	g_clear_pointer(&seat->store, store_free);
	g_free(seat);
}

typedef struct {
	Cli *cli;
	Store *store;
	const FlowRun *run;
	FlowHooks hooks;
	bool prints; /* the batches' own results are the output, on the stream */
	Pool *pool;
	GAsyncQueue *seats; /* that are free */
	GMutex pacing;
	Pace pace;
	atomic_bool is_over;
} Crew;

typedef struct {
	size_t number;
	BatchResult result;
	GError *failure;
} Task;

static atomic_bool is_interrupted;

static void interrupt(G_GNUC_UNUSED int number)
{
	is_interrupted = true;
}

/* A second signal ends the process at once. One that is ignored, as under nohup, stays so. */
static void catch_signal(int number)
{
	struct sigaction action = { .sa_handler = interrupt,
				    .sa_flags = SA_RESETHAND | SA_RESTART };

	if (signal(number, SIG_IGN) != SIG_IGN)
		sigaction(number, &action, NULL);
}

static bool goes_on(void *crew)
{
	return !((Crew *)crew)->is_over && !is_interrupted;
}

static bool admit(size_t documents, void *data, G_GNUC_UNUSED GError **error)
{
	Crew *crew = data;

	g_mutex_lock(&crew->pacing);
	if (goes_on(crew))
		pace_take(&crew->pace, documents);
	g_mutex_unlock(&crew->pacing);
	return goes_on(crew) || fail(error, EX_TEMPFAIL, "the work was stopped");
}

static void task_free(void *data)
{
	Task *task = data;

	batch_result_clear(&task->result);
	g_clear_error(&task->failure);
	g_free(task);
}

static void work(void *item, void *data)
{
	Task *task = item;
	Crew *crew = data;
	Seat *seat = g_async_queue_try_pop(crew->seats) ?: g_new0(Seat, 1);

	if (!seat->hand && (seat->store = store_open(&task->failure)))
		seat->hand = hand_new(seat->store, crew->run->id, &task->failure);
	if (seat->hand &&
	    hand_work(seat->hand, task->number, &crew->hooks, &task->result, &task->failure))
		g_async_queue_push(crew->seats, seat);
	else
		seat_free(seat);
}

static bool finish(void *item, void *data, GError **error)
{
	Task *task = item;
	Crew *crew = data;

	if (!task->failure) {
		cli_progress(crew->cli, task->result.documents);
		return !crew->prints || print_lines(task->result.yield.lines, crew->cli, error);
	}
	if (!error_is(task->failure, EX_TEMPFAIL) && !is_interrupted)
		flow_run_fail_batch(crew->store, crew->run, task->number, task->failure, NULL);
	g_prefix_error(&task->failure, "batch %zu: ", task->number);
	return fail_with(error, &task->failure);
}

/* What an earlier process printed is gone, so a stream gets the batches that are done again. */
static bool add_task(size_t number, BatchState state, void *data, GError **error)
{
	Crew *crew = data;

	return (state == BATCH_DONE && !crew->prints) ||
	       pool_add(crew->pool, g_memdup2(&(Task){ .number = number }, sizeof(Task)), error);
}

static bool work_all(Crew *crew, GError **error)
{
	g_autoptr(GAsyncQueue) seats = crew->seats = g_async_queue_new_full(seat_free);
	Pool *pool = crew->pool =
		pool_new(local_jobs(crew->run->flow), (PoolTask){ work, finish, task_free, crew });
	bool ok = flow_run_each_batch(crew->store, crew->run, add_task, crew, error) &&
		  pool_drain(pool, error);

	crew->is_over = !ok;
	pool_free(pool);
	return ok;
}

static bool drive(Cli *cli, Store *store, const FlowRun *run, GError **error)
{
	g_autoptr(Hand) hand = hand_new(store, run->id, error);
	Crew crew = { cli,
		      store,
		      run,
		      { { goes_on, &crew }, admit, &crew, .printer = { print_lines, cli } },
		      .pace = { .rate = (double)(local_options.rate ?: run->flow->rate) } };

	if (!hand)
		return false;
	catch_signal(SIGINT);
	catch_signal(SIGTERM);
	catch_signal(SIGHUP);
	crew.prints = run->flow->output.kind == PORT_STREAM && !hand_aggregates(hand);
	return work_all(&crew, error) && hand_finish(hand, &crew.hooks, error);
}

typedef struct {
	Cli *cli;
	const Flow *flow;
} Reporter;

static bool take_reject(Record *reject, void *data, GError **error)
{
	const Reporter *reporter = data;

	return report_reject(reporter->cli, reporter->flow, reject, error);
}

bool report_end(Cli *cli, Store *store, const FlowRun *run, GError **error)
{
	cli_count_input(cli, run->documents);
	return flow_run_each_reject(store, run, take_reject, &(Reporter){ cli, run->flow },
				    error) &&
	       (run->flow->output.kind == PORT_STREAM || print_status(cli, store, run, error));
}

bool run_locally(Cli *cli, Store *store, FlowRun *run, GError **error)
{
	bool prints = run->flow->output.kind == PORT_STREAM;
	g_autoptr(GError) cause = NULL;

	if (cli_is_watched(cli) && run->state != FLOW_DONE)
		cli_say(cli, "this is run %s", run->id);
	if (run->state == FLOW_CUTTING && !cut_run(cli, store, run, error))
		return false;
	if (run->state == FLOW_RUNNING)
		drive(cli, store, run, &cause);
	if (!(is_interrupted ? flow_run_stop : flow_run_reload)(store, run, cause ? NULL : error))
		return cause && fail_with(error, &cause);
	if (run->state == FLOW_STOPPED) {
		error_set(error, EX_TEMPFAIL, "run %s was stopped", run->id);
		return fail_hint(error, "docflow resume %s goes on from there", run->id);
	}
	/* Another process may have finished it first, which serves for all but a stream. */
	if (cause && (run->state != FLOW_DONE || prints))
		return fail_run(store, run, &cause, error);
	if (run->state != FLOW_DONE)
		return fail(error, EX_SOFTWARE, "run %s: %s", run->id,
			    record_text(run->record, "cause")
				    ?: "another process has taken it over");
	return report_end(cli, store, run, error);
}
