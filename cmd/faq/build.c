/* faq build, and the operator's verbs: tasks, stop, retry, releases, rollback and prune. */
#include "gaoku/faq_build.h"
#include "verbs.h"

#define RELEASE_COLUMNS "app,version,state,createTime,entries,indexes,model,size,cause"
#define TASK_COLUMNS "app,release,index,state,attempts,host,done,total,cause"

enum { POLL = 200 * 1000 }; /* microseconds */

static const char *app;
static bool force, keep_unfinished;
static size_t keep = 3;

/* Prints a release or a task without what only builders read. */
static bool emit(Cli *cli, Record *record, GError **error)
{
	static const char *const hidden[] = { "corpus", "files", "file",    "facts",
					      "queue",	"token", "process", "_version" };

	for (size_t i = 0; i < G_N_ELEMENTS(hidden); i++)
		record_remove(record, hidden[i]);
	return cli_emit(record, cli, error);
}

/* Takes the list, which is NULL after a failure. */
static bool emit_list(Cli *cli, GPtrArray *list, GError **error)
{
	g_autoptr(GPtrArray) records = list;

	for (size_t i = 0; records && i < records->len; i++)
		if (!emit(cli, records->pdata[i], error))
			return false;
	return records;
}

/* The one that --app names, or else all. */
static GStrv chosen_apps(Store *store, GError **error)
{
	g_autoptr(Record) known = NULL;

	if (!app)
		return faq_apps(store, error);
	if (!faq_check_app(app, error) || !store_get_one(store, FAQ_APPS, app, &known, error))
		return NULL;
	if (known)
		return g_strdupv((char *[]){ (char *)app, NULL });
	error_set(error, EX_NOINPUT, "nothing has been published to app \"%s\"", app);
	return NULL;
}

/* Takes a step for each app in turn, so that one which waits or fails holds no other back. */
static bool build_all(Cli *cli, const FaqBuilder *builder, GPtrArray *due, GError **error)
{
	for (size_t turn = 0, idle = 0; due->len;) {
		size_t place = turn % due->len;
		g_autoptr(Record) release = NULL;
		g_autoptr(GError) cause = NULL;
		bool waiting;

		if (!faq_build_step(builder, due->pdata[place], &release, &waiting, &cause))
			cli_report(cli, cause);
		if (record_text(release, "note"))
			cli_say(cli, "release %s of app \"%s\" has %s",
				record_text(release, "version"), record_text(release, "app"),
				record_text(release, "note"));
		if (release && !emit(cli, release, error))
			return false;
		if (release || cause)
			g_ptr_array_remove_index(due, place);
		turn += waiting;
		idle = waiting ? idle + 1 : 0;
		if (waiting && idle >= due->len)
			g_usleep(POLL);
	}
	return true;
}

static bool build(Cli *cli, GError **error)
{
	g_autoptr(Store) store = store_open(error);
	g_auto(GStrv) apps = store ? chosen_apps(store, error) : NULL;
	g_autoptr(GPtrArray) due = g_ptr_array_new();
	g_auto(FaqBuilder) builder = { 0 };

	if (!apps || !faq_builder_init(&builder, store, error))
		return false;
	for (char **name = apps; *name; name++) {
		g_autoptr(GError) cause = NULL;
		bool is_due;

		/* An app whose first publication is under way has nothing to build. */
		if (!faq_build_plan(&builder, *name, force, &is_due, &cause)) {
			if (app || !error_is(cause, EX_NOINPUT))
				cli_report(cli, cause);
		} else if (is_due) {
			g_ptr_array_add(due, *name);
		} else if (cli_is_watched(cli)) {
			cli_say(cli, "app \"%s\" has nothing new", *name);
		}
	}
	return build_all(cli, &builder, due, error);
}

static bool tasks(Cli *cli, GError **error)
{
	g_autoptr(Store) store = store_open(error);
	g_auto(GStrv) apps = store ? chosen_apps(store, error) : NULL;

	return apps && emit_list(cli, faq_tasks(store, app, error), error);
}

static bool check_one_argument(Cli *cli, const char *what, GError **error)
{
	return g_strv_length(cli_args(cli)) <= 1 ||
	       fail(error, EX_USAGE, "expected at most one %s", what);
}

/* A task's id names its app. */
static char *app_of_task(Cli *cli, GError **error)
{
	g_auto(GStrv) steps = g_strsplit(cli_args(cli)[0] ?: "", "/", 0);
	const char *name = app ?: g_strv_length(steps) == 4 ? steps[1] : NULL;

	return check_one_argument(cli, "task", error) && faq_check_app(name, error) ? g_strdup(name)
										    : NULL;
}

static bool stop(Cli *cli, GError **error)
{
	g_autofree char *name = app_of_task(cli, error);
	g_autoptr(Store) store = name ? store_open(error) : NULL;

	return store && emit_list(cli, faq_stop(store, name, cli_args(cli)[0], error), error);
}

static bool retry(Cli *cli, GError **error)
{
	g_autofree char *name = app_of_task(cli, error);
	g_autoptr(Store) store = name ? store_open(error) : NULL;
	g_autoptr(GPtrArray) due = g_ptr_array_new();
	g_auto(FaqBuilder) builder = { 0 };

	if (!store || !faq_builder_init(&builder, store, error))
		return false;

	g_autoptr(GPtrArray) retried = faq_retry(store, name, cli_args(cli)[0], error);

	g_ptr_array_add(due, name);
	return retried && build_all(cli, &builder, due, error);
}

static bool releases(Cli *cli, GError **error)
{
	g_autoptr(Store) store = store_open(error);
	g_auto(GStrv) apps = store ? chosen_apps(store, error) : NULL;

	for (char **name = apps; name && *name; name++)
		if (!emit_list(cli, faq_release_states(store, *name, error), error))
			return false;
	return apps;
}

static bool roll_back(Cli *cli, GError **error)
{
	if (!check_one_argument(cli, "version", error) || !faq_check_app(app, error))
		return false;

	g_autoptr(Store) store = store_open(error);
	g_autoptr(Record) release =
		store ? faq_roll_back(store, app, cli_args(cli)[0], error) : NULL;

	if (!release)
		return error_is(*error, EX_NOINPUT) &&
		       fail_hint(error, "faq releases lists those that are kept");
	return emit(cli, release, error);
}

static bool prune(Cli *cli, GError **error)
{
	g_autoptr(Store) store = store_open(error);
	g_auto(GStrv) apps = store ? chosen_apps(store, error) : NULL;
	g_auto(FaqBuilder) builder = { 0 };

	if (!apps || !faq_builder_init(&builder, store, error))
		return false;
	for (char **name = apps; *name; name++) {
		g_autoptr(GError) cause = NULL;
		GPtrArray *erased = faq_prune(store, *name, keep, keep_unfinished, &cause);

		if (!erased)
			cli_report(cli, cause);
		else if (!emit_list(cli, erased, error))
			return false;
	}
	return faq_prune_vectors(&builder, error);
}

static const Flag one_app[] = { { "app", 'a', "APP", flag_text, &app, "The product" }, { 0 } };
static const Flag any_app[] = {
	{ "app", 'a', "APP", flag_text, &app, "Only this product (default: all)" }, { 0 }
};

const Command build_verb = {
	.name = "build",
	.doc = "Merge the publications, build the indexes as one release, and make it live.",
	.flags = (const Flag[]){ { "force", 0, NULL, flag_switch, &force,
				   "Begin a release even if there is nothing new" },
				 { 0 } },
	.shared_flags = any_app,
	.uses = CLI_WRITES,
	.columns = RELEASE_COLUMNS,
	.run = build,
};

const Command tasks_verb = {
	.name = "tasks",
	.doc = "Print the tasks that build the releases.",
	.flags = any_app,
	.uses = CLI_WRITES,
	.columns = TASK_COLUMNS,
	.run = tasks,
};

const Command stop_verb = {
	.name = "stop",
	.args = "[TASK]",
	.doc = "Abandon a task of the unfinished release: by default, all that have not ended.",
	.flags = one_app,
	.uses = CLI_WRITES | CLI_TEXTS,
	.columns = TASK_COLUMNS,
	.run = stop,
};

const Command retry_verb = {
	.name = "retry",
	.args = "[TASK]",
	.doc = "Do a task again, keep the finished ones, and make the release live.",
	.flags = one_app,
	.uses = CLI_WRITES | CLI_TEXTS,
	.columns = RELEASE_COLUMNS,
	.run = retry,
};

const Command releases_verb = {
	.name = "releases",
	.doc = "Print the releases that are kept, the newest first.",
	.flags = any_app,
	.uses = CLI_WRITES,
	.columns = RELEASE_COLUMNS,
	.run = releases,
};

const Command rollback_verb = {
	.name = "rollback",
	.args = "[VERSION]",
	.doc = "Make a release live: by default, the one before the live one.",
	.flags = one_app,
	.uses = CLI_WRITES | CLI_TEXTS,
	.columns = RELEASE_COLUMNS,
	.run = roll_back,
};

const Command prune_verb = {
	.name = "prune",
	.doc = "Erase the failed releases and the old ones, with their tasks and files, and print "
	       "them.",
	.flags = (const Flag[]){ { "keep", 0, "N", flag_count, &keep,
				   "Keep N releases, the live one among them (default: 3)" },
				 { "keep-unfinished", 0, NULL, flag_switch, &keep_unfinished,
				   "Keep a failed release that the next build can carry on with" },
				 { 0 } },
	.shared_flags = any_app,
	.uses = CLI_WRITES,
	.columns = RELEASE_COLUMNS,
	.run = prune,
};
