/* Prints the hits of a search. */
#include "gaoku/display/display.h"
#include "gaoku/store/media_text.h"
#include "output.h"

typedef struct {
	Context *context;
	bool snippets, media_hits;
} Printer;

static bool print_hit(Record *article, void *data, GError **error)
{
	const Printer *printer = data;
	Context *context = printer->context;

	context->hits++;
	if (context->arrivals)
		arrivals_note_shown(context->arrivals, article);
	if (!context->request->is_of_given_records) {
		cli_progress(context->cli, 1);
		if (!event_names_fill(context->search->events, article, error))
			return false;
	}

	bool has_earlier_passages = record_get(article, PASSAGES_FIELD).size;

	if (context->options->passages || (has_earlier_passages && context->search->marks->len))
		search_add_passages(context->search, article);
	if (printer->media_hits)
		search_add_media_hits(context->search, article);
	if (!printer->snippets)
		return cli_emit(article, context->cli, error);

	g_autoptr(GString) text = g_string_new(NULL);

	display_hit(text, article, context->search, context->options->passages);
	return cli_print(context->cli, text->str, text->len, error);
}

static Order order_of(const Context *context)
{
	if (context->options->order.value >= 0)
		return context->options->order.value;
	if (context->request->mode == MATCH_FUZZY || context->request->like)
		return ORDER_RELEVANCE;
	return context->request->is_of_given_records ? ORDER_ANY : ORDER_NEWEST;
}

/* Returns the columns of a table of articles, as an interned string. */
static const char *article_columns(const Printer *printer)
{
	const Context *context = printer->context;
	g_autofree char *columns =
		g_strconcat("id,publishTime,", context->request->statuses ? "status," : "", "title",
			    context->request->collapse ? "," COPIES_FIELD : "",
			    printer->media_hits ? "," MEDIA_HITS ".start" : "",
			    context->options->passages ? "," PASSAGES_FIELD ".text" : "", NULL);

	return g_intern_string(columns);
}

bool print_hits(Context *context, GError **error)
{
	const Search *search = context->search;
	size_t limit = context->options->limit;
	Selection selection = { context->request->collection, search->query, order_of(context),
				.limit = limit == SIZE_MAX ? 0 : limit, .with_scores = true };
	bool articles = strcmp(selection.collection, ARTICLES) == 0;
	Printer printer = { context, .media_hits = articles && search_is_in_media(search) };

	printer.snippets = articles &&
			   (search->marks->len || printer.media_hits || search->collapse) &&
			   cli_is_for_person(context->cli);
	cli_set_columns(context->cli, articles ? article_columns(&printer) : "");
	return !limit ||
	       search_each_hit(search, context->store, &selection, print_hit, &printer, error);
}
