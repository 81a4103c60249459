/*
 * A day's summary holds the terms of its enabled articles, and the thread that each one joined. It
 * is a record in STORY_DAYS, and has only ids and hashes. The summaries of the days before a day
 * are all that is needed to assign that day's articles.
 */
#pragma once

#include "members.h"
#include "terms.h"

typedef int64_t ThreadId;

typedef struct {
	char *id;
	Time time;
	uint32_t outlet;
	Genre genre;
	uint32_t opening; /* A hash of the headline as far as its first space or colon. */
	ThreadId thread;
	size_t term_count;
	ArticleTerm *terms;
} ArticleSummary;

/* A thread that has become a story. */
typedef struct {
	ThreadId thread;
	/* This depends only on the news. publisher.h tells how a story gets its id. */
	int64_t origin;
	Day since;		     /* The day of its first article. */
	uint32_t key[MAX_KEY_TERMS]; /* The terms that made it a story; the second may be 0. */
} FoundedStory;

typedef struct {
	Day day;
	GArray *articles; /* Each ArticleSummary, by time and id. */
	GArray *stories;  /* A FoundedStory for each story that one of the articles joined. */
} DaySummary;

void day_summary_free(DaySummary *summary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DaySummary, day_summary_free)

/* Summarises the stored articles of a day, which are not yet assigned to threads. */
DaySummary *day_summary_of_articles(Store *store, const Analyzer *analyzer, Day day,
				    GError **error);
/* Returns a hash of what a summary says of its articles, apart from their threads. */
uint32_t day_summary_digest(const DaySummary *summary);

/* Returns a new query for the articles that summaries cover in a range of time. */
Query *summarised_articles(Time since, Time until);

TimeText day_id(Day day);
Record *day_summary_to_record(const DaySummary *summary);
/* The record may be NULL, which gives a day without articles. */
DaySummary *day_summary_from_record(Day day, const Record *record);
