/* The articles, terms and threads of a Tracker's window, and how they are compared. */
#pragma once

#include "threads.h"

enum { MAX_PROFILE_ARTICLES = 24, MAX_PROFILE_TERMS = 64, MAX_RECENT_DAYS = 14 };
/* A name of this commonness is in the dictionary's corpus 32 times. */
enum { MIN_KNOWN_COMMONNESS = 40 };

/* The dictionary's frequencies count as much as this number of articles of the window. */
#define PRIOR_ARTICLES 300.0
/* The share of articles that have a term, for each time that the dictionary's corpus has it. */
#define SHARE_PER_COUNT 1e-6
#define MIN_SHARE 5e-4
#define MAX_SHARE 0.3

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
	size_t number;	/* It counts the articles of the Tracker. */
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
	bool is_general; /* The result of vocabulary_is_general(). */
	Day weighed_on;	 /* The day for which `weight` was computed. */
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
	/* The last day with one of them that is not routine, or NO_DAY. */
	Day last_news;
	float pace;		    /* The usual number of days from one such day to the next. */
	Day profiled_on;	    /* The day for which `profile` holds, or NO_DAY. */
	const Article *compared_to; /* The article that was last compared with the thread. */
};

#define NO_DAY INT32_MIN

struct Tracker {
	MemberFn report;
	void *data;
	Day today;
	size_t added;	 /* The number of articles that were ever added. */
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

/* Returns the cosine of the profiles of two threads. */
float threads_similarity(const Tracker *tracker, Thread *a, Thread *b);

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

/* The following functions are defined in joining.c. */

/* How an article stands to the names that most of a thread's articles have. */
typedef enum { NAMES_DIFFER, NAMES_UNKNOWN, NAMES_AGREE, DESIGNATOR_AGREES } Agreement;
/* How much of a story's key an article has. */
typedef enum { KEY_MISSING, KEY_MENTIONED, KEY_IN_HEADLINE } KeyMatch;

/* The thread's profile must be up to date. */
Agreement compare_names(const Probe *probe, const Thread *thread);
KeyMatch match_story_key(const Article *article, const FoundedStory *story);
/* Returns how well a thread suits an article. The result is negative if the article may not join.
 */
float joining_merit(const Probe *probe, Thread *thread);

/* The following functions are defined in founding.c. */

/*
 * Returns the link of the first article of the story that a thread has become, and sets the story's
 * key. Returns NULL if the thread is no story.
 */
const GList *thread_story_start(const Tracker *tracker, Thread *thread,
				uint32_t key[MAX_KEY_TERMS]);
/*
 * Returns the link of the article with which daily fighting broke out in a thread's story, or NULL
 * if it did not. The war is a story of its own from there on.
 */
const GList *thread_outbreak_start(const Tracker *tracker, const Thread *thread);
