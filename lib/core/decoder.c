/*
 * Converts text to UTF-8 with iconv. Files that are labelled gb2312 or big5 routinely use the
 * characters of a larger set, so each label stands for the set that browsers give it.
 */
#include "decoder.h"

#include <errno.h>

enum { MAX_RUN_BYTES = 1024, MAX_UTF8_BYTES_PER_BYTE = 4 };

typedef struct {
	const char *labels; /* in lower case and without punctuation, each between spaces */
	const char *name;
	const char *supplement; /* an encoding that has the characters which `name` lacks */
} Encoding;

static const Encoding encodings[] = {
	{ " gb2312 gb231280 csgb2312 gbk xgbk gb18030 cp936 ms936 windows936 euccn chinese "
	  "csiso58gb231280 isoir58 ",
	  "GB18030", "GBK" },
	{ " big5 big5hkscs cnbig5 csbig5 xxbig5 cp950 ms950 windows950 ", "BIG5", "BIG5-HKSCS" },
	{ " shiftjis sjis xsjis csshiftjis mskanji ms932 windows31j ", "CP932", NULL },
	{ " eucjp xeucjp cseucpkdfmtjapanese ", "EUC-JP-MS", NULL },
	{ " euckr cseuckr korean ksc5601 ksc56011987 ksc56011989 csksc56011987 isoir149 "
	  "windows949 ",
	  "CP949", NULL },
	{ " iso88591 iso885911987 latin1 l1 csisolatin1 isoir100 cp819 ibm819 ascii usascii "
	  "ansix341968 cp1252 xcp1252 windows1252 ",
	  "CP1252", "ISO-8859-1" },
	{ " utf8 utf8sig unicode11utf8 unicode20utf8 xunicode20utf8 ", "UTF-8", NULL },
	{ " utf16 unicode csunicode ucs2 iso10646ucs2 unicodefeff ", "UTF-16", NULL },
	{ " unicodefffe ", "UTF-16BE", NULL },
};

struct Decoder {
	char *label;
	GIConv converter, supplement;
	bool is_big5;
};

static Encoding encoding_find(const char *label)
{
	g_autoptr(GString) key = g_string_new(" ");

	for (const char *p = label; *p; p++)
		if (g_ascii_isalnum(*p))
			g_string_append_c(key, g_ascii_tolower(*p));
	g_string_append_c(key, ' ');
	for (size_t i = 0; i < G_N_ELEMENTS(encodings); i++)
		if (strstr(encodings[i].labels, key->str))
			return encodings[i];
	return (Encoding){ .name = label };
}

bool encoding_is_utf8(const char *label)
{
	return strcmp(encoding_find(label).name, "UTF-8") == 0;
}

bool encoding_is_wide(const char *label)
{
	return g_regex_match_simple("^(utf-?(16|32)|ucs)", encoding_find(label).name,
				    G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

static GIConv open_converter(const char *name)
{
	GIConv converter = name ? g_iconv_open("UTF-8", name) : NULL;

	return (intptr_t)converter == -1 ? NULL : converter;
}

Decoder *decoder_new(const char *label, GError **error)
{
	Encoding encoding = encoding_find(label);
	g_autoptr(Decoder) decoder = g_new0(Decoder, 1);

	decoder->label = g_utf8_make_valid(label, -1);
	decoder->converter = open_converter(encoding.name);
	decoder->supplement = open_converter(encoding.supplement);
	decoder->is_big5 = strcmp(encoding.name, "BIG5") == 0;
	if (decoder->converter)
		return g_steal_pointer(&decoder);
	error_set(error, EX_USAGE, "unknown encoding \"%s\"", decoder->label);
	return fail_hint_null(error,
			      "the usual ones are gb18030, big5 and utf-16; iconv -l lists all");
}

void decoder_free(Decoder *decoder)
{
	g_clear_pointer(&decoder->converter, g_iconv_close);
	g_clear_pointer(&decoder->supplement, g_iconv_close);
	g_free(decoder->label);
	g_free(decoder);
}

/* Converts at most MAX_RUN_BYTES bytes up to the first invalid one, and returns how many. */
static size_t convert(GIConv converter, const char *bytes, size_t size, GString *out)
{
	char buffer[MAX_RUN_BYTES * MAX_UTF8_BYTES_PER_BYTE], *end = buffer, *in = (char *)bytes;
	size_t room = sizeof(buffer);

	size = MIN(size, MAX_RUN_BYTES);
	g_iconv(converter, &in, &size, &end, &room);
	g_string_append_len(out, buffer, end - buffer);
	return in - bytes;
}

/*
 * Returns the length of the text before the first code from 0xc6a1 to 0xc8fe. iconv's Big5 maps
 * those to private use, where HKSCS has circled numbers and kana.
 */
static size_t big5_run(const char *text, size_t size)
{
	const unsigned char *bytes = (const unsigned char *)text;

	for (size_t i = 0; i + 1 < MIN(size, MAX_RUN_BYTES); i += bytes[i] > 0x80 ? 2 : 1) {
		unsigned code = bytes[i] << 8 | bytes[i + 1];

		if (code >= 0xc6a1 && code <= 0xc8fe)
			return i;
	}
	return size;
}

size_t decoder_run(Decoder *decoder, const char *bytes, size_t size, bool is_last, GString *out)
{
	size_t done = 0;

	while (done < size) {
		const char *in = bytes + done;
		size_t left = size - done;

		errno = 0;

		size_t used = convert(decoder->converter, in,
				      decoder->is_big5 ? big5_run(in, left) : left, out);

		if (!used && !is_last && (errno == EINVAL || left == 1))
			break;
		if (!used && decoder->supplement)
			used = convert(decoder->supplement, in, MIN(left, 2), out);
		if (!used)
			g_string_append_printf(out, "\xff%s\xff", decoder->label);
		done += MAX(used, 1);
	}
	return done;
}
