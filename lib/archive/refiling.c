/*
 * Files again the articles around each changed day, a range of days at a time.
 *
 * An article's filing depends on the events within a day of it, and on the articles within a day of
 * those events. So a change reaches two days either side, and each range is filed after a preview
 * of two more. The result for a day therefore does not depend on how the days fall into ranges.
 */
#include "gaoku/archive/refiling.h"
#include "changed_days.h"
#include "gaoku/core/config.h"
#include "gaoku/store/articles.h"

enum { REACH_DAYS = 2, MAX_RANGE_DAYS = 60, MAX_BATCH_ARTICLES = 1000, MAX_BATCH_BYTES = 4 << 20 };

typedef struct {
	FilerSettings settings;
	ChangedDays *days;
	EventNames *names;
	RecordFn take;
	void *data;
	Filer *filer;
	/* The batch of articles as they are stored, and the copies that the filer changes. */
	GPtrArray *stored, *copies;
	size_t batch_bytes, filed_count;
} Refiling;

static void refiling_clear(Refiling *refiling)
{
	g_clear_pointer(&refiling->days, changed_days_free);
	event_names_free(refiling->names);
	g_ptr_array_unref(refiling->stored);
	g_ptr_array_unref(refiling->copies);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Refiling, refiling_clear)

static bool take_if_changed(Record *article, void *data, GError **error)
{
	Refiling *refiling = data;
	const Record *stored = refiling->stored->pdata[refiling->filed_count++];
	g_autoptr(Record) next = record_copy(article);

	if (!event_names_strip(refiling->names, next, error))
		return false;
	if (record_field_equal(stored, next, "relationEvent") &&
	    record_field_equal(stored, next, "archiveReason"))
		return true;
	changed_days_expect(refiling->days, stored, next);
	return refiling->take(article, refiling->data, error);
}

static bool file_batch(Refiling *refiling, GError **error)
{
	bool ok = filer_file(refiling->filer, refiling->copies, take_if_changed, refiling, error);

	g_ptr_array_set_size(refiling->stored, 0);
	g_ptr_array_set_size(refiling->copies, 0);
	refiling->batch_bytes = refiling->filed_count = 0;
	return ok;
}

static bool add_to_batch(Record *article, void *data, GError **error)
{
	Refiling *refiling = data;

	g_ptr_array_add(refiling->stored, record_ref(article));
	g_ptr_array_add(refiling->copies, record_copy(article));
	refiling->batch_bytes += record_size(article);

	bool is_full = refiling->stored->len == MAX_BATCH_ARTICLES ||
		       refiling->batch_bytes >= MAX_BATCH_BYTES;

	return !is_full || file_batch(refiling, error);
}

static Time add_days(Time day, int count)
{
	return time_period_start(day, PERIOD_DAY, count);
}

static bool each_enabled(Store *store, Time since, Time until, RecordFn callback, void *data,
			 GError **error)
{
	g_autoptr(Query) query = query_add(query_all_of(), query_time(since, until));

	query_add(query, query_equals("status", status_names[STATUS_ENABLE]));
	return store_each(store, &(Selection){ ARTICLES, .query = query }, callback, data, error);
}

static bool file_range(Refiling *refiling, Time since, Time until, GError **error)
{
	g_autoptr(Filer) filer = refiling->filer = filer_new(&refiling->settings, error);
	Store *store = refiling->settings.store;

	return filer &&
	       each_enabled(store, add_days(since, -REACH_DAYS), add_days(until, REACH_DAYS),
			    filer_preview, filer, error) &&
	       each_enabled(store, since, until, add_to_batch, refiling, error) &&
	       file_batch(refiling, error);
}

static bool file_changed_days(Refiling *refiling, GError **error)
{
	g_autoptr(GArray) changed = changed_days_list(refiling->days);
	const Time *days = (const Time *)changed->data;
	Time until = TIME_NONE;

	for (size_t i = 0; i < changed->len;) {
		Time since = MAX(until, add_days(days[i], -REACH_DAYS));
		Time limit = add_days(since, MAX_RANGE_DAYS);

		do
			until = add_days(days[i++], REACH_DAYS + 1);
		while (i < changed->len && days[i] < MIN(limit, add_days(until, 2 * REACH_DAYS)));
		if (!file_range(refiling, since, until, error))
			return false;
	}
	return true;
}

static char *describe_model(Embedder *embedder, GError **error)
{
	if (!embedder)
		return g_strdup("");
	if (!embedder_identify(embedder, error))
		return NULL;
	return g_strjoin(" ", embedder_model(embedder), embedder_fingerprint(embedder),
			 config_text("embeddings-threshold"), NULL);
}

bool refile_changed(const FilerSettings *settings, RecordFn take, void *data, GError **error)
{
	Store *store = settings->store;
	g_autofree char *model = describe_model(settings->embedder, error);
	BacklogStep step = { "archive", settings->analyzer, .settings = model };
	g_autoptr(Backlog) backlog = model ? backlog_open(store, &step, error) : NULL;

	if (!backlog)
		return false;

	g_auto(Refiling) refiling = { *settings,
				      changed_days_find(store, backlog, error),
				      event_names_new(store),
				      take,
				      data,
				      .stored = record_array_new(),
				      .copies = record_array_new() };

	refiling.settings.has_preview = refiling.settings.omits_names = true;
	if (!refiling.days || !file_changed_days(&refiling, error))
		return false;
	changed_days_save(refiling.days, backlog_next(backlog));
	return backlog_stage(backlog, error);
}
