/* The query language: a query is refused with a place, or is a tree that means what it prints. */
#include "fuzz.h"
#include "gaoku/search/expression.h"

static const char *const prefixes[] = { "",	  "title:", "subtitle:", "content:", "person:",
					"place:", "org:",   "entity:",	 "source:",  "type:",
					"url:",	  "id:",    "event:",	 "status:" };

static void append_term(GString *out, const Expression *term)
{
	g_assert_cmpstr(term->text, !=, "");
	g_string_append_printf(out, "%s「", prefixes[term->field + 1]);
	for (const char *p = term->text; *p; p++)
		g_string_append_len(g_string_append(out, *p == '\\' ? "\\" : ""), p, 1);
	g_string_append(out, "」");
}

/* Prints a tree with every operator and bracket spelled out. */
static void append_expression(GString *out, const Expression *expression)
{
	if (expression->kind == EXPRESSION_TERM) {
		append_term(out, expression);
		return;
	}
	g_assert_true((expression->operands->len == 1) == (expression->kind == EXPRESSION_NOT));
	g_string_append(out, expression->kind == EXPRESSION_NOT ? "(NOT " : "(");
	for (size_t i = 0; i < expression->operands->len; i++) {
		const Expression *operand = expression->operands->pdata[i];

		if (i && expression->kind == EXPRESSION_NEAR)
			g_string_append_printf(out, " NEAR/%zu ", operand->distance);
		else if (i)
			g_string_append(out, expression->kind == EXPRESSION_OR ? " OR " : " AND ");
		append_expression(out, operand);
	}
	g_string_append(out, ")");
}

static void fuzz(Sample sample)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(Expression) parsed = expression_parse(sample.text, &error);

	if (!parsed) {
		g_assert_error(error, GAOKU_ERROR, EX_USAGE);
		g_assert_true(g_utf8_validate(error->message, -1, NULL));
		g_assert_true(strchr(error->message, '^'));
		return;
	}

	g_autoptr(GString) first = g_string_new(NULL);
	g_autoptr(GString) second = g_string_new(NULL);

	append_expression(first, parsed);

	/* The printed form may pass a limit, and cannot quote its own closing mark. */
	g_autoptr(Expression) again =
		strstr(sample.text, "」") ? NULL : expression_parse(first->str, &error);

	if (!again) {
		g_assert_true(!error || strstr(error->message, "the query is"));
		return;
	}
	append_expression(second, again);
	g_assert_cmpstr(first->str, ==, second->str);
}
