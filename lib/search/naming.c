/*
 * Builds the query for the articles that name a person, a place or an organisation.
 *
 * The index has each name as it is written. Aliases and the black list are applied here, by
 * choosing which spellings and types to ask for, so a change to them takes effect at once.
 */
#include "gaoku/search/naming.h"
#include "build.h"
#include "gaoku/nlp/aliases.h"
#include "gaoku/store/name_terms.h"

/* Returns true if a spelling that was tagged with a type counts as one of the wanted types. */
static bool counts_as(const Lexicon *lexicon, const char *spelling, EntityType type,
		      unsigned wanted)
{
	g_autofree char *tidy = name_tidy((TextSpan){ spelling, strchr(spelling, '\0') }, type);
	const char *name = tidy ?: spelling;

	return name_resolve(lexicon, name, strlen(name), TYPE_BIT(type)).types & wanted;
}

static bool has_key(TextSpan name, const char *key)
{
	g_autofree char *spelling = g_strndup(name.start, name.end - name.start);
	g_autofree char *found = match_key(spelling);

	return strcmp(found, key) == 0;
}

/*
 * Looks for a spelling in the article itself, which is tagged first if need be. `wanted` is a digit
 * with a bit for each type, and then the spelling's match_key().
 */
static bool names_spelling(const Record *article, const char *wanted, void *data)
{
	const Search *search = data;
	g_autoptr(Record) tagged = entities_fit_text(article) ? NULL : record_copy(article);

	if (tagged) {
		g_auto(Entities) entities = { 0 };

		entities_find(search->tagger, &article, 1, &entities);
		entities_write(tagged, &entities);
	}

	g_auto(ArticleNames) names =
		article_names_find(search->analyzer->lexicon, tagged ?: article);

	EACH(WrittenName, name, names.list)
		if ((*wanted - '0') & TYPE_BIT(name->type) &&
		    search_looks_in(search, text_field_names[name->field]) &&
		    (has_key(name->span, wanted + 1) || has_key(name->meaning, wanted + 1)))
			return true;
	return false;
}

/* Returns a query that reads the articles which contain a spelling, to see if it is a name there.
 */
static Query *query_reading(Search *search, const char *spelling, unsigned tagged_types)
{
	g_autofree char *key = match_key(spelling);
	g_autofree char *wanted = g_strdup_printf("%u%s", tagged_types, key);
	Query *in_text = query_some_of(1);

	for (TextField field = 0; field < TEXT_FIELDS; field++)
		if (search_looks_in(search, text_field_names[field]))
			query_add(in_text, query_text(text_field_names[field], spelling));
	return query_add(query_add(query_all_of(), in_text),
			 query_test(names_spelling, wanted, search));
}

/*
 * Adds the conditions for one spelling. The index cannot answer for an article without entities,
 * and it may not have caught up with a white word, so those cases also read the candidates.
 */
static void add_spelling(Query *any, Search *search, const char *spelling, unsigned types)
{
	const Lexicon *lexicon = search->analyzer->lexicon;
	bool is_white = lexicon_find(lexicon, spelling, strlen(spelling)).white_types & NAME_TYPES;
	unsigned tagged_types = 0;

	for (EntityType type = 0; type <= ENTITY_ORG; type++) {
		if (!counts_as(lexicon, spelling, type, types))
			continue;
		tagged_types |= TYPE_BIT(type);
		for (TextField field = 0; field < TEXT_FIELDS; field++) {
			g_autofree char *term = name_search_term(type, field, spelling);

			if (!search->is_of_given_records &&
			    search_looks_in(search, text_field_names[field]))
				query_add(any, query_equals(ENTITY_NAMES, term));
		}
	}
	if (!tagged_types)
		return;

	Query *read = query_all_of();

	if (!is_white && !search->is_of_given_records)
		query_add(read, query_equals(ENTITY_NAMES, UNTAGGED));
	query_add(any, query_add(read, query_reading(search, spelling, tagged_types)));
}

bool search_is_blacklisted(const Search *search, const char *name)
{
	for (EntityType type = 0; type <= ENTITY_ORG; type++)
		if (counts_as(search->analyzer->lexicon, name, type, NAME_TYPES))
			return false;
	return true;
}

Query *search_naming(Search *search, const char *name, unsigned types)
{
	g_autoptr(GPtrArray) spellings = alias_group(search->analyzer->lexicon, name);
	Query *any = query_some_of(1);

	any->value = g_strdup(name);
	if (search_is_blacklisted(search, name))
		return any;
	for (size_t i = 0; i < spellings->len; i++)
		add_spelling(any, search, spellings->pdata[i], types);
	return any;
}

void search_mark_name(Search *search, const char *name)
{
	g_autoptr(GPtrArray) spellings = alias_group(search->analyzer->lexicon, name);

	/* Captions have no entities, so with --in media the article's own text has the name. */
	for (size_t i = 0; search->scope != IN_MEDIA && i < spellings->len; i++)
		search_add_mark(search, spellings->pdata[i]);
}

static bool has_short_form(const Record *article, const char *key, void *full_key)
{
	g_auto(ArticleNames) names = article_names_read(article);

	EACH(WrittenName, name, names.list)
		if (has_key(name->span, key) && !has_key(name->meaning, key) &&
		    (!full_key || has_key(name->meaning, full_key)))
			return true;
	return false;
}

bool search_finds_short_form(Store *store, const char *name, const char *short_form, bool *is_found,
			     GError **error)
{
	g_autofree char *key = match_key(short_form), *full_key = name ? match_key(name) : NULL;
	g_autoptr(Query) query = query_add(query_all_of(), query_text(NULL, short_form));

	if (name)
		query_add(query, query_text(NULL, name));
	query_add(query, query_test(has_short_form, key, full_key));

	g_autoptr(GPtrArray) found = store_select(
		store, &(Selection){ ARTICLES, query, .order = ORDER_ANY, .limit = 1 }, error);

	*is_found = found && found->len;
	return found;
}
