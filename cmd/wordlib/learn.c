/* This file implements `wordlib learn`. */
#include "gaoku/hotwords/learn.h"
#include "gaoku/core/config.h"
#include "gaoku/store/learned_words.h"
#include "verbs.h"

static LearnOptions request;

static const Flag flags[] = {
	{ "full", 0, NULL, flag_switch, &request.full,
	  "Read every article, not only those added since the last run" },
	{ "dry-run", 'n', NULL, flag_switch, &request.dry_run,
	  "Print what would change, and change nothing" },
	{ 0 },
};

static bool print_changes(Cli *cli, const GPtrArray *entries, const char *change, GError **error)
{
	for (size_t i = 0; i < entries->len; i++) {
		g_autoptr(Record) shown = learned_word_describe(entries->pdata[i]);

		record_set_text(shown, "change", change);
		if (!cli_emit(shown, cli, error))
			return false;
	}
	return true;
}

static bool learn(Cli *cli, GError **error)
{
	g_autoptr(GPtrArray) learned = record_array_new();
	g_autoptr(GPtrArray) withdrawn = record_array_new();
	bool is_on = true;

	if (!config_switch("learn-words", &is_on, error))
		return false;
	request.is_off = !is_on;

	g_autoptr(Store) store = store_open(error);

	if (!store || !learn_words(store, &request, learned, withdrawn, error))
		return false;
	if (!learned->len)
		cli_remark(cli, is_on ? "found nothing new to learn"
				      : "learned nothing, because learn-words is \"no\"");
	return print_changes(cli, learned, "learned", error) &&
	       print_changes(cli, withdrawn, "withdrawn", error);
}

const Command learn_verb = {
	.name = "learn",
	.doc = "Learn new words and false names from the articles added since the last run.",
	.flags = flags,
	.uses = CLI_WRITES,
	.columns = "change,list,type,word,learned",
	.run = learn,
};
