/* Recognises markup by its prolog and first element, without loading an XML parser. */
#include "gaoku/core/markup_start.h"
#include "gaoku/core/regex_once.h"
#include "gaoku/core/text.h"

enum { SAMPLE_BYTES = 64 << 10 };

static bool is_feed(const char *root, const char *sample)
{
	static const char *const roots[] = { "rss",	 "feed",	"channel", "entry",
					     "newsItem", "newsMessage", NULL };
	bool is_rss_1 = strcmp(root, "RDF") == 0 && strstr(sample, "channel");
	bool is_sogou = strstr(sample, "<doc>") && strstr(sample, "<contenttitle>");

	return text_choice(roots, root) >= 0 || is_rss_1 || is_sogou;
}

static bool is_html(const char *root, const char *sample)
{
	static const char *const roots[] = { "html", "head",  "body",	"meta", "title", "div",
					     "p",    "table", "script", "h1",	"br",	 NULL };

	return text_choice(roots, root) >= 0 || strcasestr(sample, "<!doctype html");
}

static void copy_group(char *out, size_t size, const GMatchInfo *match, const char *group)
{
	g_autofree char *text = g_match_info_fetch_named(match, group);

	g_strlcpy(out, text ?: "", size);
}

static void classify(const char *sample, MarkupStart *start)
{
	static GRegex *cache;
	const GRegex *prolog = regex_once(
		&cache,
		"^[\\x01- ]*+(?:\\xef\\xbb\\xbf)*+"
		"(?<xml><\\?xml\\s(?:[^>]*?encoding\\s*=\\s*[\"'](?<encoding>[\\w.:-]++))?[^>]*+>)?"
		"(?>\\s++|<\\?.*?\\?>|<!--.*?-->|<!doctype[^[>]*+(?:\\[.*?]\\s*+)?>)*+"
		"(?:<(?:[\\w.-]++:)?(?<root>[a-z_][\\w.-]*+)[\\s/>])?",
		G_REGEX_RAW | G_REGEX_CASELESS | G_REGEX_DOTALL);
	g_autoptr(GMatchInfo) match = NULL;
	char declaration[2];

	if (!g_regex_match(prolog, sample, 0, &match))
		return;
	copy_group(declaration, sizeof(declaration), match, "xml");
	copy_group(start->root, sizeof(start->root), match, "root");
	copy_group(start->encoding, sizeof(start->encoding), match, "encoding");
	if (!*declaration && !*start->root)
		return;
	if (is_feed(start->root, sample))
		start->kind = MARKUP_FEED;
	else
		start->kind = is_html(start->root, sample) ? MARKUP_HTML : MARKUP_XML;
}

bool markup_start_peek(InputSource *source, MarkupStart *start, GError **error)
{
	const char *text;
	size_t size, blanks = 0;

	*start = (MarkupStart){ .kind = MARKUP_NONE };
	/* Other input is not read ahead, since it may come slowly through a pipe. */
	do {
		if (!source_peek(source, blanks + 1, &text, &size, error))
			return false;
	} while (blanks < MIN(size, SAMPLE_BYTES) && (unsigned char)text[blanks] <= ' ' &&
		 ++blanks);
	if (blanks >= size || text[blanks] != '<')
		return true;
	if (!source_peek(source, SAMPLE_BYTES, &text, &size, error))
		return false;

	g_autofree char *sample = g_strndup(text, MIN(size, SAMPLE_BYTES));

	classify(sample, start);
	return true;
}

bool markup_start_refuse(const InputSource *source, const MarkupStart *start, GError **error)
{
	const char *file = source_origin(source).file;

	if (start->kind == MARKUP_HTML) {
		error_set(error, EX_DATAERR, "could not read \"%s\": it is an HTML page", file);
		return fail_hint(error, "ingest reads a page whose name ends in .html");
	}
	if (start->kind == MARKUP_FEED) {
		error_set(error, EX_DATAERR, "could not read \"%s\": it is a feed", file);
		return fail_hint(error, "ingest makes records of a feed's articles");
	}
	error_set(error, EX_DATAERR, "could not read \"%s\": it is XML of an unknown kind%s%s%s",
		  file, *start->root ? ", which begins with <" : "", start->root,
		  *start->root ? ">" : "");
	return fail_hint(error, "ingest reads RSS, Atom, NewsML-G2, WordPress exports and Sogou's "
				"<doc> files; convert other XML to CSV or JSON");
}

bool markup_peek_is_feed(InputSource *source, bool *has_feed, GError **error)
{
	static GRegex *cache;
	const GRegex *json_feed = regex_once(
		&cache, "^\\s*+\\{[^{[]*?\"version\"\\s*+:\\s*+\"https?:[\\\\/]++jsonfeed\\.org",
		G_REGEX_RAW);
	MarkupStart start;
	const char *text;
	size_t size;

	if (!markup_start_peek(source, &start, error) ||
	    !source_peek(source, 1, &text, &size, error))
		return false;
	size = MIN(size, SAMPLE_BYTES);
	*has_feed = start.kind == MARKUP_FEED ||
		    (memmem(text, size, "jsonfeed", strlen("jsonfeed")) &&
		     g_regex_match_full(json_feed, text, size, 0, 0, NULL, NULL));
	return true;
}

bool markup_check_not_feed(InputSource *source, GError **error)
{
	bool has_feed;

	return markup_peek_is_feed(source, &has_feed, error) &&
	       (!has_feed ||
		markup_start_refuse(source, &(MarkupStart){ .kind = MARKUP_FEED }, error));
}
