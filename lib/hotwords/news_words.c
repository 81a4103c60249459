/* Reads the lists of source credits and stock words when they are first used. */
#include "news_words.h"
#include "gaoku/core/containers.h"
#include "gaoku/core/embedded_file.h"

EMBED(credits_text, "share/words/credits.txt");
EMBED(stock_text, "share/words/stock.txt");

typedef struct {
	GHashTable *words, *endings;
} List;

static List *read_list(const char *text)
{
	g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
	List list = { string_map_new(NULL), string_map_new(NULL) };

	for (char **line = lines; *line; line++) {
		g_auto(GStrv) words = g_strsplit(**line == '#' ? "" : *line, " ", -1);

		for (char **word = words; *word; word++) {
			bool is_ending = **word == '*';

			g_hash_table_add(is_ending ? list.endings : list.words,
					 g_strdup(*word + is_ending));
		}
	}
	return g_memdup2(&list, sizeof(list));
}

static bool list_has(List **cache, const char *text, const char *folded)
{
	if (g_once_init_enter(cache))
		g_once_init_leave(cache, read_list(text));
	for (const char *ending = folded; *ending; ending = g_utf8_next_char(ending))
		if (g_hash_table_contains((*cache)->endings, ending))
			return true;
	return g_hash_table_contains((*cache)->words, folded);
}

bool word_is_credit(const char *folded)
{
	static List *cache;

	return list_has(&cache, credits_text, folded);
}

bool word_is_stock(const char *folded)
{
	static List *cache;

	return list_has(&cache, stock_text, folded);
}
