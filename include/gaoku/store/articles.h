/*
 * This header declares the rules for storing an article, and the operations that editors apply to
 * articles. gaoku-records(5) documents the rules.
 */
#pragma once

#include "gaoku/nlp/analyzer.h"
#include "gaoku/store/store.h"

/* On an item that was split from a round-up, these fields hold the round-up's id and title. */
#define PARENT_ID "parentId"
#define PARENT_TITLE "parentTitle"
/*
 * This field is true on a record that is no longer current, because a later load of its round-up
 * replaced it.
 */
#define SUPERSEDED "superseded"

typedef enum { STATUS_ENABLE, STATUS_DISABLE, STATUS_DELETE } Status;
extern const char *const status_names[];

/* Returns true if an article or an event is neither taken down nor deleted. */
bool record_is_enabled(const Record *record);

/* Returns true if the article has a `title` or a `content` field. */
bool article_has_text(const Record *article);
bool article_has_same_text(const Record *a, const Record *b);
/* Fails with EX_DATAERR if a record has no title or content and did not come from the store. */
bool article_require_text(const Record *article, GError **error);

/*
 * Returns true if the name is one of the article fields that gaoku defines. Loading a null value
 * into such a field clears it.
 */
bool article_has_field(const char *name);
/* Returns true if gaoku computes the field, which is then neither journalled nor corrected. */
bool article_field_is_derived(const char *name);
/*
 * This NULL-terminated list names an article's fields that say which event it is filed under, and
 * which events it must not be filed under again.
 */
extern const char *const filing_fields[];

/* Validates an incoming article and puts its values in canonical form. Fails with EX_DATAERR. */
bool article_normalise(Record *article, GError **error);

/* Removes an incoming article's words, and its entities if they are from another text. */
void article_prepare(Record *article);

/*
 * Completes an article before it is written: sets defaults, keeps editors' changes and updates the
 * fields that derive from the text. `next` is the incoming article `given` merged into `stored`,
 * which is NULL for a new article. `given` has been through article_prepare() or has just been
 * segmented. `reuses_words` says that the stored words are current; see stored_words.h.
 */
void article_apply_rules(Record *next, const Record *stored, const Record *given,
			 const Analyzer *analyzer, bool reuses_words);

/* Finds an article's entities again if article_apply_rules() dropped them for a changed text. */
bool article_renew_entities(Record *next, const Record *stored, const Analyzer *analyzer,
			    GError **error);
/*
 * Completes an editor's change that set fields of `next` directly: marks those fields as
 * corrections, and updates the fields that derive from them.
 */
bool article_apply_edit(Record *next, const Record *stored, const Analyzer *analyzer,
			GError **error);

/*
 * Returns true if an article's stored list of words, put together, reproduces its text. A mismatch
 * means damaged data.
 */
bool article_words_fit(const Record *article);
/* Describes how a stored article breaks the storage rules, or returns NULL if it is valid. */
const char *article_problem(const Record *article);

/*
 * Sets an article's status on behalf of an editor. A takedown set this way survives reloads from
 * the source until the article is enabled again.
 */
void article_set_status(Record *article, Status status);
/*
 * Sets an editor's status on a stored article, or on the tombstone of a purged one. Enabling lets a
 * purged id be written again, and overrules a source that has taken the article down.
 */
void article_decide_status(Record *article, Status status);
/* Copies an editor's status, if there is one, from a stored record to its next state. */
void record_keep_status(Record *next, const Record *stored);

/*
 * On an article read from a database, this field says which version of which row it came from:
 * {source, row, version, digest}.
 */
#define SOURCE_STAMP "sourceReading"
/* The field that marks an article's content as a summary, and names the column that it came from.
 */
#define CONTENT_FROM "contentFrom"

/*
 * Returns one member, such as "row", of the field that says which database row an article came
 * from. The article may be NULL.
 */
Json article_source_stamp(const Record *article, const char *part);
bool article_source_stamps_agree(const Record *a, const Record *b, const char *part);
/*
 * Returns true if the incoming article comes from the same database row as the stored one, and the
 * row's values have not changed.
 */
bool article_is_same_row(const Record *given, const Record *stored);
void article_set_source_stamp(Record *article, const char *source, const char *row, int64_t version,
			      const char *digest);
/*
 * Returns a new record that, when loaded, takes down an article that came from a source database.
 * It holds only a status and a reference to the source row, without the hash of the row's values.
 */
Record *article_withdrawal(const Record *article, Status status, int64_t version);
/*
 * Returns true if the last update from the article's source database was a takedown made by
 * article_withdrawal().
 */
bool article_is_withdrawn(const Record *article);

/* Returns the id of the article's event as a new string, or NULL if the article is not filed. */
char *article_event_id(const Record *article);
bool article_refuses(const Record *article, const char *event_id);
/* Files an article under an event. `by` is "AI" or "PERSON". */
void article_file(Record *article, const Record *event, const char *by);
/* Removes an article from its event, and records that it must not be filed there again. */
void article_unfile(Record *article);

/* EventNames is a cache of events, used to fill in the event's name and time on filed articles. */
typedef struct EventNames EventNames;

EventNames *event_names_new(Store *store);
void event_names_free(EventNames *names);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EventNames, event_names_free)

/* Looks up an event. *event is NULL if it is not stored, and is valid until the next call. */
bool event_names_find(EventNames *names, const char *id, const Record **event, GError **error);
bool event_names_fill(EventNames *names, Record *article, GError **error);
/*
 * Removes the event's name and time from an article's link to its event, leaving only the id. Does
 * nothing if the event is not stored.
 */
bool event_names_strip(EventNames *names, Record *article, GError **error);
