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

static bool take_digest(G_GNUC_UNUSED Sqlite *s, sqlite3_stmt *row, size_t index, void *data,
			G_GNUC_UNUSED GError **error)
{
	GBytes **digests = data;
	Json body = { .bytes = sqlite3_column_blob(row, FOUND_BODY) };

	body.size = sqlite3_column_bytes(row, FOUND_BODY);

	Json digest = digest_frame_take(&body);

	digests[index] = g_bytes_new(digest.bytes, digest.size);
	return true;
}

bool sqlite_get_digests(Backend *backend, const char *const *ids, size_t count, GBytes **digests,
			GError **error)
{
	return sqlite_each_found(backend, ARTICLES, ids, count, take_digest, digests, error);
}
