/* jobctl run and retry: from options, or from a job's record, to a plan. */
#include "gaoku/config.h"
#include "verbs.h"

#include <unistd.h>

static Plan given = { .lease = TIME_MINUTE, .grace = 5 * TIME_SECOND };

static bool flag_length(const char *arg, void *target, GError **error)
{
	return flag_span(arg, target, error) &&
	       (*(Time *)target || fail(error, EX_USAGE, "it must be 1s or more"));
}

static const Flag run_flags[] = {
	{ "every", 0, "SPAN", flag_text, &given.every,
	  "Skip it if it has succeeded in this period, such as 1h or 1d" },
	{ "at", 0, "HH:MM,...", flag_text, &given.at,
	  "The same, with periods that begin daily at these times" },
	{ "timeout", 0, "SPAN", flag_length, &given.timeout,
	  "End an attempt that takes longer, with status 124" },
	{ "retries", 0, "N", flag_count, &given.retries,
	  "Try a failed command up to N more times (default: 0)" },
	{ "lease", 0, "SPAN", flag_length, &given.lease,
	  "How long a lock in Redis outlasts its holder (default: 1m)" },
	{ "grace", 0, "SPAN", flag_span, &given.grace,
	  "The time between SIGTERM and SIGKILL (default: 5s)" },
	{ 0 },
};

/* JSON cannot hold bytes that are not UTF-8. Returns false if some were replaced. */
static bool append_text(GString *json, const char *bytes)
{
	g_autofree char *text = g_utf8_make_valid(bytes, -1);

	json_quote(json, text, strlen(text));
	return strcmp(text, bytes) == 0;
}

Record *plan_details(const Plan *plan)
{
	Record *details = record_new();
	g_autofree char *here = g_get_current_dir();
	GString *command = g_string_new("["), *folder = g_string_new(NULL);
	bool exact = append_text(folder, here);

	for (char **word = plan->command; *word; word++)
		exact &= append_text(g_string_append(command, word > plan->command ? "," : ""),
				     *word);
	record_take_bytes(details, "command", g_string_append_c(command, ']'));
	record_take_bytes(details, "folder", folder);
	if (!exact)
		record_set(details, "inexact", JSON("true"));
	record_set_int(details, "timeout", plan->timeout / TIME_SECOND);
	record_set_int(details, "lease", plan->lease / TIME_SECOND);
	record_set_int(details, "grace", plan->grace / TIME_SECOND);
	record_set_int(details, "retries", plan->retries);
	return details;
}

static bool run(Cli *cli, GError **error)
{
	char **args = cli_args(cli);
	Schedule schedule;

	if (!after_dashes || !*after_dashes ||
	    g_strv_length(args) != g_strv_length(after_dashes) + 1) {
		error_set(error, EX_USAGE, "expected one name, then -- and the command");
		return fail_hint(error,
				 "as in: jobctl run ingest --every 1h -- pipelines/ingest.sh");
	}
	given.name = args[0];
	given.command = after_dashes;
	if (!job_check_name(given.name, error) ||
	    !schedule_parse(given.every, given.at, &schedule, error))
		return false;
	return carry_out(cli, &given, error);
}

static Time recorded_span(const Record *job, const char *field, Time usual)
{
	int64_t seconds = json_int(record_get(job, field), -1);

	return seconds < 0 || seconds > INT32_MAX ? usual : seconds * TIME_SECOND;
}

static GStrv recorded_command(const Record *job)
{
	g_autoptr(GStrvBuilder) words = g_strv_builder_new();

	for (JsonIter it = json_iter(record_get(job, "command")); json_next(&it);) {
		g_autofree char *word = json_text(it.value);

		g_strv_builder_add(words, word ?: "");
	}
	return g_strv_builder_end(words);
}

/* The home may have been named by a relative path. */
static bool enter_folder(const char *folder, GError **error)
{
	g_setenv("GAOKU_HOME", config_home(), true);
	g_setenv("PWD", folder, true);
	return chdir(folder) == 0 ||
	       fail_errno(error, EX_NOINPUT, "could not enter the job's folder \"%s\"", folder);
}

static bool retry(Cli *cli, GError **error)
{
	g_autoptr(Store) store = store_open(error);
	g_autoptr(Record) job = store ? named_job(cli, store, error) : NULL;
	g_auto(GStrv) command = recorded_command(job);
	Plan plan = {
		.name = cli_args(cli)[0],
		.command = command,
		.timeout = recorded_span(job, "timeout", 0),
		.lease = recorded_span(job, "lease", 0) ?: given.lease,
		.grace = recorded_span(job, "grace", given.grace),
		.retries = json_int(record_get(job, "retries"), 0),
	};

	if (!job)
		return false;
	if (!command[0] || json_is_set(record_get(job, "inexact"))) {
		error_set(error, EX_DATAERR, "could not retry \"%s\": %s", plan.name,
			  command[0] ? "its command or folder is not valid UTF-8"
				     : "no command is recorded");
		return fail_hint(error, "give it again with jobctl run");
	}
	return enter_folder(record_text_or_empty(job, "folder"), error) &&
	       carry_out(cli, &plan, error);
}

const Command run_verb = {
	.name = "run",
	.args = "NAME -- COMMAND...",
	.doc = "Run the command under the lock NAME and record the run; skip it if the lock is "
	       "held.",
	.flags = run_flags,
	.run = run,
};

const Command retry_verb = {
	.name = "retry",
	.args = "NAME",
	.doc = "Run the job's last command again, here and now, in its recorded folder.",
	.run = retry,
};
