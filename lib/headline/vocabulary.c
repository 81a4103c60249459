/* Reads the lists of words that are used to parse headlines, which are compiled in. */
#include "gaoku/headline/vocabulary.h"
#include "gaoku/core/embedded_file.h"

/* The entity tagger's countries and cities are also places in headlines. */
EMBED(names_txt, "share/words/names.txt");
EMBED(headlines_txt, "share/words/headlines.txt");

static void add_synonyms(GHashTable *senses, const char *group, WordKind kind, int family)
{
	g_auto(GStrv) words = g_strsplit(group, "=", -1);

	for (char **word = words; *word; word++) {
		WordSense sense = { text_hash(words[0], strlen(words[0]), 0), kind, family };

		g_hash_table_insert(senses, g_strdup(*word), g_memdup2(&sense, sizeof(sense)));
	}
}

static void add_list(GHashTable *senses, const char *list, WordKind kind, int family)
{
	g_auto(GStrv) groups = g_strsplit(list, " ", -1);

	for (char **group = groups; *group; group++)
		add_synonyms(senses, *group, kind, family);
}

static void *compile(G_GNUC_UNUSED void *unused)
{
	static const char *const headings[] = { "[word]",   "[person]",	 "[place]",  "[body]",
						"[office]", "[ordinal]", "[part]",   "[date]",
						"[number]", "[act]",	 "[denial]", "[filler]",
						NULL };
	GHashTable *senses = string_map_new(g_free);
	g_auto(GStrv) places = g_strsplit(strstr(names_txt, "\n[place]\n"), "\n", -1);
	g_auto(GStrv) lines = g_strsplit(headlines_txt, "\n", -1);
	int kind = KIND_WORD, acts = 0;

	for (char **line = places + 2; *line && **line != '['; line++)
		if (**line != '#')
			add_list(senses, *line, KIND_PLACE, 0);
	for (char **line = lines; *line; line++) {
		if (**line == '[') {
			kind = text_choice(headings, *line);
			acts += kind == KIND_ACT;
		} else if (**line != '#' && kind >= 0) {
			add_list(senses, *line, kind, kind == KIND_ACT ? acts : 0);
		}
	}
	return senses;
}

const WordSense *vocabulary_find(const char *word, size_t size)
{
	static GOnce once = G_ONCE_INIT;
	char key[40];

	if (size >= sizeof(key))
		return NULL;
	*(char *)mempcpy(key, word, size) = '\0';
	return g_hash_table_lookup(g_once(&once, compile, NULL), key);
}

/* Returns whether the one line after a heading, which is near the file's start, has a character. */
static bool is_listed_under(const char *heading, gunichar c)
{
	const char *line = strstr(headlines_txt, heading) + strlen(heading);

	return g_utf8_strchr(line, strchr(line, '\n') - line, c);
}

bool vocabulary_is_surname(gunichar c)
{
	return is_listed_under("\n[surname]\n", c);
}

bool vocabulary_is_country(gunichar c)
{
	return is_listed_under("\n[country]\n", c);
}
