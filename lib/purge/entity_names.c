/*
 * Removes the names of people, places, organisations and works that only the purged articles
 * mention. Names are too short to search for everywhere, so they are removed only from data derived
 * from the articles, such as hot word lists and reports.
 */
#include "gaoku/core/text.h"
#include "gaoku/nlp/annotator.h"
#include "gaoku/store/wordlib.h"
#include "purge_private.h"

#define MARKER "…"

static char *folded_text(Json value)
{
	g_autofree char *text = json_text(value);

	return text_fold(text ?: "");
}

/* Returns an article's entities and the titles that it cites in 《》, as new folded strings. */
static GPtrArray *names_in(const Record *article)
{
	g_autoptr(GArray) entities = record_values(article, "entities.text");
	GPtrArray *names = g_ptr_array_new_with_free_func(g_free);

	EACH(Json, entity, entities)
		g_ptr_array_add(names, folded_text(*entity));
	for (const char *const *field = text_field_names; *field; field++) {
		const char *start = record_text_or_empty(article, *field), *end;

		for (; (start = strstr(start, "《")) && (end = strstr(start, "》")); start = end) {
			g_autofree char *title = g_strndup(start, end - start);

			g_ptr_array_add(names, text_fold(g_utf8_next_char(title)));
		}
	}
	return names;
}

/*
 * Collects a purged article's names. An earlier version from the journal has no entities, so it is
 * tagged. Names without Chinese characters are left out, since they could also be a tag or a class
 * in an HTML page.
 */
bool collect_names(Purge *purge, const Record *article, bool is_earlier, GError **error)
{
	g_autoptr(Record) tagged = record_copy(article);

	if (is_earlier && !entities_fit_text(article)) {
		purge->analyzer = purge->analyzer ?: wordlib_analyzer(purge->store, error);
		if (!purge->analyzer || !annotate_article(purge->analyzer, tagged, error))
			return false;
	}

	g_autoptr(GPtrArray) names = names_in(article);

	g_ptr_array_extend_and_steal(names, names_in(tagged));
	for (size_t i = 0; i < names->len; i++)
		if (text_has_han(names->pdata[i], strlen(names->pdata[i])))
			g_hash_table_add(purge->names, g_strdup(names->pdata[i]));
	return true;
}

void keep_shared_names(Purge *purge, const Record *article)
{
	if (!g_hash_table_size(purge->names))
		return;

	g_autoptr(GPtrArray) names = names_in(article);

	for (size_t i = 0; i < names->len; i++)
		g_hash_table_remove(purge->names, names->pdata[i]);
}

bool is_purged_name(const Purge *purge, Json value)
{
	g_autofree char *name = folded_text(value);

	return g_hash_table_contains(purge->names, name);
}

bool remove_names_from_words(const Purge *purge, Record *analysis)
{
	g_autoptr(GString) kept = g_string_new("[");
	bool has_name = false;

	for (JsonIter it = json_iter(record_get(analysis, "words")); json_next(&it);) {
		if (is_purged_name(purge, json_member(it.value, "word")))
			has_name = true;
		else
			g_string_append_len(json_next_item(kept), it.value.bytes, it.value.size);
	}
	if (has_name)
		record_take_bytes(analysis, "words",
				  g_string_append_c(g_steal_pointer(&kept), ']'));
	return has_name;
}

static const char *end_of_word(const char *p, const char *end)
{
	while (p < end && (g_unichar_isalnum(g_utf8_get_char(p)) || g_utf8_get_char(p) == U'·'))
		p = g_utf8_next_char(p);
	return p;
}

GString *redact_names(const Purge *purge, const char *text, size_t size)
{
	if (!g_hash_table_size(purge->names) || !g_utf8_validate_len(text, size, NULL))
		return NULL;

	g_autoptr(GString) out = g_string_sized_new(size);
	g_autoptr(GString) word = g_string_new(NULL);
	bool has_name = false;

	for (const char *p = text, *end = text + size, *next; p < end; p = next) {
		next = MAX(end_of_word(p, end), (const char *)g_utf8_next_char(p));
		text_append_folded(g_string_truncate(word, 0), p, next - p);
		if (g_hash_table_contains(purge->names, word->str)) {
			g_string_append(out, MARKER);
			has_name = true;
		} else {
			g_string_append_len(out, p, next - p);
		}
	}
	return has_name ? g_steal_pointer(&out) : NULL;
}
