/*
 * Prints every compressed record that lies whole in a file, even in a free page. It is no test
 * itself: support/find_text.py uses it to look for purged text.
 */
#include "../../lib/store/sqlite/record_codec.h"

#include <stdio.h>
#include <zstd.h>

int main(int argc, char **argv)
{
	const uint32_t magic = GUINT32_TO_LE(ZSTD_MAGICNUMBER);
	g_autofree char *bytes = NULL;
	size_t size;

	if (argc != 2 || !g_file_get_contents(argv[1], &bytes, &size, NULL))
		return EX_NOINPUT;

	RecordCodec *codec = record_codec_new();
	const char *end = bytes + size;

	for (const char *p = bytes; (p = memmem(p, end - p, &magic, sizeof(magic))); p++) {
		Json frame = { p, ZSTD_findFrameCompressedSize(p, end - p) }, json;

		if (!ZSTD_isError(frame.size) && record_decode(codec, frame, &json, NULL))
			printf("%.*s\n", (int)json.size, json.bytes);
	}
	record_codec_free(codec);
	return EX_OK;
}
