/* Detects the format of a file of words, and reads its words with their lists and types. */
#include "gaoku/nlp/word_file.h"
#include "gaoku/core/mapped_image.h"
#include "gaoku/core/output.h"
#include "gaoku/core/rows.h"
#include "gaoku/core/text.h"
#include "gaoku/nlp/aliases.h"
#include "word_list.h"

enum { PEEK_BYTES = 4096, PEEK_LINES = 5 };

static const char *const word_headers[] = { "word", "words", "term", "词",     "词语",
					    "词条", "词汇",  "单词", "关键词", NULL };

static const char *const alias_headers[] = { "alias", "aliases", "别名", "简称", "别称", NULL };
static const char *const name_headers[] = { "name", "main name", "名称", "全称",
					    "主名", "姓名",	 NULL };

static void listed_word_clear(void *data)
{
	g_free(((ListedWord *)data)->word);
	g_free(((ListedWord *)data)->name);
}

GArray *listed_words_new(void)
{
	GArray *words = g_array_new(false, false, sizeof(ListedWord));

	g_array_set_clear_func(words, listed_word_clear);
	return words;
}

bool listed_words_add(GArray *words, const char *word, int list, WordType type, GError **error)
{
	ListedWord listed = { word_clean(word, error), list, type, NULL };

	if (listed.word)
		g_array_append_val(words, listed);
	return listed.word;
}

static char *alias_clean(const char *spelling, GError **error)
{
	g_autofree char *clean = word_clean(spelling, error);
	g_autofree char *key = clean ? alias_key(clean) : NULL;

	if (key && !*key)
		return fail_null(error, EX_DATAERR, "\"%s\" is only punctuation, not a name",
				 clean);
	return g_steal_pointer(&clean);
}

bool listed_words_add_alias(GArray *words, const char *alias, const char *name, GError **error)
{
	g_autofree char *clean = alias_clean(name, error);
	ListedWord listed = { clean ? alias_clean(alias, error) : NULL, LIST_ALIAS, TYPE_NONE,
			      NULL };

	if (!listed.word)
		return false;
	listed.name = g_steal_pointer(&clean);
	g_array_append_val(words, listed);
	return true;
}

void listed_words_assign(GArray *words, int list, WordType type)
{
	EACH(ListedWord, word, words) {
		if (word->name)
			continue;
		word->list = list >= 0 ? list : MAX(word->list, LIST_WHITE);
		if (type != TYPE_NONE)
			word->type = type;
	}
}

/* The Chinese names of the lists and types, in the order of word_list_names and word_type_names. */
static const char *const chinese_lists[] = { "白名单", "黑名单", "停用词", "别名", NULL };
static const char *const chinese_types[] = { "人物",	 "地点", "机构", "物品", "事件", "短语",
					     "文艺作品", "成语", "诗句", "稿件", NULL };

static bool read_choice(const Record *record, const char *field, const char *const *names,
			const char *const *chinese, int *index, GError **error)
{
	g_autofree char *name = text_trimmed(record_text_or_empty(record, field));
	g_autofree char *folded = text_fold(name);

	if (!record_check_text(record, field, error))
		return false;
	*index = MAX(text_choice(names, folded), text_choice(chinese, folded));
	if (*index >= 0 || !*name || text_choose(names, name, index, error))
		return true;
	return fail_prefix(error, "could not read field \"%s\": ", field);
}

/* Adds all of a record's aliases or none. They are a JSON list, or a text with separators. */
static bool add_aliases(const Record *record, GArray *words, GError **error)
{
	const char *name = record_require_text(record, "name", error);
	g_autoptr(GArray) values = record_values(record, "alias");
	size_t before = words->len;
	bool ok = name;

	EACH(Json, value, values) {
		g_autofree char *text = json_text(*value);
		g_auto(GStrv) aliases =
			g_regex_split_simple("[,，、;；|/\n]", csv_unguarded(text ?: ""), 0, 0);

		for (char **alias = aliases; ok && *alias; alias++)
			ok = !*g_strstrip(*alias) || alias_is_same(*alias, name) ||
			     listed_words_add_alias(words, *alias, csv_unguarded(name), error);
	}
	if (!ok)
		g_array_set_size(words, before);
	return ok;
}

bool listed_words_add_record(Record *record, void *words, GError **error)
{
	if (!record_get(record, "word").size && record_get(record, "alias").size)
		return add_aliases(record, words, error);

	const char *given = record_require_text(record, "word", error);
	g_autofree char *word = given ? text_join_padded_names(given) : NULL;
	int list, type;

	if (!word || !read_choice(record, "list", word_list_names, chinese_lists, &list, error) ||
	    !read_choice(record, "type", word_type_names, chinese_types, &type, error))
		return false;
	if (list != LIST_ALIAS || !record_get(record, "name").size)
		return listed_words_add(words, csv_unguarded(word), list, type, error);

	const char *name = record_require_text(record, "name", error);

	return name &&
	       listed_words_add_alias(words, csv_unguarded(word), csv_unguarded(name), error);
}

static bool has_extension(const char *path, const char *extension)
{
	g_autofree char *lower = g_ascii_strdown(path, -1);

	return g_str_has_suffix(lower, extension);
}

/*
 * Returns whether the start of a file looks like a table or JSON. A plain list may contain the word
 * "word", so a header with a single column counts only in a .csv file.
 */
static bool is_table(const char *head, size_t size, bool named_csv)
{
	g_autofree char *valid = g_utf8_make_valid(head, MIN(size, PEEK_BYTES));
	g_auto(GStrv) lines = g_strsplit(g_strchug(valid), "\n", PEEK_LINES + 1);

	if (g_regex_match_simple("^[\\[\\s]*{\\s*\"|\\A\\[\\s*\\]", valid, G_REGEX_MULTILINE, 0) ||
	    (named_csv && strpbrk(valid, ",;\"")))
		return true;
	for (size_t i = 0; i < PEEK_LINES && lines[i]; i++) {
		g_auto(GStrv) cells = g_strsplit_set(g_strdelimit(lines[i], "\"", ' '), ",;\t", -1);

		for (char **cell = cells; *cell && (named_csv || (i == 0 && cells[1])); cell++)
			if (text_choice(word_headers, g_strstrip(*cell)) >= 0 ||
			    text_choice(alias_headers, *cell) >= 0)
				return true;
	}
	return false;
}

bool read_words(InputSource *source, Sink *sink, void *layout, GError **error)
{
	const Column columns[] = {
		{ "word", word_headers, true },
		{ "list", (const char *[]){ "position", "名单", NULL }, false },
		{ "type", (const char *[]){ "类型", "类别", NULL }, false },
		{ "alias", alias_headers, true },
		{ "name", name_headers, false },
		{ 0 },
	};
	const RowSchema rows = { columns,
				 .hint = "begin the table with a header, such as word,type",
				 .list_column = "word" };
	const char *head;
	size_t size;
	bool is_binary;

	source_limit_as_list(source);
	if (!source_is_binary(source, &is_binary, error) ||
	    !source_peek(source, PEEK_BYTES, &head, &size, error))
		return false;
	if (is_binary || is_table(head, size, has_extension(source_origin(source).file, ".csv")))
		return read_rows(source, sink, (void *)&rows, error);
	if (layout && ((WordLayout *)layout)->has_aliases)
		return alias_list_read(source, sink, error);
	return word_list_read(source, sink, layout && ((WordLayout *)layout)->typed, error);
}

static bool add_all(GArray *words, const char *path, const char *encoding, WordLayout layout,
		    GError **error)
{
	g_autoptr(GBytes) file =
		g_file_test(path, G_FILE_TEST_IS_REGULAR) ? image_map(path, NULL) : NULL;
	size_t size = 0;
	const char *bytes = file ? g_bytes_get_data(file, &size) : NULL;

	if ((file && has_extension(path, ".scel")) || (size > 4 && !memcmp(bytes, "\x40\x15\0", 4)))
		return scel_read(bytes, size, words, error) ||
		       fail_prefix(error, "could not read \"%s\": ", path);

	g_autoptr(InputSource) source = source_open(path, encoding, error);

	return source && read_words(source, &(Sink){ listed_words_add_record, .data = words },
				    &layout, error);
}

bool word_file_add(GArray *words, const char *path, const char *encoding, WordLayout layout,
		   GError **error)
{
	size_t before = words->len;

	if (add_all(words, path, encoding, layout, error))
		return true;
	g_array_set_size(words, before);
	return false;
}

GArray *word_file_read(const char *path, const char *encoding, GError **error)
{
	g_autoptr(GArray) words = listed_words_new();

	return word_file_add(words, path, encoding, (WordLayout){ 0 }, error)
		       ? g_steal_pointer(&words)
		       : NULL;
}
