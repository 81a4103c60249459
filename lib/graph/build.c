/* Builds the graph's vertices and edges from a stream of articles, or from their summaries. */
#include "build.h"
#include "gaoku/core/files.h"
#include "gaoku/core/text.h"
#include "placement_file.h"

/* The vertex of an entity or an event. */
typedef struct {
	const char *id; /* The vertex's id, or NULL if an article has already taken that id. */
	WordType type;
	VertexRow *row; /* The vertex's row, if the graph is also collected in tables. */
} Vertex;

/* What is known about one text of the summaries, which saves looking it up at every use. */
typedef struct {
	Vertex *vertex; /* The vertex that the text last stood for, which may be NULL. */
	uint8_t kind;	/* The kind of the item that it then was. */
	bool is_resolved, is_in_glossary;
} TextUse;

struct Graph {
	const Analyzer *analyzer;
	EventNames *events;
	Glossary *glossary;
	GraphFiles *files;
	/* The vertices to write at the end, one on a line: type, id, name and word boundaries. */
	FILE *spool;
	GStringChunk *storage;
	GHashTable *ids; /* The set of vertex ids in use. */
	/*
	 * The graph's vertices. An entity's key is its type prefix and normalised name; an event's
	 * key is EVENT_KEY and its id.
	 */
	GHashTable *vertices;
	TextTable *own_texts; /* The texts of the articles that graph_add() has summarised. */
	GArray *uses;	      /* A TextUse for each text. */
	Tables *tables;	      /* This is set only if the articles come straight from the store. */
	GString *scratch;
	GString *placements; /* The current article's line of the file "placements". */
	Words words;
	GraphCounts counts;
	bool all_orgs;
};

#define EVENT_KEY "filed-"

Graph *graph_new(const Analyzer *analyzer, Store *store, Glossary *glossary, GraphFiles *files,
		 bool all_orgs, GError **error)
{
	FILE *spool = spool_new(error);

	if (!spool)
		return NULL;

	Graph *graph = g_new(Graph, 1);

	*graph = (Graph){
		.analyzer = analyzer,
		.events = event_names_new(store),
		.glossary = glossary,
		.files = files,
		.all_orgs = all_orgs,
		.spool = spool,
		.storage = g_string_chunk_new(1 << 16),
		.ids = g_hash_table_new(g_str_hash, g_str_equal),
		.vertices = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free),
		.own_texts = text_table_new(),
		.uses = g_array_new(false, true, sizeof(TextUse)),
		.scratch = g_string_new(NULL),
		.placements = g_string_new(NULL),
	};
	return graph;
}

void graph_free(Graph *graph)
{
	event_names_free(graph->events);
	fclose(graph->spool);
	g_string_chunk_free(graph->storage);
	g_hash_table_unref(graph->ids);
	g_hash_table_unref(graph->vertices);
	text_table_free(graph->own_texts);
	g_array_unref(graph->uses);
	g_clear_pointer(&graph->tables, tables_free);
	g_string_free(graph->scratch, true);
	g_string_free(graph->placements, true);
	words_clear(&graph->words);
	g_free(graph);
}

/* Reserves a vertex id. Returns the id as it will be written, or NULL if it is already taken. */
static const char *claim_id(Graph *graph, const char *wanted)
{
	g_autofree char *line = graph_one_line(wanted);

	if (g_hash_table_contains(graph->ids, line)) {
		graph->counts.repeats++;
		return NULL;
	}

	char *id = g_string_chunk_insert(graph->storage, line);

	g_hash_table_add(graph->ids, id);
	return id;
}

/* Saves a vertex in a temporary file for graph_finish() to write. Its name must be one line. */
static bool spool_vertex(Graph *graph, const char *id, WordType type, const char *name,
			 const char *boundaries, GError **error)
{
	const char *fields[] = { id, name, boundaries };
	GString *line = g_string_append_c(g_string_truncate(graph->scratch, 0), 'A' + type);

	for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
		g_string_append(g_string_append_c(line, '\t'), fields[i]);
	g_string_append_c(line, '\n');
	graph->counts.vertices++;
	return spool_write(graph->spool, line->str, line->len, error);
}

static Vertex *add_vertex(Graph *graph, const char *key, WordType type, const char *id,
			  const char *name, GError **error)
{
	Vertex *vertex = g_new(Vertex, 1);

	*vertex = (Vertex){ claim_id(graph, id), .type = type };
	g_hash_table_insert(graph->vertices, g_string_chunk_insert(graph->storage, key), vertex);
	if (!vertex->id)
		return vertex;

	g_autoptr(Record) titled = record_new();

	record_set_text(titled, "title", name);
	/*
	 * The name of a person or a place counts as one word, so that no glossary term is matched
	 * inside it.
	 */
	if (type <= TYPE_POSITION)
		record_take_text(titled, "titleNLP", g_strconcat(name, "/n", NULL));

	g_autofree char *boundaries = title_boundaries(titled, graph->analyzer);
	g_autofree char *line = graph_one_line(name);

	if (graph->tables)
		vertex->row = tables_add_vertex(
			graph->tables, &(VertexRow){ type, .time = TIME_NONE }, vertex->id, line);
	return spool_vertex(graph, vertex->id, type, line, boundaries, error) ? vertex : NULL;
}

/* Finds or adds the vertex of a filing's event. *vertex is NULL if the event is not shown. */
static bool find_event(Graph *graph, const char *json, Vertex **vertex, GError **error)
{
	g_autoptr(Record) filing = record_from_json((Json){ json, strlen(json) }, error);

	if (!filing || (graph->tables && !event_names_fill(graph->events, filing, error)))
		return false;

	g_autofree char *id = article_event_id(filing);
	const Record *event = NULL;

	*vertex = NULL;
	if (id && !event_names_find(graph->events, id, &event, error))
		return false;
	if (!id || !record_is_enabled(event))
		return true;

	g_autofree char *key = g_strconcat(EVENT_KEY, id, NULL);

	if ((*vertex = g_hash_table_lookup(graph->vertices, key)))
		return true;

	g_autofree char *carried =
		json_text(json_member(record_get(filing, "relationEvent"), "eventName"));
	g_autofree char *vertex_id = g_strconcat(graph_id_prefixes[TYPE_EVENT], id, NULL);

	*vertex = add_vertex(graph, key, TYPE_EVENT, vertex_id,
			     carried ?: record_text(event, "eventName") ?: id, error);
	if (*vertex && (*vertex)->row)
		(*vertex)->row->stored = event && strcmp((*vertex)->id, vertex_id) == 0;
	return *vertex;
}

/*
 * Finds or adds the vertex of an entity. Names that are equal after normalisation share one vertex,
 * which keeps the first spelling seen.
 */
static bool find_entity(Graph *graph, const char *spelling, WordType type, Vertex **vertex,
			GError **error)
{
	GString *key = g_string_assign(graph->scratch, graph_id_prefixes[type]);

	text_append_folded(key, spelling, strlen(spelling));
	if ((*vertex = g_hash_table_lookup(graph->vertices, key->str)))
		return true;

	g_autofree char *name = graph_one_line(spelling);
	g_autofree char *id = graph_id_of(type, name);

	*vertex = add_vertex(graph, key->str, type, id, name, error);
	return *vertex;
}

/* Adds one item of an article's summary: a term to the glossary, or else a pair of edges. */
static bool add_item(Graph *graph, Vertex article, SummaryItem item, const char *text,
		     GError **error)
{
	TextUse *use = &g_array_index(graph->uses, TextUse, item.text);

	if (item.kind == ITEM_TERM) {
		if (!use->is_in_glossary)
			glossary_add_term(graph->glossary, text);
		use->is_in_glossary = true;
		return true;
	}
	if (!use->is_resolved || use->kind != item.kind) {
		if (item.kind == ITEM_FILING
			    ? !find_event(graph, text, &use->vertex, error)
			    : !find_entity(graph, text, item.kind, &use->vertex, error))
			return false;
		use->kind = item.kind;
		use->is_resolved = true;
	}

	const Vertex *vertex = use->vertex;

	if (!vertex || !vertex->id)
		return true;
	if (graph->tables)
		g_array_append_vals(
			graph->tables->edges,
			&(EdgeRow){ article.row, vertex->row, item.weight, item.placement }, 1);
	if (item.placement.prominence)
		placement_append_name(graph->placements, vertex->id, item.placement);
	graph->counts.edges += 2;
	return graph_files_edges(graph->files, article.id, vertex->id, vertex->type, item.weight,
				 error);
}

static VertexRow *add_article_row(Tables *tables, const ArticleSummary *summary, const char *id)
{
	/* An id that was changed to fit on one line cannot be looked up in the store. */
	bool stored = strcmp(id, summary_id(summary)) == 0;
	VertexRow fields = { TYPE_DOCUMENT, true, summary->roundup, stored, .time = summary->time };

	return tables_add_vertex(tables, &fields, id, summary_title(summary));
}

static bool add_summary(Graph *graph, const ArticleSummary *summary, const TextTable *texts,
			GError **error)
{
	Vertex article = { claim_id(graph, summary_id(summary)), .type = TYPE_DOCUMENT };

	if (!article.id)
		return true;
	if (graph->tables)
		article.row = add_article_row(graph->tables, summary, article.id);
	graph->counts.articles++;
	if (!spool_vertex(graph, article.id, TYPE_DOCUMENT, summary_title(summary),
			  summary_boundaries(summary), error))
		return false;
	placement_append_article(g_string_truncate(graph->placements, 0), article.id,
				 summary->time);
	g_array_set_size(graph->uses, texts->texts->len);
	for (size_t i = 0; i < summary->item_count; i++)
		if (!add_item(graph, article, summary->items[i],
			      texts->texts->pdata[summary->items[i].text], error))
			return false;
	return graph_files_placements(graph->files, g_string_append_c(graph->placements, '\n'),
				      error);
}

bool graph_add(Record *article, void *data, GError **error)
{
	Graph *graph = data;
	g_autofree ArticleSummary *summary =
		summary_new(article, graph->analyzer, graph->all_orgs, graph->own_texts);

	return add_summary(graph, summary, graph->own_texts, error);
}

static bool write_vertex(char *line, G_GNUC_UNUSED size_t size, void *data, GError **error)
{
	Graph *graph = data;
	WordType type = *strsep(&line, "\t") - 'A';
	const char *id = strsep(&line, "\t");
	const char *name = strsep(&line, "\t");

	words_from_boundaries(&graph->words, name, line);

	g_autoptr(GArray) terms = glossary_find(graph->glossary, &graph->words);

	return graph_files_vertex(graph->files, id, name, type, terms, error);
}

bool graph_finish(Graph *graph, GraphCounts *counts, GError **error)
{
	*counts = graph->counts;
	return glossary_compile(graph->glossary, error) &&
	       spool_each_line(graph->spool, write_vertex, graph, error);
}

Tables *graph_build(const Analyzer *analyzer, Store *store, Glossary *glossary, GraphFiles *files,
		    const GPtrArray *summaries, TextTable *texts, GError **error)
{
	g_autoptr(Graph) graph = graph_new(analyzer, store, glossary, files, false, error);
	GraphCounts counts;

	if (!graph)
		return NULL;
	graph->tables = tables_new();
	for (size_t i = 0; i < summaries->len; i++)
		if (!add_summary(graph, summaries->pdata[i], texts, error))
			return NULL;
	if (!graph_finish(graph, &counts, error))
		return NULL;
	graph->tables->edge_count = counts.edges;
	return g_steal_pointer(&graph->tables);
}
