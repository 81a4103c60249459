/* Saves, reads, lists and forgets the searches that an account keeps in the store. */
#include "gaoku/search/saved.h"
#include "gaoku/access/accounts.h"
#include "gaoku/access/gate_join.h"
#include "gaoku/core/reader.h"
#include "gaoku/core/text.h"

/* Returns the account's name, which cannot have a slash, or "" for a local user without one. */
static const char *owner(void)
{
	return account_current() ?: "";
}

static char *search_id(const char *name, GError **error)
{
	if (!account_check_current(error))
		return NULL;
	if (!text_check(name, strlen(name), NULL))
		return fail_null(error, EX_USAGE, "the name of the search is not valid UTF-8");
	if (text_length(name, strlen(name)) > MAX_SEARCH_NAME_CHARS)
		return fail_null(error, EX_USAGE, "the name of a search has at most %d characters",
				 MAX_SEARCH_NAME_CHARS);
	return g_strconcat(owner(), "/", name, NULL);
}

static bool set_arguments(Record *saved, const char *field, char **arguments, GError **error)
{
	for (char **argument = arguments; *argument; argument++)
		if (!text_check(*argument, strlen(*argument), NULL))
			return fail(error, EX_USAGE,
				    "could not save an argument that is not UTF-8");
	record_set_texts(saved, field, (const char *const *)arguments, g_strv_length(arguments));
	if (record_size(saved) > MAX_SAVED_ARGUMENT_BYTES)
		return fail(error, EX_USAGE, "could not save more than %d bytes of arguments",
			    MAX_SAVED_ARGUMENT_BYTES);
	return true;
}

Record *saved_search_new(const char *name, char **options, char **queries, GError **error)
{
	g_autofree char *id = search_id(name, error);
	g_autoptr(Record) saved = record_new();

	if (!id)
		return NULL;
	record_set_text(saved, "id", id);
	record_set_text(saved, "owner", account_current());
	record_set_text(saved, "name", name);
	if (!set_arguments(saved, "options", options, error) ||
	    !set_arguments(saved, "queries", queries, error))
		return NULL;
	return g_steal_pointer(&saved);
}

bool saved_search_put(Store *store, const Record *saved, GError **error)
{
	g_autoptr(GPtrArray) records = record_array_new();

	g_ptr_array_add(records, record_copy(saved));
	return store_edit_one(store, SAVED_SEARCHES, record_text(saved, "id"), edit_replace,
			      records, error);
}

typedef struct {
	const Record *saved, *mark;
} MarkUpdate;

static bool set_mark(Record **record, G_GNUC_UNUSED size_t index, void *data,
		     G_GNUC_UNUSED GError **error)
{
	const MarkUpdate *update = data;

	if (*record && record_equal(*record, update->saved))
		record_take_bytes(*record, "mark", record_json(update->mark));
	return true;
}

bool saved_search_set_mark(Store *store, const Record *saved, const Record *mark, GError **error)
{
	return store_edit_one(store, SAVED_SEARCHES, record_text(saved, "id"), set_mark,
			      &(MarkUpdate){ saved, mark }, error);
}

static bool fail_missing(const char *name, GError **error)
{
	error_set(error, EX_NOINPUT, "no search is saved as \"%s\"", name);
	return fail_hint(error, "search --list-saved lists them");
}

Record *saved_search_get(Store *store, const char *name, GError **error)
{
	g_autofree char *id = search_id(name, error);
	Record *saved = NULL;

	if (id && store_get_one(store, SAVED_SEARCHES, id, &saved, error) && !saved)
		fail_missing(name, error);
	return saved;
}

bool saved_search_forget(Store *store, const char *name, GError **error)
{
	g_autofree char *id = search_id(name, error);
	Change change;
	Edits edits = { SAVED_SEARCHES, (const char *[]){ id }, 1, edit_erase, .changes = &change };

	if (!id || !store_edit(store, &edits, error))
		return false;
	return change == CHANGE_ERASED || fail_missing(name, error);
}

GStrv saved_search_arguments(const Record *saved, const char *field)
{
	g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();

	for (JsonIter it = json_iter(record_get(saved, field)); json_next(&it);) {
		g_autofree char *argument = json_text(it.value);

		g_strv_builder_add(arguments, argument ?: "");
	}
	return g_strv_builder_end(arguments);
}

static char *command_line(const Record *saved)
{
	g_auto(GStrv) options = saved_search_arguments(saved, "options");
	g_auto(GStrv) queries = saved_search_arguments(saved, "queries");
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	bool has_hyphen = false;

	for (char **query = queries; *query; query++)
		has_hyphen |= **query == '-';
	g_strv_builder_add(builder, "search");
	g_strv_builder_addv(builder, (const char **)options);
	if (has_hyphen)
		g_strv_builder_add(builder, "--");
	g_strv_builder_addv(builder, (const char **)queries);

	g_auto(GStrv) words = g_strv_builder_end(builder);

	return gate_join((const char *const *)words);
}

static bool summarise(Record *saved, void *data, GError **error)
{
	const Sink *sink = data;
	g_autoptr(Record) summary = record_new();

	record_copy_field(summary, saved, "name");
	record_take_text(summary, "command", command_line(saved));
	record_set(summary, "lookTime", json_member(record_get(saved, "mark"), "lookTime"));
	return sink->take(summary, sink->data, error);
}

bool saved_searches_list(Store *store, RecordFn take, void *data, GError **error)
{
	g_autoptr(Query) owned = query_equals("owner", owner());

	return account_check_current(error) &&
	       store_each(store, &(Selection){ SAVED_SEARCHES, owned, .order = ORDER_ID },
			  summarise, &(Sink){ take, .data = data }, error);
}
