/* Implements the subcommands by which editors decide: add, rename, merge, delete and exclude. */
#include "gaoku/core/text.h"
#include "gaoku/store/change_command.h"
#include "gaoku/store/edit_by_id.h"
#include "verbs.h"

#include <unistd.h>

static const char *given_name, *expression, *into;

static bool print_story(Cli *cli, StoryReader *reader, const char *id, GError **error)
{
	if (change_options.dry_run)
		return true;

	g_autoptr(Record) story = story_show(reader, id, (Window)WINDOW_ALL, error);

	if (story)
		record_remove(story, "timeline");
	return story && cli_emit(story, cli, error);
}

static bool add_story(Cli *cli, Store *store, void *name, GError **error)
{
	g_autoptr(StoryReader) reader = story_reader_new(store, error);
	g_autofree char *id =
		reader ? story_add(reader, name, expression, story_window, error) : NULL;

	return id && print_story(cli, reader, id, error);
}

static bool add(Cli *cli, GError **error)
{
	g_autofree char *name = text_trimmed(given_name ?: "");

	if (!*name || !expression)
		return fail(error, EX_USAGE,
			    "give a --name, and a --query that finds the articles");
	return cli_run_change(cli, "stories add", add_story, name, error);
}

static bool rename_story(Cli *cli, Store *store, void *name, GError **error)
{
	g_autoptr(StoryReader) reader = story_reader_new(store, error);
	const char *id = cli_args(cli)[0];

	return reader && story_rename(reader, id, name, error) &&
	       print_story(cli, reader, id, error);
}

static bool run_rename(Cli *cli, GError **error)
{
	char **args = cli_args(cli);

	if (g_strv_length(args) != 2)
		return fail(error, EX_USAGE, "give an id and a name; quote a name that has spaces");

	g_autofree char *name = text_trimmed(args[1]);

	if (!*name)
		return fail(error, EX_USAGE, "the new name for \"%s\" is empty", args[0]);
	return cli_run_change(cli, "stories rename", rename_story, name, error);
}

static bool merge_stories(Cli *cli, Store *store, G_GNUC_UNUSED void *data, GError **error)
{
	g_autoptr(StoryReader) reader = story_reader_new(store, error);
	g_auto(GStrv) ids = g_strdupv(cli_args(cli));
	g_autofree char *kept =
		into ? g_strdup(into) : g_steal_pointer(&ids[g_strv_length(ids) - 1]);

	return reader && stories_merge(reader, ids, kept, error) &&
	       print_story(cli, reader, kept, error);
}

static bool merge(Cli *cli, GError **error)
{
	if (!into && g_strv_length(cli_args(cli)) < 2)
		return fail(error, EX_USAGE, "give the stories to merge, and last the one to keep");
	return cli_run_change(cli, "stories merge", merge_stories, NULL, error);
}

static bool collect_ids(const char *const *ids, size_t count, void *builder,
			G_GNUC_UNUSED GError **error)
{
	for (size_t i = 0; i < count; i++)
		g_strv_builder_add(builder, ids[i]);
	return true;
}

/* Returns a new list of the given ids, or else of the ids of the records on stdin. */
static GStrv given_ids(Cli *cli, char **args, GError **error)
{
	g_autoptr(GStrvBuilder) ids = g_strv_builder_new();

	if (!*args && isatty(STDIN_FILENO))
		return fail_null(error, EX_USAGE, "give ids, or pipe in records");
	return each_given_id(cli, args, collect_ids, ids, error) ? g_strv_builder_end(ids) : NULL;
}

static bool delete_stories(Cli *cli, Store *store, void *ids, GError **error)
{
	g_autoptr(StoryReader) reader = story_reader_new(store, error);

	for (char **id = ids; reader && *id; id++) {
		g_autoptr(GError) cause = NULL;

		if (story_delete(reader, *id, &cause))
			continue;
		if (!error_is(cause, EX_NOINPUT) && !error_is(cause, EX_DATAERR))
			return fail_with(error, &cause);
		cli_report(cli, cause);
	}
	return reader;
}

static bool run_delete(Cli *cli, GError **error)
{
	g_auto(GStrv) ids = given_ids(cli, cli_args(cli), error);

	return ids && cli_run_change(cli, "stories delete", delete_stories, ids, error);
}

static bool exclude_articles(Cli *cli, Store *store, void *ids, GError **error)
{
	g_autoptr(StoryReader) reader = story_reader_new(store, error);

	return reader && story_exclude(reader, cli_args(cli)[0], ids, error);
}

static bool exclude(Cli *cli, GError **error)
{
	g_auto(GStrv) ids = given_ids(cli, cli_args(cli) + 1, error);

	return ids && cli_run_change(cli, "stories exclude", exclude_articles, ids, error);
}

const Command add_verb = {
	.name = "add",
	.doc = "Define a story by a query, and print it. It has every article that matches, now or "
	       "later.",
	.flags = (const Flag[]){ { "name", 0, "NAME", flag_text, &given_name, "The story's name" },
				 { "query", 'q', "EXPR", flag_text, &expression,
				   "Its articles, as for search --query" },
				 REASON_FLAG,
				 DRY_RUN_FLAG,
				 { 0 } },
	.shared_flags = window_flags,
	.uses = CLI_WRITES,
	.columns = STORY_COLUMNS,
	.run = add,
};

const Command rename_verb = {
	.name = "rename",
	.args = "ID NAME",
	.doc = "Give a story another name, and print it.",
	.flags = journal_flags,
	.uses = CLI_WRITES | CLI_TEXTS,
	.columns = STORY_COLUMNS,
	.run = run_rename,
};

const Command merge_verb = {
	.name = "merge",
	.args = "ID...",
	.doc = "Merge stories into the last one named, which takes their articles, and print it.",
	.flags = (const Flag[]){ { "into", 0, "ID", flag_text, &into,
				   "Merge all of those named into this one" },
				 REASON_FLAG,
				 DRY_RUN_FLAG,
				 { 0 } },
	.uses = CLI_WRITES | CLI_TEXTS,
	.columns = STORY_COLUMNS,
	.run = merge,
};

const Command delete_verb = {
	.name = "delete",
	.args = "[ID...]",
	.doc = "Delete the stories named, or those on stdin. No update brings them back.",
	.flags = journal_flags,
	.uses = CLI_READS | CLI_TEXTS,
	.run = run_delete,
};

const Command exclude_verb = {
	.name = "exclude",
	.args = "ID [ARTICLE...]",
	.doc = "Keep the articles named, or those on stdin, out of a story.",
	.flags = journal_flags,
	.uses = CLI_READS | CLI_TEXTS,
	.run = exclude,
};
