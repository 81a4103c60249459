/*
 * This file checks a SQLite store: its pages, its text indexes, and that each record's indexed
 * columns match its JSON.
 */
#include "../index/inverted_index.h"

typedef struct {
	ProblemFn report;
	void *data;
} Checker;

static bool check_pages(Sqlite *s, const Checker *checker, GError **error)
{
	g_autoptr(sqlite3_stmt) check = sql_prepare(s, error, "PRAGMA integrity_check");
	bool ok;

	while (sql_next(s, check, &ok, error)) {
		const char *finding = sql_text(check, 0);

		if (strcmp(finding, "ok") != 0)
			checker->report(NULL, NULL, finding, checker->data);
	}
	return ok;
}

/*
 * Describes how a record's JSON differs from its indexed columns, or returns NULL if they agree.
 * The row's columns are the JSON, the id, the time and the key fields.
 */
static const char *head_problem(Sqlite *s, const Schema *schema, sqlite3_stmt *row)
{
	if (sqlite3_column_type(row, 1) == SQLITE_NULL)
		return "a record has no entry in the index of ids";

	Json json;
	g_autoptr(Record) record =
		sql_json(s, row, 0, &json, NULL) ? record_parse(json.bytes, json.size, NULL) : NULL;

	if (!record)
		return "the record is missing or is not JSON";
	if (!record_is(record, "id", sql_text(row, 1)))
		return "it is indexed under another id";
	if (record_time(record, schema->time) != sqlite3_column_int64(row, 2))
		return "it is indexed under another time";
	for (int i = 0; i < MAX_KEYS && schema->keys[i].path; i++) {
		g_autofree char *value = schema_key_value(&schema->keys[i], record);

		if (g_strcmp0(value, sql_text(row, 3 + i)) != 0)
			return "a field differs from what it is indexed under";
	}
	return NULL;
}

static bool check_heads(Sqlite *s, const Collection *c, void *data, GError **error)
{
	Checker *checker = data;
	g_autoptr(sqlite3_stmt) rows =
		sql_prepare(s, error,
			    "SELECT json, id, time, key0, key1, key2, key3"
			    " FROM \"%w.head\" FULL JOIN \"%w.body\" USING (row)",
			    c->name, c->name);
	bool ok;

	while (sql_next(s, rows, &ok, error)) {
		const char *problem = head_problem(s, c->schema, rows);

		if (problem)
			checker->report(c->name, sql_text(rows, 1), problem, checker->data);
	}
	return ok;
}

static bool add_checksum(G_GNUC_UNUSED Sqlite *s, const Collection *c, const IndexedRow *rows,
			 size_t count, void *sum, G_GNUC_UNUSED GError **error)
{
	*(uint64_t *)sum += inverted_checksum_rows(c->schema, rows, count);
	return true;
}

/* Compares a collection's inverted index with the one that its records would give. */
static bool check_index(Sqlite *s, const Collection *c, void *data, GError **error)
{
	const Checker *checker = data;
	g_autofree char *bodies = g_strconcat(c->name, ".body", NULL);
	InvertedIndex *index = inverted_open(s, c, c->text_version);
	uint64_t stored = inverted_checksum(index), expected = 0;
	g_autoptr(GError) cause = NULL;

	if (!inverted_close(index, &cause) && !s->damaged)
		return fail_with(error, &cause);
	if (!cause && !sqlite_each_batch(s, c, bodies, add_checksum, &expected, error))
		return false;
	if (cause || stored != expected)
		checker->report(c->name, NULL,
				"the text index differs from the text\n"
				"hint: reindex.sh --full mends it",
				checker->data);
	return true;
}

static bool check_all(Sqlite *s, Checker *checker, GError **error)
{
	g_autoptr(GPtrArray) names = sqlite_collections(&s->backend, error);

	if (!names || !s->db)
		return names;
	if (!sqlite_require_present_format(s, error) || !check_pages(s, checker, error))
		return false;
	for (size_t i = 0; i < names->len; i++)
		if (!sqlite_transact(s, names->pdata[i], ACCESS_READ, check_heads, checker, error))
			return false;
	return sqlite_each_indexed(s, ACCESS_SEARCH, check_index, checker, error);
}

/* Checks the whole store. Damage that stops the check is reported as a finding, not an error. */
bool sqlite_check(Backend *backend, ProblemFn report, void *data, GError **error)
{
	Sqlite *s = (Sqlite *)backend;
	g_autoptr(GError) cause = NULL;

	if (check_all(s, &(Checker){ report, .data = data }, &cause))
		return true;
	if (!s->damaged)
		return fail_with(error, &cause);
	report(NULL, NULL, cause->message, data);
	return true;
}
