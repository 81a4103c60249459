/*
 * Finds the entities that occur in the same articles as a given name.
 *
 * An entity's score is the product of two logarithms: of how much it co-occurs with the name, and
 * of how far that exceeds chance. The first demotes an entity seen once, and the second a
 * ubiquitous one such as 中国. In the first, each shared article counts by how closely it ties the
 * two names. The lift of a rare entity is unreliable, so the score of few articles is discounted.
 */
#include "gaoku/core/compare.h"
#include "reader.h"

#include <math.h>

/* An article that names more entities than this is weaker evidence that any two are related. */
#define MAX_FOCUSED_ENTITIES 12.0

typedef struct {
	Vertex entity;
	/*
	 * How many articles mention both this entity and the queried name, how many of those
	 * are round-ups, and how many of the others have both in one sentence.
	 */
	uint32_t count, roundups, close;
	double strength, lift, score;
	bool is_placed; /* False if the graph has no placements, and so only counts articles. */
} Neighbour;

typedef struct {
	Vertex article;
	double strength;
	Time time;
} SharedArticle;

/* How an article mentions the queried name. */
typedef struct {
	float weight;
	Placement placement;
} AskedMention;

typedef struct {
	GraphReader *reader;
	const GraphQuery *query;
	GArray *asked, *articles;
	uint32_t *slots;	/* For each article, its index in `articles` plus one, or else 0. */
	AskedMention *mentions; /* These are in the order of `articles`. */
	/* True if round-up articles count as evidence that two entities are related. */
	bool roundups;
} NearSearch;

static const AskedMention *mention_in(const NearSearch *near, Vertex article)
{
	return &near->mentions[near->slots[article] - 1];
}

/*
 * Estimates from 0 to 1 how surely an article is about both the queried name and a neighbour that
 * it mentions `weight` times.
 */
static inline double strength_of(const NearSearch *near, Vertex article, float weight,
				 Placement placement)
{
	const AskedMention *asked = mention_in(near, article);
	double degree = reader_degree(near->reader, article);
	double both = sqrtf(MAX(weight, 1) * MAX(asked->weight, 1));

	if (near->reader->index.entries[article].roundup)
		return 0;
	return MIN(1, both * MIN(MAX_FOCUSED_ENTITIES / degree, 1) / 2) *
	       closeness_of(asked->placement, placement);
}

static bool is_close(const NearSearch *near, Vertex article, Placement placement)
{
	return !near->reader->index.entries[article].roundup &&
	       placements_meet(mention_in(near, article)->placement, placement);
}

static void weigh_articles(NearSearch *near)
{
	const GraphIndex *index = &near->reader->index;

	for (size_t i = 0; i < near->articles->len; i++)
		near->slots[vertex_at(near->articles, i)] = i + 1;
	for (size_t i = 0; i < near->asked->len; i++) {
		Vertex asked = vertex_at(near->asked, i);
		Links links = vertex_links(index, asked);

		for (; !reader_is_article(near->reader, asked) && links.at < links.end;
		     links.at++) {
			if (!near->slots[links.at->to])
				continue;

			AskedMention *mention = &near->mentions[near->slots[links.at->to] - 1];

			mention->weight += links.at->weight;
			mention->placement =
				placement_join(mention->placement, link_placement(index, links.at));
		}
	}
}

static GArray *find_neighbours(const NearSearch *near)
{
	const GraphIndex *index = &near->reader->index;
	GArray *found = g_array_new(false, false, sizeof(Neighbour));
	/*
	 * `slots` holds, for each vertex, its index in `found` plus one. It is 0 for a vertex not
	 * found yet, and -1 for a queried vertex.
	 */
	g_autofree int32_t *slots = g_new0(int32_t, index->vertices);

	for (size_t i = 0; i < near->asked->len; i++)
		slots[vertex_at(near->asked, i)] = -1;
	for (size_t i = 0; i < near->articles->len; i++) {
		Vertex article = vertex_at(near->articles, i);

		for (Links links = vertex_links(index, article); links.at < links.end; links.at++) {
			Vertex entity = links.at->to;

			if (slots[entity] < 0 ||
			    !reader_is_wanted(near->reader, entity, near->query->types))
				continue;
			if (!slots[entity]) {
				g_array_append_vals(found, &(Neighbour){ .entity = entity }, 1);
				slots[entity] = found->len;
			}

			Neighbour *neighbour = &g_array_index(found, Neighbour, slots[entity] - 1);
			Placement placement = link_placement(index, links.at);

			neighbour->count++;
			neighbour->close += is_close(near, article, placement);
			neighbour->roundups += index->entries[article].roundup != 0;
			neighbour->is_placed |= placement.prominence != 0;
			neighbour->strength +=
				strength_of(near, article, links.at->weight, placement);
		}
	}
	return found;
}

static int compare_scores(const void *left, const void *right)
{
	const Neighbour *a = left, *b = right;

	return COMPARE(b->score, a->score) ?: (int)(b->count - a->count) ?:
		(int)(a->entity - b->entity);
}

static void rank(const NearSearch *near, GArray *neighbours)
{
	double all = near->reader->shown_articles;

	EACH(Neighbour, neighbour, neighbours) {
		double degree = MAX(reader_degree(near->reader, neighbour->entity), 1);
		double chance = degree / all * near->articles->len;
		double lift = (neighbour->count - neighbour->roundups) / chance;
		double discount =
			neighbour->is_placed ? neighbour->count / (neighbour->count + 1.0) : 1;

		neighbour->lift = lift;
		neighbour->score =
			discount * log2(1 + neighbour->strength) * log2(1 + lift * lift) / 2;
	}
	g_array_sort(neighbours, compare_scores);
}

/*
 * Returns the best-ranked related entities that have not been taken down or deleted, up to the
 * query's limit.
 */
static GArray *choose(const NearSearch *near, const GArray *neighbours, GError **error)
{
	g_autoptr(GArray) chosen = g_array_new(false, false, sizeof(Neighbour));

	for (size_t i = 0; i < neighbours->len && chosen->len < near->query->limit; i++) {
		Neighbour neighbour = g_array_index(neighbours, Neighbour, i);
		g_autoptr(GArray) one = g_array_append_val(vertices_new(), neighbour.entity);

		if (!near->roundups && neighbour.roundups == neighbour.count)
			continue;
		if (!reader_keep_live(near->reader, one, error))
			return NULL;
		if (one->len)
			g_array_append_val(chosen, neighbour);
	}
	return g_steal_pointer(&chosen);
}

static int compare_strengths(const void *left, const void *right)
{
	const SharedArticle *a = left, *b = right;

	return COMPARE(b->strength, a->strength) ?: COMPARE(b->time, a->time);
}

/* Sorts shared articles, with the strongest and then the newest first, and keeps at most `count`.
 */
static void keep_strongest(GArray *shared, size_t count)
{
	g_array_sort(shared, compare_strengths);
	g_array_set_size(shared, MIN(shared->len, count));
}

/* Returns the articles to cite for a neighbour. */
static GArray *find_evidence(const NearSearch *near, Vertex entity)
{
	const GraphIndex *index = &near->reader->index;
	g_autoptr(GArray) candidates = g_array_new(false, false, sizeof(SharedArticle));
	GArray *articles = vertices_new();
	size_t wanted = near->query->articles;
	SharedArticle weakest = { .strength = -1 }; /* Only a stronger article can be cited. */

	for (Links links = vertex_links(index, entity); links.at < links.end; links.at++) {
		Vertex article = links.at->to;

		if (!near->slots[article] || (!near->roundups && index->entries[article].roundup))
			continue;

		Placement placement = link_placement(index, links.at);
		SharedArticle shared = { article,
					 strength_of(near, article, links.at->weight, placement),
					 index->times[article] };

		if (compare_strengths(&shared, &weakest) >= 0 ||
		    g_array_append_val(candidates, shared)->len / 2 < wanted)
			continue;
		keep_strongest(candidates, wanted);
		weakest = g_array_index(candidates, SharedArticle, wanted - 1);
	}
	keep_strongest(candidates, wanted);
	EACH(SharedArticle, shared, candidates)
		g_array_append_val(articles, shared->article);
	return articles;
}

static GString *cite(const GraphReader *reader, const GArray *articles)
{
	GString *list = g_string_new("[");

	for (size_t i = 0; i < articles->len; i++) {
		Vertex article = vertex_at(articles, i);
		g_autoptr(Record) record = record_new();

		record_set_text(record, "id", vertex_stored_id(&reader->index, article));
		record_set_text(record, "title", reader_name(reader, article));
		reader_copy_time(reader, article, record);
		record_append(json_next_item(list), record);
	}
	return g_string_append_c(list, ']');
}

static Record *to_record(const NearSearch *near, Neighbour neighbour, const GArray *evidence)
{
	const GraphReader *reader = near->reader;
	Record *record = record_new();

	record_set_text(record, "name", reader_name(reader, neighbour.entity));
	record_set_text(record, "type", reader_type_name(reader, neighbour.entity));
	record_set_real(record, "score", neighbour.score);
	record_set_int(record, "count", neighbour.count);
	record_set_int(record, "digests", neighbour.roundups);
	record_set_int(record, "total", reader_degree(reader, neighbour.entity));
	record_set_text(record, "near", reader_name(reader, vertex_at(near->asked, 0)));
	record_set_text(record, "nearType", reader_type_name(reader, vertex_at(near->asked, 0)));
	record_take_text(record, "id", vertex_id(&reader->index, neighbour.entity));
	record_take_bytes(record, "articles", cite(reader, evidence));
	record_set_int(record, "close", neighbour.close);
	record_set_real(record, "strength", neighbour.strength);
	record_set_real(record, "lift", neighbour.lift);
	return record;
}

static GPtrArray *to_records(const NearSearch *near, const GArray *chosen, GError **error)
{
	g_autoptr(GPtrArray) evidence =
		g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
	g_autoptr(GArray) cited = vertices_new();

	for (size_t i = 0; i < chosen->len; i++) {
		GArray *articles = find_evidence(near, g_array_index(chosen, Neighbour, i).entity);

		g_array_append_vals(cited, articles->data, articles->len);
		g_ptr_array_add(evidence, articles);
	}
	if (!reader_load_details(near->reader, cited, error))
		return NULL;

	GPtrArray *records = record_array_new();

	for (size_t i = 0; i < chosen->len; i++)
		g_ptr_array_add(records, to_record(near, g_array_index(chosen, Neighbour, i),
						   evidence->pdata[i]));
	return records;
}

GPtrArray *graph_near(GraphReader *reader, const GraphQuery *query, GError **error)
{
	g_autoptr(GArray) asked = reader_find(reader, query->name, error);

	if (!asked)
		return reader_finish_query(reader, NULL, error);
	reader_set_window(reader, query->window);

	g_autoptr(GArray) articles = reader_articles(reader, asked, error);

	if (!articles)
		return reader_finish_query(reader, NULL, error);

	g_autofree uint32_t *slots = g_new0(uint32_t, reader->index.articles);
	g_autofree AskedMention *mentions = g_new0(AskedMention, articles->len);
	NearSearch near = { reader, query, asked, articles, slots, mentions, query->roundups };
	bool only_roundups = true;

	for (size_t i = 0; i < articles->len; i++)
		only_roundups &= reader->index.entries[vertex_at(articles, i)].roundup;
	near.roundups |= only_roundups;
	weigh_articles(&near);

	g_autoptr(GArray) neighbours = find_neighbours(&near);

	rank(&near, neighbours);

	g_autoptr(GArray) chosen = choose(&near, neighbours, error);

	reader->used_roundups = only_roundups && !query->roundups && chosen && chosen->len;
	return reader_finish_query(reader, chosen ? to_records(&near, chosen, error) : NULL, error);
}
