/* Reads and checks the settings that every kind of source has. */
#include "gaoku/ingest/source_section.h"
#include "gaoku/core/config.h"
#include "gaoku/ingest/clean.h"

GStrv source_section_map(const char *section, char *const *more, GError **error)
{
	g_auto(GStrv) fields = config_keys(section, "map.");
	g_autoptr(GPtrArray) items = g_ptr_array_new();
	const char *id = config_text_in(section, "id");

	if (id)
		g_ptr_array_add(items, g_strconcat("id=", id, NULL));
	for (char **field = fields; *field; field++) {
		g_autofree char *key = g_strconcat("map.", *field, NULL);

		g_ptr_array_add(items,
				g_strconcat(*field, "=", config_text_in(section, key), NULL));
	}
	for (; more && *more; more++)
		g_ptr_array_add(items, g_strdup(*more));
	g_ptr_array_add(items, NULL);

	g_auto(GStrv) map = (GStrv)g_ptr_array_steal(items, NULL);
	RowSchema rows = { article_columns, .map = map };
	g_autoptr(ColumnMatcher) matcher = column_matcher_new(&rows, error);

	return matcher ? g_steal_pointer(&map) : fail_prefix_null(error, "map: ");
}

GTimeZone *source_section_zone(const char *section, GError **error)
{
	const char *name = config_text_in(section, "tz");

	if (!name)
		return g_time_zone_ref(time_zone());
	return time_zone_find(name, error) ?: fail_prefix_null(error, "tz: ");
}

/* Spaces are refused, or a trailing comment would become part of every id. */
const char *source_section_prefix(const char *section, GError **error)
{
	const char *prefix = config_text_in(section, "id-prefix") ?: "";

	if (strpbrk(prefix, " \t"))
		return fail_null(error, EX_CONFIG, "id-prefix must have no space, but is \"%s\"",
				 prefix);
	return prefix;
}
