/* The search program finds and counts articles. */
#include "gaoku/access/accounts.h"
#include "gaoku/core/text.h"
#include "gaoku/store/given_records.h"
#include "gaoku/stories/stories.h"
#include "saved.h"

#define HYPHEN_HINT "to leave a term out, give --not TERM, or -q 'A -B'"

static SearchRequest request = { .collection = ARTICLES, .window = WINDOW_ALL };
static OutputOptions output = { .order = { order_names, -1 }, .limit = SIZE_MAX };

static struct {
	bool phrase, exact, fuzzy;
	Choice scope;
	char **files;
	const char *story;
} options = { .scope = { search_scope_names, IN_ALL } };

static const Flag flags[] = {
	{ "query", 'q', "EXPR", flag_texts, &request.expressions,
	  "Match an expression of AND, OR, NOT, NEAR/n, brackets, quotes and FIELD:" },
	{ "from", 0, "FILE", flag_paths, &options.files,
	  "Search the records of FILE, or of - for standard input, and not the store" },
	{ "phrase", 0, NULL, flag_switch, &options.phrase, "Match any substring (the default)" },
	{ "exact", 0, NULL, flag_switch, &options.exact, "Match only whole words" },
	{ "fuzzy", 0, NULL, flag_switch, &options.fuzzy,
	  "Match some of a query's words, best first" },
	{ "literal", 0, NULL, flag_switch, &request.literal,
	  "Match quotation marks, hyphens and spaces too" },
	{ "min-match", 0, "N|N%", flag_text, &request.min_match,
	  "With --fuzzy, so many of the words (default: 1)" },
	{ "like", 0, "ID", flag_text, &request.like,
	  "The articles most like this one, ten unless --limit is given" },
	{ "any", 0, NULL, flag_switch, &request.any, "Let one of several queries suffice" },
	{ "not", 0, "TEXT", flag_texts, &request.excluded, "Leave out articles that have TEXT" },
	{ "in", 0, "PART", flag_choice, &options.scope,
	  "Look only in the title, the content, or the text of the media" },
	{ "entity", 0, "NAME", flag_texts, &request.entities,
	  "Only articles that name this person, place or organisation" },
	{ "face", 0, "NAME", flag_texts, &request.faces,
	  "Only articles whose video shows this person" },
	{ "confidence", 0, "X", flag_text, &request.confidence,
	  "With --face, at least so certain, from 0 to 100" },
	{ "since", 0, "TIME", flag_since, &request.window,
	  "From this date or time, or 3d or 12h ago" },
	{ "until", 0, "TIME", flag_until, &request.window,
	  "Up to this time, or all through this date" },
	{ "material-type", 0, "TYPE", flag_texts, &request.material_types,
	  "Only this material type" },
	{ "source", 0, "A,B", flag_texts, &request.sources,
	  "Only articles from one of these sources" },
	{ "status", 0, "STATUS", flag_text, &request.statuses, STATUS_HELP },
	{ "event", 0, "ID", flag_text, &request.event, "Only articles filed under this event" },
	{ "story", 0, "ID", flag_text, &options.story, "Only the articles of this story" },
	{ "unfiled", 0, NULL, flag_switch, &request.unfiled, "Only articles filed under no event" },
	{ "where", 0, "FIELD=VALUE", flag_texts, &request.conditions,
	  "Only where a field has a value, or with != where it has not" },
	{ "sort", 0, "ORDER", flag_choice, &output.order,
	  "newest (the default), oldest, id or relevance" },
	{ "limit", 'n', "N", flag_count, &output.limit, "Print at most N" },
	{ "collapse", 0, NULL, flag_switch, &request.collapse,
	  "Print only the earliest of near-identical articles, with " COPIES_FIELD },
	{ "passages", 0, NULL, flag_switch, &output.passages,
	  "Add the matching sentences and their offsets as " PASSAGES_FIELD },
	{ "count", 0, NULL, flag_switch, &output.count, "Print only the number of hits" },
	{ "by", 0, "WHAT,...", flag_text, &output.by,
	  "Count by hour, day, week, month, quarter, year or fields" },
	{ "entity-type", 0, "TYPE", flag_text, &output.entity_type,
	  "With --by entities.text, count only each person, place or org" },
	{ "collection", 'c', "NAME", flag_text, &request.collection, "Search another collection" },
	{ 0 },
};

static bool complete_request(Cli *cli, GError **error)
{
	if (options.phrase + options.exact + options.fuzzy > 1)
		return fail(error, EX_USAGE, "give only one of --phrase, --exact and --fuzzy");
	if (request.min_match && !options.fuzzy)
		return fail(error, EX_USAGE, "--min-match needs --fuzzy");
	if (output.passages && (output.count || output.by))
		return fail(error, EX_USAGE, "--passages cannot be used with --count or --by");
	request.is_of_given_records = options.files;
	if (!hit_counts_parse(&output.groups, output.by, output.entity_type, error))
		return false;
	request.texts = cli_args(cli);
	request.mode = options.fuzzy ? MATCH_FUZZY : options.exact ? MATCH_EXACT : MATCH_PHRASE;
	request.scope = options.scope.value;
	return store_check_name(request.collection, error);
}

static bool read_files(void *cli, RecordFn callback, void *data, GError **error)
{
	for (char **path = options.files; *path; path++)
		if (!cli_read_path(cli, *path, read_ndjson, NULL, callback, data, error))
			return false;
	return true;
}

/*
 * Hints at --not if a later query is a hyphen and a Chinese word, as search engines take it. The
 * SSH gate passes such an argument on as a query, so an account is told even without a terminal.
 */
static void warn_of_hyphen(Cli *cli)
{
	if (!account_current() && !cli_stderr_is_terminal(cli))
		return;
	for (char **text = request.texts; *text; text++)
		if (text > request.texts && char_is_hyphen(g_utf8_get_char(*text)) &&
		    char_is_han(g_utf8_get_char(g_utf8_next_char(*text))))
			cli_say(cli, "warning: \"%s\" is searched for\nhint: " HYPHEN_HINT, *text);
}

static bool explain_nothing(const Context *context, GError **error)
{
	bool is_expected = !output.limit || context->arrivals;

	if (context->hits || is_expected || !cli_stderr_is_terminal(context->cli))
		return true;
	if (options.files) {
		cli_say(context->cli, "found nothing among the given records%s",
			request.statuses ? "" : "\nhint: --status all includes taken-down ones");
		return true;
	}

	g_autofree char *reason =
		search_explain_nothing(context->store, &request, context->search, error);

	if (reason)
		cli_say(context->cli, "%s", reason);
	return reason;
}

static bool explain_names(const Context *context, Search *search, GError **error)
{
	g_autoptr(GString) hints = g_string_new(NULL);
	bool is_of_articles = strcmp(request.collection ?: ARTICLES, ARTICLES) == 0;

	if (!is_of_articles || !cli_stderr_is_terminal(context->cli))
		return true;
	if (!search_explain_names(hints, context->store, search, error))
		return false;
	if (hints->len)
		cli_say(context->cli, "%s", hints->str + 1);
	return true;
}

/* Narrows a search to the story of --story. Its query needs *stories for as long as it is used. */
static bool add_story(Search *search, Store *store, StoryReader **stories, GError **error)
{
	if (!options.story)
		return true;
	if (!g_str_equal(request.collection, ARTICLES))
		return fail(error, EX_USAGE, "--story cannot be used with --collection");
	*stories = story_reader_new(store, error);

	Query *query = *stories ? story_query(*stories, options.story, error) : NULL;

	return query && query_add(search->query, query);
}

static bool run(Cli *cli, GError **error)
{
	if (!complete_request(cli, error))
		return false;
	g_autoptr(Store) store = store_open(error);

	if (!store)
		return false;
	if (wants_to_manage_saved())
		return manage_saved(cli, store, error);

	bool is_ranked = options.fuzzy || output.order.value == ORDER_RELEVANCE;
	bool rereads = request.like || (request.collapse && is_ranked);

	if (options.files)
		store_substitute(store, request.collection, read_files, cli, rereads);

	g_autoptr(StoryReader) stories = NULL;
	g_autoptr(Search) search = search_new(store, &request, error);
	Context context = { cli, store, &request, &output, .search = search };
	g_auto(FieldCheck) fields = { 0 };

	if (!search || !add_story(search, store, &stories, error))
		return false;
	warn_of_hyphen(cli);
	if (options.files)
		watch_fields(&context, &fields);

	bool is_counting = output.count || output.by;
	bool ok = print_with_saved(&context, is_counting ? print_counts : print_hits, error) &&
		  warn_of_fields(&context, &fields, error) && explain_nothing(&context, error) &&
		  explain_names(&context, search, error);

	g_clear_pointer(&context.arrivals, arrivals_free);
	return ok;
}

int main(int argc, char **argv)
{
	static const Command command = {
		.name = "search",
		.args = "[QUERY...]",
		.doc = "Print the articles whose title, subtitle or content has every QUERY.",
		.flags = flags,
		.shared_flags = saved_flags,
		.uses = CLI_READS | CLI_WRITES | CLI_TEXTS,
		.columns = "id,publishTime,title",
		.run = run,
		.hyphen_hint = HYPHEN_HINT "; to search for a hyphen, put -- first",
		.expand = expand_saved,
	};

	return cli_main(&command, argc, argv);
}
