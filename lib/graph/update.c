/* Updates the graph from the store: reads what changed, writes the files, and publishes them. */
#include "gaoku/graph/update.h"
#include "build.h"
#include "gaoku/core/compare.h"
#include "gaoku/core/config.h"
#include "gaoku/core/files.h"
#include "gaoku/core/folder.h"
#include "gaoku/nlp/annotator.h"
#include "gaoku/store/job_fence.h"
#include "gaoku/store/wordlib.h"
#include "placement_file.h"
#include "publish_tables.h"
#include "summary_cache.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* These are in the home folder. LINK is a symbolic link to the one folder in FOLDERS. */
#define LINK "graph"
#define FOLDERS "graphs"
#define STAGING "staging/graph"
/* This file holds the digest of the inputs and the outputs of the last successful update. */
#define LAST_RUN GRAPH_UPDATE_FOLDER "/last-run"

enum { MAX_BATCH_ARTICLES = 200 };

typedef struct {
	Store *store;
	const GraphUpdateOptions *options;
	Query *query; /* Selects the graph's articles. */
	SummaryCache *cache;
	Analyzer *analyzer;
	GPtrArray *ids; /* The ids of the graph's articles. */
	GPtrArray *summaries;
} Update;

static void update_clear(Update *update)
{
	query_free(update->query);
	g_clear_pointer(&update->cache, summary_cache_free);
	g_clear_pointer(&update->analyzer, analyzer_free);
	g_ptr_array_unref(update->ids);
	g_ptr_array_unref(update->summaries);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Update, update_clear)

/* Appends a line that changes whenever a file is written, replaced or removed. */
static void describe_file(GString *out, const char *path)
{
	struct stat file;

	if (path && stat(path, &file) == 0)
		g_string_append_printf(out, "%ju %jd %jd.%ld", (uintmax_t)file.st_ino,
				       (intmax_t)file.st_size, (intmax_t)file.st_ctim.tv_sec,
				       file.st_ctim.tv_nsec);
	g_string_append_c(out, '\n');
}

/*
 * Describes a window by the articles that it selects: how many come before it, and how many are in
 * it. A window that counts back from now then looks unchanged until an article leaves it.
 */
static bool describe_window(GString *out, Store *store, Window window, GError **error)
{
	g_autoptr(Query) earlier = query_time(TIME_NONE, window.since);
	g_autoptr(Query) within = query_time(window.since, window.until);
	size_t before = 0, inside;

	if (window_is_all(window))
		return true;
	if (window.since != TIME_NONE && !store_count(store, ARTICLES, earlier, &before, error))
		return false;
	if (!store_count(store, ARTICLES, within, &inside, error))
		return false;
	g_string_append_printf(out, "window %zu %zu\n", before, inside);
	return true;
}

/* Returns a new text that changes whenever anything that the graph is made from does. */
static char *describe_inputs(Store *store, const GraphUpdateOptions *options, GError **error)
{
	static const char *const collections[] = { ARTICLES, EVENTS, WORDS };
	g_autoptr(GString) out = g_string_new(NULL);

	g_string_printf(out, "%s\n%d %d\n%s\n", summary_recipe(), options->all_orgs,
			options->dialect, options->command ?: "");
	for (size_t i = 0; i < G_N_ELEMENTS(collections); i++) {
		g_autofree char *mark = store_change_mark(store, collections[i], error);

		if (!mark)
			return NULL;
		g_string_append_printf(out, "%s\n", mark);
	}
	describe_file(out, options->glossary);
	if (!describe_window(out, store, options->window, error))
		return NULL;
	return g_string_free(g_steal_pointer(&out), false);
}

/* Returns a new digest of the inputs, a release, which may be NULL, and the graph's files. */
static char *digest_run(const char *inputs, const Record *release)
{
	g_autoptr(GString) out = g_string_new(inputs);
	Json atlas = record_get(release, "atlas");
	const char *names[] = { graph_file_names[GRAPH_VERTICES], graph_file_names[GRAPH_EDGES],
				PLACEMENT_FILE };

	g_string_append(out, record_text_or_empty(release, "version"));
	json_append_text(out, json_member(atlas, "sha256"));
	for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
		g_autofree char *path = g_build_filename(config_home(), LINK, names[i], NULL);

		describe_file(out, path);
	}
	return g_compute_checksum_for_string(G_CHECKSUM_SHA256, out->str, out->len);
}

static bool note_id(Record *article, void *ids, G_GNUC_UNUSED GError **error)
{
	g_ptr_array_add(ids, g_strdup(record_text_or_empty(article, "id")));
	return true;
}

static bool summarise(Record *article, void *data, G_GNUC_UNUSED GError **error)
{
	Update *update = data;

	summary_cache_add(update->cache, article, update->analyzer);
	return true;
}

/* Reads articles and passes them to the sink, except those taken down since they were listed. */
static bool read_batch(Store *store, const char *const *ids, size_t count, Sink *sink,
		       GError **error)
{
	g_autoptr(GPtrArray) articles = store_get(store, ARTICLES, ids, count, error);

	for (size_t i = 0; articles && i < articles->len; i++) {
		Record *article = articles->pdata[i];

		if (article && record_is_enabled(article) && !sink_take(sink, article, error))
			return false;
	}
	return articles;
}

/* Orders summaries as `search` orders articles: the newest first, and then by id. */
static int compare_summaries(const void *left, const void *right)
{
	const ArticleSummary *a = *(ArticleSummary *const *)left;
	const ArticleSummary *b = *(ArticleSummary *const *)right;

	return COMPARE(b->time, a->time) ?: strcmp(summary_id(a), summary_id(b));
}

/* Summarises the graph's articles that the cache lacks, and lists the summaries of them all. */
static bool collect_summaries(Update *update, GError **error)
{
	g_autoptr(Annotator) annotator =
		annotator_new(update->analyzer, ANNOTATE_ENTITIES, 0, summarise, update);
	Sink sink = { annotator_add, annotator, update->options->reject,
		      .reject_data = update->options->data };
	Selection selection = { ARTICLES, update->query, ORDER_ANY, .only_field = "id" };
	g_autoptr(GPtrArray) missing = g_ptr_array_new();
	GHashTable *cached = update->cache->by_id;
	const GPtrArray *ids = update->ids;

	if (!store_each(update->store, &selection, note_id, update->ids, error))
		return false;
	for (size_t i = 0; i < ids->len; i++)
		if (!g_hash_table_contains(cached, ids->pdata[i]))
			g_ptr_array_add(missing, ids->pdata[i]);
	for (size_t done = 0; done < missing->len; done += MAX_BATCH_ARTICLES)
		if (!read_batch(update->store, (const char *const *)missing->pdata + done,
				MIN(MAX_BATCH_ARTICLES, missing->len - done), &sink, error))
			return false;
	if (!annotator_flush(annotator, error))
		return false;
	for (size_t i = 0; i < ids->len; i++) {
		ArticleSummary *summary = g_hash_table_lookup(cached, ids->pdata[i]);

		if (summary)
			g_ptr_array_add(update->summaries, summary);
	}
	g_ptr_array_sort(update->summaries, compare_summaries);
	return true;
}

/*
 * Opens the cache, and an analyzer with the word library that the cache lists. If the library
 * changes meanwhile, the two might differ, so both are opened again.
 */
static bool open_cache(Update *update, GError **error)
{
	for (;;) {
		if (!(update->cache = summary_cache_open(update->store, error)) ||
		    !(update->analyzer = wordlib_settled_analyzer(update->store, error)))
			return false;

		g_autofree char *mark = store_change_mark(update->store, WORDS, error);

		if (!mark || strcmp(mark, update->cache->words_mark) == 0)
			return mark;
		g_clear_pointer(&update->cache, summary_cache_free);
		g_clear_pointer(&update->analyzer, analyzer_free);
	}
}

static bool skip_row(G_GNUC_UNUSED const Reject *reject, G_GNUC_UNUSED void *data,
		     G_GNUC_UNUSED GError **error)
{
	return true;
}

/* Returns a file's glossary, or an empty one. Its faults are for `pedia` to report. */
static Glossary *load_glossary(const char *path, const Lexicon *lexicon)
{
	g_autoptr(Glossary) glossary = glossary_new(lexicon);
	g_autoptr(GError) cause = NULL;
	bool is_file = path && g_file_test(path, G_FILE_TEST_IS_REGULAR);
	g_autoptr(InputSource) source = is_file ? source_open(path, NULL, &cause) : NULL;
	Sink sink = { glossary_add, glossary, .reject = skip_row };
	size_t seen;

	if (source && read_glossary(source, &sink, &seen, &cause))
		return g_steal_pointer(&glossary);
	return glossary_new(lexicon);
}

static bool move(const char *from, const char *to, GError **error)
{
	return rename(from, to) == 0 ||
	       fail_errno(error, EX_CANTCREAT, "could not move \"%s\" to \"%s\"", from, to);
}

/* Moves a folder to FOLDERS and points LINK at it, which replaces both files in one step. */
static bool switch_files(Store *store, const char *built, GError **error)
{
	g_autofree char *name = g_uuid_string_random();
	g_autofree char *target = g_build_filename(FOLDERS, name, NULL);
	g_autofree char *folders = config_home_file(FOLDERS);
	g_autofree char *folder = config_home_file(target);
	g_autofree char *new_link = config_home_file(STAGING "/link");
	g_autofree char *link = config_home_file(LINK);

	if (symlink(target, new_link) != 0)
		return fail_errno(error, EX_CANTCREAT, "could not create \"%s\"", new_link);
	if (!file_make_folder(folders, error) || !move(built, folder, error) ||
	    !fence_check(store, error) || !move(new_link, link, error))
		return false;

	g_auto(GStrv) names = folder_names(AT_FDCWD, folders);

	for (char **other = names; other && *other; other++) {
		g_autofree char *path = g_build_filename(folders, *other, NULL);

		if (strcmp(*other, name) != 0 && !folder_remove(path, error))
			return false;
	}
	return true;
}

static Tables *write_files(const Update *update, GError **error)
{
	g_autofree char *folder = config_home_file(STAGING "/graph");
	g_autoptr(GraphFiles) files = graph_files_new(folder, update->options->dialect, error);
	g_autoptr(Glossary) glossary =
		load_glossary(update->options->glossary, update->analyzer->lexicon);
	g_autoptr(Tables) tables =
		files ? graph_build(update->analyzer, update->store, glossary, files,
				    update->summaries, update->cache->texts, error)
		      : NULL;

	if (!tables || !graph_files_commit(files, error) ||
	    !switch_files(update->store, folder, error))
		return NULL;
	tables->dialect = update->options->dialect;
	return g_steal_pointer(&tables);
}

/* Writes the graph's files, and returns the same graph as new tables. */
static Tables *rebuild(Store *store, const GraphUpdateOptions *options, GError **error)
{
	g_auto(Update) update = {
		store,
		options,
		query_add(query_all_of(), query_equals("status", status_names[STATUS_ENABLE])),
		.ids = g_ptr_array_new_with_free_func(g_free),
		.summaries = g_ptr_array_new(),
	};

	if (!window_is_all(options->window))
		query_add(update.query, query_time(options->window.since, options->window.until));
	if (!open_cache(&update, error))
		return NULL;
	summary_cache_set_orgs(update.cache, options->all_orgs);
	if (!collect_summaries(&update, error) ||
	    !summary_cache_save(update.cache, store, update.summaries, error))
		return NULL;
	return write_files(&update, error);
}

static Record *publish(Store *store, const GraphUpdateOptions *options, Tables *tables,
		       GError **error)
{
	g_autofree char *link = config_home_file(LINK);
	g_autofree char *folder = realpath(link, NULL);
	GraphPublishOptions publishing = { folder ?: link, .command = options->command };

	if (!store_count(store, ARTICLES, NULL, &tables->archive_size, error))
		return NULL;
	return graph_publish_tables(store, &publishing, tables, error);
}

/* The inputs are described before they are read, so a write during the run is met by the next. */
static bool update_if_changed(Store *store, const GraphUpdateOptions *options, Record **release,
			      GError **error)
{
	g_autofree char *inputs = describe_inputs(store, options, error);
	g_autoptr(Record) live = NULL;

	if (!inputs || !releases_live(&(Releases){ store, GRAPH_POINTER }, &live, error))
		return false;

	g_autofree char *path = config_home_file(LAST_RUN);
	g_autofree char *current = digest_run(inputs, live);
	g_autofree char *last = NULL;

	if (g_file_get_contents(path, &last, NULL, NULL) && strcmp(last, current) == 0)
		return true;

	g_autoptr(Tables) tables = rebuild(store, options, error);

	if (!tables || !(*release = publish(store, options, tables, error)))
		return false;

	g_autofree char *digest = digest_run(inputs, *release);

	return file_replace(path, digest, strlen(digest), error);
}

bool graph_update(Store *store, const GraphUpdateOptions *options, Record **release, GError **error)
{
	g_autofree char *link = config_home_file(LINK);
	g_autofree char *staging = config_home_file(STAGING);
	g_autoptr(FILE) lock = staging_lock("graph", error);

	*release = NULL;
	if (!lock || !folder_remove(staging, error))
		return false;
	if (g_file_test(link, G_FILE_TEST_EXISTS) && !g_file_test(link, G_FILE_TEST_IS_SYMLINK))
		return fail(error, EX_CANTCREAT, "\"%s\" is in the way; move it", link);

	bool ok = update_if_changed(store, options, release, error);

	return folder_remove(staging, ok ? error : NULL) && ok;
}
