/* Chooses an input column for each wanted field, by its name, its aliases or the user's map. */
#include "gaoku/core/column_mapping.h"
#include "gaoku/core/text.h"

enum { NO_MATCH = G_MAXINT, MAX_LISTED_NAMES = 40 };

typedef struct {
	const Column *column;
	/*
	 * The column that the user mapped to this field. It is NULL if the user mapped none, and ""
	 * if the field is to be left unread.
	 */
	const char *mapped;
	/* The normalised column names that match this field, the likeliest first. */
	GPtrArray *spellings;
	int first_fallback; /* The index in `spellings` at which the fallback names start. */
	/*
	 * The name of the column chosen for this field, or NULL. It points into the matcher's list
	 * of column names.
	 */
	const char *chosen;
	bool was_found, is_fallback;
} WantedField;

struct ColumnMatcher {
	const char *hint;
	GStrv names;
	size_t count;
	WantedField wanted[];
};

char *column_plain_name(const char *name)
{
	GString *plain = g_string_new(*name == '_' ? "_" : "");

	while (*name) {
		gunichar c = fold_char(text_next(&name));

		if (!char_is_space(c) && !(c < 0x80 && strchr("_-.:*", c)))
			g_string_append_unichar(plain, c);
	}
	return g_string_free(plain, false);
}

static WantedField *find_field(ColumnMatcher *matcher, const char *field)
{
	for (size_t i = 0; i < matcher->count; i++)
		if (g_ascii_strcasecmp(matcher->wanted[i].column->field, field) == 0)
			return &matcher->wanted[i];
	return NULL;
}

static char *list_fields(const ColumnMatcher *matcher, bool only_keys, const char *separator)
{
	GString *list = g_string_new(NULL);

	for (size_t i = 0; i < matcher->count; i++)
		if (matcher->wanted[i].column->key || !only_keys)
			g_string_append_printf(list, "%s%s", list->len ? separator : "",
					       matcher->wanted[i].column->field);
	return g_string_free(list, false);
}

static bool add_mapping(ColumnMatcher *matcher, const char *item, GError **error)
{
	const char *equals = strchr(item, '=');

	if (!equals)
		return fail(error, EX_USAGE, "\"%s\" is not FIELD=COLUMN", item);

	g_autofree char *field = g_strstrip(g_strndup(item, equals - item));
	g_autofree char *fields = list_fields(matcher, false, ", ");
	WantedField *wanted = find_field(matcher, field);

	if (!wanted)
		return fail(error, EX_USAGE, "\"%s\" is not one of the fields %s", field, fields);
	if (wanted->mapped)
		return fail(error, EX_USAGE, "the field \"%s\" is mapped twice", field);
	wanted->mapped = equals + 1;
	g_ptr_array_set_size(wanted->spellings, 0);
	if (*wanted->mapped)
		g_ptr_array_add(wanted->spellings, column_plain_name(wanted->mapped));
	return true;
}

static WantedField wanted_field_new(const Column *column)
{
	GPtrArray *spellings = g_ptr_array_new_with_free_func(g_free);
	int first_fallback = NO_MATCH;

	g_ptr_array_add(spellings, column_plain_name(column->field));
	for (const char *const *alias = column->aliases; alias && *alias; alias++)
		if (g_str_equal(*alias, FALLBACK_NAMES))
			first_fallback = (int)spellings->len;
		else
			g_ptr_array_add(spellings, column_plain_name(*alias));
	return (WantedField){ .column = column,
			      .spellings = spellings,
			      .first_fallback = first_fallback };
}

ColumnMatcher *column_matcher_new(const RowSchema *rows, GError **error)
{
	size_t count = 0;

	while (rows->columns[count].field)
		count++;

	g_autoptr(ColumnMatcher) matcher =
		g_malloc0(sizeof(ColumnMatcher) + count * sizeof(WantedField));

	matcher->names = g_new0(char *, 1);
	matcher->hint = rows->hint;
	matcher->count = count;
	for (size_t i = 0; i < count; i++)
		matcher->wanted[i] = wanted_field_new(&rows->columns[i]);
	for (char *const *map = rows->map; map && *map; map++)
		if (!add_mapping(matcher, *map, error))
			return NULL;
	return g_steal_pointer(&matcher);
}

void column_matcher_free(ColumnMatcher *matcher)
{
	for (size_t i = 0; i < matcher->count; i++)
		g_ptr_array_unref(matcher->wanted[i].spellings);
	g_strfreev(matcher->names);
	g_free(matcher);
}

/* Ranks how well a column name matches a field. A lower rank is better. */
static int rank(const WantedField *wanted, const char *name, const char *plain)
{
	guint index;

	if (!*name ||
	    !g_ptr_array_find_with_equal_func(wanted->spellings, plain, g_str_equal, &index))
		return NO_MATCH;
	return strcmp(name, wanted->mapped ?: wanted->column->field) == 0 ? 0 : 1 + (int)index;
}

static bool is_chosen(const ColumnMatcher *matcher, const char *name)
{
	for (size_t i = 0; i < matcher->count; i++)
		if (matcher->wanted[i].chosen == name)
			return true;
	return false;
}

/*
 * Chooses the best input column for a field. A column that another field already uses is chosen
 * only if the user mapped it explicitly.
 */
static bool choose_for(ColumnMatcher *matcher, WantedField *wanted, char *const *plain)
{
	int best = NO_MATCH;

	for (size_t i = 0; plain[i]; i++) {
		int name_rank = rank(wanted, matcher->names[i], plain[i]);

		if (name_rank < best &&
		    (wanted->mapped || !is_chosen(matcher, matcher->names[i]))) {
			best = name_rank;
			wanted->chosen = matcher->names[i];
			wanted->was_found = true;
		}
	}
	wanted->is_fallback = wanted->chosen && best > wanted->first_fallback;
	return wanted->chosen;
}

size_t column_matcher_choose(ColumnMatcher *matcher, char *const *names)
{
	g_auto(GStrv) plain = g_new0(char *, g_strv_length((GStrv)names) + 1);
	size_t found = 0;

	g_strfreev(matcher->names);
	matcher->names = g_strdupv((GStrv)names);
	for (size_t i = 0; names[i]; i++)
		plain[i] = column_plain_name(names[i]);
	for (size_t i = 0; i < matcher->count; i++)
		matcher->wanted[i].chosen = NULL;
	for (size_t i = 0; i < matcher->count; i++)
		found += matcher->wanted[i].mapped &&
			 choose_for(matcher, &matcher->wanted[i], plain);
	for (size_t i = 0; i < matcher->count; i++)
		found += !matcher->wanted[i].mapped &&
			 choose_for(matcher, &matcher->wanted[i], plain);
	return found;
}

void column_matcher_choose_in(ColumnMatcher *matcher, const Record *record)
{
	size_t count = record_field_count(record);
	g_autofree const char **names = g_new0(const char *, count + 1);

	for (size_t i = 0; i < count; i++)
		names[i] = record_name_at(record, i);
	if (!g_strv_equal(names, (const char *const *)matcher->names))
		column_matcher_choose(matcher, (char *const *)names);
}

const char *column_matcher_column(ColumnMatcher *matcher, const char *field)
{
	const WantedField *wanted = find_field(matcher, field);

	return wanted ? wanted->chosen : NULL;
}

bool column_matcher_uses_fallback(const ColumnMatcher *matcher)
{
	for (size_t i = 0; i < matcher->count; i++)
		if (matcher->wanted[i].is_fallback)
			return true;
	return false;
}

bool column_matcher_is_unmapped(ColumnMatcher *matcher, const char *field)
{
	const WantedField *wanted = find_field(matcher, field);

	return wanted && wanted->mapped && !*wanted->mapped;
}

static bool fail_missing_column(const ColumnMatcher *matcher, const char *missing, GError **error)
{
	g_autoptr(GString) list = g_string_new(NULL);
	size_t i;

	for (i = 0; matcher->names[i] && i < MAX_LISTED_NAMES; i++) {
		g_autofree char *name = g_utf8_substring(
			matcher->names[i], 0, MIN(g_utf8_strlen(matcher->names[i], -1), 40));

		g_string_append_printf(list, "%s\"%s\"", i ? ", " : "",
				       g_strdelimit(name, "\n", ' '));
	}
	return fail(error, EX_DATAERR, "found no column %s among %s%s", missing,
		    i ? list->str : "no fields", matcher->names[i] ? " and more" : "");
}

bool column_matcher_check_key(const ColumnMatcher *matcher, GError **error)
{
	for (size_t i = 0; i < matcher->count; i++)
		if (matcher->wanted[i].column->key && matcher->wanted[i].chosen)
			return true;

	g_autofree char *keys = list_fields(matcher, true, " or ");
	g_autofree char *missing = g_strconcat("for ", keys, NULL);

	fail_missing_column(matcher, missing, error);
	return matcher->hint && fail_hint(error, "%s", matcher->hint);
}

bool column_matcher_check_map(const ColumnMatcher *matcher, GError **error)
{
	for (size_t i = 0; i < matcher->count; i++) {
		const WantedField *wanted = &matcher->wanted[i];

		if (wanted->mapped && *wanted->mapped && !wanted->was_found) {
			g_autofree char *missing = g_strdup_printf("\"%s\" for %s", wanted->mapped,
								   wanted->column->field);

			return fail_missing_column(matcher, missing, error);
		}
	}
	return true;
}

static void keep_as_original(Record *renamed, const Record *record, const char *field)
{
	g_autoptr(GString) name = g_string_new(NULL);

	g_string_printf(name, "original%c%s", g_ascii_toupper(field[0]), field + 1);
	while (record_get(record, name->str).size)
		g_string_append_c(name, '_');
	record_set(renamed, name->str, record_get(record, field));
}

static void set_field(Record *renamed, const WantedField *wanted, Json value)
{
	const char *field = wanted->column->field;

	if (!wanted->is_fallback) {
		record_set(renamed, field, value);
	} else if (json_type(value) == JSON_STRING && value.size > strlen("\"\"")) {
		g_autofree char *note = g_strconcat(field, "From", NULL);

		record_set(renamed, field, value);
		record_set_text(renamed, note, wanted->chosen);
	}
}

static void rename_field(const ColumnMatcher *matcher, Record *renamed, const Record *record,
			 size_t index)
{
	const char *name = record_name_at(record, index);
	bool is_used = false, clashes = false;

	for (size_t i = 0; i < matcher->count; i++) {
		const WantedField *wanted = &matcher->wanted[i];

		if (wanted->chosen && strcmp(wanted->chosen, name) == 0) {
			set_field(renamed, wanted, record_value_at(record, index));
			is_used |= !wanted->is_fallback;
		} else if (wanted->mapped && strcmp(wanted->column->field, name) == 0) {
			clashes = true;
		}
	}
	if (!is_used && clashes)
		keep_as_original(renamed, record, name);
	else if (!is_used)
		record_set(renamed, name, record_value_at(record, index));
}

Record *column_matcher_rename(const ColumnMatcher *matcher, const Record *record)
{
	Record *renamed = record_new();

	for (size_t i = 0; i < record_field_count(record); i++)
		rename_field(matcher, renamed, record, i);
	record_set_origin(renamed, record_origin(record));
	return renamed;
}
