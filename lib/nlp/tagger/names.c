#include "names.h"
#include "rules.h"

/* Of two names that have grown to overlap, the first stays. */
static void keep(const Passage *passage, Names *names, Entity name)
{
	Entity *last = names->count ? names->items + names->count - 1 : NULL;

	if (name.start == name.end || (last && last->end > name.start))
		return;
	if (last && rules_continues(passage, last, &name))
		last->end = name.end;
	else
		names->items[names->count++] = name;
}

static void consider(const Passage *passage, Names *names, Entity name)
{
	rules_mend(passage, &name);
	if (!rules_joins_countries(passage, &name)) {
		keep(passage, names, name);
		return;
	}
	for (uint32_t at = name.start; at < name.end; at++)
		keep(passage, names, (Entity){ at, at + 1, ENTITY_POSITION });
}

static bool separates(gunichar c)
{
	return c == U'、' || c == ',';
}

/* The network sometimes takes a list of people or places for one. */
static void consider_list(const Passage *passage, Names *names, Entity list)
{
	for (uint32_t at = list.start; at < list.end && list.type != ENTITY_ORG; at++) {
		if (separates(passage->sentence.chars[at])) {
			consider(passage, names, (Entity){ list.start, at, list.type });
			list.start = at + 1;
		}
	}
	consider(passage, names, list);
}

/* One pass each way carries a type through a whole list. */
static void follow_lists(const Passage *passage, Names *names)
{
	for (size_t i = 1; i < names->count; i++)
		rules_follow_list(passage, names->items + i, names->items + i - 1);
	for (size_t i = names->count; i-- > 1;)
		rules_follow_list(passage, names->items + i - 1, names->items + i);
}

void names_read(const Passage *passage, Names *names)
{
	names->count = 0;
	for (uint32_t start = 0, end; start < passage->sentence.length; start = end) {
		const Label *label = passage_label(passage, start);

		end = passage_word_after(passage, start);
		if (label->named)
			consider_list(passage, names, (Entity){ start, end, label->type });
		else if (end - start > 1 && passage_is(passage, start, end, TERM_PLACE))
			consider(passage, names, (Entity){ start, end, ENTITY_POSITION });
	}
	follow_lists(passage, names);
}
