/* events: keep the events that articles are filed under. */
#include "verbs.h"

int main(int argc, char **argv)
{
	static const Command *const verbs[] = { &add_verb, &list_verb, &link_verb, &unlink_verb,
						NULL };

	return cli_main_verbs("events", "Keep the events that articles are filed under.", verbs,
			      argc, argv);
}
