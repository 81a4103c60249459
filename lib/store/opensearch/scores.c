/*
 * This file builds the clauses that score a query's texts. BM25 on a cluster takes a phrase to be
 * as rare as its tokens together, and a token here is one character, so a long common word would
 * outweigh a short rare one. Two requests therefore ask how rare the characters and the texts are,
 * and each text is boosted by the ratio. It then weighs by its own rarity, as on SQLite.
 */
#include "gaoku/core/compare.h"
#include "query_dsl.h"

#include <math.h>

static void collect_scored_texts(const Query *query, GPtrArray *texts)
{
	if (query->kind == QUERY_TEXT && query->weight > 0)
		g_ptr_array_add(texts, (Query *)query);
	for (size_t i = 0; query->kind != QUERY_NOT && i < query->children->len; i++)
		collect_scored_texts(query->children->pdata[i], texts);
}

/* Orders texts by how much they are likely to add to a score. A longer text tends to be rarer. */
static int by_importance(const void *a, const void *b)
{
	const Query *left = *(Query *const *)a, *right = *(Query *const *)b;

	return COMPARE(right->weight * right->wanted.count, left->weight * left->wanted.count);
}

static double idf(int64_t with_term, int64_t documents)
{
	with_term = MIN(with_term, documents);
	return log(1 + (documents - with_term + 0.5) / (with_term + 0.5));
}

/* Asks how many documents have each character of the texts in each field, on one of the shards. */
static bool count_characters(Cluster *cluster, const Index *index, const GPtrArray *texts,
			     Reply *reply, GError **error)
{
	g_autoptr(GString) all = g_string_new(NULL);
	g_autoptr(GString) body = g_string_new("{\"term_statistics\":true,\"positions\":false,"
					       "\"offsets\":false,\"doc\":{");

	for (size_t i = 0; i < texts->len; i++)
		g_string_append(all, ((const Query *)texts->pdata[i])->value);
	for (const char *const *field = index->schema->texts; *field; field++) {
		g_string_append_printf(body, "\"%s" TEXT_SUFFIX "\":", *field);
		json_append_string(body, all->str);
		g_string_append(body, field[1] ? "," : "}}");
	}
	/* The routing picks the same shard every time, so that a search gives the same scores. */
	return cluster_request(cluster, reply, error, "POST", body->str,
			       "/%s/_termvectors?routing=0&realtime=false", index->alias);
}

static void append_count(GString *body, Clause clause)
{
	g_string_append_printf(body,
			       "{}\n{\"size\":0,\"track_total_hits\":true,"
			       "\"query\":{\"bool\":{\"filter\":%s}}}\n",
			       clause.json);
}

/* Asks how many documents match the filters, and then how many of those have each text. */
static bool count_texts(Cluster *cluster, Translator *translator, const GPtrArray *texts,
			Clause filters, Reply *reply, GError **error)
{
	g_autoptr(GString) body = g_string_new(NULL);

	append_count(body, filters);
	for (size_t i = 0; i < texts->len; i++)
		append_count(body, clause_and(translator, filters,
					      clause_phrase(translator, texts->pdata[i])));
	return cluster_request(cluster, reply, error, "POST", body->str, "/%s/_msearch",
			       translator->index->alias);
}

/* Returns the IDF that the cluster gives a phrase, from one field's term vector. */
static double idf_of_characters(Json vector, const Query *text)
{
	int64_t documents =
		json_int(json_member(json_member(vector, "field_statistics"), "doc_count"), 0);
	Json terms = json_member(vector, "terms");
	double sum = 0;

	for (size_t i = 0; i < text->wanted.count; i++) {
		char character[8] = { 0 };

		g_unichar_to_utf8(text->wanted.chars[i], character);
		sum += idf(json_int(json_member(json_member(terms, character), "doc_freq"), 0),
			   documents);
	}
	return sum;
}

static int64_t next_count(JsonIter *responses)
{
	return json_next(responses) ? reply_total(&(Reply){ .json = responses->value }) : -1;
}

typedef struct {
	const Query *text;
	double idf; /* The text's own IDF, or 0 if it is not known. */
	Json vectors;
} Rarity;

static double boost_in(const char *field, void *data)
{
	const Rarity *rarity = data;
	g_autofree char *name = g_strconcat(field, TEXT_SUFFIX, NULL);
	Json vector = json_member(rarity->vectors, name);
	double given = vector.size && rarity->idf ? idf_of_characters(vector, rarity->text) : 0;

	return rarity->text->weight * (given > 0 ? rarity->idf / given : 1);
}

/* Returns a new array of the most important texts whose clauses fit in `room` leaves. */
static GPtrArray *scored_texts(Translator *translator, const Query *query, size_t room)
{
	GPtrArray *texts = g_ptr_array_new();
	size_t kept = 0;

	collect_scored_texts(query, texts);
	g_ptr_array_sort(texts, by_importance);
	for (size_t leaves = 0; kept < texts->len; kept++) {
		leaves += clause_phrase(translator, texts->pdata[kept]).leaves;
		if (leaves > room)
			break;
	}
	g_ptr_array_set_size(texts, kept);
	return texts;
}

/*
 * A serverless cluster has no term vectors, so a failure to count only leaves the scores as the
 * cluster gives them. Any fault that matters fails the search itself.
 */
void scores_append(GString *out, Cluster *cluster, Translator *translator, const Query *query,
		   Clause filters, size_t room)
{
	g_autoptr(GPtrArray) texts = scored_texts(translator, query, room);
	g_auto(Reply) characters = { 0 };
	g_auto(Reply) counts = { 0 };
	bool is_counted = texts->len > 1 &&
			  count_characters(cluster, translator->index, texts, &characters, NULL) &&
			  count_texts(cluster, translator, texts, filters, &counts, NULL);
	JsonIter responses = json_iter(json_member(counts.json, "responses"));
	int64_t documents = is_counted ? next_count(&responses) : -1;
	Json vectors = json_member(characters.json, "term_vectors");

	for (size_t i = 0; i < texts->len; i++) {
		int64_t with_text = documents < 0 ? -1 : next_count(&responses);
		Rarity rarity = { texts->pdata[i], with_text < 0 ? 0 : idf(with_text, documents),
				  vectors };

		g_string_append(
			g_string_append(out, i ? "," : ""),
			clause_boosted_phrase(translator, rarity.text, boost_in, &rarity).json);
	}
}
