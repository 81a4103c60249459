/* faq eval scores the live release on questions whose correct entries are known. */
#include "batch_questions.h"
#include "gaoku/faq/accuracy.h"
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

typedef struct {
	Cli *cli;
	Asker *asker;
	Record *summary;
	FaqScore score;
} EvalContext;

static bool count_answer(Record *record, void *data, GError **error)
{
	EvalContext *context = data;
	bool is_right = faq_score_add(&context->score, record);

	record_copy_field(context->summary, record, "release");
	record_copy_field(context->summary, record, "indexes");
	cli_progress(context->cli, 1);
	return !list_misses || is_right || cli_emit(record, context->cli, error);
}

static bool add_question(Record *record, void *data, GError **error)
{
	Json label = record_get(record, "expected");

	if (json_type(label) == JSON_BOOL || json_type(label) == JSON_OBJECT)
		return fail(error, EX_DATAERR, "the label is %s, not an entry's id",
			    json_type_name(label));
	return asker_add(record, ((EvalContext *)data)->asker, error);
}

static bool evaluate(Cli *cli, GError **error)
{
	g_autoptr(Record) summary = record_new();
	EvalContext context = { cli, .summary = summary };
	g_autoptr(Asker) asker = asker_new(ASK_TO_SCORE, count_answer, &context, error);
	RowSchema rows = { columns, map,
			   .hint = "name the columns with --map, as in --map question=COLUMN" };

	context.asker = asker;
	if (list_misses)
		cli_set_columns(cli, "question,expected,confident,matches.id,matches.question");
	if (!asker || !cli_read(cli, read_rows, &rows, add_question, &context, error) ||
	    !asker_flush(asker, error))
		return false;
	if (context.score.off_topic && !context.score.labelled) {
		error_set(error, EX_DATAERR, "no question has the id of its right entry");
		return fail_hint(error, "put it in \"id\", or add --map expected=COLUMN");
	}
	faq_score_write(&context.score, summary);
	return list_misses || !context.score.labelled || cli_emit(summary, cli, error);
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
