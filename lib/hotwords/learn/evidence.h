/* Declares how a candidate's occurrences in the archive are sampled, and how they are judged. */
#pragma once

#include "gaoku/store/learned_words.h"

enum { MAX_NEIGHBOUR_BYTES = 40 };

/* What stands on one side of an occurrence. */
typedef struct {
	/* The adjacent word, or the part of it outside the occurrence; "" unless it is Chinese. */
	char text[MAX_NEIGHBOUR_BYTES];
	Tag tag;
	/* The dictionary word that spans this edge of the occurrence, or "" if there is none. */
	char crossing[MAX_NEIGHBOUR_BYTES];
} Neighbour;

enum { LEFT, RIGHT, SIDES };

/* An occurrence of a candidate. Its words are those that the text has when names are ignored. */
typedef struct {
	size_t article; /* The article's position in the sample. */
	/* The type of the entity with exactly this span, or TYPE_NONE. */
	WordType type;
	/* True if an entity with another span overlaps it, or may, as the article is untagged. */
	bool overlaps_name;
	bool is_cut; /* True if the segmenter does not make one word of it. */
	Neighbour sides[SIDES];
} Occurrence;

/*
 * Returns a new array of the Occurrence of a folded text in the newest enabled articles that have
 * it. A passage that several articles repeat counts once.
 */
GArray *occurrences_sample(Store *store, const Analyzer *analyzer, const char *text,
			   GError **error);
size_t occurrences_count_articles(const GArray *occurrences);
/*
 * Finds the commonest neighbouring character on one side, and returns how many occurrences have it.
 * Sets *example to the neighbour in one of them.
 */
size_t occurrences_top_neighbour(const GArray *occurrences, int side, const Neighbour **example);

/* Returns true if a text is a stop word, a listed word or a common word of several characters. */
bool is_free_word(const Analyzer *analyzer, const char *text, size_t size);

/* Returns true if a new word's parts and statistics make it worth sampling. */
bool word_is_candidate(const Analyzer *analyzer, const char *word, double cohesion, double variety);

/* These two functions return the evidence as a new record, or NULL if it is too weak. */
Record *evidence_for_word(const Analyzer *analyzer, const char *word, const GArray *occurrences);
Record *evidence_against_name(const Analyzer *analyzer, const char *name, WordType type,
			      bool is_barred, const GArray *occurrences);

/*
 * Appends an entry to `learned` that makes a person's full name an alias of the surname, if the
 * articles have no other bearer and nearly always use the surname alone. `rejected` holds the ids
 * of the entries that must not be learned, and gains that of the new one.
 */
bool learn_full_name(Store *store, const Analyzer *analyzer, const char *surname,
		     GHashTable *rejected, GPtrArray *learned, GError **error);
