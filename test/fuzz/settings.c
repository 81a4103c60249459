/* gaoku.conf. */
#include "../../lib/core/config_file.h"
#include "fuzz.h"

static void check_setting(void *key, void *value, G_GNUC_UNUSED void *data)
{
	g_assert_true(g_utf8_validate(key, -1, NULL) && g_utf8_validate(value ?: "", -1, NULL));
}

static void check_section(G_GNUC_UNUSED void *heading, void *settings, void *data)
{
	g_hash_table_foreach(settings, check_setting, data);
}

static void fuzz(Sample sample)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(GHashTable) sections =
		config_file_read(saved("input.conf", sample.bytes, sample.size), &error);

	if (explained(sections, &error))
		g_hash_table_foreach(sections, check_section, NULL);
}
