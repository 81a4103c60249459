/* The entity tagger: its kernels, its windows and queue, and each rule on made-up labels. */
#include "../../lib/nlp/tagger/decode_names.h"
#include "gaoku/core/text.h"

static Dictionary *dictionary;
static Tagger *tagger;
static Model model;

static const char *const samples[] = {
	"张伟明昨天从上海飞往巴黎，会见了联合国教科文组织的官员。",
	"记者走访了北京市海淀区。王建国说，清华大学今年扩招！",
	"",
	"陈",
	"Nothing here is Chinese.",
	"法国总统马克龙与德国总理朔尔茨在柏林举行会谈\n双方讨论了欧盟的预算；没有结果",
	"2024年3月，ＡＢＣ公司在深圳发布了第５代产品……",
	"𠮷野家的李小龙😀到了香港",
};

/* Adds a name such as "P张三" to a list. */
static void describe(GString *out, const char *text, const Entity *name)
{
	g_autofree char *word = g_utf8_substring(text, name->start, name->end);

	g_string_append_printf(out, "%s%c%s", out->len ? " " : "", "PLO"[name->type], word);
}

static GArray *entities_new(void)
{
	return g_array_new(false, false, sizeof(Entity));
}

static GArray *tag(const char *text)
{
	GArray *entities = entities_new();

	tagger_run(tagger, &(TaggerText){ text, strlen(text), entities }, 1);
	return entities;
}

static void assert_finds(const char *text, const char *expected)
{
	g_autoptr(GArray) entities = tag(text);
	g_autoptr(GString) found = g_string_new(NULL);

	for (size_t i = 0; i < entities->len; i++)
		describe(found, text, &g_array_index(entities, Entity, i));
	g_assert_cmpstr(found->str, ==, expected);
}

static void test_sentences(void)
{
	assert_finds(samples[0], "P张伟明 L上海 L巴黎 O联合国教科文组织");
	assert_finds(samples[1], "L北京市 L海淀区 P王建国 O清华大学");
	assert_finds("張偉明昨天從廣州飛往東京。", "P張偉明 L廣州 L東京");
	assert_finds("", "");
	assert_finds("。。\n \n", "");
	assert_finds("John Smith flew to Paris.", "");
}

static void test_astral(void)
{
	assert_finds("😀😀，𠮷。张伟明昨天去了上海😀", "P张伟明 L上海");
}

static void test_batching(void)
{
	TaggerText texts[5 * G_N_ELEMENTS(samples)];

	for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
		const char *text = samples[i % G_N_ELEMENTS(samples)];

		texts[i] = (TaggerText){ text, strlen(text), entities_new() };
	}
	tagger_run(tagger, NULL, 0);
	tagger_run(tagger, texts, G_N_ELEMENTS(texts));
	for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
		g_autoptr(GArray) together = texts[i].entities;
		g_autoptr(GArray) alone = tag(texts[i].text);

		g_assert_cmpmem(together->data, together->len * sizeof(Entity), alone->data,
				alone->len * sizeof(Entity));
	}
}

/* A clause of 17 characters meets the cuts at every offset, and 4,000 overflow the queue. */
static void test_unpunctuated(void)
{
	enum { CLAUSE = 17, COUNT = 4000 };
	g_autoptr(GString) text = g_string_new(NULL);

	for (int i = 0; i < COUNT; i++)
		g_string_append(text, "随后张伟明又去了乌鲁木齐看望朋友们");

	g_autoptr(GArray) entities = tag(text->str);

	g_assert_cmpuint(entities->len, ==, 2 * COUNT);
	for (uint32_t i = 0; i < COUNT; i++) {
		const Entity expected[] = { { i * CLAUSE + 2, i * CLAUSE + 5, ENTITY_PERSON },
					    { i * CLAUSE + 8, i * CLAUSE + 12, ENTITY_POSITION } };

		g_assert_cmpmem(&g_array_index(entities, Entity, 2 * i), sizeof(expected), expected,
				sizeof(expected));
	}
}

enum { ROWS = 11 }; /* whole tiles and a remainder, in every kernel */

typedef struct {
	Cell cells[ROWS];
	State states[ROWS], passed[ROWS];
	Scores before[ROWS], scores[ROWS];
} Work;

/* The first rows are at the extremes, where a sum of two products could saturate. */
static void fill_states(State *states, GRand *random)
{
	for (size_t row = 0; row < ROWS; row++) {
		for (size_t i = 0; i < UNITS; i++)
			states[row].units[i] = g_rand_int_range(random, 1, 2 * STATE_ZERO);
	}
	memset(states + 0, STATE_ZERO + STATE_ONE, sizeof(State));
	memset(states + 1, STATE_ZERO - STATE_ONE, sizeof(State));
}

/* Sends made-up input through every function of a kernel, and through every panel. */
static void exercise(const Kernel *kernel, Work *work)
{
	const Network *network = model.network;
	const size_t stride = sizeof(Cell) / sizeof(float);
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	float *sums = work->cells->sums;

	for (int round = 0; round < 8; round++) {
		int way = round % 2;
		const Gru *gru = (round / 2 % 2 ? network->upper : network->lower) + way;

		fill_states(work->states, random);
		for (size_t row = 0; row < ROWS; row++) {
			const CharEmbedding *embedding =
				model.embeddings + g_rand_int_range(random, 0, 5000);

			kernel->embed(work->cells + row, gru->biases, embedding->sums[way],
				      embedding->scales[way]);
		}
		kernel->multiply(network->lower_to_upper[way][round / 4], SUMS / PANEL_WIDTH,
				 work->states, ROWS, sums, stride, sums, stride);
		kernel->multiply(gru->gates, G_N_ELEMENTS(gru->gates), work->states, ROWS, sums,
				 stride, sums, stride);
		kernel->reset(work->cells, ROWS, work->passed);
		kernel->multiply(gru->candidate, G_N_ELEMENTS(gru->candidate), work->passed, ROWS,
				 sums + CANDIDATE, stride, sums + CANDIDATE, stride);
		kernel->update(work->cells, ROWS, work->states);
		memcpy(work->before, work->scores, sizeof(work->before));
		kernel->multiply(network->upper_to_labels + way, 1, work->states, ROWS,
				 network->biases.of, 0, work->scores->of, PANEL_WIDTH);
		kernel->advance(network, work->before, ROWS, work->scores);
	}
}

static void test_kernel(const void *name)
{
	const Kernel *kernel = kernel_choose(name, NULL);
	Work expected = { 0 }, got = { 0 };

	if (!kernel) {
		g_test_skip("this processor lacks it");
		return;
	}
	exercise(&kernel_portable, &expected);
	exercise(kernel, &got);
	g_assert_cmpmem(&got, sizeof(got), &expected, sizeof(expected));
}

static void test_kernel_setting(void)
{
	g_autoptr(GError) error = NULL;
	g_autofree char *saved = g_strdup(g_getenv("GAOKU_KERNEL") ?: "");

	g_setenv("GAOKU_KERNEL", "abacus", true);
	g_assert_null(tagger_open(dictionary, &error));
	g_setenv("GAOKU_KERNEL", saved, true);
	g_assert_error(error, GAOKU_ERROR, EX_CONFIG);
	g_assert_nonnull(strstr(error->message, "portable"));
	g_assert_true(kernel_choose("portable", NULL) == &kernel_portable);
}

/*
 * `mark` is P, L or O for a name, p for the less sure label of people, n for a noun, or 0 for
 * another word.
 */
static uint8_t label_for(char mark, bool begins)
{
	for (size_t i = 0; i < LABELS; i++) {
		const Label *label = model.network->labels + i;
		char own = label->named ? (label->reliable ? "PLO" : "plo")[label->type] : 0;

		if (label->nominal)
			own = 'n';
		if (own == mark && label->begins == begins)
			return i;
	}
	g_assert_not_reached();
}

/* `words` is what the network is supposed to have said, as in "P王教授 来 了". */
static void assert_mends(const char *words, const char *expected)
{
	gunichar chars[MAX_WINDOW_CHARS];
	uint8_t labels[MAX_WINDOW_CHARS];
	Sentence sentence = { &model, dictionary, { chars, labels, 0 } };
	g_auto(GStrv) parts = g_strsplit(words, " ", -1);
	g_autoptr(GString) text = g_string_new(NULL);
	g_autoptr(GString) found = g_string_new(NULL);
	Names names;

	for (char **part = parts; *part; part++) {
		char mark = g_ascii_isalpha(**part) ? **part : 0;
		const char *word = *part + (mark != 0);

		g_string_append(text, word);
		for (const char *cursor = word; *cursor; sentence.text.length++) {
			labels[sentence.text.length] = label_for(mark, cursor == word);
			chars[sentence.text.length] = fold_char(text_next(&cursor));
		}
	}
	names_read(&sentence, &names);
	for (size_t i = 0; i < names.count; i++)
		describe(found, text->str, names.items + i);
	g_assert_cmpstr(found->str, ==, expected);
}

static void test_marks(void)
{
	assert_mends("P“张伟明， 来 了", "P张伟明");
	assert_mends("L刚果（金） 和 L上海）", "L刚果（金） L上海");
	assert_mends("P…… O“", "");
}

static void test_guesses(void)
{
	assert_mends("p岚翠 p鲁迅 P岚翠", "P鲁迅 P岚翠");
}

static void test_titles(void)
{
	assert_mends("P王教授 和 P总经理张伟明 和 P先生", "P王 P张伟明");
	assert_mends("P老薛 和 P薛某 和 P老舍", "P薛 P薛 P老舍");
}

static void test_cut_names(void)
{
	assert_mends("毛 P里求斯 和 L马达加斯 加", "L毛里求斯 L马达加斯加");
	assert_mends("P阿塔利 班 说", "O塔利班");
	assert_mends("P郭沫 若 说", "P郭沫若");
	assert_mends("P让 - P保罗 和 P张三 ， P李四", "P让-保罗 P张三 P李四");
	assert_mends("P张白 L俄罗斯", "P张白 L俄罗斯");
}

static void test_transliterations(void)
{
	assert_mends("会见 p卡洛维奇 和 总统 p塔洛 和 p塔洛", "P卡洛维奇 P塔洛");
	assert_mends("P内塔尼亚 胡说 P普京 还说", "P内塔尼亚胡 P普京");
	assert_mends("泽 P连斯基 说 P卡洛维 耶娃 说", "P泽连斯基 P卡洛维耶娃");
	assert_mends("P卡洛 P维奇 和 P张伟明 P卡洛维", "P卡洛维奇 P张伟明 P卡洛维");
	assert_mends("P卡洛维 提 了 P卡洛维 沙拉", "P卡洛维 P卡洛维");
}

static void test_neighbours(void)
{
	assert_mends("委员 P长张伟明 和 委员 P张伟明", "P张伟明 P张伟明");
	assert_mends("P和挪威 P向德 P向警予", "L挪威 P向警予");
}

static void test_things(void)
{
	assert_mends("“ P卡洛维 ” 和 P米拉多 导弹", "");
	assert_mends("“ P卡洛维 来 了 ” 和 “ P鲁迅 ”", "P卡洛维 P鲁迅");
}

static void test_lists(void)
{
	assert_mends("P卢萨卡 的 P法塔赫 在 挪威", "L卢萨卡 O法塔赫 L挪威");
	assert_mends("P张伟明、李小龙 和 O工业、农业部", "P张伟明 P李小龙 O工业、农业部");
	assert_mends("P卡洛维 、 P米拉多 、 L巴黎 、 P奥斯塔", "L卡洛维 L米拉多 L巴黎 L奥斯塔");
	assert_mends("总统 P卡洛维 、 L挪威 首相", "P卡洛维 L挪威");
	assert_mends("L巴黎 ， P奥斯塔 说", "L巴黎 P奥斯塔");
}

static void test_short_forms(void)
{
	assert_mends("P法军 和 P德方 和 P张军", "P张军");
	assert_mends("L中法 和 P韩中", "L中 L法 L韩 L中");
	assert_mends("L中非 合作 在 L中非 和 L巴西 合作", "L中 L非 L中非 L巴西");
	assert_mends("L中欧 之间 和 L巴方", "L中 L欧");
	assert_mends("L巴黎 的 P卡尼", "L巴黎 P卡尼");
}

static void test_foreign_places(void)
{
	assert_mends("P米拉多斯克 位于 P卡洛维", "L米拉多斯克 L卡洛维");
	assert_mends("P卡洛维 南部 和 P米拉多 等 地", "L卡洛维 L米拉多");
	assert_mends("P李海峰 和 P卡洛维 政府", "P李海峰 P卡洛维");
}

static void test_ordinary_words(void)
{
	assert_mends("L高速公路 O核心技术 O新问题 P丰盛晚餐", "");
	assert_mends("L开封 的 P周恩来 和 O技术学院", "L开封 P周恩来 O技术学院");
}

static void test_what_goes_with_places(void)
{
	assert_mends("L新疆北部地区 和 O挪威政府 和 O市政府", "L新疆 L挪威");
	assert_mends("O卡洛维政府 和 O香港特区政府", "P卡洛维 O香港特区政府");
	assert_mends("L挪威 队 和 L挪威 队伍", "O挪威队 L挪威");
}

static void test_kinds_of_place(void)
{
	assert_mends("L合作区 和 L大城市 和 L北方地区 和 L天津 L自贸区", "L天津自贸区");
	assert_mends("L乌克兰东部卡洛维市 和 L故宫博物院北 大厅", "L乌克兰 L卡洛维市 L故宫博物院");
}

static void test_idioms(void)
{
	assert_mends("鹤 立 P鸡群 和 P向上向善 和 P俱乐部", "");
	assert_mends("上 传 P达张伟明 和 P米拉多 - Ｍ", "P张伟明");
}

static void test_listed_orgs(void)
{
	assert_mends("L黎巴嫩 P真主 党 和 黎 真主党 和 国家 发改 委",
		     "O黎巴嫩真主党 O黎真主党 O国家发改委");
	assert_mends("O会同国家发展改革委 和 O哈马斯武装 和 O党中央团结",
		     "O国家发展改革委 O哈马斯 O党中央");
	assert_mends("文化 和 O旅游部数据中心 和 O中央纪委国家监委",
		     "O文化和旅游部数据中心 O中央纪委 O国家监委");
	assert_mends("L挪威 O商务部 和 L挪威 国防 部长", "O挪威商务部 O挪威国防部");
	assert_mends("L中国 办事处 和 建设 银 行业 和 O国务院参事室", "L中国 O国务院参事室");
	assert_mends("O国务委员兼外交部 长", "O外交部");
	assert_mends("L挪威 副总理 兼 O外交部 长 ， L中国 副总理 兼 O财政部 长",
		     "L挪威 L中国 O财政部");
	assert_mends("L挪威 ， 副总理 兼 O外交部 长", "L挪威 O外交部");
}

static void test_bodies(void)
{
	assert_mends("L挪威 n体育 n代表团 和 L挪威 n经贸 n关系", "O挪威体育代表团 L挪威");
	assert_mends("O汽车行业 和 O国家发展大局 和 O国家邮政局 和 O360", "O国家邮政局");
}

static void test_congresses(void)
{
	assert_mends("第九届 O全国人大 代表 和 九届 O全国人大常委会",
		     "O第九届全国人大 O全国人大常委会");
	assert_mends("党 的 二十大 和 O民建 七大 和 O致公党 第十次 O全国代表大会",
		     "O二十大 O民建七大 O致公党第十次全国代表大会");
	assert_mends("十二大 n工程 和 O欧盟 三大 n机构 和 第九届 n运动会", "O欧盟");
}

static void test_periodicals(void)
{
	assert_finds("据《滨海晚报》和《远航》杂志报道，《年度工作简报》已经印发。",
		     "O滨海晚报 O远航");
}

static void test_padded_names(void)
{
	assert_finds("出席会议的有王　岚、李　舟、赵云川。", "P王　岚 P李　舟 P赵云川");
	assert_finds("名单：王　岚　李  舟　赵云川", "P王　岚 P李  舟 P赵云川");
	assert_finds("方　法：见附表。时　间：上午。", "");
}

/* A name that could be an ordinary word needs one mention that shows it to be a name. */
static void test_article_evidence(void)
{
	assert_finds("热浪持续，林火蔓延。", "");
	assert_finds("林致远在北京参观。", "P林致远 L北京");
	assert_finds("热浪持续，林火蔓延。护林员林火说，他很忙。", "P林火 P林火");
	assert_finds("推动普惠包容的经济全球化。", "");
	assert_finds("士兵撤出了卡利诺沃。部队位于卡利诺沃。", "L卡利诺沃 L卡利诺沃");
	assert_finds("凯文·沃什会见了迪亚斯-卡内尔。", "P凯文·沃什 P迪亚斯-卡内尔");
}

static void test_fields(void)
{
	const char *title = "王沪宁蔡奇丁薛祥李希出席",
		   *content = "王沪宁、蔡奇、丁薛祥、李希出席。";
	g_autoptr(GArray) in_title = entities_new();
	g_autoptr(GArray) in_content = entities_new();
	const TaggerText texts[] = { { title, strlen(title), in_title },
				     { content, strlen(content), in_content } };
	g_autoptr(GString) found = g_string_new(NULL);

	tagger_run_articles(tagger, texts, 1, G_N_ELEMENTS(texts));
	for (size_t i = 0; i < in_title->len; i++)
		describe(found, title, &g_array_index(in_title, Entity, i));
	g_assert_cmpstr(found->str, ==, "P王沪宁 P蔡奇 P丁薛祥 P李希");
}

int main(int argc, char **argv)
{
	g_autoptr(GError) error = NULL;

	g_test_init(&argc, &argv, NULL);
	g_test_set_nonfatal_assertions();

	g_autoptr(Dictionary) own_dictionary = dictionary = dictionary_open(&error);
	g_assert_no_error(error);
	g_autoptr(Tagger) own_tagger = tagger = tagger_open(dictionary, &error);
	g_assert_no_error(error);
	g_autoptr(GBytes) image = model_open(&model, &error);
	g_assert_no_error(error);

	g_test_add_func("/tagger/sentences", test_sentences);
	g_test_add_func("/tagger/astral", test_astral);
	g_test_add_func("/tagger/batching", test_batching);
	g_test_add_func("/tagger/unpunctuated", test_unpunctuated);
	g_test_add_data_func("/kernel/avx2", "avx2", test_kernel);
	g_test_add_data_func("/kernel/avx512", "avx512", test_kernel);
	g_test_add_func("/kernel/setting", test_kernel_setting);
	g_test_add_func("/rules/marks", test_marks);
	g_test_add_func("/rules/guesses", test_guesses);
	g_test_add_func("/rules/titles", test_titles);
	g_test_add_func("/rules/cut-names", test_cut_names);
	g_test_add_func("/rules/transliterations", test_transliterations);
	g_test_add_func("/rules/neighbours", test_neighbours);
	g_test_add_func("/rules/things", test_things);
	g_test_add_func("/rules/lists", test_lists);
	g_test_add_func("/rules/short-forms", test_short_forms);
	g_test_add_func("/rules/foreign-places", test_foreign_places);
	g_test_add_func("/rules/ordinary-words", test_ordinary_words);
	g_test_add_func("/rules/what-goes-with-places", test_what_goes_with_places);
	g_test_add_func("/rules/kinds-of-place", test_kinds_of_place);
	g_test_add_func("/rules/idioms", test_idioms);
	g_test_add_func("/rules/listed-orgs", test_listed_orgs);
	g_test_add_func("/rules/bodies", test_bodies);
	g_test_add_func("/rules/congresses", test_congresses);
	g_test_add_func("/rules/periodicals", test_periodicals);
	g_test_add_func("/rules/padded-names", test_padded_names);
	g_test_add_func("/article/article-evidence", test_article_evidence);
	g_test_add_func("/article/fields", test_fields);
	return g_test_run();
}
