/* Counts search hits by periods and by the values of fields, for `search --by`. */
#include "gaoku/search/hit_counts.h"
#include "count_key.h"
#include "gaoku/core/text.h"
#include "gaoku/store/event_merges.h"
#include "gaoku/store/schema.h"
#include "name_counts.h"

enum { MAX_BATCH_EVENTS = 500, MAX_IRREGULAR_EVENTS = 200 };

#define ENTITY_TEXT "entities.text"
#define EVENT_ID "relationEvent.eventId"

void hit_counts_clear(HitCounts *counts)
{
	g_strfreev(counts->names);
	counts_clear(&counts->counts);
}

static bool add_dimension(HitCounts *counts, const char *name, GError **error)
{
	int period = text_choice(period_names, name);
	const char *field = strcmp(name, ENTITY_TEXT) == 0 ? COUNTED_NAMES : name;

	if (!*name)
		return fail(error, EX_USAGE, "--by has an empty name");
	if (counts->counts.dimensions == MAX_DIMENSIONS)
		return fail(error, EX_USAGE, "--by takes at most %d names", MAX_DIMENSIONS);
	for (size_t i = 0; i < counts->counts.dimensions; i++)
		if (strcmp(counts->names[i], name) == 0)
			return fail(error, EX_USAGE, "--by has \"%s\" twice", name);
	counts->counts.by[counts->counts.dimensions++] =
		(Dimension){ period < 0 ? field : NULL, .period = period };
	return true;
}

static bool limit_to_entity_type(HitCounts *counts, const char *name, GError **error)
{
	static const char *const types[] = { "person", "place", "org", NULL };
	int type = text_choice(word_type_names, name);

	if ((type < 0 || type > ENTITY_ORG) && !text_choose(types, name, &type, error)) {
		g_prefix_error(error, "--entity-type: ");
		return fail_as(error, EX_USAGE);
	}
	counts->name_types = TYPE_BIT(type);
	return g_strv_contains((const char *const *)counts->names, ENTITY_TEXT) ||
	       fail(error, EX_USAGE, "--entity-type needs --by " ENTITY_TEXT);
}

bool hit_counts_parse(HitCounts *counts, const char *by, const char *entity_type, GError **error)
{
	g_autoptr(GString) list = g_string_new(by);

	g_string_replace(list, "，", ",", 0);
	counts->names = g_strsplit(list->str, ",", -1);
	for (char **name = counts->names; *name; name++)
		if (!add_dimension(counts, g_strstrip(*name), error))
			return false;

	const char *const *names = (const char *const *)counts->names;

	if (g_strv_contains(names, ENTITY_TEXT) && g_strv_contains(names, "entities.type")) {
		error_set(error, EX_USAGE,
			  "--by would pair each name with every type in its article");
		return fail_hint(error, "give --by " ENTITY_TEXT " --entity-type TYPE");
	}
	return !entity_type || limit_to_entity_type(counts, entity_type, error);
}

typedef struct {
	Counts *counts;
	Store *store;
	const char *collection;
	const Search *search;
	bool are_stored; /* Given records carry their events' names, but stored ones do not. */
} Counter;

static bool count_with_names(Record *article, void *data, GError **error)
{
	const Counter *counter = data;

	if (counter->are_stored && !event_names_fill(counter->search->events, article, error))
		return false;
	counts_add_record(counter->counts, counter->collection, article);
	return true;
}

/* Counts by reading each hit, and filling in its events' names. */
static bool count_records(const Counter *counter, const Query *query, GError **error)
{
	Selection selection = { counter->collection, query, .order = ORDER_ANY };

	return search_each_hit(counter->search, counter->store, &selection, count_with_names,
			       (void *)counter, error);
}

const char *search_event_field(const char *path)
{
	bool is_of_event = g_strcmp0(path, "relationEvent.eventName") == 0 ||
			   g_strcmp0(path, "relationEvent.eventTime") == 0;

	return is_of_event ? strchr(path, '.') + 1 : NULL;
}

/* Returns whether a field has the names of events, which an article gets only when it is read. */
static bool has_event_names(const char *path)
{
	return path &&
	       (strcmp(path, "relationEvent") == 0 || g_str_has_prefix(path, "archiveReason"));
}

/*
 * Reads a batch of events into a table, under their ids. An event that is not stored, or was merged
 * or dissolved, is irregular: only each article itself can say where it is filed.
 */
static bool read_event_batch(Store *store, const char *const *ids, size_t count, GHashTable *events,
			     Query *irregular, GError **error)
{
	g_autoptr(GPtrArray) found = store_get(store, EVENTS, ids, count, error);

	for (size_t i = 0; found && i < count; i++) {
		Record *event = found->pdata[i];

		if (!event || event_successor(event) || event_is_dissolved(event))
			query_add(irregular, query_equals(EVENT_ID, ids[i]));
		else
			g_hash_table_insert(events, g_strdup(ids[i]), record_ref(event));
	}
	return found;
}

static bool read_events(Store *store, const Counts *by_id, size_t dimension, GHashTable *events,
			Query *irregular, GError **error)
{
	g_autoptr(GHashTable) distinct = string_map_new(NULL);

	EACH_ENTRY(key, group, by_id->groups) {
		char *id = json_text(count_key_split(key).values[dimension]);

		if (id)
			g_hash_table_add(distinct, id);
	}

	unsigned count;
	g_autofree const char **ids =
		(const char **)g_hash_table_get_keys_as_array(distinct, &count);

	for (size_t done = 0; done < count; done += MAX_BATCH_EVENTS)
		if (!read_event_batch(store, ids + done, MIN(MAX_BATCH_EVENTS, count - done),
				      events, irregular, error))
			return false;
	return true;
}

/* Adds a group to the counts, with its event's name or time in place of the event's id. */
static void add_named_group(Counts *counts, const CountGroup *group, const Record *event)
{
	CountKey by_id = count_key_split(group->key);
	g_autoptr(GString) key = g_string_new(NULL);

	for (size_t i = 0; i < counts->dimensions; i++) {
		const char *field = search_event_field(counts->by[i].field);
		const char *text = field ? record_text_or_empty(event, field) : NULL;

		g_string_append(key, i ? "," : "");
		if (!field)
			g_string_append_len(key, by_id.values[i].bytes, by_id.values[i].size);
		else if (*text)
			json_append_string(key, text);
		else
			g_string_append(key, "null");
	}
	counts_add_group(counts, key->str, group->count);
}

/* Counts by the ids of events in the index, and then looks up their names and times. */
static bool count_by_event(const Counter *counter, size_t dimension, GError **error)
{
	Counts *counts = counter->counts;
	const Query *query = counter->search->query;
	g_auto(Counts) by_id = *counts;
	g_autoptr(GHashTable) events = string_map_new(record_unref);
	g_autoptr(Query) irregular = query_some_of(1);

	for (size_t i = 0; i < by_id.dimensions; i++)
		if (search_event_field(by_id.by[i].field))
			by_id.by[i].field = EVENT_ID;
	if (!store_count_by(counter->store, counter->collection, query, &by_id, error))
		return false;
	if (!by_id.groups)
		return true;
	if (!read_events(counter->store, &by_id, dimension, events, irregular, error))
		return false;
	if (irregular->children->len > MAX_IRREGULAR_EVENTS)
		return count_records(counter, query, error);
	EACH_ENTRY(key, group, by_id.groups) {
		g_autofree char *id = json_text(count_key_split(key).values[dimension]);
		const Record *event = id ? g_hash_table_lookup(events, id) : NULL;

		if (event || !id)
			add_named_group(counts, group, event);
	}

	g_autoptr(Query) rest = query_add(query_all_of(), query_ref(query));
	bool ok = !irregular->children->len ||
		  count_records(counter, query_add(rest, query_ref(irregular)), error);

	counts->total = by_id.total;
	return ok;
}

static bool count_hits(Counts *counts, void *data, GError **error)
{
	Counter *counter = data;
	const Query *query = counter->search->query;
	size_t stored_dimensions = counter->are_stored ? counts->dimensions : 0;

	counter->counts = counts;
	if (!search_hits_are_matches(counter->search))
		return count_records(counter, query, error);
	for (size_t i = 0; i < stored_dimensions; i++)
		if (has_event_names(counts->by[i].field))
			return count_records(counter, query, error);
	for (size_t i = 0; i < stored_dimensions; i++)
		if (search_event_field(counts->by[i].field))
			return count_by_event(counter, i, error);
	return store_count_by(counter->store, counter->collection, query, counts, error);
}

bool hit_counts_read(HitCounts *counts, Store *store, const SearchRequest *request, Search *search,
		     GError **error)
{
	Counter counter = { NULL, store, request->collection ?: ARTICLES, search,
			    .are_stored = !request->is_of_given_records };

	counts->window = request->window;
	for (size_t i = 0; i < counts->counts.dimensions; i++) {
		if (strcmp(counts->names[i], ENTITY_TEXT) != 0)
			continue;
		if (!search_open_analyzer(search, store, error))
			return false;

		const Lexicon *lexicon = search->analyzer->lexicon;

		/* Given records can be read only once, and may be older than the word library. */
		counts->counts.by[i].lexicon = counter.are_stored ? NULL : lexicon;
		return name_counts_read(&counts->counts,
					&(NameCounting){ i, lexicon, counts->name_types,
							 counts->limit, count_hits, &counter },
					error);
	}
	return count_hits(&counts->counts, &counter, error);
}

bool hit_counts_is_blank(const HitCounts *counts, size_t dimension)
{
	if (!counts->counts.groups)
		return true;
	EACH_ENTRY(key, group, counts->counts.groups)
		if (json_is_set(count_key_split(key).values[dimension]))
			return false;
	return true;
}
