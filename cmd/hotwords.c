/* hotwords prints the frequent, distinctive, rising or new words of a set of articles. */
#include "gaoku/article/article_input.h"
#include "gaoku/hotwords/archive_sample.h"
#include "gaoku/hotwords/hot_words.h"
#include "gaoku/hotwords/saved_analyses.h"
#include "gaoku/search/search.h"
#include "gaoku/store/wordlib.h"

enum { DEFAULT_TERMINAL_WORDS = 50, DEFAULT_NEW_WORDS = 100, DEFAULT_TERMINAL_PERIOD_WORDS = 10 };

static ArticleInput input;
static int64_t articles_read = ARTICLES_UNKNOWN;

static struct {
	size_t top, min_freq;
	Choice by, type;
	bool distinctive, rising, new_words, saved, counted, force;
	const char *against, *save, *show, *forget;
} options = {
	.top = SIZE_MAX,
	.by = { period_names, -1 },
	.type = { word_type_names, TYPE_NONE },
};

static const Flag flags[] = {
	{ "top", 'n', "N", flag_count, &options.top,
	  "Only the first N words (default: all; 50 on a terminal; 100 with --new)" },
	{ .name = "limit" },
	{ "min-freq", 0, "N", flag_count, &options.min_freq,
	  "Only words that occur N times or more (default: 1; 3 with --new)" },
	{ "type", 't', "TYPE", flag_choice, &options.type,
	  "Only PERSON, POSITION (a place), ORG, GOODS, PHRASE, LITERARY, IDIOM, VERSE or "
	  "another" },
	{ "by", 0, "PERIOD", flag_choice, &options.by,
	  "Count each hour, day, week, month, quarter or year apart" },
	{ "distinctive", 0, NULL, flag_switch, &options.distinctive,
	  "Rank whole terms by how unusual they are for these articles" },
	{ "rising", 0, NULL, flag_switch, &options.rising, "Rank words by how much they rose" },
	{ "against", 0, "FILE", flag_path, &options.against, "The articles to compare with" },
	{ "new", 0, NULL, flag_switch, &options.new_words, "Find words that the dictionary lacks" },
	{ "text", 0, NULL, flag_switch, &input.documents,
	  "The files are documents: .txt, .html or .docx" },
	{ "status", 0, "STATUS", flag_statuses, &input.statuses, STATUS_HELP },
	{ "jobs", 'j', "N", flag_count, &input.jobs,
	  "Find names in N threads (default: one a core)" },
	{ "save", 0, "NAME", flag_text, &options.save, "Also keep the result in the store" },
	{ "force", 0, NULL, flag_switch, &options.force,
	  "Let --save replace an analysis of many more articles" },
	{ "counted", 0, NULL, flag_switch, &options.counted,
	  "The input is a result printed earlier, for --save" },
	{ "saved", 0, NULL, flag_switch, &options.saved, "List the saved analyses" },
	{ "show", 0, "NAME", flag_text, &options.show, "Print a saved analysis" },
	{ "forget", 0, "NAME", flag_text, &options.forget, "Delete a saved analysis" },
	{ 0 },
};

static bool read_baseline(Cli *cli, HotWords *words, GError **error)
{
	if (!article_input_read(cli, &input, options.against, hot_words_add_baseline, words, error))
		return false;
	if (!hot_words_has_baseline(words))
		return fail(error, EX_DATAERR, "the baseline \"%s\" has no articles",
			    options.against);
	return true;
}

typedef struct {
	HotWords *words;
	/* The ids of the stored articles that serve as the baseline, or NULL if none do. */
	GHashTable *sample;
} Analysis;

static bool add_article(Record *article, void *data, GError **error)
{
	const Analysis *analysis = data;

	articles_read++;
	if (analysis->sample)
		g_hash_table_remove(analysis->sample, record_text_or_empty(article, "id"));
	return hot_words_add(article, analysis->words, error);
}

static bool read_distinctive(Cli *cli, Store *store, HotWords *words, GError **error)
{
	if (options.against)
		return article_input_read(cli, &input, NULL, add_article,
					  &(Analysis){ .words = words }, error) &&
		       read_baseline(cli, words, error);

	g_autoptr(GHashTable) sample = archive_sample_new(store, error);

	return sample &&
	       article_input_read(cli, &input, NULL, add_article, &(Analysis){ words, sample },
				  error) &&
	       archive_sample_each(store, sample, hot_words_add_baseline, words, error);
}

static bool read_articles(Cli *cli, Store *store, HotWords *words, GError **error)
{
	if (options.distinctive)
		return read_distinctive(cli, store, words, error);
	if (options.rising && !read_baseline(cli, words, error))
		return false;
	return article_input_read(cli, &input, NULL, add_article, &(Analysis){ .words = words },
				  error);
}

static HotKind chosen_kind(void)
{
	if (options.new_words)
		return HOT_NEW;
	if (options.distinctive)
		return HOT_DISTINCTIVE;
	return options.rising ? HOT_RISING : HOT_FREQUENT;
}

static GPtrArray *analyse(Cli *cli, Store *store, GError **error)
{
	g_autoptr(Analyzer) analyzer = wordlib_analyzer(store, error);

	if (!analyzer)
		return NULL;

	HotRequest request = { chosen_kind(), options.type.value, options.by.value, options.top,
			       options.min_freq };
	g_autoptr(HotWords) words = hot_words_new(analyzer, &request);

	articles_read = 0;
	input.analyzer = analyzer;
	input.entities = options.type.value != TYPE_NONE && options.type.value <= TYPE_ORG;
	return read_articles(cli, store, words, error) ? hot_words_rank(words) : NULL;
}

static bool keep_row(Record *row, void *rows, GError **error)
{
	if (!record_require_text(row, "word", error))
		return false;
	g_ptr_array_add(rows, record_ref(row));
	return true;
}

static GPtrArray *read_counted(Cli *cli, GError **error)
{
	g_autoptr(GPtrArray) rows = record_array_new();

	return cli_each(cli, keep_row, rows, error) ? g_steal_pointer(&rows) : NULL;
}

static bool check_options(Cli *cli, GError **error)
{
	int saved_actions = options.saved + !!options.show + !!options.forget;
	bool counting = options.distinctive || options.rising || options.by.value >= 0 ||
			options.type.value != TYPE_NONE;

	if (options.distinctive && options.rising)
		return fail(error, EX_USAGE, "--distinctive does not go with --rising");
	options.rising |= options.against && !options.distinctive;
	if (options.rising && !options.against)
		return fail(error, EX_USAGE, "--rising needs --against FILE, the earlier articles");
	if (saved_actions > 1 ||
	    (saved_actions && (cli_args(cli)[0] || options.save || counting || options.new_words ||
			       options.counted || options.min_freq)))
		return fail(error, EX_USAGE, "--saved, --show and --forget each stand alone");
	if ((counting || options.rising) + options.new_words + options.counted > 1)
		return fail(
			error, EX_USAGE,
			"--new and --counted do not go with each other, --distinctive, --rising, "
			"--by or --type");
	return true;
}

/*
 * Returns how many rows to print, and sets the default of --top. A terminal gets fewer rows, but
 * the rows that --save keeps do not depend on where the output goes.
 */
static size_t rows_to_print(const Cli *cli)
{
	bool brief = cli_is_for_person(cli) && options.top == SIZE_MAX;

	if (options.new_words && options.top == SIZE_MAX)
		options.top = DEFAULT_NEW_WORDS;
	if (brief && options.by.value >= 0 && !options.save)
		options.top = DEFAULT_TERMINAL_PERIOD_WORDS;
	if (options.show || options.counted)
		return brief ? DEFAULT_TERMINAL_WORDS : options.top;
	return brief && options.by.value < 0 ? DEFAULT_TERMINAL_WORDS : SIZE_MAX;
}

static bool save(const Cli *cli, Store *store, const GPtrArray *rows, GError **error)
{
	return cli_require_whole_input(cli, "nothing was saved", error) &&
	       analysis_save(store, options.save, rows, articles_read, options.force, error);
}

static bool run(Cli *cli, GError **error)
{
	if (!check_options(cli, error))
		return false;

	g_autoptr(Store) store = store_open(error);
	size_t printed = rows_to_print(cli);

	if (!store)
		return false;
	if (options.saved)
		return analyses_list(store, cli_emit, cli, error);
	if (options.forget)
		return analysis_forget(store, options.forget, error);

	g_autoptr(GPtrArray) rows = options.show      ? analysis_rows(store, options.show, error)
				    : options.counted ? read_counted(cli, error)
						      : analyse(cli, store, error);

	if (!rows || (options.save && !save(cli, store, rows, error)))
		return false;
	return cli_emit_all(cli, rows, printed, error);
}

int main(int argc, char **argv)
{
	static const Command command = {
		.name = "hotwords",
		.args = "[FILE...]",
		.doc = "Count the words of the articles, and print them, the most frequent first.",
		.flags = flags,
		.uses = CLI_READS | CLI_WRITES,
		.columns = "",
		.run = run,
		.text_hint = "it reads articles, as in search WORD | hotwords; for plain text, add "
			     "--text",
	};

	return cli_main(&command, argc, argv);
}
