/* This file implements `wordlib add`, `wordlib remove` and `wordlib import`. */
#include "verbs.h"

#include <unistd.h>

ChangeOptions options;

static const Flag flags[] = {
	{ "list", 0, "LIST", flag_choice, &chosen_list,
	  "white, black, stop or alias (default: the record's, else white)" },
	{ "type", 't', "TYPE", flag_choice, &chosen_type, TYPE_HELP },
	CHANGE_FLAGS,
	{ 0 },
};

static const Flag import_flags[] = {
	{ "encoding", 0, "NAME", flag_encoding, &options.encoding,
	  "Read text in this encoding, such as gb18030 (default: UTF-8)" },
	{ 0 },
};

static bool check_options(GError **error)
{
	if (chosen_list.value < LIST_STOP || chosen_type.value == TYPE_NONE)
		return true;
	return fail(error, EX_USAGE, "%s has no type, so leave out --type %s",
		    chosen_list.value == LIST_STOP ? "a stop word" : "an alias",
		    word_type_name(chosen_type.value));
}

/* Reads the words from the arguments, or from stdin if there are no arguments. */
static bool read_given_words(Cli *cli, GArray *words, GError **error)
{
	char **args = cli_args(cli);

	if (!*args && isatty(STDIN_FILENO))
		return fail(error, EX_USAGE, "give words, or pipe them in");
	if (!*args)
		return cli_read_path(cli, "-", read_words, &(WordLayout){ .typed = true },
				     listed_words_add_record, words, error);
	for (; *args; args++)
		if (!listed_words_add(words, *args, -1, TYPE_NONE, error))
			return false;
	return true;
}

bool summarise(Cli *cli, const char *what, size_t count, const char *other, size_t rest,
	       GError **error)
{
	if (!options.verbose && !options.dry_run && !cli_is_for_person(cli))
		return true;

	g_autoptr(Record) summary = record_new();

	record_set_int(summary, what, count);
	record_set_int(summary, other, rest);
	if (options.dry_run)
		cli_remark(cli, "this was a dry run, so nothing was changed");
	return cli_emit(summary, cli, error);
}

static bool check_aliases(const GArray *words, GError **error)
{
	EACH(const ListedWord, word, words) {
		if (word->list != LIST_ALIAS || word->name)
			continue;
		error_set(error, EX_DATAERR, "the alias \"%s\" has no name to stand for",
			  word->word);
		return fail_hint(error, "give wordlib alias NAME ALIAS, or a table with the "
					"columns name and alias");
	}
	return true;
}

bool store_words(Cli *cli, GArray *words, GError **error)
{
	g_autoptr(Store) store = store_open(error);
	g_autoptr(Analyzer) before = store ? wordlib_settled_analyzer(store, error) : NULL;
	size_t added;

	listed_words_assign(words, chosen_list.value, chosen_type.value);
	if (!before || !check_aliases(words, error))
		return false;
	wordlib_break_circles(before->lexicon, words);
	return wordlib_add(store, words, options.dry_run, &added, error) &&
	       correct_articles(cli, store, before, words, error) &&
	       summarise(cli, "added", added, "unchanged", words->len - added, error);
}

static bool add(Cli *cli, GError **error)
{
	g_autoptr(GArray) words = listed_words_new();

	for (char **arg = cli_args(cli); *arg; arg++)
		if (g_regex_match_simple("\\.(txt|csv|ndjson|scel)$", *arg, G_REGEX_CASELESS, 0))
			cli_remark(cli,
				   "warning: \"%s\" is taken as a word\nhint: wordlib import reads "
				   "files",
				   *arg);
	return check_options(error) && read_given_words(cli, words, error) &&
	       store_words(cli, words, error);
}

static bool import(Cli *cli, GError **error)
{
	g_autoptr(GArray) words = listed_words_new();

	if (!check_options(error))
		return false;

	WordLayout layout = { .has_aliases = chosen_list.value == LIST_ALIAS };

	for (char **path = cli_args(cli); *path; path++) {
		g_autoptr(GError) cause = NULL;
		size_t before = words->len;

		if (!word_file_add(words, *path, options.encoding, layout, &cause)) {
			g_prefix_error(&cause, "skipped a file: ");
			cli_report(cli, cause);
		} else if (words->len == before) {
			cli_say(cli, "warning: \"%s\" holds no words", *path);
		}
	}
	return store_words(cli, words, error);
}

static void report_absent(void *data, void *cli)
{
	const ListedWord *word = data;
	const char *type = word_type_name(word->type);

	cli_complain(
		cli, EX_NOINPUT,
		"could not find \"%s\" in the %s list%s%s\n"
		"hint: wordlib list WORD shows where a word is; a shipped one cannot be removed",
		word->word, word_list_names[word->list], type ? " as " : "", type ?: "");
}

static bool remove_words(Cli *cli, GError **error)
{
	g_autoptr(GArray) words = listed_words_new();
	g_autoptr(GPtrArray) absent = g_ptr_array_new();
	g_autoptr(Store) store = store_open(error);
	g_autoptr(Analyzer) before = store ? wordlib_settled_analyzer(store, error) : NULL;
	size_t removed;

	if (!before || !check_options(error) || !read_given_words(cli, words, error))
		return false;
	listed_words_assign(words, chosen_list.value, chosen_type.value);
	if (!wordlib_remove(store, words, options.dry_run, &removed, absent, error) ||
	    !correct_articles(cli, store, before, words, error))
		return false;
	g_ptr_array_foreach(absent, report_absent, cli);
	return summarise(cli, "removed", removed, "absent", absent->len, error);
}

const Command add_verb = {
	.name = "add",
	.args = "[WORD...]",
	.doc = "Add the words named, or those on stdin: plain lines, or records with a word.",
	.flags = flags,
	.uses = CLI_READS | CLI_TEXTS,
	.columns = "",
	.run = add,
};

const Command remove_verb = {
	.name = "remove",
	.args = "[WORD...]",
	.doc = "Remove the words named, or those on stdin, from a list: as one type, or else as "
	       "all.",
	.flags = flags,
	.uses = CLI_READS | CLI_TEXTS,
	.columns = "",
	.run = remove_words,
};

const Command import_verb = {
	.name = "import",
	.args = "FILE...",
	.doc = "Add all of each file's words, or none: a plain list, a jieba or THUOCL dictionary, "
	       "CSV, NDJSON or Sogou's .scel.",
	.flags = flags,
	.shared_flags = import_flags,
	.columns = "",
	.run = import,
};
