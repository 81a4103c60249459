/*
 * The build tool "image-tagger JIEBA LISTS OUT" compiles the LAC network in jieba's lac_small
 * folder, LISTS/names.txt and LISTS/aliases.txt into the layout of lib/nlp/tagger/model.h.
 *
 * Each file of weights has a header and then little-endian floats, with a row for each input.
 */
#include "../lib/nlp/tagger/model.h"
#include "gaoku/core/cli.h"
#include "gaoku/core/mapped_image.h"
#include "gaoku/core/text.h"

#include <math.h>
#include <stdlib.h>

enum { EMBEDDINGS = 20941, GRUS = 2 * DIRECTIONS, MAX_HEADER_BYTES = 32 };

/*
 * The network's weights as floats. The lower GRUs come first in `grus` and take UNITS inputs; the
 * upper GRUs take twice as many.
 */
typedef struct {
	float embeddings[EMBEDDINGS][UNITS];
	struct {
		float input[DIRECTIONS * UNITS][SUMS], input_biases[SUMS], biases[SUMS];
		struct {
			float gates[UNITS][CANDIDATE], candidate[UNITS][UNITS];
		} recurrent;
	} grus[GRUS];
	float output[DIRECTIONS * UNITS][LABELS], output_biases[LABELS];
	struct {
		float first[LABELS], last[LABELS], after[LABELS][LABELS];
	} crf;
} Weights;

static char *read_file(const char *folder, const char *name, size_t *size, GError **error)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);
	char *bytes;

	return g_file_get_contents(path, &bytes, size, error) ? bytes : NULL;
}

/*
 * Reads a file of weights into `floats`. A "#" in the name stands for the digit `gru`. Does nothing
 * if *error is already set, so the caller can check once after reading all the files.
 */
static void read_floats(const char *folder, const char *pattern, int gru, void *floats, size_t size,
			GError **error)
{
	size_t total;
	g_autofree char *name = g_strdelimit(g_strdup(pattern), "#", '0' + gru);
	g_autofree char *bytes = *error ? NULL : read_file(folder, name, &total, error);

	if (!bytes)
		return;
	if (total < size || total - size > MAX_HEADER_BYTES) {
		error_set(error, EX_DATAERR, "could not use \"%s/%s\": expected %zu numbers",
			  folder, name, size / sizeof(float));
		return;
	}
	for (size_t at = 0; at < size; at += sizeof(float)) {
		uint32_t bits;

		memcpy(&bits, bytes + total - size + at, sizeof(bits));
		bits = GUINT32_FROM_LE(bits);
		memcpy((char *)floats + at, &bits, sizeof(bits));
	}
}

static bool read_weights(const char *lac, Weights *weights, GError **error)
{
	g_autofree char *dir = g_build_filename(lac, "model_baseline", NULL);

	for (int i = 0; i < GRUS; i++) {
		typeof(*weights->grus) *gru = weights->grus + i;
		size_t inputs = i < DIRECTIONS ? UNITS : DIRECTIONS * UNITS;

		read_floats(dir, "fc_#.w_0", i, gru->input, inputs * sizeof(*gru->input), error);
		read_floats(dir, "fc_#.b_0", i, gru->input_biases, sizeof(gru->biases), error);
		read_floats(dir, "gru_#.w_0", i, &gru->recurrent, sizeof(gru->recurrent), error);
		read_floats(dir, "gru_#.b_0", i, gru->biases, sizeof(gru->biases), error);
	}
	read_floats(dir, "word_emb", 0, weights->embeddings, sizeof(weights->embeddings), error);
	read_floats(dir, "fc_4.w_0", 0, weights->output, sizeof(weights->output), error);
	read_floats(dir, "fc_4.b_0", 0, weights->output_biases, sizeof(weights->output_biases),
		    error);
	read_floats(dir, "crfw", 0, &weights->crf, sizeof(weights->crf), error);
	return !*error;
}

/* Reads lines of "id<TAB>text" into an array of `count` texts, with NULL for ids left out. */
static GPtrArray *read_names(const char *lac, const char *name, size_t count, GError **error)
{
	g_autofree char *text = read_file(lac, name, NULL, error);

	if (!text)
		return NULL;

	GPtrArray *names = g_ptr_array_new_with_free_func(g_free);

	g_ptr_array_set_size(names, count);
	for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
		size_t id = strtoul(line, &line, 10);

		if (*line == '\t' && id < count)
			names->pdata[id] = g_strdup(line + 1);
	}
	return names;
}

/*
 * Returns whether the weights, quantised in steps of `step`, can never overflow a 16-bit partial
 * sum. See SAFE_QUADS.
 */
static bool is_safe(const float *weights, size_t stride, float step)
{
	/*
	 * Each total bounds one 16-bit partial sum. Weights come in groups of four, and the totals
	 * are indexed by run of SAFE_QUADS groups, by half of a group, and by the weight's sign.
	 */
	long totals[UNITS / QUAD / SAFE_QUADS][2][2] = { 0 };

	for (size_t unit = 0; unit < UNITS; unit++) {
		long weight = lrintf(weights[unit * stride] / step);
		long *total = &totals[unit / QUAD / SAFE_QUADS][unit % QUAD / 2][weight < 0];

		*total += labs(weight);
		if (*total * (STATE_ZERO + STATE_ONE) > INT16_MAX)
			return false;
	}
	return true;
}

/*
 * Returns the smallest quantisation step, to within 1%, at which one output's weights each fit in a
 * byte and cannot overflow a partial sum.
 */
static float column_step(const float *weights, size_t stride)
{
	float step = G_MINFLOAT;

	for (size_t unit = 0; unit < UNITS; unit++)
		step = fmaxf(step, fabsf(weights[unit * stride]) / INT8_MAX);
	while (!is_safe(weights, stride, step))
		step *= 1.01f;
	return step;
}

static void pack_column(Panel *panel, size_t column, const float *weights, size_t stride,
			float *bias)
{
	Block *blocks = panel->blocks[column / BLOCK_WIDTH];
	float step = column_step(weights, stride);
	long total = 0;

	for (size_t unit = 0; unit < UNITS; unit++) {
		long weight = lrintf(weights[unit * stride] / step);

		blocks[unit / QUAD].weights[column % BLOCK_WIDTH][unit % QUAD] = weight;
		total += weight;
	}
	panel->scales[column] = step / STATE_ONE;
	*bias -= total * STATE_ZERO * panel->scales[column];
}

/* Quantises UNITS rows of `width` weights, and corrects their outputs' biases. */
static void pack(Panel *panels, const float *weights, size_t width, float *biases)
{
	for (size_t i = 0; i < width; i++)
		pack_column(panels + i / PANEL_WIDTH, i % PANEL_WIDTH, weights + i, width,
			    biases + i);
}

static void pack_gru(Gru *gru, const Weights *weights, int index)
{
	const typeof(*weights->grus) *from = weights->grus + index;

	for (size_t i = 0; i < SUMS; i++)
		gru->biases[i] = from->input_biases[i] + from->biases[i];
	pack(gru->gates, *from->recurrent.gates, CANDIDATE, gru->biases);
	pack(gru->candidate, *from->recurrent.candidate, UNITS, gru->biases + CANDIDATE);
}

static void pack_layers(Network *network, const Weights *weights)
{
	memcpy(network->biases.of, weights->output_biases, sizeof(weights->output_biases));
	for (int direction = 0; direction < DIRECTIONS; direction++) {
		pack_gru(network->lower + direction, weights, direction);
		pack_gru(network->upper + direction, weights, DIRECTIONS + direction);
		for (int lower = 0; lower < DIRECTIONS; lower++)
			pack(network->lower_to_upper[direction][lower],
			     weights->grus[DIRECTIONS + direction].input[lower * UNITS], SUMS,
			     network->upper[direction].biases);
		pack(network->upper_to_labels + direction, weights->output[direction * UNITS],
		     LABELS, network->biases.of);
	}
}

static void pack_crf(Network *network, const Weights *weights)
{
	for (size_t label = 0; label < LABELS; label++) {
		network->first.of[label] = network->biases.of[label] + weights->crf.first[label];
		network->last.of[label] = weights->crf.last[label];
		for (size_t next = 0; next < LABELS; next++) {
			network->after[label].of[next] = weights->crf.after[label][next];
			network->before[next].of[label] = weights->crf.after[label][next];
		}
	}
}

/*
 * Parses a label: "O", or a part of speech with "-B" for a word's first character or "-I" for
 * others.
 */
static Label parse_label(const char *name)
{
	static const char *const prefixes[][2] = {
		[ENTITY_PERSON] = { "PER-", "nr-" },
		[ENTITY_POSITION] = { "LOC-", "ns-" },
		[ENTITY_ORG] = { "ORG-", "nt-" },
	};
	Label label = { .begins = !g_str_has_suffix(name, "-I"),
			.nominal = g_regex_match_simple("^(n|nz|vn|a|an)-", name, 0, 0) };

	for (size_t type = 0; type < G_N_ELEMENTS(prefixes); type++) {
		if (g_str_has_prefix(name, prefixes[type][0]) ||
		    g_str_has_prefix(name, prefixes[type][1])) {
			label.named = true;
			label.type = type;
			label.reliable = g_str_has_prefix(name, prefixes[type][0]);
		}
	}
	return label;
}

static bool read_labels(const char *lac, Network *network, GError **error)
{
	g_autoptr(GPtrArray) names = read_names(lac, "tag.dic", LABELS, error);

	for (size_t i = 0; names && i < LABELS; i++)
		network->labels[i] = parse_label(names->pdata[i] ?: "O");
	return names;
}

/*
 * Multiplies an embedding by a GRU's input weights and quantises the result to bytes. Returns the
 * quantisation scale.
 */
static float project(const float *embedding, const float (*input)[SUMS], int8_t *out)
{
	float sums[SUMS] = { 0 }, step = G_MINFLOAT;

	for (size_t unit = 0; unit < UNITS; unit++) {
		for (size_t i = 0; i < SUMS; i++)
			sums[i] += embedding[unit] * input[unit][i];
	}
	for (size_t i = 0; i < SUMS; i++)
		step = MAX(step, fabsf(sums[i]) / INT8_MAX);
	for (size_t i = 0; i < SUMS; i++)
		out[i] = lrintf(sums[i] / step);
	return step;
}

static void add_embedding(GArray *projected, const Weights *weights, size_t id)
{
	CharEmbedding embedding;

	for (int direction = 0; direction < DIRECTIONS; direction++)
		embedding.scales[direction] =
			project(weights->embeddings[id], weights->grus[direction].input,
				embedding.sums[direction]);
	g_array_append_val(projected, embedding);
}

/*
 * Reads the character embeddings. The file's last embedding is for unknown characters. Characters
 * that text normalisation replaces are left out, because the tagger never sees them.
 */
static bool read_embeddings(const char *lac, const Weights *weights, uint16_t *alphabet,
			    GArray *projected, GError **error)
{
	g_autoptr(GPtrArray) names = read_names(lac, "word.dic", EMBEDDINGS, error);

	add_embedding(projected, weights, EMBEDDINGS - 1);
	for (size_t id = 0; names && id < EMBEDDINGS; id++) {
		const char *name = names->pdata[id];
		gunichar c =
			name && g_utf8_strlen(name, -1) == 1 ? g_utf8_get_char(name) : ALPHABET;

		if (c < ALPHABET && fold_char(c) == c) {
			alphabet[c] = projected->len;
			add_embedding(projected, weights, id);
		}
	}
	return names;
}

/* Maps Chinese punctuation to ASCII and spaces to commas, as in the network's training text. */
static void alias_punctuation(uint16_t *alphabet)
{
	static const gunichar marks[] = U"、。…—“”「」『』‘’【】〔〕〈〉•‧・";
	static const gunichar plain[] = U",..-\"\"\"\"\"\"''[][]<>···";

	G_STATIC_ASSERT(sizeof(marks) == sizeof(plain));
	for (size_t i = 0; marks[i]; i++)
		alphabet[fold_char(marks[i])] = alphabet[plain[i]];
	for (gunichar c = 0; c < ALPHABET; c++) {
		if (char_is_space(c))
			alphabet[c] = alphabet[','];
	}
}

static bool add_term(GArray *terms, const char *word, int kind, GError **error)
{
	Term term = { .kind = kind };

	if (kind < 0)
		return fail(error, EX_DATAERR, "\"%s\" needs a heading such as [place] above it",
			    word);
	if (text_length(word, strlen(word)) > MAX_TERM_CHARS)
		return fail(error, EX_DATAERR, "\"%s\" has over %d characters", word,
			    MAX_TERM_CHARS);
	for (size_t i = 0; *word; i++)
		term.chars[i] = fold_char(text_next(&word));
	g_array_append_val(terms, term);
	return true;
}

/* Adds the terms on one line of a list. A heading sets *kind for the lines after it. */
static bool add_terms(GArray *terms, char *line, int *kind, GError **error)
{
	static const char *const headings[] = {
		[TERM_PLACE] = "[place]",
		[TERM_SHORT_PLACE] = "[short]",
		[TERM_SIDE] = "[side]",
		[TERM_ORG] = "[org]",
		[TERM_TITLE] = "[title]",
		[TERM_BEFORE_SURNAME] = "[before-surname]",
		[TERM_AFTER_SURNAME] = "[after-surname]",
		[TERM_PLACE_ENDING] = "[place-ending]",
		[TERM_BEFORE_PLACE] = "[before-place]",
		[TERM_AFTER_PLACE] = "[after-place]",
		[TERM_PART] = "[part]",
		[TERM_GOVERNMENT] = "[rulers]",
		[TERM_BODY] = "[body]",
		[TERM_ORG_ENDING] = "[org-ending]",
		[TERM_MODIFIER] = "[modifier]",
		[TERM_PHONETIC] = "[sound]",
		[TERM_PARTICLE] = "[particle]",
		[TERM_THING] = "[thing]",
		[TERM_RELATIONS] = "[ties]",
		[TERM_PLACE_NOUN] = "[place-noun]",
		[TERM_ORG_HEAD] = "[org-head]",
		[TERM_NOT_ORG] = "[not-org]",
		[TERM_ORG_BREAK] = "[org-break]",
		[TERM_CONGRESS] = "[congress]",
		[TERM_AFTER_CONGRESS] = "[after-congress]",
		[TERM_PERIODICAL] = "[periodical]",
		[TERM_SURNAME] = "[surname]",
		[TERM_WORD_SURNAME] = "[word-surname]",
		[TERM_AFTER_PERSON] = "[after-person]",
		[TERM_AFTER_ORG] = "[after-org]",
		[TERM_ROLE_ENDING] = "[role-ending]",
		NULL,
	};

	if (*line == '[')
		return text_choose(headings, line, kind, error);
	for (char *word; (word = strsep(&line, " ")) && *word != '#';) {
		if (*word && !add_term(terms, word, *kind, error))
			return false;
	}
	return true;
}

static bool read_list(const char *words, const char *name, GArray *terms, GError **error)
{
	g_autofree char *text = read_file(words, name, NULL, error);
	int kind = -1, number = 1;

	for (char *rest = text, *line; (line = strsep(&rest, "\n")); number++) {
		if (!text_check(line, strlen(line), error) || !add_terms(terms, line, &kind, error))
			return fail_prefix(error, "%s/%s:%d: ", words, name, number);
	}
	return text;
}

static int compare_terms(const void *a, const void *b)
{
	const Term *other = b;

	return term_compare(a, other->kind, other->chars, MAX_TERM_CHARS);
}

static bool read_terms(const char *words, GArray *terms, GError **error)
{
	if (!read_list(words, "aliases.txt", terms, error))
		return false;
	for (size_t i = 0; i < terms->len; i++) {
		Term *term = &g_array_index(terms, Term, i);

		if (term->kind == TERM_PLACE && !term->chars[2])
			term->kind = TERM_POSSIBLE_PLACE;
	}
	if (!read_list(words, "names.txt", terms, error))
		return false;
	g_array_sort(terms, compare_terms);
	return true;
}

static void note_initials(const GArray *terms, uint32_t *initials)
{
	for (size_t i = 0; i < terms->len; i++) {
		const Term *term = &g_array_index(terms, Term, i);

		initials[initials_index(term->chars[0], term->chars[1])] |= 1U << term->kind;
	}
}

static bool compile(Cli *cli, GError **error)
{
	static Weights weights;
	static Network network;
	static uint16_t alphabet[ALPHABET];
	static uint32_t initials[ALPHABET];
	g_autoptr(GArray) projected = g_array_new(false, false, sizeof(CharEmbedding));
	g_autoptr(GArray) terms = g_array_new(false, false, sizeof(Term));
	g_autofree char *lac = g_build_filename(cli_args(cli)[0], "lac_small", NULL);

	if (!read_weights(lac, &weights, error) || !read_labels(lac, &network, error) ||
	    !read_embeddings(lac, &weights, alphabet, projected, error) ||
	    !read_terms(cli_args(cli)[1], terms, error))
		return false;
	alias_punctuation(alphabet);
	note_initials(terms, initials);
	pack_layers(&network, &weights);
	pack_crf(&network, &weights);

	const ImageSection sections[SECTIONS] = {
		[SECTION_NETWORK] = { &network, sizeof(network) },
		[SECTION_ALPHABET] = { alphabet, sizeof(alphabet) },
		[SECTION_EMBEDDINGS] = { projected->data, projected->len * sizeof(CharEmbedding) },
		[SECTION_TERMS] = { terms->data, terms->len * sizeof(Term) },
		[SECTION_INITIALS] = { initials, sizeof(initials) },
	};
	g_autoptr(GBytes) image = image_pack(MODEL_KIND, sections, SECTIONS);

	return image_write(image, cli_args(cli)[2], error);
}

int main(int argc, char **argv)
{
	return cli_main(&(Command){ "image-tagger", "JIEBA LISTS OUT", .run = compile }, argc,
			argv);
}
