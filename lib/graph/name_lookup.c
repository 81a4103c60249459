/* Resolves a name that the user typed to vertices, or suggests similar names. */
#include "gaoku/core/near_names.h"
#include "gaoku/core/text.h"
#include "gaoku/nlp/aliases.h"
#include "gaoku/nlp/article_names.h"
#include "reader.h"

/* A short form is looked for in this many of the newest articles that have its text. */
enum { MAX_SHORT_FORM_ARTICLES = 50 };

/*
 * Appends a vertex to `found` unless it has been taken down or deleted. An entity remains as long
 * as one of its articles does.
 */
static bool add_if_live(GraphReader *reader, Vertex vertex, GArray *found, GError **error)
{
	g_autoptr(GArray) one = g_array_append_val(vertices_new(), vertex);
	Links links = vertex_links(&reader->index, vertex);

	if (!reader_keep_live(reader, one, error))
		return false;
	if (one->len && !reader_is_article(reader, vertex) && links.at < links.end)
		for (g_array_set_size(one, 0); !one->len && links.at < links.end; links.at++)
			if (!reader_keep_live(reader, g_array_append_vals(one, &links.at->to, 1),
					      error))
				return false;
	if (one->len)
		g_array_append_val(found, vertex);
	return true;
}

static bool find_spelled(GraphReader *reader, const char *name, TypeSet types, GArray *found,
			 GError **error)
{
	Vertex first;
	size_t count = graph_index_find_entities(&reader->index, name, &first);

	for (Vertex entity = first; entity < first + count; entity++)
		if (reader_is_wanted(reader, entity, types) &&
		    !add_if_live(reader, entity, found, error))
			return false;
	return true;
}

static bool is_black(const GraphReader *reader, const char *name)
{
	return lexicon_find(reader->analyzer->lexicon, name, strlen(name)).black;
}

/* Finds the entities of a name or an alias, which may be typed with any dot or hyphen. */
static bool find_entities(GraphReader *reader, const char *name, TypeSet types, GArray *found,
			  GError **error)
{
	TextSpan span = { name, strchr(name, '\0') };
	g_autofree char *person = name_tidy(span, ENTITY_PERSON);
	g_autofree char *other = name_tidy(span, ENTITY_ORG);
	const char *spellings[] = { alias_main_name(reader->analyzer->lexicon, name, strlen(name)),
				    name, person, other };

	if (is_black(reader, name))
		return true;
	for (size_t i = 0; i < G_N_ELEMENTS(spellings) && !found->len; i++)
		if (spellings[i] && !find_spelled(reader, spellings[i], types, found, error))
			return false;
	return true;
}

/*
 * Finds the name that the articles shorten to `text`, as they do 凯文·沃什 to 沃什. It finds
 * nothing if they mean several.
 */
static bool find_by_short_form(GraphReader *reader, const char *text, TypeSet types, GArray *found,
			       GError **error)
{
	g_autoptr(Query) query = query_add(query_all_of(), query_text(NULL, text));
	Selection selection = {
		ARTICLES, query_add(query, query_equals("status", status_names[STATUS_ENABLE])),
		ORDER_NEWEST, .limit = MAX_SHORT_FORM_ARTICLES
	};
	g_autoptr(GPtrArray) articles = store_select(reader->store, &selection, error);
	g_autofree char *full = NULL;

	for (size_t i = 0; articles && i < articles->len; i++) {
		g_auto(ArticleNames) names =
			article_names_find(reader->analyzer->lexicon, articles->pdata[i]);

		EACH(WrittenName, name, names.list) {
			g_autofree char *written =
				g_strndup(name->span.start, name->span.end - name->span.start);
			g_autofree char *meant = g_strndup(name->meaning.start,
							   name->meaning.end - name->meaning.start);

			if (!alias_is_same(written, text) || alias_is_same(meant, text))
				continue;
			if (full && !alias_is_same(full, meant))
				return true;
			full = full ?: g_steal_pointer(&meant);
		}
	}
	return articles && (!full || find_entities(reader, full, types, found, error));
}

/* Finds an entity by id, or by title an article that is not stored. This scans every vertex. */
static bool find_by_scan(GraphReader *reader, const char *text, GArray *found, GError **error)
{
	const GraphIndex *index = &reader->index;

	for (Vertex vertex = 0; vertex < index->vertices; vertex++) {
		const char *prefix = graph_id_prefixes[vertex_type(index, vertex)];
		g_autofree char *id =
			g_str_has_prefix(text, prefix) ? vertex_id(index, vertex) : NULL;
		const char *key = id ?: vertex_stored_id(index, vertex);

		if (reader_is_article(reader, vertex))
			key = index->entries[vertex].stored ? "" : vertex_name(index, vertex);
		if (*key && strcmp(key, text) == 0 && !add_if_live(reader, vertex, found, error))
			return false;
	}
	return true;
}

/* Finds the stored articles that have a title. */
static bool find_by_title(GraphReader *reader, const char *title, GArray *found, GError **error)
{
	/* The text index narrows the search, since a store has no index of whole titles. */
	g_autoptr(Query) query = query_add(query_all_of(), query_text("title", title));
	Selection selection = { ARTICLES, query_add(query, query_equals("title", title)), ORDER_ID,
				.only_field = "id" };
	g_autoptr(GPtrArray) articles = store_select(reader->store, &selection, error);

	for (size_t i = 0; articles && i < articles->len; i++) {
		const char *id = record_text_or_empty(articles->pdata[i], "id");
		Vertex article;

		if (graph_index_find_article(&reader->index, id, &article) &&
		    reader->index.entries[article].stored &&
		    !add_if_live(reader, article, found, error))
			return false;
	}
	return articles;
}

/*
 * Returns a new copy of a name without its TYPE: prefix or title brackets 《》, and sets *types to
 * the vertex types that those imply.
 */
static char *bare_name(const char *text, TypeSet *types)
{
	const char *colon = strchrnul(text, ':');
	g_autofree char *head = g_strndup(text, colon - text);
	int type = *colon ? text_choice(word_type_names, head) : -1;
	const char *name = type < 0 ? text : colon + 1;

	*types = type < 0 ? 0 : TYPE_BIT(type);
	if (!g_str_has_prefix(name, "《") || !g_str_has_suffix(name, "》"))
		return text_trimmed(name);
	*types = *types ?: TYPE_BIT(TYPE_LITERARY);
	return g_strndup(name + strlen("《"), strlen(name) - strlen("《》"));
}

typedef struct {
	GraphReader *reader;
	GArray *live;
} Suggestions;

static bool take_if_live(const NearName *near, bool *taken, void *data, GError **error)
{
	const Suggestions *found = data;
	size_t count = found->live->len;
	bool ok = add_if_live(found->reader, GPOINTER_TO_SIZE(near->item), found->live, error);

	*taken = found->live->len > count;
	return ok;
}

static bool fail_unknown(GraphReader *reader, const char *text, const char *name, GError **error)
{
	g_autoptr(NearNames) near = near_names_new(name);
	g_autoptr(GArray) live = vertices_new();
	g_autoptr(GString) list = g_string_new(NULL);

	for (Vertex entity = reader->index.articles; entity < reader->index.vertices; entity++)
		near_names_add(near, vertex_name(&reader->index, entity),
			       reader_degree(reader, entity), GSIZE_TO_POINTER(entity));
	if (!near_names_offer(near, take_if_live, &(Suggestions){ reader, live }, error))
		return false;
	for (size_t i = 0; i < live->len; i++) {
		Vertex entity = vertex_at(live, i);

		g_string_append_printf(list, "%s%s (%s)", i ? ", " : "",
				       vertex_name(&reader->index, entity),
				       reader_type_name(reader, entity));
	}
	error_set(error, EX_NOINPUT, "nothing in the graph is called \"%s\"", text);
	return live->len && fail_hint(error, "did you mean %s?", list->str);
}

GArray *reader_find(GraphReader *reader, const char *name, GError **error)
{
	g_autoptr(GArray) found = vertices_new();
	g_autofree char *text = text_trimmed(name);
	TypeSet types;
	g_autofree char *bare = bare_name(text, &types);
	Vertex article;

	if (!find_entities(reader, text, 0, found, error))
		return NULL;
	if (!found->len && !find_entities(reader, bare, types, found, error))
		return NULL;
	if (!found->len && graph_index_find_article(&reader->index, text, &article) &&
	    !add_if_live(reader, article, found, error))
		return NULL;
	if (!found->len && !find_by_scan(reader, text, found, error))
		return NULL;
	if (!found->len && *text && !find_by_title(reader, text, found, error))
		return NULL;
	if (!found->len && *bare && !is_black(reader, bare) &&
	    !find_by_short_form(reader, bare, types, found, error))
		return NULL;
	if (!found->len && !fail_unknown(reader, text, bare, error))
		return NULL;
	return reader_load_details(reader, found, error) ? g_steal_pointer(&found) : NULL;
}
