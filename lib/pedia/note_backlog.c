/* Selects the articles that `pedia --changed` annotates, and tells which of them it has changed. */
#include "gaoku/pedia/note_backlog.h"
#include "gaoku/core/text.h"
#include "gaoku/store/articles.h"
#include "gaoku/store/learned_words.h"

#include <inttypes.h>

/* The field of the checkpoint that holds the word library's change mark. */
#define LIBRARY_MARK "library"

struct NoteBacklog {
	Store *store;
	const Analyzer *analyzer;
	Wiki *wiki;
	Backlog *backlog;
	RecordFn callback;
	void *data;
	/* The queries for the words whose entries or listings have changed. */
	GPtrArray *queries;
	GHashTable *read_ids; /* is filled only if there are such queries */
	GQueue stored;	      /* the stored form of each article that is being annotated */
	bool has_new_library;
};

static void add_entry_line(const char *spelling, const GlossaryEntry *entry, void *lines)
{
	g_string_append_printf(lines, "%s\t%s %016" PRIx64 "\n", spelling, entry->term,
			       text_hash(entry->members, strlen(entry->members), 0));
}

static bool add_listing_line(Record *entry, void *lines, G_GNUC_UNUSED GError **error)
{
	g_string_append_printf(lines, "%s\t%s %s\n", record_text_or_empty(entry, "word"),
			       record_text_or_empty(entry, "list"),
			       record_text_or_empty(entry, "type"));
	return true;
}

static bool add_learned_lines(Store *store, GString *lines, GError **error)
{
	g_autoptr(GPtrArray) entries = learned_words_read(store, error);

	for (size_t i = 0; entries && i < entries->len; i++)
		add_listing_line(entries->pdata[i], lines, NULL);
	return entries;
}

NoteBacklog *note_backlog_open(Store *store, const Analyzer *analyzer, const Glossary *glossary,
			       Wiki *wiki, GError **error)
{
	g_autofree char *mark = lexicon_label(analyzer->lexicon) ?: g_strdup("");
	g_autoptr(GString) lines = g_string_new(NULL);

	/* A glossary omits black and stop words, so only a wiki needs those lists as well. */
	glossary_each(glossary, add_entry_line, lines);
	for (WordList list = LIST_BLACK; wiki && list <= LIST_STOP; list++)
		if (!wordlib_each(store, list, add_listing_line, lines, error))
			return NULL;
	if (wiki && !add_learned_lines(store, lines, error))
		return NULL;

	BacklogStep step = { "pedia", analyzer, wiki ? wiki_key(wiki) : "", lines->str };
	Backlog *backlog = backlog_open(store, &step, error);

	if (!backlog)
		return NULL;

	NoteBacklog *notes = g_new(NoteBacklog, 1);

	*notes = (NoteBacklog){ store,
				analyzer,
				wiki,
				backlog,
				.queries =
					g_ptr_array_new_with_free_func((GDestroyNotify)query_free),
				.read_ids = string_map_new(NULL),
				.has_new_library =
					!record_is(backlog_last(backlog), LIBRARY_MARK, mark) };
	record_set_text(backlog_next(backlog), LIBRARY_MARK, mark);
	return notes;
}

void note_backlog_free(NoteBacklog *notes)
{
	backlog_free(notes->backlog);
	g_ptr_array_unref(notes->queries);
	g_hash_table_unref(notes->read_ids);
	g_queue_clear_full(&notes->stored, (GDestroyNotify)record_unref);
	g_free(notes);
}

static bool add_revised_word(Record *answer, void *data, G_GNUC_UNUSED GError **error)
{
	const NoteBacklog *notes = data;

	if (wiki_was_revised(notes->wiki, answer))
		g_ptr_array_add(notes->queries,
				query_text("content", record_text_or_empty(answer, "word")));
	return true;
}

static bool find_revised_words(NoteBacklog *notes, GError **error)
{
	const Record *last = backlog_last(notes->backlog);
	g_autoptr(Query) nothing = last ? NULL : query_some_of(1);

	return wiki_renew_expired(notes->wiki, last, backlog_next(notes->backlog), error) &&
	       backlog_each_written(notes->backlog, &(Selection){ WIKI_CACHE, .query = nothing },
				    add_revised_word, notes, error);
}

static bool pass_on(Record *stored, void *data, GError **error)
{
	NoteBacklog *notes = data;
	bool may_repeat = notes->queries->len || backlog_word_queries(notes->backlog)->len;

	if (!record_is_enabled(stored) || !article_check_text(stored, NULL))
		return true;
	if (may_repeat && !g_hash_table_add(notes->read_ids, g_strdup(record_text(stored, "id"))))
		return true;

	g_autoptr(Record) article = record_copy(stored);

	if (notes->has_new_library)
		analyzer_write_words(notes->analyzer, article);
	g_queue_push_tail(&notes->stored, record_ref(stored));
	return notes->callback(article, notes->data, error);
}

static bool read_matches(NoteBacklog *notes, const GPtrArray *queries, GError **error)
{
	for (size_t i = 0; i < queries->len; i++)
		if (!store_each(notes->store, &(Selection){ ARTICLES, .query = queries->pdata[i] },
				pass_on, notes, error))
			return false;
	return true;
}

bool note_backlog_read(NoteBacklog *notes, RecordFn callback, void *data, GError **error)
{
	notes->callback = callback;
	notes->data = data;
	if (notes->wiki && !find_revised_words(notes, error))
		return false;
	return backlog_each_written(notes->backlog, &(Selection){ .collection = ARTICLES }, pass_on,
				    notes, error) &&
	       read_matches(notes, backlog_word_queries(notes->backlog), error) &&
	       read_matches(notes, notes->queries, error);
}

bool note_backlog_is_update(NoteBacklog *notes, const Record *article)
{
	g_autoptr(Record) stored = g_queue_pop_head(&notes->stored);

	return !record_field_equal(stored, article, "pedia") ||
	       (notes->has_new_library && !record_equal(stored, article));
}

bool note_backlog_stage(NoteBacklog *notes, GError **error)
{
	return backlog_stage(notes->backlog, error);
}
