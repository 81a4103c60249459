/* Converts HTML to plain text, and saved pages to articles. */
#pragma once

#include "gaoku/core/input_source.h"

/* Fails with EX_DATAERR if elements are nested so deeply that html_strip() would stop early. */
bool html_check_depth(const char *text, GError **error);

/*
 * Returns a new string without tags, scripts and character entities, with "\n" between paragraphs.
 * Returns NULL if the text is not HTML, such as "a<b" or "AT&T". Plain text costs one quick scan.
 */
char *html_strip(const char *text);

/* Has a page that is not UTF-8 read in the encoding that it declares. */
bool html_use_declared_encoding(InputSource *source, GError **error);

/*
 * Converts a page to a new record with `title` and `content`, and with those of `publishTime`,
 * `source`, `author` and `url` that it states. The bytes end in a NUL. Fails with EX_DATAERR if the
 * page is nested too deeply, or if the article is not valid UTF-8; the rest of the page need not
 * be.
 */
Record *html_read_page(const char *bytes, size_t size, GError **error);
