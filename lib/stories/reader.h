/*
 * Puts a story together from what stories_update() stored and what editors decided.
 *
 * A story's decisions are one record under its id: {name, query, since, until, mergedInto, deleted,
 * excluded}, each of which may be missing.
 */
#pragma once

#include "gaoku/nlp/analyzer.h"
#include "members.h"

struct StoryReader {
	Store *store;
	GHashTable *decisions; /* Each record of STORY_DECISIONS under its id. */
	GHashTable *parts;     /* For a story's id, an array of the ids that were merged into it. */
	GHashTable *hidden; /* The set of ids of taken-down articles, or NULL until it is needed. */
	GHashTable *searches; /* The Search of each story that has a query, once it is needed. */
	GPtrArray *id_sets;   /* The sets that the results of story_query() refer to. */
	Analyzer *analyzer;
};

/* A story as it is shown. */
typedef struct {
	char *id;
	/* The stored story without its members. Its name is missing if it may not be shown. */
	Record *stored;
	const Record *decisions; /* This is NULL if there are none. */
	GArray *members;	 /* The enabled articles that are not excluded, in order. */
} Story;

void story_clear(Story *story);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Story, story_clear)

/* Returns the reader's analyzer, which is opened at the first call. */
const Analyzer *reader_analyzer(StoryReader *reader, GError **error);
/* Reads the decisions again, after they were changed. */
bool reader_load_decisions(StoryReader *reader, GError **error);
/* Returns the id of the story that an id stands for after all merges. */
const char *reader_successor(const StoryReader *reader, const char *id);

/* Reads the story that an id stands for. Fails with EX_NOINPUT unless it may be shown. */
bool story_find(StoryReader *reader, const char *id, Story *story, GError **error);

/* Returns a new array of the members with some ids. Fails with EX_NOINPUT if one is no member. */
GPtrArray *story_pick_members(const Story *story, char **article_ids, GError **error);

typedef bool (*StoryFn)(Story *story, void *data, GError **error);

/* Passes the stories that may be shown to the callback. Some that end before `since` are skipped.
 */
bool each_story(StoryReader *reader, Time since, StoryFn callback, void *data, GError **error);
