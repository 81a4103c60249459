/* Samples the occurrences of a text in the archive, with their entities and neighbouring words. */
#include "evidence.h"
#include "gaoku/nlp/boilerplate.h"
#include "gaoku/store/articles.h"

enum {
	MAX_SAMPLE_ARTICLES = 200,
	/* One article may not outweigh the others by repeating the text. */
	MAX_OCCURRENCES_PER_FIELD = 20,
	/* The context on each side that is segmented, and that tells repeated passages apart. */
	CONTEXT_CHARACTERS = 12,
};

typedef struct {
	const Analyzer *analyzer;
	const char *text;
	size_t size, length, articles;
	GHashTable *passages;
	GArray *found;
} Sampler;

static void describe_side(Neighbour *side, const Sampler *sampler, const Word *word,
			  TextSpan outside)
{
	size_t size = outside.end - outside.start;

	if (word->size >= MAX_NEIGHBOUR_BYTES || !char_is_han(g_utf8_get_char(outside.start)))
		return;
	memcpy(side->text, outside.start, size);
	side->tag = word->tag;
	if (size < word->size &&
	    dictionary_find(sampler->analyzer->dictionary, word->text, word->size, NULL, NULL))
		memcpy(side->crossing, word->text, word->size);
}

static void describe_words(Occurrence *occurrence, const Sampler *sampler, TextSpan context,
			   const char *start)
{
	const char *end = start + sampler->size;
	g_auto(Words) words = { 0 };

	analyzer_segment(sampler->analyzer, context.start, context.end - context.start, NULL,
			 &words);
	occurrence->is_cut = true;
	for (const Word *word = words.at; word < words.at + words.count; word++) {
		const char *word_end = word->text + word->size;

		if (word->text == start && word_end == end)
			occurrence->is_cut = false;
		if (word->text < start && word_end >= start)
			describe_side(&occurrence->sides[LEFT], sampler, word,
				      (TextSpan){ word->text, start });
		if (word->text <= end && word_end > end)
			describe_side(&occurrence->sides[RIGHT], sampler, word,
				      (TextSpan){ end, word_end });
	}
}

static void describe_entities(Occurrence *occurrence, const GArray *entities, size_t start,
			      size_t end)
{
	occurrence->type = TYPE_NONE;
	EACH(Entity, entity, entities) {
		if (entity->start >= end || entity->end <= start)
			continue;
		if (entity->start == start && entity->end == end)
			occurrence->type = (WordType)entity->type;
		else
			occurrence->overlaps_name = true;
		/* The segmenter keeps people and places whole. */
		occurrence->is_cut &= entity->type == ENTITY_ORG;
	}
}

static void sample_field(Sampler *sampler, const char *original, const GArray *entities)
{
	g_autofree char *text = text_fold(original);
	TextSpan whole = { text, text + strlen(text) };
	const char *at = text;

	for (size_t i = 0; i < MAX_OCCURRENCES_PER_FIELD && (at = strstr(at, sampler->text));
	     i++, at += sampler->size) {
		TextSpan context = text_span_widen((TextSpan){ at, at + sampler->size }, whole,
						   CONTEXT_CHARACTERS);
		Occurrence occurrence = { .article = sampler->articles };
		size_t start = text_length(text, at - text);

		if (!g_hash_table_add(sampler->passages,
				      g_strndup(context.start, context.end - context.start)))
			continue;
		describe_words(&occurrence, sampler, context, at);
		describe_entities(&occurrence, entities, start, start + sampler->length);
		g_array_append_val(sampler->found, occurrence);
	}
}

static bool sample_article(Record *article, void *data, G_GNUC_UNUSED GError **error)
{
	Sampler *sampler = data;
	g_auto(Entities) entities = entities_read(article);
	size_t before = sampler->found->len;

	for (TextField field = 0; field < TEXT_FIELDS; field++)
		sample_field(sampler, record_text_or_empty(article, text_field_names[field]),
			     entities.in[field]);
	if (!entities_fit_text(article))
		for (size_t i = before; i < sampler->found->len; i++)
			g_array_index(sampler->found, Occurrence, i).overlaps_name = true;
	sampler->articles++;
	return true;
}

GArray *occurrences_sample(Store *store, const Analyzer *analyzer, const char *text, GError **error)
{
	g_autoptr(GHashTable) passages = string_map_new(NULL);
	g_autoptr(GArray) found = g_array_new(false, false, sizeof(Occurrence));
	g_autoptr(Query) query = query_add(query_all_of(), query_text(NULL, text));
	size_t size = strlen(text);
	Sampler sampler = { analyzer, text, size, text_length(text, size), 0, passages, found };
	Selection newest = { ARTICLES, query, ORDER_NEWEST, .limit = MAX_SAMPLE_ARTICLES };

	query_add(query, query_equals("status", status_names[STATUS_ENABLE]));
	if (!store_each(store, &newest, sample_article, &sampler, error))
		return NULL;
	return g_steal_pointer(&found);
}

size_t occurrences_count_articles(const GArray *occurrences)
{
	const Occurrence *at = (const Occurrence *)occurrences->data;
	size_t count = 0;

	for (size_t i = 0; i < occurrences->len; i++)
		count += i == 0 || at[i].article != at[i - 1].article;
	return count;
}

static gunichar adjacent_character(const Occurrence *occurrence, int side)
{
	const char *text = occurrence->sides[side].text;

	return g_utf8_get_char(side == LEFT && *text ? g_utf8_prev_char(strchr(text, 0)) : text);
}

size_t occurrences_top_neighbour(const GArray *occurrences, int side, const Neighbour **example)
{
	g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
	size_t top = 0;

	EACH(Occurrence, occurrence, occurrences) {
		void *key = GUINT_TO_POINTER(adjacent_character(occurrence, side));
		size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(counts, key)) + 1;

		g_hash_table_insert(counts, key, GSIZE_TO_POINTER(count));
		if (key && count > top) {
			top = count;
			*example = &occurrence->sides[side];
		}
	}
	return top;
}
