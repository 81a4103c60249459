/*
 * Groups articles by average-link clustering, one day at a time.
 *
 * Each article is compared with its nearest neighbours of that day and the day before. The pairs
 * are taken best first, and a pair joins its two groups if samples of their titles agree on
 * average. So the cost for an article does not depend on how many others there are.
 */
#include "gaoku/core/compare.h"
#include "unfiled_articles.h"

enum {
	NEIGHBOURS_BY_TITLE = 7,
	NEIGHBOURS_BY_LEAD = 3,
	MAX_SAMPLE_TITLES = 4,
	/* All of an event's articles must lie within a day of it. */
	MAX_SPAN_DAYS = 2,
};

/* Each article vouches for the others of its group, so less is asked than of a lone pair. */
static const double MIN_LINK_SCORE = 0.36, MIN_AVERAGE_SCORE = 0.25;
static const double MIN_LEAD_COSINE = 0.4;
/* What a pair that would fit but for a firm conflict adds to an average. */
static const double CONFLICT_SCORE = -0.6;

struct Grouper {
	GroupFn take;
	void *data;
	GPtrArray *groups;    /* The groups that may still grow, some of which are empty. */
	GPtrArray *yesterday; /* The items of the last day that stand for their names. */
	HeadlineIndex *index;
	int day;
	uint32_t next_number;
};

static void group_free(void *data)
{
	Group *group = data;

	g_ptr_array_unref(group->items);
	g_ptr_array_unref(group->distinct);
	g_free(group);
}

Grouper *grouper_new(GroupFn take, void *data)
{
	Grouper grouper = { take, data, g_ptr_array_new_with_free_func(group_free),
			    g_ptr_array_new(), .index = headline_index_new() };

	return g_memdup2(&grouper, sizeof(grouper));
}

void grouper_free(Grouper *grouper)
{
	g_ptr_array_unref(grouper->groups);
	g_ptr_array_unref(grouper->yesterday);
	headline_index_free(grouper->index);
	g_free(grouper);
}

static void add_to_group(Group *group, UnfiledItem *item)
{
	item->group = group;
	g_ptr_array_add(group->items, item);
	group->first_day = MIN(group->first_day, item->spooled.day);
	group->last_day = MAX(group->last_day, item->spooled.day);
}

static void start_group(Grouper *grouper, UnfiledItem *item)
{
	Group *group = g_new(Group, 1);

	*group = (Group){ g_ptr_array_new_with_free_func((GDestroyNotify)item_free),
			  g_ptr_array_new(), item->spooled.day, item->spooled.day,
			  grouper->next_number++ };
	add_to_group(group, item);
	g_ptr_array_add(group->distinct, item);
	g_ptr_array_add(grouper->groups, group);
}

static double score_by_lead(const Grouper *grouper, const UnfiledItem *item,
			    const UnfiledItem *other)
{
	if (!item->lead)
		return 0;

	HeadlineSimilarity similarity =
		headline_compare_lead(grouper->index, item->headline, item->lead, other->headline);

	return similarity_fits(similarity) ? similarity.score : 0;
}

static double score_pair(const Grouper *grouper, const UnfiledItem *a, const UnfiledItem *b)
{
	bool is_longer = strlen(a->name) >= strlen(b->name);
	HeadlineSimilarity similarity = headline_compare(
		grouper->index, (is_longer ? a : b)->headline, (is_longer ? b : a)->headline);

	if (similarity.is_firm)
		return similarity.score >= MIN_FIT_SCORE
			       ? CONFLICT_SCORE
			       : MIN(similarity.net_score, MIN_AVERAGE_SCORE);
	if (similarity_fits(similarity))
		return similarity.score;

	double by_lead = score_by_lead(grouper, a, b) ?: score_by_lead(grouper, b, a);

	if (by_lead || !a->lead || !b->lead)
		return MAX(similarity.net_score, by_lead);
	/* Titles that are only related are not enough if the openings fail to bear them out. */
	return headline_cosine(grouper->index, a->lead, b->lead) >= MIN_LEAD_COSINE
		       ? similarity.net_score
		       : 0;
}

static GHashTable *pair_set_new(void)
{
	return g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
}

/* Adds two groups, as they are now, to a set. Returns false if it had them. */
static bool is_new_pair(GHashTable *set, const Group *a, const Group *b)
{
	/* GLib hashes only the low half of a key, so the product spreads both numbers over it. */
	uint64_t pair = (uint64_t)MIN(a->number, b->number) * UINT64_C(0x19e3779b1) +
			MAX(a->number, b->number);

	return g_hash_table_add(set, g_memdup2(&pair, sizeof(pair)));
}

typedef struct {
	UnfiledItem *a, *b;
	double score;
} Link;

static int best_first(const void *a, const void *b)
{
	return COMPARE(((const Link *)b)->score, ((const Link *)a)->score);
}

/* Links an item with its neighbours. `seen` has the pairs that were scored, so each is scored once.
 */
static void add_links(const Grouper *grouper, UnfiledItem *item, GHashTable *seen, GArray *links)
{
	g_autoptr(GPtrArray) near = g_ptr_array_new();

	headline_index_search(grouper->index, item->headline, 1 + NEIGHBOURS_BY_TITLE, near);
	if (item->lead)
		headline_index_search(grouper->index, item->lead, 1 + NEIGHBOURS_BY_LEAD, near);
	for (size_t i = 0; i < near->len; i++) {
		Link link = { item, near->pdata[i], 0 };

		if (link.a->group == link.b->group ||
		    !is_new_pair(seen, link.a->group, link.b->group))
			continue;
		link.score = score_pair(grouper, link.a, link.b);
		if (link.score >= MIN_LINK_SCORE)
			g_array_append_val(links, link);
	}
}

static const UnfiledItem *sample_at(const Group *group, size_t i, size_t count)
{
	return group->distinct->pdata[i * group->distinct->len / count];
}

static double average_score(const Grouper *grouper, const Group *a, const Group *b)
{
	size_t from_a = MIN(a->distinct->len, MAX_SAMPLE_TITLES);
	size_t from_b = MIN(b->distinct->len, MAX_SAMPLE_TITLES);
	double sum = 0;

	for (size_t i = 0; i < from_a; i++)
		for (size_t j = 0; j < from_b; j++)
			sum += score_pair(grouper, sample_at(a, i, from_a),
					  sample_at(b, j, from_b));
	return sum / (double)(from_a * from_b);
}

static void merge(Grouper *grouper, Group *a, Group *b)
{
	Group *larger = a->items->len >= b->items->len ? a : b, *smaller = larger == a ? b : a;
	size_t count;
	g_autofree UnfiledItem **items = (UnfiledItem **)g_ptr_array_steal(smaller->items, &count);

	for (size_t i = 0; i < count; i++)
		add_to_group(larger, items[i]);
	g_ptr_array_extend(larger->distinct, smaller->distinct, NULL, NULL);
	larger->number = grouper->next_number++;
}

static void follow_links(Grouper *grouper, const GArray *links)
{
	g_autoptr(GHashTable) tried = pair_set_new();

	EACH(Link, link, links) {
		Group *a = link->a->group, *b = link->b->group;
		int span = MAX(a->last_day, b->last_day) - MIN(a->first_day, b->first_day);

		if (a == b || span > MAX_SPAN_DAYS || !is_new_pair(tried, a, b))
			continue;
		if (a->distinct->len + b->distinct->len == 2 ||
		    average_score(grouper, a, b) >= MIN_AVERAGE_SCORE)
			merge(grouper, a, b);
	}
}

/* Passes on and drops the groups that have no article of a day. */
static bool finish_groups(Grouper *grouper, int day, GError **error)
{
	GPtrArray *groups = grouper->groups;

	for (size_t i = groups->len; i-- > 0;) {
		Group *group = groups->pdata[i];

		if (group->items->len && group->last_day == day)
			continue;
		if (group->items->len &&
		    !grouper->take(group, grouper->index, grouper->data, error))
			return false;
		g_ptr_array_remove_index_fast(groups, i);
	}
	return true;
}

/*
 * Indexes the names of yesterday and today, and returns the items that are the first of today with
 * their names. An item joins an earlier one with the same name at once.
 */
static GPtrArray *index_names(Grouper *grouper, const GPtrArray *items)
{
	g_autoptr(GHashTable) by_name = g_hash_table_new(g_int64_hash, g_int64_equal);
	GPtrArray *today = g_ptr_array_new();

	headline_index_free(grouper->index);
	grouper->index = headline_index_new();
	for (size_t i = 0; i < grouper->yesterday->len; i++) {
		UnfiledItem *item = grouper->yesterday->pdata[i];

		if (item->group->first_day < grouper->day - MAX_SPAN_DAYS)
			continue;
		g_hash_table_insert(by_name, &item->spooled.name_hash, item);
		headline_index_add(grouper->index, item->headline, item, true);
	}
	for (size_t i = 0; i < items->len; i++) {
		UnfiledItem *item = items->pdata[i];
		const UnfiledItem *twin = g_hash_table_lookup(by_name, &item->spooled.name_hash);

		if (twin) {
			add_to_group(twin->group, item);
		} else {
			start_group(grouper, item);
			headline_index_add(grouper->index, item->headline, item, true);
		}
		if (twin && twin->spooled.day == item->spooled.day)
			continue;
		g_hash_table_replace(by_name, &item->spooled.name_hash, item);
		g_ptr_array_add(today, item);
	}
	return today;
}

bool grouper_add_day(Grouper *grouper, int day, const GPtrArray *items, GError **error)
{
	g_autoptr(GHashTable) seen = pair_set_new();
	g_autoptr(GArray) links = g_array_new(false, false, sizeof(Link));

	if (day != grouper->day + 1)
		g_ptr_array_set_size(grouper->yesterday, 0);
	grouper->day = day;

	GPtrArray *today = index_names(grouper, items);

	g_ptr_array_unref(grouper->yesterday);
	grouper->yesterday = today;
	for (size_t i = 0; i < today->len; i++)
		add_links(grouper, today->pdata[i], seen, links);
	g_array_sort(links, best_first);
	follow_links(grouper, links);
	return finish_groups(grouper, day, error);
}
