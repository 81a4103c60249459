/* Reads events from tables and NDJSON, and checks and normalises their fields. */
#include "gaoku/core/output.h"
#include "gaoku/core/regex_once.h"
#include "gaoku/core/rows.h"
#include "gaoku/core/text.h"
#include "gaoku/events/events.h"
#include "gaoku/store/articles.h"

static const Column columns[] = {
	{ "id", .aliases = (const char *[]){ "event id", "事件编号", "事件id", "编号", NULL } },
	{ "eventName", .key = true,
	  .aliases = (const char *[]){ "event title", "事件名称", "事件名", "事件标题", "name",
				       "event", "title", "事件", "名称", "标题", "topic", "主题",
				       NULL } },
	{ "eventTime",
	  .aliases = (const char *[]){ "event date", "事件时间", "事件日期", "发生时间", "发生日期",
				       "datetime", "date", "time", "timestamp", "日期", "时间",
				       "start time", "start date", "开始时间", "publish time",
				       NULL } },
	{ .field = "status" },
	{ 0 },
};

/* Trims the white space around a text field, and removes the field if it is blank. */
static bool trim(Record *event, const char *field, GError **error)
{
	g_autofree char *text = text_trimmed(record_text_or_empty(event, field));

	if (!record_check_text(event, field, error))
		return false;
	record_set_text(event, field, *text ? text : NULL);
	return true;
}

/*
 * Checks an event's id. pandas writes ids as 20240301001.0 if the column has a gap, so ".0" is
 * removed.
 */
static bool clean_id(Record *event, GError **error)
{
	const char *id = record_text_or_empty(event, "id");
	size_t digits = strspn(id, G_CSET_DIGITS);

	if (digits && strcmp(id + digits, ".0") == 0)
		record_take_text(event, "id", g_strndup(id, digits));
	return !record_text(event, "id") || store_require_id(event, error);
}

/* Puts an event's name on one line with single spaces, like the titles that it is compared with. */
static bool clean_name(Record *event, GError **error)
{
	static GRegex *cache;
	const GRegex *spaces = regex_once(&cache, "[ \t\n\f\r]+", 0);
	const char *name = record_require_text(event, "eventName", error);

	if (!name)
		return false;
	record_take_text(event, "eventName",
			 g_regex_replace_literal(spaces, csv_unguarded(name), -1, 0, " ", 0, NULL));
	return true;
}

static bool clean_time(Record *event, DateOrder order, GError **error)
{
	const char *text = record_require_text(event, "eventTime", error);
	Time time;

	if (!text)
		return false;
	if (time_text_is_undated(text))
		return fail(error, EX_DATAERR, "the event is undated, and every event needs a day");
	if (!time_parse_in(text, time_zone(), order, &time, NULL, error))
		return fail_prefix(error, "could not read field \"eventTime\": ");
	record_set_time(event, "eventTime", time);
	return true;
}

static bool clean_status(Record *event, GError **error)
{
	int status;

	if (!text_choose(status_names, record_text(event, "status") ?: "ENABLE", &status, error))
		return fail_prefix(error, "could not read field \"status\": ");
	record_set_text(event, "status", status_names[status]);
	return true;
}

/*
 * Sets the field namedBy on a suggested event. It is PERSON if someone edited the suggested name,
 * for example in a spreadsheet.
 */
static void note_who_named(Record *event)
{
	const char *suggested = record_text_or_empty(event, SUGGESTED_NAME);
	g_autofree char *name = text_trimmed(suggested);

	if (*name)
		record_set_text(event, NAMED_BY,
				record_is(event, "eventName", name) ? "AI" : "PERSON");
	else if (!*record_text_or_empty(event, NAMED_BY))
		record_remove(event, NAMED_BY);
	record_remove(event, SUGGESTED_NAME);
}

bool event_clean(Record *event, DateOrder date_order, GError **error)
{
	for (const Column *column = columns; column->field; column++)
		if (!trim(event, column->field, error))
			return false;
	record_remove(event, ARTICLE_COUNT);
	record_remove(event, MATCH_COUNT);
	record_remove(event, ARTICLE_IDS);
	note_who_named(event);
	if (!clean_id(event, error) || !clean_name(event, error))
		return false;
	return clean_time(event, date_order, error) && clean_status(event, error);
}

typedef struct {
	const Sink *sink;
	DateOrder date_order;
} Cleaner;

static bool take_clean(Record *event, void *data, GError **error)
{
	const Cleaner *cleaner = data;

	return event_clean(event, cleaner->date_order, error) &&
	       cleaner->sink->take(event, cleaner->sink->data, error);
}

bool read_events(InputSource *source, Sink *sink, void *layout, GError **error)
{
	const EventLayout *given = layout ?: &(EventLayout){ NULL, DATE_ORDER_UNKNOWN };
	Sink cleaning = *sink;

	source_limit_as_list(source);
	cleaning.take = take_clean;
	cleaning.data = &(Cleaner){ sink, given->date_order };

	bool ok = read_rows(source, &cleaning, &(RowSchema){ columns, .map = given->map }, error);

	sink->seen = cleaning.seen;
	sink->stopped = cleaning.stopped;
	return ok;
}
