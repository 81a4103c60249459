/*
 * Finds the names that stand for others in an article: the surname of a person whose full name has
 * come before, a name that is defined in brackets, and a body's name with the number of its term.
 * A wrong link is worse than none, so a form that could stand for two names is left alone.
 */
#include "short_forms.h"
#include "gaoku/core/regex_once.h"
#include "gaoku/nlp/aliases.h"
#include "gaoku/nlp/characters.h"

#define DOT "·"
#define QUOTE "[“”\"「」『』‘’]?"
#define SHORT_NAME "([^\\s，,、；;。：:“”\"「」『』‘’（）()]{2,20})"
/* A definition such as （以下简称“云岚交建”）, perhaps after an English name. */
#define DEFINITION                                                                            \
	"^[”」》]?\\s?[（(](?:[^（）()]{0,60}?[，,；;])??\\s?(?:以下|下文|下)?" \
	"(?:简称|簡稱|(?<=下)[称稱])[为為]?[：:]?\\s?" QUOTE SHORT_NAME QUOTE "[）)，,；;、或]"
#define BARE_BRACKETS "^\\s?[（(]" QUOTE SHORT_NAME QUOTE "[）)]"
/* Someone who is introduced as a relative probably shares the surname with another person. */
#define RELATIVE                                                                                                                    \
	"[之长次幼独]子|儿子|女儿|之女|长女|夫人|妻|丈夫|父|母|兄|哥哥|弟|姐|妹|侄|孙[子女]|儿媳|" \
	"遗孀"
#define NUMERALS "一二三四五六七八九十"
/*
 * An elected body with its term, as in 政协第十四届全国委员会. The rest must say whose body it is,
 * which 中央委员会 alone does not.
 */
#define NUMBERED_BODY                                                                         \
	"^(.*[^第新上下" NUMERALS "]|(?=[第" NUMERALS "]+届全国[人政]))第?[" NUMERALS "]+届" \
	"(.*(?:人大|政协|代表大会|委员?会|立法会))$"

enum { MAX_BRACKET_BYTES = 300, RELATIVE_WINDOW_BYTES = 18, MIN_SURNAME_CHARS = 2 };

typedef struct {
	TextSpan meaning;
	EntityType type;
	/* The place in the list of the name that introduces the short form. */
	size_t introduction;
	bool is_defined; /* True if the article defines the form, which then holds everywhere. */
	bool is_doubtful;
} ShortForm;

typedef struct {
	ArticleNames *names;
	const Record *article;
	GHashTable *forms; /* Each ShortForm under its alias_key(), or NULL while there is none. */
} Linker;

static char *key_of(TextSpan name)
{
	g_autofree char *text = g_strndup(name.start, name.end - name.start);

	return alias_key(text);
}

static bool ends_with(TextSpan whole, TextSpan end)
{
	size_t size = end.end - end.start;

	return whole.end - whole.start >= end.end - end.start &&
	       memcmp(whole.end - size, end.start, size) == 0;
}

/* Notes a short form. Of two full names, one may be the end of the other, and so the same. */
static void add_form(Linker *linker, TextSpan spelling, ShortForm form)
{
	char *key = key_of(spelling);

	linker->forms = linker->forms ?: string_map_new(g_free);

	ShortForm *known = g_hash_table_lookup(linker->forms, key);

	if (!known) {
		g_hash_table_insert(linker->forms, key, g_memdup2(&form, sizeof(form)));
		return;
	}
	g_free(key);
	if (ends_with(form.meaning, known->meaning))
		known->meaning = form.meaning;
	known->is_doubtful |= form.is_doubtful || !ends_with(known->meaning, form.meaning);
}

static WrittenName *name_at(const Linker *linker, size_t index)
{
	return &g_array_index(linker->names->list, WrittenName, index);
}

static bool follows_relative(const Linker *linker, const WrittenName *name)
{
	static GRegex *cache;
	const char *text = record_text(linker->article, text_field_names[name->field]);
	const char *start = name->span.start - MIN(name->span.start - text, RELATIVE_WINDOW_BYTES);

	while (start > text && (*start & 0xc0) == 0x80)
		start--;
	return g_regex_match_full(regex_once(&cache, "(?:" RELATIVE ")[^，。；]*$", 0), start,
				  name->span.start - start, 0, 0, NULL, NULL);
}

static const char *find_dot(const char *p, const char *end)
{
	return memmem(p, end - p, DOT, strlen(DOT));
}

/*
 * Notes the ends of a person's full name as short forms. If the article also calls the person by
 * the given name alone, the surname belongs to someone else, such as the father.
 */
static void add_surnames(Linker *linker, size_t index, GHashTable *people)
{
	const WrittenName *name = name_at(linker, index);
	TextSpan full = name->meaning;
	const char *dot = find_dot(full.start, full.end);
	g_autofree char *given_name = key_of((TextSpan){ full.start, dot });
	ShortForm form = { full, ENTITY_PERSON, index,
			   .is_doubtful = g_hash_table_contains(people, given_name) ||
					  follows_relative(linker, name) };

	while (dot) {
		TextSpan rest = { dot + strlen(DOT), full.end };

		if (text_length(rest.start, rest.end - rest.start) >= MIN_SURNAME_CHARS)
			add_form(linker, rest, form);
		dot = find_dot(rest.start, rest.end);
	}
}

static void find_surnames(Linker *linker)
{
	g_autoptr(GHashTable) people = NULL;

	for (size_t i = 0; i < linker->names->list->len; i++) {
		const WrittenName *name = name_at(linker, i);

		if (name->type != ENTITY_PERSON ||
		    !find_dot(name->meaning.start, name->meaning.end))
			continue;
		if (!people) {
			people = string_map_new(NULL);
			EACH(WrittenName, other, linker->names->list)
				if (other->type == ENTITY_PERSON)
					g_hash_table_add(people, key_of(other->meaning));
		}
		add_surnames(linker, i, people);
	}
}

/* Returns true if the characters of `part` occur in `whole` in order, but not all together. */
static bool is_contraction(TextSpan part, TextSpan whole)
{
	const char *next = part.start;

	for (const char *p = whole.start; p < whole.end && next < part.end;)
		if (text_next(&p) == g_utf8_get_char(next))
			next = g_utf8_next_char(next);
	return next == part.end &&
	       !memmem(whole.start, whole.end - whole.start, part.start, part.end - part.start);
}

/* Returns true for capitals such as WHO or G20, but not for a stock code such as AAPL.O. */
static bool is_initials(TextSpan text)
{
	const char *p = text.start;
	size_t digits = 0;

	for (; p < text.end && (g_ascii_isupper(*p) || g_ascii_isdigit(*p)); p++)
		digits += g_ascii_isdigit(*p);
	return p == text.end && g_ascii_isupper(*text.start) && digits <= 2;
}

static bool match_short_name(const GRegex *pattern, TextSpan text, TextSpan *found)
{
	g_autoptr(GMatchInfo) match = NULL;
	int start, end;

	if (!g_regex_match_full(pattern, text.start, text.end - text.start, 0, 0, &match, NULL) ||
	    !g_match_info_fetch_pos(match, 1, &start, &end))
		return false;
	*found = (TextSpan){ text.start + start, text.start + end };
	return true;
}

/* Returns the brackets that follow a name, or an empty span. */
static TextSpan brackets_after(const WrittenName *name)
{
	const char *start = name->span.end, *p = start;
	gunichar c = fold_char(text_next(&p));

	if (c == ' ' || c == U'”' || c == U'」' || c == U'》')
		c = fold_char(text_next(&p));
	if (c != '(')
		return (TextSpan){ start, start };
	while (*p && p - start < MAX_BRACKET_BYTES && fold_char(text_next(&p)) != ')')
		;
	return (TextSpan){ start, p };
}

/* Other words in brackets, such as a country or a post, describe a name and do not shorten it. */
static bool find_definition(const WrittenName *name, TextSpan *found)
{
	static GRegex *cache[2];
	TextSpan brackets = brackets_after(name);

	if (brackets.start == brackets.end)
		return false;
	if (match_short_name(regex_once(&cache[0], DEFINITION, 0), brackets, found))
		return true;
	return name->type == ENTITY_ORG &&
	       match_short_name(regex_once(&cache[1], BARE_BRACKETS, 0), brackets, found) &&
	       (is_initials(*found) || is_contraction(*found, name->span));
}

/*
 * Notes each defined form, and lists it as a name in place of whatever was tagged there. The list
 * is copied only if there is such a form.
 */
static void find_definitions(Linker *linker)
{
	GArray *old = linker->names->list, *list = NULL;
	const char *defined_until = NULL;

	for (size_t i = 0; i < old->len; i++) {
		WrittenName name = *name_at(linker, i);

		if (i && name.field != name_at(linker, i - 1)->field)
			defined_until = NULL;
		if (defined_until && name.span.start < defined_until)
			continue;
		if (list)
			g_array_append_val(list, name);
		if (!find_definition(name_at(linker, i), &name.span))
			continue;
		if (!list)
			list = g_array_append_vals(g_array_new(false, false, sizeof(name)),
						   old->data, i + 1);
		add_form(linker, name.span,
			 (ShortForm){ name.meaning, name.type, .is_defined = true });
		defined_until = name.span.end;
		name.meaning = name.span;
		g_array_append_val(list, name);
	}
	if (!list)
		return;
	g_array_unref(old);
	linker->names->list = list;
}

static ShortForm *form_of(const Linker *linker, const WrittenName *name)
{
	g_autofree char *key = key_of(name->meaning);
	ShortForm *form = g_hash_table_lookup(linker->forms, key);

	return form && (form->is_defined || name->type == ENTITY_PERSON) ? form : NULL;
}

/* A surname that the content uses before the full name belongs to someone better known. */
static void doubt_early_surnames(const Linker *linker)
{
	for (size_t i = 0; i < linker->names->list->len; i++) {
		const WrittenName *name = name_at(linker, i);
		ShortForm *form = name->type == ENTITY_PERSON ? form_of(linker, name) : NULL;

		if (form && name->field == FIELD_CONTENT && i < form->introduction)
			form->is_doubtful = true;
	}
}

/* Makes a name stand for another, unless the user has parted it or listed it as another type. */
static void link_name(ArticleNames *names, const Lexicon *lexicon, WrittenName *name,
		      const ShortForm *form)
{
	size_t size = name->span.end - name->span.start;
	TypeSet listed =
		lexicon ? lexicon_find(lexicon, name->span.start, size).white_types & NAME_TYPES
			: 0;
	bool is_retyped = listed && !(listed & TYPE_BIT(form->type));

	if (is_retyped || (lexicon && alias_is_parted(lexicon, name->span.start, size))) {
		names->is_corrected = true;
		return;
	}
	name->meaning = form->meaning;
	name->type = form->type;
}

/* Returns a body's name without its term as a new string, or NULL if it has no term. */
static char *without_term(TextSpan name)
{
	static GRegex *cache;
	g_autoptr(GMatchInfo) match = NULL;
	size_t size = name.end - name.start;

	if (!memmem(name.start, size, "届", strlen("届")) ||
	    !g_regex_match_full(regex_once(&cache, NUMBERED_BODY, 0), name.start, size, 0, 0,
				&match, NULL))
		return NULL;
	return g_match_info_expand_references(match, "\\1\\2", NULL);
}

static void link_numbered_bodies(ArticleNames *names, const Lexicon *lexicon)
{
	EACH(WrittenName, name, names->list) {
		char *body = name->type == ENTITY_ORG ? without_term(name->meaning) : NULL;

		if (!body)
			continue;
		g_ptr_array_add(names->texts, body);
		link_name(names, lexicon, name,
			  &(ShortForm){ { body, strchr(body, '\0') }, .type = ENTITY_ORG });
	}
}

void short_forms_link(ArticleNames *names, const Lexicon *lexicon, const Record *article)
{
	Linker linker = { names, article, NULL };

	link_numbered_bodies(names, lexicon);
	find_definitions(&linker);
	find_surnames(&linker);
	if (!linker.forms)
		return;
	doubt_early_surnames(&linker);
	EACH(WrittenName, name, names->list) {
		const ShortForm *form = form_of(&linker, name);

		if (form && !form->is_doubtful)
			link_name(names, lexicon, name, form);
	}
	g_hash_table_unref(linker.forms);
}
