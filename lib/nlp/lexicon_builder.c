/*
 * Validates words, and compiles lists of them into the binary format in which they are looked up.
 */
#include "compiled_lexicon_format.h"
#include "gaoku/nlp/aliases.h"
#include "gaoku/nlp/article_names.h"

struct LexiconBuilder {
	/*
	 * These tables map the lookup key of a word, or of a line of poetry, to its index in
	 * `entries`.
	 */
	GHashTable *words, *verses;
	GArray *entries;
	GString *spellings;
};

LexiconBuilder *lexicon_builder_new(void)
{
	LexiconBuilder *builder = g_new(LexiconBuilder, 1);

	builder->words = string_map_new(NULL);
	builder->verses = string_map_new(NULL);
	builder->entries = g_array_set_size(g_array_new(false, true, sizeof(LexiconEntry)), 1);
	builder->spellings = g_string_new_len("", 1);
	return builder;
}

void lexicon_builder_free(LexiconBuilder *builder)
{
	g_hash_table_unref(builder->words);
	g_hash_table_unref(builder->verses);
	g_array_unref(builder->entries);
	g_string_free(builder->spellings, true);
	g_free(builder);
}

char *word_clean(const char *word, GError **error)
{
	g_autofree char *clean = text_trimmed(word);

	for (const char *p = clean; *p;) {
		if (g_unichar_iscntrl(text_next(&p)))
			return fail_null(error, EX_DATAERR,
					 "\"%s\" holds a tab, line break or control character",
					 clean);
	}
	if (!*clean)
		return fail_null(error, EX_DATAERR, "a word is empty");
	if (g_utf8_strlen(clean, -1) > MAX_WORD_CHARACTERS)
		return fail_null(error, EX_DATAERR,
				 "a word is longer than %d characters: it has %ld",
				 MAX_WORD_CHARACTERS, g_utf8_strlen(clean, -1));
	return g_steal_pointer(&clean);
}

char *verse_key(const char *word, size_t size)
{
	GString *key = g_string_sized_new(size);

	for (const char *end = word + size; word < end;) {
		gunichar c = text_next(&word);

		if (!char_is_pause(c))
			g_string_append_unichar(key, fold_char(c));
	}
	return g_string_free(key, false);
}

/* Returns the entry for a key, creating the entry if needed. The table takes ownership of `key`. */
static LexiconEntry *entry_for(LexiconBuilder *builder, GHashTable *table, char *key)
{
	guint index = GPOINTER_TO_UINT(g_hash_table_lookup(table, key));

	if (!index) {
		index = builder->entries->len;
		g_array_set_size(builder->entries, index + 1);
	}
	g_hash_table_insert(table, key, GUINT_TO_POINTER(index));
	return &g_array_index(builder->entries, LexiconEntry, index);
}

static uint32_t add_spelling(LexiconBuilder *builder, const char *word)
{
	uint32_t offset = builder->spellings->len;

	g_string_append_len(builder->spellings, word, strlen(word) + 1);
	return offset;
}

static void update_entry(LexiconBuilder *builder, LexiconEntry *entry, const char *word,
			 WordList list, WordType type)
{
	TypeSet types = type == TYPE_NONE ? 0 : TYPE_BIT(type);

	if (list == LIST_STOP) {
		entry->stop = true;
	} else if (list == LIST_BLACK) {
		entry->black |= !types;
		entry->barred |= types;
	} else {
		entry->white |= types;
		if (entry->spelling && !entry->learned)
			return;
		entry->learned = false;
		entry->spelling = add_spelling(builder, word);
	}
}

/* Gives the entry for a name with regular typography the same flags, but does not whitelist it. */
static void add_tidy_form(LexiconBuilder *builder, const char *word, WordList list, WordType type,
			  EntityType style)
{
	g_autofree char *tidy = name_tidy((TextSpan){ word, strchr(word, '\0') }, style);
	LexiconEntry *entry = tidy ? entry_for(builder, builder->words, text_fold(tidy)) : NULL;

	if (entry && list != LIST_WHITE)
		update_entry(builder, entry, tidy, list, type);
	else if (entry && type != TYPE_NONE)
		entry->white |= TYPE_BIT(type) & NAME_TYPES;
}

void lexicon_builder_add(LexiconBuilder *builder, const char *word, WordList list, WordType type)
{
	update_entry(builder, entry_for(builder, builder->words, text_fold(word)), word, list,
		     type);
	add_tidy_form(builder, word, list, type, ENTITY_PERSON);
	add_tidy_form(builder, word, list, type, ENTITY_ORG);
	if (type == TYPE_VERSE || (list == LIST_BLACK && type == TYPE_NONE))
		update_entry(builder,
			     entry_for(builder, builder->verses, verse_key(word, strlen(word))),
			     word, list, type);
}

void lexicon_builder_add_learned(LexiconBuilder *builder, const char *word)
{
	LexiconEntry *entry = entry_for(builder, builder->words, text_fold(word));

	if (entry->spelling)
		return;
	update_entry(builder, entry, word, LIST_WHITE, TYPE_NONE);
	entry->learned = true;
}

void lexicon_builder_add_false_name(LexiconBuilder *builder, const char *name, WordType type,
				    WordType usual)
{
	lexicon_builder_add(builder, name, LIST_BLACK, type);
	if (usual != TYPE_NONE)
		entry_for(builder, builder->words, text_fold(name))->usual_types |=
			TYPE_BIT(usual) & NAME_TYPES;
}

static LexiconEntry *alias_entry(LexiconBuilder *builder, const char *spelling)
{
	LexiconEntry *entry = entry_for(builder, builder->words, alias_key(spelling));

	entry->alias = entry->alias ?: add_spelling(builder, spelling);
	return entry;
}

void lexicon_builder_add_alias(LexiconBuilder *builder, const char *alias, const char *name)
{
	uint32_t link = alias_entry(builder, name)->alias;

	alias_entry(builder, alias)->link = link;
}

void lexicon_builder_add_learned_alias(LexiconBuilder *builder, const char *alias, const char *name)
{
	if (!alias_entry(builder, alias)->link)
		lexicon_builder_add_alias(builder, alias, name);
}

GBytes *lexicon_compile(LexiconBuilder *builder, const char *label, GError **error)
{
	g_autoptr(GArray) aliases = g_array_new(false, false, sizeof(uint32_t));

	for (uint32_t i = 0; i < builder->entries->len; i++)
		if (g_array_index(builder->entries, LexiconEntry, i).link)
			g_array_append_val(aliases, i);

	ImageSection sections[LEXICON_SECTIONS] = {
		[LEXICON_ENTRIES] = { builder->entries->data,
				      builder->entries->len * sizeof(LexiconEntry) },
		[LEXICON_SPELLINGS] = { builder->spellings->str, builder->spellings->len },
		[LEXICON_ALIASES] = { aliases->data, aliases->len * sizeof(uint32_t) },
		[LEXICON_LABEL] = { label, strlen(label) },
	};
	GBytes *image = NULL;

	if (trie_compile(builder->words, sections + LEXICON_WORDS, error) &&
	    trie_compile(builder->verses, sections + LEXICON_VERSES, error))
		image = image_pack(LEXICON_KIND, sections, LEXICON_SECTIONS);
	for (size_t i = 0; i < LEXICON_ENTRIES; i++)
		g_free((void *)sections[i].bytes);
	return image;
}

bool lexicon_image_has_room(GBytes *image, const char *characters, GError **error)
{
	ImageSection sections[LEXICON_SECTIONS];
	Trie trie;

	if (!image_unpack(image, LEXICON_KIND, sections, LEXICON_SECTIONS, error) ||
	    !trie_attach(&trie, sections + LEXICON_WORDS, error))
		return false;
	return trie_has_room(&trie, characters, error);
}
