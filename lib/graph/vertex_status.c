/*
 * Finds out which vertices have been taken down or deleted since the graph was published.
 *
 * The store can list the articles that are taken down, and that list is cached until any article
 * changes. It cannot list erased articles, so each article that a result depends on is looked up.
 * Every article's status is scanned instead when that is cheaper than lookups by id, or when the
 * store holds fewer articles than at publication.
 */
#include "gaoku/core/mapped_image.h"
#include "gaoku/store/articles.h"
#include "gaoku/store/withdrawn_events.h"
#include "reader.h"

#define STATUSES_KIND "gaoku graph fates 1"

enum { MARK, HAS_ALL, GONE, SECTIONS };
enum {
	MAX_BATCH_IDS = 256,
	LOOKUP_COST = 16, /* A lookup by id costs as much as scanning this many articles. */
};

static void set_status(GraphReader *reader, Vertex vertex, bool live)
{
	if (reader->statuses[vertex] == VERTEX_GONE)
		return;
	reader->statuses[vertex] = live ? VERTEX_LIVE : VERTEX_GONE;
	if (live || !reader_is_article(reader, vertex))
		return;
	g_array_append_val(reader->gone, vertex);
	if (reader_is_outside(reader, vertex))
		return;
	reader->shown_articles--;
	for (Links links = vertex_links(&reader->index, vertex); links.at < links.end; links.at++)
		reader->hidden_counts[links.at->to]++;
}

void reader_set_window(GraphReader *reader, Window window)
{
	const GraphIndex *index = &reader->index;

	if (window_is_all(window) && window_is_all(reader->window))
		return;
	reader->window = window;
	reader->shown_articles = 0;
	for (Vertex entity = index->articles; entity < index->vertices; entity++)
		reader->hidden_counts[entity] = vertex_degree(index, entity);
	for (Vertex article = 0; article < index->articles; article++) {
		if (reader_is_hidden(reader, article))
			continue;
		reader->shown_articles++;
		for (Links links = vertex_links(index, article); links.at < links.end; links.at++)
			reader->hidden_counts[links.at->to]--;
	}
}

static void save_statuses(const GraphReader *reader)
{
	g_autofree char *path = g_strconcat(reader->cache, ".fates", NULL);
	const ImageSection sections[SECTIONS] = {
		[MARK] = { reader->mark, strlen(reader->mark) },
		[HAS_ALL] = { "y", reader->has_all_gone },
		[GONE] = { reader->gone->data, reader->gone->len * sizeof(Vertex) },
	};
	g_autoptr(GBytes) image = image_pack(STATUSES_KIND, sections, SECTIONS);

	image_write(image, path, NULL);
}

static bool load_cached_statuses(GraphReader *reader)
{
	g_autofree char *path = g_strconcat(reader->cache, ".fates", NULL);
	g_autoptr(GBytes) image = image_map(path, NULL);
	ImageSection sections[SECTIONS];

	if (!image || !image_unpack(image, STATUSES_KIND, sections, SECTIONS, NULL) ||
	    sections[MARK].size != strlen(reader->mark) ||
	    memcmp(sections[MARK].bytes, reader->mark, sections[MARK].size) != 0)
		return false;

	const Vertex *gone = sections[GONE].bytes;
	size_t count = sections[GONE].size / sizeof(Vertex);

	for (size_t i = 0; i < count; i++)
		if (!reader_is_article(reader, gone[i]))
			return false;
	for (size_t i = 0; i < count; i++)
		set_status(reader, gone[i], false);
	reader->has_all_gone = sections[HAS_ALL].size;
	return true;
}

static bool note_status(Record *record, void *data, G_GNUC_UNUSED GError **error)
{
	GraphReader *reader = data;
	Vertex article;

	if (graph_index_find_article(&reader->index, record_text_or_empty(record, "id"), &article))
		set_status(reader, article, record_is_enabled(record));
	return true;
}

static bool read_statuses(GraphReader *reader, const Query *query, GError **error)
{
	return store_each(reader->store, &(Selection){ ARTICLES, query, .only_field = "status" },
			  note_status, reader, error);
}

static bool scan_all_statuses(GraphReader *reader, GError **error)
{
	if (!read_statuses(reader, NULL, error))
		return false;
	for (Vertex article = 0; article < reader->index.articles; article++)
		if (reader->statuses[article] == VERTEX_UNKNOWN)
			set_status(reader, article, !reader->index.entries[article].stored);
	reader->has_all_gone = true;
	save_statuses(reader);
	return true;
}

/*
 * The store's change token is read before the articles' statuses, so the cached statuses can never
 * seem fresher than they are.
 */
bool reader_load_statuses(GraphReader *reader, GError **error)
{
	g_autoptr(Query) taken_down =
		query_not(query_equals("status", status_names[STATUS_ENABLE]));
	size_t size;

	if (!(reader->mark = store_change_mark(reader->store, ARTICLES, error)))
		return false;
	if (load_cached_statuses(reader))
		return true;
	if (!store_count(reader->store, ARTICLES, NULL, &size, error))
		return false;
	if (size < reader->index.archive_size)
		return scan_all_statuses(reader, error);
	if (!read_statuses(reader, taken_down, error))
		return false;
	save_statuses(reader);
	return true;
}

static void note_record(GraphReader *reader, Vertex vertex, const Record *record)
{
	const char *field = reader_is_article(reader, vertex) ? "title" : "eventName";

	set_status(reader, vertex,
		   record ? record_is_enabled(record) : !reader->index.entries[vertex].stored);
	if (!record)
		return;

	Record *details = record_new();

	record_set_text(details, "name", record_text(record, field));
	record_copy_field(details, record, "publishTime");
	g_hash_table_insert(reader->details, GUINT_TO_POINTER(vertex), details);
}

/* Looks up vertices in the store by id. They must be either all articles or all events. */
static bool look_up(GraphReader *reader, const GArray *vertices, bool events, GError **error)
{
	size_t skip = events ? strlen(graph_id_prefixes[TYPE_EVENT]) : 0;

	for (size_t first = 0; first < vertices->len; first += MAX_BATCH_IDS) {
		size_t count = MIN(MAX_BATCH_IDS, vertices->len - first);
		const char *ids[MAX_BATCH_IDS];

		for (size_t i = 0; i < count; i++) {
			ids[i] = vertex_stored_id(&reader->index, vertex_at(vertices, first + i));
			ids[i] += strnlen(ids[i], skip);
		}

		g_autoptr(GPtrArray) records =
			store_get(reader->store, events ? EVENTS : ARTICLES, ids, count, error);

		if (!records)
			return false;
		for (size_t i = 0; i < count; i++) {
			Vertex vertex = vertex_at(vertices, first + i);
			bool withdrawn = false;

			if (events &&
			    !event_is_withdrawn(reader->events, ids[i], &withdrawn, error))
				return false;
			if (withdrawn)
				set_status(reader, vertex, false);
			else
				note_record(reader, vertex, records->pdata[i]);
		}
	}
	return true;
}

bool reader_keep_live(GraphReader *reader, GArray *vertices, GError **error)
{
	g_autoptr(GArray) articles = vertices_new();
	g_autoptr(GArray) events = vertices_new();
	size_t kept = 0;

	for (size_t i = 0; i < vertices->len; i++) {
		Vertex vertex = vertex_at(vertices, i);
		bool is_article = reader_is_article(reader, vertex);

		if (reader->statuses[vertex] != VERTEX_UNKNOWN ||
		    reader_is_outside(reader, vertex) || (is_article && reader->has_all_gone))
			continue;
		if (is_article || reader->index.entries[vertex].stored)
			g_array_append_val(is_article ? articles : events, vertex);
	}

	bool scan_is_cheaper = (uint64_t)articles->len * LOOKUP_COST > reader->index.archive_size;

	if (!look_up(reader, events, true, error))
		return false;
	if (scan_is_cheaper ? !scan_all_statuses(reader, error)
			    : !look_up(reader, articles, false, error))
		return false;
	for (size_t i = 0; i < vertices->len; i++)
		if (!reader_is_hidden(reader, vertex_at(vertices, i)))
			g_array_index(vertices, Vertex, kept++) = vertex_at(vertices, i);
	g_array_set_size(vertices, kept);
	return true;
}

bool reader_load_details(GraphReader *reader, const GArray *vertices, GError **error)
{
	g_autoptr(GArray) articles = vertices_new();
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

	for (size_t i = 0; i < vertices->len; i++) {
		Vertex vertex = vertex_at(vertices, i);

		if (reader_is_article(reader, vertex) &&
		    !g_hash_table_contains(reader->details, GUINT_TO_POINTER(vertex)) &&
		    g_hash_table_add(seen, GUINT_TO_POINTER(vertex)))
			g_array_append_val(articles, vertex);
	}
	return look_up(reader, articles, false, error);
}
