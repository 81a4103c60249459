/* Collects where each name occurs and in what company, so that two names can be compared. */
#pragma once

#include "gaoku/nlp/aliases.h"
#include "gaoku/store/store.h"

typedef struct NameProfile {
	char *text; /* The main name, as it was first spelled. */
	char *key;  /* The folded text. */
	size_t length;
	WordType type; /* The type that most of its mentions have. */
	size_t mentions[TYPE_ORG + 1];
	GArray *articles; /* The ascending numbers of the articles that have it, as unsigned. */
	/* For a person, how often each pair of characters comes before it, such as 总统. */
	GHashTable *titles;
	/* The article and the passage of its newest mention, or of one that has a `full_name`. */
	char *example_id, *example;
	/* The name that an article has made it a short form of, and in how many mentions. */
	struct NameProfile *full_name;
	size_t links;
	bool is_ambiguous; /* True if articles have made it a short form of different names. */
} NameProfile;

typedef struct {
	GHashTable *by_key;  /* Each NameProfile under its key. */
	GPtrArray *all;	     /* The same, in the order of their keys. */
	GPtrArray *articles; /* For each article, an array of the NameProfile that it has. */
} NameProfiles;

/* Reads the newest enabled articles, and unless `text` is NULL, only those that contain it. */
NameProfiles *name_profiles_read(Store *store, const Lexicon *lexicon, const char *text,
				 size_t max_articles, GError **error);
void name_profiles_free(NameProfiles *profiles);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(NameProfiles, name_profiles_free)

size_t name_shared_articles(const NameProfile *a, const NameProfile *b);
/* Returns the cosine of the other names that occur with two names, weighted by their rarity. */
double name_context_similarity(const NameProfiles *profiles, const NameProfile *a,
			       const NameProfile *b);
/* Returns the cosine of the titles that come before two people's names. */
double name_title_similarity(const NameProfile *a, const NameProfile *b);
