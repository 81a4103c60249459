/* Reads and checks the [source NAME] section of gaoku.conf. */
#include "gaoku/core/config.h"
#include "gaoku/core/text.h"
#include "gaoku/ingest/source_section.h"
#include "mysql_source_private.h"

#include <inttypes.h>

enum { DEFAULT_BATCH_ROWS = 1000, MAX_BATCH_ROWS = 1000000 };

static bool check_exists(const char *name, GError **error)
{
	g_auto(GStrv) names = config_sections("source");
	g_autofree char *list = g_strjoinv(", ", names);
	g_autofree char *path = config_home_file("gaoku.conf");

	if (g_strv_contains((const char *const *)names, name))
		return true;
	error_set(error, EX_CONFIG, "there is no such section in %s", path);
	return *list && fail_hint(error, "the sources are %s", list);
}

/* Quotes a table name such as "news" or "cms.news", whose parts may already be in backquotes. */
static char *quote_table(const char *table)
{
	g_auto(GStrv) parts = g_strsplit(table, ".", 2);
	GString *sql = g_string_new(NULL);

	for (char **part = parts; *part; part++) {
		size_t size = strlen(*part);
		bool is_quoted = size > 2 && (*part)[0] == '`' && (*part)[size - 1] == '`';

		(*part)[size - is_quoted] = '\0';
		database_append_name(g_string_append(sql, sql->len ? "." : ""), *part + is_quoted);
	}
	return g_string_free(sql, false);
}

static bool read_from(SourceSettings *settings, GError **error)
{
	const char *table = config_text_in(settings->section, "table");
	const char *query = config_text_in(settings->section, "query");

	if (!table == !query)
		return fail(error, EX_CONFIG, "set table or query%s", table ? ", not both" : "");
	if (table && !settings->address.database && !strchr(table, '.'))
		return fail(error, EX_CONFIG, "set database, or write the table as DATABASE.%s",
			    table);
	/* The line break after the query ends any SQL comment on its last line. */
	settings->from =
		table ? quote_table(table)
		      : g_strdup_printf("(%.*s\n) AS `query`",
					(int)strlen(query) - g_str_has_suffix(query, ";"), query);
	return true;
}

static void add_to_hash(uint64_t *hash, const char *text)
{
	*hash = text_hash(text ?: "", text ? strlen(text) : 0, *hash);
}

static bool read_statuses(SourceSettings *settings, GError **error)
{
	g_auto(GStrv) values = config_keys(settings->section, "status.");

	settings->statuses = string_map_new(NULL);
	for (char **value = values; *value; value++) {
		g_autofree char *key = g_strconcat("status.", *value, NULL);
		int status;

		if (!text_choose(status_names, config_text_in(settings->section, key) ?: "",
				 &status, error))
			return fail_prefix(error, "%s: ", key);
		g_hash_table_insert(settings->statuses, text_fold(*value),
				    (char *)status_names[status]);
		add_to_hash(&settings->mapping_hash, *value);
		add_to_hash(&settings->mapping_hash, status_names[status]);
	}
	return true;
}

static bool read_overlap(SourceSettings *settings, GError **error)
{
	const char *text = config_text_in(settings->section, "overlap");

	settings->overlap_span = settings->overlap_count = -1;
	return !text ||
	       g_ascii_string_to_signed(text, 10, 0, G_MAXINT64, &settings->overlap_count, NULL) ||
	       config_span(settings->section, "overlap", &settings->overlap_span, error);
}

static bool read_deletions(SourceSettings *settings, GError **error)
{
	static const char *const policies[] = { "propagate", "never", NULL };
	g_auto(GStrv) keys = config_keys(settings->section, "");
	int policy;

	settings->deleted = config_text_in(settings->section, "deleted");
	settings->detects_deleted =
		!settings->deleted && !g_strv_contains((const char *const *)keys, "deleted");
	if (!text_choose(policies, config_text_in(settings->section, "deletions") ?: "propagate",
			 &policy, error))
		return fail_prefix(error, "deletions: ");
	settings->ignores_deletions = g_str_equal(policies[policy], "never");
	return true;
}

/*
 * Hashes the settings whose change requires a full read. The user and password are not among them.
 */
static void hash_settings(SourceSettings *settings, const SourceRequest *request)
{
	DateOrder date_order = request->date_order;
	const DatabaseAddress *address = &settings->address;
	const char *const place[] = { address->host, address->socket, address->database,
				      settings->from, settings->cursor };

	for (char **item = settings->map; *item; item++)
		add_to_hash(&settings->mapping_hash, *item);
	add_to_hash(&settings->mapping_hash, settings->deleted);
	add_to_hash(&settings->mapping_hash, settings->prefix);
	add_to_hash(&settings->mapping_hash, g_time_zone_get_identifier(settings->zone));
	add_to_hash(&settings->mapping_hash, date_order < 0 ? NULL : date_order_names[date_order]);

	uint64_t hash = settings->mapping_hash + address->port;

	for (size_t i = 0; i < G_N_ELEMENTS(place); i++)
		add_to_hash(&hash, place[i]);
	if (request->splits)
		add_to_hash(&hash, "split-digests");
	settings->settings_hash = g_strdup_printf("%016" PRIx64, hash);
}

static bool read_section(SourceSettings *settings, char *const *map, GError **error)
{
	if (!database_address_read(&settings->address, settings->section, error) ||
	    !read_from(settings, error) ||
	    !(settings->map = source_section_map(settings->section, map, error)))
		return false;
	if (!read_statuses(settings, error) ||
	    !(settings->zone = source_section_zone(settings->section, error)) ||
	    !read_overlap(settings, error))
		return false;
	settings->prefix = source_section_prefix(settings->section, error);
	return settings->prefix && read_deletions(settings, error) &&
	       config_number(settings->section, "batch", 1, MAX_BATCH_ROWS, &settings->batch,
			     error);
}

bool source_settings_read(SourceSettings *settings, const SourceRequest *request, GError **error)
{

	settings->section = g_strconcat("source ", request->name, NULL);
	settings->cursor = config_text_in(settings->section, "cursor");
	settings->batch = DEFAULT_BATCH_ROWS;
	if (!check_exists(request->name, error) || !read_section(settings, request->map, error))
		return fail_as(error, EX_CONFIG);
	hash_settings(settings, request);
	return true;
}

void source_settings_clear(SourceSettings *settings)
{
	g_free(settings->section);
	database_address_clear(&settings->address);
	g_free(settings->from);
	g_strfreev(settings->map);
	g_clear_pointer(&settings->statuses, g_hash_table_unref);
	g_clear_pointer(&settings->zone, g_time_zone_unref);
	g_free(settings->settings_hash);
}
