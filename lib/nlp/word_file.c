#include "gaoku/word_file.h"
#include "gaoku/image.h"
#include "gaoku/rows.h"
#include "gaoku/text.h"

enum { HEAD_SIZE = 4096, HEAD_LINES = 5 };

static const char *const word_headers[] = { "word",   "words", "term",	 "词",	 "词语", "词条",
					    "词汇", "单词",  "关键词", NULL };

static void listed_word_clear(void *data)
{
	g_free(((ListedWord *)data)->word);
}

GArray *listed_words_new(void)
{
	GArray *words = g_array_new(false, false, sizeof(ListedWord));

	g_array_set_clear_func(words, listed_word_clear);
	return words;
}

bool listed_words_add(GArray *words, const char *word, int list, WordType type, GError **error)
{
	ListedWord listed = { word_clean(word, error), list, type };

	if (listed.word)
		g_array_append_val(words, listed);
	return listed.word;
}

static bool read_choice(const Record *record, const char *field, const char *const *names, int *index,
			GError **error)
{
	g_autofree char *name = text_trimmed(record_text_or_empty(record, field));

	*index = -1;
	return !*name || text_choose(names, name, index, error) ||
	       fail_prefix(error, "could not read field \"%s\": ", field);
}

bool listed_words_add_record(Record *record, void *words, GError **error)
{
	const char *word = record_require_text(record, "word", error);
	int list, type;

	return word && read_choice(record, "list", word_list_names, &list, error) &&
	       read_choice(record, "type", word_type_names, &type, error) &&
	       listed_words_add(words, word, list, type, error);
}

/* A line of a list or a dictionary: "word", "word frequency", "word tag" or all three. */
typedef struct {
	char *text;
	size_t number, word_size;
	WordType type;
	bool doubtful; /* what follows the word may be part of it, as in "iPhone 15" */
} Line;

static WordType type_of_tag(const char *tag)
{
	static const WordType types[] = { TYPE_PERSON, TYPE_POSITION, TYPE_ORG, TYPE_IDIOM };

	for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
		if (strcmp(word_type_tag(types[i]).name, tag) == 0)
			return types[i];
	return g_str_has_prefix(tag, "nr") ? TYPE_PERSON : text_choice(word_type_names, tag);
}

/* Drops the word's last part, after a space, if it is made of these characters. */
static bool drop_last(Line *line, const char *characters, size_t longest)
{
	const char *space = memrchr(line->text, ' ', line->word_size);
	size_t size = space ? line->text + line->word_size - space - 1 : 0;

	if (!size || size > longest || strspn(space + 1, characters) < size)
		return false;
	line->word_size = space - line->text;
	while (line->text[line->word_size - 1] == ' ')
		line->word_size--;
	return true;
}

static void split_line(Line *line)
{
	const char *tab = strrchr(line->text, '\t');

	line->word_size = strcspn(line->text, "\t");
	if (tab) {
		line->type = type_of_tag(tab + 1);
		return;
	}

	bool tagged = drop_last(line, "abcdefghijklmnopqrstuvwxyz", 4);
	bool counted = drop_last(line, "0123456789", 12);

	line->type = tagged ? type_of_tag(strrchr(line->text, ' ') + 1) : TYPE_NONE;
	line->doubtful = tagged != counted &&
			 !char_is_han(g_utf8_get_char(g_utf8_prev_char(line->text + line->word_size)));
}

static bool take_line(const char *text, size_t size, Origin origin, void *lines,
		      G_GNUC_UNUSED GError **error)
{
	text_trim(&text, &size);
	if (!size || g_str_has_prefix(text, "# "))
		return true;

	Line line = { g_strndup(text, size), .number = origin.line };

	split_line(&line);
	g_array_append_val(lines, line);
	return true;
}

static void line_clear(void *data)
{
	g_free(((Line *)data)->text);
}

/* A doubtful ending is dropped only in a dictionary: where most lines clearly have one. */
static bool read_list(Source *source, GArray *words, GError **error)
{
	g_autoptr(GArray) lines = g_array_new(false, false, sizeof(Line));
	size_t clear = 0;

	g_array_set_clear_func(lines, line_clear);
	if (!read_lines(source, &(Sink){ 0 }, &(Lines){ take_line, lines }, error))
		return false;
	for (size_t i = 0; i < lines->len; i++) {
		const Line *line = &g_array_index(lines, Line, i);

		clear += line->text[line->word_size] && !line->doubtful;
	}
	for (size_t i = 0; i < lines->len; i++) {
		Line *line = &g_array_index(lines, Line, i);
		bool whole = line->doubtful && 2 * clear <= lines->len;

		if (!whole)
			line->text[line->word_size] = '\0';
		if (!listed_words_add(words, line->text, -1, whole ? TYPE_NONE : line->type, error))
			return fail_prefix(error, "%s:%zu: ", source_origin(source).file, line->number);
	}
	return true;
}

static bool has_extension(const char *path, const char *extension)
{
	g_autofree char *lower = g_ascii_strdown(path, -1);

	return g_str_has_suffix(lower, extension);
}

/* A list may hold the word "word" too, so a header of one column counts only in a .csv file. */
static bool is_table(const char *head, size_t size, bool named_csv)
{
	g_autofree char *valid = g_utf8_make_valid(head, MIN(size, HEAD_SIZE));
	g_auto(GStrv) lines = g_strsplit(g_strchug(valid), "\n", HEAD_LINES + 1);

	if (valid[0] == '{' || (valid[0] == '[' && strchr(valid, '{')) ||
	    (named_csv && strpbrk(valid, ",;")))
		return true;
	for (size_t i = 0; i < HEAD_LINES && lines[i]; i++) {
		g_auto(GStrv) cells = g_strsplit_set(g_strdelimit(lines[i], "\"", ' '), ",;\t", -1);

		for (char **cell = cells; *cell && (named_csv || (i == 0 && cells[1])); cell++)
			if (text_choice(word_headers, g_strstrip(*cell)) >= 0)
				return true;
	}
	return false;
}

static bool read_text(const char *path, const char *encoding, GArray *words, GError **error)
{
	const Column columns[] = {
		{ "word", word_headers, true },
		{ "list", (const char *[]){ "position", "名单", NULL }, false },
		{ "type", (const char *[]){ "类型", "类别", NULL }, false },
		{ 0 },
	};
	g_autoptr(Source) source = source_open(path, encoding, error);
	const char *head;
	size_t size;

	if (!source || !source_peek(source, HEAD_SIZE, &head, &size, error))
		return false;
	if (!is_table(head, size, has_extension(path, ".csv")))
		return read_list(source, words, error);
	return read_rows(source, &(Sink){ listed_words_add_record, .data = words },
			 &(Rows){ .columns = columns }, error);
}

GArray *word_file_read(const char *path, const char *encoding, GError **error)
{
	g_autoptr(GArray) words = listed_words_new();
	g_autoptr(GBytes) file =
		g_file_test(path, G_FILE_TEST_IS_REGULAR) ? image_map(path, NULL) : NULL;
	size_t size = 0;
	const char *bytes = file ? g_bytes_get_data(file, &size) : NULL;

	if (!(file && has_extension(path, ".scel")) && !(size > 4 && !memcmp(bytes, "\x40\x15\0", 4)))
		return read_text(path, encoding, words, error) ? g_steal_pointer(&words) : NULL;
	if (scel_read(bytes, size, words, error))
		return g_steal_pointer(&words);
	g_prefix_error(error, "could not read \"%s\": ", path);
	return NULL;
}
