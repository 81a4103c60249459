/* Finds datelines, credits and copyright notices in an article with regular expressions. */
#include "gaoku/nlp/boilerplate.h"

#include "gaoku/core/regex_once.h"

enum {
	/*
	 * A dateline is looked for in this many lines at the start of an article, because it may
	 * follow a heading.
	 */
	OPENING_LINES = 3,
	MAX_DATELINE_CHARS = 40,
	/* The maximum size in bytes of a single dateline, credit or copyright notice. */
	MAX_PIECE_BYTES = 360,
};

/* The patterns below ignore white space, and are matched against the start of folded text. */
/* clang-format off */
#define OUTLET "(?: \\w{0,10} (?: [报网社台刊视] | 新闻 | 在线 | 客户端 | 频道 | 财经 | 融媒体? ) )"
#define DAY "(?: \\d{1,2} | [一二三四五六七八九十]{1,3} )"
#define DATE "(?:" DAY "\\s? 月 \\s?" DAY "\\s? 日 )"
#define OPEN "[(【〔\\[]"
#define CLOSE "[)】〕\\]]"
#define INSIDE "[^()【】〔〕\\[\\]]"
#define BRACKETS "(?:" OPEN INSIDE "{1,30}" CLOSE ")"
#define ENDS "(?= [\\s:,] |" OPEN "| $ )"
#define ROLE \
	"(?: (?: [本一二三四]版|本文|本期|栏目|值班|执行|责任|总|视频|文字|图片|版式|海报|文章|稿件" \
	"      | 领衔|参与 )?" \
	"    (?: 编辑|责编|主编|编审|编导|记者|作者|通讯员|实习生|撰稿|主笔|执笔|摄影|摄像|制图|图表" \
	"      | 配音|剪辑|包装|后期|策划|监制|统筹|制作|设计|出品人?|制片人?|审核|审校|校对|终审" \
	"      | 签发|报道员|[文图] ) (?: \\s* [:/|丨] \\s* | \\s+ ) )"
#define SOURCE "(?: (?: 本文|文章|稿件|图片|视频 )? 来源 \\s* [:/|丨] )"
#define REPORTER "(?: (?: 见习|实习|特约|首席|全媒体|融媒体 )? (?: 记者|通讯员|评论员 ) )"
#define NAME "(?: \\p{Han}{1,4} | \\p{Han}+ (?: [·.] \\p{Han}+ )+ | \\w{1,12} [报网社台室部] | [a-z]+ )"
#define CREDITS "(?:" ROLE NAME "(?: [、,\\s]+" ROLE "?" NAME ")*" BRACKETS "? )"

/*
 * Matches datelines such as 本报讯（记者 王岚）, 某某社北京3月1日电, 某某网消息： and
 * 【某某网报道】.
 */
static const char dateline[] =
	"\\s* (?:"
	"    据? " OUTLET "\\p{Han}{0,10} \\s?" DATE "(?: 专电 | 电 (?! [话视力影信子商池] ) | 讯 )"
	"  | (?! 另?据 ) \\w{2,16} \\s?" DATE "(?: (?: 专?电|讯|消息 )" ENDS "| \\s+ - \\s )"
	"  | 据? \\w" OUTLET "电" ENDS
	"  | (?! 另?据 )" OUTLET "(?: \\p{Han}{0,4}? (?: (?<! [通腾立闻] ) 讯 | 专电 ) | 消息|报道|快报 )" ENDS
	"  | (?! 另?据 ) \\w{2,12} (?: [快简]讯 (?= [:,(] ) | (?: 消息|快报 ) (?= [:(] ) )"
	"  | 本 [报台刊网] (?: 讯|消息|电" ENDS ")"
	"  | " OPEN OUTLET "\\p{Han}{0,4} (?: 讯|电|消息|报道 )" INSIDE "{0,20}" CLOSE
	") (?: \\s*" BRACKETS ")? \\s* [:,]?";

/* Matches credits in brackets, such as （记者 王岚）, 【责编：王岚】, （王岚 摄） and （完）. */
static const char bracketed[] =
	OPEN "\\s* (?:"
	"    (?:" INSIDE "{0,30} , )?" OUTLET "?" REPORTER "(?! [会站证节] )" INSIDE "{0,30}"
	"  | (?:" ROLE "|" SOURCE "| 原标题: )" INSIDE "{1,80}"
	"  | " INSIDE "{2,30} (?: (?<! 拍 ) 摄 | 供图 )"
	"  | 据" OUTLET "\\p{Han}{0,4} 电"
	"  | 完"
	") \\s*" CLOSE;

/* Matches the last sentence of a line if the whole sentence is a credit or a copyright notice. */
static const char credit[] =
	"\\s* (?:"
	"    " CREDITS "$ |" SOURCE "[^。!?,的]{0,60} $"
	"  | (?:" OUTLET REPORTER "|" REPORTER "\\s ) \\s* (?:" NAME "(?: [、\\s]+" NAME ")* )?"
	"    \\s* (?: 摄|报道|整理 )? $"
	"  | \\p{Han}{2,4} \\s* (?<! 拍 ) 摄" BRACKETS "? $"
	"  | " OUTLET "(?: 发" BRACKETS "? | (?: \\p{Han}{0,5} 部 )? (?: 制作|出品 ) ) $"
	"  | (?: 图片: )? \\p{Han}{2,16} \\s? (?<! 提 ) 供图 $"
	"  | https?:// [!-~]+ $"
	"  | \\p{Han}{0,6} [邮信]箱 \\s* : \\s* [!-~]+ \\s*" BRACKETS "? $"
	"  | (?: 获取|了解|查看 )? 更多 [^。]{0,20} (?: 请 | , ) (?: 关注|下载|访问|点击|扫码 )"
	"  | (?: 获取|了解|查看 ) 更多 [^。]{0,12} (?: 内容|新闻|资讯|信息|详情 ) [^。]{0,20} $"
	"  | 获取更多 [^。]{0,12} : $"
	"  | (?: 免责|版权 ) 声明 :"
	"  | .* (?: 版 \\s? 权 \\s? 所 \\s? 有 (?! [者人权方] ) | © | all \\s rights \\s reserved"
	"         | 转载 [,时]? [请须需] .{0,2} 注明"
	"         | (?: 未经 .{0,16} (?: 不得|禁止|请勿|严禁 ) .{0,8} | ^ 禁止 | 谢绝 ) 转载"
	"           (?! [他别其] ) )"
	")";
/* clang-format on */

/* Matches a pattern against the folded text at `start`. Returns the match's end, or NULL. */
static const char *match(GRegex **cache, const char *pattern, const char *start, const char *end)
{
	const GRegex *regex =
		regex_once(cache, pattern, G_REGEX_EXTENDED | G_REGEX_ANCHORED | G_REGEX_OPTIMIZE);
	g_autoptr(GMatchInfo) info = NULL;
	g_autoptr(GString) piece = g_string_sized_new(MAX_PIECE_BYTES);
	int size;

	if (end - start > MAX_PIECE_BYTES)
		end = g_utf8_find_prev_char(start, start + MAX_PIECE_BYTES);
	text_append_folded(piece, start, end - start);
	if (!g_regex_match_full(regex, piece->str, piece->len, 0, 0, &info, NULL))
		return NULL;
	g_match_info_fetch_pos(info, 0, NULL, &size);
	return g_utf8_offset_to_pointer(start, text_length(piece->str, size));
}

/* Returns the start of a line's last sentence, or NULL if that is too long to be boilerplate. */
static const char *last_sentence(const char *start, const char *end)
{
	for (const char *p = end - 1; p >= start + 3; p--) {
		if (end - p > MAX_PIECE_BYTES)
			return NULL;
		if (memcmp(p - 3, "。", 3) == 0 || memcmp(p - 3, "！", 3) == 0 ||
		    memcmp(p - 3, "？", 3) == 0)
			return p;
	}
	return start < end ? start : NULL;
}

/*
 * Tests whether the bytes a, b, c begin one of the brackets ( [ （ 【 〔. It works on vectors too.
 */
#define OPENS(a, b, c)                                                                            \
	(((a) == '(') | ((a) == '[') | (((a) == "（"[0]) & ((b) == "（"[1]) & ((c) == "（"[2])) | \
	 (((a) == "【"[0]) & ((b) == "【"[1]) & (((c) == "【"[2]) | ((c) == "〔"[2]))))

static const char *next_bracket(const char *p, const char *end)
{
	typedef char Bytes __attribute__((vector_size(16), aligned(1), may_alias));

	for (; end - p > (ptrdiff_t)sizeof(Bytes) + 2; p += sizeof(Bytes)) {
		Bytes found =
			OPENS(*(const Bytes *)p, *(const Bytes *)(p + 1), *(const Bytes *)(p + 2));
		uint64_t halves[2];

		memcpy(halves, &found, sizeof(halves));
		if (halves[0] | halves[1])
			break;
	}
	for (; end - p > 2; p++)
		if (OPENS(p[0], p[1], p[2]))
			return p;
	return NULL;
}

static void add(GArray *found, const char *start, const char *end)
{
	if (start < end)
		g_array_append_vals(found, &(TextSpan){ start, end }, 1);
}

/*
 * Regular expressions are slow to fail, so may_be_dateline() and may_be_credit() first look for a
 * character that every match contains.
 */
static bool may_be_dateline(const char *p, const char *end)
{
	for (size_t seen = 0; p < end && seen < MAX_DATELINE_CHARS; seen++) {
		gunichar c = fold_char(text_next(&p));

		if (c == U'电' || c == U'讯' || c == U'息' || c == U'报' || c == '-')
			return true;
	}
	return false;
}

static bool may_be_credit(const char *p, const char *end)
{
	if (end - p < 3 || memcmp(end - 3, "。", 3) != 0)
		return true;
	while (p < end) {
		gunichar c = fold_char(text_next(&p));

		if (c == U'版' || c == U'载' || c == U'©' || c == 'v' ||
		    (c == U'更' && g_utf8_get_char(p) == U'多') || c == U'责')
			return true;
	}
	return false;
}

static void find_in_line(const char *start, const char *end, bool opening, GArray *found)
{
	static GRegex *dateline_regex, *credit_regex, *bracketed_regex;
	const char *body = start, *credits = end, *p;

	if (opening && may_be_dateline(start, end))
		body = match(&dateline_regex, dateline, start, end) ?: start;
	add(found, start, body);
	while ((p = last_sentence(body, credits)) && may_be_credit(p, credits) &&
	       match(&credit_regex, credit, p, credits))
		credits = p;
	for (p = body; (p = next_bracket(p, credits));) {
		const char *after = match(&bracketed_regex, bracketed, p, credits);

		add(found, p, after ?: p);
		p = after ?: p + 1;
	}
	add(found, credits, end);
}

void boilerplate_find(const char *text, GArray *found)
{
	g_array_set_size(found, 0);
	for (size_t lines = 0; *text;) {
		const char *end = strchrnul(text, '\n');
		size_t size = end - text;

		text_trim(&text, &size);
		if (size)
			find_in_line(text, text + size, lines++ < OPENING_LINES, found);
		text = end + (*end == '\n');
	}
}

char *boilerplate_strip(const char *text)
{
	g_autoptr(GArray) found = g_array_new(false, false, sizeof(TextSpan));
	GString *body = g_string_new(NULL);

	boilerplate_find(text, found);
	for (size_t i = 0; i < found->len; i++) {
		TextSpan span = g_array_index(found, TextSpan, i);

		g_string_append_len(body, text, span.start - text);
		text = span.end;
	}
	return g_string_free(g_string_append(body, text), false);
}
