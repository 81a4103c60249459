/* HTML in a field, whole pages, and plain documents. */
#include "gaoku/article/html.h"
#include "fuzz.h"
#include "gaoku/article/documents.h"

static bool take(Record *record, G_GNUC_UNUSED void *data, G_GNUC_UNUSED GError **error)
{
	check_record(record);
	return true;
}

static void fuzz(Sample sample)
{
	g_autofree char *plain = html_strip(sample.text);
	const char *path = saved("input.html", sample.bytes, sample.size);

	g_assert_true(!plain || g_utf8_validate(plain, -1, NULL));
	read_file(path, NULL, read_page, NULL, take, NULL);
	read_file(path, sample.size % 2 ? "big5" : "gb2312", read_page, NULL, take, NULL);
	read_file(path, NULL, read_text, NULL, take, NULL);
}
