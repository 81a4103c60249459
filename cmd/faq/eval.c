/* faq eval: score the live release on questions whose right entries are known. */
#include "asker.h"
#include "gaoku/text.h"
#include "verbs.h"

static char **map;
static bool list_misses;

static const char *const label_aliases[] = { "expectedId", "expect",   "label",	   "gold",
					     "faqId",	   "answerId", "标准问ID", "知识编号",
					     "问题编号",   "id",       "编号",	   NULL };

static const Column columns[] = {
	{ "question", question_aliases, true },
	{ "expected", label_aliases, false },
	{ 0 },
};

/* A question without a label is off topic: it should get no confident answer. */
typedef struct {
	Cli *cli;
	Asker *asker;
	Record *summary;
	size_t labelled, first, found, confident, confident_and_right, off_topic, refused;
	double reciprocal_ranks;
} Score;

static void add_label(GPtrArray *labels, Json value)
{
	g_autofree char *text = json_text(value);
	g_autofree char *label = text_trimmed(text ?: "");

	if (*label)
		g_ptr_array_add(labels, g_steal_pointer(&label));
}

static GPtrArray *labels_of(const Record *record)
{
	GPtrArray *labels = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GArray) values = record_values(record, "expected");

	for (size_t i = 0; i < values->len; i++)
		add_label(labels, g_array_index(values, Json, i));
	return labels;
}

/* From 1; 0 if no match is right. */
static size_t rank_of(const Record *record, const GPtrArray *labels)
{
	size_t rank = 1;

	for (JsonIter it = json_iter(record_get(record, "matches")); json_next(&it); rank++)
		for (size_t i = 0; i < labels->len; i++)
			if (json_is_text(json_member(it.value, "id"), labels->pdata[i]))
				return rank;
	return 0;
}

static bool count_answer(Record *record, void *data, GError **error)
{
	Score *score = data;
	g_autoptr(GPtrArray) labels = labels_of(record);
	size_t rank = rank_of(record, labels);
	bool confident = record_is_true(record, "confident");

	record_copy_field(score->summary, record, "release");
	record_copy_field(score->summary, record, "indexes");
	score->labelled += labels->len > 0;
	score->first += rank == 1;
	score->found += rank > 0;
	score->reciprocal_ranks += rank ? 1.0 / (double)rank : 0;
	score->confident += confident;
	score->confident_and_right += confident && rank == 1;
	score->off_topic += !labels->len;
	score->refused += !labels->len && !confident;
	cli_progress(score->cli, 1);
	if (!list_misses || (labels->len ? rank == 1 : !confident))
		return true;
	return cli_emit(record, score->cli, error);
}

static bool take_question(Record *record, void *data, GError **error)
{
	Json label = record_get(record, "expected");

	if (json_type(label) == JSON_BOOL || json_type(label) == JSON_OBJECT)
		return fail(error, EX_DATAERR, "the label is %s, not an entry's id",
			    json_type_name(label));
	return asker_add(record, ((Score *)data)->asker, error);
}

/* A share of nothing is null. */
static void set_share(Record *record, const char *name, double part, size_t whole)
{
	char digits[G_ASCII_DTOSTR_BUF_SIZE] = "null";

	if (whole)
		g_ascii_formatd(digits, sizeof(digits), "%.4g", part / (double)whole);
	record_set(record, name, (Json){ digits, strlen(digits) });
}

static bool print_summary(const Score *score, GError **error)
{
	Record *summary = score->summary;

	record_set_int(summary, "questions", score->labelled);
	set_share(summary, "top1", score->first, score->labelled);
	set_share(summary, "recall", score->found, score->labelled);
	set_share(summary, "mrr", score->reciprocal_ranks, score->labelled);
	set_share(summary, "answered", score->confident - (score->off_topic - score->refused),
		  score->labelled);
	set_share(summary, "precision", score->confident_and_right, score->confident);
	record_set_int(summary, "offTopic", score->off_topic);
	set_share(summary, "refused", score->refused, score->off_topic);
	return cli_emit(summary, score->cli, error);
}

static bool evaluate(Cli *cli, GError **error)
{
	g_autoptr(Record) summary = record_new();
	Score score = { cli, .summary = summary };
	g_autoptr(Asker) asker = asker_new(ASK_TO_SCORE, count_answer, &score, error);
	Rows rows = { columns, map, "name the columns with --map, as in --map question=COLUMN" };

	score.asker = asker;
	if (list_misses)
		cli_set_columns(cli, "question,expected,confident,matches.id,matches.question");
	if (!asker || !cli_read(cli, read_rows, &rows, take_question, &score, error) ||
	    !asker_flush(asker, error))
		return false;
	if (score.off_topic && !score.labelled) {
		error_set(error, EX_DATAERR, "no question has the id of its right entry");
		return fail_hint(error, "put it in \"id\", or add --map expected=COLUMN");
	}
	return list_misses || !score.labelled || print_summary(&score, error);
}

const Command eval_verb = {
	.name = "eval",
	.args = "[FILE...]",
	.doc = "Ask questions that are labelled with their right entries, and print the accuracy.",
	.flags = (const Flag[]){ { "map", 0, "FIELD=COLUMN", flag_texts, &map,
				   "Read question or expected from this column; may be repeated" },
				 { "misses", 0, NULL, flag_switch, &list_misses,
				   "Print the questions that were answered wrongly instead" },
				 { 0 } },
	.shared_flags = asker_flags,
	.uses = CLI_READS | CLI_WRITES,
	.columns = "",
	.run = evaluate,
};
