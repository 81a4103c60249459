/*
 * Lists the names that spreadsheets, crawlers and content systems give to an article's fields.
 * Ambiguous names are left to --map: "type", "name", and 序号, which restarts in every file.
 */
#include "gaoku/ingest/clean.h"

#define NAMES(...) ((const char *const[]){ __VA_ARGS__, NULL })

const Column article_columns[] = {
	{ "id",
	  .aliases = NAMES("article id", "news id", "doc id", "post id", "guid", "uuid", "编号",
			   "稿件编号", "稿件id", "文章编号", "文章id", "新闻编号", "新闻id") },
	{ "title", .key = true,
	  .aliases = NAMES("titleSmart", "headline", "article title", "news title", "标题",
			   "稿件标题", "文章标题", "新闻标题", "主标题", "题目", "post title") },
	{ "content", .key = true,
	  .aliases = NAMES("contentSmart", "body", "text", "full text", "body text", "article body",
			   "article content", "article text", "news content", "contents",
			   "content html", "body html", "article", "html", "正文", "内容",
			   "稿件正文", "稿件内容", "文章正文", "文章内容", "新闻正文", "新闻内容",
			   "正文内容", "全文", "文本", "content text", "content encoded",
			   "post content", "news text", "news body", "main text", "plain text",
			   "story text", "内文", "新闻内文", "文章内文", "报道内容", "报道正文",
			   "详细内容", "正文文本", "新闻全文", "文章全文", "paragraphs", "段落",
			   FALLBACK_NAMES, "description", "desc", "summary", "abstract", "excerpt",
			   "post excerpt", "digest", "摘要", "内容摘要", "新闻摘要", "文章摘要",
			   "简介", "内容简介", "描述", "导语", "提要", "内容提要", "概要") },
	{ "publishTime",
	  .aliases = NAMES("publish date", "published at", "publish at", "published time",
			   "published date", "published on", "date published", "publication time",
			   "publication date", "pub time", "pub date", "post time", "post date",
			   "release time", "release date", "发布时间", "发稿时间", "发表时间",
			   "播出时间", "发布日期", "发稿日期", "发表日期", "播出日期", "published",
			   "datetime", "date", "timestamp", "time", "日期时间", "日期", "时间",
			   "发佈时间", "发佈日期") },
	{ "subTitle", .aliases = NAMES("subheading", "subhead", "副标题", "子标题", "副题") },
	{ "repairTitle", .aliases = NAMES("候补标题", "备用标题") },
	{ "materialType", .aliases = NAMES("稿件类型", "稿件类别") },
	{ "materialAdditionalType", .aliases = NAMES("素材类型") },
	{ "source", .aliases = NAMES("source name", "publisher", "来源", "稿件来源", "文章来源",
				     "新闻来源", "出处") },
	{ "systemSource", .aliases = NAMES("系统来源", "来源系统") },
	{ "url", .aliases = NAMES("link", "permalink", "article url", "source url", "链接", "网址",
				  "原文链接", "文章链接", "新闻链接", "稿件地址") },
	{ "videoUrl", .aliases = NAMES("video link", "视频链接", "视频地址") },
	{ "audioUrl", .aliases = NAMES("audio link", "音频链接", "音频地址") },
	{ "status", .aliases = NAMES("稿件状态", "状态") },
	{ 0 },
};
