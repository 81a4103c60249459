/*
 * NearNames ranks known names by how likely each is to be what a person meant by a mistyped one. A
 * name is near if it sounds the same in pinyin, contains the typed name, or shares half its
 * characters with it in order.
 */
#pragma once

#include "gaoku/core/error.h"

enum { MAX_SUGGESTIONS = 5 };

typedef struct {
	const void *item; /* What the caller gave with the name. */
	/* The share of the longer name that both have, or 1 for names that sound the same. */
	double similarity;
	double score; /* The similarity, with a small bonus for a frequent name. */
} NearName;

typedef struct NearNames NearNames;

NearNames *near_names_new(const char *typed);
void near_names_free(NearNames *names);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(NearNames, near_names_free)

/* Compares a known name with the typed one, and keeps `item` if it is near. */
void near_names_add(NearNames *names, const char *name, size_t frequency, const void *item);

/* Sets *taken if the caller suggests the name. */
typedef bool (*NearNameFn)(const NearName *name, bool *taken, void *data, GError **error);
/*
 * Offers the near names to the callback, best first. It stops once MAX_SUGGESTIONS were taken, or
 * when the rest score far below the first that was taken.
 */
bool near_names_offer(NearNames *names, NearNameFn callback, void *data, GError **error);
