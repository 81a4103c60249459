/* Formats whole records and search hits for a terminal, with colours and highlighted matches. */
#include "gaoku/core/terminal.h"
#include "gaoku/core/text.h"
#include "gaoku/core/times.h"
#include "gaoku/display/display.h"
#include "gaoku/nlp/article_names.h"
#include "gaoku/store/corrections.h"
#include "gaoku/store/media_text.h"

#define BOLD "1"
#define FAINT "2"
#define MARKED "1;31"

/* How many characters of a search result's snippet come before the match. */
enum { LEAD_IN_CHARS = 12 };
enum { MAX_MOMENTS = 5 }; /* The most places in one video at which a search match is shown. */

static void append_styled(GString *out, const char *style, const char *text, size_t size)
{
	bool colour = style && size && terminal_has_colour();

	if (colour)
		g_string_append_printf(out, "\033[%sm", style);
	terminal_append(out, text, size, false);
	if (colour)
		g_string_append(out, "\033[m");
}

/*
 * Returns the values to show for a field: an event link's id, name and time; the names of the
 * entities, terms or corrected fields; or else the field's own values.
 */
static GArray *values_to_show(const Record *record, const char *name)
{
	bool are_names = strcmp(name, CORRECTED_FIELDS) == 0;

	if (strcmp(name, "relationEvent") != 0 && !are_names)
		return record_values(record, !strcmp(name, "entities")	  ? "entities.text"
					     : !strcmp(name, "mediaText") ? "mediaText.text"
					     : !strcmp(name, "pedia")	  ? "pedia.term"
									  : name);

	GArray *values = g_array_new(false, false, sizeof(Json));

	for (JsonIter it = json_iter(record_get(record, name)); json_next(&it);)
		g_array_append_vals(values, are_names ? &it.key : &it.value, 1);
	return values;
}

static void append_field(GString *out, const Record *record, const char *name)
{
	static const char *const hidden[] = { "title",	    "content",	   "titleNLP",
					      "contentNLP", "entityStamp", CORRECTED_NAMES,
					      "vcaRaw",	    "vcrRaw",	   LOAD_ORIGIN,
					      NULL };
	g_autoptr(GArray) values = values_to_show(record, name);
	g_autoptr(GHashTable) seen = string_map_new(NULL);
	g_autofree char *label = g_strdup_printf("%-22s", name);

	if (!values->len || g_strv_contains(hidden, name))
		return;
	append_styled(out, FAINT, label, strlen(label));
	for (size_t i = 0; i < values->len; i++) {
		char *text = json_text(g_array_index(values, Json, i)) ?: g_strdup("");

		if (g_hash_table_add(seen, text) || strcmp(name, "entities") != 0)
			append_styled(g_string_append(out, "  "), NULL, text, strlen(text));
	}
	g_string_append_c(out, '\n');
}

void display_record(GString *out, const Record *record)
{
	const char *title = record_text(record, "title"), *content = record_text(record, "content");

	if (title) {
		append_styled(out, BOLD, title, strlen(title));
		g_string_append(out, "\n\n");
	}
	for (size_t i = 0; i < record_field_count(record); i++)
		append_field(out, record, record_name_at(record, i));
	if (content) {
		terminal_append(g_string_append_c(out, '\n'), content, strlen(content), true);
		g_string_append_c(out, '\n');
	}
	g_string_append_c(out, '\n');
}

/* Appends up to `count` characters from *cursor, and advances *cursor past them. */
static void append_characters(GString *out, const char *style, const char **cursor, size_t count)
{
	const char *start = *cursor;

	for (; count && **cursor; count--)
		text_next(cursor);
	append_styled(out, style, start, *cursor - start);
}

/* Appends `text` cut to `width` columns, and highlights `matches`, which point into `text`. */
static void append_marked(GString *out, const char *text, const char *style, size_t width,
			  const GArray *matches)
{
	g_autoptr(GString) line = g_string_new(NULL);
	const char *p = text, *shown;

	/*
	 * Control characters are replaced one for one, so character positions in `line` match those
	 * in `text`.
	 */
	terminal_append_cut(line, text, width);
	shown = line->str;
	for (size_t i = 0; i < matches->len && *shown; i++) {
		Match match = g_array_index(matches, Match, i);

		if (match.start < p)
			continue;
		append_characters(out, style, &shown, text_length(p, match.start - p));
		append_characters(out, MARKED, &shown,
				  text_length(match.start, match.end - match.start));
		p = match.end;
	}
	append_styled(out, style, shown, strlen(shown));
}

/*
 * Scores a snippet that starts at a match: the total bytes of the distinct query terms that begin
 * within `reach` bytes.
 */
static size_t weight_from(const GArray *matches, size_t first, size_t reach)
{
	const Match *match = &g_array_index(matches, Match, first);
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	size_t weight = 0;

	for (size_t i = 0;
	     first + i < matches->len && (size_t)(match[i].start - match->start) < reach; i++)
		if (g_hash_table_add(seen, GSIZE_TO_POINTER(match[i].mark)))
			weight += match[i].end - match[i].start;
	return weight;
}

/* Returns where a snippet should start: just before the first place that shows the most matches. */
static const char *snippet_start(const char *text, const GArray *matches, size_t width)
{
	const char *start = text;
	size_t best_weight = 0;

	for (size_t i = 0; i < matches->len; i++) {
		size_t weight = weight_from(matches, i, width - 2 * LEAD_IN_CHARS);

		if (weight > best_weight)
			start = g_array_index(matches, Match, i).start;
		best_weight = MAX(best_weight, weight);
	}
	for (int i = 0; i < LEAD_IN_CHARS && start > text; i++)
		start = g_utf8_prev_char(start);
	return start;
}

static void append_snippet(GString *out, const Record *article, const Search *search, size_t width)
{
	g_autoptr(GArray) in_content = search_matches(search, article, "content");
	g_autoptr(GArray) in_subtitle = search_matches(search, article, "subTitle");
	bool from_content = in_content->len || !in_subtitle->len;
	const GArray *matches = from_content ? in_content : in_subtitle;
	const char *text = record_text_or_empty(article, from_content ? "content" : "subTitle");
	const char *start = snippet_start(text, matches, width);

	g_string_append(out, start > text ? "   …" : "    ");
	append_marked(out, start, NULL, width - 5, matches);
	g_string_append_c(out, '\n');
}

/* Appends each passage outside the title whole, and leaves it to the terminal to wrap the lines. */
static void append_passages(GString *out, const Record *article)
{
	for (JsonIter passage = json_iter(record_get(article, PASSAGES_FIELD));
	     json_next(&passage);) {
		g_autofree char *text = json_text(json_member(passage.value, "text"));
		int64_t offset = json_int(json_member(passage.value, "start"), 0);
		const char *p = text;

		if (json_is_text(json_member(passage.value, "field"), "title"))
			continue;
		g_string_append(out, "    ");
		for (JsonIter it = json_iter(json_member(passage.value, "matches"));
		     json_next(&it);) {
			int64_t start = json_int(json_member(it.value, "start"), 0);

			append_characters(out, NULL, &p, start - offset);
			offset = json_int(json_member(it.value, "end"), 0);
			append_characters(out, MARKED, &p, offset - start);
		}
		append_styled(out, NULL, p, strlen(p));
		g_string_append_c(out, '\n');
	}
}

static void append_moment(GString *out, Json hit, const Search *search, size_t width)
{
	g_autofree char *start = json_text(json_member(hit, "start"));
	g_autofree char *face = json_text(json_member(hit, "face"));
	g_autofree char *confidence = json_text(json_member(hit, "confidence"));
	g_autofree char *text = caption_text(hit);
	g_autoptr(GArray) matches = search_matches_in(search, text);
	double seconds = g_ascii_strtod(start ?: "", NULL);
	int whole = (int)CLAMP(seconds, 0, 1e9);
	g_autofree char *clock =
		start ? g_strdup_printf("%d:%02d:%02d", whole / 3600, whole / 60 % 60, whole % 60)
		      : g_strdup("-:--:--");

	append_styled(g_string_append(out, "    "), FAINT, clock, strlen(clock));
	g_string_append(out, "  ");
	if (face) {
		append_styled(g_string_append(out, "face of "), MARKED, face, strlen(face));
		if (confidence)
			g_string_append_printf(out, ", confidence %g",
					       g_ascii_strtod(confidence, NULL));
	} else {
		const char *from = snippet_start(text, matches, width);

		append_marked(g_string_append(out, from > text ? "…" : ""), from, NULL, width - 16,
			      matches);
	}
	g_string_append_c(out, '\n');
}

static void append_moments(GString *out, const Record *article, const Search *search, size_t width)
{
	g_autoptr(GArray) hits = record_values(article, MEDIA_HITS);

	for (size_t i = 0; i < MIN(hits->len, MAX_MOMENTS); i++)
		append_moment(out, g_array_index(hits, Json, i), search, width);
	if (hits->len > MAX_MOMENTS)
		g_string_append_printf(out, "    and %u more\n", hits->len - MAX_MOMENTS);
}

/* Returns a new string that says how many copies a hit has, or is empty if it has none. */
static char *copies_label(const Record *article, const Search *search)
{
	g_autoptr(GArray) copies = record_values(article, COPIES_FIELD);

	if (!search->collapse || !copies->len)
		return g_strdup("");
	return g_strdup_printf("  +%u %s", copies->len, copies->len == 1 ? "copy" : "copies");
}

void display_hit(GString *out, const Record *article, const Search *search, bool with_passages)
{
	g_autoptr(GArray) in_title = search_matches(search, article, "title");
	const char *id = record_text_or_empty(article, "id");
	g_autofree char *copies = copies_label(article, search);
	size_t width = MAX(terminal_columns(), 40);
	size_t margin = 14 + MIN(strlen(id), width / 3) + strlen(copies);
	Time time = record_time(article, "publishTime");
	TimeText day = time == TIME_NONE ? (TimeText){ "undated   " }
					 : time_format_period(time, PERIOD_DAY);

	append_styled(out, FAINT, day.text, strlen(day.text));
	append_marked(g_string_append(out, "  "), record_text_or_empty(article, "title"), BOLD,
		      width - MIN(margin, width - 10), in_title);
	append_styled(g_string_append(out, "  "), FAINT, id, strlen(id));
	g_string_append_c(g_string_append(out, copies), '\n');
	if (with_passages)
		append_passages(out, article);
	else if (search->scope != IN_MEDIA && search->marks->len)
		append_snippet(out, article, search, width);
	append_moments(out, article, search, width);
}
