/* graphwalk publishes, queries and draws the knowledge graph. */
#include "gaoku/store/visibility.h"
#include "verbs.h"

bool expect_arguments(const Cli *cli, size_t min, size_t max, const char *what, GError **error)
{
	size_t count = g_strv_length(cli_args(cli));

	if (count >= min && count <= max)
		return true;
	error_set(error, EX_USAGE, "expected %s, but got %zu", what, count);
	if (count > max)
		error_hint(error, "put quotes around an argument that has spaces");
	return false;
}

int main(int argc, char **argv)
{
	static const Command *const verbs[] = { &near_verb,	&expand_verb,  &path_verb,
						&update_verb,	&publish_verb, &versions_verb,
						&rollback_verb, &prune_verb,   NULL };

	visibility_exempt_store();
	return cli_main_verbs("graphwalk", "Publish the knowledge graph, ask it, and draw it.",
			      verbs, argc, argv);
}
