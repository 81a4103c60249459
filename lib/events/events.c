/*
 * Adds events and numbers them without a lock. Each writer claims the day's next number with a
 * create-only write, and reads the event that got the number before claiming another. Two writers
 * that add the same event therefore end up with one id. Each write holds at most one event of each
 * day, so no writer skips a number without seeing its event.
 */
#include "gaoku/events/events.h"
#include "gaoku/core/text.h"
#include "gaoku/store/bulk_edit.h"
#include "gaoku/store/journal.h"

enum { DAY_DIGITS = 8, MAX_SEQUENCE = G_MAXINT32 };

/* The known events of one day, and the new events that are waiting for its numbers. */
typedef struct {
	char digits[DAY_DIGITS + 1];
	guint64 last;
	GHashTable *events; /* the day's events, by event_key() */
	/* Finds an event by the key of a name that it had before it was renamed or deleted. */
	GHashTable *former;
	/* The input positions of the new events that are still waiting for an id number. */
	GQueue waiting;
} Day;

typedef struct {
	Store *store;
	bool writes;
	EventAddMode mode;
	const GPtrArray *input;
	GPtrArray *results;
	GHashTable *days; /* maps a day's YYYYMMDD digits to its Day */
	/* In a dry run, this table holds the events that would have been stored, by id. */
	GHashTable *unwritten;
	size_t created; /* how many events were stored */
} Numbering;

static char *day_digits(const Record *event)
{
	TimeText day = time_format_period(record_time(event, "eventTime"), PERIOD_DAY);
	GString *digits = g_string_new(day.text);

	g_string_replace(digits, "-", "", 0);
	return g_string_free(digits, false);
}

char *event_name_key(const Record *event, const char *name)
{
	g_autofree char *folded = text_fold(name ?: "");
	g_autofree char *day = day_digits(event);
	g_autofree char *key = g_strconcat(day, folded, NULL);

	return g_compute_checksum_for_string(G_CHECKSUM_SHA256, key, -1);
}

static char *event_key(const Record *event)
{
	return event_name_key(event, record_text(event, "eventName"));
}

/* Returns a new array with the key of each former or purged name of an event. */
static GStrv former_keys(const Record *event)
{
	GPtrArray *keys = g_ptr_array_new();

	for (JsonIter it = json_iter(record_get(event, FORMER_NAMES)); json_next(&it);) {
		g_autofree char *name = json_text(it.value);

		g_ptr_array_add(keys, event_name_key(event, name));
	}
	for (JsonIter it = json_iter(record_get(event, PURGED_NAMES)); json_next(&it);)
		if (json_is_set(it.value))
			g_ptr_array_add(keys, json_text(it.value));
	g_ptr_array_add(keys, NULL);
	return (GStrv)g_ptr_array_free(keys, false);
}

bool event_is_same(const Record *given, const Record *stored)
{
	g_autofree char *wanted = event_key(given), *present = event_key(stored);
	g_auto(GStrv) former = former_keys(stored);

	return strcmp(wanted, present) == 0 || g_strv_contains((const char *const *)former, wanted);
}

GPtrArray *events_of_day(Store *store, Time time, GError **error)
{
	g_autoptr(Query) query = query_time(time_period_start(time, PERIOD_DAY, 0),
					    time_period_start(time, PERIOD_DAY, 1));

	return store_select(store, &(Selection){ EVENTS, query, .order = ORDER_ID }, error);
}

static void day_free(void *data)
{
	Day *day = data;

	g_hash_table_unref(day->events);
	g_hash_table_unref(day->former);
	g_queue_clear(&day->waiting);
	g_free(day);
}

/* Adds an event to a table unless its key is already there. Takes ownership of `key`. */
static void note_first(GHashTable *events, char *key, Record *event)
{
	if (g_hash_table_contains(events, key))
		g_free(key);
	else
		g_hash_table_insert(events, key, record_ref(event));
}

static void day_note(Day *day, Record *event)
{
	const char *id = record_text_or_empty(event, "id");
	g_auto(GStrv) former = former_keys(event);
	guint64 number;

	if (g_str_has_prefix(id, day->digits) &&
	    g_ascii_string_to_unsigned(id + strlen(day->digits), 10, 0, MAX_SEQUENCE, &number,
				       NULL))
		day->last = MAX(day->last, number);
	note_first(event_is_dissolved(event) ? day->former : day->events, event_key(event), event);
	for (char **key = former; *key; key++)
		note_first(day->former, g_strdup(*key), event);
}

static Day *day_of(Numbering *numbering, const Record *event, GError **error)
{
	g_autofree char *digits = day_digits(event);
	Day *day = g_hash_table_lookup(numbering->days, digits);

	if (day)
		return day;

	g_autoptr(GPtrArray) stored =
		events_of_day(numbering->store, record_time(event, "eventTime"), error);

	if (!stored)
		return NULL;
	day = g_new0(Day, 1);
	g_strlcpy(day->digits, digits, sizeof(day->digits));
	day->events = string_map_new(record_unref);
	day->former = string_map_new(record_unref);
	g_hash_table_insert(numbering->days, day->digits, day);
	for (size_t i = 0; i < stored->len; i++)
		day_note(day, stored->pdata[i]);
	return day;
}

/*
 * Gives ids to those of a day's waiting events that turn out to be stored already. Returns a copy
 * of the first event that is really new, with the day's next free id, or NULL if no event is left
 * waiting.
 */
static Record *day_propose(Day *day, Numbering *numbering)
{
	while (day->waiting.length) {
		size_t index = GPOINTER_TO_SIZE(g_queue_peek_head(&day->waiting));
		const Record *event = numbering->input->pdata[index];
		g_autofree char *key = event_key(event);
		Record *known = g_hash_table_lookup(day->events, key);

		if (!known && numbering->mode == ADD_UNSEEN)
			known = g_hash_table_lookup(day->former, key);
		if (!known) {
			Record *proposal = record_new();

			record_take_text(proposal, "id",
					 g_strdup_printf("%s%03" G_GUINT64_FORMAT, day->digits,
							 ++day->last));
			for (size_t i = 0; i < record_field_count(event); i++)
				record_set(proposal, record_name_at(event, i),
					   record_value_at(event, i));
			record_remove_search_fields(proposal);
			return proposal;
		}
		numbering->results->pdata[index] = record_ref(known);
		g_queue_pop_head(&day->waiting);
	}
	return NULL;
}

static Record *pretend_to_create(Numbering *numbering, Record *event)
{
	const char *id = record_text(event, "id");

	if (!g_hash_table_contains(numbering->unwritten, id))
		g_hash_table_insert(numbering->unwritten, (char *)id, record_ref(event));
	return g_hash_table_lookup(numbering->unwritten, id);
}

/*
 * Tries to create the events under their ids, and returns the event that holds each id afterwards.
 */
static GPtrArray *claim_ids(Numbering *numbering, const GPtrArray *events, GError **error)
{
	g_autofree const char **ids = record_ids(events);
	size_t created = 0;

	if (numbering->writes && !store_create(numbering->store, EVENTS, events, &created, error))
		return NULL;
	numbering->created += created;

	g_autoptr(GPtrArray) holders = store_get(numbering->store, EVENTS, ids, events->len, error);

	for (size_t i = 0; holders && i < holders->len; i++) {
		Day *day = day_of(numbering, events->pdata[i], error);

		if (!day)
			return NULL;
		if (!holders->pdata[i])
			holders->pdata[i] =
				record_ref(pretend_to_create(numbering, events->pdata[i]));
		day_note(day, holders->pdata[i]);
	}
	return g_steal_pointer(&holders);
}

/* Stores the events that come with an id. They go first, so that no other event takes their ids. */
static bool claim_given_ids(Numbering *numbering, GError **error)
{
	const GPtrArray *input = numbering->input;
	g_autoptr(GPtrArray) given = g_ptr_array_new();

	for (size_t i = 0; i < input->len; i++)
		if (record_text(input->pdata[i], "id"))
			g_ptr_array_add(given, input->pdata[i]);

	g_autoptr(GPtrArray) holders = claim_ids(numbering, given, error);

	for (size_t i = 0, next = 0; holders && i < input->len; i++) {
		const char *id = record_text(input->pdata[i], "id");

		if (!id)
			continue;

		const Day *day = day_of(numbering, input->pdata[i], error);
		g_autofree char *key = event_key(input->pdata[i]);
		Record *holder = holders->pdata[next++];

		if (!day)
			return false;

		/* If the event was moved to another day, the marker that it left stands for it. */
		Record *marker = g_hash_table_lookup(day->events, key);
		bool has_moved = g_strcmp0(event_successor(marker), id) == 0 &&
				 !event_is_same(input->pdata[i], holder);

		numbering->results->pdata[i] = record_ref(has_moved ? marker : holder);
	}
	return holders;
}

static bool queue_others(Numbering *numbering, GError **error)
{
	for (size_t i = 0; i < numbering->input->len; i++) {
		Day *day = day_of(numbering, numbering->input->pdata[i], error);

		if (!day)
			return false;
		if (!numbering->results->pdata[i])
			g_queue_push_tail(&day->waiting, GSIZE_TO_POINTER(i));
	}
	return true;
}

static bool number_others(Numbering *numbering, GError **error)
{
	for (;;) {
		g_autoptr(GPtrArray) proposals = record_array_new();

		EACH_ENTRY(digits, day, numbering->days) {
			Record *proposal = day_propose(day, numbering);

			if (proposal)
				g_ptr_array_add(proposals, proposal);
		}

		g_autoptr(GPtrArray) holders = claim_ids(numbering, proposals, error);

		if (!holders || !holders->len)
			return holders;
	}
}

static GPtrArray *assign_ids(Store *store, const GPtrArray *events, bool writes, EventAddMode mode,
			     size_t *added, GError **error)
{
	g_autoptr(GHashTable) days = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, day_free);
	g_autoptr(GPtrArray) results = record_array_new();
	g_autoptr(GHashTable) unwritten =
		g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)record_unref);
	Numbering numbering = { store, writes, mode, events, results, days, unwritten, 0 };

	g_ptr_array_set_size(results, events->len);
	if (!claim_given_ids(&numbering, error) || !queue_others(&numbering, error) ||
	    !number_others(&numbering, error))
		return NULL;
	if (added)
		*added += numbering.created + g_hash_table_size(unwritten);
	return g_steal_pointer(&results);
}

GPtrArray *events_add(Store *store, const GPtrArray *events, EventAddMode mode, size_t *added,
		      GError **error)
{
	return assign_ids(store, events, !journal_is_dry_run(store), mode, added, error);
}

bool events_number(Store *store, const GPtrArray *events, GError **error)
{
	g_autoptr(GPtrArray) placed = assign_ids(store, events, false, ADD_UNSEEN, NULL, error);

	for (size_t i = 0; placed && i < placed->len; i++)
		if (!record_text(events->pdata[i], "id"))
			record_copy_field(events->pdata[i], placed->pdata[i], "id");
	return placed;
}
