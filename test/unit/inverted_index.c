/*
 * The SQLite store's index, against a plain scan and under damage. It works in the current folder,
 * and GAOKU_TEST_SEED chooses the random changes and queries.
 */
#include "../../lib/store/index/row_set.h"
#include "gaoku/core/config.h"
#include "gaoku/store/index_versions.h"
#include "index_damage.h"

static uint32_t seed(void)
{
	return g_ascii_strtoull(g_getenv("GAOKU_TEST_SEED") ?: "1", NULL, 10);
}

static void write_some(Model *model, unsigned added, unsigned changed)
{
	g_autoptr(GError) error = NULL;

	model_write(model, added, changed, &error);
	g_assert_no_error(error);
}

static void compare(Model *model, int queries)
{
	while (queries--)
		g_assert_true(model_agrees(model));
}

/* Purges a record under an id that no later write chooses. */
static void purge_one(Model *model)
{
	g_autofree char *id = g_strdup_printf("purged-%u", g_rand_int(model->random));
	g_autoptr(GError) error = NULL;
	const char *ids[] = { id };

	g_assert_true(store_edit_one(model->store, ARTICLES, id, change_record,
				     (void *[]){ model, ids }, &error));
	write_some(model, 2, 0);
	g_hash_table_remove(model->records, id);
	if (store_purge(model->store, ARTICLES, ids, 1, &error))
		store_erase_remnants(model->store, &error);
	g_assert_no_error(error);
}

static bool note_id(const char *id, void *ids, G_GNUC_UNUSED GError **error)
{
	g_ptr_array_add(ids, g_strdup(id));
	return true;
}

/* Adds the records written since a position to a new index, while others may write. */
static void catch_up(Model *model, IndexBuild *build, char **position, bool others_write)
{
	Backend *backend = build->backend;
	char *now = backend->versions->position(backend, ARTICLES, NULL);
	g_autoptr(GPtrArray) ids = g_ptr_array_new_with_free_func(g_free);

	g_assert_true(
		backend->versions->written_since(backend, ARTICLES, *position, note_id, ids, NULL));

	g_autofree StoredRecord *found = g_new0(StoredRecord, ids->len + 1);

	g_assert_true(
		backend->get(backend, ARTICLES, (const char **)ids->pdata, ids->len, found, NULL));
	for (size_t first = 0, count; first < ids->len; first += count) {
		count = 1 + below(model, ids->len - first);
		if (others_write)
			write_some(model, 1, 5);
		g_assert_true(backend->versions->fill(build, found + first, count, NULL));
	}
	for (size_t i = 0; i < ids->len; i++)
		record_unref(found[i].record);
	g_free(*position);
	*position = now;
}

static void rebuild(Model *model)
{
	const VersionOps *versions = model->store->backend->versions;
	IndexBuild *build = versions->begin(model->store->backend, ARTICLES, NULL);
	g_autofree char *position = NULL;

	catch_up(model, build, &position, true);
	catch_up(model, build, &position, true);
	g_assert_true(versions->block(build, NULL));
	catch_up(model, build, &position, false);
	g_assert_true(versions->go_live(build, NULL, NULL));
	versions->end(build);
}

static void test_small_batches(void)
{
	Model model = model_new("small.db", seed());

	for (int round = 1; round <= 300; round++) {
		write_some(&model, below(&model, 4), below(&model, round % 40 ? 4 : 400));
		if (round % 70 == 0)
			purge_one(&model);
		if (round % 110 == 0)
			rebuild(&model);
		compare(&model, 2);
		if (round % 10 == 0)
			g_assert_true(model_is_sound(&model));
	}
	model_clear(&model);
}

static void test_several_partitions(void)
{
	Model model = model_new("large.db", seed());

	while (model.ids < PARTITION_ROWS * 9 / 8)
		write_some(&model, 1 + below(&model, 1500), below(&model, 200));
	compare(&model, 10);
	write_some(&model, 0, PARTITION_ROWS);
	purge_one(&model);
	write_some(&model, 10, 300);
	compare(&model, 10);
	g_assert_true(model_is_sound(&model));
	rebuild(&model);
	compare(&model, 5);
	g_assert_true(model_is_sound(&model));
	model_clear(&model);
}

static void test_flipped_bits(void)
{
	enum { FLIPS = 400 };
	DamagedStore subject = damaged_store_new("damaged.db");
	int noticed = 0;

	g_rand_set_seed(subject.model.random, seed());
	for (int i = 0; i < FLIPS; i++) {
		uint32_t bits = g_rand_int(subject.model.random);

		noticed += damage_is_noticed(&subject,
					     &(Flip){ i, bits, { bits >> 8, bits >> 16 } }, 1);
	}
	/* The other flips change no answer, such as those in rows that are no longer live. */
	g_assert_cmpint(noticed, >, FLIPS / 2);
	damaged_store_clear(&subject);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_assert_true(config_load(NULL) && time_configure(NULL, NULL, NULL));
	g_test_add_func("/index/small-batches", test_small_batches);
	g_test_add_func("/index/several-partitions", test_several_partitions);
	g_test_add_func("/index/flipped-bits", test_flipped_bits);
	return g_test_run();
}
