/* Fingerprints an article's text, and compares two texts by aligning them; see copy_text.h. */
#include "copy_text.h"
#include "gaoku/core/compare.h"
#include "gaoku/core/regex_once.h"
#include "gaoku/nlp/boilerplate.h"
#include "gaoku/nlp/match_text.h"

enum {
	MIN_TEXT_TOKENS = 16,
	OPENING_TOKENS = 32,
	MAX_CREDIT_BYTES = 150,
	/* So many equal tokens always show that two texts are in step again. */
	MAX_ANCHOR_TOKENS = 20,
	/* Names are looked for in this many tokens of a difference, and in some on either side. */
	MAX_TAGGED_TOKENS = 40,
	CONTEXT_TOKENS = 8,
	/* A difference of up to this many tokens may be no more than one name. */
	MAX_NAME_TOKENS = 6,
};

/* The shares of the shorter and of the longer text that two copies have in common. */
#define MIN_SHARE_OF_SHORTER 0.85
#define MIN_SHARE_OF_LONGER 0.45
/*
 * A story is edited only while it is news. A later text is a copy only if nearly none of it was
 * changed, since otherwise it is more likely the same notice for another year.
 */
#define MAX_EDITING_TIME (7 * TIME_DAY)
#define MAX_LATE_CHANGED_SHARE 0.02

/* Returns the size of an opening clause that credits an outlet, such as 据某某日报报道，. */
static size_t opening_credit_size(const char *text)
{
	static GRegex *cache;
	const GRegex *regex = regex_once(&cache, "\\s*\\w{1,12}[报社台网视](?:报道|消息)[，,：:]",
					 G_REGEX_ANCHORED);
	g_autofree char *opening = g_utf8_make_valid(text, strnlen(text, MAX_CREDIT_BYTES));
	g_autoptr(GMatchInfo) info = NULL;
	int size = 0;

	if (g_regex_match(regex, opening, 0, &info))
		g_match_info_fetch_pos(info, 0, NULL, &size);
	return size;
}

/* Removes a short last sentence that is in brackets or credits someone. */
static void cut_closing_credit(char *text)
{
	static GRegex *cache;
	const GRegex *regex = regex_once(
		&cache,
		"(?<=[。！？\\n])(?:\\s*[（(【][^。]*[）)】]|[^。！？\\n]*"
		"(?:来源|转[载自]|编辑|责编|供稿|[日晚]报|[报社台网]记者)[^。！？\\n]*。?)\\s*$",
		G_REGEX_OPTIMIZE);
	size_t size = strlen(text);
	char *ending =
		size > MAX_CREDIT_BYTES ? g_utf8_prev_char(text + size - MAX_CREDIT_BYTES) : text;
	g_autoptr(GMatchInfo) info = NULL;
	int start;

	if (g_regex_match(regex, ending, 0, &info) && g_match_info_fetch_pos(info, 0, &start, NULL))
		ending[start] = '\0';
}

/*
 * Credits are cut more freely than boilerplate is, because a few characters too many make no
 * difference here, whereas two outlets' names would tell two copies apart.
 */
char *copy_body_of(const Record *article)
{
	g_autofree char *text = boilerplate_strip(record_text_or_empty(article, "content"));

	cut_closing_credit(g_strchomp(text));
	return g_strdup(text + opening_credit_size(text));
}

typedef enum {
	TOKEN_NONE,
	TOKEN_HAN,
	TOKEN_NUMERALS, /* A number in Han characters. */
	TOKEN_WORD,
	TOKEN_CODE, /* A number in digits, or a word with a digit or a capital letter. */
} TokenKind;

typedef struct {
	uint32_t hash;
	uint32_t offset; /* The byte at which the token starts. */
	TokenKind kind;
} Token;

typedef struct {
	const char *source;
	Token *tokens; /* One more token follows these, and has the offset of the text's end. */
	size_t count;
} Text;

static void text_clear(Text *text)
{
	g_free(text->tokens);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Text, text_clear)

static TokenKind kind_of(gunichar c)
{
	switch (c) {
	case U'〇':
	case U'零':
	case U'一':
	case U'二':
	case U'两':
	case U'三':
	case U'四':
	case U'五':
	case U'六':
	case U'七':
	case U'八':
	case U'九':
	case U'十':
	case U'百':
	case U'千':
		return TOKEN_NUMERALS;
	default:
		return char_is_han(c) ? TOKEN_HAN : g_unichar_isalnum(c) ? TOKEN_WORD : TOKEN_NONE;
	}
}

static inline uint64_t mix(uint64_t hash, uint64_t value)
{
	hash = (hash + value) * 0x9e3779b97f4a7c15u;
	return hash ^ hash >> 32;
}

static Text text_read(const char *source)
{
	g_auto(MatchText) folded = { 0 };

	match_text_set(&folded, source, false);

	Text text = { source, g_new(Token, folded.count + 1), 0 };
	TokenKind previous = TOKEN_NONE;

	for (size_t i = 0; i < folded.count; i++) {
		gunichar c = folded.chars[i];
		TokenKind kind = kind_of(c);
		bool continues = kind == previous && kind != TOKEN_HAN;

		previous = kind;
		if (kind == TOKEN_NONE)
			continue;
		if (!continues)
			text.tokens[text.count++] = (Token){ 0, folded.offsets[i], kind };

		Token *token = &text.tokens[text.count - 1];

		token->hash = mix(token->hash, c);
		if (kind == TOKEN_WORD &&
		    (g_unichar_isdigit(c) ||
		     g_unichar_isupper(g_utf8_get_char(match_text_start(&folded, i)))))
			token->kind = TOKEN_CODE;
	}
	text.tokens[text.count] = (Token){ .offset = strlen(source) };
	return text;
}

static inline uint64_t hash_tokens(const Token *tokens, size_t count)
{
	uint64_t hash = 0;

	for (size_t i = 0; i < count; i++)
		hash = mix(hash, tokens[i].hash);
	return hash;
}

/* This is one-permutation MinHash: a shingle's hash also picks the one minimum that it may lower.
 */
static void set_min_hashes(const Text *text, uint16_t *min_hashes)
{
	uint32_t minima[MIN_HASHES];

	memset(minima, 0xff, sizeof(minima));
	for (size_t i = 0; i + SHINGLE_TOKENS <= text->count; i++) {
		uint64_t hash = hash_tokens(text->tokens + i, SHINGLE_TOKENS);
		uint32_t *minimum = &minima[(hash >> 32) * MIN_HASHES >> 32];

		*minimum = MIN(*minimum, (uint32_t)hash);
	}
	for (int i = 0; i < MIN_HASHES; i++)
		min_hashes[i] = minima[i];
}

Fingerprint copy_fingerprint(CopyText given, const char *id)
{
	g_auto(Text) text = text_read(given.body);
	Fingerprint print = { hash_tokens(text.tokens, text.count),
			      hash_tokens(text.tokens, MIN(text.count, OPENING_TOKENS)),
			      .is_short = text.count < MIN_TEXT_TOKENS };

	if (!print.is_short) {
		set_min_hashes(&text, print.min_hashes);
		return print;
	}

	/* An article with no text at all is no other article's copy. */
	const char *name = *given.title || text.count ? given.title : id;
	Time day = given.time == TIME_NONE ? 0 : time_period_start(given.time, PERIOD_DAY, 0);

	print.whole = text_hash(name, strlen(name), mix(print.whole, day));
	return print;
}

/* The tokens from `start` to before `end` that one text has, where the other has something else. */
typedef struct {
	const Text *text;
	size_t start, end;
} Gap;

typedef struct {
	Gap a, b;
} Difference;

static size_t gap_size(Gap gap)
{
	return gap.end - gap.start;
}

/* Returns a number that sorts shingles by their hash, and then by the token at which they start. */
static uint64_t shingle_key(const Text *text, size_t start, size_t place)
{
	return hash_tokens(text->tokens + start, SHINGLE_TOKENS) << 32 | place;
}

static GArray *sorted_shingles(const Text *text)
{
	GArray *keys = g_array_sized_new(false, false, sizeof(uint64_t), text->count);

	for (size_t i = 0; i + SHINGLE_TOKENS <= text->count; i++)
		g_array_append_vals(keys, &(uint64_t){ shingle_key(text, i, i) }, 1);
	g_array_sort(keys, compare_uint64s);
	return keys;
}

/* Finds the first shingle that has a key's hash, and starts at or after the key's token. */
static bool find_shingle(const GArray *keys, uint64_t key, size_t *place)
{
	const uint64_t *sorted = (const uint64_t *)keys->data;
	size_t low = 0, high = keys->len;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (sorted[middle] < key)
			low = middle + 1;
		else
			high = middle;
	}
	if (low == keys->len || sorted[low] >> 32 != key >> 32)
		return false;
	*place = (uint32_t)sorted[low];
	return true;
}

/*
 * Returns whether two texts go on alike after their gaps. A phrase may recur by chance, so the more
 * that both gaps leave out, the longer the texts must agree.
 */
static bool are_in_step(Gap a, Gap b)
{
	size_t needed = MIN(SHINGLE_TOKENS + MIN(gap_size(a), gap_size(b)), MAX_ANCHOR_TOKENS);
	size_t left = MIN(a.text->count - a.end, b.text->count - b.end);

	for (size_t i = 0; i < MIN(needed, left); i++)
		if (a.text->tokens[a.end + i].hash != b.text->tokens[b.end + i].hash)
			return false;
	return true;
}

/* Shortens two gaps that reach to the texts' ends, to where the texts are first in step again. */
static void end_gaps(Gap *a, Gap *b, const GArray *shingles_of_b)
{
	for (size_t i = a->start, j; i + SHINGLE_TOKENS <= a->text->count; i++) {
		size_t best = gap_size(*a) + gap_size(*b);

		if (i - a->start >= best)
			break;
		if (find_shingle(shingles_of_b, shingle_key(a->text, i, b->start), &j) &&
		    i - a->start + j - b->start < best &&
		    are_in_step((Gap){ a->text, a->start, i }, (Gap){ b->text, b->start, j })) {
			a->end = i;
			b->end = j;
		}
	}
	while (gap_size(*a) && gap_size(*b) &&
	       a->text->tokens[a->end - 1].hash == b->text->tokens[b->end - 1].hash) {
		a->end--;
		b->end--;
	}
}

/* Returns whether one text was cut short, perhaps within a word or with a remark in its place. */
static bool is_trimmed_ending(Difference found)
{
	size_t a = gap_size(found.a), b = gap_size(found.b);
	bool is_last = found.a.end == found.a.text->count && found.b.end == found.b.text->count;

	return is_last && MAX(a, b) > MAX_NAME_TOKENS * MIN(a, b);
}

/* Aligns two texts greedily. Appends each Difference, and returns how many tokens they share. */
static size_t align(const Text *a, const Text *b, GArray *differences)
{
	g_autoptr(GArray) shingles = sorted_shingles(b);
	size_t shared = 0;

	for (size_t i = 0, j = 0; i < a->count && j < b->count;) {
		if (a->tokens[i].hash == b->tokens[j].hash) {
			shared++, i++, j++;
			continue;
		}

		Difference found = { { a, i, a->count }, { b, j, b->count } };

		end_gaps(&found.a, &found.b, shingles);
		if (!is_trimmed_ending(found))
			g_array_append_val(differences, found);
		i = found.a.end;
		j = found.b.end;
	}
	return shared;
}

/* Returns whether the start of a gap has a token of some kind that the other's start lacks. */
static bool has_own_token(Gap gap, Gap other, TokenKind kind)
{
	const Token *ours = gap.text->tokens + gap.start,
		    *theirs = other.text->tokens + other.start;

	for (size_t i = 0; i < MIN(gap_size(gap), MAX_TAGGED_TOKENS); i++) {
		bool is_own = ours[i].kind == kind;

		for (size_t j = 0; is_own && j < MIN(gap_size(other), MAX_TAGGED_TOKENS); j++)
			is_own = ours[i].hash != theirs[j].hash;
		if (is_own)
			return true;
	}
	return false;
}

static bool changes_number(Gap a, Gap b)
{
	return (has_own_token(a, b, TOKEN_CODE) && has_own_token(b, a, TOKEN_CODE)) ||
	       (has_own_token(a, b, TOKEN_NUMERALS) && has_own_token(b, a, TOKEN_NUMERALS));
}

static const char *token_start(const Text *text, size_t index)
{
	return text->source + text->tokens[index].offset;
}

/* Returns the source of the start of a gap, with the tokens around it. */
static TextSpan surroundings(Gap gap)
{
	size_t end = MIN(gap.end, gap.start + MAX_TAGGED_TOKENS) + CONTEXT_TOKENS;

	return (TextSpan){ token_start(gap.text, gap.start - MIN(gap.start, CONTEXT_TOKENS)),
			   token_start(gap.text, MIN(end, gap.text->count)) };
}

static char *span_key(TextSpan span)
{
	g_autofree char *text = g_strndup(span.start, span.end - span.start);

	return match_key(text);
}

/*
 * Returns whether a name overlaps a gap, and does not occur in the other text. If the other gap is
 * empty, the gap must turn one person or place into another, as 南 does to 苏丹.
 */
static bool has_own_name(const Tagger *tagger, Gap gap, Gap other)
{
	TextSpan around = surroundings(gap);
	const char *start = token_start(gap.text, gap.start);
	const char *last = token_start(gap.text, gap.end - 1);
	g_autofree char *theirs = span_key(surroundings(other));
	g_autoptr(GArray) entities = g_array_new(false, false, sizeof(Entity));

	tagger_run(tagger, &(TaggerText){ around.start, around.end - around.start, entities }, 1);
	EACH(Entity, entity, entities) {
		TextSpan name = { g_utf8_offset_to_pointer(around.start, entity->start),
				  g_utf8_offset_to_pointer(around.start, entity->end) };
		g_autofree char *key = span_key(name);
		bool overlaps = name.start <= last && name.end > start;
		bool is_lengthened =
			entity->type != ENTITY_ORG &&
			(name.start < start || name.end > token_start(gap.text, gap.end));
		bool is_own = !strstr(theirs, key) && !strstr(other.text->source, key);

		if (overlaps && is_own && (gap_size(other) || is_lengthened))
			return true;
	}
	return false;
}

static bool starts_with_one_of(Gap gap, const char *characters)
{
	gunichar first = fold_char(g_utf8_get_char(token_start(gap.text, gap.start)));

	return gap_size(gap) && g_utf8_strchr(characters, -1, first);
}

/* Returns whether a short gap has a name that the other one replaces. */
static bool loses_name(const Tagger *tagger, Gap gap, Gap other)
{
	bool is_suffix =
		gap_size(gap) == 1 && !gap_size(other) && starts_with_one_of(gap, "省市县区州国");
	bool becomes_pronoun = starts_with_one_of(other, "我本该他她其");

	return gap_size(gap) && !is_suffix && !becomes_pronoun && has_own_name(tagger, gap, other);
}

/*
 * The tagger misses some names, so a name on one side suffices where little else differs. One
 * character in place of another is more likely a typing error, unless it makes another name.
 */
static bool changes_name(const Tagger *tagger, Gap a, Gap b)
{
	bool may_be_typo = gap_size(a) == 1 && gap_size(b) == 1;

	if (MAX(gap_size(a), gap_size(b)) <= MAX_NAME_TOKENS && !may_be_typo)
		return loses_name(tagger, a, b) || loses_name(tagger, b, a);
	return gap_size(a) && gap_size(b) && has_own_name(tagger, a, b) &&
	       has_own_name(tagger, b, a);
}

/* Returns whether a gap is in its own article's title, and not in the other one's. */
static bool is_in_own_title(Gap gap, Gap other, const char *title, const char *other_title)
{
	/* One inserted character is too likely to be in a title by chance. */
	if (gap_size(gap) < (gap_size(other) ? 1 : 2))
		return false;

	const char *last = token_start(gap.text, gap.end - 1);
	g_autofree char *key =
		span_key((TextSpan){ token_start(gap.text, gap.start), g_utf8_next_char(last) });

	return strstr(title, key) && !strstr(other_title, key);
}

/* Returns whether each title is about something that only its own text has. */
static bool changes_subject(const GArray *differences, const char *title_a, const char *title_b)
{
	bool in_a = false, in_b = false;

	EACH(Difference, found, differences) {
		in_a = in_a || is_in_own_title(found->a, found->b, title_a, title_b);
		in_b = in_b || is_in_own_title(found->b, found->a, title_b, title_a);
	}
	return in_a && in_b;
}

/* Counts the tokens that were changed, without those that were only cut from either end. */
static size_t count_changed(const GArray *differences)
{
	size_t changed = 0;

	EACH(Difference, found, differences) {
		Gap a = found->a, b = found->b;
		bool is_at_edge = (!a.start && !b.start) ||
				  (a.end == a.text->count && b.end == b.text->count);

		changed +=
			is_at_edge ? MIN(gap_size(a), gap_size(b)) : MAX(gap_size(a), gap_size(b));
	}
	return changed;
}

bool copy_texts_match(const Tagger *tagger, CopyText first, CopyText second)
{
	g_auto(Text) a = text_read(first.body);
	g_auto(Text) b = text_read(second.body);
	g_autoptr(GArray) differences = g_array_new(false, false, sizeof(Difference));
	size_t shared = align(&a, &b, differences);
	bool is_late = first.time != TIME_NONE && second.time != TIME_NONE &&
		       ABS(first.time - second.time) > MAX_EDITING_TIME;

	if (shared < MIN_SHARE_OF_SHORTER * MIN(a.count, b.count) ||
	    shared < MIN_SHARE_OF_LONGER * MAX(a.count, b.count))
		return false;
	if (is_late && count_changed(differences) > MAX_LATE_CHANGED_SHARE * shared)
		return false;
	if (changes_subject(differences, first.title, second.title))
		return false;
	EACH(Difference, found, differences)
		if (changes_number(found->a, found->b))
			return false;
	EACH(Difference, found, differences)
		if (changes_name(tagger, found->a, found->b))
			return false;
	return true;
}
