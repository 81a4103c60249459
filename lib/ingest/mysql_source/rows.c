/* Converts a MySQL row to a record like those in files, and then cleans it in the same way. */
#include "gaoku/core/config.h"
#include "gaoku/core/text.h"
#include "gaoku/ingest/deletion_flag.h"
#include "mysql_source_private.h"

#include <inttypes.h>

char *source_row_key(const MysqlSource *source, Cell id)
{
	if (!id.size)
		return NULL;
	if (source->id->kind == CELL_FIXED_BYTES)
		return cell_to_hex(id);
	return text_check(id.bytes, id.size, NULL) ? g_strdup(id.bytes) : NULL;
}

char *source_article_id(const MysqlSource *source, const char *key)
{
	g_autofree char *trimmed = text_trimmed(key ?: "");

	return *trimmed ? g_strconcat(source->settings.prefix, trimmed, NULL) : NULL;
}

/* Sets a time field. An invalid date is kept as text, so that article_clean() rejects it. */
static void set_time(const MysqlSource *source, Record *row, const SourceColumn *column,
		     const char *text)
{
	Time time;

	if (time_text_is_undated(text))
		record_set(row, column->name, JSON("null"));
	else if (time_parse_in(text, source_column_zone(source, column), DATE_ORDER_UNKNOWN, &time,
			       NULL, NULL))
		record_set_time(row, column->name, time);
	else
		record_set_text(row, column->name, text);
}

static void set_cell(const MysqlSource *source, SourceRow *row, const SourceColumn *column,
		     Cell cell)
{
	CellKind kind = column->kind;

	if (cell.bytes && (kind == CELL_DATETIME || kind == CELL_TIMESTAMP)) {
		set_time(source, row->record, column, cell.bytes);
	} else if (cell.bytes && kind == CELL_TEXT && memchr(cell.bytes, '\0', cell.size)) {
		/* Each NUL byte in an article's text is replaced with U+FFFD. */
		record_take_text(row->record, column->name,
				 g_utf8_make_valid(cell.bytes, cell.size));
	} else if (!record_set_cell(row->record, column->name, kind, cell) &&
		   column->is_article_text && !row->problem) {
		error_set(&row->problem, EX_DATAERR,
			  "the column \"%s\" holds bytes that are not UTF-8 text\n"
			  "hint: a query can name their encoding, as in CONVERT(%s USING gbk)",
			  column->name, column->quoted);
	}
}

/*
 * Returns true if a row is marked as deleted. An unrecognised value means "deleted" if the
 * configuration names the flag column, and is an error if the column was only detected by its name.
 */
static bool says_deleted(const MysqlSource *source, const Record *row, GError **problem)
{
	const char *column = source->deleted->name;
	g_autoptr(GError) cause = NULL;
	bool is_deleted;

	if (deletion_flag_read(record_text_or_empty(row, column), &is_deleted, &cause))
		return is_deleted;
	if (!source->settings.detects_deleted)
		return true;
	if (!*problem)
		error_set(problem, EX_DATAERR,
			  "could not read the column \"%s\": %s\nhint: in gaoku.conf, set deleted "
			  "to the column that marks deleted rows, or to nothing",
			  column, cause->message);
	return false;
}

static void map_status(const MysqlSource *source, Record *article, bool is_deleted)
{
	GHashTable *statuses = source->settings.statuses;
	g_autofree char *value = g_strstrip(text_fold(record_text_or_empty(article, "status")));
	const char *status = g_hash_table_lookup(statuses, *value ? value : "null")
				     ?: g_hash_table_lookup(statuses, "*");

	if (is_deleted || status)
		record_set_text(article, "status", is_deleted ? "DELETE" : status);
	else if (source->deleted && !*value)
		record_set(article, "status", JSON("null"));
}

static Record *named_row(const MysqlSource *source, const Record *row, GError **problem)
{
	Record *article = column_matcher_rename(source->matcher, row);

	map_status(source, article, source->deleted && says_deleted(source, row, problem));
	/*
	 * Rename the row's createTime and updateTime, because the store sets those fields itself
	 * and checkpoints rely on its createTime.
	 */
	record_rename(article, "createTime", "originalCreateTime");
	record_rename(article, "updateTime", "originalUpdateTime");
	return article;
}

/*
 * Hashes a row's converted values. The raw text of a TIMESTAMP changes with daylight saving time.
 */
static char *digest(const MysqlSource *source, const Record *row)
{
	uint64_t hash = source->settings.mapping_hash;

	for (size_t i = 0; i < record_field_count(row); i++) {
		const char *name = record_name_at(row, i);
		Json value = record_value_at(row, i);

		hash = text_hash(value.bytes, value.size, text_hash(name, strlen(name), hash));
	}
	return g_strdup_printf("%016" PRIx64, hash);
}

SourceRow source_row_new(MysqlSource *source, const Cell *cells)
{
	g_autoptr(Record) plain = record_new();
	SourceRow row = { .record = plain };
	g_autofree char *key = source_row_key(source, cells[source->id->index]);
	g_autofree char *id = source_article_id(source, key);

	for (size_t i = 0; i < source->width; i++)
		set_cell(source, &row, &source->columns[i], cells[i]);
	row.record = named_row(source, plain, &row.problem);
	record_set_text(row.record, "id", id);
	if (id) {
		g_autofree char *sum = digest(source, plain);

		article_set_source_stamp(row.record, source->request->name, key,
					 source_version(source, cells[source->width].bytes), sum);
	} else if (!row.problem) {
		error_set(&row.problem, EX_DATAERR, "the id column \"%s\" is empty or not text",
			  source->id->name);
	}
	if (!row.problem && record_size(row.record) > limits.record)
		error_set(&row.problem, EX_DATAERR,
			  "it is larger than %zu bytes\nhint: max-record raises that limit",
			  limits.record);
	return row;
}

void source_row_clear(void *data)
{
	SourceRow *row = data;

	record_unref(row->record);
	g_clear_error(&row->problem);
}

/*
 * Clears the fields whose columns are empty. An empty cell in a file leaves the stored value alone,
 * but a database row is authoritative.
 */
static void clear_emptied(Record *article, const Record *row)
{
	for (const Column *column = article_columns; column->field; column++) {
		const char *field = column->field;

		if (record_get(row, field).size && !json_is_set(record_get(article, field)))
			record_set(article, field,
				   strcmp(field, "materialAdditionalType") ? JSON("null")
									   : JSON("\"NORMAL\""));
	}
}

Record *source_row_clean(const MysqlSource *source, const SourceRow *row, GError **error)
{
	g_autoptr(Record) article = record_copy(row->record);
	const CleanOptions cleaning = {
		source->settings.zone, source->request->date_order,
		.choice_hint = "in gaoku.conf, status.VALUE says what a status "
			       "means, and map.FIELD = takes a field from no column"
	};

	if (row->problem) {
		g_propagate_error(error, g_error_copy(row->problem));
		return NULL;
	}
	if (!article_clean(article, &cleaning, error))
		return NULL;
	record_copy_field(article, row->record, "id");
	clear_emptied(article, row->record);
	return g_steal_pointer(&article);
}
