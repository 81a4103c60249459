/*
 * Indexes by day the events that articles may be assigned to, each with the titles of articles that
 * already belong to it.
 */
#pragma once

#include "classic_rules.h"
#include "gaoku/archive/filing.h"
#include "gaoku/headline/headline_index.h"
#include "gaoku/headline/terms.h"
#include "gaoku/store/event_merges.h"

/*
 * An article that belongs to an event, and whose title new articles are compared with. It qualifies
 * only if a person assigned it or its title matches the event's own name, so that an event's topic
 * cannot drift from one article to the next.
 */
typedef struct {
	char *id;
	Headline *title;
	/* The highest score that another article can get by matching this article's title. */
	double max_score;
	bool is_by_person;
	uint64_t title_hash;
} MatchedArticle;

typedef struct {
	Record *event;
	const char *id;
	Time time, day;
	/*
	 * The event's name, prepared for the "classic" matching rules and set only for them. The
	 * score-based rules use the members below instead.
	 */
	ClassicText classic;
	Headline *name;
	GArray *articles; /* A sample of its MatchedArticles, which does not depend on their order.
			   */
	float *vector; /* The embedding vector of the event's name, or NULL until it is needed. */
	/* Whether the event's name is a headline that was taken down, and so must not be shown. */
	bool is_withdrawn;
} Candidate;

typedef struct {
	const Candidate *candidate;
	int day; /* the event's day minus the article's day: -1, 0 or 1 */
	Time time_gap;
	bool refused; /* whether a person unlinked the article from this event */
	HeadlineSimilarity similarity;
	/*
	 * The cosine similarity between the embeddings of the title and the event's name, or 0 if
	 * no model was used.
	 */
	double cosine;
	/*
	 * The field of the article, such as its title or content, that gave the best match with the
	 * event.
	 */
	const char *field;
	/*
	 * If the score came from the title of another article of the event, this points to that
	 * article. Adding an article to the event invalidates the pointer.
	 */
	const MatchedArticle *matched;
} CandidateScore;

/* The events that the articles of one day may be filed under. */
typedef struct {
	Time day;
	GPtrArray *candidates;
	/* The events' names, and the titles that people filed. Each item is a Candidate. */
	HeadlineIndex *headlines;
	GHashTable *grouped; /* Maps each of the events' TITLE_HASHES to its Candidate. */
} CandidateWindow;

typedef struct {
	FilerSettings settings;
	EventNames *names;
	/* Maps the start of each day to an array of that day's candidate events. */
	GHashTable *days;
	GHashTable *candidates; /* maps an event's id to its Candidate */
	GHashTable *windows;	/* Maps the start of a day to its CandidateWindow. */
	size_t window_entries;
} CandidateIndex;

CandidateIndex candidates_new(const FilerSettings *settings);
void candidates_clear(CandidateIndex *index);

void candidates_add(CandidateIndex *index, Record *event);

/* Forgets the events that were read from the store, if there are many. They can be read again. */
void candidates_trim(CandidateIndex *index);

/* Returns the window for an article's time. It is valid until the index is next used or changed. */
const CandidateWindow *candidates_around(CandidateIndex *index, Time time, GError **error);

/* Returns a blank score of an article for a candidate of its window. */
CandidateScore candidate_score_new(const CandidateWindow *window, const Candidate *candidate,
				   const Record *article);

/*
 * Remembers that an article belongs to an event, so that other articles can be compared with its
 * title. Does nothing unless the article qualifies as a MatchedArticle and the event is in the
 * index.
 */
void candidates_note_filing(CandidateIndex *index, const Record *article, const char *event_id);

/* Orders two candidate events by how near they are to the article in time, and then by id. */
int candidates_by_time(const CandidateScore *a, const CandidateScore *b);

/*
 * Returns whether a person, and not a program, assigned the article to its event. As in the store,
 * an assignment with no archiveStatus field counts as a person's.
 */
bool is_filed_by_person(const Record *article);
