/* Hashes the titles of articles, and reads the hashes that a suggested event keeps. */
#include "gaoku/core/text.h"
#include "gaoku/events/events.h"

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
