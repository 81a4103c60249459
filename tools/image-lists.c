/*
 * This build tool compiles lists.img from the lists in share/words and from the idioms and
 * established compounds of jieba's dictionary.
 */
#include "gaoku/core/cli.h"
#include "gaoku/core/mapped_image.h"
#include "gaoku/nlp/jieba_dictionary.h"
#include "gaoku/nlp/lexicon.h"

enum {
	/* The frequency that jieba gives to words that were added without being counted. */
	PLACEHOLDER_FREQUENCY = 3,
	/* A compound word with at least this frequency in the dictionary counts as one term. */
	MIN_COMPOUND_FREQUENCY = 100,
	MIN_IDIOM_CHARS = 4,
	MIN_HALF_VERSE_CHARS = 5,
};

typedef struct {
	const char *file;
	WordList list;
	WordType type;
	LexiconBuilder *builder;
} List;

static void add_word(const List *list, const char *word)
{
	g_auto(GStrv) halves = g_strsplit(word, "，", -1);

	lexicon_builder_add(list->builder, word, list->list, list->type);
	for (char **half = halves; list->type == TYPE_VERSE && *half; half++)
		if (g_utf8_strlen(*half, -1) >= MIN_HALF_VERSE_CHARS)
			lexicon_builder_add(list->builder, *half, list->list, list->type);
}

static void add_words(char **words, void *list)
{
	for (char **word = words; *word; word++)
		if (**word)
			add_word(list, *word);
}

/* Passes the words of each line that is neither a comment nor a [heading] to a callback. */
typedef struct {
	void (*take)(char **words, void *data);
	void *data;
} WordLines;

static bool split_line(const char *line, G_GNUC_UNUSED size_t size, G_GNUC_UNUSED Origin origin,
		       void *data, G_GNUC_UNUSED GError **error)
{
	const WordLines *lines = data;
	g_auto(GStrv) words = g_strsplit(line, " ", -1);

	if (*line && *line != '#' && *line != '[')
		lines->take(words, lines->data);
	return true;
}

static bool read_list(const char *folder, const char *file, WordLines lines, GError **error)
{
	g_autofree char *path = g_build_filename(folder, file, NULL);
	g_autoptr(InputSource) source = source_open(path, NULL, error);

	return source &&
	       read_lines(source, &(Sink){ 0 }, &(LineHandler){ split_line, &lines }, error);
}

static void add_alias_group(char **names, void *builder)
{
	for (char **alias = names + 1; *alias; alias++)
		lexicon_builder_add_alias(builder, *alias, names[0]);
}

/* Maps a country's character to the country, or to "" if several countries share it. */
static void note_country(char **words, void *countries)
{
	bool is_shared = g_hash_table_contains(countries, words[1]);

	g_hash_table_insert(countries, g_strdup(words[1]), g_strdup(is_shared ? "" : words[0]));
}

typedef struct {
	LexiconBuilder *builder;
	GHashTable *countries;
} Countries;

/* Makes 俄国防部 an alias of 俄罗斯国防部, and so on for each country and each body. */
static void add_national_bodies(char **bodies, void *data)
{
	const Countries *known = data;

	for (char **body = bodies; *body; body++) {
		EACH_ENTRY(character, country, known->countries) {
			g_autofree char *alias = g_strconcat(character, *body, NULL);
			g_autofree char *name = g_strconcat(country, *body, NULL);

			if (*(char *)country)
				lexicon_builder_add_alias(known->builder, alias, name);
		}
	}
}

/* The groups come last, so that they replace any link that was derived from a country. */
static bool add_aliases(LexiconBuilder *builder, const char *folder, GError **error)
{
	g_autoptr(GHashTable) countries = string_map_new(g_free);
	WordLines groups = { add_alias_group, builder };

	return read_list(folder, "countries.txt", (WordLines){ note_country, countries }, error) &&
	       read_list(folder, "national-bodies.txt",
			 (WordLines){ add_national_bodies, &(Countries){ builder, countries } },
			 error) &&
	       read_list(folder, "party-congresses.txt", groups, error) &&
	       read_list(folder, "aliases.txt", groups, error);
}

static bool add_lists(LexiconBuilder *builder, const char *folder, GError **error)
{
	List lists[] = {
		{ "stop.txt", LIST_STOP, TYPE_NONE, builder },
		{ "goods.txt", LIST_WHITE, TYPE_GOODS, builder },
		{ "phrases.txt", LIST_WHITE, TYPE_PHRASE, builder },
		{ "verse.txt", LIST_WHITE, TYPE_VERSE, builder },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
		if (!read_list(folder, lists[i].file, (WordLines){ add_words, &lists[i] }, error))
			return false;
	return add_aliases(builder, folder, error);
}

/*
 * Adds a dictionary entry if it is an idiom or an established compound. jieba also tags free
 * phrases as idioms, but those have the placeholder frequency or are compounds.
 */
static void add_entry(G_GNUC_UNUSED void *folded, void *value, void *builder)
{
	const JiebaEntry *entry = value;
	const char *tag = entry->tag.name;

	if (entry->use == JIEBA_WORD && strcmp(tag, "i") == 0 &&
	    entry->frequency > PLACEHOLDER_FREQUENCY &&
	    g_utf8_strlen(entry->spelling, -1) >= MIN_IDIOM_CHARS)
		lexicon_builder_add(builder, entry->spelling, LIST_WHITE, TYPE_IDIOM);
	if (entry->use == JIEBA_COMPOUND && entry->frequency >= MIN_COMPOUND_FREQUENCY &&
	    strchr("nlij", tag[0]))
		lexicon_builder_add(builder, entry->spelling, LIST_WHITE, TYPE_NONE);
}

static bool compile(Cli *cli, GError **error)
{
	g_autoptr(LexiconBuilder) builder = lexicon_builder_new();
	g_autoptr(GHashTable) entries = jieba_read(cli_args(cli)[0], error);

	if (!entries || !add_lists(builder, cli_args(cli)[1], error))
		return false;
	g_hash_table_foreach(entries, add_entry, builder);

	g_autoptr(GBytes) image = lexicon_compile(builder, "", error);

	return image && image_write(image, cli_args(cli)[2], error);
}

int main(int argc, char **argv)
{
	return cli_main(&(Command){ "image-lists", "JIEBA LISTS OUT", .run = compile }, argc, argv);
}
