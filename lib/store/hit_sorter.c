/*
 * This file sorts hits with SQLite, which spills to TMPDIR. Each hit is kept with its frequency of
 * each text, because its score is known only once all records have been counted.
 */
#include "hit_sorter.h"
#include "gaoku/store/ranking.h"
#include "sql_orders.h"

#include <sqlite3.h>

struct HitSorter {
	const Selection *selection;
	const Schema *schema;
	sqlite3 *database;
	sqlite3_stmt *add, *list, *read;
	/* The rest is for ORDER_RELEVANCE. In other orders there are no texts. */
	GPtrArray *texts;
	Query *filters;
	uint32_t *frequencies;
	uint64_t *records_with_text;
	float *weights; /* The weight of each text, which is set once all records are counted. */
	uint64_t records, characters;
};

static bool fail_sqlite(const HitSorter *sorter, GError **error)
{
	return fail(error, EX_IOERR, "could not sort the hits in a temporary file: %s",
		    sqlite3_errmsg(sorter->database));
}

/* This is the SQL function score(length, frequencies). */
static void score(sqlite3_context *context, G_GNUC_UNUSED int count, sqlite3_value **arguments)
{
	const HitSorter *sorter = sqlite3_user_data(context);
	const char *frequencies = sqlite3_value_blob(arguments[1]);
	float norm = bm25_norm(sqlite3_value_int64(arguments[0]),
			       (float)sorter->records / MAX(sorter->characters, 1));
	float sum = 0;

	for (size_t i = 0; frequencies && i < sorter->texts->len; i++) {
		uint32_t frequency;

		memcpy(&frequency, frequencies + i * sizeof(frequency), sizeof(frequency));
		if (frequency)
			sum += sorter->weights[i] * frequency / (frequency + norm);
	}
	sqlite3_result_double(context, sum);
}

static bool open_database(HitSorter *sorter, GError **error)
{
	static const char set_up[] = "PRAGMA journal_mode = OFF; BEGIN;"
				     "CREATE TABLE hits (id, time, length, frequencies, record)";
	size_t limit = sorter->selection->limit;
	/* Only the keys are sorted, and each record is then read by its row. */
	g_autofree char *list = g_strdup_printf(
		"SELECT rowid, score(length, frequencies) AS score FROM hits ORDER BY %s, rowid"
		" LIMIT %zd",
		sql_order_terms(sorter->selection->order), limit ? (ssize_t)limit : -1);

	if (sqlite3_open("", &sorter->database) ||
	    sqlite3_exec(sorter->database, set_up, NULL, NULL, NULL) ||
	    sqlite3_create_function(sorter->database, "score", 2, SQLITE_UTF8, sorter, score, NULL,
				    NULL) ||
	    sqlite3_prepare_v2(sorter->database, "INSERT INTO hits VALUES (?, ?, ?, ?, ?)", -1,
			       &sorter->add, NULL) ||
	    sqlite3_prepare_v2(sorter->database, list, -1, &sorter->list, NULL) ||
	    sqlite3_prepare_v2(sorter->database, "SELECT record FROM hits WHERE rowid = ?", -1,
			       &sorter->read, NULL))
		return fail_sqlite(sorter, error);
	return true;
}

HitSorter *hit_sorter_new(const Selection *selection, GError **error)
{
	g_autoptr(HitSorter) sorter = g_new0(HitSorter, 1);

	sorter->selection = selection;
	sorter->schema = schema_of(selection->collection);
	sorter->texts = selection->order == ORDER_RELEVANCE ? ranking_texts(selection->query)
							    : g_ptr_array_new();
	sorter->filters = ranking_filters(selection->query);
	sorter->frequencies = g_new0(uint32_t, sorter->texts->len);
	sorter->records_with_text = g_new0(uint64_t, sorter->texts->len);
	sorter->weights = g_new0(float, sorter->texts->len);
	return open_database(sorter, error) ? g_steal_pointer(&sorter) : NULL;
}

void hit_sorter_free(HitSorter *sorter)
{
	sqlite3_finalize(sorter->add);
	sqlite3_finalize(sorter->list);
	sqlite3_finalize(sorter->read);
	sqlite3_close(sorter->database);
	g_ptr_array_unref(sorter->texts);
	query_free(sorter->filters);
	g_free(sorter->frequencies);
	g_free(sorter->records_with_text);
	g_free(sorter->weights);
	g_free(sorter);
}

/* Adds a record to the statistics, sets the frequencies of its texts, and returns its length. */
static size_t count_texts(HitSorter *sorter, const Record *record)
{
	if (!sorter->texts->len || !query_matches(sorter->filters, sorter->schema, record))
		return 0;

	size_t length =
		ranking_count_texts(sorter->texts, sorter->schema, record, sorter->frequencies);

	sorter->records++;
	sorter->characters += length;
	for (size_t i = 0; i < sorter->texts->len; i++)
		sorter->records_with_text[i] += sorter->frequencies[i] > 0;
	return length;
}

bool hit_sorter_add(HitSorter *sorter, const Record *record, GError **error)
{
	size_t length = count_texts(sorter, record);

	if (!query_matches(sorter->selection->query, sorter->schema, record))
		return true;

	g_autoptr(GString) json = record_json(record);

	sqlite3_reset(sorter->add);
	sqlite3_bind_text(sorter->add, 1, record_text_or_empty(record, "id"), -1, SQLITE_STATIC);
	sqlite3_bind_int64(sorter->add, 2, record_time(record, sorter->schema->time));
	sqlite3_bind_int64(sorter->add, 3, length);
	sqlite3_bind_blob64(sorter->add, 4, sorter->frequencies,
			    sorter->texts->len * sizeof(uint32_t), SQLITE_STATIC);
	sqlite3_bind_blob64(sorter->add, 5, json->str, json->len, SQLITE_STATIC);
	return sqlite3_step(sorter->add) == SQLITE_DONE || fail_sqlite(sorter, error);
}

/* Returns the record at which the sorted list stands. */
static Record *read_hit(HitSorter *sorter, GError **error)
{
	sqlite3_reset(sorter->read);
	sqlite3_bind_int64(sorter->read, 1, sqlite3_column_int64(sorter->list, 0));
	if (sqlite3_step(sorter->read) != SQLITE_ROW) {
		fail_sqlite(sorter, error);
		return NULL;
	}

	const char *bytes = sqlite3_column_blob(sorter->read, 0);
	Record *record =
		record_from_json((Json){ bytes, sqlite3_column_bytes(sorter->read, 0) }, error);

	if (record && sorter->selection->with_scores && sorter->selection->order == ORDER_RELEVANCE)
		record_set_score(record, sqlite3_column_double(sorter->list, 1));
	return record;
}

bool hit_sorter_each(HitSorter *sorter, ScanFn callback, void *data, GError **error)
{
	for (size_t i = 0; i < sorter->texts->len; i++)
		sorter->weights[i] = bm25_weight(sorter->texts->pdata[i], sorter->records,
						 sorter->records_with_text[i]);
	for (bool stop = false; !stop;) {
		int status = sqlite3_step(sorter->list);

		if (status != SQLITE_ROW)
			return status == SQLITE_DONE || fail_sqlite(sorter, error);

		g_autoptr(Record) record = read_hit(sorter, error);

		if (!record || !callback(record, false, &stop, data, error))
			return false;
	}
	return true;
}
