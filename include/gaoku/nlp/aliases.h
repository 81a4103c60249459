/*
 * An alias is another spelling of a name. The lexicon links each alias to one name, which may be an
 * alias itself, and the end of that chain is the main name. The user's link for a spelling replaces
 * the shipped one. A spelling that is linked to itself has been parted from all other names.
 *
 * Spellings are compared without case, width, script, spaces, hyphens, dots and quotation marks.
 * The strings that these functions return belong to the lexicon, unless they are said to be new.
 */
#pragma once

#include "gaoku/nlp/lexicon.h"

/* A longer chain of links is taken for a circle. */
enum { MAX_ALIAS_LINKS = 64 };

/* Returns the form in which aliases are compared, as a new string. */
char *alias_key(const char *spelling);
bool alias_is_same(const char *a, const char *b);

/* Returns the main name for a spelling, or NULL if no list of aliases has the spelling. */
const char *alias_main_name(const Lexicon *lexicon, const char *spelling, size_t size);
/* Returns the name that a spelling is directly linked to, by the user or as shipped, or NULL. */
const char *alias_user_link(const Lexicon *lexicon, const char *spelling, size_t size);
const char *alias_shipped_link(const Lexicon *lexicon, const char *spelling, size_t size);
/* Returns true if the user has made a spelling a name of its own. */
bool alias_is_parted(const Lexicon *lexicon, const char *spelling, size_t size);

/*
 * Returns a new array of all the spellings that have the same main name as `spelling`, with that
 * name first. A spelling without aliases is the only element, and is not copied.
 */
GPtrArray *alias_group(const Lexicon *lexicon, const char *spelling);

/* Passes each spelling that has a link to the callback, with its main name. */
void alias_each(const Lexicon *lexicon,
		void (*callback)(const char *spelling, const char *main_name, void *data),
		void *data);

/*
 * Returns a text with each alias that spans whole `words` replaced by its main name, as a new
 * string. Returns NULL if there is nothing to replace.
 */
char *aliases_replace(const Lexicon *lexicon, const char *text, const Words *words);

/* A name as every program counts it, once the aliases and the user's corrections are applied. */
typedef struct {
	const char *name; /* The main name, or else the given spelling. It may lack a NUL. */
	size_t size;
	TypeSet types;	/* The name's types. There are none if the name is blacklisted. */
	TypeSet listed; /* The types that the word lists give the name. */
	bool is_stop_word;
} ResolvedName;

/*
 * Resolves a spelling that was found with some types. If the user has listed the name as a person,
 * a place or an organisation, that replaces any other of those three types. Blacklisting a main
 * name also hides its aliases, but blacklisting an alias hides only that spelling.
 */
ResolvedName name_resolve(const Lexicon *lexicon, const char *spelling, size_t size, TypeSet types);
