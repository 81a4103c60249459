/* Recognises the usual names and values of a column that marks rows as deleted. */
#include "gaoku/ingest/deletion_flag.h"
#include "gaoku/core/column_mapping.h"
#include "gaoku/core/text.h"
#include "gaoku/core/times.h"

bool deletion_flag_is_named(const char *column)
{
	static const char *const names[] = {
		"isdeleted",   "isdelete",  "isdel",	   "deleted",	"delflag",  "deleteflag",
		"deletedflag", "isremoved", "softdeleted", "deletedat", "deleteat", "deletetime",
		"deletedtime", "是否删除",  "是否已删除",  "已删除",	"删除标记", "删除标志",
		"删除标识",    "逻辑删除",  "删除时间",	   NULL,
	};
	g_autofree char *plain = column_plain_name(column);

	return g_strv_contains(names, plain);
}

/* Returns true for the extreme dates that a NOT NULL column uses to mean "never deleted". */
static bool is_placeholder_date(const char *value)
{
	static const char *const starts[] = { "0001-", "1000-", "1900-", "1970-",
					      "1970/", "9999-", "9999/" };

	for (size_t i = 0; i < G_N_ELEMENTS(starts); i++)
		if (g_str_has_prefix(value, starts[i]))
			return true;
	return false;
}

bool deletion_flag_read(const char *text, bool *is_deleted, GError **error)
{
	static const char *const noes[] = { "n",  "no",	  "f",	  "false",  "off",
					    "否", "正常", "存在", "未删除", NULL };
	static const char *const yeses[] = { "y",	"yes", "t",    "true",	 "on",
					     "deleted", "是",  "删除", "已删除", NULL };
	g_autofree char *value = g_strstrip(text_fold(text));
	/* A flag that is blank, NULL, a dash or 0000-00-00 means that the row is not deleted. */
	bool is_zero = time_text_is_undated(value);
	char *end;
	Time time;

	*is_deleted = !is_zero && !g_strv_contains(noes, value) && !is_placeholder_date(value);
	if (!*is_deleted || g_strv_contains(yeses, value))
		return true;

	double number = g_ascii_strtod(value, &end);

	if (!*end) {
		*is_deleted = number != 0;
		return true;
	}
	if (time_parse_in(value, time_zone(), DATE_ORDER_DMY, &time, NULL, NULL) ||
	    time_parse_in(value, time_zone(), DATE_ORDER_MDY, &time, NULL, NULL))
		return true;
	return fail(error, EX_DATAERR, "\"%s\" is not a number, yes, no or a time", text);
}
