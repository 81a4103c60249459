/* hotwords: the frequent, rising and new words of some articles. */
#include "gaoku/analyses.h"
#include "gaoku/intake.h"
#include "gaoku/library.h"
#include "gaoku/new_words.h"
#include "gaoku/search.h"

enum { TOP_FOR_PERSON = 50, TOP_NEW = 100, TOP_OF_PERIOD_FOR_PERSON = 10, LEAST_NEW = 3 };

/* The other bins are the times at which periods begin. */
#define BIN_UNDATED TIME_END
#define BIN_BASELINE TIME_NONE

static Intake intake;

static struct {
	size_t top, least;
	Choice by, type;
	bool rising, new, saved, counted;
	const char *against, *save, *show, *forget;
} options = {
	.top = SIZE_MAX,
	.by = { period_names, -1 },
	.type = { word_type_names, TYPE_NONE },
};

static const Flag flags[] = {
	{ "top", 'n', "N", flag_count, &options.top,
	  "Only the first N words (default: all; 50 on a terminal; 100 with --new)" },
	{ "min-freq", 0, "N", flag_count, &options.least,
	  "Only words that occur N times or more (default: 1; 3 with --new)" },
	{ "type", 0, "TYPE", flag_choice, &options.type,
	  "Only PERSON, POSITION, ORG, GOODS, PHRASE, LITERARY, IDIOM, VERSE or another type" },
	{ "by", 0, "PERIOD", flag_choice, &options.by,
	  "Count each day, week, month or year apart" },
	{ "rising", 0, NULL, flag_switch, &options.rising, "Rank words by how much they rose" },
	{ "against", 0, "FILE", flag_path, &options.against, "The articles that they rose over" },
	{ "new", 0, NULL, flag_switch, &options.new, "Find words that the dictionary lacks" },
	{ "text", 0, NULL, flag_switch, &intake.documents,
	  "The files are documents: .txt, .html or .docx" },
	{ "status", 0, "STATUS", flag_statuses, &intake.statuses, STATUS_HELP },
	{ "jobs", 'j', "N", flag_count, &intake.jobs,
	  "Find names in N threads (default: one a core)" },
	{ "save", 0, "NAME", flag_text, &options.save, "Also keep the result in the store" },
	{ "counted", 0, NULL, flag_switch, &options.counted,
	  "The input is a result printed earlier, for --save" },
	{ "saved", 0, NULL, flag_switch, &options.saved, "List the saved analyses" },
	{ "show", 0, "NAME", flag_text, &options.show, "Print a saved analysis" },
	{ "forget", 0, "NAME", flag_text, &options.forget, "Delete a saved analysis" },
	{ 0 },
};

static void set_decimal(Record *row, const char *name, double value)
{
	char text[G_ASCII_DTOSTR_BUF_SIZE];

	record_take_bytes(row, name,
			  g_string_new(g_ascii_formatd(text, sizeof(text), "%.2f", value)));
}

static Record *row_for(const Ranked *word, Time bin)
{
	Record *row = record_new();

	if (options.by.value >= 0 && bin == BIN_UNDATED)
		record_set(row, period_names[options.by.value], JSON("null"));
	else if (options.by.value >= 0)
		record_set_text(row, period_names[options.by.value],
				time_format_period(bin, options.by.value).text);
	record_set_text(row, "word", word->word);
	record_set_int(row, "freq", word->freq);
	record_set_int(row, "docs", word->docs);
	if (options.rising) {
		record_set_int(row, "baseFreq", word->base_freq);
		record_set_int(row, "baseDocs", word->base_docs);
	}
	if (options.new) {
		set_decimal(row, "cohesion", word->cohesion);
		set_decimal(row, "variety", word->variety);
	}
	if (options.rising || options.new)
		set_decimal(row, "score", word->score);
	return row;
}

/* Takes the ranking. */
static void add_rows(GPtrArray *rows, GArray *ranking, Time bin)
{
	for (size_t i = ranking->len; i-- > 0;)
		if (g_array_index(ranking, Ranked, i).freq < options.least)
			g_array_remove_index_fast(ranking, i);
	ranking_sort(ranking, options.top);
	for (size_t i = 0; i < ranking->len; i++)
		g_ptr_array_add(rows, row_for(&g_array_index(ranking, Ranked, i), bin));
	g_array_unref(ranking);
}

static bool count_article(Record *article, void *counts, G_GNUC_UNUSED GError **error)
{
	Time time = options.by.value < 0 ? TIME_NONE : record_time(article, "publishTime");

	word_counts_add(counts, article,
			time == TIME_NONE ? BIN_UNDATED
					  : time_period_start(time, options.by.value, 0));
	return true;
}

static bool count_baseline(Record *article, void *counts, G_GNUC_UNUSED GError **error)
{
	word_counts_add(counts, article, BIN_BASELINE);
	return true;
}

static bool read_baseline(Cli *cli, WordCounts *counts, GError **error)
{
	return intake_read_aside(cli, &intake, options.against, count_baseline, counts, error) &&
	       (word_counts_articles(counts, BIN_BASELINE) ||
		fail(error, EX_DATAERR, "the baseline \"%s\" has no articles", options.against));
}

static bool count_words(Cli *cli, GPtrArray *rows, GError **error)
{
	g_autoptr(WordCounts) counts = word_counts_new(intake.analyzer, options.type.value);

	intake.entities = options.type.value != TYPE_NONE && options.type.value <= TYPE_ORG;
	if ((options.rising && !read_baseline(cli, counts, error)) ||
	    !intake_read(cli, &intake, count_article, counts, error))
		return false;

	g_autoptr(GArray) bins = word_counts_bins(counts);

	for (size_t i = options.rising; i < bins->len; i++) {
		Time bin = g_array_index(bins, Time, i);

		add_rows(rows,
			 options.rising ? word_counts_rising(counts, bin, BIN_BASELINE)
					: word_counts_frequent(counts, bin),
			 bin);
	}
	return true;
}

static bool study_article(Record *article, void *finder, G_GNUC_UNUSED GError **error)
{
	new_words_add(finder, article);
	return true;
}

static bool find_new_words(Cli *cli, GPtrArray *rows, GError **error)
{
	g_autoptr(NewWords) finder = new_words_new(intake.analyzer);

	if (!intake_read(cli, &intake, study_article, finder, error))
		return false;
	add_rows(rows, new_words_find(finder, options.least ?: LEAST_NEW), BIN_UNDATED);
	return true;
}

static bool keep_row(Record *row, void *rows, GError **error)
{
	if (!record_require_text(row, "word", error))
		return false;
	g_ptr_array_add(rows, record_ref(row));
	return true;
}

static GPtrArray *analyse(Cli *cli, Store *store, GError **error)
{
	g_autoptr(Analyzer) analyzer = library_analyzer(store, error);
	g_autoptr(GPtrArray) rows = record_array_new();

	intake.analyzer = analyzer;
	if (!analyzer || !(options.counted ? cli_each(cli, keep_row, rows, error)
			   : options.new   ? find_new_words(cli, rows, error)
					   : count_words(cli, rows, error)))
		return NULL;
	return g_steal_pointer(&rows);
}

static bool check_options(Cli *cli, GError **error)
{
	int on_saved = options.saved + !!options.show + !!options.forget;
	bool counting = options.rising || options.by.value >= 0 || options.type.value != TYPE_NONE;

	options.rising |= !!options.against;
	if (options.rising && !options.against)
		return fail(error, EX_USAGE, "--rising needs --against FILE, the earlier articles");
	if (on_saved > 1 || (on_saved && (cli_args(cli)[0] || options.save || counting ||
					  options.new || options.counted || options.least)))
		return fail(error, EX_USAGE, "--saved, --show and --forget each stand alone");
	if ((counting || options.rising) + options.new + options.counted > 1)
		return fail(
			error, EX_USAGE,
			"--new and --counted do not go with each other, --rising, --by or --type");
	return true;
}

/* What is saved does not depend on whether someone was watching. */
static size_t rows_to_print(const Cli *cli)
{
	bool brief = cli_is_for_person(cli) && options.top == SIZE_MAX;

	if (options.new &&options.top == SIZE_MAX)
		options.top = TOP_NEW;
	if (brief && options.by.value >= 0 && !options.save)
		options.top = TOP_OF_PERIOD_FOR_PERSON;
	if (options.show || options.counted)
		return brief ? TOP_FOR_PERSON : options.top;
	return brief && options.by.value < 0 ? TOP_FOR_PERSON : SIZE_MAX;
}

static bool run(Cli *cli, GError **error)
{
	g_autoptr(Store) store = check_options(cli, error) ? store_open(error) : NULL;
	size_t printed = rows_to_print(cli);

	if (!store)
		return false;
	if (options.saved)
		return analyses_list(store, cli_emit, cli, error);
	if (options.forget)
		return analysis_forget(store, options.forget, error);

	g_autoptr(GPtrArray) rows = options.show ? analysis_rows(store, options.show, error)
						 : analyse(cli, store, error);

	return rows &&
	       (!options.save || (cli_require_whole_input(cli, "nothing was saved", error) &&
				  analysis_save(store, options.save, rows, error))) &&
	       cli_emit_all(cli, rows, printed, error);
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
	};

	return cli_main(&command, argc, argv);
}
