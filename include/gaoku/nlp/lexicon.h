/*
 * A lexicon is a stack of compiled word lists: the lists that ship with gaoku, the user's word
 * library, and any lists given for one run.
 *
 * A white word, which the user has whitelisted, is kept whole wherever it occurs. A word from the
 * shipped lists never changes how text is segmented: it is recognised only where it begins and ends
 * on word boundaries, so 大米 is not found in 加拿大米其林.
 *
 * A learned word is a white word that came from the archive instead of a person. It changes only
 * how text is segmented, and gives way to the user's own white words.
 */
#pragma once

#include "gaoku/nlp/words.h"

typedef enum { LIST_WHITE, LIST_BLACK, LIST_STOP, LIST_ALIAS } WordList;
extern const char *const word_list_names[];

/* The types of listed words. PERSON, POSITION and ORG have the same values as in EntityType. */
typedef enum {
	TYPE_NONE = -1,
	TYPE_PERSON,
	TYPE_POSITION,
	TYPE_ORG,
	TYPE_GOODS,
	TYPE_EVENT,
	TYPE_PHRASE,
	TYPE_LITERARY,
	TYPE_IDIOM,
	TYPE_VERSE,
	TYPE_DOCUMENT,
	TYPE_CENTER,
	TYPE_CONSTANT,
	TYPE_CK,
	TYPE_COUNT,
} WordType;
extern const char *const word_type_names[];

/* Returns the name of a word type, or NULL for TYPE_NONE. */
static inline const char *word_type_name(WordType type)
{
	return type == TYPE_NONE ? NULL : word_type_names[type];
}

typedef uint16_t TypeSet;
#define TYPE_BIT(type) ((TypeSet)(1u << (type)))
#define NAME_TYPES (TYPE_BIT(TYPE_PERSON) | TYPE_BIT(TYPE_POSITION) | TYPE_BIT(TYPE_ORG))

enum { MAX_WORD_CHARACTERS = 200 };

/*
 * Returns a new copy of the word without surrounding white space. Fails with EX_DATAERR if the word
 * is empty, is too long or contains a control character.
 */
char *word_clean(const char *word, GError **error);

/*
 * Returns the lookup key for a line of poetry, as a new string. The key is the text normalised for
 * case, width and Traditional forms, without commas and similar punctuation.
 */
char *verse_key(const char *word, size_t size);

/* What the word lists of a lexicon say about one word. */
typedef struct {
	/*
	 * The word's spelling as it appears in the user's whitelist or in the built-in lists, or
	 * NULL for any other word.
	 */
	const char *spelling;
	/* The word's types, such as person or place, except those that `barred` rules out. */
	TypeSet types;
	TypeSet barred;
	/* The type that the archive has shown a name to have where it is tagged as a barred one. */
	TypeSet usual_types;
	TypeSet white_types; /* The types that the user whitelisted, whether barred or not. */
	/* Whether the user has whitelisted the word, so that it is always kept whole. */
	bool white;
	/* Whether the word is blacklisted whatever its type, so that it is never reported. */
	bool black;
	bool stop;
	/* Whether the word was learned. That sets neither `spelling` nor `white`. */
	bool learned;
} WordFlags;

typedef struct LexiconBuilder LexiconBuilder;

LexiconBuilder *lexicon_builder_new(void);
void lexicon_builder_free(LexiconBuilder *builder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LexiconBuilder, lexicon_builder_free)

void lexicon_builder_add(LexiconBuilder *builder, const char *word, WordList list, WordType type);
/* Links one spelling to a name; see aliases.h. */
void lexicon_builder_add_alias(LexiconBuilder *builder, const char *alias, const char *name);
void lexicon_builder_add_learned(LexiconBuilder *builder, const char *word);
/* Adds a link that was learned, unless the spelling has one. */
void lexicon_builder_add_learned_alias(LexiconBuilder *builder, const char *alias,
				       const char *name);
/* Bars a name under one type. Unless `usual` is TYPE_NONE, such mentions take that type instead. */
void lexicon_builder_add_false_name(LexiconBuilder *builder, const char *name, WordType type,
				    WordType usual);
/*
 * Compiles the builder's words into a binary word list for lexicon_add(). `label` is stored in the
 * result to identify what it was built from.
 */
GBytes *lexicon_compile(LexiconBuilder *builder, const char *label, GError **error);
bool lexicon_image_has_label(GBytes *image, const char *label);
/*
 * Fails if adding words made of `characters` would give a compiled word list too many distinct
 * characters.
 */
bool lexicon_image_has_room(GBytes *image, const char *characters, GError **error);

typedef struct Lexicon Lexicon;

/*
 * Creates a lexicon that holds the built-in word lists. Threads may share it once all further lists
 * have been added.
 */
Lexicon *lexicon_new(GError **error);
void lexicon_free(Lexicon *lexicon);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lexicon, lexicon_free)

bool lexicon_add(Lexicon *lexicon, GBytes *image, GError **error);
bool lexicon_has_user_lists(const Lexicon *lexicon);
/* Returns a new copy of the label of the last list that was added, or NULL if none was. */
char *lexicon_label(const Lexicon *lexicon);

WordFlags lexicon_find(const Lexicon *lexicon, const char *word, size_t size);

/*
 * Passes each of the user's white words to the callback, possibly more than once. White words are
 * the only listed words that affect segmentation.
 */
void lexicon_each_white(const Lexicon *lexicon,
			void (*callback)(const char *spelling, TypeSet types, void *data),
			void *data);

/*
 * Appends the white words that occur in a text to `found`, preferring the leftmost match and then
 * the longest. No match begins or ends inside a Latin word or a number. A verse is found whatever
 * punctuation separates its lines. Learned words are found where no other white word overlaps them,
 * and are not marked as `listed`.
 */
void lexicon_find_white(const Lexicon *lexicon, const char *text, size_t size, Words *found);

/*
 * Returns how many leading `words` can be skipped because no entry of the built-in word lists
 * starts there. The text that the words point into must be NUL-terminated.
 */
size_t lexicon_skip_unshipped(const Lexicon *lexicon, const Word *words, size_t count);
/*
 * Returns how many leading `words` together form the longest entry of the built-in word lists, or 0
 * if they form none. A word that is already marked `listed` never becomes part of such a match.
 */
size_t lexicon_match_shipped(const Lexicon *lexicon, const Word *words, size_t count);

/* Returns the part-of-speech tag that is given to a listed word of this type. */
Tag word_type_tag(WordType type);
/* Returns whether a character is a comma or similar punctuation that separates lines of verse. */
bool char_is_pause(gunichar c);
