/* Reads share/words/credits.txt when it is first used; see credits.h. */
#include "credits.h"
#include "gaoku/core/containers.h"
#include "gaoku/core/embedded_file.h"

EMBED(credits_text, "share/words/credits.txt");

typedef struct {
	GHashTable *words, *endings;
} Credits;

static Credits *read_credits(void)
{
	g_auto(GStrv) lines = g_strsplit(credits_text, "\n", -1);
	Credits credits = { string_map_new(NULL), string_map_new(NULL) };

	for (char **line = lines; *line; line++) {
		g_auto(GStrv) words = g_strsplit(**line == '#' ? "" : *line, " ", -1);

		for (char **word = words; *word; word++) {
			bool is_ending = **word == '*';

			g_hash_table_add(is_ending ? credits.endings : credits.words,
					 g_strdup(*word + is_ending));
		}
	}
	return g_memdup2(&credits, sizeof(credits));
}

bool word_is_credit(const char *folded)
{
	static Credits *credits;

	if (g_once_init_enter(&credits))
		g_once_init_leave(&credits, read_credits());
	for (const char *ending = folded; *ending; ending = g_utf8_next_char(ending))
		if (g_hash_table_contains(credits->endings, ending))
			return true;
	return g_hash_table_contains(credits->words, folded);
}
