/*
 * Reads and writes plain word lists. Each line is a word, which in a dictionary is followed by a
 * frequency, a tag or both. After a tab these are unambiguous. After a space they may be part of
 * the word, as in 小米 14, so the reader looks at the whole file to decide.
 */
#include "word_list.h"
#include "gaoku/core/text.h"

static const char *const jieba_tags[] = {
	"a",  "ad", "ag", "an", "b",  "c",  "d",  "df", "dg", "e",    "eng", "f",  "g",	 "h",  "i",
	"j",  "k",  "l",  "m",	"mg", "mq", "n",  "ng", "nr", "nrfg", "nrt", "ns", "nt", "nw", "nx",
	"nz", "o",  "p",  "q",	"r",  "rg", "rr", "rz", "s",  "t",    "tg",  "u",  "ud", "ug", "uj",
	"ul", "uv", "uz", "v",	"vd", "vg", "vi", "vn", "vq", "w",    "x",   "y",  "z",	 "zg", NULL,
};

/*
 * How strongly the end of a line suggests that the line is an entry of a jieba dictionary, with a
 * frequency or a tag after the word.
 */
typedef enum {
	ENDING_NONE,
	/* The number that ends the line may well be part of the word, as in "iPhone 15". */
	ENDING_DOUBTFUL,
	/* The number that ends the line is probably a frequency, as in "云计算 5". */
	ENDING_LIKELY,
	/*
	 * The line is certainly a dictionary entry, as with the frequency and tag in "云计算 5 n".
	 */
	ENDING_CERTAIN,
	ENDINGS,
} Ending;

typedef struct {
	char *text;
	size_t number, word_size;
	WordType type;
	Ending ending;
} Line;

static WordType type_of_tag(const char *tag)
{
	static const WordType types[] = { TYPE_PERSON, TYPE_POSITION, TYPE_ORG, TYPE_IDIOM };

	for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
		if (strcmp(word_type_tag(types[i]).name, tag) == 0)
			return types[i];
	return g_str_has_prefix(tag, "nr") ? TYPE_PERSON : text_choice(word_type_names, tag);
}

/* Drops the word's last space-separated part if that part consists only of `characters`. */
static bool drop_last(Line *line, const char *characters)
{
	const char *space = memrchr(line->text, ' ', line->word_size);

	if (!space || space + 1 + strspn(space + 1, characters) < line->text + line->word_size)
		return false;
	line->word_size = space - line->text;
	while (line->text[line->word_size - 1] == ' ')
		line->word_size--;
	return true;
}

/* Splits a line into its word, frequency and tag. The text must be trimmed and not empty. */
static Line split_line(char *text)
{
	const char *tab = strrchr(text, '\t'), *space = strrchr(text, ' ');
	Line line = { text, .word_size = strcspn(text, "\t"),
		      .type = tab ? type_of_tag(tab + 1) : TYPE_NONE };

	if (tab || !space)
		return line;

	bool tagged = drop_last(&line, G_CSET_a_2_z "_");
	bool counted = drop_last(&line, G_CSET_DIGITS);
	bool known = tagged && g_strv_contains(jieba_tags, space + 1);
	bool after_han = char_is_han(g_utf8_get_char(g_utf8_prev_char(text + line.word_size)));

	if (tagged)
		line.type = type_of_tag(space + 1);
	if (counted && known)
		line.ending = ENDING_CERTAIN;
	else if (after_han && (counted || known))
		line.ending = ENDING_LIKELY;
	else if (counted || tagged)
		line.ending = ENDING_DOUBTFUL;
	return line;
}

static bool is_dictionary(const size_t *endings, size_t lines)
{
	return endings[ENDING_CERTAIN] || 2 * endings[ENDING_LIKELY] > lines;
}

static bool is_comment(const char *text)
{
	return (g_str_has_prefix(text, "# ") && !strchr(text, '\t')) ||
	       text_is_fence(text, strlen(text));
}

typedef struct {
	GArray *lines;
	size_t endings[ENDINGS];
} List;

static bool take_line(const char *text, size_t size, Origin origin, void *data,
		      G_GNUC_UNUSED GError **error)
{
	List *list = data;

	text_trim(&text, &size);
	if (!size || is_comment(text))
		return true;

	Line line = split_line(g_strndup(text, size));

	line.number = origin.line;
	list->endings[line.ending]++;
	g_array_append_val(list->lines, line);
	return true;
}

static void line_clear(void *data)
{
	g_free(((Line *)data)->text);
}

static bool emit_line(const Line *line, bool whole, const char *file, Sink *sink, GError **error)
{
	g_autoptr(Record) record = record_new();

	record_take_text(record, "word",
			 whole ? g_strdup(line->text) : g_strndup(line->text, line->word_size));
	record_set_text(record, "type", whole ? NULL : word_type_name(line->type));
	record_set_origin(record, (Origin){ file, line->number });
	return sink_take(sink, record, error);
}

bool word_list_read(InputSource *source, Sink *sink, bool typed, GError **error)
{
	g_autoptr(GArray) lines = g_array_new(false, false, sizeof(Line));
	List list = { .lines = lines };

	g_array_set_clear_func(lines, line_clear);
	if (!read_lines(source, sink, &(LineHandler){ take_line, &list }, error))
		return false;
	/*
	 * Take these lines off the count of lines seen, because emit_line() counts each of them
	 * again below.
	 */
	sink->seen -= lines->len;

	bool dictionary =
		typed ? list.endings[ENDING_CERTAIN] : is_dictionary(list.endings, lines->len);

	EACH(const Line, line, lines)
		if (!emit_line(line, line->ending && !dictionary, source_origin(source).file, sink,
			       error))
			return false;
	return true;
}

/*
 * Passes on a record for each alias on a line. Spaces separate names only on a line that has no
 * other separator, so that a name may contain them. A name alone is linked to itself.
 */
static bool take_alias_line(const char *text, size_t size, Origin origin, void *data,
			    GError **error)
{
	const Sink *sink = data;
	const char *tab = memchr(text, '\t', size);

	text_trim(&text, &size);

	g_autofree char *line = g_strndup(text, size);
	const char *marks = tab ? "\\s*\t\\s*" : "\\s*(?:=>|[,，、;；=＝:：|])\\s*";

	if (!tab && !g_regex_match_simple(marks, line, 0, 0))
		marks = "\\s+";

	g_auto(GStrv) names = g_regex_split_simple(marks, line, 0, 0);

	if (!size || is_comment(line))
		return true;
	for (char **alias = names + (names[1] != NULL); *alias; alias++) {
		g_autoptr(Record) record = record_new();

		record_set_text(record, "word", *alias);
		record_set_text(record, "list", word_list_names[LIST_ALIAS]);
		record_set_text(record, "name", names[0]);
		record_set_origin(record, origin);
		if (**alias && !sink->take(record, sink->data, error))
			return false;
	}
	return true;
}

bool alias_list_read(InputSource *source, Sink *sink, GError **error)
{
	return read_lines(source, sink, &(LineHandler){ take_alias_line, sink }, error);
}

GString *word_list_format(const GPtrArray *words)
{
	GString *out = g_string_new(NULL);
	size_t endings[ENDINGS] = { 0 };

	for (size_t i = 0; i < words->len; i++)
		endings[split_line(words->pdata[i]).ending]++;
	for (size_t i = 0; i < words->len; i++) {
		char *word = words->pdata[i];
		bool misread = is_comment(word) ||
			       (is_dictionary(endings, words->len) && split_line(word).ending);

		g_string_append(g_string_append(out, word), misread ? "\t1\n" : "\n");
	}
	return out;
}
