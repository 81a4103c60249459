/* The articles, terms and threads of a Tracker's window, and how they are compared. */
#pragma once

#include "threads.h"

enum { MAX_PROFILE_ARTICLES = 24, MAX_PROFILE_TERMS = 64 };

typedef struct Term Term;
typedef struct Thread Thread;
typedef struct Article Article;

/* An article's use of a term. The uses of a term are linked in order of time. */
typedef struct Use {
	Term *term;
	Article *article;
	struct Use *earlier, *later;
} Use;

struct Article {
	ArticleSummary *summary;
	Day day;
	Thread *thread; /* This is NULL while the article is not assigned. */
	Use uses[];	/* One for each of the summary's terms. */
};

static inline ArticleTerm *use_details(const Use *use)
{
	return &use->article->summary->terms[use - use->article->uses];
}

struct Term {
	uint32_t hash;
	/* The number of uses that were new to their threads, or that are of the present day. */
	uint32_t spread;
	Use *latest;
	Day weighed_on; /* The day for which `weight` was computed. */
	float weight;
	/* The next two members are working space, and are otherwise 0. */
	float probe;
	uint32_t slot;
};

/* What a thread's recent articles have of one term. */
typedef struct {
	Term *term;
	float weight;
	uint16_t articles, titles; /* How many have it anywhere, and in the headline. */
	uint16_t family;
	TermKind kind : 8;
} ProfileTerm;

struct Thread {
	ThreadId id;
	GQueue articles;     /* Those of the window, oldest first. */
	FoundedStory *story; /* This is NULL unless the thread is a story. */
	/* The weightiest terms of the latest articles, first. Their weights have a norm of 1. */
	GArray *profile;
	size_t profile_articles;
	Day profiled_on;	    /* The day for which `profile` holds, or NO_DAY. */
	const Article *compared_to; /* The article that was last compared with the thread. */
};

#define NO_DAY INT32_MIN

struct Tracker {
	TrackerSink sink;
	Day today;
	GQueue days;	 /* Each DaySummary of the window. */
	GQueue articles; /* Each Article of the window, oldest first. */
	GHashTable *terms, *threads;
};

/* Adds a day and its articles to the window, and returns the link of the first article. */
GList *window_add_day(Tracker *tracker, DaySummary *summary);
/* Puts an article in the thread with an id, which is begun if there is none. */
void window_join(Tracker *tracker, Article *article, ThreadId id);

/* Returns the share of articles that would have a term, going by the dictionary alone. */
double expected_share(const ArticleTerm *term);
/* Returns how much a term says about an article, in comparison with its other terms. */
float use_weight(const Tracker *tracker, const Use *use);
/* Brings a thread's profile up to date, and returns it. */
const GArray *thread_profile(const Tracker *tracker, Thread *thread);

/* A probe is an article that is ready to be compared. Only one may exist at a time. */
typedef struct {
	const Tracker *tracker;
	const Article *article;
} Probe;

Probe probe_new(const Tracker *tracker, const Article *article);
void probe_clear(Probe *probe);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Probe, probe_clear)

/* Returns the cosine of the article and a thread's profile. */
float probe_similarity(const Probe *probe, Thread *thread);
/* Returns the article as a member of a thread's story. The id is not copied. */
Member probe_member(const Probe *probe, Thread *thread);

/* Returns the details of a term that an article has, or NULL. */
const ArticleTerm *article_find_term(const Article *article, uint32_t hash);

/* Returns whether a thread has become a story, and then sets its key. It is in founding.c. */
bool thread_is_story(const Tracker *tracker, Thread *thread, uint32_t key[MAX_KEY_TERMS]);
