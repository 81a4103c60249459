/* This back end scans given records for one collection, and leaves the others to the real one. */
#include "gaoku/store/given_records.h"
#include "gaoku/core/files.h"
#include "gaoku/store/backend.h"
#include "hit_sorter.h"

typedef struct {
	Backend backend;
	Backend *stored;
	const char *collection;
	RecordSource read;
	void *source;
	bool rereads, was_read;
	FILE *copy; /* The records, one to a line, if they may be read again. */
} GivenBackend;

/* One reading of the given records. */
typedef struct {
	const Schema *schema;
	ScanFn callback;
	void *data;
	bool stop;
} Pass;

static bool check_texts(const Schema *schema, const Record *record, GError **error)
{
	for (const char *const *field = schema->texts; *field; field++)
		if (!record_check_text(record, *field, error))
			return false;
	return true;
}

/* A source stops only for an error, so a pass that has had enough fails, with `stop` set. */
static bool pass_record(Record *record, void *data, GError **error)
{
	Pass *pass = data;

	if (!check_texts(pass->schema, record, error) ||
	    !pass->callback(record, true, &pass->stop, pass->data, error)) {
		pass->stop = false;
		return false;
	}
	return !pass->stop || fail(error, EX_SOFTWARE, "no more records are needed");
}

static bool pass_line(char *line, size_t size, void *pass, GError **error)
{
	g_autoptr(Record) record = record_from_json((Json){ line, size }, error);

	return record && pass_record(record, pass, error);
}

static bool copy_record(Record *record, void *data, GError **error)
{
	const GivenBackend *given = data;
	g_autoptr(GString) line = g_string_append_c(record_json(record), '\n');

	return check_texts(schema_of(given->collection), record, error) &&
	       spool_write(given->copy, line->str, line->len, error);
}

static bool read_source(GivenBackend *given, Pass *pass, GError **error)
{
	if (given->was_read && !given->copy)
		return fail(error, EX_SOFTWARE, "the given records can be read only once");
	given->was_read = true;
	if (!given->rereads)
		return given->read(given->source, pass_record, pass, error);
	if (!given->copy) {
		given->copy = spool_new(error);
		if (!given->copy || !given->read(given->source, copy_record, given, error))
			return false;
	}

	/* A callback may begin another pass, after which this one goes on from its own place. */
	off_t place = ftello(given->copy);
	bool ok = spool_each_line(given->copy, pass_line, pass, error);

	fseeko(given->copy, place, SEEK_SET);
	return ok;
}

/* Passes every record to the callback, as one that needs a test. */
static bool read_all(GivenBackend *given, ScanFn callback, void *data, GError **error)
{
	Pass pass = { schema_of(given->collection), .callback = callback, .data = data };
	g_autoptr(GError) cause = NULL;

	return read_source(given, &pass, &cause) || pass.stop || fail_with(error, &cause);
}

static bool is_given(const GivenBackend *given, const char *collection)
{
	return strcmp(collection, given->collection) == 0;
}

static bool sort_record(Record *record, G_GNUC_UNUSED bool needs_test, G_GNUC_UNUSED bool *stop,
			void *sorter, GError **error)
{
	return hit_sorter_add(sorter, record, error);
}

static bool scan(Backend *backend, const Selection *selection, ScanFn callback, void *data,
		 GError **error)
{
	GivenBackend *given = (GivenBackend *)backend;

	if (!is_given(given, selection->collection))
		return given->stored->scan(given->stored, selection, callback, data, error);
	if (selection->order == ORDER_ANY)
		return read_all(given, callback, data, error);

	g_autoptr(HitSorter) sorter = hit_sorter_new(selection, error);

	return sorter && read_all(given, sort_record, sorter, error) &&
	       hit_sorter_each(sorter, callback, data, error);
}

static bool count(Backend *backend, const Selection *selection, Counts *counts, ScanFn callback,
		  void *data, GError **error)
{
	GivenBackend *given = (GivenBackend *)backend;

	if (is_given(given, selection->collection))
		return read_all(given, callback, data, error);
	return given->stored->count(given->stored, selection, counts, callback, data, error);
}

static bool look_up(Record *record, G_GNUC_UNUSED bool needs_test, G_GNUC_UNUSED bool *stop,
		    void *data, G_GNUC_UNUSED GError **error)
{
	const Lookup *lookup = data;

	for (size_t i = 0; i < lookup->count; i++)
		if (!lookup->found[i].record && record_is(record, "id", lookup->ids[i]))
			lookup->found[i].record = record_ref(record);
	return true;
}

static bool get(Backend *backend, const char *collection, const char *const *ids, size_t id_count,
		StoredRecord *found, GError **error)
{
	GivenBackend *given = (GivenBackend *)backend;

	if (is_given(given, collection))
		return read_all(given, look_up, &(Lookup){ ids, id_count, found }, error);
	return given->stored->get(given->stored, collection, ids, id_count, found, error);
}

static char *change_mark(Backend *backend, const char *collection, GError **error)
{
	GivenBackend *given = (GivenBackend *)backend;

	if (is_given(given, collection))
		return g_strdup("given");
	return given->stored->change_mark(given->stored, collection, error);
}

static void given_free(Backend *backend)
{
	GivenBackend *given = (GivenBackend *)backend;

	given->stored->free(given->stored);
	g_clear_pointer(&given->copy, fclose);
	g_free(given);
}

void store_substitute(Store *store, const char *collection, RecordSource read, void *source,
		      bool rereads)
{
	GivenBackend *given = g_new(GivenBackend, 1);

	*given = (GivenBackend){
		{ .get = get,
		  .scan = scan,
		  .count = count,
		  .change_mark = change_mark,
		  .free = given_free },
		store->backend,
		collection,
		read,
		source,
		.rereads = rereads,
	};
	store->backend = &given->backend;
}
