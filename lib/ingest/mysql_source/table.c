/* Connects to a source, lists its columns, and finds its id, cursor and deletion flag. */
#include "gaoku/ingest/deletion_flag.h"
#include "mysql_source_private.h"

#include <stdlib.h>

int64_t source_version(MysqlSource *source, const char *clock)
{
	int64_t version = MAX(g_ascii_strtoll(clock ?: "", NULL, 10), source->min_version);

	source->last_version = MAX(source->last_version, version);
	return version;
}

GTimeZone *source_column_zone(const MysqlSource *source, const SourceColumn *column)
{
	return column->kind == CELL_TIMESTAMP ? source->session_zone : source->settings.zone;
}

/*
 * Starts a read-only session at the current UTC offset of the source's zone. TIMESTAMP values are
 * then exact whichever zones the server knows, and NOW() and FROM_UNIXTIME() in a query agree with
 * the source's DATETIME values.
 */
static bool open_session(MysqlSource *source, GError **error)
{
	g_autofree char *clock = NULL;

	if (!database_value(source->database, "SELECT " SERVER_CLOCK, &clock, error))
		return false;
	source_version(source, clock);
	source->began = g_ascii_strtoll(clock ?: "", NULL, 10) / 1000;

	GTimeZone *zone = source->settings.zone;
	int interval =
		g_time_zone_find_interval(zone, G_TIME_TYPE_UNIVERSAL, source->began / TIME_SECOND);
	/* MariaDB accepts only offsets from -12:00 to +13:00. */
	int minutes = CLAMP(g_time_zone_get_offset(zone, interval) / 60, -12 * 60, 13 * 60);
	g_autofree char *sql =
		g_strdup_printf("SET time_zone = '%c%02d:%02d'", minutes < 0 ? '-' : '+',
				abs(minutes) / 60, abs(minutes) % 60);

	source->session_zone = g_time_zone_new_offset(60 * minutes);
	return database_execute(source->database, sql, error) &&
	       database_execute(source->database, "SET autocommit = 1, sql_select_limit = ~0",
				error) &&
	       database_execute(source->database, "SET SESSION TRANSACTION READ ONLY", error);
}

static bool read_columns(MysqlSource *source, GError **error)
{
	g_autofree char *sql = g_strdup_printf("SELECT * FROM %s LIMIT 0", source->settings.from);
	g_autoptr(ResultSet) result = database_query(source->database, sql, error);

	if (!result)
		return fail_prefix(error,
				   "%s: ", source->settings.from[0] == '(' ? "query" : "table");
	source->width = result_width(result);
	source->columns = g_new(SourceColumn, source->width);
	for (size_t i = 0; i < source->width; i++) {
		GString *quoted = g_string_new(NULL);

		database_append_name(quoted, result_name(result, i));
		source->columns[i] = (SourceColumn){ .name = g_strdup(result_name(result, i)),
						     .quoted = g_string_free(quoted, false),
						     .kind = result_kind(result, i),
						     .index = i,
						     .is_nullable = result_is_nullable(result, i) };
	}
	return true;
}

static SourceColumn *find_column(const MysqlSource *source, const char *name)
{
	for (size_t i = 0; name && i < source->width; i++)
		if (g_ascii_strcasecmp(source->columns[i].name, name) == 0)
			return &source->columns[i];
	return NULL;
}

static SourceColumn *find_deletion_flag(const MysqlSource *source)
{
	if (!source->settings.detects_deleted)
		return find_column(source, source->settings.deleted);
	for (size_t i = 0; i < source->width; i++)
		if (deletion_flag_is_named(source->columns[i].name))
			return &source->columns[i];
	return NULL;
}

static bool check_found(const SourceColumn *column, const char *key, const char *name,
			char *const *names, GError **error)
{
	g_autofree char *list = g_strjoinv(", ", (char **)names);

	return column || !name ||
	       fail(error, EX_CONFIG, "%s: found no column \"%s\" among %s", key, name, list);
}

static bool check_roles(const MysqlSource *source, GError **error)
{
	const SourceColumn *id = source->id, *cursor = source->cursor;

	if (!id)
		return fail(error, EX_CONFIG, "set id to the column that tells the rows apart");
	if (id->kind != CELL_INTEGER && id->kind != CELL_TEXT && id->kind != CELL_BYTES &&
	    id->kind != CELL_FIXED_BYTES)
		return fail(error, EX_CONFIG,
			    "id: the column \"%s\" is neither an integer nor text", id->name);
	if (g_hash_table_size(source->settings.statuses) &&
	    !column_matcher_column(source->matcher, "status"))
		return fail(error, EX_CONFIG, "status.VALUE needs a column: set map.status");
	if (!cursor || cursor->kind == CELL_INTEGER)
		return true;
	if (cursor->kind != CELL_DATETIME && cursor->kind != CELL_TIMESTAMP) {
		error_set(error, EX_CONFIG,
			  "cursor: the column \"%s\" is neither a time nor an integer",
			  cursor->name);
		return fail_hint(error, "a query can CAST it");
	}
	return source->settings.overlap_count <= 0 ||
	       fail(error, EX_CONFIG, "overlap needs a unit, as in 15m: the cursor is a time");
}

static bool assign_roles(MysqlSource *source, GError **error)
{
	const SourceSettings *settings = &source->settings;
	g_autofree char **names = g_new0(char *, source->width + 1);

	for (size_t i = 0; i < source->width; i++)
		names[i] = source->columns[i].name;
	source->wanted = (RowSchema){ article_columns, settings->map,
				      .hint = "set map.title or map.content" };
	source->matcher = column_matcher_new(&source->wanted, NULL);
	column_matcher_choose(source->matcher, names);
	source->id = find_column(source, column_matcher_column(source->matcher, "id"));
	source->cursor = find_column(source, settings->cursor);
	source->deleted = find_deletion_flag(source);
	for (const Column *field = article_columns; field->field; field++) {
		SourceColumn *column =
			find_column(source, column_matcher_column(source->matcher, field->field));

		if (column && field->key)
			column->is_article_text = true;
	}
	if (!column_matcher_check_map(source->matcher, error))
		return fail_prefix(error, "map: ");
	if (!column_matcher_check_key(source->matcher, error))
		return false;
	return check_found(source->cursor, "cursor", settings->cursor, names, error) &&
	       check_found(source->deleted, "deleted", settings->deleted, names, error);
}

bool source_connect(MysqlSource *source, GError **error)
{
	source->database = database_open(&source->settings.address, error);
	if (!source->database || !open_session(source, error) || !read_columns(source, error))
		return false;
	if (!assign_roles(source, error) || !check_roles(source, error))
		return fail_as(error, EX_CONFIG);
	return true;
}

void source_disconnect(MysqlSource *source)
{
	for (size_t i = 0; i < source->width; i++) {
		g_free(source->columns[i].name);
		g_free(source->columns[i].quoted);
	}
	g_free(source->columns);
	g_clear_pointer(&source->matcher, column_matcher_free);
	g_clear_pointer(&source->session_zone, g_time_zone_unref);
	g_clear_pointer(&source->database, database_close);
}

bool source_has_row(MysqlSource *source, const char *condition, bool *found, GError **error)
{
	g_autofree char *sql = g_strdup_printf("SELECT 1 FROM %s WHERE %s LIMIT 1",
					       source->settings.from, condition);
	g_autofree char *one = NULL;
	bool ok = database_value(source->database, sql, &one, error);

	*found = one;
	return ok;
}
