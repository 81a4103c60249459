/* Finds candidates in the new articles, has them judged, and stores the verdicts; see learn.h. */
#include "gaoku/hotwords/learn.h"
#include "../new_words.h"
#include "evidence.h"
#include "gaoku/core/text.h"
#include "gaoku/nlp/aliases.h"
#include "gaoku/nlp/article_names.h"
#include "gaoku/reindex/backlog.h"
#include "gaoku/store/articles.h"
#include "gaoku/store/job_fence.h"
#include "gaoku/store/written_since.h"

#define CHECKPOINT "learn"

enum {
	MAX_BATCH_BYTES = 12 << 20,
	/* A batch with less text is filled with the newest articles, to steady its statistics. */
	MIN_BATCH_BYTES = 2 << 20,
	MAX_FILLER_ARTICLES = 1500,
	/* A candidate must occur this often in its batch. */
	MIN_BATCH_OCCURRENCES = 3,
	MAX_FALSE_NAME_CHARACTERS = 6,
};

/* What a batch says about a name under one type. */
typedef struct {
	uint32_t mentions;
	bool is_new; /* True if a new article has one of the mentions. */
	/* The leading neighbour on each side in a Boyer-Moore majority vote, and its lead. */
	gunichar leader[SIDES];
	uint32_t lead[SIDES];
} Tally;

typedef struct {
	Store *store;
	const Analyzer *analyzer;
	bool met_takedown;
	/* The library's learned entries by id, and the ids that this run will not judge (again). */
	GHashTable *entries, *settled;
	GPtrArray *learned, *withdrawn;
	GHashTable *surnames; /* The surnames that a new article links to a full name. */
	/* The batch: its words, a Tally for each type of each folded name, and its articles. */
	NewWords *finder;
	GHashTable *names, *article_ids;
	size_t batch_bytes;
	bool is_filling;
} Learner;

static void vote(Tally *tally, int side, gunichar neighbour)
{
	if (!tally->lead[side])
		tally->leader[side] = neighbour;
	tally->lead[side] += tally->leader[side] == neighbour ? 1 : -1;
}

static void tally_names(Learner *learner, const char *text, const GArray *entities)
{
	g_autoptr(GString) key = g_string_new(NULL);
	Word name = { .text = text };

	EACH(Entity, entity, entities) {
		size_t length = entity->end - entity->start;

		if (length < 2 || length > MAX_FALSE_NAME_CHARACTERS ||
		    !word_move(&name, entity->start, entity->end))
			continue;
		text_append_folded(g_string_truncate(key, 0), name.text, name.size);

		Tally *tallies = g_hash_table_lookup(learner->names, key->str);

		if (!tallies) {
			tallies = g_new0(Tally, TYPE_ORG + 1);
			g_hash_table_insert(learner->names, g_strdup(key->str), tallies);
		}

		Tally *tally = &tallies[entity->type];

		tally->mentions++;
		tally->is_new |= !learner->is_filling;
		vote(tally, LEFT, name.start ? g_utf8_get_char(g_utf8_prev_char(name.text)) : 0);
		vote(tally, RIGHT, g_utf8_get_char(name.text + name.size));
	}
}

static void note_surnames(Learner *learner, const Record *article)
{
	const Lexicon *lexicon = learner->analyzer->lexicon;
	g_auto(ArticleNames) names = article_names_find(lexicon, article);

	EACH(WrittenName, name, names.list) {
		size_t size = name->span.end - name->span.start;
		size_t full_size = name->meaning.end - name->meaning.start;
		g_autofree char *surname = NULL;

		if (name->type != ENTITY_PERSON || full_size <= size ||
		    alias_main_name(lexicon, name->meaning.start, full_size))
			continue;
		surname = g_strndup(name->span.start, size);
		g_hash_table_add(learner->surnames, text_fold(surname));
	}
}

static void add_to_batch(Learner *learner, const Record *article)
{
	if (!g_hash_table_add(learner->article_ids, g_strdup(record_text_or_empty(article, "id"))))
		return;

	g_auto(Entities) entities = entities_read(article);

	for (TextField field = 0; field < TEXT_FIELDS; field++) {
		const char *text = record_text_or_empty(article, text_field_names[field]);
		g_auto(Words) words = { 0 };

		/* Bylines are read too, since an outlet's name may occur nowhere else. */
		analyzer_segment(learner->analyzer, text, strlen(text), entities.in[field], &words);
		new_words_add_text(learner->finder, &words);
		tally_names(learner, text, entities.in[field]);
		learner->batch_bytes += strlen(text);
	}
	new_words_end_article(learner->finder, learner->is_filling);
	if (!learner->is_filling)
		note_surnames(learner, article);
}

/* Learns a word, or that a name is false under a type, or withdraws what no longer holds. */
static bool judge(Learner *learner, const char *word, WordType type, GError **error)
{
	const Analyzer *analyzer = learner->analyzer;
	g_autofree char *id = learned_word_id(word, type);
	g_autofree char *folded = text_fold(word);
	g_autofree char *clean = word_clean(word, NULL);
	g_autoptr(Record) evidence = NULL;
	Record *entry = g_hash_table_lookup(learner->entries, id);

	if (!g_hash_table_add(learner->settled, g_strdup(id)) || g_strcmp0(clean, word) != 0)
		return true;
	if (!learned_word_is_overruled(analyzer->lexicon, word, type)) {
		g_autoptr(GArray) sample =
			occurrences_sample(learner->store, analyzer, folded, error);

		if (!sample)
			return false;
		evidence = type == TYPE_NONE
				   ? evidence_for_word(analyzer, folded, sample)
				   : evidence_against_name(analyzer, folded, type, entry, sample);
	}
	if (evidence && !entry)
		g_ptr_array_add(learner->learned, learned_word_new(word, type, evidence));
	else if (entry && !evidence)
		g_ptr_array_add(learner->withdrawn, record_ref(entry));
	return true;
}

static bool judge_words(Learner *learner, GError **error)
{
	g_autoptr(GArray) found = new_words_find(learner->finder, MIN_BATCH_OCCURRENCES, 0);

	EACH(RankedWord, word, found)
		if (word_is_candidate(learner->analyzer, word->word, word->cohesion,
				      word->variety) &&
		    !judge(learner, word->word, TYPE_NONE, error))
			return false;
	return true;
}

/*
 * Returns true if a batch gives reason to doubt a name: it has a fixed neighbour, or most of its
 * occurrences are untagged or have another type. A name that was found false is judged again.
 */
static bool is_suspect(const Learner *learner, const char *name, const Tally *tallies,
		       WordType type)
{
	const Tally *tally = &tallies[type];
	size_t occurrences = new_words_frequency(learner->finder, name), mentions = 0;

	if (!tally->is_new)
		return false;
	if (lexicon_find(learner->analyzer->lexicon, name, strlen(name)).barred & TYPE_BIT(type)) {
		g_autofree char *id = learned_word_id(name, type);

		return g_hash_table_contains(learner->entries, id);
	}
	for (WordType other = 0; other <= TYPE_ORG; other++)
		mentions += tallies[other].mentions;
	if (mentions < MIN_BATCH_OCCURRENCES)
		return false;
	for (int side = 0; side < SIDES; side++)
		if (char_is_han(tally->leader[side]) && 4 * tally->lead[side] >= 3 * mentions)
			return true;
	return 3 * (size_t)tally->mentions <= MAX(occurrences, mentions);
}

static bool judge_names(Learner *learner, GError **error)
{
	EACH_ENTRY(name, tallies, learner->names)
		for (WordType type = 0; type <= TYPE_ORG; type++)
			if (is_suspect(learner, name, tallies, type) &&
			    !judge(learner, name, type, error))
				return false;
	return true;
}

static bool judge_batch(Learner *learner, GError **error)
{
	if (!judge_words(learner, error) || !judge_names(learner, error))
		return false;
	new_words_free(learner->finder);
	learner->finder = new_words_new(learner->analyzer);
	g_hash_table_remove_all(learner->names);
	g_hash_table_remove_all(learner->article_ids);
	learner->batch_bytes = 0;
	return true;
}

static bool read_written(Record *article, void *data, GError **error)
{
	Learner *learner = data;

	if (!record_is_enabled(article))
		learner->met_takedown = true;
	else
		add_to_batch(learner, article);
	return learner->batch_bytes < MAX_BATCH_BYTES || judge_batch(learner, error);
}

static bool read_filler(Record *article, void *data, G_GNUC_UNUSED GError **error)
{
	Learner *learner = data;

	if (learner->batch_bytes < MIN_BATCH_BYTES)
		add_to_batch(learner, article);
	return true;
}

static bool judge_last_batch(Learner *learner, GError **error)
{
	g_autoptr(Query) enabled = query_equals("status", status_names[STATUS_ENABLE]);
	Selection newest = { ARTICLES, enabled, ORDER_NEWEST, .limit = MAX_FILLER_ARTICLES };

	if (!learner->batch_bytes)
		return true;
	learner->is_filling = true;
	if (learner->batch_bytes < MIN_BATCH_BYTES &&
	    !store_each(learner->store, &newest, read_filler, learner, error))
		return false;
	return judge_batch(learner, error);
}

static gboolean is_same_entry(const void *a, const void *b)
{
	return record_field_equal(a, b, "id");
}

static bool withdraw_unsupported(Learner *learner, GError **error)
{
	g_autoptr(GPtrArray) entries = learned_words_unsupported(learner->store, error);

	for (size_t i = 0; entries && i < entries->len; i++)
		if (!g_ptr_array_find_with_equal_func(learner->withdrawn, entries->pdata[i],
						      is_same_entry, NULL))
			g_ptr_array_add(learner->withdrawn, record_ref(entries->pdata[i]));
	return entries;
}

static bool read_library(Learner *learner, GError **error)
{
	g_autoptr(GPtrArray) learned = learned_words_read(learner->store, error);

	if (!learned)
		return false;
	for (size_t i = 0; i < learned->len; i++)
		g_hash_table_insert(learner->entries,
				    g_strdup(record_text_or_empty(learned->pdata[i], "id")),
				    record_ref(learned->pdata[i]));
	learner->settled = learned_words_rejected_ids(learner->store, error);
	return learner->settled;
}

static void learner_clear(Learner *learner)
{
	g_hash_table_unref(learner->entries);
	g_clear_pointer(&learner->settled, g_hash_table_unref);
	g_hash_table_unref(learner->surnames);
	g_hash_table_unref(learner->names);
	g_hash_table_unref(learner->article_ids);
	new_words_free(learner->finder);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Learner, learner_clear)

/* Returns true if a new entry is a phrase around another new word, as 赏非遗 is. */
static bool is_phrase(const Record *entry, const GPtrArray *learned)
{
	for (size_t i = 0; i < learned->len; i++) {
		const Record *other = learned->pdata[i];

		if (other != entry && learned_word_type(other) == TYPE_NONE &&
		    strstr(record_text(entry, "word"), record_text(other, "word")))
			return learned_word_type(entry) == TYPE_NONE;
	}
	return false;
}

/*
 * Judges what was written since the checkpoint `last`, or every article if that is NULL. Unless
 * `seeks_candidates`, it looks only for articles that were taken down.
 */
static bool examine(Learner *learner, const Record *last, bool seeks_candidates, GError **error)
{
	g_autoptr(Query) taken_down =
		query_not(query_equals("status", status_names[STATUS_ENABLE]));
	Selection written = { ARTICLES, seeks_candidates ? NULL : taken_down,
			      .with_tombstones = true };

	if (!read_library(learner, error) ||
	    !store_each_written(learner->store, &written, record_text(last, ARTICLES), read_written,
				learner, error) ||
	    !judge_last_batch(learner, error))
		return false;
	for (size_t i = learner->learned->len; i-- > 0;)
		if (is_phrase(learner->learned->pdata[i], learner->learned))
			g_ptr_array_remove_index(learner->learned, i);
	EACH_ENTRY(surname, unused, learner->surnames)
		if (!learn_full_name(learner->store, learner->analyzer, surname, learner->settled,
				     learner->learned, error))
			return false;
	return (last && !learner->met_takedown) || withdraw_unsupported(learner, error);
}

static int by_id(const void *a, const void *b)
{
	return strcmp(record_text_or_empty(*(Record *const *)a, "id"),
		      record_text_or_empty(*(Record *const *)b, "id"));
}

static Record *checkpoint_new(Store *store, const Analyzer *analyzer, const LearnOptions *options,
			      GError **error)
{
	g_autoptr(Record) checkpoint = record_new();
	g_autofree char *environment = backlog_environment(analyzer);
	size_t count;

	record_set_text(checkpoint, "id", CHECKPOINT);
	record_take_text(checkpoint, "settings",
			 g_strconcat(environment, options->is_off ? " off" : "", NULL));
	if (!store_count(store, ARTICLES, NULL, &count, error))
		return NULL;
	record_set_int(checkpoint, "count", count);
	record_take_text(checkpoint, ARTICLES, store_position(store, ARTICLES, error));
	return record_text(checkpoint, ARTICLES) ? g_steal_pointer(&checkpoint) : NULL;
}

static bool save_checkpoint(Store *store, Record *checkpoint, GError **error)
{
	g_autoptr(GPtrArray) records = g_ptr_array_new();

	g_ptr_array_add(records, checkpoint);
	return store_edit_one(store, CHECKPOINTS, CHECKPOINT, edit_replace, records, error);
}

bool learn_words(Store *store, const LearnOptions *options, GPtrArray *learned,
		 GPtrArray *withdrawn, GError **error)
{
	g_autoptr(Analyzer) analyzer = wordlib_settled_analyzer(store, error);
	g_autoptr(Record) next = analyzer ? checkpoint_new(store, analyzer, options, error) : NULL;
	g_autoptr(Record) last = NULL;

	if (!next || !store_get_one(store, CHECKPOINTS, CHECKPOINT, &last, error))
		return false;
	if (options->full || !record_field_equal(last, next, "settings"))
		g_clear_pointer(&last, record_unref);
	if (record_field_equal(last, next, ARTICLES) || !*record_text(next, ARTICLES))
		return true;

	g_auto(Learner) learner = {
		store,
		analyzer,
		.entries = string_map_new(record_unref),
		.learned = learned,
		.withdrawn = withdrawn,
		.surnames = string_map_new(NULL),
		.finder = new_words_new(analyzer),
		.names = string_map_new(g_free),
		.article_ids = string_map_new(NULL),
	};

	/* Filing and annotating rewrite many articles, but bring no new text. */
	bool has_new_articles = !record_field_equal(last, next, "count");

	if (!examine(&learner, last, has_new_articles && !options->is_off, error))
		return false;
	g_ptr_array_sort(learned, by_id);
	g_ptr_array_sort(withdrawn, by_id);
	return options->dry_run || (fence_check(store, error) &&
				    learned_words_update(store, learned, withdrawn, error) &&
				    save_checkpoint(store, next, error));
}
