/*
 * The tagger's rules for organisations. Their names are long and made of ordinary words, so the
 * network often finds a part of one, or takes in the words around it.
 */
#include "org_names.h"
#include "rule_helpers.h"

#define NUMERALS "一二三四五六七八九十"

/* The most words between a place or an organisation and the noun for one of its bodies. */
enum { MAX_INNER_WORDS = 3 };
/* An organisation with a longer name than this is identified without its country. */
enum { MAX_JOINED_CHARS = 9 };
enum { MAX_PERIODICAL_CHARS = 12, MAX_POST_CHARS = 8 };

static bool has_org_ending(const Sentence *sentence, const Entity *name)
{
	return suffix_length(sentence, name, TERM_ORG_ENDING);
}

/* Returns whether a span ends in a [not-org] word. 邮政局 does not end in the word 政局. */
static bool ends_as_common_noun(const Sentence *sentence, const Entity *name)
{
	uint32_t length = suffix_length(sentence, name, TERM_NOT_ORG), start = name->end - length;

	if (length != 2 || start == name->start)
		return length;
	return span_class(sentence, start - 1, name->end, 0) == WORD_UNKNOWN;
}

/* Returns whether a span can stand as an organisation's name, with nothing more after it. */
static bool is_complete(const Sentence *sentence, const Entity *name)
{
	uint32_t ending = MAX(suffix_length(sentence, name, TERM_ORG_HEAD),
			      suffix_length(sentence, name, TERM_BODY));

	return is_term(sentence, name, TERM_ORG) || (ending >= 2 && length_of(name) > ending) ||
	       (length_of(name) >= 4 &&
		span_class(sentence, name->start, name->end, 0) == WORD_ORG);
}

/* Returns the length of the [org-break] word at `at`, or 0. 电 is not one in 电力. */
static uint32_t break_length(const Sentence *sentence, uint32_t at, uint32_t end)
{
	uint32_t length = span_prefix(sentence, at, end, TERM_ORG_BREAK);

	return length == 1 && span_class(sentence, at, at + 2, WELL_KNOWN) != WORD_UNKNOWN ? 0
											   : length;
}

/* Removes another post from before an organisation, as in 国务委员兼外交部长. */
static void trim_other_post(const Sentence *sentence, Entity *name)
{
	for (uint32_t at = name->start + 2; at + 2 < name->end; at++)
		if (char_at(sentence, at) == U'兼' && !is_common_word(sentence, at, at + 2))
			name->start = at + 1;
}

/* Removes a word such as 讯 or 会同 from before a listed organisation or place. */
static void trim_lead(const Sentence *sentence, Entity *name)
{
	uint32_t start = name->start + break_length(sentence, name->start, name->end);
	Entity rest = { start, name->end, ENTITY_ORG };

	if (start > name->start && length_of(&rest) >= 3 &&
	    (span_prefix(sentence, start, name->end, TERM_ORG) ||
	     span_prefix(sentence, start, name->end, TERM_PLACE) ||
	     span_class(sentence, start, name->end, 0) == WORD_ORG ||
	     (start == name->start + 1 && is_common_word(sentence, start, start + 2))))
		*name = rest;
}

/*
 * Ends a name where it is complete, if what follows is a function word, another listed
 * organisation, or words that do not end like an organisation: 党中央团结 becomes 党中央.
 */
static void trim_tail(const Sentence *sentence, Entity *name)
{
	bool ends_well = has_org_ending(sentence, name);

	if (!ends_well && char_at(sentence, name->end - 1) == U'长' && length_of(name) > 3 &&
	    span_suffix(sentence, name->start, name->end - 1, TERM_ORG_ENDING)) {
		name->end--;
		return;
	}
	for (Entity head = { name->start, name->end - 1, ENTITY_ORG }; length_of(&head) >= 2;
	     head.end--) {
		bool is_stray =
			(!ends_well || span_is_term(sentence, head.end, name->end, TERM_SIDE)) &&
			(length_of(&head) > 2 || name->end - head.end > 1);
		bool breaks = break_length(sentence, head.end, name->end);
		/* A national body is no part of the one before it: 中央纪委国家监委, 中办国办. */
		bool is_pair = char_at(sentence, head.end) == U'国' &&
			       span_is_term(sentence, head.end, name->end, TERM_ORG);

		if ((is_stray || breaks || is_pair) && is_complete(sentence, &head)) {
			*name = head;
			return;
		}
	}
}

void trim_org(const Sentence *sentence, Entity *name)
{
	if (name->type != ENTITY_ORG || length_of(name) < 3 || is_term(sentence, name, TERM_ORG))
		return;
	trim_other_post(sentence, name);
	trim_lead(sentence, name);
	if (!is_term(sentence, name, TERM_ORG))
		trim_tail(sentence, name);
}

/* Returns whether a name's last character belongs to the next word, as in 国务委 员长. */
static bool ends_inside_word(const Sentence *sentence, const Entity *name)
{
	uint32_t end = word_end_after(sentence, name->end);

	return end - name->end == 2 &&
	       span_class(sentence, name->end, end, WELL_KNOWN) == WORD_UNKNOWN &&
	       is_common_word(sentence, name->end - 1, end);
}

void drop_false_org(const Sentence *sentence, Entity *name)
{
	if (name->type != ENTITY_ORG || is_term(sentence, name, TERM_ORG))
		return;

	bool has_letter = false;

	for (uint32_t at = name->start; at < name->end; at++)
		has_letter |= g_unichar_isalpha(char_at(sentence, at));
	if (!has_letter || ends_as_common_noun(sentence, name) ||
	    is_between(sentence, name, U'《', U'》') || ends_inside_word(sentence, name))
		drop(name);
}

/*
 * Returns whether a listed organisation that occurs in the text is a name there. A short one may be
 * an accident, like 国办 in 中国办事处, so it must keep to the network's word boundaries.
 */
static bool stands_as_name(const Sentence *sentence, const Names *names, const Entity *listed)
{
	const Entity *first = names_at(names, listed->start);
	bool is_inside = first && first->end >= listed->end && length_of(first) > length_of(listed);

	if (is_inside && (first->type != ENTITY_PERSON || length_of(listed) < 3))
		return false;
	if (first && first->type == ENTITY_ORG && first->start < listed->start &&
	    length_of(listed) < 4)
		return false;
	if (length_of(listed) < 3 || !char_is_han(char_at(sentence, listed->start)))
		return is_word_boundary(sentence, listed->start) &&
		       word_end_after(sentence, listed->start) == listed->end;

	bool starts_well = is_word_boundary(sentence, listed->start) ||
			   !is_common_word(sentence, listed->start - 1, listed->start + 1);
	bool ends_well = ends_org(sentence, listed->end) ||
			 !is_common_word(sentence, listed->end - 1, listed->end + 1);

	return starts_well && ends_well;
}

static void find_listed(const Sentence *sentence, Names *names)
{
	for (uint32_t at = 0; at < sentence->text.length; at++) {
		uint32_t length = span_prefix(sentence, at, sentence->text.length, TERM_ORG);
		Entity listed = { at, at + length, ENTITY_ORG };

		if (length && stands_as_name(sentence, names, &listed)) {
			const Entity *last = names_at(names, listed.end - 1);

			/* The network's 旅游部数据中心 is a part of the listed 文化和旅游部. */
			if (last && last->type == ENTITY_ORG)
				listed.end = last->end;
			names_put(names, listed);
			at = listed.end - 1;
		}
	}
}

/* Finds newspapers, magazines and broadcasters, whose names stand in 《》 as those of works do. */
static void find_periodicals(const Sentence *sentence, Names *names)
{
	for (uint32_t at = 0, start = 0; at < sentence->text.length; at++) {
		if (sentence->text.chars[at] == U'《')
			start = at + 1;
		if (sentence->text.chars[at] != U'》' || !start)
			continue;

		Entity title = { start, at, ENTITY_ORG };
		bool is_cited_source =
			span_prefix(sentence, at + 1, sentence->text.length, TERM_PERIODICAL) ||
			(char_at(sentence, at + 1) == U'报' && char_at(sentence, at + 2) == U'道');

		if (length_of(&title) >= 2 && length_of(&title) <= MAX_PERIODICAL_CHARS &&
		    (suffix_length(sentence, &title, TERM_PERIODICAL) || is_cited_source))
			names_put(names, title);
		start = 0;
	}
}

/*
 * Extends a place or an organisation over the nouns that follow it, up to the first that names a
 * body: 中国 体育 代表团, 国务院 扶贫 开发 领导小组. Returns the new end.
 */
static uint32_t end_of_body(const Sentence *sentence, const Names *names, const Entity *owner)
{
	for (uint32_t at = owner->end, words = 0;
	     words <= MAX_INNER_WORDS && at < sentence->text.length; words++) {
		const Entity *inner = names_at(names, at);
		Entity word = { at, inner ? inner->end : word_end_after(sentence, at), ENTITY_ORG };

		if (inner || !label_at(sentence, at)->nominal)
			break;
		/* A title such as 局长 holds the last character of the body's name. */
		if (char_at(sentence, word.end - 1) == U'长' && length_of(&word) > 1 &&
		    span_is_term(sentence, at, word.end - 1, TERM_ORG_HEAD) && words > 0)
			return word.end - 1;

		uint32_t head = suffix_length(sentence, &word, TERM_ORG_HEAD);
		/* Most words of two characters that end in a head, like 布局, are not bodies. */
		bool is_head = head >= 2 || (head && length_of(&word) != 2);
		bool is_bare = words == 0 && head == length_of(&word) &&
			       (owner->type == ENTITY_POSITION || head == 1);

		if (is_head && !is_bare &&
		    !ends_as_common_noun(sentence, &(Entity){ owner->start, word.end, ENTITY_ORG }))
			return word.end;
		/* A word for people, such as 领导人, ends the phrase. */
		if (suffix_length(sentence, &word, TERM_ROLE_ENDING) && length_of(&word) > 2)
			break;
		at = word.end;
	}
	return owner->end;
}

/* Returns whether the place before an organisation is part of its name, as in 美国 商务部. */
static bool belongs_to(const Sentence *sentence, const Entity *place, const Entity *org)
{
	if (org->type != ENTITY_ORG || place->type != ENTITY_POSITION || place->end != org->start ||
	    span_prefix(sentence, org->start, org->end, TERM_PLACE))
		return false;
	if (is_term(sentence, org, TERM_ORG))
		return char_is_among(char_at(sentence, org->end - 1), "部局委院署行党") &&
		       char_at(sentence, org->start) != U'中';
	/* A province or a city only says where an organisation is. */
	return has_org_ending(sentence, org) && is_term(sentence, place, TERM_PLACE) &&
	       !span_suffix(sentence, place->start, place->end, TERM_PLACE_ENDING) &&
	       length_of(org) <= MAX_JOINED_CHARS;
}

static void join_owners(const Sentence *sentence, Names *names)
{
	for (size_t i = 0; i < names->count; i++) {
		Entity name = names->items[i];

		if (name.type == ENTITY_PERSON)
			continue;
		if (i + 1 < names->count && belongs_to(sentence, &name, names->items + i + 1))
			name = (Entity){ name.start, names->items[i + 1].end, ENTITY_ORG };
		if (length_of(&name) > 1)
			name.end = end_of_body(sentence, names, &name);
		if (name.end > names->items[i].end)
			names_put(names, (Entity){ name.start, name.end, ENTITY_ORG });
	}
}

/* Returns the end of the name of the congress that the span `number` counts, or 0 if it counts
 * something else. */
static uint32_t congress_end(const Sentence *sentence, const Entity *number, bool has_owner)
{
	gunichar unit = char_at(sentence, number->end);
	uint32_t end = number->end + 1;

	if (unit == U'届' || unit == U'次') {
		uint32_t length = span_prefix(sentence, end, sentence->text.length, TERM_CONGRESS);

		return length ? end + length : 0;
	}
	bool has_topic = span_prefix(sentence, end, sentence->text.length, TERM_AFTER_CONGRESS);

	if (unit != U'大' || !(has_topic || is_word_boundary(sentence, end)))
		return 0;

	/* 十大 and 三大 usually mean "the ten greatest" and "the three main". */
	bool is_of_party = char_at(sentence, number->start - 1) == U'的' &&
			   char_at(sentence, number->start - 2) == U'党';
	bool counts_noun = !has_topic && is_nominal(sentence, end);

	if (is_of_party || has_owner)
		return counts_noun && length_of(number) == 1 ? 0 : end;
	return length_of(number) > 1 && has_topic ? end : 0;
}

/* Finds numbered congresses, with the party that holds them: 第九届全国人大, 中共二十大. */
static void find_congresses(const Sentence *sentence, Names *names)
{
	for (uint32_t at = 1; at < sentence->text.length; at++) {
		gunichar unit = sentence->text.chars[at];
		Entity number = { at, at, ENTITY_ORG };

		if (unit != U'届' && unit != U'次' && unit != U'大')
			continue;
		while (number.start > 0 &&
		       char_is_among(char_at(sentence, number.start - 1), NUMERALS))
			number.start--;
		if (!length_of(&number))
			continue;

		uint32_t start = number.start - (char_at(sentence, number.start - 1) == U'第');
		const Entity *owner = names_at(names, start - 1);
		uint32_t listed = span_suffix(sentence, 0, start, TERM_ORG);
		bool is_named = owner && owner->type == ENTITY_ORG && owner->end == start;
		bool has_owner = is_named || listed;
		uint32_t end = congress_end(sentence, &number, has_owner);
		const Entity *last = end ? names_at(names, end - 1) : NULL;

		/* The ordinal stays out of a longer name, such as 全国人大常委会, unless it is
		 * inside it. */
		if (last && last->end > end)
			end = has_owner ? last->end : 0;
		if (end)
			names_put(names, (Entity){ is_named ? owner->start : start - listed, end,
						   ENTITY_ORG });
	}
}

/*
 * Drops a ministry that stands without its country in a foreigner's second post, as in
 * 西班牙副总理兼外交部长. Alone, its name means China's ministry.
 */
static void drop_foreign_ministries(const Sentence *sentence, Names *names)
{
	size_t kept = 0;
	Entity last = { 0 };

	for (size_t i = 0; i < names->count; i++) {
		Entity name = names->items[i];
		bool is_second_post = char_at(sentence, name.start - 1) == U'兼' &&
				      is_term(sentence, &name, TERM_BODY);
		bool follows_country = last.type == ENTITY_POSITION &&
				       name.start - last.end <= MAX_POST_CHARS &&
				       char_at(sentence, last.start) != U'中';

		for (uint32_t at = last.end; is_second_post && at < name.start; at++)
			follows_country &= char_is_han(char_at(sentence, at));
		if (!is_second_post || !follows_country)
			names->items[kept++] = name;
		last = name;
	}
	names->count = kept;
}

void org_names_find(const Sentence *sentence, Names *names)
{
	find_listed(sentence, names);
	find_periodicals(sentence, names);
	join_owners(sentence, names);
	find_congresses(sentence, names);
	drop_foreign_ministries(sentence, names);
}
