/* Finds where a search matches in an article's text, and tags articles that have no entities. */
#include "build.h"
#include "gaoku/core/compare.h"

bool search_looks_in(const Search *search, const char *field)
{
	return search->scope == IN_ALL || search->scope == IN_MEDIA ||
	       (search->scope == IN_CONTENT) == (strcmp(field, "content") == 0);
}

int match_compare(const void *a, const void *b)
{
	const Match *left = a, *right = b;

	return COMPARE(left->start, right->start) ?: COMPARE(right->end, left->end);
}

static GArray *without_overlaps(GArray *matches)
{
	Match *all = (Match *)matches->data;
	size_t kept = 0;

	g_array_sort(matches, match_compare);
	for (size_t i = 0; i < matches->len; i++)
		if (!kept || all[kept - 1].end <= all[i].start)
			all[kept++] = all[i];
	return g_array_set_size(matches, kept);
}

void searched_field_clear(SearchedField *field)
{
	match_text_clear(&field->usual);
	match_text_clear(&field->literal);
}

static bool mark_applies(const Query *mark, const SearchedField *field)
{
	bool is_caption = strcmp(field->name, MEDIA_TEXT) == 0;

	if (mark->field)
		return strcmp(mark->field, field->name) == 0;
	return is_caption == (field->search->scope == IN_MEDIA) &&
	       search_looks_in(field->search, field->name);
}

void searched_field_find(SearchedField *field, const Query *mark, GArray *matches)
{
	MatchText *text = mark->literal ? &field->literal : &field->usual;

	if (!mark_applies(mark, field))
		return;
	if (!text->source || (mark->analyzer && !text->boundaries))
		match_text_read(text, field->record, field->name, mark->literal, mark->analyzer);
	for (size_t at = 0; match_text_find(text, &mark->wanted, mark->analyzer, &at); at++) {
		Match match = { match_text_start(text, at),
				.end = match_text_end(text, at + mark->wanted.count - 1) };

		g_array_append_val(matches, match);
	}
}

GArray *search_matches(const Search *search, const Record *article, const char *field)
{
	g_auto(SearchedField) searched = { search, article, .name = field };
	GArray *matches = g_array_new(false, false, sizeof(Match));

	for (size_t i = 0; i < search->marks->len; i++) {
		const Query *mark = search->marks->pdata[i];
		size_t first = matches->len;

		if (mark->kind == QUERY_TEXT)
			searched_field_find(&searched, mark, matches);
		else
			proximity_find(mark->data, &searched, matches);
		for (size_t found = first; found < matches->len; found++)
			g_array_index(matches, Match, found).mark = i;
	}
	return without_overlaps(matches);
}

GArray *search_matches_in(const Search *search, const char *text)
{
	g_autoptr(Record) caption = record_new();

	record_set_text(caption, MEDIA_TEXT, text);

	const char *copy = record_text(caption, MEDIA_TEXT);
	GArray *matches = search_matches(search, caption, MEDIA_TEXT);

	EACH(Match, match, matches)
		*match = (Match){ text + (match->start - copy), text + (match->end - copy),
				  match->mark };
	return matches;
}
