/* Declares the HTML walker and the text layout that html.c and the reader of pages share. */
#pragma once

#include "gaoku/article/html.h"
#include "gaoku/core/regex_once.h"

#include <libxml/HTMLparser.h>

/* Builds text as a browser lays it out, with white space collapsed and a line per paragraph. */
typedef struct {
	GString *text;
	size_t hidden;	 /* The number of open HTML elements whose text is not displayed. */
	size_t verbatim; /* The number of open HTML elements that preserve line breaks. */
	/*
	 * The white space seen since the last visible character of the text: a space, a newline, or
	 * 0 for none.
	 */
	char gap;
	bool paragraph_ended; /* True if a paragraph has ended since the last character. */
} PlainText;

void plain_text_open(PlainText *plain, const char *element);
void plain_text_close(PlainText *plain, const char *element);
void plain_text_add(PlainText *plain, const char *text, size_t size);

typedef struct {
	/*
	 * A callback for each opening HTML tag. `attributes` alternates names and values, and ends
	 * in NULL. A value may be NULL.
	 */
	void (*open)(void *data, const char *element, const char **attributes);
	void (*close)(void *data, const char *element);
	void (*text)(void *data, const char *text, size_t size);
	void *data;
	size_t scanned; /* html_walk() counts here the work that misplaced tags have caused. */
} HtmlVisitor;

/*
 * Passes the elements and text of `html` to the visitor, repairing malformed markup and building no
 * tree. Fails with EX_DATAERR if the walk stopped because elements are nested too deeply.
 */
bool html_walk(const char *html, HtmlVisitor *visitor, GError **error);

/* Returns true if a name is in a list. Comparing first letters saves most calls of strcmp(). */
static inline bool html_name_is_in(const char *const *names, const char *name)
{
	for (; *names; names++)
		if (**names == *name && strcmp(*names, name) == 0)
			return true;
	return false;
}

/* Returns a case-insensitive byte regex, which is compiled into `*cache` on first use. */
static inline const GRegex *html_pattern(GRegex **cache, const char *pattern)
{
	return regex_once(cache, pattern, G_REGEX_RAW | G_REGEX_CASELESS | G_REGEX_OPTIMIZE);
}
