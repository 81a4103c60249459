/*
 * Parses the query language by recursive descent. Full-width characters equal their ASCII forms.
 *
 *	or      = and { "OR" and }
 *	and     = not { [ "AND" ] not }
 *	not     = ( "NOT" | "-" ) not | near
 *	near    = operand { "NEAR/n" operand }
 *	operand = FIELD ":" operand | "(" or ")" | PHRASE | WORD
 */
#include "gaoku/core/terminal.h"
#include "gaoku/core/text.h"
#include "gaoku/search/expression.h"
#include "gaoku/store/articles.h"

/* How much of the query an error shows on each side of the mistake. */
enum { MAX_CONTEXT_CHARACTERS = 18 };

static const char *const field_names[] = { "title", "subtitle", "content", "person", "place",
					   "org",   "entity",	"source",  "type",   "url",
					   "id",    "event",	"status",  NULL };

typedef struct {
	const char *query;
	const char *at; /* The start of the next token. White space is already skipped. */
	size_t depth;
	QueryField field;
	GError **error;
} Parser;

typedef Expression *(*Rule)(Parser *parser);

static Expression *expression_new(ExpressionKind kind, Expression *first)
{
	Expression *expression = g_new0(Expression, 1);

	expression->kind = kind;
	expression->operands = g_ptr_array_new_with_free_func((GDestroyNotify)expression_free);
	if (first)
		g_ptr_array_add(expression->operands, first);
	return expression;
}

void expression_free(Expression *expression)
{
	g_ptr_array_unref(expression->operands);
	g_free(expression->text);
	g_free(expression);
}

/* Sets an error that shows the query with a caret under `place`, and returns NULL. */
G_GNUC_PRINTF(3, 4)
static Expression *refuse(const Parser *parser, const char *place, const char *format, ...)
{
	const char *start = place, *end = place;
	va_list args;

	va_start(args, format);
	g_autofree char *cause = g_strdup_vprintf(format, args);
	va_end(args);
	for (int i = 0; i < MAX_CONTEXT_CHARACTERS; i++) {
		start = start > parser->query ? g_utf8_prev_char(start) : start;
		end = *end ? g_utf8_next_char(end) : end;
	}

	g_autoptr(GString) line = g_string_new(start > parser->query ? "..." : "");

	terminal_append(line, start, place - start, false);

	int column = terminal_width(line->str);

	terminal_append(line, place, end - place, false);
	return fail_null(parser->error, EX_USAGE, "at character %zu: %s\n  %s%s\n  %*s^",
			 text_length(parser->query, place - parser->query) + 1, cause, line->str,
			 *end ? "..." : "", column, "");
}

/* Returns the character at `p`, with a full-width one narrowed to ASCII. */
static gunichar char_at(const char *p)
{
	gunichar c = g_utf8_get_char(p);

	if (char_is_hyphen(c))
		return '-';
	return c >= U'！' && c <= U'～' ? c - U'！' + '!' : c;
}

static void advance(Parser *parser, const char *to)
{
	while (*to && char_is_space(g_utf8_get_char(to)))
		to = g_utf8_next_char(to);
	parser->at = to;
}

/* Returns the marks that may end a phrase, or NULL if `opening` does not begin one. */
static const char *closing_quotes(gunichar opening)
{
	switch (opening) {
	case '"':
		return "\"";
	case U'“':
	case U'”':
		return "”“\"";
	case U'「':
		return "」";
	case U'『':
		return "』";
	default:
		return NULL;
	}
}

static const char *end_of_word(const char *p)
{
	for (gunichar c; (c = char_at(p)); p = g_utf8_next_char(p))
		if (char_is_space(c) || c == '(' || c == ')' || closing_quotes(c))
			break;
	return p;
}

/* Returns the characters from `start` to `end` as a new string, with full-width ones narrowed. */
static char *narrowed(const char *start, const char *end)
{
	GString *text = g_string_new(NULL);

	for (const char *p = start; p < end; p = g_utf8_next_char(p))
		g_string_append_unichar(text, char_at(p));
	return g_string_free(text, false);
}

static char *next_word(const Parser *parser)
{
	return narrowed(parser->at, end_of_word(parser->at));
}

static bool is_at(const Parser *parser, const char *operator)
{
	g_autofree char *word = next_word(parser);

	return strcmp(word, operator) == 0;
}

static bool is_at_near(const Parser *parser)
{
	g_autofree char *word = next_word(parser);

	return strcmp(word, "NEAR") == 0 || g_str_has_prefix(word, "NEAR/");
}

/* Steps over an operator, and returns false if the next token is something else. */
static bool take(Parser *parser, const char *operator)
{
	if (!is_at(parser, operator))
		return false;
	advance(parser, end_of_word(parser->at));
	return true;
}

static bool take_char(Parser *parser, gunichar c)
{
	if (char_at(parser->at) != c)
		return false;
	advance(parser, g_utf8_next_char(parser->at));
	return true;
}

/* Applies a rule one level deeper. `opening` is the token that began the level. */
static Expression *descend(Parser *parser, const char *opening, Rule rule)
{
	if (parser->depth == MAX_QUERY_DEPTH)
		return refuse(parser, opening, "the query is nested more than %d deep",
			      MAX_QUERY_DEPTH);
	parser->depth++;

	Expression *expression = rule(parser);

	parser->depth--;
	return expression;
}

/* Returns a term for the token that ends at `end`, and steps over that token. */
static Expression *take_term(Parser *parser, const char *text, const char *end)
{
	if (!*text)
		return refuse(parser, parser->at, "the phrase is empty");
	if (parser->field == QUERY_FIELD_STATUS && text_choice(status_names, text) < 0 &&
	    g_ascii_strcasecmp(text, "all") != 0)
		return refuse(parser, parser->at, "a status is ENABLE, DISABLE, DELETE or all");

	Expression *term = expression_new(EXPRESSION_TERM, NULL);

	term->text = g_strdup(text);
	term->field = parser->field;
	term->is_quoted = closing_quotes(char_at(parser->at));
	advance(parser, end);
	return term;
}

static Expression *parse_phrase(Parser *parser, const char *closing)
{
	g_autoptr(GString) text = g_string_new(NULL);

	for (const char *p = g_utf8_next_char(parser->at); *p; p = g_utf8_next_char(p)) {
		if (g_utf8_strchr(closing, -1, char_at(p)))
			return take_term(parser, text->str, g_utf8_next_char(p));
		if (*p == '\\' && (p[1] == '\\' || closing_quotes(char_at(p + 1))))
			p++;
		g_string_append_unichar(text, g_utf8_get_char(p));
	}
	return refuse(parser, parser->at, "this quotation mark is never closed");
}

static Expression *parse_or(Parser *parser);

/* Parses what may follow a field's colon. A colon in it is text, as in a URL. */
static Expression *parse_value(Parser *parser)
{
	const char *start = parser->at, *end = end_of_word(start);
	const char *closing = closing_quotes(char_at(start));

	if (closing)
		return parse_phrase(parser, closing);
	if (take_char(parser, '(')) {
		g_autoptr(Expression) group = descend(parser, start, parse_or);

		if (group && !take_char(parser, ')'))
			return refuse(parser, start, "this bracket is never closed");
		return g_steal_pointer(&group);
	}
	if (start == end)
		return refuse(parser, start, "expected a term before %s",
			      *start ? "the bracket" : "the end of the query");
	if (is_at(parser, "AND") || is_at(parser, "OR") || is_at(parser, "NOT") ||
	    is_at_near(parser))
		return refuse(parser, start, "expected a term before the operator");
	if (char_at(start) == '-')
		return refuse(parser, start,
			      "a minus goes before a field or a bracket; quote it to find it");

	g_autofree char *word = g_strndup(start, end - start);

	return take_term(parser, word, end);
}

static Expression *parse_operand(Parser *parser)
{
	const char *colon = parser->at;

	while (char_at(colon) < 0x80 && g_ascii_isalpha(char_at(colon)))
		colon = g_utf8_next_char(colon);
	if (colon == parser->at || char_at(colon) != ':')
		return parse_value(parser);

	g_autofree char *name = narrowed(parser->at, colon);
	QueryField outer = parser->field;

	parser->field = text_choice(field_names, name);
	if (parser->field == QUERY_FIELD_NONE) {
		g_autofree char *names = g_strjoinv(", ", (char **)field_names);

		refuse(parser, parser->at, "there is no field \"%.40s\"", name);
		return fail_hint_null(parser->error,
				      "quote a text that has a colon; the fields are %s", names);
	}
	advance(parser, g_utf8_next_char(colon));

	Expression *value = parse_value(parser);

	parser->field = outer;
	return value;
}

static bool has_positions(const Expression *expression)
{
	if (expression->kind == EXPRESSION_TERM)
		return expression->field <= QUERY_FIELD_CONTENT;
	for (size_t i = 0; i < expression->operands->len; i++)
		if (!has_positions(expression->operands->pdata[i]))
			return false;
	return expression->kind == EXPRESSION_OR;
}

/* Returns a list's only operand in place of the list, or else the list. */
static Expression *simplified(Expression *list)
{
	if (list->operands->len > 1)
		return list;

	Expression *only = g_ptr_array_steal_index(list->operands, 0);

	expression_free(list);
	return only;
}

static Expression *parse_near(Parser *parser)
{
	g_autoptr(Expression) near = expression_new(EXPRESSION_NEAR, NULL);

	for (guint64 distance = 0;; advance(parser, end_of_word(parser->at))) {
		const char *start = parser->at;
		Expression *operand = parse_operand(parser);

		if (!operand)
			return NULL;
		operand->distance = distance;
		g_ptr_array_add(near->operands, operand);
		if ((near->operands->len > 1 || is_at_near(parser)) && !has_positions(operand))
			return refuse(parser, start,
				      "NEAR takes words and phrases of the text, or an OR of them");
		if (!is_at_near(parser))
			return simplified(g_steal_pointer(&near));

		g_autofree char *word = next_word(parser);
		const char *slash = strchr(word, '/');

		if (!slash || !g_ascii_string_to_unsigned(slash + 1, 10, 0, MAX_NEAR_DISTANCE,
							  &distance, NULL))
			return refuse(parser, parser->at,
				      "NEAR needs a distance of 0 to %d characters, as in NEAR/50",
				      MAX_NEAR_DISTANCE);
	}
}

static Expression *parse_not(Parser *parser)
{
	const char *start = parser->at;

	if (take_char(parser, '-')) {
		if (parser->at != g_utf8_next_char(start))
			return refuse(parser, start,
				      "a minus must touch the term that it excludes");
	} else if (!take(parser, "NOT")) {
		return parse_near(parser);
	}

	Expression *operand = descend(parser, start, parse_not);

	return operand ? expression_new(EXPRESSION_NOT, operand) : NULL;
}

static bool take_and(Parser *parser)
{
	return take(parser, "AND") ||
	       (*parser->at && char_at(parser->at) != ')' && !is_at(parser, "OR"));
}

static bool take_or(Parser *parser)
{
	return take(parser, "OR");
}

static Expression *parse_list(Parser *parser, ExpressionKind kind, Rule rule,
			      bool (*take_operator)(Parser *parser))
{
	g_autoptr(Expression) list = expression_new(kind, NULL);

	do {
		Expression *operand = rule(parser);

		if (!operand)
			return NULL;
		g_ptr_array_add(list->operands, operand);
	} while (take_operator(parser));
	return simplified(g_steal_pointer(&list));
}

static Expression *parse_and(Parser *parser)
{
	return parse_list(parser, EXPRESSION_AND, parse_not, take_and);
}

static Expression *parse_or(Parser *parser)
{
	return parse_list(parser, EXPRESSION_OR, parse_and, take_or);
}

Expression *expression_parse(const char *query, GError **error)
{
	Parser parser = { query, .field = QUERY_FIELD_NONE, .error = error };

	if (text_length(query, strlen(query)) > MAX_QUERY_CHARACTERS)
		return refuse(&parser, g_utf8_offset_to_pointer(query, MAX_QUERY_CHARACTERS),
			      "the query is longer than %d characters", MAX_QUERY_CHARACTERS);
	advance(&parser, query);

	g_autoptr(Expression) expression = parse_or(&parser);

	if (expression && *parser.at)
		return refuse(&parser, parser.at, "this bracket was never opened");
	return g_steal_pointer(&expression);
}
