/*
 * Finds a table's header line and separator. Each separator is tried on each of the first lines, to
 * see which gives known column names. Lines above the header are titles and are dropped.
 */
#include "gaoku/core/config.h"
#include "gaoku/core/text.h"
#include "rows_private.h"

void header_score(const Row *row, ColumnMatcher *matcher, Header *header)
{
	header->filled = row->is_broken ? 0 : row->filled;
	if (row->is_broken || row->count > limits.fields)
		return;

	g_auto(GStrv) names = row_names(row);

	header->known = column_matcher_choose(matcher, names);
	header->has_key = column_matcher_check_key(matcher, NULL);
}

static bool try_separator(InputSource *source, ColumnMatcher *matcher, Header *header,
			  GError **error)
{
	g_auto(Row) row = { 0 };

	if (!row_peek(source, header->offset, header->separator, true, &row, error))
		return false;
	header_score(&row, matcher, header);
	return true;
}

/*
 * Scores how likely one line is to be a table's header, using the separator that gives the most
 * known column names.
 */
static bool try_line(InputSource *source, ColumnMatcher *matcher, const char *separators,
		     Header *best, GError **error)
{
	for (const char *separator = separators; *separator; separator++) {
		Header tried = { .offset = best->offset, .separator = *separator };

		if (!try_separator(source, matcher, &tried, error))
			return false;
		if (!best->separator || tried.known > best->known ||
		    (tried.known == best->known && tried.filled > best->filled))
			*best = tried;
	}
	return true;
}

bool header_is_certain(const Header *header)
{
	return header->has_key && header->known > 1;
}

/*
 * Returns true if `later` is a better header than `earlier`. A single known name is weak evidence,
 * since it may be a data cell under a header of unknown names.
 */
bool header_is_likelier(const Header *later, const Header *earlier)
{
	if (header_is_certain(later) || !earlier->separator)
		return true;
	if (earlier->has_key)
		return false;
	if (earlier->filled < 2)
		return later->has_key || later->filled > earlier->filled;
	return later->known > earlier->known && later->filled > earlier->filled;
}

/* Reads the separator from a first line such as "sep=;", as Excel does. */
static bool take_declared_separator(Line line, char *separators)
{
	size_t quoted = line.text[0] == '"';

	if (line.size < quoted + 5 || g_ascii_strncasecmp(line.text + quoted, "sep=", 4) != 0)
		return false;
	separators[0] = line.text[quoted + 4];
	separators[1] = '\0';
	return true;
}

static bool opens_object(Line line)
{
	const char *end = line.text + line.size;
	const char *first = json_skip_space(line.text + (line.text[0] == '['), end);

	return first < end && *first == '{';
}

/* The rows at the start of the input, as one separator divides them. */
typedef struct {
	size_t rows;
	size_t first_count; /* The number of cells in the first row. */
	size_t fitting;	    /* How many rows have the wanted number of cells. */
} Shape;

/* Measures the first rows. If `width` is 0, the number of cells in the first row is wanted. */
static bool measure(InputSource *source, char separator, size_t width, Shape *shape, GError **error)
{
	g_auto(Row) row = { 0 };
	Line line;

	*shape = (Shape){ 0 };
	for (size_t i = 0, offset = 0; i < MAX_HEADER_SEARCH_LINES && offset < limits.record; i++) {
		if (!line_peek(source, offset, &line, error))
			return false;
		if (!line.text || line.size > limits.record)
			break;
		if (!row_peek(source, offset, separator, separator != '\t', &row, error))
			return false;
		offset = row.is_broken ? line.next : row.next;
		if (!row.filled)
			continue;
		shape->rows++;
		shape->first_count = shape->first_count ?: row.count;
		shape->fitting += row.count == (width ?: shape->first_count);
	}
	return true;
}

/*
 * Chooses the separator of a table with no header. A tab is never part of a title, so any tab in
 * the first row decides; otherwise the number of columns does.
 */
static bool find_separator(InputSource *source, size_t width, Header *header, GError **error)
{
	size_t best = 0;

	for (const char *separator = "\t,;"; *separator; separator++) {
		Shape shape;

		if (!measure(source, *separator, width, &shape, error))
			return false;

		size_t score = 2 * shape.fitting + (shape.first_count > 1);

		if (!header->separator || score > best) {
			*header = (Header){ .separator = *separator, .has_key = true };
			best = score;
		}
		if (*separator == '\t' && shape.first_count > 1)
			break;
	}
	return true;
}

bool header_find(InputSource *source, const RowSchema *rows, Header *header, GError **error)
{
	g_autoptr(ColumnMatcher) matcher = column_matcher_new(rows, error);
	char separators[] = ",;\t";
	Line line = { 0 };

	*header = (Header){ 0 };
	if (matcher && rows->names)
		return find_separator(source, g_strv_length((GStrv)rows->names), header, error);
	for (size_t i = 0; matcher && i < MAX_HEADER_SEARCH_LINES && !header_is_certain(header);
	     i++) {
		Header tried = { .offset = line.next };

		if (!line_peek(source, tried.offset, &line, error))
			return false;
		header->met_json = line.text && opens_object(line);
		if (!line.text || header->met_json)
			break;
		if (text_is_fence(line.text, line.size) ||
		    (i == 0 && take_declared_separator(line, separators)))
			continue;
		if (!try_line(source, matcher, separators, &tried, error))
			return false;
		if (header_is_likelier(&tried, header))
			*header = tried;
		/*
		 * Stop at an overlong line: only its start was read, so the next line is unknown.
		 */
		if (line.size > limits.record || line.next > 2 * limits.record)
			break;
	}
	return matcher;
}

bool rows_recognise(InputSource *source, const RowSchema *rows, bool *is_rows, GError **error)
{
	Header header;
	Line line;

	if (!header_find(source, rows, &header, error) || !line_peek(source, 0, &line, error))
		return false;
	*is_rows = rows->names || (header_is_certain(&header) && header.offset == 0) ||
		   (line.size > 3 &&
		    (memcmp(line.text, "{\"", 2) == 0 || memcmp(line.text, "[{\"", 3) == 0));
	return true;
}

bool rows_resemble_table(InputSource *source, bool *resembles, GError **error)
{
	*resembles = false;
	for (const char *separator = "\t,;"; *separator && !*resembles; separator++) {
		Shape shape;

		if (!measure(source, *separator, 0, &shape, error))
			return false;
		*resembles = shape.first_count > 1 &&
			     shape.fitting >= (*separator == '\t' ? 2 : 3) &&
			     10 * shape.fitting >= 9 * shape.rows;
	}
	return true;
}
