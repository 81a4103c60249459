/* This file turns a Query on a collection without text into SQL. Users' text is always bound. */
#include "sqlite.h"

#include <inttypes.h>

static void append_condition(WhereClause *clause, const Collection *c, const Query *query);

/* Joins conditions as a balanced tree, since SQLite rejects a flat list of 1000 as too deep. */
static void append_list(WhereClause *clause, const Collection *c, bool any, void **queries,
			size_t count)
{
	g_string_append_c(clause->sql, '(');
	if (count == 0) {
		g_string_append_c(clause->sql, any ? '0' : '1');
	} else if (count == 1) {
		append_condition(clause, c, queries[0]);
	} else {
		append_list(clause, c, any, queries, count / 2);
		g_string_append(clause->sql, any ? " OR " : " AND ");
		append_list(clause, c, any, queries + count / 2, count - count / 2);
	}
	g_string_append_c(clause->sql, ')');
}

static void append_condition(WhereClause *clause, const Collection *c, const Query *query)
{
	if (query->kind == QUERY_EQUALS) {
		g_ptr_array_add(clause->values, g_strdup(query->value));
		g_string_append_printf(clause->sql, "key%d = ?",
				       schema_key(c->schema, query->field));
	} else if (query->kind == QUERY_TIME) {
		g_string_append_printf(clause->sql, "(time >= %" PRId64 " AND time < %" PRId64 ")",
				       query->since, query->until);
	} else {
		g_string_append(clause->sql, query->kind == QUERY_NOT ? "NOT " : "");
		append_list(clause, c, query->kind == QUERY_SOME_OF, query->children->pdata,
			    query->children->len);
	}
}

WhereClause clause_new(const Collection *c, const Query *query)
{
	WhereClause clause = { g_string_new(NULL), g_ptr_array_new_with_free_func(g_free), true };
	g_autoptr(Query) wide = query_widen(query, c->schema, &clause.is_exact);

	append_condition(&clause, c, wide);
	return clause;
}

void clause_clear(WhereClause *clause)
{
	g_string_free(clause->sql, true);
	g_ptr_array_unref(clause->values);
}

void clause_bind(const WhereClause *clause, sqlite3_stmt *statement)
{
	for (size_t i = 0; i < clause->values->len; i++)
		sqlite3_bind_text(statement, i + 1, clause->values->pdata[i], -1, SQLITE_STATIC);
}
