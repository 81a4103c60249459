#include "gaoku/display.h"
#include "gaoku/terminal.h"
#include "gaoku/text.h"
#include "gaoku/times.h"

#define BOLD "1"
#define FAINT "2"
#define MARKED "1;31"

enum { LEAD_IN = 12 }; /* characters of a snippet before the match */

static void append_styled(GString *out, const char *style, const char *text, size_t size)
{
	bool colour = style && size && terminal_has_colour();

	if (colour)
		g_string_append_printf(out, "\033[%sm", style);
	terminal_append(out, text, size, false);
	if (colour)
		g_string_append(out, "\033[m");
}

/* A link's id, name and time; the names in a list of entities or notes; else the values. */
static GArray *telling_values(const Record *record, const char *name)
{
	if (strcmp(name, "relationEvent") != 0)
		return record_values(record, !strcmp(name, "entities") ? "entities.text"
					     : !strcmp(name, "pedia")  ? "pedia.term"
								       : name);

	GArray *values = g_array_new(false, false, sizeof(Json));

	for (JsonIter it = json_iter(record_get(record, name)); json_next(&it);)
		g_array_append_val(values, it.value);
	return values;
}

static void append_field(GString *out, const Record *record, const char *name)
{
	static const char *const hidden[] = { "title",	     "content", "titleNLP", "contentNLP",
					      "entityStamp", "vcaRaw",	"vcrRaw",   NULL };
	g_autoptr(GArray) values = telling_values(record, name);
	g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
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

/* The end of the longest marked text that begins at `p`, or `p`. */
static const char *mark_end(const char *p, const GPtrArray *marks)
{
	const char *longest = p;

	for (size_t i = 0; i < marks->len; i++) {
		const char *end = p, *mark = marks->pdata[i];
		bool same = true;

		while (same && *mark)
			same = *end && fold_char(text_next(&end)) == fold_char(text_next(&mark));
		if (same && end > longest)
			longest = end;
	}
	return longest;
}

static const char *find_mark(const char *text, const GPtrArray *marks)
{
	while (*text && mark_end(text, marks) == text)
		text = g_utf8_next_char(text);
	return text;
}

static void append_marked(GString *out, const char *text, const char *style, size_t width,
			  const GPtrArray *marks)
{
	g_autofree char *head = g_utf8_substring(text, 0, MIN(g_utf8_strlen(text, -1), (long)width + 1));
	g_autoptr(GString) line = g_string_new(NULL);

	terminal_append_cut(line, head, width);
	for (const char *p = line->str; *p;) {
		const char *mark = find_mark(p, marks);

		append_styled(out, style, p, mark - p);
		p = mark_end(mark, marks);
		append_styled(out, MARKED, mark, p - mark);
	}
}

void display_hit(GString *out, const Record *article, const GPtrArray *marks)
{
	const char *id = record_text_or_empty(article, "id");
	const char *text = record_text_or_empty(article, "content");
	const char *subtitle = record_text_or_empty(article, "subTitle");
	size_t width = MAX(terminal_columns(), 40);
	Time time = record_time(article, "publishTime");
	TimeText day = time == TIME_NONE ? (TimeText){ "undated   " }
					 : time_format_period(time, PERIOD_DAY);

	append_styled(out, FAINT, day.text, strlen(day.text));
	append_marked(g_string_append(out, "  "), record_text_or_empty(article, "title"), BOLD,
		      width - 14 - MIN(strlen(id), width / 3), marks);
	append_styled(g_string_append(out, "  "), FAINT, id, strlen(id));

	if (!*find_mark(text, marks) && *find_mark(subtitle, marks))
		text = subtitle;

	const char *start = *find_mark(text, marks) ? find_mark(text, marks) : text;

	for (int i = 0; i < LEAD_IN && start > text; i++)
		start = g_utf8_prev_char(start);
	g_string_append(out, start > text ? "\n   …" : "\n    ");
	append_marked(out, start, NULL, width - 5, marks);
	g_string_append_c(out, '\n');
}
