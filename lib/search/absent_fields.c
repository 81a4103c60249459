/* Finds out whether any record has the fields that --by and --where name. */
#include "gaoku/search/advice.h"

static bool watch(const Record *record, G_GNUC_UNUSED const char *value, void *check)
{
	field_check_add(check, record);
	return true;
}

void search_watch_fields(Search *search, FieldCheck *check)
{
	g_ptr_array_insert(search->query->children, 0, query_test(watch, "", check));
}

/* Returns the stored field behind a path, since the names of events are filled in on reading. */
static const char *stored_path(const char *path)
{
	if (search_event_field(path))
		return "relationEvent.eventId";
	return strcmp(path, "archiveReason.candidates.eventName") == 0 ? "archiveReason.candidates"
								       : path;
}

static bool sample(Record *record, void *check, G_GNUC_UNUSED GError **error)
{
	field_check_add(check, record);
	return true;
}

bool store_check_fields(Store *store, const char *collection, FieldCheck *check, GError **error)
{
	for (size_t i = check->absent ? check->absent->len : 0; i-- > 0;) {
		g_autoptr(Query) has_value =
			query_not(query_equals(stored_path(check->absent->pdata[i]), ""));
		g_autoptr(GPtrArray) found = store_select(
			store, &(Selection){ collection, has_value, ORDER_NEWEST, .limit = 1 },
			error);

		if (!found)
			return false;
		if (found->len)
			g_ptr_array_remove_index(check->absent, i);
	}
	return !check->absent || !check->absent->len ||
	       store_each(store, &(Selection){ collection, .limit = MAX_SAMPLED_RECORDS }, sample,
			  check, error);
}
