/* Loads and saves the summaries of the graph's articles, and drops those that are outdated. */
#include "summary_cache.h"
#include "gaoku/core/config.h"
#include "gaoku/core/files.h"
#include "gaoku/core/folder.h"
#include "gaoku/core/mapped_image.h"
#include "gaoku/core/text.h"
#include "gaoku/graph/erase.h"
#include "gaoku/nlp/aliases.h"
#include "gaoku/nlp/tagger.h"
#include "gaoku/store/articles.h"
#include "gaoku/store/wordlib.h"
#include "gaoku/store/written_since.h"

#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

#define CACHE_KIND "gaoku graph summaries 4"
#define CACHE_FILE "summaries.img"
/* This record in CHECKPOINTS is {id, tokens}: the tokens of the files that were saved last. */
#define CHECKPOINT "graph-update"

/* NOTE is {recipe, token, orgs, position, wordsMark}. CHECKSUM covers the other sections. */
enum { NOTE, WORD_LIBRARY, TEXTS, SUMMARIES, CHECKSUM, SECTIONS };

enum {
	/* With more changed words than this, reading every article is faster than searching. */
	MAX_SEARCHED_WORDS = 2000,
	MAX_QUERY_TEXTS = 20,
	/* Several tokens are kept because each host of a cluster has a file of its own. */
	MAX_TOKENS = 32,
};

const char *summary_recipe(void)
{
	return GAOKU_VERSION " " TAGGER_MODEL " " CACHE_KIND;
}

static uint32_t checksum_of(const ImageSection *sections)
{
	uLong checksum = 0;

	for (size_t i = 0; i < CHECKSUM; i++)
		if (sections[i].size)
			checksum = crc32_z(checksum, sections[i].bytes, sections[i].size);
	return checksum;
}

static bool has_token(const Record *checkpoint, const char *token)
{
	for (JsonIter it = json_iter(record_get(checkpoint, "tokens")); json_next(&it);)
		if (json_is_text(it.value, token))
			return true;
	return false;
}

static bool add_token(Record **checkpoint, G_GNUC_UNUSED size_t index, void *token,
		      G_GNUC_UNUSED GError **error)
{
	GString *list = g_string_new("[");
	JsonIter it = json_iter(record_get(*checkpoint, "tokens"));

	json_append_string(list, token);
	for (size_t count = 1; count < MAX_TOKENS && json_next(&it); count++)
		g_string_append_len(json_next_item(list), it.value.bytes, it.value.size);
	*checkpoint = *checkpoint ?: record_new();
	record_take_bytes(*checkpoint, "tokens", g_string_append_c(list, ']'));
	return true;
}

static void load(SummaryCache *cache, const Record *checkpoint)
{
	g_autofree char *path = config_home_file(GRAPH_UPDATE_FOLDER "/" CACHE_FILE);
	ImageSection sections[SECTIONS];

	cache->image = image_map(path, NULL);
	if (!cache->image || !image_unpack(cache->image, CACHE_KIND, sections, SECTIONS, NULL) ||
	    sections[CHECKSUM].size != sizeof(uint32_t) ||
	    *(const uint32_t *)sections[CHECKSUM].bytes != checksum_of(sections))
		return;

	g_autoptr(Record) note = record_parse(sections[NOTE].bytes, sections[NOTE].size, NULL);
	const char *texts = sections[TEXTS].bytes, *summaries = sections[SUMMARIES].bytes;

	if (!record_is(note, "recipe", summary_recipe()) ||
	    !has_token(checkpoint, record_text_or_empty(note, "token")))
		return;
	cache->all_orgs = record_is_true(note, "orgs");
	cache->position = g_strdup(record_text(note, "position"));
	cache->words_mark = g_strdup(record_text(note, "wordsMark"));
	cache->words =
		g_bytes_new_static(sections[WORD_LIBRARY].bytes, sections[WORD_LIBRARY].size);
	for (size_t at = 0; at < sections[TEXTS].size; at += strlen(texts + at) + 1)
		text_table_add(cache->texts, texts + at);
	for (size_t at = 0; at < sections[SUMMARIES].size;) {
		const ArticleSummary *summary = (const ArticleSummary *)(summaries + at);

		g_hash_table_insert(cache->by_id, (char *)summary_id(summary), (void *)summary);
		at += summary->size;
	}
}

/* Removes the record of the last run, and the temporary files of runs that were killed. */
static void remove_leftovers(void)
{
	g_autofree char *folder = config_home_file(GRAPH_UPDATE_FOLDER);
	g_auto(GStrv) names = folder_names(AT_FDCWD, folder);

	for (char **name = names; name && *name; name++) {
		g_autofree char *path = g_build_filename(folder, *name, NULL);

		if (strcmp(*name, CACHE_FILE) != 0)
			unlink(path);
	}
}

static bool drop(Record *article, void *data, G_GNUC_UNUSED GError **error)
{
	SummaryCache *cache = data;

	g_hash_table_remove(cache->by_id, record_text_or_empty(article, "id"));
	return true;
}

static bool drop_written(SummaryCache *cache, Store *store, GError **error)
{
	g_autofree char *before = g_steal_pointer(&cache->position);

	if (!(cache->position = store_position(store, ARTICLES, error)))
		return false;
	return !g_hash_table_size(cache->by_id) ||
	       store_each_written(store, &(Selection){ ARTICLES, .with_tombstones = true }, before,
				  drop, cache, error);
}

/* Appends the fields of a word library entry that the lexicon reads, as JSON and a NUL. */
static bool append_word(Record *entry, void *entries, G_GNUC_UNUSED GError **error)
{
	g_autoptr(Record) word = record_new();

	record_set_bool(word, "enabled", record_is_enabled(entry));
	record_copy_field(word, entry, "word");
	record_copy_field(word, entry, "list");
	record_copy_field(word, entry, "type");
	record_copy_field(word, entry, "name");
	record_append(entries, word);
	g_string_append_len(entries, "", 1);
	return true;
}

/* Adds each distinct entry of a word library to the set, or removes it if it is there. */
static void toggle_entries(GHashTable *set, GBytes *entries)
{
	size_t size;
	const char *text = g_bytes_get_data(entries, &size);
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

	for (size_t at = 0; at < size; at += strlen(text + at) + 1)
		if (g_hash_table_add(seen, (char *)text + at) &&
		    !g_hash_table_remove(set, text + at))
			g_hash_table_add(set, (char *)text + at);
}

/*
 * Returns a query for the articles that may have a spelling. It matches with or without 《》, so
 * the query asks for its runs of letters, or with `by_letter` for single letters.
 */
static Query *query_for(const char *spelling, bool by_letter)
{
	g_autofree char *word = text_fold(spelling);
	Query *query = query_all_of();

	for (const char *p = word; *p && query->children->len < MAX_QUERY_TEXTS;) {
		const char *start = p;

		if (!g_unichar_isalnum(text_next(&p)))
			continue;
		while (!by_letter && g_unichar_isalnum(g_utf8_get_char(p)))
			text_next(&p);

		g_autofree char *letters = g_strndup(start, p - start);

		query_add(query, query_text(NULL, letters));
	}
	return query;
}

/*
 * Adds the spellings whose meaning a changed entry may alter to a map, whose values say whether to
 * search by letter. A verse, and a black word of no type, match with punctuation anywhere.
 *
 * The present aliases are enough: an alias whose meaning has changed still leads to the first entry
 * on its way to the main name that has changed.
 */
static void add_spellings(GHashTable *spellings, const Record *entry, const Lexicon *lexicon)
{
	const char *names[] = { record_text_or_empty(entry, "word"), record_text(entry, "name") };
	int list = text_choice(word_list_names, record_text_or_empty(entry, "list"));
	int type = text_choice(word_type_names, record_text_or_empty(entry, "type"));
	bool by_letter = type == TYPE_VERSE || (list == LIST_BLACK && type == TYPE_NONE);

	for (size_t i = 0; i < G_N_ELEMENTS(names) && names[i]; i++) {
		g_autoptr(GPtrArray) group = alias_group(lexicon, names[i]);

		g_ptr_array_add(group, (char *)names[i]);
		for (size_t k = 0; k < group->len; k++)
			if (!g_hash_table_lookup(spellings, group->pdata[k]))
				g_hash_table_insert(spellings, g_strdup(group->pdata[k]),
						    GINT_TO_POINTER(by_letter));
	}
}

/* Drops the articles that an entry which is in only one of two word libraries may affect. */
static bool drop_by_words(SummaryCache *cache, Store *store, GBytes *before, GBytes *after,
			  GError **error)
{
	g_autoptr(GHashTable) changed = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GHashTable) spellings = string_map_new(NULL);
	g_autoptr(Analyzer) analyzer = wordlib_settled_analyzer(store, error);

	if (!analyzer)
		return false;
	toggle_entries(changed, before);
	toggle_entries(changed, after);
	if (g_hash_table_size(changed) > MAX_SEARCHED_WORDS) {
		g_hash_table_remove_all(cache->by_id);
		return true;
	}
	EACH_ENTRY(json, unused, changed) {
		g_autoptr(Record) entry = record_from_json((Json){ json, strlen(json) }, NULL);

		add_spellings(spellings, entry, analyzer->lexicon);
	}
	EACH_ENTRY(spelling, by_letter, spellings) {
		g_autoptr(Query) query = query_for(spelling, by_letter);

		if (!store_each(store, &(Selection){ ARTICLES, query, .only_field = "id" }, drop,
				cache, error))
			return false;
	}
	return true;
}

static bool follow_word_library(SummaryCache *cache, Store *store, GError **error)
{
	g_autofree char *mark = store_change_mark(store, WORDS, error);

	if (!mark || g_strcmp0(mark, cache->words_mark) == 0)
		return mark;

	g_autoptr(GString) entries = g_string_new(NULL);

	if (!store_each(store, &(Selection){ WORDS, .order = ORDER_ID }, append_word, entries,
			error))
		return false;

	g_autoptr(GBytes) before = cache->words;

	cache->words = g_string_free_to_bytes(g_steal_pointer(&entries));
	g_free(cache->words_mark);
	cache->words_mark = g_steal_pointer(&mark);
	return !g_hash_table_size(cache->by_id) ||
	       drop_by_words(cache, store, before, cache->words, error);
}

SummaryCache *summary_cache_open(Store *store, GError **error)
{
	g_autoptr(SummaryCache) cache = g_new0(SummaryCache, 1);
	g_autoptr(Record) checkpoint = NULL;

	cache->by_id = g_hash_table_new(g_str_hash, g_str_equal);
	cache->texts = text_table_new();
	cache->added = g_ptr_array_new_with_free_func(g_free);
	if (!store_get_one(store, CHECKPOINTS, CHECKPOINT, &checkpoint, error))
		return NULL;
	remove_leftovers();
	load(cache, checkpoint);
	if (!drop_written(cache, store, error) || !follow_word_library(cache, store, error))
		return NULL;
	return g_steal_pointer(&cache);
}

void summary_cache_free(SummaryCache *cache)
{
	g_hash_table_unref(cache->by_id);
	text_table_free(cache->texts);
	g_free(cache->position);
	g_free(cache->words_mark);
	g_bytes_unref(cache->words);
	g_bytes_unref(cache->image);
	g_ptr_array_unref(cache->added);
	g_free(cache);
}

void summary_cache_set_orgs(SummaryCache *cache, bool all_orgs)
{
	if (cache->all_orgs != all_orgs)
		g_hash_table_remove_all(cache->by_id);
	cache->all_orgs = all_orgs;
}

void summary_cache_add(SummaryCache *cache, const Record *article, const Analyzer *analyzer)
{
	ArticleSummary *summary = summary_new(article, analyzer, cache->all_orgs, cache->texts);

	g_ptr_array_add(cache->added, summary);
	g_hash_table_replace(cache->by_id, (char *)summary_id(summary), summary);
}

/* Copies the summaries to `blocks` and the texts that they use to `texts`, numbered afresh. */
static void compact(const SummaryCache *cache, const GPtrArray *summaries, GString *texts,
		    GString *blocks)
{
	/* For each text, its new number plus one, or 0 if it has not been copied. */
	g_autofree uint32_t *numbers = g_new0(uint32_t, cache->texts->texts->len + 1);
	uint32_t count = 0;

	for (size_t i = 0; i < summaries->len; i++) {
		const ArticleSummary *summary = summaries->pdata[i];

		g_string_append_len(blocks, (const char *)summary, summary->size);

		ArticleSummary *copy =
			(ArticleSummary *)(blocks->str + blocks->len - summary->size);

		for (SummaryItem *item = copy->items; item < copy->items + copy->item_count;
		     item++) {
			const char *text = cache->texts->texts->pdata[item->text];

			if (!numbers[item->text]) {
				numbers[item->text] = ++count;
				g_string_append_len(texts, text, strlen(text) + 1);
			}
			item->text = numbers[item->text] - 1;
		}
	}
}

bool summary_cache_save(const SummaryCache *cache, Store *store, const GPtrArray *summaries,
			GError **error)
{
	g_autofree char *folder = config_home_file(GRAPH_UPDATE_FOLDER);
	g_autofree char *path = g_build_filename(folder, CACHE_FILE, NULL);
	g_autofree char *token = g_uuid_string_random();
	g_autoptr(Record) note = record_new();
	g_autoptr(GString) texts = g_string_new(NULL);
	g_autoptr(GString) blocks = g_string_new(NULL);

	if (!store_edit_one(store, CHECKPOINTS, CHECKPOINT, add_token, token, error))
		return false;
	record_set_text(note, "recipe", summary_recipe());
	record_set_text(note, "token", token);
	record_set_bool(note, "orgs", cache->all_orgs);
	record_set_text(note, "position", cache->position);
	record_set_text(note, "wordsMark", cache->words_mark);
	compact(cache, summaries, texts, blocks);

	g_autoptr(GString) json = record_json(note);
	uint32_t checksum;
	const ImageSection sections[SECTIONS] = {
		[NOTE] = { json->str, json->len },
		[WORD_LIBRARY] = { g_bytes_get_data(cache->words, NULL),
				   g_bytes_get_size(cache->words) },
		[TEXTS] = { texts->str, texts->len },
		[SUMMARIES] = { blocks->str, blocks->len },
		[CHECKSUM] = { &checksum, sizeof(checksum) },
	};

	checksum = checksum_of(sections);

	g_autoptr(GBytes) image = image_pack(CACHE_KIND, sections, SECTIONS);

	return file_make_folder(folder, error) && image_write(image, path, error);
}

typedef struct {
	const SummaryCache *cache;
	GHashTable *purged;
	GPtrArray *summaries;
} Survivors;

static bool keep_survivor(Record *article, void *data, G_GNUC_UNUSED GError **error)
{
	const Survivors *survivors = data;
	const char *id = record_text_or_empty(article, "id");
	ArticleSummary *summary = g_hash_table_lookup(survivors->cache->by_id, id);

	if (summary && !g_hash_table_contains(survivors->purged, id))
		g_ptr_array_add(survivors->summaries, summary);
	return true;
}

bool graph_erase_from_summaries(Store *store, GHashTable *articles, GError **error)
{
	g_autofree char *folder = config_home_file(GRAPH_UPDATE_FOLDER);

	if (!g_file_test(folder, G_FILE_TEST_EXISTS))
		return true;

	g_autoptr(SummaryCache) cache = summary_cache_open(store, error);
	g_autoptr(GPtrArray) summaries = g_ptr_array_new();

	return cache &&
	       store_each(store, &(Selection){ ARTICLES, .only_field = "id" }, keep_survivor,
			  &(Survivors){ cache, articles, summaries }, error) &&
	       summary_cache_save(cache, store, summaries, error);
}
