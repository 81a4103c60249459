/* Keeps the position up to which a source has been read, whether it is a table or a feed. */
#pragma once

#include "gaoku/store/store.h"

/* What a finished read has reached. */
typedef struct {
	const char *name;
	const char *settings_hash; /* A hash of the settings whose change requires a full read. */
	const char *position;
	int64_t version; /* This must be greater than the version of the stored checkpoint. */
	bool is_whole;	 /* True if everything was read, so no earlier read is relied on. */
} SourceProgress;

/* Loads a source's stored checkpoint, or sets *checkpoint to NULL if there is none. */
bool source_checkpoint_load(Store *store, const char *name, Record **checkpoint, GError **error);
/* A checkpoint is valid if it was made with the current settings and its articles are stored. */
bool source_checkpoint_is_valid(Store *store, const Record *checkpoint, const char *settings_hash,
				bool *is_valid, GError **error);

/* Creates the checkpoint that follows `stored`, which may be NULL. */
Record *source_checkpoint_new(const SourceProgress *progress, const Record *stored);
/* Adds a copy of an article's id to a queue that holds the ids of the last few articles read. */
void source_checkpoint_note(GQueue *latest, const char *article_id);
/* Gives a new checkpoint those ids, by which it will detect that the store was emptied. */
void source_checkpoint_set_latest(Record *checkpoint, const GQueue *latest);

/*
 * Stores a checkpoint. Fails with EX_TEMPFAIL if the stored checkpoint has changed since the read
 * began. Committing the same checkpoint twice is not an error.
 */
bool source_checkpoint_commit(Store *store, const Record *checkpoint, GError **error);
