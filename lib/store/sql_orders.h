/* The orders of hits in SQL, for the SQLite back end and for records that no index knows. */
#pragma once

#include "gaoku/store/backend.h"

/* Returns the terms of an ORDER BY clause over the columns score, time, id and row. */
static inline const char *sql_order_terms(Order order)
{
	static const char *const terms[] = {
		[ORDER_NEWEST] = "time DESC, id",
		[ORDER_OLDEST] = "time, id",
		[ORDER_ID] = "id",
		[ORDER_RELEVANCE] = "score DESC, time DESC, id",
		[ORDER_ANY] = "+row",
	};

	return terms[order];
}
