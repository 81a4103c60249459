/* Finds where a search matches in an article's text, and tags articles that have no entities. */
#include "gaoku/core/compare.h"
#include "gaoku/search/search.h"

bool search_looks_in(const Search *search, const char *field)
{
	return search->scope == IN_ALL || search->scope == IN_MEDIA ||
	       (search->scope == IN_CONTENT) == (strcmp(field, "content") == 0);
}

static int leftmost_longest(const void *a, const void *b)
{
	const Match *left = a, *right = b;

	return COMPARE(left->start, right->start) ?: COMPARE(right->end, left->end);
}

static GArray *without_overlaps(GArray *matches)
{
	Match *all = (Match *)matches->data;
	size_t kept = 0;

	g_array_sort(matches, leftmost_longest);
	for (size_t i = 0; i < matches->len; i++)
		if (!kept || all[kept - 1].end <= all[i].start)
			all[kept++] = all[i];
	return g_array_set_size(matches, kept);
}

/* Finds the highlighted texts in a record's field. */
static GArray *find_matches(const Search *search, const Record *record, const char *field)
{
	const Analyzer *analyzer = search->mode == MATCH_EXACT ? search->analyzer : NULL;
	GArray *matches = g_array_new(false, false, sizeof(Match));
	g_auto(MatchText) usual = { 0 };
	g_auto(MatchText) literal = { 0 };

	for (size_t i = 0; i < search->marks->len; i++) {
		const Query *mark = search->marks->pdata[i];
		MatchText *text = mark->literal ? &literal : &usual;
		size_t length = mark->wanted.count;

		if (!text->source)
			match_text_read(text, record, field, mark->literal, analyzer);
		for (size_t at = 0; match_text_find(text, &mark->wanted, analyzer, &at);
		     at += length) {
			Match match = { match_text_start(text, at),
					match_text_end(text, at + length - 1), i };

			g_array_append_val(matches, match);
		}
	}
	return without_overlaps(matches);
}

GArray *search_matches(const Search *search, const Record *article, const char *field)
{
	bool is_searched = search->scope != IN_MEDIA && search_looks_in(search, field);

	return find_matches(search, is_searched ? article : NULL, field);
}

GArray *search_matches_in(const Search *search, const char *text)
{
	g_autoptr(Record) caption = record_new();

	record_set_text(caption, "text", text);

	const char *copy = record_text(caption, "text");
	GArray *matches = find_matches(search, caption, "text");

	EACH(Match, match, matches)
		*match = (Match){ text + (match->start - copy), text + (match->end - copy),
				  match->mark };
	return matches;
}

static bool names_entity(const char *text, const GArray *entities, const char *key)
{
	Word name = { .text = text };

	EACH(Entity, entity, entities) {
		if (!word_move(&name, entity->start, entity->end))
			continue;

		g_autofree char *spelling = g_strndup(name.text, name.size);
		g_autofree char *found = match_key(spelling);

		if (strcmp(found, key) == 0)
			return true;
	}
	return false;
}

bool search_finds_entity(const Record *article, const char *name, void *data)
{
	const Search *search = data;
	g_autofree char *key = match_key(name);
	g_auto(Entities) entities = { 0 };

	entities_find(search->tagger, &article, 1, &entities);
	for (TextField field = 0; field < TEXT_FIELDS; field++)
		if (search_looks_in(search, text_field_names[field]) &&
		    names_entity(record_text_or_empty(article, text_field_names[field]),
				 entities.in[field], key))
			return true;
	return false;
}
