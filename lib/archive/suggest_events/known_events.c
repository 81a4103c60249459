/*
 * Finds the articles that belong to a stored event, which must not be proposed again. Events of any
 * status count, so that one which an editor deleted does not return.
 */
#include "gaoku/events/events.h"
#include "unfiled_articles.h"

enum { READ_DAYS = 16, MAX_CANDIDATES = 6 };

typedef struct {
	int day;
	GPtrArray *names; /* The Headlines of its name and its former names. */
	GArray *title_hashes;
	KnownAs known_as;
} KnownEvent;

struct KnownEvents {
	const Suggester *suggester;
	GArray *events;
	Time read_until;
	/* The names and the hashes of the events within a day of the present one. */
	HeadlineIndex *names;
	GHashTable *title_hashes;
};

static void known_event_clear(void *data)
{
	KnownEvent *event = data;

	g_ptr_array_unref(event->names);
	g_array_unref(event->title_hashes);
}

KnownEvents *known_events_new(const Suggester *suggester)
{
	KnownEvents known = { suggester, g_array_new(false, false, sizeof(KnownEvent)), TIME_NONE,
			      headline_index_new(), g_hash_table_new(g_int64_hash, g_int64_equal) };

	g_array_set_clear_func(known.events, known_event_clear);
	return g_memdup2(&known, sizeof(known));
}

void known_events_free(KnownEvents *known)
{
	g_array_unref(known->events);
	headline_index_free(known->names);
	g_hash_table_unref(known->title_hashes);
	g_free(known);
}

static void add_name(const KnownEvents *known, GPtrArray *names, Json name)
{
	g_autofree char *text = json_text(name);

	g_ptr_array_add(names, headline_new(known->suggester->analyzer, text ?: ""));
}

static bool add_event(Record *stored, void *data, G_GNUC_UNUSED GError **error)
{
	const KnownEvents *known = data;
	KnownEvent event = { day_number(record_time(stored, "eventTime")),
			     g_ptr_array_new_with_free_func((GDestroyNotify)headline_free),
			     event_title_hashes(stored),
			     record_is_enabled(stored) ? KNOWN_ENABLED : KNOWN_REMOVED };

	add_name(known, event.names, record_get(stored, "eventName"));
	for (JsonIter it = json_iter(record_get(stored, FORMER_NAMES)); json_next(&it);)
		add_name(known, event.names, it.value);
	g_array_append_val(known->events, event);
	return true;
}

/* Reads some days ahead, since a query for each day would be slow on a cluster. */
static bool read_ahead(KnownEvents *known, Time time, GError **error)
{
	if (time_period_start(time, PERIOD_DAY, 2) <= known->read_until)
		return true;
	known->read_until = time_period_start(time, PERIOD_DAY, READ_DAYS);

	g_autoptr(Query) query =
		query_time(time_period_start(time, PERIOD_DAY, -1), known->read_until);

	g_array_set_size(known->events, 0);
	return store_each(known->suggester->store, &(Selection){ EVENTS, query, .order = ORDER_ID },
			  add_event, known, error);
}

bool known_events_move(KnownEvents *known, const SpooledArticle *article, GError **error)
{
	g_hash_table_remove_all(known->title_hashes);
	headline_index_free(known->names);
	known->names = headline_index_new();
	if (!read_ahead(known, article->time, error))
		return false;
	EACH(KnownEvent, event, known->events) {
		if (ABS(event->day - article->day) > 1)
			continue;
		for (size_t i = 0; i < event->names->len; i++)
			headline_index_add(known->names, event->names->pdata[i], event, true);
		EACH(uint64_t, hash, event->title_hashes)
			g_hash_table_insert(known->title_hashes, hash, event);
	}
	return true;
}

/* Finds an event whose name fits the item's title, or its title and its opening if `by_lead`. */
static KnownAs find_by_name(const KnownEvents *known, const UnfiledItem *item, bool by_lead)
{
	g_autoptr(GPtrArray) events = g_ptr_array_new();

	headline_index_search(known->names, by_lead ? item->lead : item->headline, MAX_CANDIDATES,
			      events);
	for (size_t i = 0; i < events->len; i++) {
		const KnownEvent *event = events->pdata[i];

		for (size_t j = 0; j < event->names->len; j++) {
			const Headline *name = event->names->pdata[j];

			if (similarity_fits(
				    by_lead ? headline_compare_lead(known->names, item->headline,
								    item->lead, name)
					    : headline_compare(known->names, item->headline, name)))
				return event->known_as;
		}
	}
	return KNOWN_NONE;
}

KnownAs known_events_find(const KnownEvents *known, const UnfiledItem *item)
{
	const KnownEvent *event = g_hash_table_lookup(known->title_hashes, &item->title_hash);
	KnownAs known_as = event ? event->known_as : find_by_name(known, item, false);

	return known_as || !item->lead ? known_as : find_by_name(known, item, true);
}
