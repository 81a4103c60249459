/*
 * Usage: filing_features < PAIRS
 *
 * Prints the names of the filing model's features, and then their values for each record of
 * {title, name}. A record with {window}, a list of headlines, sets the rarities for those after it.
 */
#include "../../lib/headline/evidence.h"
#include "gaoku/core/cli.h"
#include "gaoku/headline/headline_index.h"

typedef struct {
	Cli *cli;
	const Analyzer *analyzer;
	HeadlineIndex *window;
} Context;

static void set_window(Context *context, Json headlines)
{
	headline_index_free(context->window);
	context->window = headline_index_new();
	for (JsonIter it = json_iter(headlines); json_next(&it);) {
		g_autofree char *text = json_text(it.value);
		g_autoptr(Headline) headline = headline_new(context->analyzer, text ?: "");

		headline_index_add(context->window, headline, NULL, true);
	}
}

static bool print_features(Record *pair, void *data, GError **error)
{
	Context *context = data;

	if (record_get(pair, "window").size) {
		set_window(context, record_get(pair, "window"));
		return true;
	}

	g_autoptr(Headline) title =
		headline_new(context->analyzer, record_text_or_empty(pair, "title"));
	g_autoptr(Headline) name =
		headline_new(context->analyzer, record_text_or_empty(pair, "name"));
	g_autoptr(GString) line = g_string_new(NULL);
	Evidence evidence = { 0 };

	evidence_add_grams(&evidence, context->window, title, name);
	evidence_add_terms(&evidence, title, name);
	for (Feature feature = 0; feature < FEATURE_COUNT; feature++)
		g_string_append_printf(line, "%g ", evidence.features[feature]);
	return cli_printf(context->cli, error, "%s\n", line->str);
}

static bool run(Cli *cli, GError **error)
{
	g_autoptr(Analyzer) analyzer = analyzer_new(error);
	g_autoptr(GString) names = g_string_new(NULL);

	if (!analyzer)
		return false;
	for (Feature feature = 0; feature < FEATURE_COUNT; feature++) {
		g_autofree char *name = feature_name(feature);

		g_string_append_printf(names, "%s ", name);
	}

	Context context = { cli, analyzer, headline_index_new() };
	bool ok = cli_printf(cli, error, "%s\n", names->str) &&
		  cli_each(cli, print_features, &context, error);

	headline_index_free(context.window);
	return ok;
}

int main(int argc, char **argv)
{
	return cli_main(&(Command){ "filing_features", "[FILE...]", .uses = CLI_READS, .run = run },
			argc, argv);
}
