/*
 * Derives ids from URLs. An article with a URL has several candidate ids, each a hash of more
 * fields than the last. It gets the candidate under which a version of it is already stored, or
 * else the first unused one. The hashes must never change, or a reload would duplicate articles.
 */
#include "gaoku/ingest/derived_ids.h"
#include "gaoku/core/text.h"
#include "gaoku/core/urls.h"
#include "gaoku/ingest/debris.h"
#include "gaoku/ingest/roundups.h"
#include "gaoku/store/article_similarity.h"
#include "gaoku/store/articles.h"
#include "gaoku/store/tombstones.h"

typedef enum {
	/*
	 * An id derived from the exact URL, including tracking parameters. It is used only if an
	 * article is already stored under it.
	 */
	BY_EXACT_URL,
	BY_URL,
	BY_URL_AND_TIME,
	BY_URL_AND_TITLE,
	BY_URL_AND_CONTENT,
	CANDIDATE_COUNT,
} Candidate;

/* An id that this run has assigned, with hashes of its article's fields (0 for a missing field). */
typedef struct {
	uint64_t id;
	uint32_t title, content, time, url;
} AssignedId;

struct UrlIds {
	Store *store;
	const char *prefix;
	bool splits;
	/* The set of article ids assigned so far, as AssignedId structs keyed by their `id`. */
	GHashTable *assigned_ids;
};

/* Returns, as a new string, the MD5 digest of a NULL-terminated list of texts. */
static char *digest_of(const char *const *parts)
{
	g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_MD5);

	for (; *parts; parts++)
		g_checksum_update(digest, (const guchar *)*parts, strlen(*parts) + 1);
	return g_strdup(g_checksum_get_string(digest));
}

#define DIGEST_OF(...) digest_of((const char *const[]){ __VA_ARGS__, NULL })

/* Formats the publishTime as a number, which does not depend on the zone it was written in. */
static char *time_digits(const Record *article)
{
	return g_strdup_printf("%" G_GINT64_FORMAT, record_time(article, "publishTime"));
}

char *article_derive_id(const Record *article)
{
	g_autofree char *time = time_digits(article);
	/* An article keeps its id whether or not its summary is read as its content. */
	bool ignores_content = record_text(article, CONTENT_FROM) &&
			       record_text(article, "title") && record_text(article, "publishTime");

	return DIGEST_OF(record_text_or_empty(article, "title"), time,
			 ignores_content ? "" : record_text_or_empty(article, "content"));
}

static void add_candidates(GPtrArray *names, const Record *article, const char *prefix)
{
	const char *title = record_text_or_empty(article, "title");
	g_autofree char *url = url_without_tracking(record_text(article, "url"));
	g_autofree char *time = time_digits(article);
	char *digests[CANDIDATE_COUNT] = {
		[BY_EXACT_URL] = url_derive_id(record_text(article, "url")),
		[BY_URL] = url_derive_id(url),
		[BY_URL_AND_TIME] = DIGEST_OF(url, time),
		[BY_URL_AND_TITLE] = DIGEST_OF(url, time, title),
		[BY_URL_AND_CONTENT] =
			DIGEST_OF(url, time, title, record_text_or_empty(article, "content")),
	};

	for (Candidate i = 0; i < CANDIDATE_COUNT; i++) {
		g_ptr_array_add(names, g_strconcat(prefix, digests[i], NULL));
		g_free(digests[i]);
	}
}

static uint64_t hash_text(const char *text)
{
	return text ? text_hash(text, strlen(text), 0) : 0;
}

static AssignedId hash_fields(const Record *article)
{
	return (AssignedId){ .title = hash_text(record_text(article, "title")),
			     .content = hash_text(record_text(article, "content")),
			     .time = hash_text(record_text(article, "publishTime")),
			     .url = hash_text(record_text(article, "url")) };
}

/*
 * Returns true if two articles of one run are duplicates. Only duplicates share an id within a run,
 * since one input seldom holds two versions of an article. A duplicate that came by another link,
 * such as an RSS feed's, may have a summary in place of the text.
 */
static bool is_duplicate(const AssignedId *a, const AssignedId *b)
{
	bool times_agree = a->time == b->time || !a->time || !b->time;

	if (a->title != b->title)
		return false;
	if (a->content && a->content == b->content)
		return true;
	return times_agree && (!a->content || !b->content || a->url != b->url);
}

/* Scores a stored article as a version of `article`: 0 if it is not one, and higher if closer. */
static int version_score(const Record *article, const Record *stored, bool needs_same_title)
{
	bool has_same_title = article_has_same_field(article, stored, "title");
	bool has_same_content = article_has_same_field(article, stored, "content");

	/* One URL, such as a weather page, may hold a similar but new article every day. */
	if (article_has_other_day(article, stored) && !has_same_content)
		return 0;
	if (needs_same_title && !has_same_title)
		return 0;

	int points = article_resemblance(article, stored);

	return points > 0 ? points + has_same_title + has_same_content : 0;
}

static const AssignedId *find_assigned(const UrlIds *ids, const char *name)
{
	uint64_t hash = hash_text(name);

	return g_hash_table_lookup(ids->assigned_ids, &hash);
}

static Candidate find_tombstone(Record *const *stored)
{
	Candidate i = 0;

	while (i < CANDIDATE_COUNT && !tombstone_is_held(stored[i]))
		i++;
	return i;
}

/*
 * Chooses among an article's candidate ids. The tombstone of a purged article does not say which
 * article it was. So an article that is not stored under another candidate gets the tombstone's id,
 * and the store then refuses to bring it back.
 */
static Candidate choose_candidate(const UrlIds *ids, const Record *article, char *const *names,
				  Record *const *stored)
{
	Candidate purged = find_tombstone(stored), best = CANDIDATE_COUNT, unused = CANDIDATE_COUNT;
	AssignedId own = hash_fields(article);
	int best_points = 0;

	for (Candidate i = 0; i < CANDIDATE_COUNT; i++) {
		const AssignedId *assigned = find_assigned(ids, names[i]);
		bool is_stored = stored[i] && !record_is_tombstone(stored[i]);
		int points = is_stored && !assigned
				     ? version_score(article, stored[i], purged < CANDIDATE_COUNT)
				     : 0;

		if (assigned && is_duplicate(assigned, &own))
			return i;
		if (points > best_points) {
			best = i;
			best_points = points;
		}
		if (!assigned && !is_stored && i != BY_EXACT_URL)
			unused = MIN(unused, i);
	}
	if (best < CANDIDATE_COUNT)
		return best;
	return purged < CANDIDATE_COUNT ? purged : MIN(unused, BY_URL_AND_CONTENT);
}

/* Returns true if the store has a record under the id that is assigned. */
static bool assign(UrlIds *ids, Record *article, char *const *names, Record *const *stored)
{
	Candidate chosen = choose_candidate(ids, article, names, stored);
	AssignedId assigned = hash_fields(article);

	record_set_text(article, "id", names[chosen]);
	assigned.id = hash_text(names[chosen]);
	if (!tombstone_is_held(stored[chosen]))
		g_hash_table_add(ids->assigned_ids, g_memdup2(&assigned, sizeof(assigned)));
	return stored[chosen];
}

bool url_ids_assign(UrlIds *ids, const GPtrArray *articles, size_t *stored_count, GError **error)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GPtrArray) waiting = g_ptr_array_new();

	for (size_t i = 0; i < articles->len; i++) {
		if (record_text(articles->pdata[i], "id"))
			continue;
		g_ptr_array_add(waiting, articles->pdata[i]);
		add_candidates(names, articles->pdata[i], ids->prefix);
		/* The stored versions with which the article is compared have no debris. */
		article_remove_debris(articles->pdata[i]);
	}

	const char *const *list = (const char *const *)names->pdata;
	g_autoptr(GPtrArray) stored =
		store_get_with_tombstones(ids->store, ARTICLES, list, names->len, error);

	if (!stored || (ids->splits && !roundups_reassemble(ids->store, list, stored, error)))
		return false;
	*stored_count = 0;
	for (size_t i = 0; i < waiting->len; i++)
		*stored_count +=
			assign(ids, waiting->pdata[i], (char **)names->pdata + i * CANDIDATE_COUNT,
			       (Record **)stored->pdata + i * CANDIDATE_COUNT);
	return true;
}

UrlIds *url_ids_new(Store *store, const char *prefix, bool splits)
{
	UrlIds *ids = g_new(UrlIds, 1);

	*ids = (UrlIds){ store, prefix, splits,
			 g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL) };
	return ids;
}

void url_ids_free(UrlIds *ids)
{
	g_hash_table_unref(ids->assigned_ids);
	g_free(ids);
}
