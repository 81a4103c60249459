/* A glossary holds encyclopedia entries and finds their terms in segmented text. */
#pragma once

#include "gaoku/core/reader.h"
#include "gaoku/nlp/boilerplate.h"
#include "gaoku/nlp/lexicon.h"

/*
 * A Reader for glossary files, which maps their columns to term, abstract, url and picUrl. It
 * stores the number of rows seen in the size_t that `seen` points to.
 */
bool read_glossary(InputSource *source, Sink *sink, void *seen, GError **error);

typedef struct Glossary Glossary;

/*
 * Creates an empty glossary, which will ignore terms that are on the lexicon's blacklist or stop
 * list.
 */
Glossary *glossary_new(const Lexicon *lexicon);
void glossary_free(Glossary *glossary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Glossary, glossary_free)

/*
 * Adds a row to the glossary; usable as a RecordFn. The first entry for a term wins. A term of one
 * character, or without a Han character, is skipped. A row for one of the user's aliases counts for
 * the main name, unless that has a row of its own.
 */
bool glossary_add(Record *row, void *glossary, GError **error);
/* Adds a term to the glossary without an explanation. */
void glossary_add_term(Glossary *glossary, const char *term);

typedef struct {
	size_t rows, chinese;
	/*
	 * The number of glossary rows that were skipped because they give no explanation of their
	 * term.
	 */
	size_t unexplained;
} GlossaryCounts;

/* Returns the counts of the rows added to the glossary since the last call, and resets them. */
GlossaryCounts glossary_take_counts(Glossary *glossary);

/*
 * Builds the glossary's search trie, in which a spelling without an entry has that of its aliases.
 * Call it once, after adding terms and before finding them.
 */
bool glossary_compile(Glossary *glossary, GError **error);

typedef struct {
	const char *term;
	/*
	 * The glossary entry's abstract, url and picUrl, already formatted as members of a JSON
	 * object.
	 */
	const char *members;
	/*
	 * A pinyin sort key for a term whose first character has an unusual reading, or NULL if the
	 * term needs none.
	 */
	const char *respelled;
	bool is_from_alias; /* True if the row was for one of the user's aliases of the term. */
} GlossaryEntry;

/* Returns the entry for a term, ignoring case, width and script, or NULL if there is none. */
const GlossaryEntry *glossary_get(const Glossary *glossary, const char *term);
/* Passes each folded spelling that has an entry to the callback. */
void glossary_each(const Glossary *glossary,
		   void (*callback)(const char *spelling, const GlossaryEntry *entry, void *data),
		   void *data);
/*
 * Returns true if a term is allowed in the glossary, judging by its length, its script and the
 * user's word lists.
 */
bool glossary_admits(const Lexicon *lexicon, const char *term, size_t size);
/* Formats a record's abstract, url and picUrl as a new string for GlossaryEntry.members. */
char *glossary_members(const Record *row);

typedef struct {
	const GlossaryEntry *entry;
	uint32_t start, end;
	TextSpan text; /* The term as the text spells it, which may be an alias. */
} TermMatch;

/*
 * Returns a new array with a TermMatch for each glossary term that spans whole words. Where terms
 * overlap, the leftmost wins, and then the longest.
 */
GArray *glossary_find(const Glossary *glossary, const Words *words);

/*
 * Writes the glossary terms found in an article to its `pedia` field, as encyclopedia notes.
 * `found` is an array of TermMatch in text order, which this function sorts by pinyin and leaves
 * unusable. The user's aliases share one note, and any other alias has its own.
 */
void glossary_write_notes(GArray *found, const Lexicon *lexicon, Record *article);
