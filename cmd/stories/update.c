/* Implements `stories update`. */
#include "gaoku/core/files.h"
#include "gaoku/core/folder.h"
#include "verbs.h"

static bool full;

static bool update(Cli *cli, GError **error)
{
	/* A purge takes this lock too, so no story is named from text that is being purged. */
	g_autoptr(FILE) lock = staging_lock("stories", error);
	g_autoptr(Store) store = lock ? store_open(error) : NULL;
	g_autoptr(Record) record = record_new();
	StoryUpdateCounts counts = { 0 };

	if (!store || !stories_update(store, full, &counts, error))
		return false;
	if (cli_is_for_person(cli))
		return cli_printf(cli, error, "read %zu article%s, and changed %zu %s\n",
				  counts.articles, plural(counts.articles), counts.stories,
				  counts.stories == 1 ? "story" : "stories");
	record_set_int(record, "articles", (int64_t)counts.articles);
	record_set_int(record, "days", (int64_t)counts.days);
	record_set_int(record, "stories", (int64_t)counts.stories);
	return cli_emit(record, cli, error);
}

const Command update_verb = {
	.name = "update",
	.doc = "Find new stories and extend the others, from the articles that have changed.",
	.flags =
		(const Flag[]){ { "full", 0, NULL, flag_switch, &full, "Read every article again" },
				{ 0 } },
	.uses = CLI_WRITES,
	.run = update,
};
