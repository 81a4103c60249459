/* Implements `events suggest`, which proposes new events for articles that belong to none. */
#include "gaoku/archive/suggest.h"
#include "gaoku/store/wordlib.h"
#include "verbs.h"

static struct {
	size_t min_articles, limit;
} options = { .min_articles = 2 };

static const Flag flags[] = {
	{ "min-articles", 0, "N", flag_count, &options.min_articles,
	  "Propose only events of N articles or more (default: 2)" },
	{ "limit", 'n', "N", flag_count, &options.limit, LIMIT_HELP },
	{ 0 },
};

typedef struct {
	Cli *cli;
	size_t count;
} Printer;

static bool print_event(Record *event, void *data, GError **error)
{
	Printer *printer = data;

	return ++printer->count > (options.limit ?: SIZE_MAX) ||
	       cli_emit(event, printer->cli, error);
}

static bool suggest(Cli *cli, GError **error)
{
	g_autoptr(Store) store = store_open(error);

	if (!store)
		return false;
	g_autoptr(Analyzer) analyzer = wordlib_analyzer(store, error);
	g_autoptr(Suggester) suggester = suggester_new(analyzer, store);

	if (!analyzer || !cli_each(cli, suggester_add, suggester, error))
		return false;

	Printer printer = { .cli = cli };

	if (!suggester_finish(suggester, MAX(options.min_articles, 1), print_event, &printer,
			      error))
		return false;
	if (!printer.count && options.min_articles > 1)
		cli_remark(cli,
			   "found no new event that %zu articles report; --min-articles 1 asks for "
			   "less",
			   options.min_articles);
	return true;
}

const Command suggest_verb = {
	.name = "suggest",
	.args = "[FILE...]",
	.doc = "Group unfiled articles by what they report, and print an event for each group, "
	       "largest first, as events add reads it. Nothing is stored.",
	.flags = flags,
	.uses = CLI_READS | CLI_WRITES,
	.columns = "eventTime," ARTICLE_COUNT ",eventName",
	.run = suggest,
};
