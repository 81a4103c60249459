/* faq: build, switch and serve indexes of questions and answers. */
#include "verbs.h"

int main(int argc, char **argv)
{
	static const Command *const verbs[] = {
		NULL,
	};

	return cli_main_verbs("faq", "Build, switch and serve indexes of questions and answers.",
			      verbs, argc, argv);
}
