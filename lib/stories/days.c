/* Makes the summaries of days, and converts them to and from records. */
#include "days.h"
#include "gaoku/store/articles.h"

enum { TERM_BYTES = 8, IN_TITLE = 1 << 3, IN_LEAD = 1 << 4, IS_NOVEL = 1 << 5, IS_LONG = 1 << 6 };

static void article_summary_clear(void *data)
{
	const ArticleSummary *article = data;

	g_free(article->id);
	g_free(article->terms);
}

static DaySummary *day_summary_new(Day day)
{
	DaySummary *summary = g_new(DaySummary, 1);

	*summary = (DaySummary){ day, g_array_new(false, false, sizeof(ArticleSummary)),
				 g_array_new(false, false, sizeof(FoundedStory)) };
	g_array_set_clear_func(summary->articles, article_summary_clear);
	return summary;
}

void day_summary_free(DaySummary *summary)
{
	g_array_unref(summary->articles);
	g_array_unref(summary->stories);
	g_free(summary);
}

Query *summarised_articles(Time since, Time until)
{
	return query_add(query_add(query_all_of(), query_time(since, until)),
			 query_equals("status", status_names[STATUS_ENABLE]));
}

typedef struct {
	const Analyzer *analyzer;
	DaySummary *summary;
} Summariser;

static uint32_t opening_hash(const char *title)
{
	const char *end = title;

	while (*end && !g_utf8_strchr(" :", -1, fold_char(g_utf8_get_char(end))))
		end = g_utf8_next_char(end);
	return term_hash((TextSpan){ title, end });
}

static bool add_article(Record *article, void *data, G_GNUC_UNUSED GError **error)
{
	const Summariser *summariser = data;
	Genre genre;
	g_autoptr(GArray) terms = article_terms(summariser->analyzer, article, &genre);
	ArticleSummary summary = {
		.id = g_strdup(record_text(article, "id")),
		.time = record_time(article, "publishTime"),
		.outlet = article_outlet(article),
		.genre = genre,
		.opening = opening_hash(record_text_or_empty(article, "title")),
		.term_count = terms->len,
		.terms = g_memdup2(terms->data, terms->len * sizeof(ArticleTerm)),
	};

	for (size_t i = 0; i < summary.term_count; i++)
		summary.terms[i].text = NULL;
	g_array_append_val(summariser->summary->articles, summary);
	return true;
}

DaySummary *day_summary_of_articles(Store *store, const Analyzer *analyzer, Day day, GError **error)
{
	g_autoptr(Query) query = summarised_articles(day_start(day), day_start(day + 1));
	g_autoptr(DaySummary) summary = day_summary_new(day);
	Summariser summariser = { analyzer, summary };

	if (!store_each(store, &(Selection){ ARTICLES, query, .order = ORDER_OLDEST }, add_article,
			&summariser, error))
		return NULL;
	return g_steal_pointer(&summary);
}

/* Appends an article's summary as a JSON list, with or without what assigning it has added. */
static void append_article(GString *out, const ArticleSummary *article, bool is_assigned)
{
	guchar bytes[MAX_ARTICLE_TERMS * TERM_BYTES], *p = bytes;

	for (size_t i = 0; i < article->term_count; i++) {
		const ArticleTerm *term = &article->terms[i];
		uint64_t flags = term->kind | term->in_title * IN_TITLE | term->in_lead * IN_LEAD |
				 (is_assigned && term->is_novel) * IS_NOVEL |
				 term->is_long * IS_LONG;
		uint64_t packed = GUINT64_TO_LE(term->hash | (uint64_t)term->family << 32 |
						(uint64_t)term->commonness << 48 | flags << 56);

		p = mempcpy(p, &packed, TERM_BYTES);
	}

	g_autofree char *terms = g_base64_encode(bytes, p - bytes);

	json_append_string(g_string_append_c(out, '['), article->id);
	json_append_int(json_next_item(out), article->time);
	json_append_int(json_next_item(out), article->outlet);
	json_append_int(json_next_item(out), article->genre);
	json_append_int(json_next_item(out), article->opening);
	json_append_int(json_next_item(out), is_assigned ? article->thread : 0);
	json_append_string(json_next_item(out), terms);
	g_string_append_c(out, ']');
}

uint32_t day_summary_digest(const DaySummary *summary)
{
	g_autoptr(GString) text = g_string_new(NULL);
	uint64_t digest = 0;

	EACH(const ArticleSummary, article, summary->articles) {
		append_article(g_string_truncate(text, 0), article, false);
		digest = text_hash(text->str, text->len, digest);
	}
	return (uint32_t)digest;
}

TimeText day_id(Day day)
{
	return time_format_period(day_start(day), PERIOD_DAY);
}

Record *day_summary_to_record(const DaySummary *summary)
{
	GString *articles = g_string_new("["), *stories = g_string_new("[");
	Record *record = record_new();

	EACH(const ArticleSummary, article, summary->articles)
		append_article(json_next_item(articles), article, true);
	EACH(const FoundedStory, story, summary->stories) {
		json_append_int(g_string_append_c(json_next_item(stories), '['), story->thread);
		json_append_int(json_next_item(stories), story->origin);
		json_append_int(json_next_item(stories), story->since);
		hashes_append(json_next_item(stories), story->key, MAX_KEY_TERMS);
		g_string_append_c(stories, ']');
	}
	record_set_text(record, "id", day_id(summary->day).text);
	record_take_bytes(record, "articles", g_string_append_c(articles, ']'));
	record_take_bytes(record, "stories", g_string_append_c(stories, ']'));
	return record;
}

static void read_terms(ArticleSummary *article, Json json)
{
	g_autofree char *text = json_text(json);
	size_t size = 0;
	g_autofree guchar *bytes = g_base64_decode(text ?: "", &size);

	article->term_count = MIN(size / TERM_BYTES, MAX_ARTICLE_TERMS);
	article->terms = g_new(ArticleTerm, article->term_count);
	for (size_t i = 0; i < article->term_count; i++) {
		uint64_t packed;

		memcpy(&packed, bytes + i * TERM_BYTES, TERM_BYTES);
		packed = GUINT64_FROM_LE(packed);

		unsigned flags = packed >> 56;

		article->terms[i] = (ArticleTerm){
			.hash = (uint32_t)packed,
			.family = (uint16_t)(packed >> 32),
			.commonness = (uint8_t)(packed >> 48),
			.kind = MIN(flags % IN_TITLE, TERM_DESIGNATOR),
			.in_title = flags & IN_TITLE,
			.in_lead = flags & IN_LEAD,
			.is_novel = flags & IS_NOVEL,
			.is_long = flags & IS_LONG,
		};
	}
}

DaySummary *day_summary_from_record(Day day, const Record *record)
{
	DaySummary *summary = day_summary_new(day);

	for (JsonIter it = json_iter(record_get(record, "articles")); json_next(&it);) {
		enum { ID, TIME, OUTLET, GENRE, OPENING, THREAD, TERMS, PARTS };
		Json parts[PARTS];

		tuple_read(it.value, parts, PARTS);

		ArticleSummary article = { .id = json_text(parts[ID]) ?: g_strdup(""),
					   .time = json_int(parts[TIME], 0),
					   .outlet = (uint32_t)json_int(parts[OUTLET], 0),
					   .genre = json_int(parts[GENRE], 0),
					   .opening = (uint32_t)json_int(parts[OPENING], 0),
					   .thread = json_int(parts[THREAD], 0) };

		read_terms(&article, parts[TERMS]);
		g_array_append_val(summary->articles, article);
	}
	for (JsonIter it = json_iter(record_get(record, "stories")); json_next(&it);) {
		enum { THREAD, ORIGIN, SINCE, KEY, PARTS };
		Json parts[PARTS];

		tuple_read(it.value, parts, PARTS);

		FoundedStory story = { .thread = json_int(parts[THREAD], 0),
				       .origin = json_int(parts[ORIGIN], 0),
				       .since = (Day)json_int(parts[SINCE], 0) };

		hashes_read(parts[KEY], story.key, MAX_KEY_TERMS);
		g_array_append_val(summary->stories, story);
	}
	return summary;
}
