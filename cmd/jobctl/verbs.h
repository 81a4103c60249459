/* The verbs of `jobctl`. */
#pragma once

#include "gaoku/cli.h"
#include "gaoku/jobs.h"

extern const Command run_verb, retry_verb, held_verb, status_verb, log_verb, stop_verb, forget_verb,
	check_verb, notify_verb;

/* What follows "--" on the command line; NULL if that is not there. */
extern char **after_dashes;
/* Unless it is 0, jobctl exits with this. */
extern int exit_status;

/* A job as `run` or `retry` is to run it. */
typedef struct {
	const char *name;
	char **command;
	const char *every, *at;
	Time timeout, lease, grace;
	size_t retries;
} Plan;

/* Takes the lock, runs the job if it is due, records the run and tells of a failure. */
bool carry_out(Cli *cli, const Plan *plan, GError **error);

/* The fields that let `retry` make the plan again. */
Record *plan_details(const Plan *plan);

/* The job that the only argument names. */
Record *named_job(Cli *cli, Store *store, GError **error);

/* Prometheus's text for jobs_list() and leftovers_list(); both are NULL if they could not be had.
 */
GString *metrics_format(const GPtrArray *jobs, const GPtrArray *rejects);
