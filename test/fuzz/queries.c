/* What people search for, and their --query, --where, --min-match and --status, put to a small
 * store. */
#include "fuzz.h"
#include "gaoku/core/config.h"
#include "gaoku/search/search.h"

static bool write_article(Record **record, G_GNUC_UNUSED size_t index, G_GNUC_UNUSED void *data,
			  GError **error)
{
	Json article = JSON("{\"id\":\"1\",\"title\":\"记者走访北京 AI\",\"status\":\"ENABLE\","
			    "\"content\":\"大会今天开幕。\",\"a\":[{\"b\":1},{\"b\":\"二\"}]}");

	return (*record = record_from_json(article, error));
}

static Store *store_new(void)
{
	const char *id = "1";
	Store *store = config_load(NULL) ? store_open(NULL) : NULL;

	g_assert_true(store &&
		      store_edit(store, &(Edits){ ARTICLES, &id, 1, .edit = write_article }, NULL));
	return store;
}

/* A request is refused as the user's mistake, or else the store can answer it. */
static void ask(const SearchRequest *request)
{
	static Store *store;
	g_autoptr(GError) error = NULL;

	store = store ?: store_new();

	g_autoptr(Search) search = search_new(store, request, &error);

	if (!search) {
		g_assert_error(error, GAOKU_ERROR, EX_USAGE);
		return;
	}

	g_autoptr(GPtrArray) hits =
		store_select(store, &(Selection){ ARTICLES, .query = search->query }, &error);

	g_assert_no_error(error);
	for (size_t i = 0; i < hits->len; i++)
		search_add_passages(search, hits->pdata[i]);
}

static void fuzz(Sample sample)
{
	char *list[] = { (char *)sample.text, NULL }, *fixed[] = { "记者北京", NULL };

	ask(&(SearchRequest){
		.texts = list, .mode = sample.size % 3, .scope = IN_ALL, .window = WINDOW_ALL });
	ask(&(SearchRequest){ .expressions = list,
			      .mode = sample.size % 3,
			      .scope = IN_ALL,
			      .window = WINDOW_ALL });
	ask(&(SearchRequest){ .conditions = list, .scope = IN_ALL, .window = WINDOW_ALL });
	ask(&(SearchRequest){ .statuses = sample.text, .scope = IN_ALL, .window = WINDOW_ALL });
	ask(&(SearchRequest){ .texts = fixed,
			      .mode = MATCH_FUZZY,
			      .min_match = sample.text,
			      .scope = IN_ALL,
			      .window = WINDOW_ALL });
}
