/* The wordlib command keeps the lists of white, black and stop words. This file lists its verbs. */
#include "verbs.h"

Choice chosen_list = { word_list_names, -1 }, chosen_type = { word_type_names, TYPE_NONE };

int main(int argc, char **argv)
{
	static const Command *const verbs[] = { &add_verb,     &remove_verb,   &list_verb,
						&alias_verb,   &unalias_verb,  &import_verb,
						&export_verb,  &feedback_verb, &learn_verb,
						&suggest_verb, &wait_verb,     NULL };

	return cli_main_verbs("wordlib",
			      "Keep the words that stay whole (white), that stay out of results "
			      "(black), that are too common to count (stop), and that name the "
			      "same thing (alias).",
			      verbs, argc, argv);
}
