/* Lists the fields that only programs read, and the Chinese headers of fields. */
#include "gaoku/core/column_labels.h"

const char *const language_names[] = { "zh", "en", NULL };

/* The fields of articles and events that people do not see whole, and any part that they see. */
static const struct {
	const char *field, *shown_path;
} machine_fields[] = {
	{ "relationEvent", "relationEvent.eventName" },
	{ "pedia", "pedia.term" },
	{ "vcaFace", "vcaFace.name" },
	{ "vcrFace", "vcrFace.name" },
	{ "_passages", "_passages.text" },
	{ "_mediaHits", "_mediaHits.start" },
	{ "_copies", "_copies" },
	{ .field = "titleNLP" },
	{ .field = "contentNLP" },
	{ .field = "entities" },
	{ .field = "entityStamp" },
	{ .field = "correctedNames" },
	{ .field = "sourceReading" },
	{ .field = "superseded" },
	{ .field = "archiveStatus" },
	{ .field = "archiveReason" },
	{ .field = "refusedEvents" },
	{ .field = "mediaText" },
	{ .field = "vcaRaw" },
	{ .field = "vcrRaw" },
	{ .field = "createTime" },
	{ .field = "updateTime" },
	{ .field = "statusHeld" },
	{ .field = "correctedFields" },
	{ .field = "namedBy" },
	{ .field = "titleHashes" },
	{ .field = "_version" },
	{ .field = "_score" },
	{ .field = "_overwrite" },
	{ .field = LOAD_ORIGIN },
};

/* A field that is read from tables has a header that its reader knows, so that it loads again. */
/* clang-format off */
static const char *const chinese_headers[][2] = {
	/* Articles */
	{ "id", "编号" }, { "title", "标题" }, { "subTitle", "副标题" }, { "content", "正文" },
	{ "repairTitle", "候补标题" }, { "publishTime", "发布时间" }, { "source", "来源" },
	{ "systemSource", "系统来源" }, { "materialType", "稿件类型" }, { "status", "状态" },
	{ "materialAdditionalType", "素材类型" }, { "url", "链接" }, { "videoUrl", "视频链接" },
	{ "audioUrl", "音频链接" },
	{ "relationEvent.eventName", "已归档事件" }, { "pedia.term", "涉及词条" },
	{ "vcaFace.name", "分析所见人物" }, { "vcrFace.name", "审核所见人物" },
	{ "_passages.text", "命中段落" }, { "_mediaHits.start", "命中秒数" },
	{ "_copies", "相同稿件" }, { "entities.text", "实体" },
	{ "createTime", "创建时间" }, { "updateTime", "更新时间" },
	/* Counts */
	{ "count", "数量" }, { "hour", "小时" }, { "day", "日期" }, { "week", "周" },
	{ "month", "月份" }, { "quarter", "季度" }, { "year", "年份" }, { "period", "时段" },
	/* Events */
	{ "eventId", "事件编号" }, { "eventName", "事件名称" }, { "eventTime", "事件时间" },
	{ "articleCount", "稿件数" }, { "events", "事件数" }, { "articles", "稿件" },
	{ "normal", "正常稿" }, { "supplement", "补充稿" },
	/* Words and names */
	{ "word", "词语" }, { "freq", "次数" }, { "docs", "篇数" }, { "baseFreq", "此前次数" },
	{ "score", "得分" }, { "name", "名称" }, { "type", "类型" },
	{ "list", "词表" }, { "near", "中心名称" }, { "total", "总数" }, { "depth", "层级" },
	/* Questions */
	{ "question", "问题" }, { "answer", "答案" },
	/* Reputation */
	{ "date", "日期" }, { "project", "项目" }, { "brand", "品牌" }, { "keyword", "关键词" },
	{ "channel", "渠道" }, { "sentiment", "情感" }, { "positive", "正面" },
	{ "neutral", "中立" }, { "negative", "负面" }, { "exposure", "曝光率" }, { "rank", "排名" },
	{ "tenant", "租户" }, { "projectId", "项目编号" }, { "brandId", "品牌编号" },
	{ "keywordId", "关键词编号" }, { "channelId", "渠道编号" }, { "own", "本品牌" },
	{ "other", "其他" }, { "noise", "噪声" }, { "negativeExposure", "负面曝光率" },
	{ "summary", "摘要" }, { "firstSeen", "首见日期" }, { "new", "新增" },
};

/*
 * The optional fields of articles. Tables' own columns may have the usual words for them, such as
 * 作者, and must pass through unchanged, so these headers are ones that only exports have.
 */
static const char *const optional_headers[][2] = {
	{ "author", "原文署名" }, { "tags", "原文标签" }, { "printPage", "见报版号" },
	{ "parentId", "所属汇编编号" }, { "parentTitle", "所属汇编标题" },
	{ "guid", "订阅源编号" }, { "originalSource", "原注来源" }, { "contentFrom", "正文取自" },
};
/* clang-format on */

bool record_is_abridged(const Record *record)
{
	bool is_dumped = record_get(record, "_collection").size;

	return !is_dumped &&
	       (record_get(record, "title").size || record_get(record, "content").size ||
		record_get(record, "eventName").size);
}

const char *field_shown_path(const char *field)
{
	for (size_t i = 0; i < G_N_ELEMENTS(machine_fields); i++)
		if (g_str_equal(field, machine_fields[i].field))
			return machine_fields[i].shown_path;
	return field;
}

static const char *chinese_header(const char *field)
{
	for (size_t i = 0; i < G_N_ELEMENTS(chinese_headers); i++)
		if (g_str_equal(field, chinese_headers[i][0]))
			return chinese_headers[i][1];
	for (size_t i = 0; i < G_N_ELEMENTS(optional_headers); i++)
		if (g_str_equal(field, optional_headers[i][0]))
			return optional_headers[i][1];
	return field;
}

void column_headers_restore(Record *article)
{
	for (size_t i = 0; i < G_N_ELEMENTS(optional_headers); i++)
		if (record_get(article, optional_headers[i][1]).size &&
		    !record_get(article, optional_headers[i][0]).size)
			record_rename(article, optional_headers[i][1], optional_headers[i][0]);
}

bool header_is_of_shown_part(const char *header)
{
	for (size_t i = 0; i < G_N_ELEMENTS(machine_fields); i++) {
		const char *path = machine_fields[i].shown_path;

		if (path &&
		    (g_str_equal(header, path) || g_str_equal(header, chinese_header(path))))
			return true;
	}
	return false;
}

GStrv column_headers(const GPtrArray *fields, Language language)
{
	g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
	GStrv headers = g_new0(char *, fields->len + 1);

	for (size_t i = 0; i < fields->len; i++)
		g_hash_table_add(taken, fields->pdata[i]);
	for (size_t i = 0; i < fields->len; i++) {
		const char *field = fields->pdata[i];
		const char *header = language == LANGUAGE_ZH ? chinese_header(field) : field;

		/* A field keeps its own name if another column has that header. */
		headers[i] = g_strdup(g_hash_table_add(taken, (char *)header) ? header : field);
	}
	return headers;
}

char *continuation_header(const char *header, size_t number, Language language)
{
	return g_strdup_printf(language == LANGUAGE_ZH ? "%s（续%zu）" : "%s (continued %zu)",
			       header, number);
}

static bool is_continuation(const char *header, const char *first_header, size_t number)
{
	for (Language language = 0; language < LANGUAGE_COUNT; language++) {
		g_autofree char *expected = continuation_header(first_header, number, language);

		if (g_str_equal(header, expected))
			return true;
	}
	return false;
}

size_t *column_spans(char **headers)
{
	size_t *spans = g_new0(size_t, g_strv_length(headers) + 1);

	for (size_t i = 0, span; headers[i]; i += span) {
		span = 1;
		while (headers[i + span] && is_continuation(headers[i + span], headers[i], span))
			span++;
		spans[i] = header_is_of_shown_part(headers[i]) ? 0 : span;
	}
	return spans;
}
