/* Keeps the summaries of days that changed_days.h describes, and compares them with the store. */
#include "changed_days.h"
#include "gaoku/core/compare.h"
#include "gaoku/core/text.h"
#include "gaoku/events/events.h"
#include "gaoku/store/event_merges.h"

/* The fields of an article or an event that filing reads or writes. */
static const char *const digested_fields[] = {
	TITLE_HASHES,
	TITLES_CONFIRMED,
	"id",
	"status",
	"title",
	"repairTitle",
	"content",
	"publishTime",
	"relationEvent",
	"archiveStatus",
	"archiveReason",
	"refusedEvents",
	"eventName",
	"eventTime",
	MERGED_INTO,
	DISSOLVED,
	NULL,
};

enum { MAX_RANGE_DAYS = 60, MAX_QUERY_EVENTS = 200 };
enum { OF_ARTICLES, OF_EVENTS, COLLECTIONS };

static const char *const collections[COLLECTIONS] = { ARTICLES, EVENTS };

typedef struct {
	Time start;
	uint64_t digest;
	size_t counts[COLLECTIONS];
	/*
	 * The ids of the distant articles: those filed under the day's events, but published over a
	 * day away. The digest covers them too, since their titles stand for those events.
	 */
	GPtrArray *distant_ids;
	/* No index covers repairTitle, so such a day is filed again whenever any word changes. */
	bool has_repair_title;
	bool is_suspect, is_changed;
} Day;

struct ChangedDays {
	Store *store;
	EventNames *names;
	GHashTable *days;	  /* maps the start of each day to its Day */
	GHashTable *distant_days; /* maps a distant article's id to its event's Day, as last seen */
	bool is_full;
};

static void day_free(void *data)
{
	Day *day = data;

	g_ptr_array_unref(day->distant_ids);
	g_free(day);
}

static Day *day_starting(ChangedDays *days, Time start)
{
	Day *day = g_hash_table_lookup(days->days, &start);

	if (!day) {
		day = g_new0(Day, 1);
		day->start = start;
		day->distant_ids = g_ptr_array_new_with_free_func(g_free);
		g_hash_table_insert(days->days, &day->start, day);
	}
	return day;
}

/* Returns the day of an article or an event, or NULL if it has no time. */
static Day *day_of(ChangedDays *days, const char *collection, const Record *record)
{
	Time time = record_time(record, store_time_field(collection));

	return time == TIME_NONE ? NULL
				 : day_starting(days, time_period_start(time, PERIOD_DAY, 0));
}

static int by_start(const void *a, const void *b)
{
	return COMPARE((*(Day *const *)a)->start, (*(Day *const *)b)->start);
}

static GPtrArray *sorted_days(const ChangedDays *days)
{
	GPtrArray *sorted = g_ptr_array_new();

	EACH_ENTRY(unused, day, days->days)
		g_ptr_array_add(sorted, day);
	g_ptr_array_sort(sorted, by_start);
	return sorted;
}

/* Returns a record's share of a digest. Shares are added, so their order does not matter. */
static uint64_t digest_of(const Record *record)
{
	uint64_t hash = 0;

	for (const char *const *field = digested_fields; *field; field++) {
		Json value = record_get(record, *field);

		if (json_is_set(value))
			hash = text_hash(value.bytes, value.size, hash + (field - digested_fields));
	}
	return hash;
}

static void load_days(ChangedDays *days, const Record *checkpoint)
{
	for (JsonIter it = json_iter(record_get(checkpoint, "days")); json_next(&it);) {
		Day *day = day_starting(days, json_int(json_member(it.value, "start"), 0));
		g_autofree char *digest = json_text(json_member(it.value, "digest"));

		day->digest = g_ascii_strtoull(digest ?: "", NULL, 16);
		day->has_repair_title = json_is_set(json_member(it.value, "hasRepairTitle"));
		for (size_t i = 0; i < COLLECTIONS; i++)
			day->counts[i] = json_int(json_member(it.value, collections[i]), 0);
		for (JsonIter ids = json_iter(json_member(it.value, "distant")); json_next(&ids);) {
			char *id = json_text(ids.value) ?: g_strdup("");

			g_ptr_array_add(day->distant_ids, id);
			g_hash_table_insert(days->distant_days, g_strdup(id), day);
		}
	}
}

void changed_days_save(const ChangedDays *days, Record *checkpoint)
{
	g_autoptr(GPtrArray) sorted = sorted_days(days);
	g_autoptr(GPtrArray) rows = record_array_new();

	for (size_t i = 0; i < sorted->len; i++) {
		const Day *day = sorted->pdata[i];
		Record *row = record_new();

		record_set_int(row, "start", day->start);
		record_take_text(row, "digest",
				 g_strdup_printf("%" G_GINT64_MODIFIER "x", day->digest));
		for (size_t j = 0; j < COLLECTIONS; j++)
			record_set_int(row, collections[j], day->counts[j]);
		if (day->has_repair_title)
			record_set_bool(row, "hasRepairTitle", true);
		if (day->distant_ids->len)
			record_set_texts(row, "distant", (const char **)day->distant_ids->pdata,
					 day->distant_ids->len);
		g_ptr_array_add(rows, row);
	}
	record_set_records(checkpoint, "days", rows);
}

/* Marks the days of records as suspect, or else as changed whatever their digests say. */
typedef struct {
	ChangedDays *days;
	const char *collection;
	bool is_changed;
} Marker;

static void mark_day(const Marker *marker, Day *day)
{
	if (!day)
		return;
	day->is_suspect = true;
	day->is_changed |= marker->is_changed;
}

static bool mark_record(Record *record, void *data, GError **error)
{
	const Marker *marker = data;
	ChangedDays *days = marker->days;
	const char *id = record_text_or_empty(record, "id");
	g_autofree char *event_id = days->is_full ? NULL : article_event_id(record);
	const Record *event = NULL;

	if (event_id && !event_names_find(days->names, event_id, &event, error))
		return false;
	mark_day(marker, day_of(days, marker->collection, record));
	mark_day(marker, day_of(days, EVENTS, event));
	mark_day(marker, g_hash_table_lookup(days->distant_days, id));
	return true;
}

static bool mark_written(ChangedDays *days, Backlog *backlog, const char *collection,
			 GError **error)
{
	Selection all = { collection, .only_field = store_time_field(collection),
			  .with_tombstones = true };

	return backlog_each_written(backlog, &all, mark_record,
				    &(Marker){ days, collection, false }, error);
}

static bool mark_changed_words(ChangedDays *days, const GPtrArray *queries, const char *collection,
			       GError **error)
{
	for (size_t i = 0; i < queries->len; i++) {
		Selection selection = { collection, queries->pdata[i],
					.only_field = store_time_field(collection) };

		if (!store_each(days->store, &selection, mark_record,
				&(Marker){ days, collection, true }, error))
			return false;
	}
	EACH_ENTRY(unused, value, days->days) {
		Day *day = value;

		day->is_changed |= queries->len && day->has_repair_title;
	}
	return true;
}

static Query *days_query(const Day *first, const Day *last)
{
	return query_time(first->start, time_period_start(last->start, PERIOD_DAY, 1));
}

/* The state of reading the summaries of a range of days. */
typedef struct {
	ChangedDays *days;
	GHashTable *event_days; /* maps the id of each event of the range to its Day */
	GArray *links;		/* a DistantLink for each distant article of those events */
} RangeReader;

typedef struct {
	Day *event_day, *own_day;
} DistantLink;

static bool add_event(Record *event, void *data, G_GNUC_UNUSED GError **error)
{
	const RangeReader *reader = data;
	Day *day = day_of(reader->days, EVENTS, event);

	day->digest += digest_of(event);
	day->counts[OF_EVENTS]++;
	g_hash_table_insert(reader->event_days, g_strdup(record_text(event, "id")), day);
	return true;
}

static bool are_neighbours(const Day *a, const Day *b)
{
	/* The margin allows for a day that daylight saving time makes longer or shorter. */
	return a && ABS(a->start - b->start) < TIME_DAY + TIME_DAY / 2;
}

static bool add_if_distant(Record *article, void *data, G_GNUC_UNUSED GError **error)
{
	const RangeReader *reader = data;
	g_autofree char *event_id = article_event_id(article);
	DistantLink link = { g_hash_table_lookup(reader->event_days, event_id ?: ""),
			     day_of(reader->days, ARTICLES, article) };

	if (!link.event_day || are_neighbours(link.own_day, link.event_day))
		return true;
	link.event_day->digest += digest_of(article);
	g_ptr_array_add(link.event_day->distant_ids, g_strdup(record_text(article, "id")));
	g_array_append_val(reader->links, link);
	return true;
}

static bool add_article(Record *article, void *data, GError **error)
{
	const RangeReader *reader = data;
	Day *day = day_of(reader->days, ARTICLES, article);

	day->digest += digest_of(article);
	day->counts[OF_ARTICLES]++;
	day->has_repair_title |= json_is_set(record_get(article, "repairTitle"));
	return add_if_distant(article, data, error);
}

/* Reads the articles that are filed under the range's events, but published outside it. */
static bool add_outside_articles(RangeReader *reader, const Query *in_range, GError **error)
{
	g_autoptr(GList) ids = g_hash_table_get_keys(reader->event_days);

	for (const GList *id = ids; id;) {
		Query *filed = query_some_of(1);
		g_autoptr(Query) query = query_add(query_all_of(), filed);

		query_add(query, query_not(query_ref(in_range)));
		for (; id && filed->children->len < MAX_QUERY_EVENTS; id = id->next)
			query_add(filed, query_equals("relationEvent.eventId", id->data));
		if (!store_each(reader->days->store, &(Selection){ ARTICLES, .query = query },
				add_if_distant, reader, error))
			return false;
	}
	return true;
}

/* Reads the summaries of `count` successive days again, and marks those that differ as changed. */
static bool summarise(ChangedDays *days, Day **range, size_t count, GError **error)
{
	g_autoptr(Query) in_range = days_query(range[0], range[count - 1]);
	g_autoptr(GHashTable) event_days = string_map_new(NULL);
	g_autoptr(GArray) links = g_array_new(false, false, sizeof(DistantLink));
	RangeReader reader = { days, event_days, links };
	uint64_t old_digests[MAX_RANGE_DAYS];

	for (size_t i = 0; i < count; i++) {
		Day *day = range[i];

		old_digests[i] = day->digest;
		g_ptr_array_set_size(day->distant_ids, 0);
		*day = (Day){ day->start, .distant_ids = day->distant_ids,
			      .is_changed = day->is_changed };
	}
	if (!store_each(days->store, &(Selection){ EVENTS, .query = in_range }, add_event, &reader,
			error) ||
	    !store_each(days->store, &(Selection){ ARTICLES, .query = in_range }, add_article,
			&reader, error) ||
	    !add_outside_articles(&reader, in_range, error))
		return false;
	for (size_t i = 0; i < count; i++)
		range[i]->is_changed |= range[i]->digest != old_digests[i];
	/* If their event was merged or deleted, the distant articles have to follow. */
	EACH(const DistantLink, link, links)
		if (link->own_day)
			link->own_day->is_changed |= link->event_day->is_changed;
	return true;
}

/* Finds, by bisection, the days among `count` sorted ones that records of a collection have left.
 */
static bool check_counts(ChangedDays *days, Day **first, size_t count, size_t collection,
			 GError **error)
{
	g_autoptr(Query) query = days_query(first[0], first[count - 1]);
	size_t expected = 0, found, half = count / 2;

	for (size_t i = 0; i < count; i++)
		expected += first[i]->counts[collection];
	if (!store_count(days->store, collections[collection], query, &found, error))
		return false;
	if (found == expected)
		return true;
	if (count == 1)
		return summarise(days, first, 1, error);
	return check_counts(days, first, half, collection, error) &&
	       check_counts(days, first + half, count - half, collection, error);
}

static bool compare_days(ChangedDays *days, Backlog *backlog, GError **error)
{
	g_autoptr(GPtrArray) sorted = sorted_days(days);
	Day **list = (Day **)sorted->pdata;

	for (size_t first = 0, count; first < sorted->len; first += MAX(count, 1)) {
		size_t max_count = MIN(sorted->len - first, MAX_RANGE_DAYS);

		for (count = 0; count < max_count && list[first + count]->is_suspect;)
			count++;
		if (count && !summarise(days, list + first, count, error))
			return false;
	}
	for (size_t i = 0; sorted->len && i < COLLECTIONS; i++) {
		bool is_untouched = record_field_equal(backlog_last(backlog), backlog_next(backlog),
						       collections[i]);

		if (!is_untouched && !check_counts(days, list, sorted->len, i, error))
			return false;
	}
	return true;
}

ChangedDays *changed_days_find(Store *store, Backlog *backlog, GError **error)
{
	g_autoptr(ChangedDays) days = g_new(ChangedDays, 1);

	*days = (ChangedDays){ store, event_names_new(store),
			       g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, day_free),
			       string_map_new(NULL), !backlog_last(backlog) };
	load_days(days, backlog_last(backlog));
	if (!mark_written(days, backlog, EVENTS, error) ||
	    !mark_written(days, backlog, ARTICLES, error))
		return NULL;
	for (size_t i = 0; i < COLLECTIONS; i++)
		if (!mark_changed_words(days, backlog_word_queries(backlog), collections[i], error))
			return NULL;
	return compare_days(days, backlog, error) ? g_steal_pointer(&days) : NULL;
}

void changed_days_free(ChangedDays *days)
{
	event_names_free(days->names);
	g_hash_table_unref(days->distant_days);
	g_hash_table_unref(days->days);
	g_free(days);
}

GArray *changed_days_list(const ChangedDays *days)
{
	g_autoptr(GPtrArray) sorted = sorted_days(days);
	GArray *starts = g_array_new(false, false, sizeof(Time));

	for (size_t i = 0; i < sorted->len; i++) {
		const Day *day = sorted->pdata[i];

		if (day->is_changed)
			g_array_append_val(starts, day->start);
	}
	return starts;
}

/*
 * An article that joins an event already stood for it in this run, so only one that leaves an event
 * can change how others are filed. Its day gets a digest that no summary will match.
 */
void changed_days_expect(ChangedDays *days, const Record *stored, const Record *next)
{
	g_autofree char *old_event = article_event_id(stored);
	g_autofree char *new_event = article_event_id(next);
	bool leaves_event = old_event && g_strcmp0(old_event, new_event) != 0;
	Day *day = day_of(days, ARTICLES, stored);

	if (day)
		day->digest += digest_of(next) - digest_of(stored) + leaves_event;
}
