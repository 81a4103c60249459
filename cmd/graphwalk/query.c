/* Implements the queries of graphwalk: near, expand and path. */
#include "gaoku/core/text.h"
#include "gaoku/graph/drawing.h"
#include "gaoku/graph/queries.h"
#include "gaoku/search/search.h"
#include "verbs.h"

#define SUBGRAPH_COLUMNS "depth,type,publishTime,name,id"

enum { EXIT_NO_PATH = 1 }; /* The exit status for "no path", like grep's for "no match". */

static GraphQuery near_query = { .limit = 20, .articles = 3 };
static GraphQuery expand_query = { .limit = 40, .depth = 2 };
static Window window = WINDOW_ALL;
static Choice drawing_format = { drawing_format_names, -1 };

static bool flag_types(const char *arg, void *target, GError **error)
{
	g_auto(GStrv) names = g_strsplit(arg, ",", -1);
	int type;

	for (char **name = names; *name; name++) {
		if (!text_choose(word_type_names, g_strstrip(*name), &type, error))
			return false;
		*(TypeSet *)target |= TYPE_BIT(type);
	}
	return true;
}

static bool flag_limit(const char *arg, void *target, GError **error)
{
	size_t *limit = target;

	if (!flag_count(arg, limit, error))
		return false;
	*limit = *limit ?: SIZE_MAX;
	return true;
}

#define TYPE_HELP "Only things of these types, such as PERSON,POSITION"

static const Flag window_flags[] = {
	{ "since", 0, "TIME", flag_since, &window,
	  "Only articles from this date or time, or 3d or 12h ago" },
	{ "until", 0, "TIME", flag_until, &window,
	  "Only those up to this time, or all through this date" },
	{ 0 },
};

static const Flag near_flags[] = {
	{ "type", 't', "TYPE", flag_types, &near_query.types, TYPE_HELP },
	{ "limit", 'n', "N", flag_limit, &near_query.limit,
	  "Print at most N (default: 20; 0 for all)" },
	{ "articles", 0, "N", flag_limit, &near_query.articles,
	  "Give N articles as evidence for each (default: 3; 0 for all)" },
	{ "digests", 0, NULL, flag_switch, &near_query.roundups,
	  "Also print what shares only round-ups of several items with it" },
	{ 0 },
};

static const Flag expand_flags[] = {
	{ "depth", 'd', "N", flag_count, &expand_query.depth,
	  "Go N edges out: 1 is its articles, and 2, the default, what they name" },
	{ "limit", 'n', "N", flag_limit, &expand_query.limit,
	  "Print at most N vertices (default: 40; 0 for all)" },
	{ "type", 't', "TYPE", flag_types, &expand_query.types, TYPE_HELP },
	{ 0 },
};

static bool draw(Cli *cli, const GPtrArray *records, GError **error)
{
	g_autoptr(Drawing) drawing = drawing_new();

	for (size_t i = 0; i < records->len; i++)
		if (!drawing_add(records->pdata[i], drawing, error))
			return false;

	g_autoptr(GString) document = drawing_write(drawing, drawing_format.value, error);

	return document && cli_print_plain(cli, document->str, document->len, error);
}

/* Prints a query's result. A table omits the edges, and shows one headline for each neighbour. */
static bool print(Cli *cli, const GPtrArray *records, GError **error)
{
	if (drawing_format.value >= 0)
		return draw(cli, records, error);
	for (size_t i = 0; i < records->len; i++) {
		Record *record = records->pdata[i];
		JsonIter evidence = json_iter(record_get(record, "articles"));

		if (cli_is_table(cli) && record_is(record, "kind", "edge"))
			continue;
		if (cli_is_table(cli) && json_next(&evidence))
			record_take_text(record, "article",
					 json_text(json_member(evidence.value, "title")));
		if (!cli_emit(record, cli, error))
			return false;
	}
	return true;
}

typedef GPtrArray *(*QueryFn)(GraphReader *reader, const GraphQuery *query, GError **error);

static bool run_query(Cli *cli, QueryFn answer, GraphQuery query, GError **error)
{
	size_t names = answer == graph_path ? 2 : 1;

	if (!expect_arguments(cli, names, names, names == 1 ? "one name" : "two names", error) ||
	    !search_check_window(window, error))
		return false;

	query.window = window;
	query.name = cli_args(cli)[0];
	query.goal = cli_args(cli)[1];

	g_autoptr(Store) store = store_open(error);
	g_autoptr(GraphReader) reader = store ? graph_reader_open(store, error) : NULL;

	if (!reader)
		return false;

	g_autoptr(GPtrArray) records = answer(reader, &query, error);

	if (!records)
		return false;
	if (query.goal && !records->len)
		return fail(error, EXIT_NO_PATH, "no path joins \"%s\" and \"%s\"%s", query.name,
			    query.goal, window_is_all(window) ? "" : " in that time");
	if (!records->len && !window_is_all(window))
		cli_remark(cli, "nothing shares an article with \"%s\" in that time", query.name);
	if (graph_reader_used_roundups(reader))
		cli_say(cli, "warning: only digests of several items join these names\n"
			     "hint: ingest --split-digests makes an article of each item");
	return print(cli, records, error);
}

static bool near(Cli *cli, GError **error)
{
	return run_query(cli, graph_near, near_query, error);
}

static bool expand(Cli *cli, GError **error)
{
	return run_query(cli, graph_expand, expand_query, error);
}

static bool path(Cli *cli, GError **error)
{
	return run_query(cli, graph_path, (GraphQuery){ 0 }, error);
}

const Command near_verb = {
	.name = "near",
	.args = "NAME",
	.doc = "Print the things that share articles with NAME, the most telling first.",
	.flags = near_flags,
	.shared_flags = window_flags,
	.uses = CLI_WRITES | CLI_TEXTS,
	.columns = "name,type,score,close,count,total,article",
	.run = near,
};

const Command expand_verb = {
	.name = "expand",
	.args = "NAME",
	.doc = "Print or draw the graph around NAME.",
	.flags = expand_flags,
	.shared_flags = window_flags,
	.uses = CLI_WRITES | CLI_TEXTS,
	.columns = SUBGRAPH_COLUMNS,
	.run = expand,
	.own_formats = &drawing_format,
};

const Command path_verb = {
	.name = "path",
	.args = "A B",
	.doc = "Print or draw a shortest path of articles from A to B.",
	.shared_flags = window_flags,
	.uses = CLI_WRITES | CLI_TEXTS,
	.columns = SUBGRAPH_COLUMNS,
	.run = path,
	.own_formats = &drawing_format,
};
