/*
 * Collects the articles that belong to no event in a spool, and then groups them day by day. The
 * proposed events go to the same spool, from which they are read in order of size.
 */
#include "gaoku/core/compare.h"
#include "gaoku/core/files.h"
#include "gaoku/core/text.h"
#include "gaoku/events/events.h"
#include "unfiled_articles.h"

#include <unistd.h>

enum { EXCERPT_CHARS = 300 };

void item_free(UnfiledItem *item)
{
	headline_free(item->headline);
	headline_free(item->lead);
	g_free(item->id);
	g_free(item->name);
	g_free(item);
}

Suggester *suggester_new(const Analyzer *analyzer, Store *store)
{
	Suggester suggester = { analyzer, store,
				.articles = g_array_new(false, false, sizeof(SpooledArticle)) };

	return g_memdup2(&suggester, sizeof(suggester));
}

void suggester_free(Suggester *suggester)
{
	g_clear_pointer(&suggester->spool, fclose);
	g_array_unref(suggester->articles);
	g_free(suggester);
}

static bool spool_record(Suggester *suggester, const Record *record, off_t *offset, uint32_t *size,
			 GError **error)
{
	g_autoptr(GString) json = record_json(record);

	if (!suggester->spool && !(suggester->spool = spool_new(error)))
		return false;
	*offset = suggester->spool_size;
	*size = json->len;
	suggester->spool_size += (off_t)json->len;
	return spool_write(suggester->spool, json->str, json->len, error);
}

Record *suggester_read(const Suggester *suggester, off_t offset, size_t size, GError **error)
{
	g_autofree char *json = g_malloc(size);

	if (fflush(suggester->spool) != 0 ||
	    pread(fileno(suggester->spool), json, size, offset) != (ssize_t)size) {
		spool_fail(error);
		return NULL;
	}
	return record_parse(json, size, error);
}

int day_number(Time time)
{
	int interval =
		g_time_zone_find_interval(time_zone(), G_TIME_TYPE_UNIVERSAL, time / TIME_SECOND);
	Time local = time + g_time_zone_get_offset(time_zone(), interval) * TIME_SECOND;

	return (int)(local / TIME_DAY - (local % TIME_DAY < 0));
}

static bool add_article(Suggester *suggester, Record *article, bool is_news, GError **error)
{
	const char *id = record_text(article, "id");
	Time time = record_time(article, "publishTime");

	if (record_is_enabled(article) && !article_require_text(article, error))
		return false;
	if (time == TIME_NONE || !record_is_enabled(article) || article_is_roundup(article) ||
	    json_is_set(record_get(article, "relationEvent")))
		return true;

	bool is_labelled;
	g_autofree char *name =
		name_from_title(record_text_or_empty(article, "title"), &is_labelled);

	if (!name)
		return true;

	g_autofree char *folded = text_fold(name);
	g_autoptr(Record) excerpt = record_new();
	const char *content = record_text_or_empty(article, "content"), *end = content;
	SpooledArticle spooled = { time, text_hash(folded, strlen(folded), 0),
				   id ? text_hash(id, strlen(id), 0) : 0, .day = day_number(time),
				   .is_news = is_news };

	for (size_t i = 0; i < EXCERPT_CHARS && *end; i++)
		text_next(&end);
	record_set_text(excerpt, "id", id);
	record_copy_field(excerpt, article, "title");
	record_take_text(excerpt, "content", g_strndup(content, end - content));
	record_set_text(excerpt, "name", name);
	record_set_int(excerpt, "isLabelled", is_labelled);
	return spool_record(suggester, excerpt, &spooled.offset, &spooled.size, error) &&
	       g_array_append_val(suggester->articles, spooled);
}

bool suggester_add(Record *article, void *suggester, GError **error)
{
	return add_article(suggester, article, false, error);
}

bool suggester_add_news(Record *article, Suggester *suggester, GError **error)
{
	return add_article(suggester, article, true, error);
}

static int by_id(const void *a, const void *b)
{
	return COMPARE(((const SpooledArticle *)a)->id_hash, ((const SpooledArticle *)b)->id_hash);
}

static int by_time(const void *a, const void *b)
{
	const SpooledArticle *left = a, *right = b;

	return COMPARE(left->time, right->time) ?: COMPARE(left->name_hash, right->name_hash) ?: by_id(a, b);
}

/* Keeps the first article with each id. */
static void drop_repeats(GArray *articles)
{
	SpooledArticle *all = (SpooledArticle *)articles->data;
	size_t kept = 0;

	g_array_sort(articles, by_id);
	for (size_t i = 0; i < articles->len; i++)
		if (!kept || !all[i].id_hash || all[i].id_hash != all[kept - 1].id_hash)
			all[kept++] = all[i];
	g_array_set_size(articles, kept);
}

/* Appends an article to the items of its day, unless it belongs to an event that is in use. */
static bool add_item(const Suggester *suggester, const KnownEvents *known,
		     const SpooledArticle *spooled, GPtrArray *items, GError **error)
{
	g_autoptr(Record) excerpt =
		suggester_read(suggester, spooled->offset, spooled->size, error);

	if (!excerpt)
		return false;

	const char *name = record_text(excerpt, "name");
	UnfiledItem *item = g_new(UnfiledItem, 1);

	*item = (UnfiledItem){ *spooled,
			       g_strdup(record_text(excerpt, "id")),
			       g_strdup(name),
			       json_int(record_get(excerpt, "isLabelled"), 0),
			       article_title_hash(excerpt),
			       .headline = headline_new(suggester->analyzer, name) };
	item->lead = headline_of_lead(suggester->analyzer, excerpt);

	KnownAs known_as = known_events_find(known, item);

	item->is_of_removed = known_as == KNOWN_REMOVED;
	if (known_as == KNOWN_ENABLED) {
		item_free(item);
		return true;
	}
	g_ptr_array_add(items, item);
	return true;
}

typedef struct {
	size_t article_count;
	Time time;
	off_t offset;
	uint32_t size;
} SpooledEvent;

typedef struct {
	Suggester *suggester;
	size_t min_articles;
	GArray *events;
} Proposals;

static bool propose(Group *group, const HeadlineIndex *index, void *data, GError **error)
{
	const Proposals *proposals = data;
	const UnfiledItem *first = group->items->pdata[0];

	if (group->items->len < MAX(proposals->min_articles, 1u + first->spooled.recurs))
		return true;

	for (size_t i = 0; i < group->items->len; i++)
		if (((const UnfiledItem *)group->items->pdata[i])->is_of_removed)
			return true;

	g_autoptr(Record) event = group_propose(group, index, proposals->suggester->analyzer);
	SpooledEvent spooled = { group->items->len, .time = record_time(event, "eventTime") };

	return spool_record(proposals->suggester, event, &spooled.offset, &spooled.size, error) &&
	       g_array_append_val(proposals->events, spooled);
}

static bool group_days(Proposals *proposals, GError **error)
{
	const Suggester *suggester = proposals->suggester;
	const SpooledArticle *articles = (SpooledArticle *)suggester->articles->data;
	g_autoptr(KnownEvents) known = known_events_new(suggester);
	g_autoptr(Grouper) grouper = grouper_new(propose, proposals);
	g_autoptr(GPtrArray) items = g_ptr_array_new();

	for (size_t i = 0; i < suggester->articles->len; g_ptr_array_set_size(items, 0)) {
		int day = articles[i].day;
		bool ok = known_events_move(known, &articles[i], error);

		for (; ok && i < suggester->articles->len && articles[i].day == day; i++)
			ok = articles[i].is_column ||
			     add_item(suggester, known, &articles[i], items, error);
		if (!grouper_add_day(grouper, day, items, ok ? error : NULL) || !ok)
			return false;
	}
	return grouper_add_day(grouper, INT_MAX, items, error);
}

static int larger_first(const void *a, const void *b)
{
	const SpooledEvent *left = a, *right = b;

	return COMPARE(right->article_count, left->article_count)
		       ?: COMPARE(right->time, left->time);
}

bool suggester_finish(Suggester *suggester, size_t min_articles, RecordFn take, void *data,
		      GError **error)
{
	g_autoptr(GArray) events = g_array_new(false, false, sizeof(SpooledEvent));

	drop_repeats(suggester->articles);
	if (!suggester_find_columns(suggester, error))
		return false;
	g_array_sort(suggester->articles, by_time);
	if (!group_days(&(Proposals){ suggester, min_articles, events }, error))
		return false;
	g_array_sort(events, larger_first);
	EACH(SpooledEvent, spooled, events) {
		g_autoptr(Record) event =
			suggester_read(suggester, spooled->offset, spooled->size, error);

		if (!event || !take(event, data, error))
			return false;
	}
	return true;
}
