/* The built-in function filter, which keeps or drops records by tests on one field. */
#include "builtin.h"
#include "decimal.h"
#include "gaoku/core/text.h"

enum { KEEP_MATCHING, KEEP_OTHERS };
static const char *const keep_names[] = { "matching", "others", NULL };

typedef struct {
	const char *equals;
	char *contains; /* The text to search for, normalised by text_fold(). */
	GRegex *matches;
	bool has_min, has_max;
	Decimal min, max;
	Window window;
	int keep;
} Filter;

static void filter_free(void *data)
{
	Filter *filter = data;

	g_free(filter->contains);
	g_clear_pointer(&filter->matches, g_regex_unref);
	g_free(filter);
}

static bool read_bound(const BuiltinCall *call, const char *name, bool *has, Decimal *bound,
		       GError **error)
{
	const char *text = call_text(call, name);

	*has = text;
	return !text || decimal_parse(text, MAX_SUM_DIGITS, bound) ||
	       fail(error, EX_CONFIG, "%s must be a number, not \"%s\"", name, text);
}

/*
 * Reads the "since" or "until" argument. A relative time such as 30d or "yesterday" is refused,
 * because it would mean a different time for each worker and for a resumed run.
 */
static bool read_time(const BuiltinCall *call, const char *name,
		      bool (*set)(Window *window, const char *text, GError **error), Window *window,
		      GError **error)
{
	const char *text = call_text(call, name);
	TypedTime typed;

	if (text && time_parse_typed(text, &typed, NULL) && typed.is_relative)
		return fail(
			error, EX_CONFIG,
			"%s must be a date or a time, not a span or a relative time like \"%s\"",
			name, text);
	return !text || set(window, text, error) || fail_prefix(error, "%s: ", name);
}

static bool prepare(BuiltinCall *call, GError **error)
{
	Filter *filter = call->state = g_new0(Filter, 1);
	const char *contains = call_text(call, "contains");

	filter->equals = call_text(call, "equals");
	filter->contains = contains ? text_fold(contains) : NULL;
	filter->window = (Window)WINDOW_ALL;
	if (!call_regex(call, "matches", &filter->matches, error))
		return false;
	if (!read_bound(call, "at-least", &filter->has_min, &filter->min, error) ||
	    !read_bound(call, "at-most", &filter->has_max, &filter->max, error))
		return false;
	if (!read_time(call, "since", window_set_since, &filter->window, error) ||
	    !read_time(call, "until", window_set_until, &filter->window, error))
		return false;
	return text_choose(keep_names, call_text(call, "keep"), &filter->keep, error) ||
	       fail_prefix(error, "keep: ");
}

static bool is_in_bounds(const Filter *filter, const char *text)
{
	Decimal number;
	Time time;

	if (!window_is_all(filter->window) &&
	    !(time_parse(text, &time, NULL) && window_holds(filter->window, time)))
		return false;
	if (!filter->has_min && !filter->has_max)
		return true;
	return decimal_parse(text, MAX_SUM_DIGITS, &number) &&
	       (!filter->has_min || decimal_compare(&number, &filter->min) >= 0) &&
	       (!filter->has_max || decimal_compare(&number, &filter->max) <= 0);
}

static bool passes(const Filter *filter, Json value, GError **error)
{
	g_autofree char *text = json_text(value);
	g_autofree char *folded = text && filter->contains ? text_fold(text) : NULL;

	if (!text || (filter->equals ? !g_str_equal(text, filter->equals) : !*text))
		return false;
	if (folded && !strstr(folded, filter->contains))
		return false;
	return is_in_bounds(filter, text) &&
	       (!filter->matches ||
		g_regex_match_full(filter->matches, text, -1, 0, 0, NULL, error));
}

static bool filter_record(const BuiltinCall *call, Record *record, BuiltinOutput *out,
			  GError **error)
{
	const Filter *filter = call->state;
	g_autoptr(GArray) values = record_values(record, call->field);
	g_autoptr(GError) cause = NULL;
	bool found = false;

	for (size_t i = 0; !found && !cause && i < values->len; i++)
		found = passes(filter, g_array_index(values, Json, i), &cause);
	if (cause)
		return fail(error, EX_DATAERR, "could not match: %s", cause->message);
	return found != (filter->keep == KEEP_MATCHING) || builtin_emit(out, record);
}

const Builtin filter_function = {
	"filter",
	"Keep the records in which a field passes some tests",
	"{\"field\":null,\"equals\":false,\"contains\":false,\"matches\":false,\"at-least\":false,"
	"\"at-most\":false,\"since\":false,\"until\":false,\"keep\":\"matching\"}",
	prepare,
	filter_record,
	filter_free,
};
