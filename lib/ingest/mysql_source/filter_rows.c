/* Decides whether each row is skipped, rejected or passed on, by comparing it with the store. */
#include "gaoku/core/config.h"
#include "gaoku/core/terminal.h"
#include "gaoku/core/text.h"
#include "gaoku/ingest/debris.h"
#include "gaoku/ingest/roundups.h"
#include "mysql_source_private.h"

enum { MAX_QUOTED_ID_COLUMNS = 80 };

/*
 * Fails if another source owns the stored article's id. The id becomes free once its row is deleted
 * or that source is no longer configured.
 */
static bool check_owner(const MysqlSource *source, const Record *stored, GError **error)
{
	g_autofree char *owner = json_text(article_source_stamp(stored, "source"));

	if (!owner || strcmp(owner, source->request->name) == 0 || article_is_withdrawn(stored))
		return true;

	g_auto(GStrv) sources = config_sections("source");

	if (!g_strv_contains((const char *const *)sources, owner))
		return true;
	return fail(error, EX_DATAERR, "an article of [source %s] has that id; set id-prefix",
		    owner);
}

static bool take_down(MysqlSource *source, const Record *row, const Record *stored, Status status,
		      GError **error)
{
	if (!article_source_stamps_agree(stored, row, "source"))
		return true;

	g_autoptr(Record) withdrawal = article_withdrawal(
		stored, status, json_int(article_source_stamp(row, "version"), 0));

	return source_send(source, withdrawal, stored, error);
}

/*
 * If a rejected row has a status that takes its article down, applies that status now, since it
 * must not wait until the rest of the row is fixed.
 */
static bool pass_on_takedown(MysqlSource *source, const Record *row, GError **error)
{
	int status = text_choice(status_names, record_text_or_empty(row, "status"));
	const char *id = record_text(row, "id");
	g_autoptr(Record) stored = NULL;

	if (status <= STATUS_ENABLE || !id || strlen(id) > MAX_ID_BYTES)
		return true;
	if (!store_get_one(source->store, ARTICLES, id, &stored, error) ||
	    !take_down(source, row, stored, status, error))
		return false;

	g_autoptr(GPtrArray) items = roundup_stored_items(source->store, id, error);

	for (size_t i = 0; items && i < items->len; i++)
		if (!take_down(source, row, items->pdata[i], status, error))
			return false;
	return items;
}

static bool reject(MysqlSource *source, const Record *row, GError **cause, GError **error)
{
	Sink *sink = source->request->sink;
	Origin origin = { g_intern_string(source->settings.section), sink->seen + 1 };
	g_autoptr(GString) id = g_string_new(NULL);

	terminal_append_cut(id, record_text_or_empty(row, "id"), MAX_QUOTED_ID_COLUMNS);
	if (record_text(row, "id"))
		g_prefix_error(cause, "id \"%s\": ", id->str);
	return sink_reject(sink, &(Reject){ origin, row, .cause = *cause }, error) &&
	       pass_on_takedown(source, row, error);
}

/*
 * Remembers an article for the sample by which a checkpoint detects an emptied store. A round-up
 * that is split is not stored itself, so its first item is remembered instead.
 */
static void note_for_sample(MysqlSource *source, const Record *article)
{
	g_autoptr(GPtrArray) items = source->request->splits ? roundup_items(article) : NULL;
	const char *id = record_text(article, "id");
	g_autofree char *first = items && items->len ? roundup_item_id(id, 1) : NULL;

	checkpoint_note(source, first ?: id);
}

static bool route_row(MysqlSource *source, const SourceRow *row, const Record *stored,
		      bool only_changed, GError **error)
{
	Sink *sink = source->request->sink;
	g_autoptr(GError) cause = NULL;

	bool is_unchanged = only_changed && stored &&
			    record_is(stored, "id", record_text_or_empty(row->record, "id")) &&
			    article_source_stamps_agree(stored, row->record, "source") &&
			    article_source_stamps_agree(stored, row->record, "digest");

	if (is_unchanged && !source_would_remove(row->record, stored)) {
		sink->seen++;
		checkpoint_note(source, record_text(stored, "id"));
		return true;
	}

	g_autoptr(Record) article =
		check_owner(source, stored, &cause) ? source_row_clean(source, row, &cause) : NULL;

	if (!article)
		return reject(source, row->record, &cause, error);
	if (!article_is_page_credit(article))
		note_for_sample(source, article);
	return source_send(source, article, stored, error);
}

/* Returns the stored article for each row, with NULL for a row that has none. */
static GPtrArray *look_up(const MysqlSource *source, const GArray *rows, GError **error)
{
	g_autofree const char **ids = g_new(const char *, rows->len);
	g_autofree size_t *row_indexes = g_new(size_t, rows->len);
	size_t count = 0;

	for (size_t i = 0; i < rows->len; i++) {
		ids[count] = store_require_id(g_array_index(rows, SourceRow, i).record, NULL);
		row_indexes[count] = i;
		count += ids[count] != NULL;
	}

	g_autoptr(GPtrArray) found = store_get(source->store, ARTICLES, ids, count, error);

	if (!found ||
	    (source->request->splits && !roundups_reassemble(source->store, ids, found, error)))
		return NULL;

	GPtrArray *stored = record_array_new();

	g_ptr_array_set_size(stored, rows->len);
	for (size_t i = 0; i < count; i++)
		stored->pdata[row_indexes[i]] = g_steal_pointer(&found->pdata[i]);
	return stored;
}

/* Returns true if any row has a status other than ENABLE. */
static bool may_remove(const GArray *rows)
{
	for (size_t i = 0; i < rows->len; i++)
		if (!record_is_enabled(g_array_index(rows, SourceRow, i).record))
			return true;
	return false;
}

bool source_route_rows(MysqlSource *source, const GArray *rows, bool only_changed, GError **error)
{
	g_auto(GStrv) sources = config_sections("source");
	g_autoptr(GPtrArray) stored = NULL;
	bool needs_stored = only_changed || sources[1] || may_remove(rows);

	if (rows->len && needs_stored && !(stored = look_up(source, rows, error)))
		return false;
	for (size_t i = 0; i < rows->len; i++)
		if (!route_row(source, &g_array_index(rows, SourceRow, i),
			       stored ? stored->pdata[i] : NULL, only_changed, error))
			return false;
	return true;
}
