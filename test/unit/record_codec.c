/* The compressed form of a record restores it byte for byte, and shows any damage. */
#include "../../lib/store/sqlite/record_codec.h"

#define ARTICLE                                                                                         \
	"{\"id\":\"1\",\"title\":\"大桥通车\",\"content\":\"记者走访北京， AI 𠮷。\","    \
	"\"titleNLP\":\"大桥/n 通车/v\",\"contentNLP\":\"记者/n 走访/v 北京/ns ，/w AI/eng " \
	"𠮷/x\"}"

#define ENTITY(text, type, field, start, end)                                                   \
	"{\"text\":\"" text "\",\"type\":\"" type "\",\"field\":\"" field "\",\"start\":" start \
	",\"end\":" end "}"
#define PERSON ENTITY("林", "PERSON", "content", "0", "1")
#define PLACE ENTITY("北京", "POSITION", "content", "2", "4")

static RecordCodec *codec;

static GString *encode(const Record *record)
{
	const GString *encoded = record_encode(codec, record, NULL);

	return g_string_new_len(encoded->str, encoded->len);
}

static void round_trip(const char *text)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(Record) record = record_parse(text, strlen(text), &error);

	g_assert_no_error(error);

	g_autoptr(GString) expected = record_json(record);
	g_autoptr(GString) stored = encode(record);
	Json json;

	g_assert_true(record_decode(codec, (Json){ stored->str, stored->len }, &json, NULL));

	g_autofree char *restored = g_strndup(json.bytes, json.size);

	g_assert_cmpstr(restored, ==, expected->str);
}

static void test_odd_records(void)
{
	static const char *const records[] = {
		ARTICLE,
		"{}",
		"{\"title\":\"\",\"titleNLP\":\"\"}",
		"{\"titleNLP\":\"大桥/n\"}",
		"{\"title\":null,\"titleNLP\":\"大桥/n\",\"content\":\"大桥\",\"contentNLP\":[1]}",
		"{\"title\":\"隧道贯通\",\"titleNLP\":\"大桥/n 通车/v\"}",
		"{\"title\":\"a/b /\",\"titleNLP\":\" a/b/n  //w / /n a/ a/none \"}",
		"{\"title\":\"\\u5927\\u6865\\/\\n\",\"titleNLP\":\"大桥/n \\//w \\n/w "
		"\\u5927/a\"}",
		"{\"title\":\"\\ud800\\u0000大\\\\u\",\"titleNLP\":\"大/a \\\\/w u/x\"}",
		"{\"ti\\u0074le\":\"大\",\"\\\"\":1.50e+3,\"n\":12345678901234567890,\"titleNLP\":"
		"\"大/a\"}",
		"{\"own\":{\"title\":\"桥\",\"titleNLP\":\"桥/"
		"n\"},\"title\":\"大\",\"titleNLP\":\"大/a\"}",
	};

	for (size_t i = 0; i < G_N_ELEMENTS(records); i++)
		round_trip(records[i]);
}

#define ONE_OF(choices) (choices)[g_test_rand_int_range(0, G_N_ELEMENTS(choices))]

/* Makes a text and words that mostly spell it, as the insides of JSON strings. */
static void make_field(GString *text, GString *words)
{
	static const char *const pieces[] = {
		"大桥", "的",  "中华人民共和国", "𠮷",	 "é", "\xef\xbf\xbf", "\xee\x80\x80", "AI",
		"/",	"\\n", "\\\"",		 "\\\\", " ", "\\u4e2d",      "\\/",	      "，",
	};
	static const char *const endings[] = { "/n ",  "/n ",	"/ns ", "/eng ",
					       "/un ", "/zzz ", " ",	"" };
	int count = g_test_rand_int_range(0, g_test_rand_bit() ? 6 : 300);

	while (count--) {
		const char *piece = ONE_OF(pieces);
		int kind = g_test_rand_int_range(0, 40);

		for (int copies = kind == 0 ? 80 : kind != 1; copies > 0; copies--)
			g_string_append(text, piece);
		if (kind != 2)
			g_string_append(g_string_append(words, piece), ONE_OF(endings));
	}
}

static void test_random_records(void)
{
	for (int round = 0; round < 3000; round++) {
		GString *fields[] = { g_string_new("\"title\":\""), g_string_new("\"titleNLP\":\""),
				      g_string_new("\"content\":\""),
				      g_string_new("\"contentNLP\":\""),
				      g_string_new("\"id\":\"1") };
		g_autoptr(GString) json = g_string_new(NULL);

		make_field(fields[0], fields[1]);
		make_field(fields[2], fields[3]);
		for (int left = G_N_ELEMENTS(fields); left > 0; left--) {
			int at = g_test_rand_int_range(0, left);

			g_string_append_printf(json, "%c%s\"", json->len ? ',' : '{',
					       fields[at]->str);
			g_string_free(fields[at], true);
			fields[at] = fields[left - 1];
		}
		round_trip(g_string_append_c(json, '}')->str);
	}
}

/* Each list of entities differs from the usual form, or from its text, in one small way. */
static void test_odd_entities(void)
{
	static const char *const texts[] = { "林在北京", "\\u6797在北京", "林\\n北京𠮷", "" };
	static const char *const lists[] = {
		"[]",
		"[" PERSON "," PLACE "]",
		"[" PLACE "," PERSON "]",
		"[" PERSON "," PERSON "]",
		"[ " PERSON "]",
		"[" PERSON " ]",
		"[" PERSON ", " PLACE "]",
		"[" PERSON ",null]",
		"[[" PERSON "]]",
		PERSON,
		"[" ENTITY("林", "PERSON", "title", "0", "1") "]",
		"[" ENTITY("林", "EVENT", "content", "0", "1") "]",
		"[" ENTITY("\\u6797", "PERSON", "content", "0", "1") "]",
		"[" ENTITY("林", "PERSON", "content", "0", "1.0") "]",
		"[" ENTITY("林", "PERSON", "content", "0", "1,\"own\":1") "]",
		"[" ENTITY("", "ORG", "content", "0", "0") "]",
		"[" ENTITY("", "ORG", "title", "0", "0") "]",
		"[" ENTITY("京", "ORG", "content", "3", "99") "]",
		"[" ENTITY("𠮷", "ORG", "content", "4", "5") "]",
		"[" ENTITY("京", "ORG", "content", "4", "3") "]",
	};

	for (size_t i = 0; i < G_N_ELEMENTS(texts) * G_N_ELEMENTS(lists); i++) {
		const char *text = texts[i % G_N_ELEMENTS(texts)];
		const char *list = lists[i / G_N_ELEMENTS(texts)];
		g_autofree char *usual =
			g_strdup_printf("{\"content\":\"%s\",\"entities\":%s}", text, list);
		g_autofree char *reversed =
			g_strdup_printf("{\"entities\":%s,\"content\":\"%s\"}", list, text);

		round_trip(usual);
		round_trip(reversed);
	}
}

static void test_every_character(void)
{
	g_autoptr(GString) json = g_string_new("{\"content\":\"");

	for (gunichar c = 0x7f; c < 0x20100; c++)
		if (g_unichar_validate(c))
			g_string_append_unichar(json, c);
	round_trip(g_string_append(json, "\"}")->str);
}

static void test_flipped_bits(void)
{
	g_autoptr(Record) record = record_parse(ARTICLE, strlen(ARTICLE), NULL);
	g_autoptr(GString) stored = encode(record);

	for (size_t bit = 0; bit < stored->len * 8; bit++) {
		Json json;

		((uint8_t *)stored->str)[bit / 8] ^= 1 << bit % 8;
		if (record_decode(codec, (Json){ stored->str, stored->len }, &json, NULL))
			g_assert_cmpmem(json.bytes, json.size, ARTICLE, strlen(ARTICLE));
		((uint8_t *)stored->str)[bit / 8] ^= 1 << bit % 8;
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	codec = record_codec_new();
	g_test_add_func("/codec/odd-records", test_odd_records);
	g_test_add_func("/codec/random-records", test_random_records);
	g_test_add_func("/codec/odd-entities", test_odd_entities);
	g_test_add_func("/codec/every-character", test_every_character);
	g_test_add_func("/codec/flipped-bits", test_flipped_bits);
	return g_test_run();
}
