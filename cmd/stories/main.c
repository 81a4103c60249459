/* The stories program finds, shows and edits the threads of news that run over days or months. */
#include "gaoku/store/visibility.h"
#include "verbs.h"

Window story_window = WINDOW_ALL;

const Flag window_flags[] = {
	{ "since", 0, "TIME", flag_since, &story_window,
	  "From this date or time, or 3d or 12h ago" },
	{ "until", 0, "TIME", flag_until, &story_window,
	  "Up to this time, or all through this date" },
	{ 0 },
};

int main(int argc, char **argv)
{
	static const Command *const verbs[] = {
		&update_verb, &list_verb,  &show_verb,	 &why_verb,	&add_verb,
		&rename_verb, &merge_verb, &delete_verb, &exclude_verb, NULL,
	};

	visibility_exempt_store();
	return cli_main_verbs("stories", "Follow the stories that run over days or months.", verbs,
			      argc, argv);
}
