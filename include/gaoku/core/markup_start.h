/* Tells from its first elements whether an input is an XML feed, other XML, or an HTML page. */
#pragma once

#include "gaoku/core/input_source.h"

typedef enum { MARKUP_NONE, MARKUP_HTML, MARKUP_FEED, MARKUP_XML } MarkupKind;

typedef struct {
	MarkupKind kind;
	char root[48];	   /* The name of the first element, without its prefix. */
	char encoding[48]; /* The encoding in the XML declaration, or "". */
} MarkupStart;

/* Examines the start of the unread text, and consumes nothing. */
bool markup_start_peek(InputSource *source, MarkupStart *start, GError **error);
/* Fails with EX_DATAERR, saying what the input is and how it can be read. */
bool markup_start_refuse(const InputSource *source, const MarkupStart *start, GError **error);

/* Sets *has_feed if the input is an XML feed or a JSON Feed, and consumes nothing. */
bool markup_peek_is_feed(InputSource *source, bool *has_feed, GError **error);
/* Refuses a feed, which must not pass for one article. */
bool markup_check_not_feed(InputSource *source, GError **error);
