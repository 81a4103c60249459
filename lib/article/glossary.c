/*
 * Stores glossary entries, finds their terms in text with a trie, and writes them to an article's
 * `pedia` field as encyclopedia notes.
 */
#include "gaoku/article/glossary.h"
#include "gaoku/core/pinyin.h"
#include "gaoku/core/rows.h"
#include "gaoku/nlp/aliases.h"
#include "gaoku/nlp/trie.h"

#define NAMES(...) ((const char *const[]){ __VA_ARGS__, NULL })

static const Column columns[] = {
	{ "term", .key = true,
	  .aliases = NAMES("word", "title", "name", "entry", "词条", "词条名", "词语", "术语",
			   "名词", "词", "名称", "标题") },
	{ "abstract",
	  .aliases = NAMES("explanation", "definition", "summary", "description", "text", "content",
			   "释义", "解释", "摘要", "简介", "定义", "说明", "正文", "内容") },
	{ "url", .aliases = NAMES("link", "链接", "网址") },
	{ "picUrl",
	  .aliases = NAMES("image url", "image", "picture", "图片", "图片链接", "图片地址") },
	{ 0 },
};

bool read_glossary(InputSource *source, Sink *sink, void *seen, GError **error)
{
	RowSchema rows = { columns,
			   .hint = "a glossary needs columns such as word and explanation" };

	source_limit_as_list(source);

	bool ok = read_rows(source, sink, &rows, error);

	*(size_t *)seen = sink->seen;
	return ok;
}

struct Glossary {
	const Lexicon *lexicon;
	GStringChunk *texts;
	GArray *entries;
	/* Maps each normalised glossary term to its entry's index plus one. */
	GHashTable *entry_numbers;
	ImageSection sections[TRIE_SECTIONS];
	Trie trie;
	GlossaryCounts counts;
};

Glossary *glossary_new(const Lexicon *lexicon)
{
	Glossary *glossary = g_new(Glossary, 1);

	*glossary = (Glossary){
		.lexicon = lexicon,
		.texts = g_string_chunk_new(1 << 16),
		.entries = g_array_new(false, false, sizeof(GlossaryEntry)),
		.entry_numbers = string_map_new(NULL),
	};
	return glossary;
}

void glossary_free(Glossary *glossary)
{
	g_string_chunk_free(glossary->texts);
	g_array_unref(glossary->entries);
	g_hash_table_unref(glossary->entry_numbers);
	for (size_t i = 0; i < TRIE_SECTIONS; i++)
		g_free((void *)glossary->sections[i].bytes);
	g_free(glossary);
}

bool glossary_admits(const Lexicon *lexicon, const char *term, size_t size)
{
	size_t length = text_length(term, size);

	if (length < 2 || length > MAX_WORD_CHARACTERS || !text_has_han(term, size))
		return false;

	/* Only a black word without a type takes every type away. */
	ResolvedName resolved = name_resolve(lexicon, term, size, (TypeSet)-1);

	return resolved.types && !resolved.is_stop_word;
}

const GlossaryEntry *glossary_get(const Glossary *glossary, const char *term)
{
	g_autofree char *key = text_fold(term);
	size_t number = GPOINTER_TO_UINT(g_hash_table_lookup(glossary->entry_numbers, key));

	return number ? &g_array_index(glossary->entries, GlossaryEntry, number - 1) : NULL;
}

void glossary_each(const Glossary *glossary,
		   void (*callback)(const char *spelling, const GlossaryEntry *entry, void *data),
		   void *data)
{
	EACH_ENTRY(spelling, number, glossary->entry_numbers)
		callback(spelling,
			 &g_array_index(glossary->entries, GlossaryEntry,
					GPOINTER_TO_UINT(number) - 1),
			 data);
}

/*
 * Adds an empty glossary entry for a term. Returns NULL if the term is not allowed or already has
 * an entry.
 */
static GlossaryEntry *add_entry(Glossary *glossary, const char *padded)
{
	g_autofree char *joined = text_join_padded_names(padded);
	const char *term = joined;
	size_t size = strlen(term);

	text_trim(&term, &size);

	const char *main_name = alias_user_link(glossary->lexicon, term, size)
					? alias_main_name(glossary->lexicon, term, size)
					: NULL;
	g_autofree char *given = g_strndup(term, size);
	g_autofree char *key = text_fold(main_name ?: given);
	GlossaryEntry *known = (GlossaryEntry *)glossary_get(glossary, key);
	bool is_from_alias = main_name && !alias_is_same(main_name, given);

	if (!glossary_admits(glossary->lexicon, key, strlen(key)))
		return NULL;
	if (known) {
		bool replaces = known->is_from_alias && !is_from_alias;

		known->is_from_alias &= is_from_alias;
		return replaces ? known : NULL;
	}

	GlossaryEntry entry = { g_string_chunk_insert(glossary->texts, main_name ?: given),
				.members = "", .is_from_alias = is_from_alias };
	g_autofree char *respelled = pinyin_respell(entry.term);

	entry.respelled = respelled ? g_string_chunk_insert(glossary->texts, respelled) : NULL;
	g_array_append_val(glossary->entries, entry);
	g_hash_table_insert(glossary->entry_numbers, g_steal_pointer(&key),
			    GUINT_TO_POINTER(glossary->entries->len));
	return &g_array_index(glossary->entries, GlossaryEntry, glossary->entries->len - 1);
}

void glossary_add_term(Glossary *glossary, const char *term)
{
	add_entry(glossary, term);
}

/* Appends a row's abstract, url and picUrl as JSON members. Returns false if all are empty. */
static bool append_members(GString *members, const Record *row)
{
	bool explains = false;

	for (const Column *column = columns + 1; column->field; column++) {
		const char *text = record_text_or_empty(row, column->field);
		size_t size = strlen(text);

		text_trim(&text, &size);
		g_string_append_printf(members, ",\"%s\":%s", column->field, size ? "" : "null");
		if (size)
			json_quote(members, text, size);
		explains |= size > 0;
	}
	return explains;
}

char *glossary_members(const Record *row)
{
	GString *members = g_string_new(NULL);

	append_members(members, row);
	return g_string_free(members, false);
}

bool glossary_add(Record *row, void *data, GError **error)
{
	Glossary *glossary = data;
	const char *term = record_require_text(row, "term", error);

	if (!term)
		return false;
	for (const Column *column = columns + 1; column->field; column++)
		if (!record_check_text(row, column->field, error))
			return false;

	g_autoptr(GString) members = g_string_new(NULL);
	bool explains = append_members(members, row);

	glossary->counts.rows++;
	glossary->counts.chinese += text_has_han(term, strlen(term));
	glossary->counts.unexplained += !explains;

	GlossaryEntry *entry = explains ? add_entry(glossary, term) : NULL;

	if (entry)
		entry->members = g_string_chunk_insert(glossary->texts, members->str);
	return true;
}

GlossaryCounts glossary_take_counts(Glossary *glossary)
{
	GlossaryCounts counts = glossary->counts;

	glossary->counts = (GlossaryCounts){ 0 };
	return counts;
}

/* Gives one spelling the entry of another, unless it has one or may not have any. */
static void share_entry(Glossary *glossary, const char *from, const char *to)
{
	g_autofree char *known = text_fold(from), *key = text_fold(to);
	void *number = g_hash_table_lookup(glossary->entry_numbers, known);

	if (number && !g_hash_table_contains(glossary->entry_numbers, key) &&
	    glossary_admits(glossary->lexicon, to, strlen(to)))
		g_hash_table_insert(glossary->entry_numbers, g_steal_pointer(&key), number);
}

static void share_with_main_name(const char *alias, const char *main_name, void *glossary)
{
	share_entry(glossary, alias, main_name);
}

static void share_with_alias(const char *alias, const char *main_name, void *glossary)
{
	share_entry(glossary, main_name, alias);
}

bool glossary_compile(Glossary *glossary, GError **error)
{
	if (glossary->entries->len) {
		alias_each(glossary->lexicon, share_with_main_name, glossary);
		alias_each(glossary->lexicon, share_with_alias, glossary);
	}
	return trie_compile(glossary->entry_numbers, glossary->sections, error) &&
	       trie_attach(&glossary->trie, glossary->sections, error);
}

/* Finds the longest term that begins at the first word. Returns how many words it spans, or 0. */
static size_t longest_term(const Glossary *glossary, const Word *words, size_t count,
			   TermMatch *match)
{
	const char *from = words->text;
	uint32_t node = 0;
	size_t spanned = 0;

	for (size_t i = 0; i < count; i++) {
		const char *to = words[i].text + words[i].size;

		if (!(node = trie_walk(&glossary->trie, node, from, to - from)))
			break;

		uint32_t number = glossary->trie.nodes[node].value;

		if (number) {
			*match = (TermMatch){ &g_array_index(glossary->entries, GlossaryEntry,
							     number - 1),
					      words->start,
					      words[i].end,
					      { words->text, to } };
			spanned = i + 1;
		}
		from = to;
	}
	return spanned;
}

GArray *glossary_find(const Glossary *glossary, const Words *words)
{
	GArray *matches = g_array_new(false, false, sizeof(TermMatch));

	for (size_t i = 0, spanned; i < words->count; i += MAX(spanned, 1)) {
		TermMatch match;

		spanned = longest_term(glossary, words->at + i, words->count - i, &match);
		if (spanned)
			g_array_append_val(matches, match);
	}
	return matches;
}

/*
 * Orders glossary matches by the pinyin of their terms. A stable sort keeps the matches of one term
 * in text order.
 */
static int compare_matches(const void *left, const void *right)
{
	const GlossaryEntry *a = ((const TermMatch *)left)->entry;
	const GlossaryEntry *b = ((const TermMatch *)right)->entry;

	if (a == b)
		return 0;
	return pinyin_compare(a->respelled ?: a->term, b->respelled ?: b->term)
		       ?: strcmp(a->term, b->term);
}

/* Appends the list of the other spellings that one entry's matches have, if there are any. */
static void append_spellings(GString *json, const TermMatch *first, const TermMatch *end)
{
	g_autoptr(GHashTable) seen = string_map_new(NULL);

	g_hash_table_add(seen, text_fold(first->entry->term));
	for (const TermMatch *match = first; match < end && match->entry == first->entry; match++) {
		g_autofree char *text =
			g_strndup(match->text.start, match->text.end - match->text.start);

		if (!g_hash_table_add(seen, text_fold(text)))
			continue;
		g_string_append(json, g_hash_table_size(seen) == 2 ? ",\"spellings\":[" : ",");
		json_append_string(json, text);
	}
	if (g_hash_table_size(seen) > 1)
		g_string_append_c(json, ']');
}

static void own_entry_free(void *data)
{
	GlossaryEntry *entry = data;

	g_free((char *)entry->term);
	g_free((char *)entry->members);
	g_free((char *)entry->respelled);
	g_free(entry);
}

/*
 * Gives a match a copy of its entry under its own spelling, unless it spells the term or the user
 * has joined the two. `own_entries` keeps the copies.
 */
static void keep_spelling(TermMatch *match, const Lexicon *lexicon, GHashTable *own_entries)
{
	const char *term = match->entry->term, *start = match->text.start;
	size_t size = match->text.end - start;

	if (size == strlen(term) && memcmp(start, term, size) == 0)
		return;

	g_autofree char *text = g_strndup(start, size);
	g_autofree char *key = text_fold(text), *term_key = text_fold(term);

	if (strcmp(key, term_key) == 0 || alias_user_link(lexicon, start, size) ||
	    alias_user_link(lexicon, term, strlen(term)))
		return;

	GlossaryEntry *own = g_hash_table_lookup(own_entries, key);

	if (!own) {
		GString *members = g_string_new(match->entry->members);

		json_append_string(g_string_append(members, ",\"name\":"), term);
		own = g_new(GlossaryEntry, 1);
		*own = (GlossaryEntry){ g_strdup(text), g_string_free(members, false),
					.respelled = pinyin_respell(text) };
		g_hash_table_insert(own_entries, g_steal_pointer(&key), own);
	}
	match->entry = own;
}

void glossary_write_notes(GArray *found, const Lexicon *lexicon, Record *article)
{
	g_autoptr(GHashTable) own_entries = string_map_new(own_entry_free);
	const TermMatch *matches = (const TermMatch *)found->data;
	GString *json = g_string_new("[");

	EACH(TermMatch, match, found)
		keep_spelling(match, lexicon, own_entries);
	g_array_sort(found, compare_matches);
	for (size_t i = 0; i < found->len; i++) {
		const GlossaryEntry *entry = matches[i].entry;

		if (i == 0 || entry != matches[i - 1].entry) {
			g_string_append(json, i ? "]},{\"term\":" : "{\"term\":");
			json_append_string(json, entry->term);
			append_spellings(g_string_append(json, entry->members), matches + i,
					 matches + found->len);
			g_string_append(json, ",\"positions\":[[");
		} else {
			g_string_append(json, ",[");
		}
		json_append_int(json, matches[i].start);
		json_append_int(g_string_append_c(json, ','), matches[i].end);
		g_string_append_c(json, ']');
	}
	record_take_bytes(article, "pedia", g_string_append(json, found->len ? "]}]" : "]"));
}
