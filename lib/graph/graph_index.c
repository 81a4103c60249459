/* Packs a graph into its index, unpacks the index, and reads it with checks for damage. */
#include "graph_index.h"
#include "byte_planes.h"
#include "gaoku/core/compare.h"
#include "gaoku/core/mapped_image.h"
#include "gaoku/core/text.h"

#include <float.h>
#include <stdlib.h>

#define PACKED_KIND "gaoku packed graph 3"
/* Release 0.1.0 stored no placements, and the other sections without byte planes. */
#define PLAIN_PACKED_KIND "gaoku packed graph 1"
#define WHOLE_KIND "gaoku graph 3"

enum { ARCHIVE_SIZE, TEXTS, ENTRIES, TIMES, STARTS, LINKS, PLACEMENTS, SECTIONS };

/* The layout of each section that a packed index holds as byte planes. */
static const RowLayout row_layouts[SECTIONS] = {
	[ENTRIES] = { sizeof(VertexEntry), .delta_words = 2 },
	[TIMES] = { sizeof(Time), .delta_words = 0 },
	[STARTS] = { sizeof(uint32_t), .delta_words = 1 },
	[LINKS] = { sizeof(Link), .delta_words = 1 },
	[PLACEMENTS] = { sizeof(Placement), .delta_words = 0 },
};

/* Applies a function of byte_planes.h to the sections. Returns an array that owns the results. */
static GPtrArray *convert_sections(ImageSection *sections,
				   void *(*convert)(ImageSection, RowLayout))
{
	GPtrArray *buffers = g_ptr_array_new_with_free_func(g_free);

	for (size_t i = 0; i < SECTIONS; i++) {
		if (!row_layouts[i].size)
			continue;

		void *converted = convert(sections[i], row_layouts[i]);

		g_ptr_array_add(buffers, converted);
		sections[i].bytes = converted;
	}
	return buffers;
}

static int compare_folded(const char *a, const char *b)
{
	for (;;) {
		gunichar left = fold_char(text_next(&a)), right = fold_char(text_next(&b));

		if (left != right || !left)
			return COMPARE(left, right);
	}
}

static int compare_vertices(const void *left, const void *right)
{
	const VertexRow *a = *(VertexRow *const *)left, *b = *(VertexRow *const *)right;

	if (a->article || b->article)
		return b->article - a->article ?: strcmp(a->id, b->id);
	return compare_folded(a->name, b->name) ?: a->type - b->type ?: strcmp(a->id, b->id);
}

static int compare_keys(const void *left, const void *right)
{
	return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

static uint32_t add_text(GString *texts, const char *text)
{
	size_t offset = texts->len;

	g_string_append_len(texts, text, strlen(text) + 1);
	return offset;
}

/*
 * Creates a vertex's entry. An id that can be derived from the name is omitted, because such hashes
 * do not compress and would take most of the stored size. So is the title of a stored
 * article, which queries read from the store.
 */
static VertexEntry make_entry(const VertexRow *row, GString *texts)
{
	g_autofree char *derived = row->article ? NULL : graph_id_of(row->type, row->name);
	uint32_t id = g_strcmp0(derived, row->id) ? add_text(texts, row->id) : 0;
	uint32_t name = add_text(texts, row->article && row->stored ? "" : row->name);

	return (VertexEntry){ id, name, row->type, row->roundup, row->stored, 0 };
}

/*
 * Builds the articles' adjacency lists, with one link for both directions of an edge. Fills the
 * zeroed array `starts` with the offset of each list.
 */
static void link_articles(const Tables *tables, uint32_t *starts, Link *links,
			  Placement *placements)
{
	const EdgeRow *edges = (const EdgeRow *)tables->edges->data;
	/* Each key is an entity's number in the high half, and an edge's index in the low half. */
	g_autofree uint64_t *keys = g_new(uint64_t, tables->edges->len + 1);
	g_autofree uint32_t *ends = g_new0(uint32_t, tables->articles + 2);
	uint32_t kept = 0;

	/* A counting sort groups the edges by article, and leaves each group's end in `ends`. */
	EACH(EdgeRow, edge, tables->edges)
		ends[edge->article->number + 1]++;
	for (size_t i = 0; i < tables->articles; i++)
		ends[i + 1] += ends[i];
	for (size_t i = 0; i < tables->edges->len; i++)
		keys[ends[edges[i].article->number]++] =
			(uint64_t)edges[i].entity->number << 32 | i;
	for (size_t article = 0, first = 0; article < tables->articles; first = ends[article++]) {
		qsort(keys + first, ends[article] - first, sizeof(*keys), compare_keys);
		for (size_t i = first; i < ends[article]; i++) {
			const EdgeRow *edge = &edges[(uint32_t)keys[i]];
			Vertex entity = keys[i] >> 32;

			if (kept > starts[article] && links[kept - 1].to == entity)
				continue;
			placements[kept] = edge->placement;
			links[kept++] = (Link){ entity, edge->weight };
		}
		starts[article + 1] = kept;
	}
}

/* Makes an image of the sections of an index that has only the articles' links. */
typedef GBytes *(*FinishFn)(ImageSection *sections, GError **error);

static GBytes *compile(Tables *tables, FinishFn finish, GError **error)
{
	size_t count = tables->vertices->len, articles = tables->articles;
	g_autoptr(GString) texts = g_string_new_len("", 1);
	g_autofree VertexEntry *entries = g_new(VertexEntry, count);
	g_autofree Time *times = g_new(Time, articles);
	g_autofree uint32_t *starts = g_new0(uint32_t, articles + 1);

	g_ptr_array_sort(tables->vertices, compare_vertices);
	for (size_t i = 0; i < count; i++) {
		VertexRow *row = tables->vertices->pdata[i];

		row->number = i;
		entries[i] = make_entry(row, texts);
		if (row->article)
			times[i] = row->time;
	}
	if (texts->len > INT32_MAX || tables->edges->len > INT32_MAX)
		return fail_null(error, EX_DATAERR,
				 "the graph has over 2 GiB of names, or 2^31 edges");

	g_autofree Link *links = g_new(Link, tables->edges->len + 1);
	g_autofree Placement *placements = g_new(Placement, tables->edges->len + 1);

	link_articles(tables, starts, links, placements);

	ImageSection sections[SECTIONS] = {
		[ARCHIVE_SIZE] = { &(uint64_t){ tables->archive_size }, sizeof(uint64_t) },
		[TEXTS] = { texts->str, texts->len },
		[ENTRIES] = { entries, count * sizeof(*entries) },
		[TIMES] = { times, articles * sizeof(*times) },
		[STARTS] = { starts, (articles + 1) * sizeof(*starts) },
		[LINKS] = { links, starts[articles] * sizeof(Link) },
		[PLACEMENTS] = { placements, starts[articles] * sizeof(Placement) },
	};

	return finish(sections, error);
}

static GBytes *pack_planes(ImageSection *sections, G_GNUC_UNUSED GError **error)
{
	g_autoptr(GPtrArray) buffers = convert_sections(sections, byte_planes_split);

	return image_pack(PACKED_KIND, sections, SECTIONS);
}

GBytes *graph_index_pack(Tables *tables, GError **error)
{
	return compile(tables, pack_planes, error);
}

/*
 * Returns true if the graph index's section of adjacency list offsets has the right size for
 * `count` vertices and covers all the links.
 */
static bool starts_are_valid(const ImageSection *sections, size_t count)
{
	const uint32_t *starts = sections[STARTS].bytes;

	return sections[STARTS].size == (count + 1) * sizeof(*starts) && !starts[0] &&
	       starts[count] * sizeof(Link) == sections[LINKS].size;
}

static bool fail_damaged(GError **error)
{
	return fail(error, EX_OSFILE, "the compiled graph is damaged");
}

static bool attach(GraphIndex *index, const ImageSection *sections, bool is_packed, GError **error)
{
	if (sections[ARCHIVE_SIZE].size != sizeof(uint64_t))
		return fail_damaged(error);
	*index = (GraphIndex){
		.articles = sections[TIMES].size / sizeof(Time),
		.vertices = sections[ENTRIES].size / sizeof(VertexEntry),
		.archive_size = *(const uint64_t *)sections[ARCHIVE_SIZE].bytes,
		.texts = sections[TEXTS].bytes,
		.texts_size = sections[TEXTS].size,
		.entries = sections[ENTRIES].bytes,
		.times = sections[TIMES].bytes,
		.starts = sections[STARTS].bytes,
		.links = sections[LINKS].bytes,
		.link_count = sections[LINKS].size / sizeof(Link),
		.placements = sections[PLACEMENTS].bytes,
	};

	bool texts_are_terminated = index->texts_size && !index->texts[index->texts_size - 1];

	if (index->articles > index->vertices || !texts_are_terminated ||
	    !starts_are_valid(sections, is_packed ? index->articles : index->vertices) ||
	    index->link_count * sizeof(Placement) != sections[PLACEMENTS].size)
		return fail_damaged(error);
	return true;
}

static GBytes *add_reverse_links(ImageSection *sections, GError **error)
{
	bool damaged = false;
	GraphIndex one_way;

	if (!attach(&one_way, sections, true, error))
		return NULL;
	one_way.damaged = &damaged;
	for (Vertex article = 0; article < one_way.articles; article++)
		vertex_links(&one_way, article);
	if (damaged) {
		fail_damaged(error);
		return NULL;
	}

	size_t count = one_way.link_count;
	g_autofree uint32_t *starts = g_new0(uint32_t, one_way.vertices + 1);
	g_autofree uint32_t *filled = g_new0(uint32_t, one_way.vertices);
	g_autofree Link *links = g_new(Link, 2 * count);
	g_autofree Placement *placements = g_new(Placement, 2 * count);

	memcpy(starts, one_way.starts, sections[STARTS].size);
	for (size_t i = 0; i < count; i++) {
		links[i] = one_way.links[i];
		placements[i] = one_way.placements[i];
		starts[links[i].to + 1]++;
	}
	for (Vertex entity = one_way.articles; entity < one_way.vertices; entity++)
		starts[entity + 1] += starts[entity];
	for (Vertex article = 0; article < one_way.articles; article++) {
		for (Links to = vertex_links(&one_way, article); to.at < to.end; to.at++) {
			size_t reverse = starts[to.at->to] + filled[to.at->to]++;

			links[reverse] = (Link){ article, to.at->weight };
			placements[reverse] = link_placement(&one_way, to.at);
		}
	}
	sections[PLACEMENTS] = (ImageSection){ placements, 2 * count * sizeof(*placements) };
	sections[STARTS] = (ImageSection){ starts, (one_way.vertices + 1) * sizeof(*starts) };
	sections[LINKS] = (ImageSection){ links, 2 * count * sizeof(*links) };
	return image_pack(WHOLE_KIND, sections, SECTIONS);
}

GBytes *graph_index_unpack(GBytes *packed, GError **error)
{
	ImageSection sections[SECTIONS];
	bool is_plain = image_unpack(packed, PLAIN_PACKED_KIND, sections, PLACEMENTS, NULL);

	if (!is_plain && !image_unpack(packed, PACKED_KIND, sections, SECTIONS, error))
		return NULL;

	g_autoptr(GPtrArray) buffers =
		is_plain ? NULL : convert_sections(sections, byte_planes_join);
	size_t unplaced = is_plain ? sections[LINKS].size / sizeof(Link) : 0;
	g_autofree Placement *unknown = g_new0(Placement, unplaced + 1);

	if (is_plain)
		sections[PLACEMENTS] = (ImageSection){ unknown, unplaced * sizeof(Placement) };
	return add_reverse_links(sections, error);
}

GBytes *graph_index_compile(Tables *tables, GError **error)
{
	return compile(tables, add_reverse_links, error);
}

GBytes *graph_index_fetch(const Releases *releases, const Record *release, GError **error)
{
	g_autoptr(Record) receipt = record_member(release, "atlas");
	g_autoptr(GBytes) packed =
		release_get_file(releases, record_text(release, "version"), receipt, error);

	return packed ? graph_index_unpack(packed, error) : NULL;
}

bool graph_index_open(GraphIndex *index, GBytes *image, GError **error)
{
	ImageSection sections[SECTIONS];

	if (!image_unpack(image, WHOLE_KIND, sections, SECTIONS, error) ||
	    !attach(index, sections, false, error))
		return false;
	index->image = g_bytes_ref(image);
	index->damaged = g_new0(bool, 1);
	return true;
}

void graph_index_close(GraphIndex *index)
{
	g_bytes_unref(index->image);
	g_free(index->damaged);
}

static const char *text_at(const GraphIndex *index, uint32_t offset)
{
	if (offset < index->texts_size && g_utf8_validate(index->texts + offset, -1, NULL))
		return index->texts + offset;
	*index->damaged = true;
	return "";
}

const char *vertex_name(const GraphIndex *index, Vertex vertex)
{
	return text_at(index, index->entries[vertex].name);
}

const char *vertex_stored_id(const GraphIndex *index, Vertex vertex)
{
	return text_at(index, index->entries[vertex].id);
}

WordType vertex_type(const GraphIndex *index, Vertex vertex)
{
	if (index->entries[vertex].type < TYPE_COUNT)
		return index->entries[vertex].type;
	*index->damaged = true;
	return TYPE_DOCUMENT;
}

static bool links_are_valid(const GraphIndex *index, Vertex vertex, uint32_t start, uint32_t end)
{
	if (start > end || end > index->link_count)
		return false;
	for (const Link *link = index->links + start; link < index->links + end; link++)
		if (link->to >= index->vertices ||
		    (link->to < index->articles) == (vertex < index->articles) ||
		    !(link->weight >= 0 && link->weight <= FLT_MAX))
			return false;
	return true;
}

Links vertex_links(const GraphIndex *index, Vertex vertex)
{
	uint32_t start = index->starts[vertex], end = index->starts[vertex + 1];

	if (links_are_valid(index, vertex, start, end))
		return (Links){ index->links + start, index->links + end };
	*index->damaged = true;
	return (Links){ index->links, index->links };
}

char *vertex_id(const GraphIndex *index, Vertex vertex)
{
	if (index->entries[vertex].id)
		return g_strdup(vertex_stored_id(index, vertex));
	return graph_id_of(vertex_type(index, vertex), vertex_name(index, vertex));
}

/*
 * Returns the first vertex in a range whose id (articles) or name (entities) is not before `text`.
 */
static Vertex bisect(const GraphIndex *index, Vertex low, Vertex high, const char *text)
{
	while (low < high) {
		Vertex middle = low + (high - low) / 2;
		int order = middle < index->articles
				    ? strcmp(vertex_stored_id(index, middle), text)
				    : compare_folded(vertex_name(index, middle), text);

		if (order < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

bool graph_index_find_article(const GraphIndex *index, const char *id, Vertex *article)
{
	*article = bisect(index, 0, index->articles, id);
	return *article < index->articles && strcmp(vertex_stored_id(index, *article), id) == 0;
}

size_t graph_index_find_entities(const GraphIndex *index, const char *name, Vertex *first)
{
	Vertex end = *first = bisect(index, index->articles, index->vertices, name);

	while (end < index->vertices && compare_folded(vertex_name(index, end), name) == 0)
		end++;
	return end - *first;
}

static void add_row(Tables *tables, const GraphIndex *index, Vertex vertex)
{
	g_autofree char *id = vertex_id(index, vertex);
	bool is_article = vertex < index->articles;
	VertexRow fields = { vertex_type(index, vertex),
			     is_article,
			     index->entries[vertex].roundup,
			     index->entries[vertex].stored,
			     .time = is_article ? index->times[vertex] : TIME_NONE,
			     .number = vertex };

	tables_add_vertex(tables, &fields, id, vertex_name(index, vertex));
}

Tables *graph_index_vertices(const GraphIndex *index)
{
	Tables *tables = tables_new();

	tables->archive_size = index->archive_size;
	for (Vertex vertex = 0; vertex < index->vertices; vertex++)
		add_row(tables, index, vertex);
	return tables;
}

Tables *graph_index_tables(const GraphIndex *index)
{
	Tables *tables = graph_index_vertices(index);

	for (Vertex article = 0; article < index->articles; article++) {
		for (Links links = vertex_links(index, article); links.at < links.end; links.at++) {
			EdgeRow edge = { tables->vertices->pdata[article],
					 tables->vertices->pdata[links.at->to], links.at->weight,
					 link_placement(index, links.at) };

			g_array_append_val(tables->edges, edge);
		}
	}
	return tables;
}
