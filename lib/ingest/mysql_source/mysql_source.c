/* Runs one read of a source: chooses the rows to cover, and returns the new checkpoint. */
#include "mysql_source_private.h"

static bool read_since(MysqlSource *source, const char *since, GError **error)
{
	g_autofree char *undated = cursor_undated(source);
	bool has_undated;

	if (!source_scan(source, &(RowScan){ since, .by_cursor = true }, error))
		return false;
	/*
	 * First ask whether any row has no date in its cursor column. The column's index can answer
	 * that, which may save a scan of the table.
	 */
	if (!source_has_row(source, undated, &has_undated, error))
		return false;
	return !has_undated ||
	       source_scan(source, &(RowScan){ undated, .only_changed = true }, error);
}

static Record *read_source(MysqlSource *source, GError **error)
{
	SourceReadMode mode = source->request->mode;
	g_autoptr(Record) stored = NULL;
	g_autofree char *position = NULL;
	bool is_incremental = false;

	if (!source_settings_read(&source->settings, source->request, error) ||
	    !source_checkpoint_load(source->store, source->request->name, &stored, error))
		return NULL;
	source->min_version = json_int(record_get(stored, "version"), 0) + 1;
	if (mode == READ_NEW_ROWS &&
	    !source_checkpoint_is_valid(source->store, stored, source->settings.settings_hash,
					&is_incremental, error))
		return NULL;
	if (!source_connect(source, error) || !cursor_find_position(source, &position, error))
		return NULL;
	if (mode == READ_RECONCILE && !source_find_deletions(source, error))
		return NULL;

	g_autofree char *since =
		is_incremental ? cursor_since(source, record_text(stored, "position"), position)
			       : NULL;
	RowScan whole = { "TRUE", .only_changed = is_incremental || mode == READ_RECONCILE };

	if (!(since ? read_since(source, since, error) : source_scan(source, &whole, error)))
		return NULL;
	if (!source_flush_removals(source, error))
		return NULL;
	/*
	 * An incremental read counts the earlier reads as one good row, so that a single bad row is
	 * not reported as "all rows rejected".
	 */
	source->request->sink->seen += is_incremental;

	SourceProgress progress = { source->request->name, source->settings.settings_hash, position,
				    source->last_version, .is_whole = !since };
	Record *checkpoint = source_checkpoint_new(&progress, stored);

	source_checkpoint_set_latest(checkpoint, &source->sample);
	return checkpoint;
}

Record *mysql_source_read(Store *store, const SourceRequest *request, GError **error)
{
	MysqlSource source = { .request = request, .store = store };
	Record *checkpoint = read_source(&source, error);

	if (!checkpoint && !request->sink->stopped)
		g_prefix_error(error, "[%s]: ", source.settings.section);
	g_clear_pointer(&source.removals, fclose);
	g_queue_clear_full(&source.sample, g_free);
	source_disconnect(&source);
	source_settings_clear(&source.settings);
	return checkpoint;
}
