/*
 * A summary is all that the graph needs of one article. It depends only on that article, the word
 * library and the tagger, so it can be kept between runs. It is one block of memory without
 * pointers, which is written to a file as it is.
 */
#pragma once

#include "closeness.h"
#include "gaoku/core/times.h"

/* Numbers distinct strings from 0, so that summaries can share them. */
typedef struct {
	GStringChunk *storage;
	GPtrArray *texts;
	GHashTable *numbers;
} TextTable;

TextTable *text_table_new(void);
void text_table_free(TextTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TextTable, text_table_free)

/* Returns a text's number, adding the text if it is new. */
uint32_t text_table_add(TextTable *table, const char *text);

/* The kinds of SummaryItem other than a name, whose kind is its WordType. */
enum {
	ITEM_TERM = TYPE_COUNT, /* An encyclopedia term from the article's `pedia`. */
	ITEM_FILING,		/* A JSON object with the fields that decide the article's event. */
};

typedef struct {
	uint32_t text; /* The number of the item's text in the TextTable. */
	uint32_t kind : 4;
	uint32_t weight : 28;
	Placement placement;
} SummaryItem;

/*
 * The items are in the order of the article's edges. Three strings follow them: the id, the title
 * on one line, and the title's word boundaries. Padding then aligns the next summary.
 */
typedef struct {
	Time time;
	uint32_t size; /* The size of the whole block in bytes. */
	uint32_t item_count : 31;
	uint32_t roundup : 1;
	SummaryItem items[];
} ArticleSummary;

static inline const char *summary_id(const ArticleSummary *summary)
{
	return (const char *)(summary->items + summary->item_count);
}

static inline const char *summary_title(const ArticleSummary *summary)
{
	return strchr(summary_id(summary), '\0') + 1;
}

static inline const char *summary_boundaries(const ArticleSummary *summary)
{
	return strchr(summary_title(summary), '\0') + 1;
}

/*
 * Summarises an article that has an id and entities, and adds its texts to `texts`. Without
 * `all_orgs`, only organisations that are white words are included. Free the result with g_free().
 */
ArticleSummary *summary_new(const Record *article, const Analyzer *analyzer, bool all_orgs,
			    TextTable *texts);

/*
 * Segments a record's title, and returns its word boundaries as a new string with one letter for
 * each character: B begins a word, I is inside one, and O is outside any.
 */
char *title_boundaries(const Record *record, const Analyzer *analyzer);
/* Sets `words` to the words of a text, given its word boundaries. */
void words_from_boundaries(Words *words, const char *text, const char *boundaries);
