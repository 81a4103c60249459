/* An Expression is the syntax tree of a query in the language of `search --query`. */
#pragma once

#include "gaoku/core/error.h"

/* The depth counts brackets and negations. NEAR's distance is in characters. */
enum { MAX_QUERY_CHARACTERS = 10000, MAX_QUERY_DEPTH = 32, MAX_NEAR_DISTANCE = 1000000 };

/* The field that a term is looked for in. The fields up to QUERY_FIELD_CONTENT hold running text.
 */
typedef enum {
	QUERY_FIELD_NONE = -1,
	QUERY_FIELD_TITLE,
	QUERY_FIELD_SUBTITLE,
	QUERY_FIELD_CONTENT,
	QUERY_FIELD_PERSON,
	QUERY_FIELD_PLACE,
	QUERY_FIELD_ORG,
	QUERY_FIELD_ENTITY,
	QUERY_FIELD_SOURCE,
	QUERY_FIELD_TYPE,
	QUERY_FIELD_URL,
	QUERY_FIELD_ID,
	QUERY_FIELD_EVENT,
	QUERY_FIELD_STATUS,
} QueryField;

typedef enum {
	EXPRESSION_TERM,
	EXPRESSION_AND,
	EXPRESSION_OR,
	EXPRESSION_NOT,
	/* Each operand is a term of running text, or an OR of such operands. */
	EXPRESSION_NEAR,
} ExpressionKind;

typedef struct {
	ExpressionKind kind;
	GPtrArray *operands;
	/* A term's text, which is not empty, and the field that applies to it. */
	char *text;
	QueryField field;
	bool is_quoted;
	/* In an operand of NEAR, the most characters between it and the operand before it. */
	size_t distance;
} Expression;

/* Parses valid UTF-8. Fails with EX_USAGE and a message that shows the place of the mistake. */
Expression *expression_parse(const char *query, GError **error);
void expression_free(Expression *expression);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Expression, expression_free)
