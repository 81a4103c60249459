#include "gaoku/wiki.h"
#include "gaoku/config.h"
#include "gaoku/http.h"
#include "gaoku/mediawiki.h"

struct Wiki {
	Store *store;
	MediaWiki *remote;
	char *origin;
	char *key;		      /* begins the ids of this wiki's entries */
	Time oldest_hit, oldest_miss; /* that are still good */
	GError *failure;
};

bool wiki_is_url(const char *source)
{
	return source && (!g_ascii_strncasecmp(source, "http://", strlen("http://")) ||
			  !g_ascii_strncasecmp(source, "https://", strlen("https://")));
}

const char *wiki_configured_url(void)
{
	const char *glossary = config_text("glossary");

	return config_text("wiki") ?: wiki_is_url(glossary) ? glossary : NULL;
}

char *wiki_configured_glossary(void)
{
	return wiki_is_url(config_text("glossary")) ? NULL : config_path("glossary");
}

/* A password is no part of which wiki it is, but a query such as ?variant=zh-tw is. */
static char *key_of(const char *url)
{
	g_autoptr(GUri) uri = g_uri_parse(url, G_URI_FLAGS_ENCODED, NULL);
	g_autofree char *bare = g_uri_to_string_partial(uri, G_URI_HIDE_USERINFO);
	g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, bare, -1);

	return g_strndup(sum, 12);
}

/* What this run itself fetches is always good, or it would be asked for again and again. */
static bool read_lifetime(const char *name, Time life, bool refresh, Time *oldest, GError **error)
{
	if (!config_span(MAIN_SECTION, name, &life, error))
		return false;
	*oldest = MIN(refresh ? TIME_END : time_now() - life, time_clock());
	return true;
}

Wiki *wiki_new(Store *store, const WikiOptions *options, GError **error)
{
	MediaWikiOptions remote = { options->url, config_text("wiki-contact"), .rate = 2,
				    .retries = 3 };
	g_autoptr(Wiki) wiki = g_new0(Wiki, 1);

	if (!config_number(MAIN_SECTION, "wiki-rate", 0, 10000, &remote.rate, error) ||
	    !config_number(MAIN_SECTION, "wiki-retries", 0, 100, &remote.retries, error) ||
	    !read_lifetime("wiki-ttl", 30 * TIME_DAY, options->refresh, &wiki->oldest_hit, error) ||
	    !read_lifetime("wiki-miss-ttl", 7 * TIME_DAY, options->refresh, &wiki->oldest_miss,
			   error))
		return NULL;
	if (options->rate != SIZE_MAX)
		remote.rate = options->rate;
	wiki->remote = mediawiki_new(&remote, error);
	if (!wiki->remote)
		return NULL;
	wiki->store = store;
	wiki->origin = http_origin(options->url, NULL);
	wiki->key = key_of(options->url);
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

static GStrv ids_of(const Wiki *wiki, const char *const *words, size_t count)
{
	GStrv ids = g_new0(char *, count + 1);

	for (size_t i = 0; i < count; i++)
		ids[i] = g_strconcat(wiki->key, ":", mediawiki_is_title(words[i]) ? words[i] : "",
				     NULL);
	return ids;
}

static bool replace(Record **record, size_t index, void *entries, G_GNUC_UNUSED GError **error)
{
	record_unref(*record);
	*record = record_copy(((GPtrArray *)entries)->pdata[index]);
	return true;
}

static bool save(Wiki *wiki, const char *const *words, GPtrArray *entries, GError **error)
{
	g_auto(GStrv) ids = ids_of(wiki, words, entries->len);
	Edits edits = { WIKI_CACHE, (const char *const *)ids, entries->len, replace,
			.data = entries };

	for (size_t i = 0; i < entries->len; i++) {
		Record *entry = entries->pdata[i];

		record_set_text(entry, "id", ids[i]);
		record_set_text(entry, "wiki", wiki->origin);
		record_set_text(entry, "word", words[i]);
		record_set_time(entry, "fetchTime", time_clock());
	}
	return store_edit(wiki->store, &edits, error);
}

static void put(GPtrArray *entries, size_t index, Record *entry)
{
	record_unref(entries->pdata[index]);
	entries->pdata[index] = entry;
}

/*
 * Puts each word's entry at its place. Each answer is saved at once, so a run that is killed has
 * not asked in vain.
 */
static bool fetch(Wiki *wiki, const char *const *words, const size_t *places, size_t count,
		  GPtrArray *entries, GError **error)
{
	for (size_t done = 0; done < count && !wiki->failure;) {
		size_t batch = mediawiki_batch(words + done, count - done);
		g_autoptr(GPtrArray) told =
			mediawiki_ask(wiki->remote, words + done, batch, &wiki->failure);

		if (told && !save(wiki, words + done, told, error))
			return false;
		for (size_t i = 0; told && i < batch; i++)
			put(entries, places[done++], record_ref(told->pdata[i]));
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
	g_auto(GStrv) ids = ids_of(wiki, words, count);
	g_autoptr(GPtrArray) entries =
		store_get(wiki->store, WIKI_CACHE, (const char *const *)ids, count, error);
	g_autofree const char **wanted = g_new(const char *, count + 1);
	g_autofree size_t *places = g_new0(size_t, count + 1);
	size_t due = 0;

	if (!entries)
		return NULL;
	for (size_t i = 0; i < count; i++) {
		if (!mediawiki_is_title(words[i])) {
			put(entries, i, record_new());
			record_set_text(entries->pdata[i], "miss", "no page can have that title");
		} else if (!is_fresh(wiki, entries->pdata[i])) {
			wanted[due] = words[i];
			places[due++] = i;
		}
	}
	return fetch(wiki, wanted, places, due, entries, error) ? g_steal_pointer(&entries) : NULL;
}
