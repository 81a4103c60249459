/*
 * Reads the words of a /words request from its query and its body. `curl -d` labels any body as a
 * form, so the body's format is detected from how it begins. An unknown field is refused, so that a
 * typo cannot send a word to the wrong list.
 */
#include "gaoku/core/files.h"
#include "gaoku/core/text.h"
#include "ik.h"

#include <sys/mman.h>
#include <unistd.h>

typedef struct {
	GArray *words;
	/*
	 * The word list and the word type that the request names. Each is -1 until the request
	 * gives it.
	 */
	int list, type;
} Request;

static bool choose(const char *const *names, const char *field, const char *value, int *index,
		   GError **error)
{
	int before = *index;

	if (!text_choose(names, value, index, error))
		return fail_prefix(error, "%s: ", field);
	return before < 0 || before == *index ||
	       fail(error, EX_DATAERR, "%s is given twice; send a request for each", field);
}

static bool read_field(Request *request, const char *name, const char *value, GError **error)
{
	if (!text_check(name, strlen(name), error) || !text_check(value, strlen(value), error))
		return false;
	if (g_str_equal(name, "word"))
		return listed_words_add(request->words, value, -1, TYPE_NONE, error);
	if (g_str_equal(name, "list"))
		return choose((const char *[]){ "white", "black", "stop", NULL }, name,
			      g_str_equal(value, "main") ? "white" : value, &request->list, error);
	if (g_str_equal(name, "type"))
		return choose(word_type_names, name, value, &request->type, error);
	return fail(error, EX_DATAERR, "there is no field \"%s\"; they are word, list and type",
		    name);
}

/* Reads a URL-encoded field. A trailing space is refused, or word=C++ would add the word "C". */
static bool read_encoded_field(Request *request, const char *name, const char *value,
			       GError **error)
{
	if (!read_field(request, name, value, error))
		return false;
	return !g_str_has_suffix(value, " ") ||
	       fail(error, EX_DATAERR, "\"%s\" ends with a space; write a + as %%2B", value);
}

static bool read_query(Request *request, const HttpCall *call, GError **error)
{
	g_autoptr(GPtrArray) arguments = call_arguments(call);

	if (call_query_has_nul(call))
		return fail(error, EX_DATAERR, "the query has a NUL character, %%00");
	for (size_t i = 0; i < arguments->len; i += 2)
		if (!read_encoded_field(request, arguments->pdata[i], arguments->pdata[i + 1],
					error))
			return false;
	return true;
}

static bool read_form(Request *request, const char *text, GError **error)
{
	g_autoptr(GError) cause = NULL;
	GUriParamsIter it;
	char *name, *value;
	bool ok = true;

	g_uri_params_iter_init(&it, text, -1, "&", G_URI_PARAMS_WWW_FORM);
	while (ok && g_uri_params_iter_next(&it, &name, &value, &cause)) {
		ok = read_encoded_field(request, name, value, error);
		g_free(name);
		g_free(value);
	}
	if (ok && cause)
		return fail(error, EX_DATAERR,
			    "could not read the form; write a %% as %%25, an & as %%26, and "
			    "all in UTF-8");
	return ok;
}

static bool read_json_field(Request *request, const char *name, Json value, GError **error)
{
	g_autofree char *text = json_text(value);

	if (json_type(value) != JSON_STRING)
		return fail(error, EX_DATAERR, "a %s must be text, not %s", name,
			    json_type_name(value));
	return read_field(request, name, text, error);
}

static bool read_word_array(Request *request, Json list, GError **error)
{
	if (json_type(list) != JSON_ARRAY)
		return fail(error, EX_DATAERR, "words must be a list, not %s",
			    json_type_name(list));
	for (JsonIter it = json_iter(list); json_next(&it);)
		if (!read_json_field(request, "word", it.value, error))
			return false;
	return true;
}

/* Reads a body such as ["a", "b"], or {"words": ["a", "b"]} with an optional list and type. */
static bool read_strings(Request *request, Json whole, GError **error)
{
	if (json_type(whole) == JSON_ARRAY)
		return read_word_array(request, whole, error);
	for (JsonIter it = json_iter(whole); json_next(&it);) {
		g_autofree char *name = json_text(it.key);
		bool ok = true;

		if (g_str_equal(name, "words"))
			ok = read_word_array(request, it.value, error);
		else if (json_is_set(it.value))
			ok = read_json_field(request, name, it.value, error);
		if (!ok)
			return false;
	}
	return true;
}

/* Reads a body in any format that `wordlib add` accepts. */
static bool read_as_file(Request *request, const char *text, bool is_csv, GError **error)
{
	int fd = memfd_create("body", MFD_CLOEXEC);

	if (fd < 0)
		return fail_errno(error, EX_OSERR, "could not hold the body in memory");
	if (!file_write_all(fd, "memory", text, strlen(text), error)) {
		close(fd);
		return false;
	}
	lseek(fd, 0, SEEK_SET);

	g_autoptr(InputSource) source = source_adopt(fd, is_csv ? "body.csv" : "body", NULL, error);

	return source &&
	       read_words(source, &(Sink){ listed_words_add_record, .data = request->words },
			  &(WordLayout){ .typed = true }, error);
}

static bool matches(const char *pattern, const char *text)
{
	return g_regex_match_simple(pattern, text, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

/*
 * Reads the words in a JSON request body. A body that consists of word records is handed to the
 * parser of word list files.
 */
static bool read_json(Request *request, const char *text, GError **error)
{
	const char *cursor = text, *end = text + strlen(text);
	Json whole;

	if (!json_scan(&cursor, end, 8, &whole, error))
		return fail_prefix(error, "the body is not valid JSON: ");
	if (matches("^\\[\\s*{", text) || (*text == '{' && cursor < end))
		return read_as_file(request, text, false, error);
	if (cursor < end || (*text != '{' && *text != '['))
		return fail(error, EX_DATAERR, "the body must be a JSON list or object");
	if (*text == '{' && !json_member(whole, "words").size)
		return read_as_file(request, text, false, error);
	return read_strings(request, whole, error);
}

static bool read_body(Request *request, const HttpCall *call, GError **error)
{
	const GString *body = call_body(call);
	const char *type = call_header(call, "Content-Type") ?: "";

	if (matches("^multipart/", type))
		return fail(error, EX_DATAERR,
			    "send a file as the whole body, as curl --data-binary does");
	if (!text_check(body->str, body->len, error))
		return fail_prefix(error, "could not read the body: ");

	g_autofree char *text = text_trimmed(body->str);
	bool may_be_form = matches("urlencoded", type) && !strpbrk(text, "\r\n");

	if (!*text)
		return true;
	if (matches("json", type) || matches("^({|\\[\\s*[]{\"'])", text))
		return read_json(request, text, error);
	if (may_be_form && matches("^[a-z_]+(\\[\\])?=", text))
		return read_form(request, text, error);
	/*
	 * A body that is a bare percent-encoded word, with no field name, is what `curl
	 * --data-urlencode WORD` sends.
	 */
	if (may_be_form && matches("%[0-9a-f]{2}", text)) {
		g_autofree char *form = g_strconcat("word=", text, NULL);

		return read_form(request, form, error);
	}
	return read_as_file(request, body->str, matches("csv", type), error);
}

GArray *read_request_words(const HttpCall *call, GError **error)
{
	g_autoptr(GArray) words = listed_words_new();
	Request request = { words, -1, TYPE_NONE };

	if (!read_query(&request, call, error) || !read_body(&request, call, error))
		return NULL;
	if (!words->len)
		return fail_null(error, EX_DATAERR,
				 "there is no word; give ?word=WORD, or a word a line");
	if (request.list == LIST_STOP && request.type != TYPE_NONE)
		return fail_null(error, EX_DATAERR, "a stop word has no type");
	listed_words_assign(words, request.list, request.type);
	return g_steal_pointer(&words);
}
