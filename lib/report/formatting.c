/* Formats the numbers, times, links and tables that all sections of a report use. */
#include "gaoku/core/text.h"
#include "section.h"

enum { MAX_CELL_CHARS = 200, MAX_HEADLINES = 50 };

Phrase phrase_number(double number)
{
	char digits[32];
	size_t length = g_snprintf(digits, sizeof(digits), "%.15g", number);
	size_t whole = strspn(digits, "0123456789");
	Phrase phrase = { 0 };
	char *p = phrase.text;

	for (size_t i = 0; i < length; i++) {
		if (i && i < whole && (whole - i) % 3 == 0)
			*p++ = ',';
		*p++ = digits[i];
	}
	return phrase;
}

Phrase phrase_count(const Page *page, double number, Unit unit)
{
	static const char *const units[][LANGUAGE_COUNT] = {
		[UNIT_ARTICLE] = { "篇", "article" },	  [UNIT_EVENT] = { "个事件", "event" },
		[UNIT_TIME] = { "次", "time" },		  [UNIT_WORD] = { "个词", "word" },
		[UNIT_NAME] = { "个名称", "name" },	  [UNIT_RECORD] = { "条记录", "record" },
		[UNIT_MENTION] = { "次提及", "mention" }, [UNIT_DAY] = { "天", "day" },
	};
	Phrase phrase;

	g_snprintf(phrase.text, sizeof(phrase.text), "%s %s%s", phrase_number(number).text,
		   units[unit][page->language], PAGE_TEXT(page, "", number == 1 ? "" : "s"));
	return phrase;
}

Phrase phrase_time(Time time)
{
	Phrase phrase = { 0 };

	if (time == TIME_NONE)
		return phrase;
	g_strlcpy(phrase.text, time_format(time).text, sizeof("2024-03-01 08:30"));
	phrase.text[strlen("2024-03-01")] = g_str_has_suffix(phrase.text, "00:00") ? '\0' : ' ';
	return phrase;
}

void page_note(Page *page, const char *text)
{
	PAGE_PRINTF(page, "<p class=\"note\">%s</p>\n", text);
}

void page_total(Page *page, const char *label, Phrase figure)
{
	PAGE_PRINTF(page, "<div><dt>%s</dt><dd>%s</dd></div>", label, figure.text);
}

void page_left_out(Page *page, size_t shown, size_t count, Unit unit)
{
	if (shown < count)
		PAGE_SAY(page, "<p class=\"note left-out\">共 %s，显示 %s，其余未列出。</p>\n",
			 "<p class=\"note left-out\">Of %s, this shows %s.</p>\n",
			 phrase_count(page, count, unit).text,
			 PAGE_TEXT(page, phrase_count(page, shown, unit), phrase_number(shown))
				 .text);
}

void page_text_truncated(Page *page, const char *text, size_t max_chars)
{
	const char *end = text;

	for (; max_chars && *end; max_chars--)
		text_next(&end);
	markup_append(page->html, text, end - text);
	if (*end)
		PAGE_PRINTF(page, "…");
}

void page_link(Page *page, const char *text, const char *url)
{
	if (url_is_http(url))
		PAGE_PRINTF(page, "<a href=\"%s\">%s</a>", url, text);
	else
		PAGE_PRINTF(page, "%s", text);
}

void page_headlines(Page *page, Json articles)
{
	size_t count = 0;

	for (JsonIter it = json_iter(articles); json_next(&it);) {
		if (json_type(it.value) != JSON_OBJECT || ++count > MAX_HEADLINES)
			continue;

		g_autoptr(Record) article = record_from_json(it.value, NULL);

		if (count == 1)
			PAGE_PRINTF(page, "<ul class=\"headlines\">");
		PAGE_PRINTF(page, "<li><time>%.10s</time><span>%s</span></li>",
			    phrase_time(record_time(article, "publishTime")).text,
			    record_text(article, "title") ?: record_text_or_empty(article, "id"));
	}
	if (count)
		PAGE_PRINTF(page, "</ul>");
	page_left_out(page, MAX_HEADLINES, count, UNIT_ARTICLE);
}

bool page_drawing(Page *page, const Drawing *drawing, GError **error)
{
	if (page->docx)
		return docx_drawing(page, drawing, error);
	return drawing_embed(drawing, page->language, page->html, error);
}

static void write_row(Page *page, const Record *record, const char *const *fields)
{
	PAGE_PRINTF(page, "<tr>");
	for (; *fields; fields++) {
		g_autofree char *text = json_text(record_get(record, *fields));

		PAGE_PRINTF(page, has_number(record, *fields) ? "<td class=\"number\">" : "<td>");
		page_text_truncated(page, text ?: "", MAX_CELL_CHARS);
		PAGE_PRINTF(page, "</td>");
	}
	PAGE_PRINTF(page, "</tr>\n");
}

void page_table(Page *page, const GPtrArray *records, const char *const *fields,
		const char *const *labels)
{
	PAGE_PRINTF(page, "<div class=\"scroll\" tabindex=\"0\"><table>\n<thead><tr>");
	for (size_t i = 0; fields[i]; i++)
		PAGE_PRINTF(page,
			    has_number(records->pdata[0], fields[i])
				    ? "<th class=\"number\">%s</th>"
				    : "<th>%s</th>",
			    (labels ?: fields)[i]);
	PAGE_PRINTF(page, "</tr></thead>\n<tbody>\n");
	for (size_t i = 0; i < records->len; i++)
		write_row(page, records->pdata[i], fields);
	PAGE_PRINTF(page, "</tbody></table></div>\n");
}
