/*
 * Loads, creates and commits the checkpoints that say how far a source has been read.
 *
 * A stored checkpoint is {id, source, settings, position, version, witnesses}. An uncommitted one
 * also has `follows`, the version that its read started from; `whole`, true if every row was read;
 * and `latest`, the ids of the last articles read.
 *
 * `witnesses` is a sample of the source's articles, as {id: createTime}. If none of them is still
 * stored, the store was emptied and the checkpoint is invalid. An article that was erased and
 * loaded again has a new createTime, so an interrupted reload cannot make the checkpoint valid.
 */
#include "gaoku/ingest/source_checkpoint.h"
#include "gaoku/store/job_fence.h"

enum { MAX_SAMPLE_ARTICLES = 16 };

static char *checkpoint_id(const char *source)
{
	return g_strconcat("source ", source, NULL);
}

bool source_checkpoint_load(Store *store, const char *name, Record **checkpoint, GError **error)
{
	g_autofree char *id = checkpoint_id(name);

	return store_get_one(store, CHECKPOINTS, id, checkpoint, error);
}

/*
 * Fills a checkpoint's sample of articles, which later shows whether the store was emptied, with
 * the candidates that are still stored. `candidates` is a list of ids or an earlier sample.
 */
static bool add_to_sample(Record *sample, Store *store, Json candidates, GError **error)
{
	g_autoptr(GPtrArray) ids = g_ptr_array_new_with_free_func(g_free);

	for (JsonIter it = json_iter(candidates); json_next(&it);)
		g_ptr_array_add(ids, json_text(it.object ? it.key : it.value) ?: g_strdup("null"));

	g_autoptr(GPtrArray) found =
		store_get(store, ARTICLES, (const char *const *)ids->pdata, ids->len, error);

	for (size_t i = 0; found && i < found->len; i++) {
		Json created = record_get(found->pdata[i], "createTime");
		Json known = json_member(candidates, ids->pdata[i]);

		if (record_field_count(sample) < MAX_SAMPLE_ARTICLES && created.size &&
		    (!known.size || json_equal(known, created)))
			record_set(sample, ids->pdata[i], created);
	}
	return found;
}

static bool has_sampled_article(Store *store, const Record *checkpoint, bool *has, GError **error)
{
	g_autoptr(Record) surviving = record_new();
	bool ok = add_to_sample(surviving, store, record_get(checkpoint, "witnesses"), error);

	*has = record_field_count(surviving) > 0;
	return ok;
}

bool source_checkpoint_is_valid(Store *store, const Record *checkpoint, const char *settings_hash,
				bool *is_valid, GError **error)
{
	*is_valid = false;
	if (!record_is(checkpoint, "settings", settings_hash))
		return true;
	return has_sampled_article(store, checkpoint, is_valid, error);
}

Record *source_checkpoint_new(const SourceProgress *progress, const Record *stored)
{
	Record *checkpoint = record_new();

	record_set_text(checkpoint, "source", progress->name);
	record_set_text(checkpoint, "settings", progress->settings_hash);
	record_set_text(checkpoint, "position", progress->position);
	record_set_int(checkpoint, "version", progress->version);
	record_set_int(checkpoint, "follows", json_int(record_get(stored, "version"), 0));
	record_set_bool(checkpoint, "whole", progress->is_whole);
	return checkpoint;
}

void source_checkpoint_note(GQueue *latest, const char *article_id)
{
	g_queue_push_head(latest, g_strdup(article_id));
	if (latest->length > MAX_SAMPLE_ARTICLES)
		g_free(g_queue_pop_tail(latest));
}

void source_checkpoint_set_latest(Record *checkpoint, const GQueue *latest)
{
	GString *list = g_string_new("[");

	for (const GList *id = latest->head; id; id = id->next)
		json_append_string(json_next_item(list), id->data);
	record_take_bytes(checkpoint, "latest", g_string_append_c(list, ']'));
}

/*
 * Chooses the sample of articles by which a new checkpoint will detect an emptied store. If the
 * store was emptied during a partial read, the few articles of that read are not sampled, so that
 * the checkpoint stays invalid.
 */
static bool choose_sample(Store *store, Record *next, const Record *stored, const Record *given,
			  GError **error)
{
	g_autoptr(Record) sample = record_new();
	bool is_whole = record_is(given, "whole", "true"), is_sound = is_whole;

	if (!is_whole && !has_sampled_article(store, stored, &is_sound, error))
		return false;
	if (is_sound && !add_to_sample(sample, store, record_get(given, "latest"), error))
		return false;
	if (!is_whole && !add_to_sample(sample, store, record_get(stored, "witnesses"), error))
		return false;
	record_take_bytes(next, "witnesses", record_json(sample));
	return true;
}

typedef struct {
	const Record *given;
	Record *next;
} CheckpointSwap;

static bool compare_and_swap(Record **record, G_GNUC_UNUSED size_t index, void *data,
			     GError **error)
{
	const CheckpointSwap *wanted = data;
	int64_t version = json_int(record_get(*record, "version"), 0);

	if (version == json_int(record_get(wanted->given, "version"), -1))
		return true;
	if (version != json_int(record_get(wanted->given, "follows"), -1))
		return fail(error, EX_TEMPFAIL,
			    "did not move the cursor of [source %s]: it has changed since the "
			    "reading began",
			    record_text(wanted->given, "source"));
	record_unref(*record);
	*record = record_copy(wanted->next);
	return true;
}

bool source_checkpoint_commit(Store *store, const Record *checkpoint, GError **error)
{
	static const char *const kept[] = { "source", "settings", "position", "version", NULL };

	if (!record_text(checkpoint, "source") || !record_text(checkpoint, "settings") ||
	    json_int(record_get(checkpoint, "version"), 0) <= 0)
		return fail(error, EX_DATAERR,
			    "it is not a checkpoint, as --checkpoint writes one");

	g_autofree char *id = checkpoint_id(record_text(checkpoint, "source"));
	g_autoptr(Record) stored = NULL;
	g_autoptr(Record) next = record_new();
	CheckpointSwap swap = { checkpoint, next };

	for (const char *const *field = kept; *field; field++)
		record_copy_field(next, checkpoint, *field);
	if (!store_get_one(store, CHECKPOINTS, id, &stored, error) ||
	    !choose_sample(store, next, stored, checkpoint, error))
		return false;
	return fence_check(store, error) &&
	       store_edit_one(store, CHECKPOINTS, id, compare_and_swap, &swap, error);
}
