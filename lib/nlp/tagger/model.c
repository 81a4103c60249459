/* Maps the tagger's model file into memory, and checks that it is safe to use. */
#include "model.h"
#include "gaoku/core/mapped_image.h"

/*
 * Validates the neural network's table of output labels. Its weights need no check, since a wrong
 * weight only yields wrong names.
 */
static bool has_valid_labels(const Network *network)
{
	for (const Label *label = network->labels; label < network->labels + LABELS; label++) {
		const uint8_t *bytes = (const uint8_t *)label;

		if (label->type > ENTITY_ORG ||
		    (bytes[offsetof(Label, begins)] | bytes[offsetof(Label, named)] |
		     bytes[offsetof(Label, reliable)] | bytes[offsetof(Label, nominal)]) > 1)
			return false;
	}
	return true;
}

static bool is_valid_image(const ImageSection *sections)
{
	const uint16_t *alphabet = sections[SECTION_ALPHABET].bytes;
	uint16_t highest = 0;

	if (sections[SECTION_NETWORK].size != sizeof(Network) ||
	    sections[SECTION_ALPHABET].size != ALPHABET * sizeof(*alphabet) ||
	    sections[SECTION_INITIALS].size != ALPHABET * sizeof(uint32_t) ||
	    !has_valid_labels(sections[SECTION_NETWORK].bytes))
		return false;
	for (size_t c = 0; c < ALPHABET; c++)
		highest = MAX(highest, alphabet[c]);
	return highest < sections[SECTION_EMBEDDINGS].size / sizeof(CharEmbedding);
}

GBytes *model_open(Model *model, GError **error)
{
	ImageSection sections[SECTIONS];
	g_autoptr(GBytes) image =
		image_open_shared("tagger.img", MODEL_KIND, sections, SECTIONS, error);

	if (!image)
		return NULL;
	if (!is_valid_image(sections)) {
		error_set(error, EX_OSFILE, "could not use \"tagger.img\": it is damaged");
		return fail_hint_null(error, "build or install gaoku again");
	}
	*model = (Model){
		.network = sections[SECTION_NETWORK].bytes,
		.alphabet = sections[SECTION_ALPHABET].bytes,
		.embeddings = sections[SECTION_EMBEDDINGS].bytes,
		.terms = sections[SECTION_TERMS].bytes,
		.term_count = sections[SECTION_TERMS].size / sizeof(Term),
		.initials = sections[SECTION_INITIALS].bytes,
	};
	return g_steal_pointer(&image);
}
