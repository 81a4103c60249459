/* This file works out which entries of the word library join or part names. */
#include "gaoku/nlp/aliases.h"
#include "gaoku/store/wordlib.h"

/* Returns the name that a spelling will be linked to, or NULL if it will be a main name. */
static const char *link_of(const Lexicon *lexicon, GHashTable *planned, const char *spelling)
{
	g_autofree char *key = alias_key(spelling);
	size_t size = strlen(spelling);
	const char *link = g_hash_table_lookup(planned, key)
				   ?: alias_user_link(lexicon, spelling, size)
					      ?: alias_shipped_link(lexicon, spelling, size);

	return link && !alias_is_same(link, spelling) ? link : NULL;
}

static bool is_in_circle(const Lexicon *lexicon, GHashTable *planned, const char *name)
{
	const char *next = name;

	for (int links = 0; links < MAX_ALIAS_LINKS && (next = link_of(lexicon, planned, next));
	     links++)
		if (alias_is_same(next, name))
			return true;
	return false;
}

static void add_parted(GArray *words, const char *spelling)
{
	listed_words_add_alias(words, spelling, spelling, NULL);
}

void wordlib_break_circles(const Lexicon *lexicon, GArray *words)
{
	g_autoptr(GHashTable) planned = string_map_new(NULL);

	EACH(ListedWord, word, words)
		if (word->name)
			g_hash_table_insert(planned, alias_key(word->word), word->name);
	for (size_t i = words->len; i-- > 0;) {
		char *name = g_array_index(words, ListedWord, i).name;

		if (!name || !is_in_circle(lexicon, planned, name))
			continue;
		g_hash_table_insert(planned, alias_key(name), name);
		add_parted(words, name);
	}
}

/* Removing the user's link is not enough if a shipped link would take its place. */
static void unlink_spelling(const Lexicon *lexicon, const char *spelling, AliasParting *parting)
{
	if (alias_shipped_link(lexicon, spelling, strlen(spelling)))
		add_parted(parting->added, spelling);
	else
		listed_words_add(parting->removed, spelling, LIST_ALIAS, TYPE_NONE, NULL);
}

bool wordlib_plan_parting(const Lexicon *lexicon, const char *name, const char *alias,
			  AliasParting *parting)
{
	g_autoptr(GHashTable) nothing = string_map_new(NULL);
	g_autoptr(GPtrArray) group = alias_group(lexicon, alias);

	if (group->len == 1)
		return false;
	if (!name && alias_is_same(alias, group->pdata[0])) {
		for (size_t i = 1; i < group->len; i++)
			unlink_spelling(lexicon, group->pdata[i], parting);
		return true;
	}
	if (name && g_strcmp0(alias_main_name(lexicon, name, strlen(name)), group->pdata[0]) != 0)
		return false;

	/* If the chain from the name leads through the alias, it is the name that must leave. */
	const char *next = name;

	for (int links = 0; next && links < MAX_ALIAS_LINKS && !alias_is_same(next, alias); links++)
		next = link_of(lexicon, nothing, next);
	unlink_spelling(lexicon, next ? name : alias, parting);
	return true;
}
