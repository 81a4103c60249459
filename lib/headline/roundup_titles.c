/*
 * Recognises a round-up by its title, which is a label such as 快讯 with at most a date and a
 * section name.
 */
#include "gaoku/core/regex_once.h"
#include "gaoku/core/text.h"
#include "gaoku/headline/headline.h"

#define LABEL                                                                                                                        \
	"快讯|简讯|短讯|要闻|简报|速览|速递|速读|早报|午报|晚报|晨报|早知道|早参|集锦|摘要|导读|" \
	"一?句话新闻|简明新闻"
#define SECTION                                                                                                                   \
	"联播|新闻|国内|国际|环球|全球|今日|每日|一周|本周|早间|午间|晚间|财经|体育|科技|文化|" \
	"时政|本地|热点|重要"
#define DATE "[0-9〇一二三四五六七八九十年月日号第期周星]"
#define FILLER "(?:" SECTION "|" DATE "|[^\\p{L}\\p{N}])*+"

#define ROUNDUP_TITLE "^(?:【[^】]*】)?\\p{Han}{0,4}?" FILLER "(?:" LABEL ")" FILLER "$"

bool title_is_roundup(const char *title)
{
	static GRegex *cache;
	g_autofree char *folded = text_fold(title);

	return g_regex_match(regex_once(&cache, ROUNDUP_TITLE, 0), folded, 0, NULL);
}

bool article_is_roundup(const Record *article)
{
	return title_is_roundup(record_text_or_empty(article, "title"));
}
