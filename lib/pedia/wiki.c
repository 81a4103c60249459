/* Caches a MediaWiki's answers in the store, and fetches those that are missing or expired. */
#include "gaoku/pedia/wiki.h"
#include "gaoku/article/glossary.h"
#include "gaoku/core/config.h"
#include "gaoku/net/http.h"
#include "gaoku/net/mediawiki.h"

/* How long an expired answer stays in the cache, for use while the wiki is down. */
static const Time KEEP_EXPIRED_FOR = 90 * TIME_DAY;

enum { MAX_RENEWED_WORDS = 1000 }; /* expired answers are renewed this many at a time */

struct Wiki {
	Store *store;
	MediaWiki *remote;
	char *origin;
	/* The prefix that the ids of all this wiki's cache entries share. */
	char *key;
	/*
	 * Cached wiki answers have expired if they were fetched before these times: one for pages
	 * that were found, and one for pages that were not.
	 */
	Time oldest_hit, oldest_miss;
	Time oldest_kept;
	bool cache_grew;
	GError *failure;
};

const char *wiki_configured_url(void)
{
	const char *glossary = config_text("glossary");

	return config_text("wiki") ?: url_is_http(glossary) ? glossary : NULL;
}

char *wiki_configured_glossary(void)
{
	return url_is_http(config_text("glossary")) ? NULL : config_path("glossary");
}

/*
 * Hashes a wiki's URL into a cache key. Credentials are left out because they do not identify the
 * wiki, but a query such as ?variant=zh-tw does.
 */
static char *cache_key(const char *url)
{
	g_autoptr(GUri) uri = g_uri_parse(url, G_URI_FLAGS_ENCODED, NULL);
	g_autofree char *bare = g_uri_to_string_partial(uri, G_URI_HIDE_USERINFO);
	g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, bare, -1);

	return g_strndup(sum, 12);
}

/*
 * Returns the earliest fetch time that counts as fresh. It is never later than the present, or the
 * answers that this run fetches would be requested again and again.
 */
static Time oldest_fresh(Time ttl, bool refresh)
{
	return MIN(refresh ? TIME_END : time_now() - ttl, time_clock());
}

Wiki *wiki_new(Store *store, const WikiOptions *options, GError **error)
{
	MediaWikiOptions remote = { options->url, config_text("wiki-contact"), .rate = 2,
				    .retries = 3 };
	g_autoptr(Wiki) wiki = g_new0(Wiki, 1);
	Time hit_ttl = 30 * TIME_DAY, miss_ttl = 7 * TIME_DAY;

	if (!config_number(MAIN_SECTION, "wiki-rate", 0, 10000, &remote.rate, error) ||
	    !config_number(MAIN_SECTION, "wiki-retries", 0, 100, &remote.retries, error))
		return NULL;
	if (!config_span(MAIN_SECTION, "wiki-ttl", &hit_ttl, error) ||
	    !config_span(MAIN_SECTION, "wiki-miss-ttl", &miss_ttl, error))
		return NULL;
	wiki->oldest_hit = oldest_fresh(hit_ttl, options->refresh);
	wiki->oldest_miss = oldest_fresh(miss_ttl, options->refresh);
	wiki->oldest_kept = oldest_fresh(MAX(hit_ttl, miss_ttl) + KEEP_EXPIRED_FOR, false);
	if (options->rate != SIZE_MAX)
		remote.rate = options->rate;
	wiki->remote = mediawiki_new(&remote, error);
	if (!wiki->remote)
		return NULL;
	wiki->store = store;
	wiki->origin = http_origin(options->url, NULL);
	wiki->key = cache_key(options->url);
	return g_steal_pointer(&wiki);
}

void wiki_free(Wiki *wiki)
{
	g_clear_pointer(&wiki->remote, mediawiki_free);
	g_clear_error(&wiki->failure);
	g_free(wiki->origin);
	g_free(wiki->key);
	g_free(wiki);
}

bool wiki_check(const Wiki *wiki, GError **error)
{
	if (wiki->failure)
		g_propagate_error(error, g_error_copy(wiki->failure));
	return !wiki->failure;
}

static GStrv cache_ids(const Wiki *wiki, const char *const *words, size_t count)
{
	GStrv ids = g_new0(char *, count + 1);

	for (size_t i = 0; i < count; i++)
		ids[i] = g_strconcat(wiki->key, ":", mediawiki_is_title(words[i]) ? words[i] : "",
				     NULL);
	return ids;
}

const char *wiki_key(const Wiki *wiki)
{
	return wiki->key;
}

static bool is_own_answer(const Wiki *wiki, const Record *answer)
{
	return g_str_has_prefix(record_text_or_empty(answer, "id"), wiki->key);
}

bool wiki_was_revised(const Wiki *wiki, const Record *answer)
{
	return record_is_true(answer, "revised") && is_own_answer(wiki, answer);
}

static bool replace_answer(Record **answer, size_t index, void *answers, GError **error)
{
	g_autofree char *before = *answer ? glossary_members(*answer) : NULL;
	bool was_revised = record_is_true(*answer, "revised");

	if (!edit_replace(answer, index, answers, error))
		return false;

	g_autofree char *after = glossary_members(*answer);

	if (was_revised || (before && strcmp(before, after) != 0))
		record_set_bool(*answer, "revised", true);
	return true;
}

static bool save_to_cache(Wiki *wiki, const char *const *words, GPtrArray *entries, GError **error)
{
	g_auto(GStrv) ids = cache_ids(wiki, words, entries->len);
	Edits edits = { WIKI_CACHE, (const char *const *)ids, entries->len, replace_answer,
			.data = entries };

	for (size_t i = 0; i < entries->len; i++) {
		Record *entry = entries->pdata[i];

		record_set_text(entry, "id", ids[i]);
		record_set_text(entry, "wiki", wiki->origin);
		record_set_text(entry, "word", words[i]);
		record_set_time(entry, "fetchTime", time_clock());
	}
	wiki->cache_grew = true;
	return store_edit(wiki->store, &edits, error);
}

static void set_entry(GPtrArray *entries, size_t index, Record *entry)
{
	record_unref(entries->pdata[index]);
	entries->pdata[index] = entry;
}

/*
 * Asks the wiki about the words, and puts each answer in `entries` at the word's index. Each batch
 * is cached at once, so that a run that is killed does not waste its requests.
 */
static bool fetch(Wiki *wiki, const char *const *words, const size_t *indexes, size_t count,
		  GPtrArray *entries, GError **error)
{
	for (size_t done = 0; done < count && !wiki->failure;) {
		size_t batch = mediawiki_batch(words + done, count - done);
		g_autoptr(GPtrArray) answers =
			mediawiki_ask(wiki->remote, words + done, batch, &wiki->failure);

		if (!answers)
			break;
		if (!save_to_cache(wiki, words + done, answers, error))
			return false;
		for (size_t i = 0; i < batch; i++)
			set_entry(entries, indexes[done++], record_ref(answers->pdata[i]));
	}
	return true;
}

static bool is_fresh(const Wiki *wiki, const Record *entry)
{
	return record_time(entry, "fetchTime") >=
	       (record_text(entry, "miss") ? wiki->oldest_miss : wiki->oldest_hit);
}

GPtrArray *wiki_look_up(Wiki *wiki, const char *const *words, size_t count, GError **error)
{
	g_auto(GStrv) ids = cache_ids(wiki, words, count);
	g_autoptr(GPtrArray) entries =
		store_get(wiki->store, WIKI_CACHE, (const char *const *)ids, count, error);
	g_autofree const char **wanted = g_new(const char *, count + 1);
	g_autofree size_t *indexes = g_new0(size_t, count + 1);
	size_t due = 0;

	if (!entries)
		return NULL;
	for (size_t i = 0; i < count; i++) {
		if (!mediawiki_is_title(words[i])) {
			set_entry(entries, i, record_new());
			record_set_text(entries->pdata[i], "miss", "no page can have that title");
		} else if (!is_fresh(wiki, entries->pdata[i])) {
			wanted[due] = words[i];
			indexes[due++] = i;
		}
	}
	return fetch(wiki, wanted, indexes, due, entries, error) ? g_steal_pointer(&entries) : NULL;
}

typedef struct {
	Wiki *wiki;
	GPtrArray *words;
} Renewal;

static bool renew_words(const Renewal *renewal, GError **error)
{
	GPtrArray *words = renewal->words;
	g_autoptr(GPtrArray) answers =
		wiki_look_up(renewal->wiki, (const char **)words->pdata, words->len, error);

	g_ptr_array_set_size(words, 0);
	return answers;
}

static bool renew_if_used(Record *answer, void *data, GError **error)
{
	const Renewal *renewal = data;
	const char *word = record_text(answer, "word");

	if (!word || !is_own_answer(renewal->wiki, answer) || is_fresh(renewal->wiki, answer))
		return true;

	g_autoptr(Query) query = query_add(query_all_of(), query_text("content", word));
	Selection first = { ARTICLES, query, .limit = 1, .only_field = "id" };

	query_add(query, query_equals("status", "ENABLE"));

	g_autoptr(GPtrArray) articles = store_select(renewal->wiki->store, &first, error);

	if (!articles)
		return false;
	if (articles->len)
		g_ptr_array_add(renewal->words, g_strdup(word));
	return renewal->words->len < MAX_RENEWED_WORDS || renew_words(renewal, error);
}

/* The cache is indexed by the time of writing, which is just after an answer's fetchTime. */
bool wiki_renew_expired(Wiki *wiki, const Record *last, Record *next, GError **error)
{
	g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(Query) expired = query_some_of(1);
	Renewal renewal = { wiki, words };

	record_set_time(next, "oldestHit", wiki->oldest_hit);
	record_set_time(next, "oldestMiss", wiki->oldest_miss);
	if (!last)
		return true;
	query_add(expired, query_time(record_time(last, "oldestHit"), wiki->oldest_hit));
	query_add(expired, query_time(record_time(last, "oldestMiss"), wiki->oldest_miss));
	return store_each(wiki->store, &(Selection){ WIKI_CACHE, expired, .order = ORDER_ID },
			  renew_if_used, &renewal, error) &&
	       renew_words(&renewal, error);
}

typedef struct {
	Time oldest;
	GPtrArray *ids;
} ExpiredEntries;

static bool collect_if_expired(Record *entry, void *data, G_GNUC_UNUSED GError **error)
{
	ExpiredEntries *expired = data;

	if (record_time(entry, "fetchTime") < expired->oldest)
		g_ptr_array_add(expired->ids, g_strdup(record_text(entry, "id")));
	return true;
}

bool wiki_prune(Wiki *wiki, GError **error)
{
	g_autoptr(GPtrArray) ids = g_ptr_array_new_with_free_func(g_free);
	Selection all = { WIKI_CACHE, .order = ORDER_ID, .only_field = "fetchTime" };

	if (wiki->cache_grew && !store_each(wiki->store, &all, collect_if_expired,
					    &(ExpiredEntries){ wiki->oldest_kept, ids }, error))
		return false;

	Edits edits = { WIKI_CACHE, (const char *const *)ids->pdata, ids->len, .edit = edit_erase };

	return !ids->len || store_edit(wiki->store, &edits, error);
}
