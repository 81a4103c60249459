/* XML feeds and exported JSON, as files and as the reply to a poll. */
#include "fuzz.h"
#include "gaoku/ingest/clean.h"
#include "gaoku/ingest/exports.h"

static bool take(Record *article, G_GNUC_UNUSED void *data, GError **error)
{
	check_record(article);
	return article_clean(article, &(CleanOptions){ .zone = time_zone() }, error);
}

static void fuzz(Sample sample)
{
	const char *path = saved("input.xml", sample.bytes, sample.size);
	RowSchema rows = { .columns = article_columns };
	Exports file = { .rows = &rows };
	Exports reply = { &rows, "a:", "https://example.org/feed", "gbk", .needs_feed = true };

	read_file(path, NULL, read_exports, sample.size % 4 ? &file : &reply, take, NULL);
}
