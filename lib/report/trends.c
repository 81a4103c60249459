/*
 * Shows the output of `hotwords --by` in a report: a small line chart for each leading word, all on
 * one scale.
 */
#include "gaoku/core/compare.h"
#include "section.h"

#include <math.h>

enum { PLOT_WIDTH = 1000, PLOT_HEIGHT = 100, MAX_DOTS = 16 };

typedef struct {
	/* The number of the day, month or other period, as period_number() returns it. */
	int period;
	double freq;
} Sample;

typedef struct {
	char *word;
	double total, rank;
	GArray *samples;
} Series;

typedef struct {
	GHashTable *series; /* maps a word to its Series */
	GTree *periods;	    /* maps a period's number to its name */
	size_t undated;
} Trends;

static bool matches(const Record *record)
{
	return record_text(record, "word") && has_number(record, "freq") && period_field(record);
}

static void series_free(void *data)
{
	Series *series = data;

	g_free(series->word);
	g_array_unref(series->samples);
	g_free(series);
}

static int by_number(const void *a, const void *b, G_GNUC_UNUSED void *data)
{
	return GPOINTER_TO_INT(a) - GPOINTER_TO_INT(b);
}

static Trends *trends_new(void)
{
	Trends trends = {
		.series = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, series_free),
		.periods = g_tree_new_full(by_number, NULL, NULL, g_free),
	};

	return g_memdup2(&trends, sizeof(trends));
}

static void trends_free(void *data)
{
	Trends *trends = data;

	g_hash_table_unref(trends->series);
	g_tree_unref(trends->periods);
	g_free(trends);
}

static Series *series_of(Trends *trends, const char *word)
{
	Series *series = g_hash_table_lookup(trends->series, word);

	if (!series) {
		series = g_new(Series, 1);
		*series = (Series){ g_strdup(word),
				    .samples = g_array_new(false, false, sizeof(Sample)) };
		g_hash_table_insert(trends->series, series->word, series);
	}
	return series;
}

static void gather(Section *section, Record *record)
{
	Trends *trends = section->gathered = section->gathered ?: trends_new();
	const char *period = record_text(record, period_field(record));
	Sample sample = { period_number(period), amount_of(record, "freq") };

	if (sample.period < 0) {
		trends->undated++;
		return;
	}

	Series *series = series_of(trends, record_text(record, "word"));

	g_array_append_val(series->samples, sample);
	series->total += sample.freq;
	/* Scores are squared, so that a word with one high score beats one with many low ones. */
	series->rank +=
		has_number(record, "score") ? pow(amount_of(record, "score"), 2) : sample.freq;
	g_tree_insert(trends->periods, GINT_TO_POINTER(sample.period), g_strdup(period));
}

static int by_rank(const void *a, const void *b)
{
	const Series *x = a, *y = b;

	return COMPARE(y->rank, x->rank) ?: strcmp(x->word, y->word);
}

static Sample peak_of(const Series *series)
{
	Sample peak = g_array_index(series->samples, Sample, 0);

	for (size_t i = 1; i < series->samples->len; i++)
		if (g_array_index(series->samples, Sample, i).freq > peak.freq)
			peak = g_array_index(series->samples, Sample, i);
	return peak;
}

static int number_at(GTreeNode *node)
{
	return GPOINTER_TO_INT(g_tree_node_key(node));
}

/*
 * Returns a new array with a ChartColumn for each period. A period with no words at all is skipped,
 * since nothing is known of it.
 */
static GArray *points_of(const Trends *trends, const Series *series)
{
	GTreeNode *node = g_tree_node_first(trends->periods);
	int first = number_at(node), span = number_at(g_tree_node_last(trends->periods)) - first;
	g_autofree double *freqs = g_new0(double, span + 1);
	GArray *points = g_array_new(false, false, sizeof(ChartColumn));

	for (const Sample *s = (Sample *)series->samples->data, *end = s + series->samples->len;
	     s < end; s++)
		freqs[s->period - first] = s->freq;
	for (; node; node = g_tree_node_next(node)) {
		ChartColumn point = { number_at(node), g_tree_node_value(node),
				      .value = freqs[number_at(node) - first] };

		g_array_append_val(points, point);
	}
	chart_renumber_weeks((ChartColumn *)points->data, points->len);
	return points;
}

/* Draws the line chart of one word's trend. */
static void write_plot(Page *page, const GArray *points, double top)
{
	int first = g_array_index(points, ChartColumn, 0).number;
	int span = g_array_index(points, ChartColumn, points->len - 1).number - first;
	g_autoptr(GString) line = g_string_new(NULL), dots = g_string_new(NULL);

	for (size_t i = 0; i < points->len; i++) {
		const ChartColumn *point = &g_array_index(points, ChartColumn, i);
		double x = PLOT_WIDTH * (span ? (double)(point->number - first) / span : 0.5);
		double y = PLOT_HEIGHT * (1 - point->value / top);

		g_string_append_printf(line, " %.1f %.1f", x, y);
		if (points->len <= MAX_DOTS)
			markup_printf(dots,
				      "<path class=\"dot\" d=\"M%.1f %.1fh0\"><title>%s: "
				      "%s</title></path>",
				      x, y, point->period,
				      phrase_count(page, point->value, UNIT_TIME).text);
	}
	PAGE_PRINTF(page, "<svg viewBox=\"0 0 %d %d\" preserveAspectRatio=\"none\">", PLOT_WIDTH,
		    PLOT_HEIGHT);
	if (span)
		PAGE_PRINTF(
			page,
			"<path class=\"area\" d=\"M0 %d%sV%dz\"/><path class=\"line\" d=\"M%s\"/>",
			PLOT_HEIGHT, line->str, PLOT_HEIGHT, line->str);
	g_string_append_printf(page->html, "%s</svg>", dots->str);
}

static void write_series(Page *page, const Trends *trends, const Series *series, double top)
{
	Sample peak = peak_of(series);
	g_autoptr(GArray) points = points_of(trends, series);

	PAGE_PRINTF(page, "<li><span class=\"label\">%s</span><span class=\"figure\">%s</span>",
		    series->word, phrase_number(series->total).text);
	if (page->docx)
		docx_chart(page, points, NULL, top);
	else
		write_plot(page, points, top);
	PAGE_SAY(page, "<small>最高 %s · %s</small></li>\n", "<small>peak %s · %s</small></li>\n",
		 phrase_number(peak.freq).text,
		 (char *)g_tree_lookup(trends->periods, GINT_TO_POINTER(peak.period)));
}

static void write_lines(Page *page, const Trends *trends, size_t limit)
{
	g_autoptr(GList) ranking = g_list_sort(g_hash_table_get_values(trends->series), by_rank);
	size_t count = g_hash_table_size(trends->series), shown = MIN(count, limit);
	const GList *end = g_list_nth(ranking, shown);
	double top = 1;

	PAGE_SAY(
		page,
		"<p class=\"note\">%s 至 %s 的出现次数，各图同一比例。未上榜的时段按 0 计。</p>\n",
		"<p class=\"note\">Occurrences from %s to %s, all on one scale. A word counts as 0 "
		"where it was not listed.</p>\n",
		(char *)g_tree_node_value(g_tree_node_first(trends->periods)),
		(char *)g_tree_node_value(g_tree_node_last(trends->periods)));
	for (const GList *item = ranking; item != end; item = item->next)
		top = fmax(top, peak_of(item->data).freq);
	PAGE_PRINTF(page, "<ol class=\"trends\">\n");
	for (const GList *item = ranking; item != end; item = item->next)
		write_series(page, trends, item->data, top);
	PAGE_PRINTF(page, "</ol>\n");
	page_left_out(page, shown, count, UNIT_WORD);
}

static bool write_trends(Page *page, const Section *section, G_GNUC_UNUSED GError **error)
{
	const Trends *trends = section->gathered;

	if (g_tree_nnodes(trends->periods))
		write_lines(page, trends, section->limit);
	if (trends->undated)
		PAGE_SAY(page,
			 "<p class=\"note left-out\">另有 %s来自没有日期的稿件，未画出。</p>\n",
			 "<p class=\"note left-out\">Not drawn: %s of articles with no date.</p>\n",
			 phrase_count(page, trends->undated, UNIT_WORD).text);
	return true;
}

const SectionKind trends_kind = {
	.headings = { "热词走势", "Trends" },
	.matches = matches,
	.variant = period_field,
	.limit = 12,
	.wide = true,
	.gather = gather,
	.free_gathered = trends_free,
	.write = write_trends,
};
