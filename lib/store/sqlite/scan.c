/*
 * This file selects and counts SQLite records. The hits' row numbers are sorted into a temporary
 * table, and their records are then fetched a page at a time, each page in its own short
 * transaction.
 */
#include "../index/inverted_index.h"
#include "../sql_orders.h"

enum { MAX_PAGE_RECORDS = 256, MAX_PAGE_BYTES = 4 << 20 };

typedef struct {
	Sqlite *s;
	const Selection *selection;
	Counts *counts; /* If this is set, the hits that can be counted are not selected. */
	/* The number in the name of the temporary table of the hits, or 0 while there is none. */
	unsigned table;
	sqlite3_stmt *add_hit;
	bool has_uncertain_hits;
	int64_t revision, place;
	size_t passed;
	GPtrArray *page;
	bool needs_test[MAX_PAGE_RECORDS];
} Scan;

/*
 * Creates the table of the hits, in order. `from` is SQL that gives each hit's row, time, id, score
 * and whether it is certain to match.
 */
static bool sort_hits(Scan *scan, const char *from, const WhereClause *clause, GError **error)
{
	const Selection *selection = scan->selection;
	bool is_limited = selection->limit && !scan->has_uncertain_hits;
	Sqlite *s = scan->s;

	scan->table = ++s->scans;
	if (!sql_execute(
		    s, error,
		    "CREATE TEMP TABLE hits%u (place INTEGER PRIMARY KEY, row, score, certain)",
		    scan->table))
		return false;

	g_autoptr(sqlite3_stmt) sort =
		sql_prepare(s, error,
			    "INSERT INTO hits%u SELECT NULL, row, score, "
			    "certain FROM %s ORDER BY %s LIMIT %lld",
			    scan->table, from, sql_order_terms(selection->order),
			    is_limited ? (long long)selection->limit : -1);

	if (sort && clause)
		clause_bind(clause, sort);
	return sort && sql_run(s, sort, error);
}

static bool count_with_sql(Scan *scan, const Collection *c, const WhereClause *clause,
			   GError **error)
{
	g_autoptr(sqlite3_stmt) count =
		sql_prepare(scan->s, error, "SELECT count(*) FROM \"%w.head\" WHERE %s", c->name,
			    clause->sql->str);
	bool ok;

	if (count)
		clause_bind(clause, count);
	if (sql_next(scan->s, count, &ok, error))
		scan->counts->total += sqlite3_column_int64(count, 0);
	return ok;
}

static bool find_with_sql(Scan *scan, const Collection *c, GError **error)
{
	g_auto(WhereClause) clause = clause_new(c, scan->selection->query);

	if (scan->counts && !scan->counts->dimensions && clause.is_exact)
		return count_with_sql(scan, c, &clause, error);

	g_autofree char *from = g_strdup_printf(
		"(SELECT row, time, id, 0 AS score, %d AS certain FROM \"%s.head\" WHERE %s)",
		clause.is_exact, c->name, clause.sql->str);

	scan->has_uncertain_hits = !clause.is_exact;
	return sort_hits(scan, from, &clause, error);
}

/* This HitFn adds a hit to the temporary table `found`, in which the hits wait to be sorted. */
static bool add_hit(int64_t row, double score, bool is_certain, void *data, GError **error)
{
	Scan *scan = data;

	if (!scan->add_hit) {
		if (!sql_execute(scan->s, error,
				 "CREATE TEMP TABLE IF NOT EXISTS found"
				 " (row INTEGER PRIMARY KEY, score, certain)"))
			return false;
		scan->add_hit = sql_prepare(scan->s, error, "REPLACE INTO found VALUES (?, ?, ?)");
		if (!scan->add_hit)
			return false;
	}
	scan->has_uncertain_hits |= !is_certain;
	sqlite3_bind_int64(scan->add_hit, 1, row);
	sqlite3_bind_double(scan->add_hit, 2, score);
	sqlite3_bind_int(scan->add_hit, 3, is_certain);
	return sql_run(scan->s, scan->add_hit, error);
}

static bool find_in_index(Scan *scan, const Collection *c, GError **error)
{
	InvertedIndex *index = inverted_open(scan->s, c, c->text_version);

	if (scan->counts)
		inverted_count(index, scan->selection->query, scan->counts, add_hit, scan);
	else
		inverted_select(index, scan->selection, add_hit, scan);

	bool has_hits = scan->add_hit;

	g_clear_pointer(&scan->add_hit, sqlite3_finalize);
	if (!inverted_close(index, error))
		return false;

	g_autofree char *from =
		g_strdup_printf("found CROSS JOIN \"%s.head\" USING (row)", c->name);

	return !has_hits || (sort_hits(scan, from, NULL, error) &&
			     sql_execute(scan->s, error, "DELETE FROM found"));
}

static bool find_hits(G_GNUC_UNUSED Sqlite *s, const Collection *c, void *data, GError **error)
{
	Scan *scan = data;

	scan->revision = c->revision;
	return (c->schema->texts[0] ? find_in_index : find_with_sql)(scan, c, error);
}

/*
 * Returns the name of the indexed SQL column that holds a record's field, or NULL if the field has
 * none.
 */
static const char *head_column(const Schema *schema, const char *field)
{
	static const char *const keys[MAX_KEYS] = { "key0", "key1", "key2", "key3" };

	if (!field)
		return NULL;
	int key = schema_key(schema, field);

	if (key >= 0)
		return keys[key];
	if (strcmp(field, schema->time) == 0)
		return "time";
	return strcmp(field, "id") == 0 ? "id" : NULL;
}

/* Builds a record with only the id and one field, from columns 3 and 4 of a fetched row. */
static Record *partial_record(sqlite3_stmt *row, const char *field)
{
	Record *record = record_new();

	record_set_text(record, "id", sql_text(row, 3));
	if (sqlite3_column_type(row, 4) != SQLITE_INTEGER) {
		if (sqlite3_column_bytes(row, 4))
			record_set_text(record, field, sql_text(row, 4));
	} else if (sqlite3_column_int64(row, 4) != TIME_NONE) {
		record_set_time(record, field, sqlite3_column_int64(row, 4));
	}
	return record;
}

/* Returns how many records to fetch next. Few are needed just before a limit is reached. */
static size_t page_records(const Scan *scan)
{
	size_t limit = scan->selection->limit;

	return limit ? MIN(limit + scan->passed, MAX_PAGE_RECORDS) : MAX_PAGE_RECORDS;
}

static bool fetch_page(Sqlite *s, const Collection *c, void *data, GError **error)
{
	Scan *scan = data;
	const Selection *selection = scan->selection;
	const char *field = selection->only_field, *column = head_column(c->schema, field);
	g_autoptr(sqlite3_stmt) rows =
		sql_prepare(s, error,
			    "SELECT place, revision > ?1 OR NOT certain,"
			    " CASE WHEN revision > ?1 OR NOT certain OR %d THEN"
			    " (SELECT json FROM \"%w.body\" AS body WHERE body.row = head.row) "
			    "END, id, %s, score"
			    " FROM hits%u CROSS JOIN \"%w.head\" AS head USING (row)"
			    " WHERE place > %lld ORDER BY place LIMIT %d",
			    !column, c->name, column ?: "NULL", scan->table, c->name,
			    (long long)scan->place, (int)page_records(scan));
	bool ok;

	if (rows)
		sqlite3_bind_int64(rows, 1, scan->revision);
	for (size_t size = 0; sql_next(s, rows, &ok, error) && size <= MAX_PAGE_BYTES;) {
		bool needs_test = sqlite3_column_int(rows, 1);
		Record *record = column && !needs_test ? partial_record(rows, field)
						       : sql_record(s, rows, 2, error);

		if (!record)
			return false;
		if (selection->with_scores && selection->order == ORDER_RELEVANCE)
			record_set_score(record, sqlite3_column_double(rows, 5));
		size += record_size(record);
		scan->place = sqlite3_column_int64(rows, 0);
		scan->needs_test[scan->page->len] = needs_test;
		g_ptr_array_add(scan->page, record);
	}
	scan->passed += scan->page->len;
	return ok;
}

static bool emit_pages(Scan *scan, ScanFn callback, void *data, GError **error)
{
	bool stop = false;

	do {
		g_ptr_array_set_size(scan->page, 0);
		if (!sqlite_transact(scan->s, scan->selection->collection, ACCESS_READ, fetch_page,
				     scan, error))
			return false;
		for (size_t i = 0; i < scan->page->len && !stop; i++)
			if (!callback(scan->page->pdata[i], scan->needs_test[i], &stop, data,
				      error))
				return false;
	} while (scan->page->len && !stop);
	return true;
}

/* With NULL for `counts`, this function passes every hit to the callback. */
bool sqlite_count(Backend *backend, const Selection *selection, Counts *counts, ScanFn callback,
		  void *data, GError **error)
{
	Sqlite *s = (Sqlite *)backend;
	g_autoptr(GPtrArray) page = record_array_new();
	Scan scan = { s, selection, counts, .page = page };

	if (!sqlite_transact(s, selection->collection, ACCESS_SEARCH, find_hits, &scan, error))
		return false;
	if (!scan.table)
		return true;
	return emit_pages(&scan, callback, data, error) &&
	       sql_execute(s, error, "DROP TABLE hits%u", scan.table);
}

bool sqlite_scan(Backend *backend, const Selection *selection, ScanFn callback, void *data,
		 GError **error)
{
	return sqlite_count(backend, selection, NULL, callback, data, error);
}
