/*
 * Writes a flow's output to a collection. Records are only ever created, so writing a batch again
 * changes nothing. Several records may share an id, even across batches, so each record first
 * claims its id in FLOW_PARTS, and a record that loses the claim gets a new id.
 */
#include "../runs/runs_private.h"
#include "gaoku/store/bulk_edit.h"
#include "ports_private.h"

enum { ERASE_BATCH_RECORDS = 256 };

static bool set_owner(Record **record, G_GNUC_UNUSED size_t index, void *run,
		      G_GNUC_UNUSED GError **error)
{
	*record = *record ?: record_new();
	record_set_text(*record, "run", run);
	return true;
}

bool collection_claim(Store *store, const char *name, const char *run, GError **error)
{
	g_autofree char *id = g_strconcat("output/", name, NULL);
	size_t count;

	if (!store_check_name(name, error))
		return fail_as(error, EX_CONFIG);
	if (store_is_own(name))
		return fail(error, EX_CANTCREAT, "the collection \"%s\" is one of gaoku's own",
			    name);
	if (!store_refresh(store, name, error) || !store_count(store, name, NULL, &count, error))
		return false;
	if (count) {
		error_set(error, EX_CANTCREAT, "the collection \"%s\" is not empty", name);
		return fail_hint(error, "name a new one, or resume the run that wrote to it");
	}
	return !run || part_edit(store, id, set_owner, (void *)run, error);
}

bool collection_check_owner(Store *store, const char *name, const char *run, GError **error)
{
	g_autofree char *id = g_strconcat("output/", name, NULL);
	g_autoptr(Record) owner = NULL;

	return store_get_one(store, FLOW_PARTS, id, &owner, error) &&
	       (record_is(owner, "run", run) ||
		fail(error, EX_CANTCREAT, "a later run has taken the collection \"%s\"", name));
}

typedef struct {
	const char *run;
	size_t number;
	const GPtrArray *records;
	bool *owns_id;
} BatchWrite;

static char *position_of(const BatchWrite *batch, size_t index)
{
	return g_strdup_printf("%zu.%zu", batch->number, index + 1);
}

static bool claim_id(Record **claim, size_t index, void *data, G_GNUC_UNUSED GError **error)
{
	const BatchWrite *batch = data;
	g_autofree char *place = position_of(batch, index);

	if (!*claim) {
		*claim = record_new();
		record_set_text(*claim, "run", batch->run);
		record_set_text(*claim, "place", place);
	}
	batch->owns_id[index] = record_is(*claim, "place", place);
	return true;
}

static bool create(Record **record, size_t index, void *data, G_GNUC_UNUSED GError **error)
{
	*record = *record ?: record_copy(((const BatchWrite *)data)->records->pdata[index]);
	return true;
}

static char *claim_name(const char *run, const char *id)
{
	g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_MD5, id, -1);

	return g_strconcat(run, "/id/", sum, NULL);
}

/*
 * Gives a record an id made from its run and position, which is unique and which an operator cannot
 * predict. The old id moves to "originalId".
 */
static void give_new_id(const BatchWrite *batch, size_t index)
{
	Record *record = batch->records->pdata[index];
	g_autofree char *place = position_of(batch, index);
	g_autofree char *suffix = g_strconcat(batch->run, ".", place, NULL);
	const char *id = store_require_id(record, NULL);
	bool keeps_id = id && strlen(id) + strlen(suffix) < MAX_ID_BYTES;
	char *new = keeps_id ? g_strconcat(id, "~", suffix, NULL) : g_strdup(suffix);

	if (json_is_set(record_get(record, "id")) && !record_get(record, "originalId").size)
		record_rename(record, "id", "originalId");
	record_take_text(record, "id", new);
}

bool collection_write(Store *store, const char *name, const char *run, size_t number,
		      const GPtrArray *records, GError **error)
{
	g_autofree bool *owns_id = g_new0(bool, records->len);
	BatchWrite batch = { run, number, records, owns_id };
	g_autoptr(GPtrArray) claims = g_ptr_array_new_with_free_func(g_free);

	for (size_t i = 0; i < records->len; i++)
		g_ptr_array_add(claims,
				claim_name(run, store_require_id(records->pdata[i], NULL) ?: ""));
	if (!store_edit(store,
			&(Edits){ FLOW_PARTS, (const char **)claims->pdata, claims->len, claim_id,
				  &batch, .skips_refresh = true },
			error))
		return false;
	for (size_t i = 0; i < records->len; i++)
		if (!owns_id[i] || !store_require_id(records->pdata[i], NULL))
			give_new_id(&batch, i);

	g_autofree const char **ids = record_ids(records);

	return store_edit(
		store, &(Edits){ name, ids, records->len, create, &batch, .skips_refresh = true },
		error);
}

/*
 * Erases output records and their id claims. The claims go first, because a claim can only be found
 * through its record.
 */
static bool erase(Store *store, const char *name, const char *run, const GPtrArray *records,
		  GError **error)
{
	g_autoptr(GPtrArray) claims = record_array_new();

	for (size_t i = 0; i < records->len; i++) {
		Record *claim = record_new();

		record_take_text(claim, "id",
				 claim_name(run, record_text(records->pdata[i], "id")));
		g_ptr_array_add(claims, claim);
	}
	return store_erase(store, FLOW_PARTS, claims, NULL, error) &&
	       store_erase(store, name, records, NULL, error);
}

bool collection_empty(Store *store, const char *name, const char *run, GError **error)
{
	const Selection some = { name, NULL, ORDER_ANY, ERASE_BATCH_RECORDS, .only_field = "id" };

	while (store_refresh(store, name, error)) {
		g_autoptr(GPtrArray) records = store_select(store, &some, error);

		if (!records || !records->len)
			return records;
		if (!erase(store, name, run, records, error))
			return false;
	}
	return false;
}
