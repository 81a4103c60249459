/* The built-in function normalise, which unifies width, spaces, case, script or time format. */
#include "builtin.h"
#include "gaoku/core/text.h"

enum { FORM_WIDTH, FORM_SPACE, FORM_FOLD, FORM_LOWER, FORM_UPPER, FORM_TIME };
static const char *const form_names[] = {
	"width", "space", "fold", "lower", "upper", "time", NULL
};

static bool prepare(BuiltinCall *call, GError **error)
{
	g_auto(GStrv) names = call_list(call, "steps");
	GArray *forms = call->state = g_array_new(false, false, sizeof(int));
	int form;

	for (char **name = names; *name; name++) {
		if (!text_choose(form_names, *name, &form, error))
			return fail_prefix(error, "steps: ");
		g_array_append_val(forms, form);
	}
	return true;
}

/* Converts full-width letters and digits to ASCII. Chinese punctuation stays full-width. */
static char *to_half_width(const char *text)
{
	GString *out = g_string_sized_new(strlen(text));

	while (*text) {
		const char *start = text;
		gunichar c = text_next(&text);

		if (c > 0xff00 && c < 0xff5f && g_ascii_isalnum(c - 0xfee0))
			g_string_append_c(out, c - 0xfee0);
		else
			g_string_append_len(out, start, text - start);
	}
	return g_string_free(out, false);
}

/* Collapses each run of white space to a line break if it contains one, and else to one space. */
static char *collapse_spaces(const char *text)
{
	g_autofree char *trimmed = text_trimmed(text);
	GString *out = g_string_sized_new(strlen(trimmed));
	char gap = 0;

	for (const char *p = trimmed; *p;) {
		const char *start = p;
		gunichar c = text_next(&p);

		if (char_is_space(c)) {
			gap = c == '\n' || c == '\r' || gap == '\n' ? '\n' : ' ';
		} else if (c != 0x200b && c != 0xfeff) {
			g_string_append_len(gap ? g_string_append_c(out, gap) : out, start,
					    p - start);
			gap = 0;
		}
	}
	return g_string_free(out, false);
}

static char *apply_form(const char *text, int form, GError **error)
{
	Time time;

	switch (form) {
	case FORM_WIDTH:
		return to_half_width(text);
	case FORM_SPACE:
		return collapse_spaces(text);
	case FORM_FOLD:
		return text_fold(text);
	case FORM_LOWER:
		return g_utf8_strdown(text, -1);
	case FORM_UPPER:
		return g_utf8_strup(text, -1);
	default:
		if (time_text_is_undated(text))
			return g_strdup("");
		return time_parse(text, &time, error) ? g_strdup(time_format(time).text) : NULL;
	}
}

static bool normalise_text(const char *text, GString *json, const void *data, GError **error)
{
	const GArray *forms = data;
	g_autofree char *current = g_strdup(text);

	for (size_t i = 0; current && i < forms->len; i++) {
		g_autofree char *before = current;

		current = apply_form(before, g_array_index(forms, int, i), error);
	}
	if (current && !g_str_equal(current, text))
		json_append_string(json, current);
	return current;
}

static bool normalise(const BuiltinCall *call, Record *record, BuiltinOutput *out, GError **error)
{
	for (char **field = call->fields; *field; field++)
		if (!change_texts(record, *field, *field, normalise_text, call->state, error))
			return false;
	return builtin_emit(out, record);
}

const Builtin normalise_function = {
	"normalise",
	"Bring the width, spaces, case or script of texts, or times, to one form",
	"{\"fields\":null,\"steps\":\"width, space\"}",
	prepare,
	normalise,
	(GDestroyNotify)g_array_unref,
};
