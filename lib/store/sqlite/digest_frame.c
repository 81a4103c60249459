/*
 * This file keeps an article's digest in front of its compressed form, as a skippable frame of
 * Zstandard: a magic number and the digest's size, each of 32 bits, and then the digest.
 */
#include "digest_frame.h"
#include "gaoku/store/article_digest.h"
#include "sqlite.h"

enum { FRAME_MAGIC = 0x184d2a50 };

typedef struct {
	uint32_t magic, size;
} FrameHeader;

void digest_frame_append(GString *out, const Record *record)
{
	size_t start = out->len;

	article_digest_append(g_string_set_size(out, start + sizeof(FrameHeader)), record);

	FrameHeader header = { GUINT32_TO_LE(FRAME_MAGIC),
			       GUINT32_TO_LE(out->len - start - sizeof(header)) };

	memcpy(out->str + start, &header, sizeof(header));
	if (!header.size)
		g_string_truncate(out, start);
}

Json digest_frame_take(Json *stored)
{
	FrameHeader header;

	if (stored->size < sizeof(header))
		return (Json){ 0 };
	memcpy(&header, stored->bytes, sizeof(header));

	Json digest = { stored->bytes + sizeof(header), GUINT32_FROM_LE(header.size) };
	size_t rest = stored->size - sizeof(header);

	if (GUINT32_FROM_LE(header.magic) != FRAME_MAGIC || digest.size > rest)
		return (Json){ 0 };
	*stored = (Json){ digest.bytes + digest.size, rest - digest.size };
	return digest;
}

typedef struct {
	const char *const *ids;
	size_t count;
	GBytes **digests;
} DigestLookup;

static bool look_up(Sqlite *s, const Collection *c, void *data, GError **error)
{
	const DigestLookup *lookup = data;
	g_autoptr(sqlite3_stmt) find = sql_prepare(
		s, error,
		"SELECT json FROM \"%w.head\" CROSS JOIN \"%w.body\" USING (row) WHERE id = ?",
		c->name, c->name);

	for (size_t i = 0; find && i < lookup->count; i++) {
		bool row;

		sqlite3_bind_text(find, 1, lookup->ids[i], -1, SQLITE_STATIC);
		if (!sql_step(s, find, &row, error))
			return false;
		if (row) {
			Json body = { .bytes = sqlite3_column_blob(find, 0) };

			body.size = sqlite3_column_bytes(find, 0);

			Json digest = digest_frame_take(&body);

			lookup->digests[i] = g_bytes_new(digest.bytes, digest.size);
		}
		sqlite3_reset(find);
	}
	return find;
}

bool sqlite_get_digests(Backend *backend, const char *const *ids, size_t count, GBytes **digests,
			GError **error)
{
	return sqlite_transact((Sqlite *)backend, ARTICLES, ACCESS_READ, look_up,
			       &(DigestLookup){ ids, count, digests }, error);
}
