/* This file compares a nightly step's checkpoint with the store, and stages the next one. */
#include "gaoku/reindex/backlog.h"
#include "gaoku/core/files.h"
#include "gaoku/nlp/aliases.h"
#include "gaoku/store/written_since.h"
#include "word_changes.h"

#include <inttypes.h>

BacklogOptions backlog_options;

const Flag backlog_flags[] = {
	{ "changed", 0, NULL, flag_switch, &backlog_options.changed,
	  "Read what changed in the store since the checkpoint, and print the articles to update" },
	{ "full", 0, NULL, flag_switch, &backlog_options.full,
	  "With --changed: ignore the checkpoint, and examine every article" },
	{ "checkpoint", 0, "FILE", flag_path, &backlog_options.checkpoint,
	  "With --changed: write the next checkpoint to FILE" },
	{ 0 },
};

bool backlog_check_options(const Cli *cli, GError **error)
{
	if (!backlog_options.changed && (backlog_options.full || backlog_options.checkpoint))
		return fail(error, EX_USAGE, "--full and --checkpoint need --changed");
	if (backlog_options.changed && *cli_args(cli))
		return fail(error, EX_USAGE, "--changed reads the store, but \"%s\" was given",
			    *cli_args(cli));
	return true;
}

char *backlog_environment(const Analyzer *analyzer)
{
	return g_strdup_printf(GAOKU_VERSION " " TAGGER_MODEL " %016" PRIx64 " %s",
			       dictionary_hash(analyzer->dictionary),
			       g_time_zone_get_identifier(time_zone()));
}

struct Backlog {
	Store *store;
	WordChanges *words;
	GPtrArray *word_queries;
	const Record *last;
	Record *next;
};

static void append_alias(const char *alias, const char *main_name, void *lines)
{
	g_string_append_printf(lines, "%s\t%s\n", alias, main_name);
}

Backlog *backlog_open(Store *store, const BacklogStep *step, GError **error)
{
	g_autoptr(Backlog) backlog = g_new0(Backlog, 1);
	g_autofree char *environment = backlog_environment(step->analyzer);
	g_autoptr(GString) aliases = g_string_new(NULL);

	alias_each(step->analyzer->lexicon, append_alias, aliases);

	WordSource words = { step->analyzer->lexicon,
			     (const char *[]){ aliases->str, step->words, NULL } };

	backlog->store = store;
	backlog->next = record_new();
	record_set_text(backlog->next, "id", step->name);
	record_take_text(backlog->next, "settings",
			 g_strconcat(environment, " ", step->settings, NULL));
	backlog->words = word_changes_open(store, step->name, &words, error);
	if (!backlog->words)
		return NULL;

	const Record *last = word_changes_note(backlog->words);
	bool is_usable =
		!backlog_options.full && record_field_equal(last, backlog->next, "settings");

	if (is_usable && !word_changes_queries(backlog->words, &backlog->word_queries, error))
		return NULL;
	if (backlog->word_queries)
		backlog->last = last;
	else
		backlog->word_queries = g_ptr_array_new();
	return g_steal_pointer(&backlog);
}

void backlog_free(Backlog *backlog)
{
	g_clear_pointer(&backlog->words, word_changes_free);
	g_clear_pointer(&backlog->word_queries, g_ptr_array_unref);
	record_unref(backlog->next);
	g_free(backlog);
}

const Record *backlog_last(const Backlog *backlog)
{
	return backlog->last;
}

Record *backlog_next(Backlog *backlog)
{
	return backlog->next;
}

const GPtrArray *backlog_word_queries(const Backlog *backlog)
{
	return backlog->word_queries;
}

bool backlog_each_written(Backlog *backlog, const Selection *selection, RecordFn callback,
			  void *data, GError **error)
{
	g_autofree char *position = store_position(backlog->store, selection->collection, error);
	const char *since = record_text(backlog->last, selection->collection);

	if (!position)
		return false;
	record_set_text(backlog->next, selection->collection, position);
	if (!since)
		return store_each(backlog->store, selection, callback, data, error);
	return strcmp(since, position) == 0 ||
	       store_each_written(backlog->store, selection, since, callback, data, error);
}

bool backlog_stage(Backlog *backlog, GError **error)
{
	if (!backlog_options.checkpoint)
		return true;

	g_autoptr(Record) checkpoint = word_changes_stage(backlog->words, backlog->next, error);

	if (!checkpoint)
		return false;

	g_autoptr(GString) line = g_string_append_c(record_json(checkpoint), '\n');

	return file_replace(backlog_options.checkpoint, line->str, line->len, error);
}
