/*
 * The journal records who changed which record, when and why, and what its values were before.
 *
 * One run of a command is one change. A change has a record in JOURNAL_CHANGES, and an entry in
 * JOURNAL_ENTRIES for each stored record that it altered. Entries are written before the records
 * are, so a crash may leave an entry for a write that never happened, but never a write without its
 * entry. New records and derived fields get no entry. store(1) lists the fields of both
 * collections.
 */
#pragma once

#include "gaoku/store/store.h"

/*
 * When a command is run over SSH, the SSH gate passes it the id for its journal record in
 * this environment variable, so that the audit log can cite that id.
 */
#define CHANGE_VARIABLE "GAOKU_CHANGE"
/* jobctl passes the job's name in this variable, so its changes are not credited to a person. */
#define JOB_VARIABLE "GAOKU_JOB"

typedef struct {
	/*
	 * The command's name, such as "events merge". Its arguments are left out, since they could
	 * leak an article's text.
	 */
	const char *command;
	const char *reason; /* The user's reason for the change, or NULL. */
	const char *undoes; /* the id of the change that this one reverses, or NULL */
	/* If true, the records that would change are only counted, and nothing is written. */
	bool dry_run;
	/*
	 * If true, the journal also records article-to-event links that a program made. These
	 * otherwise count as computed fields, which it omits.
	 */
	bool moves_filings;
} ChangeOptions;

/* The numbers of records that a change has altered, or would alter in a dry run. */
typedef struct {
	size_t articles, events, others;
} ChangeCounts;

static inline size_t change_counts_total(const ChangeCounts *counts)
{
	return counts->articles + counts->events + counts->others;
}

/*
 * Starts recording a change in the journal. Every later edit through this store belongs to that
 * change. The options are copied.
 */
void journal_begin(Store *store, const ChangeOptions *options);
/* Records that the current change is a load from `source`. Does nothing outside a change. */
void journal_note_source(Store *store, const char *source);
/*
 * Returns the counts of the records that the current command has changed. In a dry run the caller
 * may add to them, for records that it cannot count by editing them.
 */
ChangeCounts *journal_counts(Store *store);
/* Returns the id of the current change, or NULL while the change has no journal entry. */
const char *journal_change_id(const Store *store);
bool journal_is_dry_run(const Store *store);
/* Ends the current change. If `succeeded` is false, the change stays marked as interrupted. */
bool journal_end(Store *store, bool succeeded, GError **error);

char *journal_new_change_id(void);
/* Returns who makes changes: the job, or else the account, the setting "user" or the login name. */
char *journal_caller(void);

typedef struct {
	Window window;
	const char *user; /* Only this user's changes are listed, or every user's if it is NULL. */
	size_t limit;	  /* The maximum number of changes to list, or 0 for no limit. */
} ChangeFilter;

/* Passes the changes that match the filter to the callback, newest first. */
bool journal_each_change(Store *store, const ChangeFilter *filter, RecordFn callback, void *data,
			 GError **error);
/* Returns the change with this id as a new record. Fails with EX_NOINPUT if there is none. */
Record *journal_find_change(Store *store, const char *id, GError **error);
/* Passes a change's journal entries to the callback, grouped by record and oldest first. */
bool journal_each_entry(Store *store, const Record *change, RecordFn callback, void *data,
			GError **error);
/* Returns the journal entries of one record, newest first. */
GPtrArray *journal_history(Store *store, const char *collection, const char *id, GError **error);
/* Adds the change's user, command and reason to a journal entry, and gives it the change's id. */
bool journal_describe_entry(Store *store, Record *entry, GError **error);

/*
 * Returns a new record for each earlier state of the given ids that the journal knows. Each has the
 * id and only those fields that a change replaced or wrote.
 */
GPtrArray *journal_earlier_versions(Store *store, const char *collection, const char *const *ids,
				    size_t count, GError **error);
/* Erases the values in the journal entries of the given ids, leaving only who acted and when. */
bool journal_erase_values(Store *store, const char *collection, const char *const *ids,
			  size_t count, GError **error);
/* Erases the values in one journal entry that the caller is editing. */
void journal_entry_erase_values(Record *entry);
