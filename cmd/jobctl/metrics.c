/* What jobctl check finds, in Prometheus's exposition format. */
#include "verbs.h"

enum { NO_VALUE = -1 };

static int64_t failed(const Record *job)
{
	return job_is_failing(job);
}

static int64_t overdue(const Record *job)
{
	return job_is_overdue(job);
}

static int64_t running(const Record *job)
{
	return run_state(job) == RUN_RUNNING;
}

static int64_t last_success(const Record *job)
{
	Time time = record_time(job, "successTime");

	return time == TIME_NONE ? NO_VALUE : time / TIME_SECOND;
}

static int64_t last_duration(const Record *job)
{
	return json_int(record_get(job, "seconds"), NO_VALUE);
}

static const struct {
	const char *name, *help;
	int64_t (*value)(const Record *job);
} job_gauges[] = {
	{ "gaoku_job_failed", "Whether the job has failed and not succeeded since.", failed },
	{ "gaoku_job_overdue", "Whether the job has missed a period.", overdue },
	{ "gaoku_job_running", "Whether the job is running.", running },
	{ "gaoku_job_last_success_timestamp_seconds", "When the job last succeeded.",
	  last_success },
	{ "gaoku_job_last_duration_seconds", "How long the latest run took.", last_duration },
};

static void open_gauge(GString *out, const char *name, const char *help)
{
	g_string_append_printf(out, "# HELP %s %s\n# TYPE %s gauge\n", name, help, name);
}

static void append_label(GString *out, const char *label, const char *value)
{
	g_autoptr(GString) escaped = g_string_new(value);

	g_string_replace(escaped, "\\", "\\\\", 0);
	g_string_replace(escaped, "\"", "\\\"", 0);
	g_string_replace(escaped, "\n", "\\n", 0);
	g_string_append_printf(out, "%s=\"%s\"", label, escaped->str);
}

/* The label is not "job", which Prometheus keeps for itself. */
static void append_jobs(GString *out, const GPtrArray *jobs)
{
	for (size_t gauge = 0; gauge < G_N_ELEMENTS(job_gauges); gauge++) {
		open_gauge(out, job_gauges[gauge].name, job_gauges[gauge].help);
		for (size_t i = 0; i < jobs->len; i++) {
			int64_t value = job_gauges[gauge].value(jobs->pdata[i]);

			if (value == NO_VALUE)
				continue;
			g_string_append_printf(out, "%s{", job_gauges[gauge].name);
			append_label(out, "name", record_text(jobs->pdata[i], "id"));
			g_string_append_printf(out, "} %" G_GINT64_FORMAT "\n", value);
		}
	}
}

static gboolean append_sum(void *labels, void *sum, void *out)
{
	g_string_append_printf(out, "gaoku_rejected_records{%s} %zu\n", (char *)labels,
			       GPOINTER_TO_SIZE(sum));
	return false;
}

/* A series may come only once, and a pipeline has a file for each day. */
static void append_rejects(GString *out, const GPtrArray *files)
{
	g_autoptr(GTree) sums = g_tree_new((GCompareFunc)strcmp);
	g_autoptr(GStringChunk) keys = g_string_chunk_new(256);

	for (size_t i = 0; i < files->len; i++) {
		const Record *file = files->pdata[i];
		g_autoptr(GString) labels = g_string_new(NULL);
		size_t sum = json_int(record_get(file, "records"), 0);

		append_label(labels, "host", record_text(file, "host"));
		append_label(g_string_append_c(labels, ','), "pipeline",
			     record_text(file, "pipeline"));
		sum += GPOINTER_TO_SIZE(g_tree_lookup(sums, labels->str));
		g_tree_insert(sums, g_string_chunk_insert(keys, labels->str),
			      GSIZE_TO_POINTER(sum));
	}
	open_gauge(out, "gaoku_rejected_records", "Records that wait in the files of rejects.");
	g_tree_foreach(sums, append_sum, out);
}

GString *metrics_format(const GPtrArray *jobs, const GPtrArray *rejects)
{
	GString *out = g_string_new(NULL);

	open_gauge(out, "gaoku_check_success", "Whether the jobs and the rejects could be read.");
	g_string_append_printf(out, "gaoku_check_success %d\n", jobs != NULL);
	if (jobs) {
		append_jobs(out, jobs);
		append_rejects(out, rejects);
	}
	return out;
}
