/*
 * Cleans an article with one rule for each field. A rule sets a field only if it changes the value,
 * so text that is already clean is never encoded again.
 */
#include "gaoku/ingest/clean.h"
#include "gaoku/article/html.h"
#include "gaoku/core/text.h"
#include "gaoku/ingest/feed_items.h"
#include "gaoku/store/corrections.h"
#include "gaoku/store/store.h"

/* The article field that a cleaning rule is working on. Its text is not blank. */
typedef struct {
	Record *article;
	const char *name;
	const char *text;
	const CleanOptions *options;
} Field;

typedef bool (*Rule)(Field *field, GError **error);

/* Replaces the field's text, and takes ownership of the new string. */
static void replace_text(Field *field, char *text)
{
	record_take_text(field->article, field->name, text);
	field->text = text;
}

static bool is_blank(const char *text)
{
	size_t size = strlen(text);

	text_trim(&text, &size);
	return size == 0;
}

static bool trim(Field *field, G_GNUC_UNUSED GError **error)
{
	const char *text = field->text;
	size_t size = strlen(text);

	text_trim(&text, &size);
	if (text != field->text || text[size])
		replace_text(field, g_strndup(text, size));
	return true;
}

static bool clean_content(Field *field, GError **error)
{
	if (!field->options->is_plain && !html_check_depth(field->text, error))
		return false;

	char *plain = field->options->is_plain ? NULL : html_strip(field->text);

	if (plain)
		replace_text(field, plain);
	return trim(field, error);
}

/*
 * Cleans an article's title. A title that contains <script> is taken to be about that tag, so no
 * HTML is stripped from it.
 */
static bool clean_title(Field *field, GError **error)
{
	bool is_plain = field->options->is_plain || strcasestr(field->text, "<script");

	if (!is_plain && !html_check_depth(field->text, error))
		return false;

	char *plain = is_plain ? NULL : html_strip(field->text);

	if (plain)
		replace_text(field, g_strdelimit(plain, "\n", ' '));
	return trim(field, error);
}

/* Returns true for a rounded number such as 7.3E+18 or 7E+18, but not 7e18, which may be a hash. */
static bool is_rounded(const char *id)
{
	size_t mantissa = strspn(id, "0123456789.,");
	const char *exponent = id + mantissa;

	if (!mantissa || g_ascii_toupper(*exponent++) != 'E')
		return false;
	if (*exponent == '+')
		exponent++;
	else if (id[1] != '.')
		return false;
	return *exponent && !exponent[strspn(exponent, "0123456789")];
}

static bool clean_id(Field *field, GError **error)
{
	trim(field, error);

	size_t digits = strspn(field->text, "0123456789");

	/* pandas writes integers as "123.0" if their column has a missing value. */
	if (digits && strcmp(field->text + digits, ".0") == 0)
		replace_text(field, g_strndup(field->text, digits));
	if (strlen(field->text) > MAX_ID_BYTES)
		return fail(error, EX_DATAERR, "it is longer than %d bytes", MAX_ID_BYTES);
	if (!is_rounded(field->text))
		return true;
	error_set(error, EX_DATAERR, "\"%s\" is a long number that a spreadsheet has rounded",
		  field->text);
	return fail_hint(error, "export it again with the column formatted as text; "
				"or add --map id= to derive ids");
}

static bool clean_time(Field *field, GError **error)
{
	Time time;

	if (time_text_is_undated(field->text)) {
		replace_text(field, g_strdup(""));
		return true;
	}
	if (!time_parse_in(field->text, field->options->zone, field->options->date_order, &time,
			   NULL, error))
		return false;
	record_set_time(field->article, field->name, time);
	return true;
}

/* A field's canonical value followed by its other spellings, ending in NULL. */
typedef const char *const Spellings[5];

static bool normalize_choice(Field *field, const Spellings *values, GError **error)
{
	g_autoptr(GString) list = g_string_new(NULL);
	g_autofree char *folded = g_strstrip(text_fold(field->text));

	for (; **values; values++) {
		if (text_choice(*values, folded) >= 0) {
			replace_text(field, g_strdup(**values));
			return true;
		}
		g_string_append_printf(list, "%s%s", list->len ? ", " : "", **values);
	}
	return fail(error, EX_DATAERR, "\"%s\" is not one of %s", field->text, list->str);
}

static bool add_map_hint(const Field *field, GError **error)
{
	if (field->options->choice_hint)
		return fail_hint(error, "%s", field->options->choice_hint);
	return fail_hint(error,
			 "if that column means something else, add --map %s= to keep it "
			 "as a field of your own",
			 field->name);
}

static bool clean_status(Field *field, GError **error)
{
	static const Spellings values[] = { { "ENABLE", "enabled", "正常", "启用" },
					    { "DISABLE", "disabled", "下架", "禁用" },
					    { "DELETE", "deleted", "删除", "已删除" },
					    { NULL } };

	return normalize_choice(field, values, error) || add_map_hint(field, error);
}

static bool clean_additional_type(Field *field, GError **error)
{
	static const Spellings values[] = { { "NORMAL", "基础素材", "基础" },
					    { "SUPPLEMENT", "补充素材", "补充" },
					    { NULL } };

	return normalize_choice(field, values, error) || add_map_hint(field, error);
}

static const struct {
	const char *name;
	Rule rule;
} rules[] = {
	{ "id", clean_id },
	{ "title", clean_title },
	{ "content", clean_content },
	{ "publishTime", clean_time },
	{ "subTitle", clean_title },
	{ "repairTitle", clean_title },
	{ "materialType", trim },
	{ "materialAdditionalType", clean_additional_type },
	{ "source", trim },
	{ "systemSource", trim },
	{ "url", trim },
	{ "videoUrl", trim },
	{ "audioUrl", trim },
	{ "status", clean_status },
};

/*
 * Applies a rule to one field. A blank field is removed so that it does not erase the stored value;
 * a record must say null to erase one.
 */
static bool clean_field(Field *field, Rule rule, GError **error)
{
	field->text = record_text(field->article, field->name);
	if (!field->text)
		return record_check_text(field->article, field->name, error) ||
		       add_map_hint(field, error);
	if (json_type(record_get(field->article, field->name)) == JSON_NUMBER)
		replace_text(field, g_strdup(field->text));
	if (!is_blank(field->text) && !rule(field, error))
		return fail_prefix(error, "could not read field \"%s\": ", field->name);
	if (is_blank(record_text(field->article, field->name)))
		record_remove(field->article, field->name);
	return true;
}

/* Leaves an unpublished post only the fields by which a stored article is recognised. */
static void keep_identity(Record *post)
{
	static const char *const kept[] = { "id", "guid", "url", "title", UNPUBLISHED, NULL };

	for (size_t i = record_field_count(post); i-- > 0;)
		if (!g_strv_contains(kept, record_name_at(post, i)))
			record_remove(post, record_name_at(post, i));
}

bool article_clean(Record *article, const CleanOptions *options, GError **error)
{
	if (record_is_true(article, UNPUBLISHED))
		keep_identity(article);
	for (size_t i = 0; i < G_N_ELEMENTS(rules); i++)
		if (!clean_field(&(Field){ article, rules[i].name, .options = options },
				 rules[i].rule, error))
			return false;
	if (!record_text(article, "title") && !record_text(article, "content") &&
	    !article_is_takedown(article))
		return fail(error, EX_DATAERR, "the article has neither a title nor content");
	/* A version number from another store would make this store refuse the write. */
	record_remove(article, "_version");
	/* Only this store knows which fields its own editors have corrected. */
	record_remove(article, CORRECTED_FIELDS);
	return true;
}
