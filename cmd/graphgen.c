/* graphgen writes the knowledge graph of a set of articles as vertex.csv and edge.csv. */
#include "gaoku/article/article_input.h"
#include "gaoku/graph/graph.h"
#include "gaoku/search/search.h"
#include "gaoku/store/wordlib.h"

static ArticleInput input = { .entities = true, .needs_id = true };
static const char *folder;
static char **glossaries;
static bool no_orgs, orgs;
static Choice dialect = { dialect_names, -1 };

static const Flag flags[] = {
	{ "out", 'o', "DIR", flag_path, &folder, "Write vertex.csv and edge.csv in this folder" },
	{ .name = "output" },
	{ "dialect", 0, "NAME", flag_choice, &dialect,
	  "bgraph (the default), with # between fields, or neo4j, for neo4j-admin import" },
	{ "glossary", 'g', "FILE", flag_paths, &glossaries,
	  "Mark its terms in names, beside those of the articles' pedia; may be repeated" },
	{ "no-orgs", 0, NULL, flag_switch, &no_orgs, NO_ORGS_HELP },
	{ "orgs", 0, NULL, flag_switch, &orgs, ORGS_HELP },
	{ "status", 0, "STATUS", flag_statuses, &input.statuses, STATUS_HELP },
	{ "jobs", 'j', "N", flag_count, &input.jobs,
	  "Find names in N threads (default: one a core)" },
	{ 0 },
};

static bool print_summary(Cli *cli, GraphCounts counts, GError **error)
{
	if (counts.repeats)
		cli_say(cli, "warning: %zu repeated id%s: the first to have one is in the graph",
			counts.repeats, plural(counts.repeats));
	return !cli_is_for_person(cli) ||
	       cli_printf(cli, error, "%zu article%s, %zu vertices, %zu edges\n", counts.articles,
			  plural(counts.articles), counts.vertices, counts.edges);
}

static bool build(Cli *cli, Store *store, Glossary *glossary, GError **error)
{
	Dialect layout = dialect.value;

	if (dialect.value < 0 && !dialect_configured(&layout, error))
		return false;

	g_autoptr(GraphFiles) files = graph_files_new(folder, layout, error);

	if (!files)
		return false;

	g_autoptr(Graph) graph =
		graph_new(input.analyzer, store, glossary, files, orgs || !no_orgs, error);
	GraphCounts counts;

	if (!graph || !article_input_read(cli, &input, NULL, graph_add, graph, error))
		return false;
	if (!cli_require_whole_input(cli, "no graph was written", error))
		return false;
	return graph_finish(graph, &counts, error) && graph_files_commit(files, error) &&
	       print_summary(cli, counts, error);
}

static bool run(Cli *cli, GError **error)
{
	if (!folder || !*folder)
		return fail(error, EX_USAGE, "name the folder to write to with --out DIR");

	g_autoptr(Store) store = store_open(error);
	g_autoptr(Analyzer) analyzer = store ? wordlib_analyzer(store, error) : NULL;

	if (!analyzer)
		return false;

	g_autoptr(Glossary) glossary = glossary_new(analyzer->lexicon);

	input.analyzer = analyzer;
	return article_input_read_glossaries(cli, glossaries, glossary, error) &&
	       build(cli, store, glossary, error);
}

int main(int argc, char **argv)
{
	static const Command command = {
		.name = "graphgen",
		.args = "[FILE...]",
		.doc = "Make a vertex of each article, and join it to its event and to the people, "
		       "places, organisations, works and listed words that it names.",
		.flags = flags,
		.uses = CLI_READS,
		.run = run,
	};

	return cli_main(&command, argc, argv);
}
