/*
 * Adds, edits, finds and counts news events. An event is {id, eventName, eventTime, status}. Its id
 * is its day and a sequence number, as in 20171229003. Two events with the same normalised name on
 * the same day count as the same event.
 */
#pragma once

#include "gaoku/core/reader.h"
#include "gaoku/store/event_merges.h"
#include "gaoku/store/withdrawn_events.h"

/* These fields are computed when events are listed, and are never stored. */
#define ARTICLE_COUNT "articleCount"
#define MATCH_COUNT "matchCount"
#define ARTICLE_IDS "articleIds"

/*
 * The field in which a suggested event keeps the name first proposed for it, so that event_clean()
 * can tell whether a person edited the name.
 */
#define SUGGESTED_NAME "suggestedName"
/*
 * A suggested event has the article_title_hash() of each article in its group, so that `archive`
 * files those that are too freely worded to fit its name. They are in hex, separated by spaces.
 */
#define TITLE_HASHES "titleHashes"

uint64_t article_title_hash(const Record *article);
/* Returns an event's TITLE_HASHES as a new array of uint64_t. */
GArray *event_title_hashes(const Record *event);
/*
 * This field is true if an editor changed the event while it had the articles of its TITLE_HASHES.
 * Their titles then stand for the event, as those of the articles that a person filed do.
 */
#define TITLES_CONFIRMED "titlesConfirmed"

/* Adds the titles of the articles to the event's TITLE_HASHES, and sets TITLES_CONFIRMED. */
void event_confirm_titles(Record *event, const GPtrArray *articles);
bool event_confirms_title(const Record *event, const Record *article);

/* Returns true if an editor took the article out of an event. No automatic event may have it. */
static inline bool article_was_unlinked(const Record *article)
{
	return json_is_set(record_get(article, "refusedEvents"));
}

/*
 * The field of an event that holds a hash of each name that was permanently erased from it, so that
 * reloading a file cannot restore the name.
 */
#define PURGED_NAMES "purgedNames"

typedef struct {
	/* The user's choice of an input column for each event field, as "FIELD=COLUMN" items. */
	char *const *map;
	DateOrder date_order;
} EventLayout;

/*
 * A Reader of events from rows with the usual column names. Its settings are an EventLayout or
 * NULL.
 */
bool read_events(InputSource *source, Sink *sink, void *layout, GError **error);

/* Checks and normalises an event, as read_events() does. Fails with EX_DATAERR. */
bool event_clean(Record *event, DateOrder date_order, GError **error);

/*
 * Returns a hash of the event's day and `name` as a new string. Events that are duplicates of each
 * other get the same hash.
 */
char *event_name_key(const Record *event, const char *name);
/* Returns whether `given` has the day of a stored event, and its present name or a former one. */
bool event_is_same(const Record *given, const Record *stored);

typedef enum {
	/*
	 * In this mode, an event is not added if a stored event had its name and was renamed or
	 * deleted, so that reloading a file undoes no edits.
	 */
	ADD_UNSEEN,
	/*
	 * In this mode, an event is added as new even if a stored event had its name and was
	 * renamed or deleted.
	 */
	ADD_ANEW,
} EventAddMode;

/*
 * Stores those of the given validated events that are new, and returns the stored event for each,
 * in order. A given id is kept; if a different event already has that id, the other event is
 * returned instead. Any number of programs may add events at once. *added is increased by the
 * number of new events. In a dry run, new events are only counted.
 */
GPtrArray *events_add(Store *store, const GPtrArray *events, EventAddMode mode, size_t *added,
		      GError **error);

/* Gives each event without an id the id that events_add() would give it now. Nothing is stored. */
bool events_number(Store *store, const GPtrArray *events, GError **error);

/* Returns the events, of any status, of the day that contains `time`. */
GPtrArray *events_of_day(Store *store, Time time, GError **error);

/*
 * Returns a copy of the event with this id, following merges. Fails with EX_NOINPUT if none exists.
 */
Record *event_find(Store *store, const char *id, GError **error);
/*
 * Fails with EX_DATAERR if the event is not enabled, saying whether it was merged, deleted or
 * disabled.
 */
bool event_check_enabled(const Record *event, GError **error);

/*
 * Rename, merge and delete events. Each operation can be repeated, which completes an interrupted
 * run. Renaming and merging return the resulting event. All three fail with EX_NOINPUT for an
 * unknown id, and with EX_DATAERR for an event that cannot be changed.
 */
Record *event_rename(Store *store, const char *id, const char *name, GError **error);
/* Merges the events of the NULL-terminated `ids` into the event `into`. */
Record *events_merge(Store *store, char *const *ids, const char *into, GError **error);
bool event_delete(Store *store, const char *id, GError **error);
/* The id of the marker on an event's former day is the event's id, this text and that day. */
#define FORMER_DAY_MARK "@"
/* Gives an event another time, and fails as those do. It keeps its id and its articles. */
Record *event_retime(Store *store, const char *id, Time time, GError **error);

typedef struct {
	const char *event_id;
	const GPtrArray *article_ids;
	/* The new event's name and time. NULL and TIME_NONE take those of its first article. */
	const char *name;
	Time time;
} EventSplit;

/*
 * Moves some articles of an event to a new one, and returns that. Fails with EX_NOINPUT, and
 * changes nothing, if an article is not filed under the event.
 */
Record *event_split(Store *store, const EventSplit *split, GError **error);

/* Returns the articles of any status that are filed under an event, oldest first. */
GPtrArray *event_filed_articles(Store *store, const char *id, GError **error);

/* Sets the event's ARTICLE_COUNT to the number of its enabled articles. */
bool event_count_articles(EventNames *names, Record *event, GError **error);
/*
 * Adds details to an event for display: its total, `normal` and `supplement` article counts, the
 * events merged into it (`mergedFrom`), and in `articles` a summary of each enabled article, oldest
 * first.
 */
bool event_describe(Store *store, EventNames *names, Record *event, GError **error);

typedef enum { EVENTS_NEWEST, EVENTS_OLDEST, EVENTS_LARGEST } EventOrder;
extern const char *const event_order_names[];

typedef struct {
	/* The search texts that an event's name must all contain, as a NULL-terminated list. */
	char **texts;
	/*
	 * If true, an event also matches the search when one of its articles contains the search
	 * texts. The field MATCH_COUNT counts such articles.
	 */
	bool in_articles;
	/* The statuses of the events to return, in the form that query_status() accepts. */
	const char *statuses;
	Window window;
	size_t limit; /* the most events to return, or 0 for no limit */
	EventOrder order;
	/* Whether to leave out the events that the scheduled job did not create, or those it did.
	 */
	bool only_automatic, only_manual;
} EventRequest;

/*
 * Passes the matching events to the callback, in order, each with its number of articles. A
 * request for only enabled events also leaves out those whose articles were all taken down; see
 * withdrawn_events.h.
 */
bool events_search(Store *store, const EventRequest *request, RecordFn take, void *data,
		   GError **error);

typedef struct {
	/*
	 * The calendar Period by which to group the counts, such as day or month, or -1 to count
	 * over all time.
	 */
	int period;
	bool by_type;
	Window window; /* only events whose time is in this window are counted */
} EventGrouping;

/*
 * Counts enabled events and their enabled articles by calendar period, leaving out events whose
 * articles were all taken down. Passes {period, materialType, events, articles, normal, supplement}
 * records to the callback, in order.
 */
bool events_stats(Store *store, const EventGrouping *grouping, RecordFn take, void *data,
		  GError **error);
