/*
 * This file detects a load whose id belongs to an unrelated article. It compares the articles and
 * not their files, because a new export may have a new name, and another system's export may have
 * the old name.
 */
#include "gaoku/store/id_collisions.h"
#include "gaoku/core/urls.h"
#include "gaoku/store/article_similarity.h"
#include "gaoku/store/articles.h"
#include "gaoku/store/corrections.h"

enum { MAX_SHOWN_CHARACTERS = 60 };

static bool is_from_other_origin(const Record *given, const Record *stored)
{
	if (article_source_stamp(given, "source").size && !record_text(given, LOAD_ORIGIN))
		return !article_source_stamps_agree(given, stored, "source") &&
		       article_write_kind(given, stored) != WRITE_EDIT;
	return record_text(given, LOAD_ORIGIN) && article_write_kind(given, stored) != WRITE_EDIT;
}

/* Returns true if the title and content are the same, which outweighs any other difference. */
static bool is_identical(const Record *given, const Record *stored)
{
	return json_is_set(record_get(given, "title")) &&
	       json_is_set(record_get(given, "content")) && article_has_same_text(given, stored);
}

static bool can_be_compared(const Record *given, const Record *stored)
{
	if (record_text(given, "title") && record_text(stored, "title"))
		return true;
	return record_text(given, "content") && record_text(stored, "content");
}

/*
 * Returns true if two articles with the same id also have the same URL, which confirms that they
 * are one article. It does not count if the id was derived from the URL.
 */
static bool is_confirmed_by_url(const Record *given, const Record *stored)
{
	if (!article_has_same_url(given, stored))
		return false;

	g_autofree char *url = url_without_tracking(record_text(given, "url"));
	g_autofree char *derived = url_derive_id(url);

	return !g_str_has_suffix(record_text(given, "id"), derived);
}

/*
 * Returns true if the id is the URN of a NewsML item. No other article has it, and its
 * versions may share no text, as a flash, the whole story and a notice of cancellation do.
 */
static bool has_unique_guid(const Record *given)
{
	const char *guid = record_text_or_empty(given, "guid");

	return g_str_has_prefix(guid, "urn:newsml:") && record_is(given, "id", guid);
}

static char *shown_title(const Record *article)
{
	const char *title =
		record_text(article, "title") ?: record_text_or_empty(article, "content");
	long length = MIN(g_utf8_strlen(title, -1), MAX_SHOWN_CHARACTERS);

	return g_strdelimit(g_utf8_substring(title, 0, length), "\n", ' ');
}

bool article_check_collision(const Record *given, const Record *stored, GError **error)
{
	if (!stored || record_is_true(given, LOAD_OVERWRITES))
		return true;
	if (is_identical(given, stored) || has_unique_guid(given))
		return true;
	if (!is_from_other_origin(given, stored) || !can_be_compared(given, stored))
		return true;
	if (is_confirmed_by_url(given, stored) || article_resemblance(given, stored) > 0)
		return true;

	g_autofree char *title = shown_title(given), *stored_title = shown_title(stored);
	bool is_row = article_source_stamp(given, "source").size;

	/*
	 * When a rejected record is saved, only the first line of its error message is kept, so
	 * that line gives the usual remedy.
	 */
	error_set(error, EX_DATAERR,
		  "did not store \"%s\": its id \"%s\" belongs to the unrelated article \"%s\"; %s",
		  title, record_text(given, "id"), stored_title,
		  is_row ? "set id-prefix in the source's section"
			 : "load it with ingest --id-prefix TEXT");
	return fail_hint(error,
			 "if it is a new version of that article, load it with ingest --overwrite");
}
