/*
 * Cuts XML into tags and text, and repairs the faults that are common in feeds. A strict parser
 * stops at the first of them, and libxml2's recovery mode drops text without saying so.
 */
#pragma once

#include "gaoku/core/input_source.h"

typedef enum {
	TOKEN_END_OF_INPUT,
	TOKEN_TEXT,
	TOKEN_CDATA,
	TOKEN_START_TAG,
	TOKEN_END_TAG,
	TOKEN_EMPTY_TAG,
	TOKEN_IGNORED, /* a comment, a processing instruction or a document type */
} XmlTokenKind;

enum { MAX_XML_NAME_BYTES = 127 };

/* A token's text is valid until the input is next used. */
typedef struct {
	XmlTokenKind kind;
	const char *text;
	size_t size;
	char name[MAX_XML_NAME_BYTES + 1]; /* A tag's name, with its prefix. */
} XmlToken;

typedef struct {
	InputSource *source;
	GHashTable *entities; /* The text of each entity that the document type declares. */
} XmlScanner;

/*
 * Consumes the next token. If `in_text` is true, only end tags and CDATA sections are markup. Fails
 * if the document declares an entity that is external, long or made of other entities.
 */
bool xml_next_token(XmlScanner *scanner, bool in_text, XmlToken *token, GError **error);
/*
 * Appends a token as well-formed XML that uses no document type. It stops once `out` is over the
 * size limit for records.
 */
void xml_append_token(const XmlScanner *scanner, const XmlToken *token, GString *out);
