/*
 * A story is a thread of articles over days or months, such as a war or a space mission.
 *
 * stories_update() derives stories from the articles and keeps them in STORIES. Editors' decisions
 * are kept apart, in STORY_DECISIONS. They and takedowns are applied whenever a story is read, so
 * they take effect at once. stories(1) describes the records that these functions return.
 *
 * Reading has to know which articles were taken down, so a program that may run behind the SSH gate
 * calls visibility_exempt_store() first. No function here returns such an article.
 */
#pragma once

#include "gaoku/store/store.h"

#define STORY_COLUMNS "id,state,firstTime,lastTime,articleCount,name"

/* A StoryReader holds the decisions and takedowns as of the time when it first needs them. */
typedef struct StoryReader StoryReader;

StoryReader *story_reader_new(Store *store, GError **error);
void story_reader_free(StoryReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StoryReader, story_reader_free)

typedef enum { STORY_ORDER_COVERAGE, STORY_ORDER_SIZE, STORY_ORDER_NEWEST } StoryOrder;
extern const char *const story_order_names[];

typedef struct {
	/* Only the stories with an article in this period are listed, with their figures for it. */
	Window window;
	char **texts; /* Each must be in a story's name or main names. The list may be NULL. */
	StoryOrder order;
	size_t limit; /* The maximum number of stories, or 0 for no limit. */
} StoryRequest;

/* Returns a new array of the records of `stories list`. */
GPtrArray *stories_list(StoryReader *reader, const StoryRequest *request, GError **error);

/*
 * The functions below take a story's id. The id of a merged story stands for its successor. They
 * fail with EX_NOINPUT for a story that is unknown or deleted.
 */

/* Returns the record of `stories show`, whose timeline covers the window. */
Record *story_show(StoryReader *reader, const char *id, Window window, GError **error);
/* Returns a new array of the records of `stories why`, for the given articles or else for all. */
GPtrArray *story_explain(StoryReader *reader, const char *id, char **article_ids, GError **error);
/* Returns a new query for a story's articles of any status. It is valid while the reader is. */
Query *story_query(StoryReader *reader, const char *id, GError **error);

/* Defines a story by a search expression, and returns its id as a new string. */
char *story_add(StoryReader *reader, const char *name, const char *expression, Window window,
		GError **error);
bool story_rename(StoryReader *reader, const char *id, const char *name, GError **error);
bool stories_merge(StoryReader *reader, char **ids, const char *into, GError **error);
bool story_delete(StoryReader *reader, const char *id, GError **error);
/* Keeps articles out of a story. Fails with EX_NOINPUT if one of them is not in it. */
bool story_exclude(StoryReader *reader, const char *id, char **article_ids, GError **error);

typedef struct {
	size_t articles; /* The articles that were read. */
	size_t days;	 /* The days whose articles were assigned to stories. */
	size_t stories;	 /* The stories that were written or erased. */
} StoryUpdateCounts;

/*
 * Brings the stories up to date with the articles. With `full`, every article is read again. The
 * caller makes sure that only one update runs at a time.
 */
bool stories_update(Store *store, bool full, StoryUpdateCounts *counts, GError **error);

/* Removes a set of articles from the stored stories, with the names that they may have given. */
bool stories_erase_articles(Store *store, GHashTable *article_ids, GError **error);
