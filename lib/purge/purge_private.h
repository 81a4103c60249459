/* Declares the state of a purge, and the steps that the files of lib/purge implement. */
#pragma once

#include "gaoku/graph/erase.h"
#include "gaoku/purge/purge.h"
#include "purged_text.h"

enum { MAX_BATCH_RECORDS = 256 };

typedef struct {
	/*
	 * The store, which is opened without its undo journal because the journal would keep the
	 * removed text.
	 */
	Store *store;
	PurgedText *text;
	Analyzer *
		analyzer; /* It is opened when an earlier version of an article has to be tagged. */
	GHashTable *names; /* the set of entities that only purged articles mention */
	GHashTable *ids;   /* the set of the ids of all articles being purged */
	/* The set of ids of articles that were purged earlier, whose text is no longer known. */
	GHashTable *purged_before;
	/*
	 * The set of ids of events that contain a purged article, and that were named automatically
	 * or after that article.
	 */
	GHashTable *filed_events;
	/* Maps the id of each event that the purge renamed to its new name. */
	GHashTable *renamed_events;
	PurgeRemains *remains;
} Purge;

/*
 * The following functions are defined in other_collections.c. They clear purged text from the
 * collections other than the articles.
 */

/* Returns whether the id of a JSON object, or of the record that it wraps, is in the set `ids`. */
bool has_id_in(GHashTable *ids, Json object);
/* Returns whether a JSON object has both the id and some of the text of a purged article. */
bool is_purged_copy(const Purge *purge, Json object);
/* Applies an edit to any number of records, one batch at a time. */
bool edit_in_batches(Purge *purge, const char *collection, const GPtrArray *ids, EditFn edit,
		     GError **error);
void redact_field(const Purge *purge, Record *record, const char *field);
/* Erases the copies of purged articles from one collection, and redacts its other records. */
bool clear_collection(Purge *purge, const char *collection, GError **error);
bool clear_other_collections(Purge *purge, GError **error);

/*
 * The following functions are defined in entity_names.c. They handle the names of people, places
 * and organisations that only purged articles mention.
 */

bool collect_names(Purge *purge, const Record *article, bool is_earlier, GError **error);
/* Takes the entities that a surviving article mentions off the list of names to purge. */
void keep_shared_names(Purge *purge, const Record *article);
bool is_purged_name(const Purge *purge, Json value);
/* Removes the purged names from a saved list of hot words. Returns whether the list had any. */
bool remove_names_from_words(const Purge *purge, Record *analysis);
/*
 * Returns a new copy of a text with an ellipsis in place of each purged name that stands as a whole
 * word. The copy is never longer than the original. Returns NULL if the text has no such name.
 */
GString *redact_names(const Purge *purge, const char *text, size_t size);

/*
 * The following functions are defined in remaining_articles.c. They scan the articles that survive
 * a purge.
 */

/*
 * Returns whether an article's field is a string that came from the article's source, rather than
 * one that this software added.
 */
bool is_own_text(const Record *article, const char *field);
/*
 * Marks the text of the articles that survive a purge as text to keep. Then clears any purged text
 * from the fields that were copied into them from other records.
 */
bool clear_other_articles(Purge *purge, GError **error);

/* Renames the events that were named after a purged headline. It is defined in event_names.c. */

bool clear_event_names(Purge *purge, GError **error);
GraphErasure graph_erasure_for(Purge *purge);

/*
 * The following functions are defined in home_files.c. They clear purged text from the files in the
 * home folder.
 */

/*
 * Locks out other purges and the pipelines that stage articles, waiting for any that are running.
 * Freeing the returned array releases the locks.
 */
GPtrArray *lock_pipelines(GError **error);
bool clear_home_files(Purge *purge, GError **error);
/* Searches an .xlsx or .docx file. A file that cannot be read as one counts as having none. */
bool office_file_has_purged_text(const Purge *purge, const char *path);
