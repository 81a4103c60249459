/* Reads a collection as a flow's input. The keys of [input] are the options of search(1). */
#include "gaoku/core/text.h"
#include "ports_private.h"

/*
 * Returns the values of a repeatable key as a list that the input owns, or NULL if it is not set.
 */
static char **read_list(FlowInput *input, const char *key)
{
	const char *text = record_text_or_empty(input->port->settings, key);

	if (!*text)
		return NULL;
	g_ptr_array_add(input->lists, g_strsplit(text, "\n", 0));
	return input->lists->pdata[input->lists->len - 1];
}

static bool read_choice(const Record *settings, const char *key, const char *const *names,
			int *value, GError **error)
{
	const char *text = record_text(settings, key);

	return !text || text_choose(names, text, value, error) || fail_prefix(error, "%s: ", key);
}

static bool read_switch(const Record *settings, const char *key, bool *value, GError **error)
{
	static const char *const names[] = { "no", "yes", "false", "true", "0", "1", NULL };
	int index = 0;
	bool ok = read_choice(settings, key, names, &index, error);

	*value = index % 2;
	return ok;
}

static bool read_mode(const Record *settings, SearchRequest *request, GError **error)
{
	bool phrase, exact, fuzzy;

	if (!read_switch(settings, "phrase", &phrase, error) ||
	    !read_switch(settings, "exact", &exact, error) ||
	    !read_switch(settings, "fuzzy", &fuzzy, error))
		return false;
	request->mode = fuzzy ? MATCH_FUZZY : exact ? MATCH_EXACT : MATCH_PHRASE;
	return phrase + exact + fuzzy <= 1 ||
	       fail(error, EX_CONFIG, "set only one of phrase, exact and fuzzy");
}

static bool read_window(const Record *settings, Window *window, GError **error)
{
	const char *since = record_text(settings, "since"), *until = record_text(settings, "until");

	if (since && !window_set_since(window, since, error))
		return fail_prefix(error, "since: ");
	return !until || window_set_until(window, until, error) || fail_prefix(error, "until: ");
}

static bool read_search_options(const Record *settings, SearchRequest *request, GError **error)
{
	int scope = IN_ALL;

	if (!read_switch(settings, "any", &request->any, error) ||
	    !read_switch(settings, "literal", &request->literal, error) ||
	    !read_switch(settings, "unfiled", &request->unfiled, error) ||
	    !read_choice(settings, "in", search_scope_names, &scope, error))
		return false;
	request->scope = scope;
	return read_mode(settings, request, error) &&
	       read_window(settings, &request->window, error);
}

static bool read_selection(const Record *settings, Selection *selection, GError **error)
{
	const char *text = record_text(settings, "limit");
	int order = selection->order;
	guint64 limit = 0;

	if (text && !g_ascii_string_to_unsigned(text, 10, 1, G_MAXSSIZE, &limit, NULL))
		return fail(error, EX_CONFIG, "limit: \"%s\" is not a whole number, 1 or more",
			    text);
	if (!read_choice(settings, "sort", order_names, &order, error))
		return false;
	selection->order = order;
	selection->limit = limit;
	return true;
}

bool collection_input_open(FlowInput *input, GError **error)
{
	const Record *settings = input->port->settings;
	SearchRequest request = { input->port->place,
				  .window = WINDOW_ALL,
				  .texts = read_list(input, "query"),
				  .expressions = read_list(input, "expression"),
				  .excluded = read_list(input, "not"),
				  .entities = read_list(input, "entity"),
				  .material_types = read_list(input, "material-type"),
				  .conditions = read_list(input, "where"),
				  .min_match = record_text(settings, "min-match"),
				  .statuses = record_text(settings, "status"),
				  .event = record_text(settings, "event") };

	if (!store_check_name(request.collection, error) ||
	    !read_search_options(settings, &request, error))
		return fail_as(error, EX_CONFIG);
	input->search = search_new(input->store, &request, error);
	if (!input->search)
		return error && error_is(*error, EX_USAGE) ? fail_as(error, EX_CONFIG) : false;
	input->selection =
		(Selection){ request.collection, input->search->query,
			     request.mode == MATCH_FUZZY ? ORDER_RELEVANCE : ORDER_NEWEST,
			     .only_field = "id" };
	return read_selection(settings, &input->selection, error) || fail_as(error, EX_CONFIG);
}

static bool add_id(Record *record, void *data, GError **error)
{
	Splitter *splitter = data;
	g_autoptr(GError) cause = NULL;

	return splitter_add_id(splitter, record_text_or_empty(record, "id"), &cause) || !cause ||
	       fail_with(error, &cause);
}

bool collection_input_split(FlowInput *input, Splitter *splitter, GError **error)
{
	Selection selection = input->selection;
	size_t limit = splitter->options->limit;
	g_autofree char *mark = store_change_mark(input->store, selection.collection, error);

	if (!mark)
		return false;
	if (!*mark) {
		error_set(error, EX_NOINPUT, "[input] there is no collection \"%s\"",
			  selection.collection);
		return fail_hint(error, "check GAOKU_HOME, or load some with store put");
	}
	if (limit && (!selection.limit || limit < selection.limit))
		selection.limit = limit;
	if (!selection.limit && selection.order != ORDER_RELEVANCE)
		return split_sorted_locally(input->store, selection, splitter, error);
	return store_each(input->store, &selection, add_id, splitter, error);
}

GPtrArray *collection_input_get(FlowInput *input, const GPtrArray *ids, GError **error)
{
	g_autoptr(GPtrArray) records = store_get(input->store, input->port->place,
						 (const char **)ids->pdata, ids->len, error);

	for (size_t i = 0; records && i < records->len; i++)
		if (records->pdata[i] &&
		    !event_names_fill(input->search->events, records->pdata[i], error))
			return NULL;
	return g_steal_pointer(&records);
}
