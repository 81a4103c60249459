/* Shows the frequent, distinctive, rising and new words of `hotwords` as ranked bars in a report.
 */
#include "section.h"

enum { DEFAULT_WORD_LIMIT = 50 };

static bool is_frequent(const Record *record)
{
	return record_text(record, "word") && has_number(record, "freq");
}

static bool is_rising(const Record *record)
{
	return is_frequent(record) && has_number(record, "score") && has_number(record, "baseFreq");
}

static bool is_new(const Record *record)
{
	return is_frequent(record) && has_number(record, "score") && has_number(record, "cohesion");
}

static Phrase remark_on(const Page *page, const Record *word)
{
	Phrase remark = { 0 };

	if (is_rising(word))
		g_snprintf(remark.text, sizeof(remark.text), PAGE_TEXT(page, "此前 %s", "was %s"),
			   phrase_number(amount_of(word, "baseFreq")).text);
	else if (has_number(word, "docs"))
		remark = phrase_count(page, amount_of(word, "docs"), UNIT_ARTICLE);
	return remark;
}

static bool write_bars(Page *page, const Section *section, const char *measure, const char *note)
{
	double max = section_max(section, measure);

	page_note(page, note);
	PAGE_PRINTF(page, "<ol class=\"bars\">\n");
	for (size_t i = 0; i < section->records->len; i++) {
		const Record *word = section->records->pdata[i];

		PAGE_PRINTF(page, "<li>");
		chart_bar(page, &(Bar){ record_text(word, "word"), amount_of(word, measure), max,
					.figure = phrase_number(amount_of(word, "freq")).text,
					.note = remark_on(page, word).text });
		PAGE_PRINTF(page, "</li>\n");
	}
	PAGE_PRINTF(page, "</ol>\n");
	page_left_out(page, section->records->len, section->count, UNIT_WORD);
	return true;
}

static bool write_frequent(Page *page, const Section *section, G_GNUC_UNUSED GError **error)
{
	bool is_distinctive = section_max(section, "score") > 0;

	if (is_distinctive)
		return write_bars(
			page, section, "score",
			PAGE_TEXT(page, "条形是比平常突出的程度，数字是出现的次数。",
				  "The bar is how unusual the word is for these articles; the "
				  "figure, how often it occurs."));
	return write_bars(page, section, "freq",
			  PAGE_TEXT(page, "出现的次数，和提到它的稿件数。",
				    "How often each word occurs, and in how many articles."));
}

static bool write_rising(Page *page, const Section *section, G_GNUC_UNUSED GError **error)
{
	return write_bars(
		page, section, "score",
		PAGE_TEXT(page, "条形是稿件占比上升的程度，数字是出现的次数。此前的时段可能更长。",
			  "The bar is the rise in its share of articles; the figure, how often it "
			  "occurs. The earlier period may be longer."));
}

static bool write_new(Page *page, const Section *section, G_GNUC_UNUSED GError **error)
{
	return write_bars(page, section, "score",
			  PAGE_TEXT(page, "词典里没有的词。条形是成词的得分，数字是出现的次数。",
				    "Words that the dictionary lacks. The bar is the score; the "
				    "figure, how often it occurs."));
}

const SectionKind frequent_words_kind = {
	.headings = { "热词", "Hot words" },
	.matches = is_frequent,
	.limit = DEFAULT_WORD_LIMIT,
	.write = write_frequent,
};

const SectionKind rising_words_kind = {
	.headings = { "上升词", "Rising words" },
	.matches = is_rising,
	.limit = DEFAULT_WORD_LIMIT,
	.write = write_rising,
};

const SectionKind new_words_kind = {
	.headings = { "新词", "New words" },
	.matches = is_new,
	.limit = DEFAULT_WORD_LIMIT,
	.write = write_new,
};
