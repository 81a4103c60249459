/* Prints the number of a search's hits, in total or by group. */
#include "output.h"

static bool print_groups(Context *context, GError **error)
{
	HitCounts *groups = &context->options->groups;

	cli_set_columns(context->cli, "");
	groups->limit = context->options->limit;
	if (!hit_counts_read(groups, context->store, context->request, context->search, error))
		return false;
	context->hits = groups->counts.total;
	return hit_counts_each(groups, cli_emit, context->cli, error);
}

static bool count_hit(G_GNUC_UNUSED Record *hit, void *count, G_GNUC_UNUSED GError **error)
{
	++*(size_t *)count;
	return true;
}

static bool count_hits(Context *context, GError **error)
{
	const Search *search = context->search;
	size_t limit = context->options->limit;
	Selection selection = { context->request->collection, search->query, ORDER_ANY,
				limit == SIZE_MAX ? 0 : limit, .only_field = "id" };

	if (search_hits_are_matches(search))
		return store_count(context->store, selection.collection, search->query,
				   &context->hits, error);
	return search_each_hit(search, context->store, &selection, count_hit, &context->hits,
			       error);
}

bool print_counts(Context *context, GError **error)
{
	if (context->options->by)
		return print_groups(context, error);
	return count_hits(context, error) &&
	       cli_print_count(context->cli, MIN(context->hits, context->options->limit), error);
}
