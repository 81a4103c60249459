/* Saves searches, runs them again, and keeps track of what --new has shown. */
#include "saved.h"
#include "gaoku/search/saved.h"

static struct {
	const char *save, *saved, *forget;
	bool only_new, list;
} options;

const Flag saved_flags[] = {
	{ "save", 0, "NAME", flag_text, &options.save, "Run the search, and save its arguments" },
	{ "saved", 0, "NAME", flag_text, &options.saved,
	  "Run a saved search, with any further arguments" },
	{ "new", 0, NULL, flag_switch, &options.only_new,
	  "With --saved, only what has arrived and was not shown yet" },
	{ "list-saved", 0, NULL, flag_switch, &options.list, "List the saved searches" },
	{ "forget", 0, "NAME", flag_text, &options.forget, "Forget a saved search" },
	{ 0 },
};

/* The search that --saved names, and whether further arguments may leave out some of its hits. */
static Record *loaded;
static bool is_narrowed;

static const char *const saving_options[] = { "--save", "--saved", "--new", NULL };
static const char *const style_options[] = { "--format", "--fields", "--bom", NULL };
static const char *const counting_options[] = { "--count", "--by", NULL };
static const char *const hit_options[] = { "--fields", "--passages", NULL };
static const char *const listing_options[] = { "--sort", "--limit", "--passages", NULL };

/* Returns whether an option from cli_options() has one of the names. */
static bool is_among(const char *option, const char *const *names)
{
	g_autofree char *name = g_strndup(option, strcspn(option, "="));

	return g_strv_contains(names, name);
}

static bool load(const char *name, GError **error)
{
	g_autoptr(Store) store = store_open(error);

	return store && (loaded = saved_search_get(store, name, error));
}

/* Adds saved arguments. A run that counts leaves out the options that only suit a list of hits. */
static void add_saved(GStrvBuilder *arguments, const char *field, bool is_counting)
{
	g_auto(GStrv) saved = saved_search_arguments(loaded, field);

	for (char **argument = saved; argument && *argument; argument++)
		if (!is_counting || !is_among(*argument, hit_options))
			g_strv_builder_add(arguments, *argument);
}

bool expand_saved(Cli *cli, GStrvBuilder *arguments, GError **error)
{
	const char *name = NULL;
	bool is_counting = false;

	is_narrowed = *cli_args(cli);
	for (char **option = cli_options(cli); *option; option++) {
		if (g_str_has_prefix(*option, "--saved="))
			name = *option + strlen("--saved=");
		is_counting |= is_among(*option, counting_options);
		is_narrowed |= !is_among(*option, saving_options) &&
			       !is_among(*option, style_options) &&
			       !is_among(*option, listing_options);
	}
	if (name && *name && !load(name, error))
		return false;
	add_saved(arguments, "options", is_counting);
	g_strv_builder_addv(arguments, (const char **)cli_options(cli));
	g_strv_builder_add(arguments, "--");
	add_saved(arguments, "queries", false);
	g_strv_builder_addv(arguments, (const char **)cli_args(cli));
	return true;
}

bool wants_to_manage_saved(void)
{
	return options.list || options.forget;
}

bool manage_saved(Cli *cli, Store *store, GError **error)
{
	size_t arguments = g_strv_length(cli_args(cli));

	for (char **option = cli_options(cli); *option; option++)
		arguments += !is_among(*option, style_options);
	if (arguments > 1)
		return fail(error, EX_USAGE, "%s takes no query and no other options",
			    options.list ? "--list-saved" : "--forget");
	if (options.forget)
		return saved_search_forget(store, options.forget, error);
	cli_set_columns(cli, "name,lookTime,command");
	return saved_searches_list(store, cli_emit, cli, error);
}

typedef bool (*Printer)(Context *context, GError **error);

static bool print_and_save(Context *context, Printer print, GError **error)
{
	g_autoptr(GPtrArray) kept = g_ptr_array_new_null_terminated(1, NULL, true);

	for (char **option = cli_options(context->cli); *option; option++)
		if (!is_among(*option, saving_options))
			g_ptr_array_add(kept, *option);

	g_autoptr(Record) saved =
		saved_search_new(options.save, (char **)kept->pdata, cli_args(context->cli), error);
	g_autoptr(Record) mark =
		saved ? arrivals_mark_now(context->store, context->request->collection, error)
		      : NULL;

	if (!mark)
		return false;
	record_take_bytes(saved, "mark", record_json(mark));
	/* It is saved first, so that a reader who leaves early, as head does, cannot prevent it. */
	return saved_search_put(context->store, saved, error) && print(context, error);
}

static bool print_new(Context *context, Printer print, GError **error)
{
	const OutputOptions *output = context->options;
	g_autoptr(Record) mark = record_member(loaded, "mark") ?: record_new();

	context->arrivals =
		arrivals_find(context->store, context->request->collection, mark, error);
	if (!context->arrivals)
		return false;
	query_add(context->search->query, arrivals_query(context->arrivals));
	if (!print(context, error))
		return false;
	if (output->count || output->by)
		return true;
	if (!cli_require_success(context->cli, "the hits still count as new", error))
		return false;
	if (!context->hits && output->limit)
		cli_remark(context->cli, "found nothing new since %s",
			   record_text_or_empty(mark, "lookTime"));

	bool saw_all = !is_narrowed && context->hits < output->limit;
	g_autoptr(Record) next = arrivals_next_mark(context->arrivals, saw_all);

	return saved_search_set_mark(context->store, loaded, next, error);
}

bool print_with_saved(Context *context, Printer print, GError **error)
{
	if (options.only_new && !options.saved)
		return fail(error, EX_USAGE, "--new needs --saved NAME");
	if (options.only_new && (options.save || context->request->is_of_given_records))
		return fail(error, EX_USAGE, "--new cannot be used with --save or --from");
	if (options.save && context->request->is_of_given_records)
		return fail(error, EX_USAGE, "--save cannot be used with --from");
	if (options.save)
		return print_and_save(context, print, error);
	return options.only_new ? print_new(context, print, error) : print(context, error);
}
