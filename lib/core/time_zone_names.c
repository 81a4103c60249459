/* Finds the zone that a time names, as in GMT, EST, Asia/Shanghai and 北京时间. */
#include "gaoku/core/text.h"
#include "time_private.h"

enum { MAX_ABBREVIATION_LETTERS = 5, MAX_PLACE_CHARS = 8, CHINA_OFFSET_SECONDS = 8 * 3600 };

/* Each name has a space on both sides. A Chinese name is listed without 时间 or 标准时间. */
static const struct {
	const char *names, *identifier;
} zones[] = {
	{ " gmt ut utc wet 格林尼治 格林威治 世界 世界协调 ", "UTC" },
	{ " hkt sgt myt pht awst bjt 北京 中国 香港 澳门 台北 台湾 新加坡 ", "+08:00" },
	{ " jst kst 东京 日本 首尔 韩国 ", "+09:00" },
	{ " aest ", "+10:00" },
	{ " aedt ", "+11:00" },
	{ " nzst ", "+12:00" },
	{ " nzdt ", "+13:00" },
	{ " ict wib ", "+07:00" },
	{ " pkt ", "+05:00" },
	{ " msk eest ", "+03:00" },
	{ " cest eet sast ", "+02:00" },
	{ " cet bst west ", "+01:00" },
	{ " edt ", "-04:00" },
	{ " est cdt ", "-05:00" },
	{ " mdt ", "-06:00" },
	{ " mst pdt ", "-07:00" },
	{ " pst akdt ", "-08:00" },
	{ " akst ", "-09:00" },
	{ " hst ", "-10:00" },
	{ " et 美东 美国东部 纽约 华盛顿 ", "America/New_York" },
	{ " ct 美国中部 芝加哥 ", "America/Chicago" },
	{ " pt 美西 美国西部 太平洋 美国太平洋 洛杉矶 ", "America/Los_Angeles" },
	{ " 伦敦 英国 ", "Europe/London" },
	{ " 中欧 欧洲中部 巴黎 柏林 ", "Europe/Paris" },
	{ " 莫斯科 ", "Europe/Moscow" },
};

size_t time_zone_name_size(const char *text)
{
	size_t letters = strspn(text, G_CSET_a_2_z);

	if (letters && text[letters] == '/')
		return strspn(text, G_CSET_a_2_z "/_-");
	if (letters)
		return letters >= 2 && letters <= MAX_ABBREVIATION_LETTERS ? letters : 0;

	const char *p = text;

	for (int i = 0; i < MAX_PLACE_CHARS && *p && char_is_han(text_next(&p)); i++)
		if (g_str_has_prefix(p, "时间"))
			return p - text + strlen("时间");
	return 0;
}

/* Looks up a name from tzdata, such as America/New_York, that has been folded to lower case. */
static GTimeZone *find_in_tzdata(const char *name)
{
	g_autofree char *identifier = g_strdup(name);

	for (char *p = identifier; *p; p++)
		if (p == identifier || !g_ascii_isalpha(p[-1]))
			*p = g_ascii_toupper(*p);
	return g_time_zone_new_identifier(identifier);
}

static GTimeZone *find_in_table(const char *name)
{
	g_autoptr(GString) key = g_string_new(NULL);

	g_string_printf(key, " %s ", g_str_has_prefix(name, "etc/") ? name + 4 : name);
	g_string_replace(key, "标准时间", "", 1);
	g_string_replace(key, "时间", "", 1);
	for (size_t i = 0; i < G_N_ELEMENTS(zones); i++)
		if (strstr(zones[i].names, key->str))
			return g_time_zone_new_identifier(zones[i].identifier);
	return NULL;
}

GTimeZone *time_zone_named(const char *name, GTimeZone *home, gint64 local, GError **error)
{
	int interval = g_time_zone_adjust_time(home, G_TIME_TYPE_STANDARD, &local);
	int offset = g_time_zone_get_offset(home, interval);
	bool is_cst = g_str_equal(name, "cst");

	if (g_ascii_strcasecmp(name, g_time_zone_get_abbreviation(home, interval)) == 0)
		return g_time_zone_new_offset(offset);
	if (is_cst && offset >= 6 * 3600 && offset <= CHINA_OFFSET_SECONDS)
		return g_time_zone_new_offset(CHINA_OFFSET_SECONDS);
	if (is_cst && offset <= -4 * 3600)
		return g_time_zone_new_offset(-6 * 3600);

	GTimeZone *zone = find_in_table(name) ?: strchr(name, '/') ? find_in_tzdata(name) : NULL;

	if (zone)
		return zone;

	g_autofree char *excerpt = time_text_excerpt(name), *shown = g_ascii_strup(excerpt, -1);

	if (is_cst || g_str_equal(name, "ist") || g_str_equal(name, "ast"))
		error_set(error, EX_DATAERR, "is ambiguous: several time zones are called %s",
			  shown);
	else
		error_set(error, EX_DATAERR, "has the unknown time zone %s", shown);
	return fail_hint_null(error, "write the zone as an offset, such as +08:00");
}
