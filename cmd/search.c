/* The search program finds and counts articles. */
#include "gaoku/search/search.h"
#include "gaoku/core/cli.h"
#include "gaoku/display/display.h"
#include "gaoku/store/media_text.h"

static SearchRequest request = { .window = WINDOW_ALL };

static struct {
	bool phrase, exact, fuzzy, count;
	Choice scope, order;
	const char *by, *collection;
	size_t limit;
} options = {
	.scope = { search_scope_names, IN_ALL },
	.order = { order_names, -1 },
	.collection = ARTICLES,
	.limit = SIZE_MAX,
};

static const Flag flags[] = {
	{ "phrase", 0, NULL, flag_switch, &options.phrase, "Match any substring (the default)" },
	{ "exact", 0, NULL, flag_switch, &options.exact, "Match only whole words" },
	{ "fuzzy", 0, NULL, flag_switch, &options.fuzzy,
	  "Match some of a query's words, best first" },
	{ "literal", 0, NULL, flag_switch, &request.literal,
	  "Match quotation marks, hyphens and spaces too" },
	{ "min-match", 0, "N|N%", flag_text, &request.min_match,
	  "With --fuzzy, so many of the words (default: 1)" },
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
	{ "status", 0, "STATUS", flag_text, &request.statuses, STATUS_HELP },
	{ "event", 0, "ID", flag_text, &request.event, "Only articles filed under this event" },
	{ "unfiled", 0, NULL, flag_switch, &request.unfiled, "Only articles filed under no event" },
	{ "where", 0, "FIELD=VALUE", flag_texts, &request.conditions,
	  "Only where a field has a value" },
	{ "sort", 0, "ORDER", flag_choice, &options.order,
	  "newest (the default), oldest, id or relevance" },
	{ "limit", 'n', "N", flag_count, &options.limit, "Print at most N" },
	{ "count", 0, NULL, flag_switch, &options.count, "Print only the number of hits" },
	{ "by", 0, "WHAT", flag_text, &options.by,
	  "Count by hour, day, week, month, quarter, year or a field" },
	{ "collection", 'c', "NAME", flag_text, &options.collection, "Search another collection" },
	{ 0 },
};

typedef struct {
	Cli *cli;
	Search *search;
	bool snippets, media_hits;
	size_t hits;
} Context;

static bool take_hit(Record *article, void *data, GError **error)
{
	Context *context = data;

	context->hits++;
	cli_progress(context->cli, 1);
	if (!event_names_fill(context->search->events, article, error))
		return false;
	if (context->media_hits)
		search_add_media_hits(context->search, article);
	if (!context->snippets)
		return cli_emit(article, context->cli, error);

	g_autoptr(GString) text = g_string_new(NULL);

	display_hit(text, article, context->search);
	return cli_print(context->cli, text->str, text->len, error);
}

static bool print_hits(Context *context, Store *store, GError **error)
{
	Order default_order = options.fuzzy ? ORDER_RELEVANCE : ORDER_NEWEST;
	Selection selection = { options.collection, context->search->query,
				options.order.value < 0 ? default_order
							: (Order)options.order.value,
				.limit = options.limit == SIZE_MAX ? 0 : options.limit };
	bool articles = strcmp(options.collection, ARTICLES) == 0;

	context->media_hits = articles && search_is_in_media(context->search);
	context->snippets = articles && (context->search->marks->len || context->media_hits) &&
			    cli_is_for_person(context->cli);
	if (context->media_hits)
		cli_set_columns(context->cli, "id,publishTime,title," MEDIA_HITS ".start");
	if (!articles || request.statuses)
		cli_set_columns(context->cli, articles ? "id,publishTime,status,title" : "");
	return !options.limit || store_each(store, &selection, take_hit, context, error);
}

static bool print_counts(Context *context, Store *store, GError **error)
{
	g_auto(HitCounts) counts = { options.by, .window = request.window };

	cli_set_columns(context->cli, "");
	if (!hit_counts_read(&counts, store, options.collection, context->search, error))
		return false;
	context->hits = counts.counts.total;
	if (context->hits && hit_counts_is_blank(&counts))
		cli_remark(context->cli,
			   "warning: no hit has the field \"%s\"\nhint: store get ID shows a "
			   "record's fields",
			   counts.counts.by[0].field ?: store_time_field(options.collection));
	return hit_counts_each(&counts, options.limit, cli_emit, context->cli, error);
}

static bool print_results(Context *context, Store *store, GError **error)
{
	if (options.by)
		return print_counts(context, store, error);
	if (!options.count)
		return print_hits(context, store, error);
	return store_count(store, options.collection, context->search->query, &context->hits,
			   error) &&
	       cli_print_count(context->cli, MIN(context->hits, options.limit), error);
}

static bool complete_request(Cli *cli, GError **error)
{
	if (options.phrase + options.exact + options.fuzzy > 1)
		return fail(error, EX_USAGE, "give only one of --phrase, --exact and --fuzzy");
	if (request.min_match && !options.fuzzy)
		return fail(error, EX_USAGE, "--min-match needs --fuzzy");
	request.collection = options.collection;
	request.texts = cli_args(cli);
	request.mode = options.fuzzy ? MATCH_FUZZY : options.exact ? MATCH_EXACT : MATCH_PHRASE;
	request.scope = options.scope.value;
	return store_check_name(options.collection, error);
}

static bool run(Cli *cli, GError **error)
{
	if (!complete_request(cli, error))
		return false;
	g_autoptr(Store) store = store_open(error);

	if (!store)
		return false;
	g_autoptr(Search) search = search_new(store, &request, error);
	Context context = { cli, .search = search };

	if (!search || !print_results(&context, store, error))
		return false;
	if (context.hits || !options.limit || !cli_stderr_is_terminal(cli))
		return true;
	g_autofree char *reason = search_explain_nothing(store, &request, error);

	if (reason)
		cli_say(cli, "%s", reason);
	return reason;
}

int main(int argc, char **argv)
{
	static const Command command = {
		.name = "search",
		.args = "[QUERY...]",
		.doc = "Print the articles whose title, subtitle or content has every QUERY.",
		.flags = flags,
		.uses = CLI_WRITES | CLI_TEXTS,
		.columns = "id,publishTime,title",
		.run = run,
	};

	return cli_main(&command, argc, argv);
}
