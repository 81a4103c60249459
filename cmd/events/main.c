/* The events program manages the events that articles are filed under. */
#include "gaoku/store/visibility.h"
#include "verbs.h"

Window event_window = WINDOW_ALL;

const Flag window_flags[] = {
	{ "since", 0, "TIME", flag_since, &event_window,
	  "From this date or time, or 3d or 12h ago" },
	{ "until", 0, "TIME", flag_until, &event_window,
	  "Up to this time, or all through this date" },
	{ 0 },
};

bool parse_event_time(const char *text, DateOrder order, Time *time, GError **error)
{
	TypedTime typed;
	bool is_plain_date = time_parse_in(text, time_zone(), order, &typed.start, NULL, NULL);

	if (!is_plain_date && !time_parse_typed_day(text, &typed, error))
		return fail_prefix_as(error, EX_USAGE, "could not set eventTime: ");
	*time = typed.start;
	return true;
}

int main(int argc, char **argv)
{
	static const Command *const verbs[] = {
		&add_verb,     &list_verb,   &search_verb, &show_verb,	 &stats_verb,
		&suggest_verb, &auto_verb,   &rename_verb, &retime_verb, &merge_verb,
		&split_verb,   &delete_verb, &link_verb,   &unlink_verb, NULL,
	};

	visibility_exempt_store();
	return cli_main_verbs("events", "Keep the events that articles are filed under.", verbs,
			      argc, argv);
}
