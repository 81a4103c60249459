/* Having Tesseract read the pictures of lines, and telling text from what only looked like it. */
#include "gaoku/text.h"
#include "local.h"

#include <stdlib.h>

enum { LEAST_CONFIDENCE = 60, FEWEST_HAN = 2 };

/* The columns of Tesseract's table that matter. */
enum { PAGE = 1, CONFIDENCE = 10, WORD, COLUMNS };

bool ocr_check(const char *language, GError **error)
{
	const char *argv[] = { "tesseract", "--list-langs", NULL };
	g_autofree char *reply = NULL;

	if (!g_spawn_sync(NULL, (char **)argv, NULL,
			  G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &reply,
			  NULL, NULL, error))
		return fail_as(error, EX_CONFIG);

	g_auto(GStrv) known = g_strsplit(reply, "\n", -1);
	g_auto(GStrv) wanted = g_strsplit(language, "+", -1);

	for (char **name = wanted; *name; name++) {
		if (g_strv_contains((const char *const *)known, *name))
			continue;
		error_set(error, EX_CONFIG, "tesseract lacks the language \"%s\"", *name);
		return fail_hint(error, "install the package tesseract-ocr-%s",
				 g_strdelimit(*name, "_", '-'));
	}
	return true;
}

typedef struct {
	GString *text;
	double confidence; /* summed over the characters */
	size_t characters;
} Reading;

static void add_word(Reading *reading, const char *word, double confidence)
{
	size_t length = text_length(word, strlen(word));

	caption_append(reading->text, word);
	reading->confidence += confidence * (double)length;
	reading->characters += length;
}

static bool is_chinese(const Reading *reading)
{
	size_t han = 0;

	for (const char *p = reading->text->str; *p;)
		han += char_is_han(text_next(&p));
	return han >= FEWEST_HAN && 4 * han >= reading->characters &&
	       reading->confidence >= LEAST_CONFIDENCE * (double)reading->characters;
}

/* Steps over the rows of one page. */
static void read_page(char ***rows, size_t page, Reading *reading)
{
	for (; **rows; ++*rows) {
		g_auto(GStrv) cells = g_strsplit(**rows, "\t", COLUMNS);

		if (g_strv_length(cells) < COLUMNS)
			continue;

		size_t found = strtoul(cells[PAGE], NULL, 10);

		if (found > page)
			return;
		if (found == page)
			add_word(reading, g_strstrip(cells[WORD]),
				 g_ascii_strtod(cells[CONFIDENCE], NULL));
	}
}

/* One run reads them all, as the pages of a document. Its threads would only slow it. */
static bool run_tesseract(const MediaJob *job, const char *language, unsigned count, GString *table,
			  GError **error)
{
	const char *argv[] = { "env",
			       "OMP_THREAD_LIMIT=1",
			       "tesseract",
			       "-",
			       "-",
			       "-l",
			       language,
			       "--psm",
			       "7",
			       "-c",
			       "tessedit_do_invert=0",
			       "-c",
			       "tessedit_create_tsv=1",
			       NULL };
	g_autoptr(GString) list = g_string_new(NULL);

	for (unsigned i = 0; i < count; i++)
		g_string_append_printf(list, LINE_FILE "\n", job->folder, i);
	return !count || media_spawn(job, argv, list->str, table, error) ||
	       fail_prefix(error, "could not read the text on the screen: ");
}

bool ocr_read(const MediaJob *job, const char *language, const GArray *sightings, GArray *captions,
	      GError **error)
{
	g_autoptr(GString) table = g_string_new(NULL);

	if (!run_tesseract(job, language, sightings->len, table, error))
		return false;

	g_autofree char *valid = g_utf8_make_valid(table->str, table->len);
	g_auto(GStrv) rows = g_strsplit(valid, "\n", -1);
	char **row = rows;

	for (size_t i = 0; i < sightings->len; i++) {
		const Sighting *seen = &g_array_index(sightings, Sighting, i);
		g_autoptr(GString) text = g_string_new(NULL);
		Reading reading = { .text = text };

		read_page(&row, i + 1, &reading);
		if (is_chinese(&reading))
			g_array_append_vals(
				captions,
				&(Caption){ g_strdup(text->str), seen->start, seen->end, "screen" },
				1);
	}
	return true;
}
