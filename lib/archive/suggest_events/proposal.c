/* Turns a group of articles into a proposed event, with a name and a time. */
#include "gaoku/core/compare.h"
#include "gaoku/events/events.h"
#include "unfiled_articles.h"

#include <inttypes.h>

/* At most this many titles are tried as the name, and each against at most this many articles. */
enum { MAX_TRIED_NAMES = 12, MAX_SAMPLE_ARTICLES = 16 };

static int by_time(const void *a, const void *b)
{
	const UnfiledItem *left = *(UnfiledItem *const *)a, *right = *(UnfiledItem *const *)b;

	return COMPARE(left->spooled.time, right->spooled.time) ?: strcmp(left->name, right->name) ?: g_strcmp0(left->id, right->id);
}

static size_t count_fitting(const Group *group, const HeadlineIndex *index, const Headline *name)
{
	size_t count = MIN(group->items->len, MAX_SAMPLE_ARTICLES), fitting = 0;

	for (size_t i = 0; i < count; i++) {
		const UnfiledItem *item = group->items->pdata[i * group->items->len / count];

		fitting += similarity_fits(headline_compare(index, item->headline, name));
	}
	return fitting;
}

/* Returns true if a title makes a better name than another that as many articles fit. */
static bool is_plainer(const UnfiledItem *a, const UnfiledItem *b)
{
	return (COMPARE(a->is_labelled, b->is_labelled) ?: COMPARE(strlen(a->name), strlen(b->name)) ?: by_time(&a, &b)) < 0;
}

/* Names the event after the title that most articles fit, shortened if as many fit that. */
static char *choose_name(const Group *group, const HeadlineIndex *index, const Analyzer *analyzer)
{
	size_t count = MIN(group->distinct->len, MAX_TRIED_NAMES), most = 0;
	const UnfiledItem *best = NULL;

	for (size_t i = 0; i < count; i++) {
		const UnfiledItem *item = group->distinct->pdata[i * group->distinct->len / count];
		size_t fitting = count_fitting(group, index, item->headline);

		if (!best || fitting > most || (fitting == most && is_plainer(item, best))) {
			best = item;
			most = fitting;
		}
	}
	g_assert(best);

	g_autofree char *shortened = name_shorten(best->name);
	g_autoptr(Headline) headline = shortened ? headline_new(analyzer, shortened) : NULL;

	return g_strdup(headline && count_fitting(group, index, headline) >= most ? shortened
										  : best->name);
}

/* Returns the time of the first article that has all the others within a day. */
static Time choose_time(const Group *group)
{
	UnfiledItem *const *item = (UnfiledItem *const *)group->items->pdata;

	while ((*item)->spooled.day < group->last_day - 1)
		item++;
	return (*item)->spooled.time;
}

static void add_articles(Record *event, const Group *group)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(g_int64_hash, g_int64_equal);
	GString *ids = g_string_new("["), *hashes = g_string_new(NULL);

	for (size_t i = 0; i < group->items->len; i++) {
		UnfiledItem *item = group->items->pdata[i];

		if (item->id)
			json_append_string(json_next_item(ids), item->id);
		if (g_hash_table_add(seen, &item->title_hash))
			g_string_append_printf(hashes, "%s%016" PRIx64, i ? " " : "",
					       item->title_hash);
	}
	record_set_int(event, ARTICLE_COUNT, group->items->len);
	record_take_bytes(event, ARTICLE_IDS, g_string_append_c(ids, ']'));
	record_set_text(event, SUGGESTED_NAME, record_text(event, "eventName"));
	record_take_text(event, TITLE_HASHES, g_string_free(hashes, false));
}

Record *group_propose(Group *group, const HeadlineIndex *index, const Analyzer *analyzer)
{
	Record *event = record_new();

	g_ptr_array_sort(group->items, by_time);
	record_take_text(event, "eventName", choose_name(group, index, analyzer));
	record_set_time(event, "eventTime", choose_time(group));
	add_articles(event, group);
	return event;
}
