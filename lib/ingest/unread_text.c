/* Notices a column of long text in a file whose articles have no content, and warns of it. */
#include "gaoku/ingest/unread_text.h"
#include "gaoku/core/text.h"
#include "gaoku/store/articles.h"

enum { MIN_LONG_TEXT_CHARACTERS = 50 };

/* Tells sentences from a long address or hash. */
static bool is_prose(const char *text)
{
	return strstr(text, "。") || strchr(text, ' ') ||
	       (text_has_han(text, strlen(text)) && !strstr(text, "://"));
}

void unread_text_note(UnreadText *seen, const Record *article)
{
	seen->has_content = seen->has_content || record_get(article, "content").size;
	for (size_t i = 0; !seen->has_content && i < record_field_count(article); i++) {
		const char *name = record_name_at(article, i);
		size_t to_beat = MAX(seen->characters, MIN_LONG_TEXT_CHARACTERS - 1);

		if (record_value_at(article, i).size <= to_beat || article_has_field(name))
			continue;

		const char *text = record_text_or_empty(article, name);
		size_t characters = text_length(text, strlen(text));

		if (characters <= to_beat || !is_prose(text))
			continue;
		g_free(seen->column);
		*seen = (UnreadText){ .column = g_strdup(name), .characters = characters };
	}
}

void unread_text_finish(UnreadText *seen, Cli *cli, const char *file)
{
	if (seen->column && !seen->has_content) {
		g_autofree char *mapping = g_strconcat("content=", seen->column, NULL);
		g_autofree char *quoted = g_shell_quote(mapping);

		cli_say(cli,
			"warning: %s: no column is the content, but \"%s\" holds long text\n"
			"hint: to search and analyse that text, add --map %s",
			file, seen->column, quoted);
	}
	g_free(seen->column);
	*seen = (UnreadText){ 0 };
}
