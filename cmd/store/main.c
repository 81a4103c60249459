/* The store command keeps records in named collections. This file lists its verbs. */
#include "verbs.h"

const char *named_collection;
Choice on_conflict = { (const char *[]){ "fail", "skip", NULL }, CONFLICT_FAIL };

static bool flag_collection(const char *arg, void *target, GError **error)
{
	return store_check_name(arg, error) && flag_text(arg, target, error);
}

const Flag collection_flags[] = {
	{ "collection", 'c', "NAME", flag_collection, &named_collection,
	  "Work on this collection (default: articles; for dump and restore, all)" },
	{ 0 },
};

int main(int argc, char **argv)
{
	static const Command *const verbs[] = {
		&put_verb,     &get_verb,     &disable_verb, &enable_verb,  &delete_verb,
		&changes_verb, &history_verb, &undo_verb,    &count_verb,   &mark_verb,
		&dump_verb,    &restore_verb, &check_verb,   &upgrade_verb, NULL,
	};

	return cli_main_verbs("store", "Keep articles, and other records, in the archive.", verbs,
			      argc, argv);
}
