/*
 * Opens a day's crawl folder, reads the settings of a load, and finds the tenants that have no
 * folder that day.
 */
#include "crawl_private.h"
#include "gaoku/core/config.h"

#include <fcntl.h>
#include <unistd.h>

#define DEFAULT_WEIGHTS "10 9 8 7 6 5 4 3 2 1"

enum { MAX_WEIGHT = 1000000 };

static bool read_weights(GArray *weights, GError **error)
{
	const char *setting = config_text_in(REPUTATION_SECTION, "weights") ?: DEFAULT_WEIGHTS;
	g_auto(GStrv) words = g_regex_split_simple("[\\s,，]+", setting, 0, 0);
	int64_t number, sum = 0;

	for (char **word = words; *word; word++) {
		if (!**word)
			continue;
		if (!parse_digits(*word, strlen(*word), &number) || number > MAX_WEIGHT) {
			error_set(error, EX_CONFIG,
				  "weights: \"%s\" is not a whole number from 0 to %d", *word,
				  MAX_WEIGHT);
			return fail_hint(error,
					 "only their ratios matter: for 0.5, 0.25 write 50, 25");
		}
		g_array_append_vals(weights, &(int){ number }, 1);
		sum += number;
	}
	return sum || fail(error, EX_CONFIG, "weights: at least one must be above 0");
}

static bool read_day(const char *date, TimeText *day, GError **error)
{
	TypedTime typed;

	if (!time_parse_typed_day(date, &typed, error))
		return fail_as(error, EX_USAGE);
	*day = time_format_period(typed.start, PERIOD_DAY);
	return (!typed.is_moment && typed.start == time_period_start(typed.end, PERIOD_DAY, -1)) ||
	       fail(error, EX_USAGE, "\"%s\" is a time, not a day", date);
}

/* Opens the day's folder, which is named as the date was typed, or else in the form 2024-03-01. */
static bool open_day(Crawl *crawl, const char *root, const char *date, GError **error)
{
	g_autofree char *shown = g_utf8_make_valid(root, -1);
	int parent = open(root, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (parent < 0)
		return fail_errno(error, EX_NOINPUT, "could not open \"%s\"", shown);
	if (strchr(date, '/') || faccessat(parent, date, F_OK, 0) != 0)
		date = crawl->day.text;
	crawl->path = g_build_filename(shown, date, NULL);
	crawl->folder = open_below(parent, date, crawl->path, O_DIRECTORY, error);
	close(parent);
	if (crawl->folder < 0 && g_str_has_suffix(shown, date))
		error_hint(error, "name the folder above the day's");
	return crawl->folder >= 0;
}

Crawl *crawl_open(const char *root, const char *date, CrawlOptions options, GError **error)
{
	g_autoptr(Crawl) crawl = g_new(Crawl, 1);

	*crawl = (Crawl){
		.options = options,
		.folder = -1,
		.weights = g_array_new(false, false, sizeof(int)),
	};
	if (!read_day(date, &crawl->day, error) || !read_weights(crawl->weights, error))
		return NULL;
	crawl->tenants = tenants_new(error);
	if (!crawl->tenants || !open_day(crawl, root, date, error))
		return NULL;
	return g_steal_pointer(&crawl);
}

void crawl_free(Crawl *crawl)
{
	if (crawl->folder >= 0)
		close(crawl->folder);
	g_clear_pointer(&crawl->tenants, tenants_free);
	g_array_unref(crawl->weights);
	g_free(crawl->path);
	g_free(crawl);
}

/*
 * Counts rows in one tenant's database, with the SQL parameter :day set to the crawl's date.
 * Returns -1 if the database is unreadable.
 */
static int64_t count_in(const Crawl *crawl, const char *id, const char *from)
{
	g_autoptr(Tenant) tenant = tenant_open(crawl->tenants, id, false, NULL);
	g_autoptr(Record) parameters = record_new();
	int64_t count;

	record_set_text(parameters, "day", crawl->day.text);
	return tenant && count_rows(tenant, from, parameters, &count, NULL) ? count : -1;
}

GStrv crawl_absent_tenants(const Crawl *crawl, char **present, GError **error)
{
	g_auto(GStrv) known = tenants_list(crawl->tenants, error);
	g_autoptr(GStrvBuilder) absent = g_strv_builder_new();

	if (!known)
		return NULL;
	for (char **id = known; *id; id++)
		if (!g_strv_contains((const char *const *)present, *id) &&
		    count_in(crawl, *id, "wi_orm_project WHERE project_state = 1") != 0)
			g_strv_builder_add(absent, *id);
	return g_strv_builder_end(absent);
}

bool crawl_is_loaded(const Crawl *crawl, const char *tenant)
{
	return count_in(crawl, tenant, "tm_f_pro_crawl WHERE crawl_date = :day") > 0;
}
