/* Hashes the titles of articles, and reads and extends the hashes that an event keeps. */
#include "gaoku/core/text.h"
#include "gaoku/events/events.h"

#include <inttypes.h>

enum { HASH_SIZE = 17 };

uint64_t article_title_hash(const Record *article)
{
	g_autofree char *title = text_fold(record_text_or_empty(article, "title"));

	return text_hash(title, strlen(title), 0);
}

GArray *event_title_hashes(const Record *event)
{
	GArray *hashes = g_array_new(false, false, sizeof(uint64_t));
	const char *next = record_text_or_empty(event, TITLE_HASHES);

	for (char *end;; next = end) {
		uint64_t hash = g_ascii_strtoull(next, &end, 16);

		if (end == next)
			return hashes;
		g_array_append_val(hashes, hash);
	}
}

static bool has_hash(const char *hashes, const Record *article, char hex[static HASH_SIZE])
{
	g_snprintf(hex, HASH_SIZE, "%016" PRIx64, article_title_hash(article));
	return strstr(hashes, hex);
}

void event_confirm_titles(Record *event, const GPtrArray *articles)
{
	if (!articles->len)
		return;

	GString *hashes = g_string_new(record_text(event, TITLE_HASHES));
	char hex[HASH_SIZE];

	for (size_t i = 0; i < articles->len; i++)
		if (!has_hash(hashes->str, articles->pdata[i], hex))
			g_string_append_printf(hashes, "%s%s", hashes->len ? " " : "", hex);
	record_take_text(event, TITLE_HASHES, g_string_free(hashes, false));
	record_set_bool(event, TITLES_CONFIRMED, true);
}

bool event_confirms_title(const Record *event, const Record *article)
{
	char hex[HASH_SIZE];

	return record_is_true(event, TITLES_CONFIRMED) &&
	       has_hash(record_text_or_empty(event, TITLE_HASHES), article, hex);
}
