/*
 * A member is an article's place in a story. A stored story is {id, origin, key, foundedOn,
 * firstTime, lastTime, members, name, names, namedFrom}; only its `name` and `names` hold text.
 */
#pragma once

#include "gaoku/stories/stories.h"

enum { MAX_REASON_TERMS = 4, MAX_KEY_TERMS = 2 };

/* A Day numbers a day of the configured time zone, counting from 1970. */
typedef int32_t Day;

Day day_of(Time time);
/* Returns the time at which a day begins. */
Time day_start(Day day);

typedef struct {
	char *id;
	Time time;
	uint32_t outlet; /* The result of article_outlet(). */
	Day linked_on;	 /* The day whose news put the article in the story. */
	int score;	 /* The article's similarity to the story then, in percent. */
	/* The hashes of the weightiest terms that it shared with the story, and then zeros. */
	uint32_t reasons[MAX_REASON_TERMS];
	/* The search expression that selects the article, if an editor defined the story. */
	const char *expression;
} Member;

/* Returns a hash of an article's source, or else of its URL's host. */
uint32_t article_outlet(const Record *article);

/* Returns a new array of Member, which owns their ids. */
GArray *members_new(void);
void members_add_copy(GArray *members, const Member *member);
/* Sorts members by time and id, and keeps the first to be linked of those with one id. */
void members_sort(GArray *members);
/* Appends the members of a stored story. */
void members_read(GArray *members, const Record *story);
/* Sets a stored story's members and times. The members must be sorted, and at least one. */
void members_write(const GArray *members, Record *story);

/* Reads the enabled articles of some members. The array has NULL in the place of any other. */
GPtrArray *members_fetch(Store *store, const GPtrArray *members, GError **error);

/* Reads the first `count` values of a list. Those that it lacks are missing values. */
void tuple_read(Json list, Json *values, size_t count);
/* Reads a list of integers into `hashes`, as far as they fit. */
void hashes_read(Json list, uint32_t *hashes, size_t count);
/* Appends the hashes that precede the first zero as a JSON list. */
void hashes_append(GString *out, const uint32_t *hashes, size_t count);
