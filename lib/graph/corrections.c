/* Moves the edges of each corrected entity to the vertices that it has become. */
#include "corrections.h"
#include "gaoku/core/text.h"
#include "gaoku/nlp/aliases.h"

/* What an entity has become: a name with some types. It has none if it is blacklisted. */
typedef struct {
	char *name;
	TypeSet types;
	VertexRow *rows[TYPE_COUNT]; /* The name's vertex of each of those types. */
} Correction;

static void correction_free(void *correction)
{
	if (correction)
		g_free(((Correction *)correction)->name);
	g_free(correction);
}

/* Returns a new correction for an entity, or NULL if the entity stays as it is. */
static Correction *correction_of(const GraphIndex *index, Vertex entity, const Lexicon *lexicon)
{
	const char *spelling = vertex_name(index, entity);
	TypeSet own = TYPE_BIT(vertex_type(index, entity));
	ResolvedName resolved = name_resolve(lexicon, spelling, strlen(spelling), own);
	g_autofree char *name = g_strndup(resolved.name, resolved.size);
	/* A name of several types was given a vertex for each, so none is copied to the others. */
	TypeSet types = resolved.types & own ?: resolved.types;

	for (WordType type = 0; type < TYPE_COUNT; type++)
		if (types & TYPE_BIT(type) &&
		    (resolved.is_stop_word || mention_is_barred(lexicon, name, type)))
			types &= ~TYPE_BIT(type);
	if (types == own && strcmp(name, spelling) == 0)
		return NULL;
	return g_memdup2(&(Correction){ g_steal_pointer(&name), .types = types },
			 sizeof(Correction));
}

typedef struct {
	const GraphIndex *index;
	GPtrArray *corrections; /* For each vertex of the index, its Correction or NULL. */
	Tables *tables;
	GHashTable *added; /* Maps the type prefix and folded name of a new vertex to its row. */
} Corrector;

/* Returns the row of a name, which is added unless the graph has it without a correction. */
static VertexRow *row_for(const Corrector *corrector, const char *name, WordType type)
{
	const GraphIndex *index = corrector->index;
	Vertex first;
	size_t count = graph_index_find_entities(index, name, &first);

	for (Vertex entity = first; entity < first + count; entity++)
		if (vertex_type(index, entity) == type && !index->entries[entity].stored &&
		    !corrector->corrections->pdata[entity])
			return corrector->tables->vertices->pdata[entity];

	g_autofree char *folded = text_fold(name);
	g_autofree char *key = g_strconcat(graph_id_prefixes[type], folded, NULL);
	VertexRow *row = g_hash_table_lookup(corrector->added, key);

	if (row)
		return row;

	g_autofree char *id = graph_id_of(type, name);
	VertexRow fields = { type, .time = TIME_NONE, .number = corrector->tables->vertices->len };

	row = tables_add_vertex(corrector->tables, &fields, id, name);
	g_hash_table_insert(corrector->added, g_steal_pointer(&key), row);
	return row;
}

/* Adds an edge, or joins it to one with the same ends. Edges must come article by article. */
static void add_edge(GArray *edges, uint32_t *latest, EdgeRow edge)
{
	uint32_t *slot = &latest[edge.entity->number];
	EdgeRow *same = *slot ? &g_array_index(edges, EdgeRow, *slot - 1) : NULL;

	if (!same || same->article != edge.article) {
		*slot = g_array_append_val(edges, edge)->len;
		return;
	}
	same->weight = MIN(same->weight + edge.weight, G_MAXFLOAT);
	same->placement = placement_join(same->placement, edge.placement);
}

static void add_edges(const Corrector *corrector)
{
	const GraphIndex *index = corrector->index;
	Tables *tables = corrector->tables;
	VertexRow **rows = (VertexRow **)tables->vertices->pdata;
	/* For each vertex, the index of its latest edge plus one, or 0 if it has none. */
	g_autofree uint32_t *latest = g_new0(uint32_t, tables->vertices->len);

	for (Vertex article = 0; article < index->articles; article++) {
		for (Links links = vertex_links(index, article); links.at < links.end; links.at++) {
			const Correction *correction = corrector->corrections->pdata[links.at->to];
			EdgeRow edge = { rows[article], rows[links.at->to], links.at->weight,
					 link_placement(index, links.at) };

			if (!correction)
				add_edge(tables->edges, latest, edge);
			for (WordType type = 0; correction && type < TYPE_COUNT; type++)
				if ((edge.entity = correction->rows[type]))
					add_edge(tables->edges, latest, edge);
		}
	}
}

Tables *graph_correct(const GraphIndex *index, const Lexicon *lexicon)
{
	g_autoptr(GPtrArray) corrections = g_ptr_array_new_with_free_func(correction_free);
	bool has_any = false;

	g_ptr_array_set_size(corrections, index->vertices);
	/* A stored event is no entry of the word library, whatever it is called. */
	for (Vertex entity = index->articles; entity < index->vertices; entity++)
		if (!index->entries[entity].stored &&
		    (corrections->pdata[entity] = correction_of(index, entity, lexicon)))
			has_any = true;
	if (!has_any)
		return NULL;

	g_autoptr(GHashTable) added = string_map_new(NULL);
	Corrector corrector = { index, corrections, graph_index_vertices(index), added };

	for (Vertex entity = index->articles; entity < index->vertices; entity++) {
		Correction *correction = corrections->pdata[entity];

		for (WordType type = 0; correction && type < TYPE_COUNT; type++)
			if (correction->types & TYPE_BIT(type))
				correction->rows[type] =
					row_for(&corrector, correction->name, type);
	}
	add_edges(&corrector);
	for (Vertex entity = index->vertices; entity-- > index->articles;)
		if (corrections->pdata[entity])
			g_ptr_array_remove_index_fast(corrector.tables->vertices, entity);
	return corrector.tables;
}
