/* Parses the amounts in a headline, and decides whether two amounts agree. */
#include "gaoku/headline/amount.h"

#include <math.h>

#define DATE_UNITS "年月日"
#define ORDINAL_UNITS "届次中集期季批轮场号版卷章阶"
#define OTHER_UNITS "%人名位个件起例项家条种枚金银铜元级度点岁天周倍吨米架艘辆座国省死伤"

static bool skip(const char **p, const char *word)
{
	bool found = g_str_has_prefix(*p, word);

	*p += found ? strlen(word) : 0;
	return found;
}

static int digit_of(gunichar c)
{
	static const gunichar digits[] = U"零一二三四五六七八九";

	for (int i = 0; i < 10; i++)
		if (c == digits[i])
			return i;
	return c == U'〇' ? 0 : c == U'两' ? 2 : -1;
}

static double power_of(gunichar c)
{
	return c == U'十' ? 10 : c == U'百' ? 100 : c == U'千' ? 1000 : 0;
}

/* Reads a Chinese number below 10,000, written as in 二十三 or digit by digit as in 二〇二六. */
static const char *read_chinese(const char *p, Amount *amount)
{
	double digits = 0;

	for (;; p = g_utf8_next_char(p)) {
		gunichar c = g_utf8_get_char(p);

		if (digit_of(c) >= 0) {
			digits = digits * 10 + digit_of(c);
		} else if (power_of(c)) {
			amount->value += (digits ?: 1) * power_of(c);
			digits = 0;
		} else {
			amount->value += digits;
			return p;
		}
	}
}

static const char *read_digits(const char *p, Amount *amount)
{
	for (bool fraction = false;; p++) {
		if (g_ascii_isdigit(*p)) {
			amount->step /= fraction ? 10 : 1;
			amount->value = fraction ? amount->value + (*p - '0') * amount->step
						 : amount->value * 10 + (*p - '0');
		} else if (*p == '.' && !fraction && g_ascii_isdigit(p[1])) {
			fraction = true;
		} else if (*p != ',' || strspn(p + 1, "0123456789") != 3) {
			return p;
		}
	}
}

/* Reads words such as 万 and 余 after a number. `before` may be a word such as 超 or 近. */
static const char *read_scale(const char *p, Amount *amount, gunichar before)
{
	bool rough = char_is_among(before, "超过逾近约");
	double scale = 1;

	amount->side = char_is_among(before, "超过逾") - (before == U'近');
	for (;;) {
		if (skip(&p, "万"))
			scale *= 1e4;
		else if (skip(&p, "亿"))
			scale *= 1e8;
		else if (skip(&p, "余") || skip(&p, "多"))
			rough = true;
		else
			break;
	}
	while (rough && amount->step < amount->value && fmod(amount->value, amount->step * 10) == 0)
		amount->step *= 10;
	amount->rough = rough;
	amount->certain |= scale > 1 && amount->value < 1000;
	amount->value *= scale;
	amount->step *= scale;
	return p;
}

static const char *read_unit(const char *p, Amount *amount)
{
	if (g_str_has_prefix(p, "个月") || g_str_has_prefix(p, "个季") ||
	    g_str_has_prefix(p, "财季"))
		p = g_utf8_next_char(p);

	gunichar c = g_utf8_get_char(p);

	if (char_is_among(c, DATE_UNITS) && amount->kind == KIND_NUMBER)
		amount->kind = KIND_DATE;
	else if (char_is_among(c, "届中") || g_str_has_prefix(p, "季度") ||
		 (c == U'次' && amount->value < 30))
		amount->kind = KIND_ORDINAL;
	else if (!char_is_among(c, DATE_UNITS ORDINAL_UNITS OTHER_UNITS))
		return p;
	amount->unit = c;
	return skip(&p, "人次") || skip(&p, "周年") || skip(&p, "季度") ? p : g_utf8_next_char(p);
}

/* Reads the number of a part in a series, such as (上), (二), (3) or 之三. */
static const char *read_part(const char *p, gunichar before, Amount *amount)
{
	Amount part = { KIND_PART, 0, 1, 0, .certain = true };
	gunichar c = g_utf8_get_char(p);

	if (before == '(' && char_is_among(c, "上中下")) {
		part.value = c;
		p = g_utf8_next_char(p);
		(void)(skip(&p, "篇") || skip(&p, "集"));
	} else {
		p = g_ascii_isdigit(*p) ? read_digits(p, &part) : read_chinese(p, &part);
	}
	if (!part.value || (c < 0x80 && part.value > 1900) ||
	    (before == '(' ? *p != ')' : g_unichar_isalpha(g_utf8_get_char(p))))
		return NULL;
	*amount = part;
	return p;
}

/* Reads a quarter such as Q3, or a round of funding such as B轮. */
static const char *read_lettered(const char *p, gunichar before, Amount *amount)
{
	if (g_ascii_isalpha(MIN(before, 0x7f)))
		return NULL;
	if (*p == 'q' && p[1] >= '1' && p[1] <= '4' && !g_ascii_isalnum(p[2])) {
		*amount = (Amount){ KIND_ORDINAL, p[1] - '0', 1, U'季', .certain = true };
		return p + 2;
	}
	if (*p < 'a' || *p > 'f' || !g_str_has_prefix(p + 1, "轮"))
		return NULL;
	*amount = (Amount){ KIND_ORDINAL, *p - 'a' + 1, 1, U'轮', .certain = true };
	return p + 1 + strlen("轮");
}

static bool follows_toll(const char *text, const char *at)
{
	g_autofree char *before = g_strndup(text, at - text);

	return (g_str_has_suffix(before, "至") || g_str_has_suffix(before, "到")) &&
	       g_regex_match_simple("(?:死|亡|遇难|丧生|伤|失踪|失联).{0,5}[升增][至到]$", before,
				    0, 0);
}

const char *amount_read(const char *text, const char *at, Amount *amount)
{
	gunichar before = at > text ? g_utf8_get_char(g_utf8_prev_char(at)) : 0;
	gunichar c = g_utf8_get_char(at);
	const char *p = before == '(' || before == U'之' ? read_part(at, before, amount) : NULL;

	if (p)
		return p;
	*amount = (Amount){ KIND_PART, c - U'①' + 1, 1, 0, .certain = true };
	if (c >= U'①' && c <= U'⑳')
		return g_utf8_next_char(at);
	*amount = (Amount){ KIND_DATE, c, 1, U'半', .certain = true };
	if (skip(&at, "上半年") || skip(&at, "下半年") || skip(&at, "全年"))
		return at;
	if ((p = read_lettered(at, before, amount)))
		return p;
	*amount = (Amount){ KIND_ORDINAL, 1, 1, 0, .certain = false };
	if (skip(&at, "首"))
		return char_is_among(g_utf8_get_char(at), "届批轮场次期") ? read_unit(at, amount)
									  : NULL;

	bool ranks = skip(&at, "第"), digits = g_ascii_isdigit(*at);

	*amount =
		(Amount){ ranks ? KIND_ORDINAL : KIND_NUMBER, 0, 1, 0, .certain = ranks || digits };
	p = digits ? read_digits(at, amount) : read_chinese(at, amount);
	if (p == at)
		return NULL;
	/* A five-year plan, such as 十四五, counts as an ordinal. */
	if (p - at == 9 && g_str_has_prefix(at, "十") && g_str_has_prefix(p - 3, "五")) {
		*amount = (Amount){ KIND_ORDINAL, amount->value, 1, U'五', .certain = true };
		return p;
	}
	if (digits && !ranks && p - at == 4 && amount->value > 1900 && amount->value < 2100 &&
	    !char_is_among(g_utf8_get_char(p), "万亿余多" OTHER_UNITS)) {
		*amount = (Amount){ KIND_DATE, amount->value, 1, U'年', .certain = true };
		skip(&p, "年");
		return p;
	}
	amount->certain |= g_str_has_prefix(p, "起") && amount->value > 2;
	amount->is_toll = follows_toll(text, at);
	return read_unit(read_scale(p, amount, before), amount);
}

/* Returns true for an exact figure such as 550 beside a round one such as 超600. */
static bool is_on_wrong_side(const Amount *exact, const Amount *round)
{
	return !exact->rough && (exact->value - round->value) * round->side < -1e-9;
}

bool amounts_agree(const Amount *a, const Amount *b)
{
	double apart = fabs(a->value - b->value);

	if (a->kind != KIND_NUMBER || b->kind != KIND_NUMBER)
		return !apart && a->unit == b->unit;
	if (a->unit && b->unit && a->unit != b->unit &&
	    !(char_is_among(a->unit, "人名位个件起例项") &&
	      char_is_among(b->unit, "人名位个件起例项")))
		return false;
	if ((a->is_toll && a->value > b->value && (b->is_toll || b->unit == U'人')) ||
	    (b->is_toll && b->value > a->value && (a->is_toll || a->unit == U'人')))
		return true;

	if (is_on_wrong_side(a, b) || is_on_wrong_side(b, a))
		return false;

	double step = a->rough && b->rough ? MIN(a->step, b->step) : MAX(a->step, b->step);

	return apart < 0.99 * step && apart < 0.2 * MAX(a->value, b->value) + 1e-9;
}
