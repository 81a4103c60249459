/*
 * Assigns a batch of articles to events in two passes. The first pass finds the articles whose
 * titles match an event's own name. The second pass applies all the rules, including comparison
 * with those articles. The result therefore does not depend on which article comes first.
 */
#include "gaoku/core/config.h"
#include "scoring.h"

const char *const rules_names[] = { "scored", "classic", NULL };

static const double DEFAULT_THRESHOLD = 0.9;

struct Filer {
	CandidateIndex index;
	GArray *scores;
	double threshold;
};

/* The texts of a batch that are sent to the embeddings model, and the vectors that come back. */
typedef struct {
	GPtrArray *texts;
	/*
	 * Maps an article or a candidate event to the index of its text among those sent to the
	 * embedding model.
	 */
	GHashTable *positions;
	GPtrArray *candidates;
	Vectors vectors;
} EmbeddingBatch;

static void embedding_batch_clear(EmbeddingBatch *batch)
{
	g_ptr_array_unref(batch->texts);
	g_hash_table_unref(batch->positions);
	g_ptr_array_unref(batch->candidates);
	vectors_clear(&batch->vectors);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EmbeddingBatch, embedding_batch_clear)

static bool read_threshold(double *threshold, GError **error)
{
	const char *text = config_text("embeddings-threshold");
	char *end;

	if (!text)
		return true;
	*threshold = g_ascii_strtod(text, &end);
	if (*end || !(*threshold > 0 && *threshold <= 1))
		return fail(error, EX_CONFIG,
			    "embeddings-threshold: \"%s\" is not a number above 0 and up to 1",
			    text);
	return true;
}

Filer *filer_new(const FilerSettings *settings, GError **error)
{
	double threshold = DEFAULT_THRESHOLD;

	if (settings->embedder && !read_threshold(&threshold, error))
		return NULL;
	return g_memdup2(&(Filer){ candidates_new(settings),
				   g_array_new(false, false, sizeof(CandidateScore)), threshold },
			 sizeof(Filer));
}

void filer_free(Filer *filer)
{
	candidates_clear(&filer->index);
	g_array_unref(filer->scores);
	g_free(filer);
}

void filer_add(Filer *filer, Record *event)
{
	candidates_add(&filer->index, event);
}

static bool is_fileable(const Record *article)
{
	return record_is_enabled(article) && !is_filed_by_person(article) &&
	       record_time(article, "publishTime") != TIME_NONE;
}

static void add_text(EmbeddingBatch *batch, const void *owner, const Headline *headline)
{
	g_hash_table_insert(batch->positions, (void *)owner, GUINT_TO_POINTER(batch->texts->len));
	g_ptr_array_add(batch->texts, g_strdup(headline->text));
}

static void add_article_texts(EmbeddingBatch *batch, const Scoring *scoring)
{
	g_autoptr(Headline) title = headline_new(scoring->index->settings.analyzer,
						 record_text_or_empty(scoring->article, "title"));

	add_text(batch, scoring->article, title);
	for (size_t i = 0; i < scoring->window->candidates->len; i++) {
		const Candidate *candidate = scoring->window->candidates->pdata[i];

		if (!candidate->vector && !g_hash_table_contains(batch->positions, candidate)) {
			add_text(batch, candidate, candidate->name);
			g_ptr_array_add(batch->candidates, (void *)candidate);
		}
	}
}

static const float *vector_of(const EmbeddingBatch *batch, const void *owner)
{
	void *index;

	if (!g_hash_table_lookup_extended(batch->positions, owner, NULL, &index))
		return NULL;
	return vectors_at(&batch->vectors, GPOINTER_TO_UINT(index));
}

static bool embed_batch(Embedder *embedder, EmbeddingBatch *batch, GError **error)
{
	const GPtrArray *texts = batch->texts;

	if (texts->len && !embedder_embed(embedder, (const char *const *)texts->pdata, texts->len,
					  &batch->vectors, error))
		return false;
	for (size_t i = 0; i < batch->candidates->len; i++) {
		Candidate *candidate = batch->candidates->pdata[i];

		candidate->vector = g_memdup2(vector_of(batch, candidate),
					      batch->vectors.dimension * sizeof(float));
	}
	return true;
}

static bool find_window(Scoring *scoring, GError **error)
{
	scoring->window = candidates_around(scoring->index,
					    record_time(scoring->article, "publishTime"), error);
	return scoring->window;
}

static bool score_by_names(Filer *filer, Record *article, EmbeddingBatch *batch, GError **error)
{
	Scoring scoring = { &filer->index, NULL, article, filer->scores, .names_only = true };

	if (!find_window(&scoring, error))
		return false;

	const CandidateScore *choice = scoring_choose(&scoring);

	if (choice)
		candidates_note_filing(&filer->index, article, choice->candidate->id);
	else if (batch && filer->index.settings.embedder && scoring.window->candidates->len &&
		 !article_is_roundup(article))
		add_article_texts(batch, &scoring);
	return true;
}

bool filer_preview(Record *article, void *data, GError **error)
{
	Filer *filer = data;

	return event_names_follow(filer->index.names, article, error) &&
	       (!is_fileable(article) || score_by_names(filer, article, NULL, error));
}

/*
 * Finds the articles in a batch that match an event's name, and fetches embeddings. Articles that
 * people assigned to events are recorded last, once all the days that may hold their events have
 * been loaded.
 */
static bool first_pass(Filer *filer, const GPtrArray *articles, EmbeddingBatch *batch,
		       GError **error)
{
	for (size_t i = 0; i < articles->len; i++)
		if (is_fileable(articles->pdata[i]) &&
		    !score_by_names(filer, articles->pdata[i], batch, error))
			return false;
	for (size_t i = 0; i < articles->len; i++) {
		g_autofree char *event_id = article_event_id(articles->pdata[i]);

		if (is_filed_by_person(articles->pdata[i]))
			candidates_note_filing(&filer->index, articles->pdata[i], event_id);
	}
	return embed_batch(filer->index.settings.embedder, batch, error);
}

static bool file_article(Scoring *scoring, RecordFn take, void *data, GError **error)
{
	const FilerSettings *settings = &scoring->index->settings;

	if (!is_fileable(scoring->article))
		return settings->report == FILING_REVIEW || take(scoring->article, data, error);
	if (!find_window(scoring, error))
		return false;
	if (settings->rules == RULES_CLASSIC) {
		scoring_file_classic(scoring);
		return take(scoring->article, data, error);
	}

	const CandidateScore *choice = scoring_choose(scoring);

	scoring_apply(scoring, choice);
	if (settings->report == FILING_REVIEW)
		return json_is_set(record_get(scoring->article, "relationEvent")) ||
		       scoring_review(scoring, take, data, error);
	if (settings->report == FILING_EXPLAIN)
		scoring_explain(scoring, choice);
	return take(scoring->article, data, error);
}

bool filer_file(Filer *filer, const GPtrArray *articles, RecordFn take, void *data, GError **error)
{
	CandidateIndex *index = &filer->index;
	g_auto(EmbeddingBatch) batch = { g_ptr_array_new_with_free_func(g_free),
					 g_hash_table_new(NULL, NULL),
					 .candidates = g_ptr_array_new() };

	candidates_trim(index);
	for (size_t i = 0; i < articles->len; i++)
		if (!event_names_follow(index->names, articles->pdata[i], error))
			return false;

	bool needs_first_pass = index->settings.rules == RULES_SCORED &&
				(!index->settings.has_preview || index->settings.embedder);

	if (needs_first_pass && !first_pass(filer, articles, &batch, error))
		return false;
	for (size_t i = 0; i < articles->len; i++) {
		Record *article = articles->pdata[i];
		Scoring scoring = { index, NULL, article, filer->scores,
				    .threshold = filer->threshold };

		scoring.vector = vector_of(&batch, article);
		scoring.dimension = batch.vectors.dimension;
		if (!file_article(&scoring, take, data, error))
			return false;
	}
	return true;
}
