/*
 * Selecting and counting. The hits' row numbers are sorted into a temporary table, and their
 * records then fetched a page at a time, each page in a short transaction of its own.
 */
#include "sqlite.h"

enum { PAGE_RECORDS = 256, PAGE_SIZE = 4 << 20 };

typedef struct {
	const Selection *selection;
	unsigned table; /* the number of the temporary table; 0 until it is made */
	int64_t revision, place;
	GPtrArray *page;
	bool stale[PAGE_RECORDS];
} Scan;

static const char *order_by(Order order, bool ranked)
{
	if (order == ORDER_ANY)
		return "+head.row";
	if (order == ORDER_RELEVANCE && ranked)
		return "text.rank, time DESC, id";
	return order == ORDER_ID ? "id" : order == ORDER_OLDEST ? "time, id" : "time DESC, id";
}

static bool find_hits(Sqlite *s, const Collection *c, void *data, GError **error)
{
	Scan *scan = data;
	const Selection *selection = scan->selection;
	g_auto(Clause) clause = clause_new(c, selection->query);
	/* No index narrows a negation, and reading every head in an index's order is slow. */
	const char *unindexed = selection->query->kind == QUERY_NOT && !selection->limit ? "+" : "";

	scan->table = ++s->scans;
	scan->revision = c->revision;
	if (!sql_execute(s, error,
			 "CREATE TEMP TABLE hits%u (place INTEGER PRIMARY KEY, row INTEGER)",
			 scan->table))
		return false;

	g_autoptr(sqlite3_stmt) find = sql_prepare(
		s, error, "INSERT INTO hits%u (row) SELECT head.row %s ORDER BY %s%s LIMIT %lld",
		scan->table, clause.sql->str, unindexed, order_by(selection->order, clause.ranked),
		selection->limit ? (long long)selection->limit : -1);

	if (find)
		clause_bind(&clause, find);
	return find && sql_run(s, find, error);
}

/* The head's column that holds a field, or NULL. */
static const char *head_column(const Schema *schema, const char *field)
{
	static const char *const keys[KEYS] = { "key0", "key1", "key2", "key3" };
	int key = field ? schema_key(schema, field) : -1;

	if (key >= 0)
		return keys[key];
	return !field			      ? NULL
	       : !strcmp(field, schema->time) ? "time"
	       : !strcmp(field, "id")	      ? "id"
					      : NULL;
}

/* A record of just the id and one field, from the columns after the JSON. */
static Record *brief_record(sqlite3_stmt *row, const char *field)
{
	Record *record = record_new();

	record_set_text(record, "id", (const char *)sqlite3_column_text(row, 3));
	if (sqlite3_column_type(row, 4) != SQLITE_INTEGER) {
		if (sqlite3_column_bytes(row, 4))
			record_set_text(record, field, (const char *)sqlite3_column_text(row, 4));
	} else if (sqlite3_column_int64(row, 4) != TIME_NONE) {
		record_set_time(record, field, sqlite3_column_int64(row, 4));
	}
	return record;
}

static bool fetch_page(Sqlite *s, const Collection *c, void *data, GError **error)
{
	Scan *scan = data;
	const char *field = scan->selection->only_field, *column = head_column(c->schema, field);
	g_autoptr(sqlite3_stmt) rows = sql_prepare(
		s, error,
		"SELECT place, revision, CASE WHEN revision > %lld THEN"
		" (SELECT json FROM \"%w.body\" AS body WHERE body.row = head.row) END, id, %s"
		" FROM hits%u CROSS JOIN \"%w.head\" AS head USING (row)"
		" WHERE place > %lld ORDER BY place LIMIT %d",
		column ? (long long)scan->revision : 0, c->name, column ?: "NULL", scan->table,
		c->name, (long long)scan->place, PAGE_RECORDS);
	bool row;

	for (size_t size = 0; rows && sql_step(s, rows, &row, error);) {
		if (!row || size > PAGE_SIZE)
			return true;

		bool stale = sqlite3_column_int64(rows, 1) > scan->revision;
		Record *record = column && !stale ? brief_record(rows, field)
						  : sql_record(s, rows, 2, error);

		if (!record)
			return false;
		size += sqlite3_column_bytes(rows, 2);
		scan->place = sqlite3_column_int64(rows, 0);
		scan->stale[scan->page->len] = stale;
		g_ptr_array_add(scan->page, record);
	}
	return false;
}

static bool hand_over(Sqlite *s, Scan *scan, ScanFn take, void *data, GError **error)
{
	bool stop = false;

	do {
		g_ptr_array_set_size(scan->page, 0);
		if (!sqlite_transact(s, scan->selection->collection, ACCESS_READ, fetch_page, scan,
				     error))
			return false;
		for (size_t i = 0; i < scan->page->len && !stop; i++)
			if (!take(scan->page->pdata[i], scan->stale[i], &stop, data, error))
				return false;
	} while (scan->page->len && !stop);
	return true;
}

bool sqlite_scan(Backend *backend, const Selection *selection, ScanFn take, void *data,
		 GError **error)
{
	Sqlite *s = (Sqlite *)backend;
	g_autoptr(GPtrArray) page = record_array_new();
	Scan scan = { selection, .page = page };

	return sqlite_transact(s, selection->collection, ACCESS_READ, find_hits, &scan, error) &&
	       (!scan.table || (hand_over(s, &scan, take, data, error) &&
				sql_execute(s, error, "DROP TABLE hits%u", scan.table)));
}

typedef struct {
	const Query *query;
	size_t *count;
} Count;

static bool count_hits(Sqlite *s, const Collection *c, void *data, GError **error)
{
	const Count *wanted = data;
	g_auto(Clause) clause = clause_new(c, wanted->query);
	g_autoptr(sqlite3_stmt) count =
		sql_prepare(s, error, "SELECT count(*) %s", clause.sql->str);
	bool row;

	if (!count)
		return false;
	clause_bind(&clause, count);
	if (!sql_step(s, count, &row, error))
		return false;
	*wanted->count = sqlite3_column_int64(count, 0);
	return true;
}

bool sqlite_count(Backend *backend, const char *name, const Query *query, size_t *count,
		  GError **error)
{
	return sqlite_transact((Sqlite *)backend, name, ACCESS_READ, count_hits,
			       &(Count){ query, count }, error);
}
