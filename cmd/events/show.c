/* events show. */
#include "verbs.h"

/* What is told of each article. */
static const char *const brief[] = {
	"id", "publishTime", "title", "materialType", "materialAdditionalType", "archiveStatus",
};

typedef struct {
	GString *json, *lines; /* the articles, for a program and for a person */
	size_t count, supplement;
} Contents;

static bool list_article(Record *article, void *data, G_GNUC_UNUSED GError **error)
{
	Contents *contents = data;
	g_autoptr(Record) item = record_new();
	bool supplements = record_is(article, "materialAdditionalType", "SUPPLEMENT");
	g_autofree char *title = g_strdup(record_text_or_empty(article, "title"));

	for (size_t i = 0; i < G_N_ELEMENTS(brief); i++)
		record_copy_field(item, article, brief[i]);
	record_append(g_string_append(contents->json, contents->count++ ? "," : ""), item);
	contents->supplement += supplements;
	g_string_append_printf(contents->lines, "  %-10.10s  %-6s  %s  %s%s\n",
			       record_text_or_empty(article, "publishTime"),
			       record_text_or_empty(article, "archiveStatus"),
			       record_text(article, "id"), g_strdelimit(title, "\n", ' '),
			       supplements ? "  (supplement)" : "");
	return true;
}

static GString *json_list(const GPtrArray *texts)
{
	GString *json = g_string_new("[");

	for (size_t i = 0; i < texts->len; i++)
		json_quote(g_string_append(json, i ? "," : ""), texts->pdata[i],
			   strlen(texts->pdata[i]));
	return g_string_append_c(json, ']');
}

static bool print_for_person(Cli *cli, const Record *event, const GPtrArray *merged,
			     const Contents *contents, GError **error)
{
	g_autoptr(GString) text = g_string_new(NULL);

	g_string_printf(
		text, "%s  %s\n%s, %s, %zu article%s", record_text(event, "id"),
		record_text_or_empty(event, "eventName"), record_text_or_empty(event, "eventTime"),
		record_text(event, "status") ?: "ENABLE", contents->count, plural(contents->count));
	for (size_t i = 0; i < merged->len; i++)
		g_string_append_printf(text, "%s %s", i ? "" : ", merged from",
				       (char *)merged->pdata[i]);
	g_string_append_printf(text, "\n%s", contents->lines->str);
	return cli_print_plain(cli, text->str, text->len, error);
}

static bool show_event(Cli *cli, Store *store, EventNames *names, Record *event, GError **error)
{
	g_autoptr(GString) json = g_string_new("["), lines = g_string_new(NULL);
	Contents contents = { json, lines, 0, 0 };
	const GPtrArray *merged = event_names_merged(names, record_text(event, "id"), error);
	g_autoptr(Query) query = merged ? event_articles(names, event, error) : NULL;

	if (!query || !store_each(store, &(Selection){ ARTICLES, query, .order = ORDER_OLDEST },
				  list_article, &contents, error))
		return false;
	if (cli_is_for_person(cli))
		return print_for_person(cli, event, merged, &contents, error);
	record_take_bytes(event, "mergedFrom", json_list(merged));
	record_set_int(event, ARTICLE_COUNT, contents.count);
	record_set_int(event, "normal", contents.count - contents.supplement);
	record_set_int(event, "supplement", contents.supplement);
	record_take_bytes(event, "articles", g_string_append_c(g_steal_pointer(&json), ']'));
	return cli_emit(event, cli, error);
}

static bool show(Cli *cli, GError **error)
{
	g_autoptr(Store) store = store_open(error);
	g_autoptr(EventNames) names = event_names_new(store);

	for (char **id = cli_args(cli); store && *id; id++) {
		g_autoptr(GError) cause = NULL;
		g_autoptr(Record) event = event_find(store, *id, &cause);

		if (error_is(cause, EX_NOINPUT))
			cli_report(cli, cause);
		else if (!event)
			return fail_with(error, &cause);
		else if (!show_event(cli, store, names, event, error))
			return false;
	}
	return store;
}

const Command show_verb = {
	.name = "show",
	.args = "ID...",
	.doc = "Print events with their articles, oldest first. A merged event shows its "
	       "successor.",
	.uses = CLI_WRITES | CLI_TEXTS,
	.columns = "id,eventTime," ARTICLE_COUNT ",normal,supplement,eventName",
	.run = show,
};
