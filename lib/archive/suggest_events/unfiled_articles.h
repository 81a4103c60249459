/* Declares the types and functions that the steps of `events suggest` share. */
#pragma once

#include "gaoku/archive/suggest.h"
#include "gaoku/headline/headline_index.h"
#include "gaoku/nlp/title_names.h"

#include <stdio.h>

/* What is kept in memory of every collected article. The rest of it is in the spool. */
typedef struct {
	Time time;
	uint64_t name_hash, id_hash;
	off_t offset;
	uint32_t size;
	int day; /* The article's day, counted in days since 1970. */
	/* Whether the title is the name of a regular column, and so describes no event. */
	bool is_column;
	/* Whether the title also appears on other days, so that one article with it is no event. */
	bool recurs;
	bool is_news; /* Whether it came through suggester_add_news(). */
} SpooledArticle;

struct Suggester {
	const Analyzer *analyzer;
	Store *store;
	FILE *spool; /* An excerpt of each article, and later the proposed events. */
	off_t spool_size;
	GArray *articles;
};

/* Reads a record back from the spool. */
Record *suggester_read(const Suggester *suggester, off_t offset, size_t size, GError **error);

/* Sets `is_column` and `recurs` on every article, and leaves the articles in another order. */
bool suggester_find_columns(const Suggester *suggester, GError **error);

typedef struct Group Group;

/* An article of the days that are being grouped. */
typedef struct {
	SpooledArticle spooled;
	char *id;
	char *name;	  /* Its title, turned into an event's name. */
	bool is_labelled; /* Whether the title carries the label of a column, as comments do. */
	uint64_t title_hash;
	Headline *headline, *lead; /* The lead may be NULL. */
	Group *group;
	/* Whether it belongs to an event that was deleted, merged or disabled. Its group does too.
	 */
	bool is_of_removed;
} UnfiledItem;

void item_free(UnfiledItem *item);

/* The articles that report one event. */
struct Group {
	GPtrArray *items;    /* It owns them. */
	GPtrArray *distinct; /* The first item with each name. */
	int first_day, last_day;
	uint32_t number; /* A number that changes whenever the group grows. */
};

/* A Grouper groups the articles of one day after another, and keeps only the groups that may grow.
 */
typedef struct Grouper Grouper;
typedef bool (*GroupFn)(Group *group, const HeadlineIndex *index, void *data, GError **error);

Grouper *grouper_new(GroupFn take, void *data);
void grouper_free(Grouper *grouper);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Grouper, grouper_free)

/*
 * Takes ownership of the items of a day, which are in order of time, and passes on the groups that
 * are complete. With no items, all groups are complete.
 */
bool grouper_add_day(Grouper *grouper, int day, const GPtrArray *items, GError **error);

/* Returns the event that a group reports, as `events suggest` prints it. */
Record *group_propose(Group *group, const HeadlineIndex *index, const Analyzer *analyzer);

/* KnownEvents are the stored events around a day, of any status, with their former names. */
typedef struct KnownEvents KnownEvents;

KnownEvents *known_events_new(const Suggester *suggester);
void known_events_free(KnownEvents *known);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(KnownEvents, known_events_free)

/* Moves to the day of an article, which must be later than the last. */
bool known_events_move(KnownEvents *known, const SpooledArticle *article, GError **error);

typedef enum { KNOWN_NONE, KNOWN_ENABLED, KNOWN_REMOVED } KnownAs;

/* Tells whether an article of that day belongs to one of the events, and to what kind. */
KnownAs known_events_find(const KnownEvents *known, const UnfiledItem *item);

/* Returns the number of a time's day in the archive's time zone. */
int day_number(Time time);
