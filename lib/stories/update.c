/*
 * Finds the days whose articles have changed, and assigns them and the days that depend on them.
 *
 * The checkpoint holds a position in the articles' writes, and each day's count and digest. A day
 * depends on the window of days before it. After a changed day, the later ones are therefore
 * assigned again from their summaries, until a whole window has come out as it was.
 *
 * Before anything else is written, the checkpoint lists the days that are to be read, and it moves
 * on only when all is done. A run that finds such a list trusts nothing from its first day on.
 */
#include "gaoku/reindex/backlog.h"
#include "gaoku/store/counts.h"
#include "gaoku/store/wordlib.h"
#include "gaoku/store/written_since.h"
#include "publisher.h"

#define CHECKPOINT "stories"

/* The stories are stored whenever this number of articles has been assigned. */
enum { MAX_UNPUBLISHED_ARTICLES = 50000 };

typedef struct {
	Day day;
	size_t count;
	uint32_t digest;
	bool must_read;
} DayState;

typedef struct {
	Store *store;
	Analyzer *analyzer;
	Record *checkpoint;
	GHashTable *by_day;  /* Each DayState under its day. */
	GPtrArray *days;     /* The same states in order, once all are known. */
	bool is_distrustful; /* If true, no day after one that must be read is left as it is. */
	StoryUpdateCounts *counts;
} Update;

static void update_clear(Update *update)
{
	g_clear_pointer(&update->analyzer, analyzer_free);
	record_unref(update->checkpoint);
	g_hash_table_unref(update->by_day);
	g_ptr_array_unref(update->days);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Update, update_clear)

static DayState *state_of(Update *update, Day day)
{
	DayState *state = g_hash_table_lookup(update->by_day, GINT_TO_POINTER(day));

	if (!state) {
		state = g_new0(DayState, 1);
		state->day = day;
		g_hash_table_insert(update->by_day, GINT_TO_POINTER(day), state);
		g_ptr_array_add(update->days, state);
	}
	return state;
}

static DayState *state_at(const Update *update, size_t index)
{
	return update->days->pdata[index];
}

static void read_checkpoint(Update *update, bool reads_all)
{
	enum { DAY, COUNT, DIGEST, MUST_READ, PARTS };

	for (JsonIter it = json_iter(record_get(update->checkpoint, "days")); json_next(&it);) {
		Json parts[PARTS];

		tuple_read(it.value, parts, PARTS);

		DayState *state = state_of(update, (Day)json_int(parts[DAY], 0));

		state->count = json_int(parts[COUNT], 0);
		state->digest = (uint32_t)json_int(parts[DIGEST], 0);
		state->must_read = reads_all || json_int(parts[MUST_READ], 0);
		update->is_distrustful |= state->must_read;
	}
}

static bool write_checkpoint(Update *update, GError **error)
{
	g_autoptr(GPtrArray) records = record_array_new();
	GString *days = g_string_new("[");

	for (size_t i = 0; i < update->days->len; i++) {
		const DayState *state = state_at(update, i);

		if (state->count || state->must_read)
			g_string_append_printf(json_next_item(days), "[%d,%zu,%u,%d]", state->day,
					       state->count, state->digest, state->must_read);
	}
	record_set_text(update->checkpoint, "id", CHECKPOINT);
	record_take_bytes(update->checkpoint, "days", g_string_append_c(days, ']'));
	g_ptr_array_add(records, record_ref(update->checkpoint));
	return store_edit_one(update->store, CHECKPOINTS, CHECKPOINT, edit_replace, records, error);
}

static bool note_written(Record *article, void *update, G_GNUC_UNUSED GError **error)
{
	Time time = record_time(article, "publishTime");

	if (time != TIME_NONE)
		state_of(update, day_of(time))->must_read = true;
	return true;
}

/* Marks the days whose number of articles has changed, as when one was purged or given another
 * date. */
static bool compare_counts(Update *update, GError **error)
{
	g_autoptr(Query) all = summarised_articles(TIME_NONE, TIME_END);
	g_auto(Counts) counts = { .by = { { .period = PERIOD_DAY } }, .dimensions = 1 };
	g_autoptr(GHashTable) found = g_hash_table_new(NULL, NULL);

	if (!store_count_by(update->store, ARTICLES, all, &counts, error))
		return false;
	if (counts.groups)
		EACH_ENTRY(key, group, counts.groups)
			g_hash_table_insert(
				found, state_of(update, day_of(g_ascii_strtoll(key, NULL, 10))),
				GSIZE_TO_POINTER(((const CountGroup *)group)->count));
	EACH_ENTRY(day, value, update->by_day) {
		DayState *state = value;

		state->must_read |=
			state->count != GPOINTER_TO_SIZE(g_hash_table_lookup(found, state));
	}
	return true;
}

/* Returns the position of the first day in the window that precedes a day. */
static size_t window_start(const Update *update, size_t index)
{
	Day day = state_at(update, index)->day;
	size_t articles = 0;

	for (; index; index--) {
		const DayState *earlier = state_at(update, index - 1);
		Day age = day - earlier->day;

		articles += earlier->count;
		if (age > MAX_WINDOW_DAYS ||
		    (age > MIN_WINDOW_DAYS && articles > MAX_WINDOW_ARTICLES))
			break;
	}
	return index;
}

static DaySummary *stored_summary(const Update *update, Day day, GError **error)
{
	g_autoptr(Record) record = NULL;

	if (!store_get_one(update->store, STORY_DAYS, day_id(day).text, &record, error))
		return NULL;
	return day_summary_from_record(day, record);
}

static bool replace_summary(Record **stored, G_GNUC_UNUSED size_t index, void *data,
			    G_GNUC_UNUSED GError **error)
{
	const DaySummary *summary = data;

	record_unref(*stored);
	*stored = summary->articles->len ? day_summary_to_record(summary) : NULL;
	return true;
}

static bool store_summary(const Update *update, DaySummary *summary, bool *changed, GError **error)
{
	TimeText id = day_id(summary->day);
	Change change = CHANGE_NONE;
	Edits edits = {
		STORY_DAYS,	    (const char *[]){ id.text }, 1, replace_summary, summary,
		.changes = &change, .skips_refresh = true
	};

	if (!store_edit(update->store, &edits, error))
		return false;
	*changed = change != CHANGE_NONE;
	return true;
}

/* A Replay assigns a run of consecutive days. */
typedef struct {
	Publisher *publisher;
	Tracker *tracker;
	size_t last_changed; /* The position of the last day that did not come out as it was. */
	size_t unpublished;  /* The number of articles that were assigned since the last flush. */
} Replay;

static void replay_clear(Replay *replay)
{
	g_clear_pointer(&replay->tracker, tracker_free);
	g_clear_pointer(&replay->publisher, publisher_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Replay, replay_clear)

static bool replay_begin(const Update *update, Replay *replay, size_t index, GError **error)
{
	replay->publisher =
		publisher_new(update->store, update->analyzer, state_at(update, index)->day);
	replay->tracker = tracker_new(publisher_add_member, replay->publisher);
	for (size_t i = window_start(update, index); i < index; i++) {
		DaySummary *summary = stored_summary(update, state_at(update, i)->day, error);

		if (!summary)
			return false;
		tracker_recall(replay->tracker, summary);
	}
	return true;
}

/* Reads a day's articles, and sets *changed unless their terms are as they were. */
static DaySummary *read_day(const Update *update, DayState *state, bool *changed, GError **error)
{
	DaySummary *summary =
		day_summary_of_articles(update->store, update->analyzer, state->day, error);

	if (!summary)
		return NULL;

	uint32_t digest = day_summary_digest(summary);

	*changed = update->is_distrustful || digest != state->digest;
	*state = (DayState){ state->day, summary->articles->len, .digest = digest };
	update->counts->articles += state->count;
	return summary;
}

static bool update_day(const Update *update, Replay *replay, size_t index, GError **error)
{
	DayState *state = state_at(update, index);
	g_autoptr(DaySummary) summary = NULL;
	bool has_new_terms = false, has_new_result;

	if (state->must_read && !(summary = read_day(update, state, &has_new_terms, error)))
		return false;
	if (!replay->tracker && !has_new_terms)
		return true;
	if (!replay->tracker && !replay_begin(update, replay, index, error))
		return false;
	if (!summary && !(summary = stored_summary(update, state->day, error)))
		return false;
	if (has_new_terms)
		publisher_note_changed(replay->publisher, state->day);

	DaySummary *assigned = g_steal_pointer(&summary);

	tracker_forget(replay->tracker, state_at(update, window_start(update, index))->day);
	tracker_assign(replay->tracker, assigned);
	if (!store_summary(update, assigned, &has_new_result, error))
		return false;
	if (has_new_terms || has_new_result || update->is_distrustful)
		replay->last_changed = index;
	update->counts->days++;
	replay->unpublished += state->count;

	bool is_settled =
		index + 1 == update->days->len ||
		(!update->is_distrustful && window_start(update, index + 1) > replay->last_changed);

	if (!is_settled && replay->unpublished < MAX_UNPUBLISHED_ARTICLES)
		return true;
	if (!publisher_flush(replay->publisher, state->day, &update->counts->stories, error))
		return false;
	replay->unpublished = 0;
	if (is_settled)
		replay_clear(replay);
	return true;
}

static int compare_days(const void *left, const void *right)
{
	return (*(const DayState *const *)left)->day - (*(const DayState *const *)right)->day;
}

bool stories_update(Store *store, bool full, StoryUpdateCounts *counts, GError **error)
{
	g_auto(Update) update = { store, wordlib_analyzer(store, error),
				  .by_day = g_hash_table_new(NULL, NULL),
				  .days = g_ptr_array_new_with_free_func(g_free),
				  .counts = counts };
	g_autofree char *position = update.analyzer ? store_position(store, ARTICLES, error) : NULL;

	if (!position || !store_get_one(store, CHECKPOINTS, CHECKPOINT, &update.checkpoint, error))
		return false;
	if (!update.checkpoint && !*position)
		return true;

	g_autofree char *environment = backlog_environment(update.analyzer);
	bool reads_all = full || !record_is(update.checkpoint, "environment", environment);

	update.checkpoint = update.checkpoint ?: record_new();
	read_checkpoint(&update, reads_all);
	if (!update.is_distrustful && record_is(update.checkpoint, "position", position))
		return true;
	if (!reads_all && !store_each_written(store, &(Selection){ .collection = ARTICLES },
					      record_text(update.checkpoint, "position"),
					      note_written, &update, error))
		return false;
	if (!compare_counts(&update, error))
		return false;
	g_ptr_array_sort(update.days, compare_days);
	record_set_text(update.checkpoint, "environment", environment);
	record_set_text(update.checkpoint, "position", position);
	if (!write_checkpoint(&update, error))
		return false;

	g_auto(Replay) replay = { 0 };

	for (size_t i = 0; i < update.days->len; i++)
		if (!update_day(&update, &replay, i, error))
			return false;
	return write_checkpoint(&update, error);
}
