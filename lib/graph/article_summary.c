/* Summarises an article for the graph: its title, its filing, its names and its terms. */
#include "article_summary.h"
#include "gaoku/article/mentions.h"
#include "gaoku/core/text.h"
#include "gaoku/graph/csv_writer.h"
#include "gaoku/headline/headline.h"
#include "gaoku/store/articles.h"

G_STATIC_ASSERT(ITEM_FILING < 16);

TextTable *text_table_new(void)
{
	TextTable table = { g_string_chunk_new(1 << 16), g_ptr_array_new(),
			    g_hash_table_new(g_str_hash, g_str_equal) };

	return g_memdup2(&table, sizeof(table));
}

void text_table_free(TextTable *table)
{
	g_string_chunk_free(table->storage);
	g_ptr_array_unref(table->texts);
	g_hash_table_unref(table->numbers);
	g_free(table);
}

uint32_t text_table_add(TextTable *table, const char *text)
{
	void *number;

	if (g_hash_table_lookup_extended(table->numbers, text, NULL, &number))
		return GPOINTER_TO_UINT(number);

	char *copy = g_string_chunk_insert(table->storage, text);

	g_hash_table_insert(table->numbers, copy, GUINT_TO_POINTER(table->texts->len));
	g_ptr_array_add(table->texts, copy);
	return table->texts->len - 1;
}

static char *boundaries_of(const Words *words)
{
	size_t length = words->count ? words->at[words->count - 1].end : 0;
	char *letters = g_strnfill(length, 'O');

	for (const Word *word = words->at; word && word < words->at + words->count; word++)
		for (uint32_t i = word->start; i < word->end; i++)
			letters[i] = i == word->start ? 'B' : 'I';
	return letters;
}

char *title_boundaries(const Record *record, const Analyzer *analyzer)
{
	g_auto(ArticleWords) segmented = { 0 };

	article_words_read(&segmented, analyzer, record, FIELD_TITLE);
	return boundaries_of(&segmented.words);
}

void words_from_boundaries(Words *words, const char *text, const char *boundaries)
{
	Word word = { .text = text };

	words->count = 0;
	for (const char *start = boundaries; (start = strchr(start, 'B'));) {
		const char *end = start + 1;

		while (*end == 'I')
			end++;
		if (!word_move(&word, start - boundaries, end - boundaries))
			return;
		words_add(words, word);
		start = end;
	}
}

typedef struct {
	const Record *article;
	const Analyzer *analyzer;
	bool all_orgs;
	TextTable *texts;
	GArray *items;
	GArray *occurrences; /* An Occurrence for each mention, whose name is its item's index. */
	/* Maps a name's type prefix and normalised form to the index of its item. */
	GHashTable *names;
	ArticleNames written;
	ArticleWords segmented;
} SummaryBuilder;

static void builder_clear(SummaryBuilder *builder)
{
	g_array_unref(builder->items);
	g_array_unref(builder->occurrences);
	g_hash_table_unref(builder->names);
	article_names_clear(&builder->written);
	article_words_clear(&builder->segmented);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SummaryBuilder, builder_clear)

static void add_item(SummaryBuilder *builder, int kind, const char *text)
{
	SummaryItem item = { text_table_add(builder->texts, text), kind, .weight = 1 };

	g_array_append_val(builder->items, item);
}

static void add_filing(SummaryBuilder *builder)
{
	g_autofree char *event_id = article_event_id(builder->article);

	if (!event_id)
		return;

	g_autoptr(Record) filing = record_new();

	record_copy_field(filing, builder->article, "relationEvent");
	record_copy_field(filing, builder->article, "archiveStatus");
	record_copy_field(filing, builder->article, "refusedEvents");

	g_autoptr(GString) json = record_json(filing);

	add_item(builder, ITEM_FILING, json->str);
}

/*
 * Adds the names in one field. Names that are equal after normalisation share one item, with the
 * first spelling seen. Its weight is the count in the first field that has the name.
 */
static void add_names(SummaryBuilder *builder, TextField field)
{
	g_autoptr(GArray) mentions = g_array_new(false, false, sizeof(Mention));
	g_autoptr(GString) text = g_string_new(NULL);
	size_t earlier_items = builder->items->len;

	mentions_find(builder->analyzer, builder->article, &builder->written, field,
		      &builder->segmented, mentions);
	EACH(Mention, mention, mentions) {
		void *index;

		if (mention->type == TYPE_ORG && !mention->listed && !builder->all_orgs)
			continue;
		g_string_assign(text, graph_id_prefixes[mention->type]);
		text_append_folded(text, mention->name, mention->size);
		if (g_hash_table_lookup_extended(builder->names, text->str, NULL, &index)) {
			g_array_index(builder->items, SummaryItem, GPOINTER_TO_UINT(index))
				.weight += GPOINTER_TO_UINT(index) >= earlier_items;
		} else {
			index = GUINT_TO_POINTER(builder->items->len);
			g_hash_table_insert(builder->names, g_strdup(text->str), index);
			g_string_append_len(g_string_truncate(text, 0), mention->name,
					    mention->size);
			add_item(builder, mention->type, text->str);
		}

		Occurrence occurrence = { GPOINTER_TO_UINT(index), mention->type, field,
					  mention->span };

		g_array_append_val(builder->occurrences, occurrence);
	}
}

static void place_names(SummaryBuilder *builder)
{
	g_autofree Placement *placements =
		placements_find(builder->article, builder->occurrences, builder->items->len);

	for (size_t i = 0; i < builder->items->len; i++)
		g_array_index(builder->items, SummaryItem, i).placement = placements[i];
}

static void add_terms(SummaryBuilder *builder)
{
	g_autoptr(GString) term = g_string_new(NULL);

	for (JsonIter it = json_iter(record_get(builder->article, "pedia")); json_next(&it);) {
		json_append_text(g_string_truncate(term, 0), json_member(it.value, "term"));
		add_item(builder, ITEM_TERM, term->str);
	}
}

static ArticleSummary *pack(const SummaryBuilder *builder)
{
	const char *id = record_text(builder->article, "id");
	g_autofree char *title = graph_one_line(record_text_or_empty(builder->article, "title"));
	g_autofree char *boundaries = title_boundaries(builder->article, builder->analyzer);
	size_t count = builder->items->len, alignment = _Alignof(ArticleSummary);
	size_t used = sizeof(ArticleSummary) + count * sizeof(SummaryItem) + strlen(id) +
		      strlen(title) + strlen(boundaries) + 3;
	size_t size = (used + alignment - 1) / alignment * alignment;
	ArticleSummary *summary = g_malloc0(size);

	*summary = (ArticleSummary){ record_time(builder->article, "publishTime"), size, count,
				     title_is_roundup(title) };
	if (count)
		memcpy(summary->items, builder->items->data, count * sizeof(SummaryItem));
	stpcpy(stpcpy(stpcpy((char *)summary_id(summary), id) + 1, title) + 1, boundaries);
	return summary;
}

ArticleSummary *summary_new(const Record *article, const Analyzer *analyzer, bool all_orgs,
			    TextTable *texts)
{
	g_auto(SummaryBuilder) builder = {
		.article = article,
		.analyzer = analyzer,
		.all_orgs = all_orgs,
		.texts = texts,
		.items = g_array_new(false, false, sizeof(SummaryItem)),
		.occurrences = g_array_new(false, false, sizeof(Occurrence)),
		.names = string_map_new(NULL),
		.written = article_names_find(analyzer->lexicon, article),
	};

	add_filing(&builder);
	add_names(&builder, FIELD_CONTENT);
	add_names(&builder, FIELD_TITLE);
	place_names(&builder);
	add_terms(&builder);
	return pack(&builder);
}
