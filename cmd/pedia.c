/* pedia: add the encyclopedia entries whose terms stand in each article. */
#include "gaoku/config.h"
#include "gaoku/intake.h"
#include "gaoku/library.h"
#include "gaoku/story.h"

static char **glossaries;

static const Flag flags[] = {
	{ "glossary", 'g', "FILE", flag_paths, &glossaries,
	  "Terms and their explanations, as NDJSON or CSV; may be repeated" },
	{ 0 },
};

typedef struct {
	const Analyzer *analyzer;
	const Glossary *glossary;
	Story *story;
} Job;

static bool annotate(Record *article, void *data, GError **error)
{
	Job *job = data;

	if (!article_check_text(article, error))
		return false;
	if (!record_get(article, "title").bytes && !record_get(article, "content").bytes)
		return true;
	story_read(job->story, job->analyzer, article, FIELD_CONTENT);
	glossary_annotate(job->glossary, &job->story->words, article);
	return true;
}

static bool run(Cli *cli, GError **error)
{
	g_autofree char *configured = config_path("glossary");
	char **paths = glossaries ?: (char *[]){ configured, NULL };

	if (!*paths) {
		error_set(error, EX_USAGE, "no glossary was given");
		return fail_hint(error, "add --glossary FILE, or set glossary in gaoku.conf");
	}

	g_autoptr(Store) store = store_open(error);
	g_autoptr(Analyzer) analyzer = store ? library_analyzer(store, error) : NULL;
	g_autoptr(Glossary) glossary = analyzer ? glossary_new(analyzer->lexicon) : NULL;
	g_auto(Story) story = { 0 };

	return glossary && intake_glossaries(cli, paths, glossary, error) &&
	       glossary_compile(glossary, error) &&
	       cli_filter(cli, annotate, &(Job){ analyzer, glossary, &story }, error);
}

int main(int argc, char **argv)
{
	static const Command command = {
		.name = "pedia",
		.args = "[FILE...]",
		.doc = "Add to each article the glossary's entries whose terms stand in its "
		       "content, "
		       "with their positions. Every record is passed on, and nothing is stored.",
		.flags = flags,
		.uses = CLI_READS | CLI_WRITES,
		.run = run,
	};

	return cli_main(&command, argc, argv);
}
