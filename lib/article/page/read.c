/* Reads a saved page as an article: its encoding, and then its title, story and byline. */
#include "../html_private.h"
#include "gaoku/core/config.h"
#include "gaoku/core/text.h"
#include "page.h"

enum {
	/* A shorter text with no sentence may stand in for a story that a script reveals. */
	MIN_VISIBLE_STORY_BYTES = 200,
	MIN_HIDDEN_STORY_BYTES = 300,
};

bool html_use_declared_encoding(InputSource *source, GError **error)
{
	static GRegex *cache;
	const GRegex *declaration = html_pattern(
		&cache, "<!--(?s:.*?)(?:-->|\\z)(*SKIP)(*FAIL)"
			"|<(?:meta\\s[^<>]*?charset|\\?xml\\s[^<>]*?encoding)\\s*+=[\\s\"']*+"
			"(?!utf-?8)([\\w:.-]{1,40})");
	g_autoptr(GMatchInfo) match = NULL;
	const char *text;
	size_t size;

	if (!source_peek(source, limits.record + 1, &text, &size, error))
		return false;
	if (text_check(text, size, NULL) ||
	    !g_regex_match_full(declaration, text, (gssize)size, 0, 0, &match, NULL))
		return true;

	g_autofree char *label = g_match_info_fetch(match, 1);

	return source_use_declared_encoding(source, label, error);
}

static Record *extract(const char *html, bool shows_hidden, GError **error)
{
	g_autoptr(Page) page = page_parse(html, shows_hidden, error);

	if (!page)
		return NULL;

	Record *article = record_new();

	record_take_text(article, "title", page_find_title(page));
	record_take_text(article, "content", page_find_story(page));
	page_find_byline(page, html, article);

	const char *url = PAGE_METADATA(page, "<url>", "url");

	if (url && strstr(url, "://"))
		record_set_text(article, "url", url);
	return article;
}

static Record *extract_best(const char *html, GError **error)
{
	g_autoptr(Record) visible = extract(html, false, error);
	const char *story = visible ? record_text(visible, "content") : NULL;

	if (!story || strlen(story) >= MIN_VISIBLE_STORY_BYTES || strstr(story, "。"))
		return g_steal_pointer(&visible);

	g_autoptr(Record) hidden = extract(html, true, NULL);
	bool is_hidden = strlen(record_text(hidden, "content")) >= MIN_HIDDEN_STORY_BYTES;

	return is_hidden ? g_steal_pointer(&hidden) : g_steal_pointer(&visible);
}

static bool is_intact(const Record *article)
{
	for (size_t i = 0; i < record_field_count(article); i++)
		if (strstr(record_text(article, record_name_at(article, i)), "\ufffd"))
			return false;
	return *record_text(article, "content");
}

Record *html_read_page(const char *bytes, size_t size, GError **error)
{
	g_autoptr(GError) invalid = NULL;

	if (text_check(bytes, size, &invalid))
		return extract_best(bytes, error);

	/* Sites cut teasers off in the middle of a character, which need not cost the story. */
	g_autofree char *repaired = g_utf8_make_valid(bytes, (gssize)size);
	g_autoptr(Record) article = extract_best(repaired, error);

	if (article && !is_intact(article))
		return fail_with_null(error, &invalid);
	return g_steal_pointer(&article);
}
