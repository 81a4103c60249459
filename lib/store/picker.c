#include "gaoku/picker.h"

#include <unistd.h>

enum { BATCH = 256 };

typedef struct {
	Cli *cli;
	Store *store;
	const char *collection;
	EditFn edit;
	void *data;
	GroupFn groups;
	GPtrArray *ids;
	bool missing[BATCH], done[BATCH];
} Picker;

void report_missing(Cli *cli, const char *collection, const char *id)
{
	cli_complain(cli, EX_NOINPUT, "could not find \"%s\" in the %s", id, collection);
}

static bool edit_if_stored(Record **record, size_t index, void *data, GError **error)
{
	Picker *picker = data;

	picker->missing[index] = !*record && !picker->done[index];
	return !*record || picker->done[index] || picker->edit(record, index, picker->data, error);
}

static bool flush(Picker *picker, GError **error)
{
	const char *const *ids = (const char *const *)picker->ids->pdata;
	Edits edits = { picker->collection, ids, picker->ids->len, edit_if_stored, .data = picker };

	if (picker->groups &&
	    !picker->groups(picker->store, ids, edits.count, picker->done, picker->data, error))
		return false;
	if (!store_edit(picker->store, &edits, error))
		return false;
	for (size_t i = 0; i < edits.count; i++)
		if (picker->missing[i])
			report_missing(picker->cli, picker->collection, ids[i]);
	g_ptr_array_set_size(picker->ids, 0);
	return true;
}

static bool pick(Picker *picker, const char *id, GError **error)
{
	g_ptr_array_add(picker->ids, g_strdup(id));
	return picker->ids->len < BATCH || flush(picker, error);
}

static bool pick_record(Record *record, void *picker, GError **error)
{
	const char *id = store_require_id(record, error);

	return id && pick(picker, id, error);
}

static bool pick_all(Picker *picker, char **ids, GError **error)
{
	g_autoptr(GPtrArray) batch = g_ptr_array_new_with_free_func(g_free);

	picker->ids = batch;
	if (!*ids && isatty(STDIN_FILENO))
		return fail(error, EX_USAGE, "give ids, or pipe in records that have them");
	if (!*ids &&
	    !cli_read_path(picker->cli, "-", read_ndjson, NULL, pick_record, picker, error))
		return false;
	for (; *ids; ids++)
		if (!pick(picker, *ids, error))
			return false;
	return flush(picker, error);
}

bool edit_picked(Cli *cli, char **ids, Store *store, const char *collection, EditFn edit,
		 void *data, GError **error)
{
	return pick_all(&(Picker){ cli, store, collection, edit, .data = data }, ids, error);
}

bool edit_picked_articles(Cli *cli, char **ids, Store *store, GroupFn groups, EditFn edit,
			  void *data, GError **error)
{
	return pick_all(&(Picker){ cli, store, ARTICLES, edit, data, .groups = groups }, ids,
			error);
}
