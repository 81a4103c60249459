/* jobctl check reports failed jobs, overdue jobs and waiting rejects, as records or as metrics. */
#include "gaoku/jobs/health.h"
#include "gaoku/jobs/reject_files.h"
#include "gaoku/reindex/reindex.h"
#include "verbs.h"

enum { STATUS_PROBLEMS = 1 };

static bool prometheus;

static const Flag flags[] = {
	{ "prometheus", 0, NULL, flag_switch, &prometheus,
	  "Print metrics for the textfile collector instead, and exit 0" },
	{ 0 },
};

/*
 * Reads the list of jobs and the list of files of rejected records. On failure neither list is set.
 */
static bool read_health(Cli *cli, GPtrArray **jobs, GPtrArray **rejects, GError **error)
{
	g_autoptr(Store) store = store_open(error);
	g_autoptr(GPtrArray) found = store ? jobs_list(store, error) : NULL;
	g_autoptr(GError) unpublished = NULL;

	if (!found || !(*rejects = reject_files_list(store, error)))
		return false;
	if (!reject_files_publish(store, &unpublished))
		cli_say(cli, "could not list the rejects for other hosts: %s",
			unpublished->message);
	if (!prometheus && reindex_needs_upgrade(store))
		cli_say(cli,
			"the store has an index from an earlier release, which is slow to search\n"
			"hint: run store upgrade once every host has this release");
	*jobs = g_steal_pointer(&found);
	return true;
}

static bool print_problems(Cli *cli, const GPtrArray *jobs, const GPtrArray *rejects,
			   GError **error)
{
	g_autoptr(GPtrArray) problems = jobs_problems(jobs, rejects);

	if (!problems->len && cli_is_for_person(cli))
		cli_say(cli, "%u job%s, and no problem", jobs->len, plural(jobs->len));
	if (!cli_emit_all(cli, problems, SIZE_MAX, error))
		return false;
	return !problems->len || fail(error, STATUS_PROBLEMS, "found %u problem%s", problems->len,
				      plural(problems->len));
}

static bool check(Cli *cli, GError **error)
{
	g_autoptr(GPtrArray) jobs = NULL;
	g_autoptr(GPtrArray) rejects = NULL;
	g_autoptr(GError) cause = NULL;

	if (!prometheus)
		return read_health(cli, &jobs, &rejects, error) &&
		       print_problems(cli, jobs, rejects, error);
	if (cli_has_style(cli))
		return fail(error, EX_USAGE, "--prometheus does not go with --format or --fields");
	/*
	 * Print metrics even after an error, or the collector would keep serving the last good
	 * values.
	 */
	if (!read_health(cli, &jobs, &rejects, &cause))
		cli_say(cli, "%s", cause->message);

	g_autoptr(GString) text = jobs_metrics(jobs, rejects);

	return cli_print_plain(cli, text->str, text->len, error);
}

const Command check_verb = {
	.name = "check",
	.doc = "Print a record for each job that is overdue or has failed, and for each file of "
	       "rejects; exit 1 if there is any.",
	.flags = flags,
	.uses = CLI_WRITES,
	.columns = "problem,name,host,detail",
	.run = check,
};
