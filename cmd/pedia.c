/* pedia adds to each article the encyclopedia entries of the terms in its content. */
#include "gaoku/article/article_input.h"
#include "gaoku/article/article_words.h"
#include "gaoku/display/display.h"
#include "gaoku/pedia/definitions.h"
#include "gaoku/pedia/note_backlog.h"
#include "gaoku/pedia/wiki_notes.h"
#include "gaoku/store/wordlib.h"

static struct {
	char **glossaries, **words;
	WikiOptions wiki;
	bool no_wiki;
} options = { .wiki.rate = SIZE_MAX };

static bool flag_wiki(const char *arg, void *target, GError **error)
{
	if (*(const char **)target)
		return fail(error, EX_USAGE, "only one wiki can be used, but \"%s\" is a second",
			    arg);
	return flag_text(arg, target, error);
}

static bool flag_source(const char *arg, void *target, GError **error)
{
	return url_is_http(arg) ? flag_wiki(arg, &options.wiki.url, error)
				: flag_paths(arg, target, error);
}

static const Flag flags[] = {
	{ "glossary", 'g', "FILE", flag_source, &options.glossaries,
	  "Terms and their explanations, as NDJSON or CSV; may be repeated" },
	{ "wiki", 'w', "URL", flag_wiki, &options.wiki.url,
	  "Ask this MediaWiki's api.php about names and terms that no glossary has" },
	{ "no-wiki", 0, NULL, flag_switch, &options.no_wiki, "Use the glossaries alone" },
	{ "rate", 0, "N", flag_count, &options.wiki.rate,
	  "Send at most N requests a second (default: 2; 0 for no limit)" },
	{ "refresh", 0, NULL, flag_switch, &options.wiki.refresh,
	  "Ask the wiki again, however new its cached answers are" },
	{ "lookup", 'l', "WORD", flag_texts, &options.words,
	  "Print this word's entry, and read no articles; may be repeated" },
	{ 0 },
};

typedef struct {
	Cli *cli;
	const Analyzer *analyzer;
	const Glossary *glossary;
	/* The client for looking up terms in a wiki, or NULL if only glossary files are used. */
	Wiki *wiki;
	ArticleWords *segmented;
	NoteBacklog *backlog; /* The source of the articles with --changed, and otherwise NULL. */
} PediaContext;

static bool read_articles(const PediaContext *context, RecordFn callback, void *data,
			  GError **error)
{
	return context->backlog ? note_backlog_read(context->backlog, callback, data, error)
				: cli_each(context->cli, callback, data, error);
}

static bool print_article(Record *article, void *data, GError **error)
{
	const PediaContext *context = data;

	if (context->backlog && !note_backlog_is_update(context->backlog, article))
		return true;
	return cli_emit(article, context->cli, error);
}

static bool annotate(Record *article, void *data, GError **error)
{
	PediaContext *context = data;

	if (!article_check_text(article, error))
		return false;
	if (!article_has_text(article))
		return print_article(article, context, error);
	article_words_read(context->segmented, context->analyzer, article, FIELD_CONTENT);

	g_autoptr(GArray) found = glossary_find(context->glossary, &context->segmented->words);

	glossary_write_notes(found, context->analyzer->lexicon, article);
	return print_article(article, context, error);
}

static bool annotate_from_wiki(PediaContext *context, GError **error)
{
	g_autoptr(WikiNotes) notes = wiki_notes_new(context->analyzer, context->glossary,
						    context->wiki, print_article, context);

	if (!read_articles(context, wiki_notes_add, notes, error) ||
	    !wiki_notes_flush(notes, error))
		return false;

	size_t skipped = wiki_notes_skipped(notes);

	if (skipped)
		cli_say(context->cli, "passed on %zu article%s unchanged, as the wiki failed",
			skipped, plural(skipped));
	return wiki_check(context->wiki, error) && wiki_prune(context->wiki, error);
}

static bool annotate_all(PediaContext *context, GError **error)
{
	return context->wiki ? annotate_from_wiki(context, error)
			     : read_articles(context, annotate, context, error);
}

static bool annotate_changed(PediaContext *context, Store *store, GError **error)
{
	backlog_options.full |= options.wiki.refresh;

	g_autoptr(NoteBacklog) backlog = context->backlog = note_backlog_open(
		store, context->analyzer, context->glossary, context->wiki, error);

	return backlog && annotate_all(context, error) && note_backlog_stage(backlog, error);
}

static bool print_definition(Cli *cli, Record *definition, GError **error)
{
	const char *miss = record_text(definition, "miss");

	if (miss) {
		cli_complain(cli, EX_NOINPUT, "no entry for \"%s\"%s%s",
			     record_text(definition, "term"), *miss ? ": " : "", miss);
		return true;
	}
	if (!cli_is_for_person(cli))
		return cli_emit(definition, cli, error);

	g_autoptr(GString) text = g_string_new(NULL);

	display_definition(text, definition);
	return cli_print_plain(cli, text->str, text->len, error);
}

static bool look_up(const PediaContext *context, GError **error)
{
	g_autoptr(GPtrArray) found =
		definitions_find(context->glossary, context->wiki, options.words, error);
	g_autoptr(GError) failure = NULL;

	/*
	 * Report a failed request to the wiki first, so that the exit status shows that failure
	 * rather than a word that was not found.
	 */
	if (context->wiki && !wiki_check(context->wiki, &failure))
		cli_report(context->cli, failure);
	for (size_t i = 0; found && i < found->len; i++)
		if (!print_definition(context->cli, found->pdata[i], error))
			return false;
	return found;
}

static bool check_usage(const Cli *cli, char **paths, GError **error)
{
	if (!*paths && !options.wiki.url) {
		error_set(error, EX_USAGE, "no glossary or wiki was given");
		return fail_hint(error,
				 "add --glossary FILE or --wiki URL, or set glossary or wiki "
				 "in gaoku.conf");
	}
	if (options.words && *cli_args(cli)) {
		error_set(error, EX_USAGE, "--lookup reads no files, but \"%s\" was given",
			  *cli_args(cli));
		return fail_hint(error, "for several words, give --lookup before each");
	}
	if (options.words && backlog_options.changed)
		return fail(error, EX_USAGE, "--lookup does not go with --changed");
	return backlog_check_options(cli, error);
}

static bool run(Cli *cli, GError **error)
{
	g_autofree char *configured = wiki_configured_glossary();
	char **paths = options.glossaries ?: (char *[]){ configured, NULL };

	options.wiki.url = options.no_wiki ? NULL : options.wiki.url ?: wiki_configured_url();
	if (!check_usage(cli, paths, error))
		return false;

	g_autoptr(Store) store = store_open(error);

	if (!store)
		return false;

	g_autoptr(Analyzer) analyzer = wordlib_analyzer(store, error);
	g_autoptr(Wiki) wiki = NULL;

	if (!analyzer)
		return false;
	if (options.wiki.url && !(wiki = wiki_new(store, &options.wiki, error)))
		return false;

	g_autoptr(Glossary) glossary = glossary_new(analyzer->lexicon);
	g_auto(ArticleWords) segmented = { 0 };
	PediaContext context = { cli, analyzer, glossary, wiki, .segmented = &segmented };

	if (!article_input_read_glossaries(cli, paths, glossary, error) ||
	    !glossary_compile(glossary, error))
		return false;
	if (options.words)
		return look_up(&context, error);
	return backlog_options.changed ? annotate_changed(&context, store, error)
				       : annotate_all(&context, error);
}

int main(int argc, char **argv)
{
	static const Command command = {
		.name = "pedia",
		.args = "[FILE...]",
		.doc = "Add to each article the entries of a glossary or a wiki whose terms stand "
		       "in its content, with their positions. Every record is passed on.",
		.flags = flags,
		.shared_flags = backlog_flags,
		.uses = CLI_READS | CLI_WRITES,
		.run = run,
		.text_hint = "it reads articles; for the entry of one word, give --lookup WORD",
	};

	return cli_main(&command, argc, argv);
}
