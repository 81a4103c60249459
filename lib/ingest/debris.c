/* Removes debris from an article's text, and recognises the credits of a printed page. */
#include "gaoku/ingest/debris.h"
#include "gaoku/core/regex_once.h"
#include "gaoku/nlp/addresses.h"

/* Matches the page's number in titles such as "03版 - 大桥通车" and "A01版 - 大桥通车". */
#define PAGE_PREFIX "第?([A-Z][0-9]{1,2}|[0-9]{2})\\s?版\\s*[-–—－]\\s*(?=[^\\s—])"

/*
 * Founder's publishing system, which many newspapers use, puts metadata in an HTML comment after
 * the story. Feeds lose the comment's start, and often go on to the page's footer and scripts.
 */
#define METADATA_END "/enpproperty-->"
#define METADATA                                                                   \
	"(?s)\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d:\\d\\d:\\d.{0,2000}?" METADATA_END \
	"(?:\\s*+.{0,20}版\\s?权\\s?所\\s?有.*)?"

/* Removes every match from a field that contains `sign`. A field is never left blank. */
static void remove_matches(Record *article, const char *field, const char *sign, GRegex **cache,
			   const char *pattern)
{
	const char *text = record_text(article, field);

	if (!text || !strstr(text, sign))
		return;

	g_autofree char *rest =
		g_regex_replace_literal(regex_once(cache, pattern, 0), text, -1, 0, "", 0, NULL);
	g_autofree char *trimmed = text_trimmed(rest ?: "");

	if (*trimmed && strcmp(trimmed, text) != 0)
		record_set_text(article, field, trimmed);
}

static void move_page_number(Record *article)
{
	static GRegex *cache;
	const char *title = record_text_or_empty(article, "title");
	g_autoptr(GMatchInfo) match = NULL;
	int size;

	if (!strstr(title, "版") ||
	    !g_regex_match(regex_once(&cache, PAGE_PREFIX, G_REGEX_ANCHORED), title, 0, &match))
		return;

	g_autofree char *page = g_match_info_fetch(match, 1);

	g_match_info_fetch_pos(match, 0, NULL, &size);
	record_take_text(article, "title", g_strdup(title + size));
	if (!record_get(article, "printPage").size)
		record_set_text(article, "printPage", page);
}

static void join_padded_names(Record *article, const char *field)
{
	const char *text = record_text(article, field);
	g_autofree char *joined = text ? text_join_padded_names(text) : NULL;

	if (joined && strcmp(joined, text) != 0)
		record_set_text(article, field, joined);
}

/*
 * A colour code may have lost its escape character to trimming, HTML stripping or copying. What is
 * left counts as a code only in a text that also resets the colour or has whole codes.
 */
static void remove_terminal_codes(Record *article, const char *field)
{
	static const char *const signs[] = { "\033", "[0m", "[00m", "[39m" };
	static GRegex *cache;

	if (!strpbrk(record_text_or_empty(article, field), "[\033"))
		return;
	for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
		remove_matches(article, field, signs[i], &cache,
			       TERMINAL_CODE_PATTERN "|\\[[0-9;]{1,32}m(?![\\],)])");
}

void article_remove_debris(Record *article)
{
	static const char *const texts[] = { "title",	    "content", "subTitle",
					     "repairTitle", "source",  "author" };
	static GRegex *metadata;

	for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
		remove_terminal_codes(article, texts[i]);
	remove_matches(article, "content", METADATA_END, &metadata, METADATA);
	move_page_number(article);
	join_padded_names(article, "author");
	join_padded_names(article, "作者");
}

bool article_is_page_credit(const Record *article)
{
	static const char pattern[] = "(?:" PAGE_PREFIX ")?(?:本|[一二三四五六七八九十0-9]{1,3})版"
				      "(?:责编|责任编辑|编辑|主编)[\\s:：]";
	static GRegex *cache;
	const char *title = record_text_or_empty(article, "title");

	if (!strstr(title, "编") || record_is(article, "status", "DELETE") ||
	    record_is(article, "status", "DISABLE") ||
	    !g_regex_match(regex_once(&cache, pattern, G_REGEX_ANCHORED), title, 0, NULL))
		return false;

	/* A picture's caption may be filed under the credits, and any sentence counts as news. */
	g_autofree char *story = boilerplate_strip(record_text_or_empty(article, "content"));

	return !strstr(story, "。") && !strstr(story, "！") && !strstr(story, "？");
}
