/*
 * Lists the words whose role in a headline is known: places, official titles, action verbs,
 * synonyms and filler words.
 */
#pragma once

#include "gaoku/nlp/characters.h"

typedef enum {
	KIND_WORD,
	KIND_PERSON,
	KIND_PLACE,
	KIND_BODY,
	KIND_OFFICE,
	KIND_ORDINAL,
	KIND_PART,
	KIND_DATE,
	KIND_NUMBER,
	KIND_ACT,
	KIND_DENIAL,
	KIND_FILLER,
} WordKind;

typedef struct {
	uint64_t key; /* A key that identifies the word's meaning. Synonyms have the same key. */
	WordKind kind;
	/*
	 * The group of related verbs that this verb belongs to. Two headlines report different
	 * events if their verbs differ within one group, or if one is a meeting and the other is
	 * any other action.
	 */
	int family;
} WordSense;

enum { FAMILY_MEETING = 1 };

/*
 * Looks up the meaning and kind of a normalised word in the headline vocabulary. Returns NULL if
 * the word is not listed.
 */
const WordSense *vocabulary_find(const char *word, size_t size);

/* These return whether a character is a common surname, or the usual short form of a country. */
bool vocabulary_is_surname(gunichar c);
bool vocabulary_is_country(gunichar c);
