/* This file implements `wordlib alias` and `wordlib unalias`. */
#include "gaoku/nlp/aliases.h"
#include "gaoku/search/naming.h"
#include "verbs.h"

#include <unistd.h>

static const Flag flags[] = { CHANGE_FLAGS, { 0 } };

/* Reads the pairs from the arguments, or from stdin if there are no arguments. */
static bool read_pairs(Cli *cli, GArray *pairs, GError **error)
{
	char **args = cli_args(cli);

	if (*args ? !args[1] : isatty(STDIN_FILENO))
		return fail(error, EX_USAGE, "give a name and then its aliases, or pipe them in");
	if (!*args)
		return cli_read_path(cli, "-", read_words, &(WordLayout){ .has_aliases = true },
				     listed_words_add_record, pairs, error);
	for (char **alias = args + 1; *alias; alias++) {
		if (alias_is_same(*alias, *args))
			cli_remark(cli, "\"%s\" and \"%s\" are one name already", *args, *alias);
		else if (!listed_words_add_alias(pairs, *alias, *args, error))
			return false;
	}
	return true;
}

/* Says where a pair will have an effect that its two names do not show. */
static void explain(Cli *cli, const Lexicon *lexicon, const ListedWord *pair)
{
	const char *old = alias_main_name(lexicon, pair->word, strlen(pair->word)) ?: pair->word;
	const char *next = alias_main_name(lexicon, pair->name, strlen(pair->name)) ?: pair->name;

	if (!alias_is_same(old, pair->word) && !alias_is_same(old, next))
		cli_say(cli, "warning: \"%s\" is no longer an alias of \"%s\"", pair->word, old);
	if (!alias_is_same(next, pair->name) && !alias_is_same(next, pair->word))
		cli_remark(cli, "\"%s\" is itself an alias, so \"%s\" counts under \"%s\"",
			   pair->name, pair->word, next);
}

static bool alias(Cli *cli, GError **error)
{
	g_autoptr(GArray) pairs = listed_words_new();
	g_autoptr(Store) store = store_open(error);
	g_autoptr(Analyzer) analyzer = store ? wordlib_analyzer(store, error) : NULL;

	if (!analyzer || !read_pairs(cli, pairs, error))
		return false;
	EACH(ListedWord, pair, pairs)
		if (pair->name && !alias_is_same(pair->word, pair->name))
			explain(cli, analyzer->lexicon, pair);
	chosen_list.value = LIST_ALIAS;
	return store_words(cli, pairs, error);
}

typedef struct {
	Cli *cli;
	Store *store;
	const Lexicon *lexicon;
	AliasParting plan;
	size_t parted, absent;
} Parter;

/* Plans to part two names, which the lists or else some article may have joined. */
static bool part(Parter *parter, const char *name, const char *alias, GError **error)
{
	bool is_joined = wordlib_plan_parting(parter->lexicon, name, alias, &parter->plan);
	bool is_short_form = false;

	if (!search_finds_short_form(parter->store, name, alias, &is_short_form, error) ||
	    (is_short_form && !listed_words_add_alias(parter->plan.added, alias, alias, error)))
		return false;
	if (is_joined || is_short_form) {
		parter->parted++;
		return true;
	}
	parter->absent++;
	if (name)
		cli_complain(parter->cli, EX_NOINPUT, "\"%s\" is not an alias of \"%s\"", alias,
			     name);
	else
		cli_complain(parter->cli, EX_NOINPUT, "\"%s\" is joined to no other name", alias);
	return true;
}

static bool unalias(Cli *cli, GError **error)
{
	g_autoptr(GArray) added = listed_words_new(), removed = listed_words_new();
	g_autoptr(GPtrArray) absent = g_ptr_array_new();
	g_autoptr(Store) store = store_open(error);
	g_autoptr(Analyzer) before = store ? wordlib_settled_analyzer(store, error) : NULL;
	char **args = cli_args(cli);
	const char *name = args[1] ? *args++ : NULL;
	size_t changed;

	if (!before)
		return false;

	Parter parter = { cli, store, before->lexicon, .plan = { added, removed } };

	for (; *args; args++)
		if (!part(&parter, name, *args, error))
			return false;
	return wordlib_remove(store, removed, options.dry_run, &changed, absent, error) &&
	       wordlib_add(store, added, options.dry_run, &changed, error) &&
	       correct_articles(cli, store, before, added, error) &&
	       summarise(cli, "parted", parter.parted, "absent", parter.absent, error);
}

const Command alias_verb = {
	.name = "alias",
	.args = "[NAME ALIAS...]",
	.doc = "Count each ALIAS as NAME. Without arguments, read lines or records of them on "
	       "stdin.",
	.flags = flags,
	.uses = CLI_READS | CLI_TEXTS,
	.columns = "",
	.run = alias,
};

const Command unalias_verb = {
	.name = "unalias",
	.args = "NAME [ALIAS...]",
	.doc = "Part each ALIAS from NAME, or else NAME from all other names.",
	.flags = flags,
	.uses = CLI_TEXTS,
	.columns = "",
	.run = unalias,
};
