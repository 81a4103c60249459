/* Suggests the names in the archive that are near the terms of a search that found nothing. */
#include "gaoku/core/near_names.h"
#include "gaoku/search/advice.h"
#include "gaoku/store/schema.h"
#include "gaoku/store/wordlib.h"
#include "name_counts.h"

enum { MAX_CHECKED_TERMS = 8 };

/* A term may be any word, so a name must share more than this part of its characters with it. */
#define MIN_SIMILARITY 0.5

/* Something that a search looks for. */
typedef struct {
	char *text;	  /* Its match_key(). */
	Query *as_entity; /* The conditions that look for it as an entity, if there are any. */
} Term;

static void term_clear(void *data)
{
	Term *term = data;

	g_free(term->text);
	query_free(term->as_entity);
}

/* Returns the term with a text, which is added if there is room. */
static Term *term_for(GArray *terms, const char *text)
{
	EACH(Term, term, terms)
		if (strcmp(term->text, text) == 0)
			return term;
	if (!*text || terms->len == MAX_CHECKED_TERMS)
		return NULL;
	g_array_append_vals(terms, &(Term){ g_strdup(text), query_some_of(1) }, 1);
	return &g_array_index(terms, Term, terms->len - 1);
}

static void add_terms(GArray *terms, const Query *query)
{
	if (query->kind == QUERY_SOME_OF && query->value) {
		g_autofree char *key = match_key(query->value);
		Term *entity = term_for(terms, key);

		if (entity)
			query_add(entity->as_entity, query_ref(query));
		return;
	}
	if (query->kind == QUERY_TEXT && !query_is_of_media(query))
		term_for(terms, query->value);
	for (size_t i = 0; query->kind != QUERY_NOT && i < query->children->len; i++)
		add_terms(terms, query->children->pdata[i]);
}

/* Returns the terms of a search, or only its plain arguments if they were cut into words. */
static GArray *terms_of(const SearchRequest *request, const Search *search)
{
	GArray *terms = g_array_new(false, false, sizeof(Term));

	g_array_set_clear_func(terms, term_clear);
	if (request->mode != MATCH_FUZZY && !request->like) {
		add_terms(terms, search->query);
		return terms;
	}
	for (char **text = request->texts; text && *text; text++) {
		g_autofree char *key = match_key(*text);

		term_for(terms, key);
	}
	return terms;
}

typedef struct {
	Store *store;
	Query *enabled;
	Counts names; /* The entities of enabled articles, which are read when first needed. */
	GString *hints;
} Suggester;

typedef struct {
	const char *typed;
	GString *list;
} Suggestions;

static char *name_of(const CountGroup *group)
{
	return json_text((Json){ group->key, strlen(group->key) });
}

static bool take_name(const NearName *near, bool *taken, void *data, G_GNUC_UNUSED GError **error)
{
	const Suggestions *found = data;
	g_autofree char *name = name_of(near->item);
	g_autofree char *key = match_key(name);
	bool is_completion = strstr(key, found->typed);

	*taken = (near->similarity > MIN_SIMILARITY || is_completion) &&
		 strcmp(key, found->typed) != 0;
	if (*taken)
		g_string_append_printf(found->list, "%s%s", found->list->len ? ", " : "", name);
	return true;
}

static bool count_enabled(Counts *counts, void *data, GError **error)
{
	const Suggester *suggester = data;

	return store_count_by(suggester->store, ARTICLES, suggester->enabled, counts, error);
}

static bool read_names(Suggester *suggester, GError **error)
{
	g_autoptr(Analyzer) analyzer = wordlib_analyzer(suggester->store, error);

	if (!analyzer)
		return false;

	NameCounting counting = { 0, analyzer->lexicon, 0, SIZE_MAX, count_enabled, suggester };

	return name_counts_read(&suggester->names, &counting, error);
}

static bool suggest(Suggester *suggester, const char *typed, GError **error)
{
	Counts *names = &suggester->names;

	if (!names->total && !read_names(suggester, error))
		return false;
	if (!names->groups)
		return true;

	g_autoptr(NearNames) near = near_names_new(typed);
	g_autoptr(GString) list = g_string_new(NULL);

	EACH_ENTRY(key, group, names->groups) {
		g_autofree char *name = name_of(group);

		if (name)
			near_names_add(near, name, ((CountGroup *)group)->count, group);
	}
	near_names_offer(near, take_name, &(Suggestions){ typed, list }, NULL);
	if (list->len)
		g_string_append_printf(suggester->hints, "\nhint: for \"%s\", did you mean %s?",
				       typed, list->str);
	return true;
}

static bool suggest_if_unknown(Suggester *suggester, const Term *term, GError **error)
{
	g_autoptr(Query) query = query_add(query_all_of(), query_ref(suggester->enabled));
	size_t count;

	query_add(query, term->as_entity->children->len ? query_ref(term->as_entity)
							: query_text(NULL, term->text));
	return store_count(suggester->store, ARTICLES, query, &count, error) &&
	       (count || suggest(suggester, term->text, error));
}

/* Joins the terms in Latin letters, which may be the syllables of one name, such as wang yi. */
static bool suggest_for_syllables(Suggester *suggester, const GArray *terms, GError **error)
{
	g_autoptr(GString) joined = g_string_new(NULL);
	size_t count = 0;

	EACH(Term, term, terms)
		if (g_unichar_get_script(g_utf8_get_char(term->text)) == G_UNICODE_SCRIPT_LATIN)
			g_string_append_printf(joined, "%s%s", count++ ? " " : "", term->text);
	return count < 2 || suggest(suggester, joined->str, error);
}

bool search_suggest_names(GString *hints, Store *store, const SearchRequest *request,
			  const Search *search, GError **error)
{
	g_autoptr(GArray) terms = terms_of(request, search);
	g_autoptr(Query) enabled = query_status(NULL, error);
	Suggester suggester = {
		store, enabled, { { { .field = COUNTED_NAMES } }, .dimensions = 1 }, hints
	};
	size_t size_before = hints->len;
	bool ok = suggest_for_syllables(&suggester, terms, error);
	bool is_explained = hints->len > size_before;

	for (size_t i = 0; ok && !is_explained && i < terms->len; i++)
		ok = suggest_if_unknown(&suggester, &g_array_index(terms, Term, i), error);
	counts_clear(&suggester.names);
	return ok;
}
