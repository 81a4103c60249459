/* The segment program adds each article's words and named entities. */
#include "gaoku/core/cli.h"
#include "gaoku/nlp/annotator.h"
#include "gaoku/nlp/line_segmenter.h"
#include "gaoku/nlp/word_file.h"
#include "gaoku/store/stored_entities.h"
#include "gaoku/store/stored_words.h"
#include "gaoku/store/wordlib.h"

#include <unistd.h>

/* With --skip-stored, articles are looked up in the store in batches of about this size. */
enum { MAX_LOOKUP_BYTES = 512 << 10, RECORD_OVERHEAD_BYTES = 1 << 10 };

static struct {
	bool fast, skips_stored, text, tokens;
	char **word_files;
	size_t jobs;
} options;

static const Flag flags[] = {
	{ "fast", 0, NULL, flag_switch, &options.fast, "Leave out the entity tagger" },
	{ "skip-stored", 0, NULL, flag_switch, &options.skips_stored,
	  "Add nothing to an article whose entities are stored and current" },
	{ "text", 0, NULL, flag_switch, &options.text,
	  "Read plain lines, and print each line's words separated by spaces" },
	{ "tokens", 0, NULL, flag_switch, &options.tokens,
	  "Print a record for each word, with its position" },
	{ "words", 0, "FILE", flag_paths, &options.word_files,
	  "Keep these words whole, beside the library's; one a line" },
	{ "jobs", 'j', "N", flag_count, &options.jobs,
	  "Use N threads (default: one for each core)" },
	{ 0 },
};

typedef struct {
	Cli *cli;
	Analyzer *analyzer;
	Store *store;
	GPtrArray *waiting; /* the articles that are still to be looked up in the store */
	size_t waiting_bytes;
	Annotator *annotator;
	LineSegmenter *segmenter;
	bool interactive; /* the input is a terminal, so each line is answered at once */
} Context;

static bool add_word_files(Cli *cli, Lexicon *lexicon, GError **error)
{
	g_autoptr(LexiconBuilder) builder = lexicon_builder_new();

	for (char **path = options.word_files; *path; path++) {
		g_autoptr(GArray) words = word_file_read(*path, cli_side_file_encoding(cli), error);

		if (!words)
			return false;
		EACH(const ListedWord, word, words)
			lexicon_builder_add(builder, word->word, MAX(word->list, LIST_WHITE),
					    word->type);
	}

	g_autoptr(GBytes) image = lexicon_compile(builder, "", error);

	return image && lexicon_add(lexicon, image, error);
}

static bool print_token(Context *context, const Record *article, TextField field, const Word *word,
			GError **error)
{
	g_autoptr(Record) token = record_new();

	record_copy_field(token, article, options.text ? "line" : "id");
	record_set_text(token, "field", options.text ? NULL : text_field_names[field]);
	record_take_text(token, "word", g_strndup(word->text, word->size));
	record_set_text(token, "tag", word->tag.name);
	record_set_int(token, "start", word->start);
	record_set_int(token, "end", word->end);
	return cli_emit(token, context->cli, error);
}

static bool print_article(Record *article, void *data, GError **error)
{
	Context *context = data;
	g_auto(Words) words = { 0 };

	if (!options.tokens)
		return cli_emit(article, context->cli, error);
	for (TextField field = 0; field < TEXT_FIELDS; field++) {
		analyzer_read_words(context->analyzer, article, field, &words);
		for (size_t i = 0; i < words.count; i++)
			if (!print_token(context, article, field, &words.at[i], error))
				return false;
	}
	return true;
}

/* Passes an article on without its own words and outdated entities, so the stored ones stay. */
static bool skip_article(Context *context, Record *article, GError **error)
{
	article_copy_words(article, NULL);
	if (!entities_are_current(article))
		entities_remove(article);
	return annotator_pass(context->annotator, article, error);
}

/* Gives the waiting articles to the annotator, which skips those that are stored and tagged. */
static bool look_up_waiting(Context *context, GError **error)
{
	GPtrArray *articles = context->waiting;
	g_autofree bool *are_tagged = g_new(bool, articles->len);

	if (!stored_entities_find(context->store, articles, are_tagged, error))
		return false;
	for (size_t i = 0; i < articles->len; i++) {
		Record *article = articles->pdata[i];
		bool ok = are_tagged[i] ? skip_article(context, article, error)
					: annotator_add(article, context->annotator, error);

		if (!ok)
			return false;
	}
	g_ptr_array_set_size(articles, 0);
	context->waiting_bytes = 0;
	return true;
}

static bool add_article(Context *context, Record *article, GError **error)
{
	if (!options.skips_stored)
		return annotator_add(article, context->annotator, error);
	if (!article_check_text(article, error))
		return false;
	g_ptr_array_add(context->waiting, record_ref(article));
	context->waiting_bytes += record_size(article) + RECORD_OVERHEAD_BYTES;
	return context->waiting_bytes < MAX_LOOKUP_BYTES || look_up_waiting(context, error);
}

static bool flush_articles(Context *context, GError **error)
{
	return (!context->waiting->len || look_up_waiting(context, error)) &&
	       annotator_flush(context->annotator, error);
}

static bool take_article(Record *article, void *data, GError **error)
{
	Context *context = data;

	return add_article(context, article, error) &&
	       (!context->interactive || flush_articles(context, error));
}

static bool take_line(const char *line, size_t size, Origin origin, void *data, GError **error)
{
	Context *context = data;

	cli_progress(context->cli, 1);
	if (context->segmenter)
		return line_segmenter_add(context->segmenter, line, size, error) &&
		       (!context->interactive || line_segmenter_flush(context->segmenter, error));

	g_autoptr(Record) article = record_new();

	record_set_int(article, "line", origin.line);
	record_set_text(article, "content", line);
	return take_article(article, context, error);
}

static bool print_lines(void *cli, const char *text, size_t size, GError **error)
{
	return cli_print_plain(cli, text, size, error);
}

static bool segment_lines(Context *context, GError **error)
{
	if (cli_has_style(context->cli))
		return fail(error, EX_USAGE, "with --text, --format and --fields need --tokens");

	g_autoptr(LineSegmenter) segmenter = context->segmenter = line_segmenter_new(
		context->analyzer, !options.fast, options.jobs, print_lines, context->cli, error);

	if (!segmenter || !cli_read(context->cli, read_lines, &(LineHandler){ take_line, context },
				    NULL, NULL, error))
		return false;
	return line_segmenter_flush(segmenter, error);
}

static bool segment_records(Context *context, GError **error)
{
	g_autoptr(Annotator) annotator = context->annotator = annotator_new(
		context->analyzer, ANNOTATE_WORDS | (options.fast ? 0 : ANNOTATE_ENTITIES),
		options.jobs, print_article, context);
	g_autoptr(GPtrArray) waiting = context->waiting = record_array_new();

	if (options.tokens)
		cli_set_columns(context->cli, "");
	return cli_read(context->cli, options.text ? read_lines : read_ndjson,
			&(LineHandler){ take_line, context }, take_article, context, error) &&
	       flush_articles(context, error);
}

static bool run(Cli *cli, GError **error)
{
	if (options.skips_stored && (options.text || options.tokens))
		return fail(error, EX_USAGE, "--skip-stored does not go with --text or --tokens");

	g_autoptr(Store) store = store_open(error);

	if (!store)
		return false;
	g_autoptr(Analyzer) analyzer = wordlib_analyzer(store, error);
	Context context = { cli, analyzer, store,
			    .interactive = !cli_args(cli)[0] && isatty(STDIN_FILENO) };

	if (!analyzer || (options.word_files && !add_word_files(cli, analyzer->lexicon, error)))
		return false;
	return options.text && !options.tokens ? segment_lines(&context, error)
					       : segment_records(&context, error);
}

int main(int argc, char **argv)
{
	static const Command command = {
		.name = "segment",
		.args = "[FILE...]",
		.doc = "Add each article's words (titleNLP, contentNLP) and named entities.",
		.flags = flags,
		.uses = CLI_READS | CLI_WRITES,
		.run = run,
		.text_hint = "to segment plain text, pipe it in: echo TEXT | segment --text",
	};

	return cli_main(&command, argc, argv);
}
