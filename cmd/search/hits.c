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
	cli_progress(context->cli, 1);
	if (!event_names_fill(context->search->events, article, error))
		return false;
	if (printer->media_hits)
		search_add_media_hits(context->search, article);
	if (!printer->snippets)
		return cli_emit(article, context->cli, error);

	g_autoptr(GString) text = g_string_new(NULL);

	display_hit(text, article, context->search);
	return cli_print(context->cli, text->str, text->len, error);
}

static Order order_of(const Context *context)
{
	if (context->options->order.value >= 0)
		return context->options->order.value;
	return context->request->mode == MATCH_FUZZY ? ORDER_RELEVANCE : ORDER_NEWEST;
}

bool print_hits(Context *context, GError **error)
{
	const Search *search = context->search;
	size_t limit = context->options->limit;
	Selection selection = { context->request->collection, search->query, order_of(context),
				.limit = limit == SIZE_MAX ? 0 : limit };
	bool articles = strcmp(selection.collection, ARTICLES) == 0;
	Printer printer = { context, .media_hits = articles && search_is_in_media(search) };

	printer.snippets = articles && (search->marks->len || printer.media_hits) &&
			   cli_is_for_person(context->cli);
	if (printer.media_hits)
		cli_set_columns(context->cli, "id,publishTime,title," MEDIA_HITS ".start");
	if (!articles || context->request->statuses)
		cli_set_columns(context->cli, articles ? "id,publishTime,status,title" : "");
	return !limit || store_each(context->store, &selection, print_hit, &printer, error);
}
