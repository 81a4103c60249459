/*
 * Opens the live graph through the local cache, and formats vertices and edges as records.
 *
 * The cache has the release as KEY.img, and the release under the present word library as
 * KEY-WORDS.corrected. An empty KEY-WORDS.same says instead that the library changes nothing.
 */
#include "reader.h"
#include "corrections.h"
#include "gaoku/core/config.h"
#include "gaoku/core/files.h"
#include "gaoku/core/mapped_image.h"
#include "gaoku/graph/erase.h"
#include "gaoku/graph/publish.h"
#include "gaoku/store/wordlib.h"

#include <unistd.h>

/*
 * Writes a cache file, and deletes those of other releases and of other word libraries. Programs
 * that have those mapped are unaffected.
 */
static void keep_in_cache(const GraphReader *reader, GBytes *image, const char *path)
{
	g_autofree char *folder = g_path_get_dirname(path);
	g_autofree char *key = g_path_get_basename(reader->cache);
	g_autoptr(GDir) files = file_make_folder(folder, NULL) ? g_dir_open(folder, 0, NULL) : NULL;

	for (const char *name; files && (name = g_dir_read_name(files));) {
		g_autofree char *old = g_build_filename(folder, name, NULL);

		if (!g_str_has_prefix(name, key) || name[strlen(key)] == '-')
			unlink(old);
	}
	/* Ignore failure: a user who cannot write the cache can still query, only more slowly. */
	image_write(image, path, NULL);
}

/* Replaces the reader's index by an image, whose cache file is `path`. */
static bool use_image(GraphReader *reader, GBytes *image, const char *path, GError **error)
{
	GraphIndex index;

	if (!image || !graph_index_open(&index, image, error))
		return false;
	graph_index_close(&reader->index);
	reader->index = index;
	g_free(reader->image_path);
	reader->image_path = g_strdup(path);
	return true;
}

static bool use_cached(GraphReader *reader, const char *path)
{
	g_autoptr(GBytes) image = image_map(path, NULL);

	return use_image(reader, image, path, NULL);
}

static bool open_index(GraphReader *reader, const Releases *releases, const Record *live,
		       GError **error)
{
	g_autoptr(Record) receipt = record_member(live, "atlas");
	g_autofree char *key = g_strcanon(g_strdup(record_text(receipt, "sha256") ?: "none"),
					  "0123456789abcdef", '0');

	reader->cache = g_build_filename(config_home(), GRAPH_CACHE_FOLDER, key, NULL);

	g_autofree char *path = g_strconcat(reader->cache, ".img", NULL);

	if (use_cached(reader, path))
		return true;

	g_autoptr(GBytes) image = graph_index_fetch(releases, live, error);

	if (!use_image(reader, image, path, error)) {
		if (!error_is(*error, EX_TEMPFAIL))
			error_hint(error,
				   "publish the graph again, or go back with graphwalk rollback");
		return false;
	}
	keep_in_cache(reader, image, path);
	return true;
}

static bool check_undamaged(const GraphReader *reader, GError **error)
{
	if (!*reader->index.damaged)
		return true;
	g_clear_error(error);
	error_set(error, EX_OSFILE, "could not use \"%s\": it is damaged", reader->image_path);
	return fail_hint(error, "delete it, and it is made again");
}

static bool apply_word_library(GraphReader *reader, GError **error)
{
	g_autofree char *label = lexicon_label(reader->analyzer->lexicon);
	g_autofree char *version = g_strconcat(GAOKU_VERSION " ", label, NULL);
	g_autofree char *words = g_compute_checksum_for_string(G_CHECKSUM_MD5, version, -1);
	g_autofree char *corrected = g_strdup_printf("%s-%s.corrected", reader->cache, words);
	g_autofree char *same = g_strdup_printf("%s-%s.same", reader->cache, words);

	if (g_file_test(same, G_FILE_TEST_EXISTS) || use_cached(reader, corrected))
		return true;

	g_autoptr(Tables) tables = graph_correct(&reader->index, reader->analyzer->lexicon);

	if (!check_undamaged(reader, error))
		return false;

	g_autoptr(GBytes) image =
		tables ? graph_index_compile(tables, error) : g_bytes_new_static("", 0);

	if (tables && !use_image(reader, image, corrected, error))
		return false;
	keep_in_cache(reader, image, tables ? corrected : same);
	return true;
}

GraphReader *graph_reader_open(Store *store, GError **error)
{
	const Releases releases = { store, GRAPH_POINTER };
	g_autoptr(GraphReader) reader = g_new0(GraphReader, 1);
	g_autoptr(Record) live = NULL;

	reader->store = store;
	reader->window = (Window)WINDOW_ALL;
	reader->events = event_names_new(store);
	reader->gone = vertices_new();
	reader->details = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)record_unref);
	if (!releases_live(&releases, &live, error))
		return NULL;
	if (!live) {
		error_set(error, EX_NOINPUT, "no graph is published");
		return fail_hint_null(
			error, "run graph.sh, or graphgen --out DIR and graphwalk publish DIR");
	}
	if (!open_index(reader, &releases, live, error) ||
	    !(reader->analyzer = wordlib_analyzer(store, error)) ||
	    !apply_word_library(reader, error))
		return NULL;
	reader->statuses = g_new0(uint8_t, reader->index.vertices);
	reader->hidden_counts = g_new0(uint32_t, reader->index.vertices);
	reader->shown_articles = reader->index.articles;
	return reader_load_statuses(reader, error) ? g_steal_pointer(&reader) : NULL;
}

void graph_reader_free(GraphReader *reader)
{
	g_clear_pointer(&reader->analyzer, analyzer_free);
	event_names_free(reader->events);
	graph_index_close(&reader->index);
	g_free(reader->cache);
	g_free(reader->image_path);
	g_free(reader->mark);
	g_free(reader->statuses);
	g_free(reader->hidden_counts);
	g_array_unref(reader->gone);
	g_hash_table_unref(reader->details);
	g_free(reader);
}

GPtrArray *reader_finish_query(const GraphReader *reader, GPtrArray *answer, GError **error)
{
	if (!check_undamaged(reader, error))
		g_clear_pointer(&answer, g_ptr_array_unref);
	return answer;
}

bool graph_reader_used_roundups(const GraphReader *reader)
{
	return reader->used_roundups;
}

const char *reader_name(const GraphReader *reader, Vertex vertex)
{
	const Record *details = g_hash_table_lookup(reader->details, GUINT_TO_POINTER(vertex));

	return details ? record_text_or_empty(details, "name")
		       : vertex_name(&reader->index, vertex);
}

void reader_copy_time(const GraphReader *reader, Vertex vertex, Record *record)
{
	const Record *details = g_hash_table_lookup(reader->details, GUINT_TO_POINTER(vertex));

	if (details)
		record_copy_field(record, details, "publishTime");
	else if (reader_is_article(reader, vertex) && reader->index.times[vertex] != TIME_NONE)
		record_set_time(record, "publishTime", reader->index.times[vertex]);
}

GArray *reader_articles(GraphReader *reader, const GArray *vertices, GError **error)
{
	g_autoptr(GArray) articles = vertices_new();
	g_autofree bool *taken = g_new0(bool, reader->index.articles);

	for (size_t i = 0; i < vertices->len; i++) {
		Link itself = { .to = vertex_at(vertices, i) };
		Links links = reader_is_article(reader, itself.to)
				      ? (Links){ &itself, &itself + 1 }
				      : vertex_links(&reader->index, itself.to);

		for (; links.at < links.end; links.at++) {
			if (!taken[links.at->to])
				g_array_append_vals(articles, &links.at->to, 1);
			taken[links.at->to] = true;
		}
	}
	return reader_keep_live(reader, articles, error) ? g_steal_pointer(&articles) : NULL;
}

void record_set_real(Record *record, const char *name, double number)
{
	char text[G_ASCII_DTOSTR_BUF_SIZE];

	g_ascii_formatd(text, sizeof(text), number < 1000 ? "%.4g" : "%.7g", number);
	record_set(record, name, (Json){ text, strlen(text) });
}

void reader_add_vertex(const GraphReader *reader, GPtrArray *records, Vertex vertex, size_t depth)
{
	Record *record = record_new();

	record_set_text(record, "kind", "vertex");
	record_take_text(record, "id", vertex_id(&reader->index, vertex));
	record_set_text(record, "name", reader_name(reader, vertex));
	record_set_text(record, "type", reader_type_name(reader, vertex));
	record_set_int(record, "depth", depth);
	reader_copy_time(reader, vertex, record);
	g_ptr_array_add(records, record);
}

void reader_add_edge(const GraphReader *reader, GPtrArray *records, Vertex from, Link link)
{
	Record *record = record_new();
	Vertex entity = MAX(from, link.to);

	record_set_text(record, "kind", "edge");
	record_take_text(record, "from", vertex_id(&reader->index, from));
	record_take_text(record, "to", vertex_id(&reader->index, link.to));
	record_set_text(record, "label", reader_type_name(reader, entity));
	record_set_real(record, "weight", link.weight);
	g_ptr_array_add(records, record);
}
