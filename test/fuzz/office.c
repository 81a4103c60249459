/*
 * Workbooks and Word documents. A sample is tried as the file, as the XML of a document, and as the
 * sheet, shared strings and styles of a workbook, which form feeds separate.
 */
#include "fuzz.h"
#include "gaoku/article/documents.h"
#include "gaoku/core/rows.h"
#include "gaoku/ingest/clean.h"
#include "gaoku/nlp/word_file.h"

#include <zip.h>

#define RELATED(id, type, target) \
	"<Relationship Id='" id "' Type='x/" type "' Target='" target "'/>"

static const char *const workbook_parts[][2] = {
	{ "_rels/.rels", RELATED("1", "officeDocument", "xl/workbook.xml") },
	{ "xl/workbook.xml",
	  "<workbook><sheet name='a' id='1'/><sheet name='b' id='1'/></workbook>" },
	{ "xl/_rels/workbook.xml.rels",
	  "<r>" RELATED("1", "worksheet", "sheet.xml") RELATED("2", "sharedStrings", "strings.xml")
		  RELATED("3", "styles", "styles.xml") "</r>" },
};

static bool take(Record *record, G_GNUC_UNUSED void *data, G_GNUC_UNUSED GError **error)
{
	check_record(record);
	return true;
}

static void ignore_warning(G_GNUC_UNUSED const char *domain, G_GNUC_UNUSED GLogLevelFlags level,
			   G_GNUC_UNUSED const char *message, G_GNUC_UNUSED void *data)
{
}

static void check_file(const char *path)
{
	RowSchema articles = { .columns = article_columns };

	read_file(path, NULL, read_word, NULL, take, NULL);
	read_file(path, NULL, read_rows, &articles, take, NULL);
	read_file(path, NULL, read_words, NULL, take, NULL);
}

static void add_part(zipFile zip, const char *name, const char *bytes, size_t size)
{
	g_assert_true(zipOpenNewFileInZip(zip, name, NULL, NULL, 0, NULL, 0, NULL, 0, 0) == ZIP_OK);
	g_assert_true(zipWriteInFileInZip(zip, bytes, size) == ZIP_OK);
}

static void check_as_workbook(Sample sample)
{
	static const char *const names[] = { "xl/sheet.xml", "xl/strings.xml", "xl/styles.xml" };
	g_autofree char *text = g_strndup(sample.bytes, sample.size);
	g_auto(GStrv) pieces = g_strsplit(text ?: "", "\f", G_N_ELEMENTS(names));
	zipFile zip = zipOpen("zipped.xlsx", APPEND_STATUS_CREATE);

	for (size_t i = 0; i < G_N_ELEMENTS(workbook_parts); i++)
		add_part(zip, workbook_parts[i][0], workbook_parts[i][1],
			 strlen(workbook_parts[i][1]));
	for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
		const char *xml = i < g_strv_length(pieces) ? pieces[i] : "<empty/>";

		add_part(zip, names[i], xml, strlen(xml));
	}
	g_assert_true(zipClose(zip, NULL) == ZIP_OK);
	check_file("zipped.xlsx");
}

static void fuzz(Sample sample)
{
	guint handler = g_log_set_handler(NULL, G_LOG_LEVEL_MESSAGE, ignore_warning, NULL);
	zipFile zip = zipOpen("zipped.docx", APPEND_STATUS_CREATE);

	add_part(zip, "word/document.xml", sample.bytes, sample.size);
	g_assert_true(zipClose(zip, NULL) == ZIP_OK);
	read_file("zipped.docx", NULL, read_word, NULL, take, NULL);
	check_as_workbook(sample);
	check_file(saved("input.docx", sample.bytes, sample.size));
	g_log_remove_handler(NULL, handler);
}
