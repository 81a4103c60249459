/*
 * Builds a report as a Word document (ECMA-376).
 *
 * The sections write the same HTML as for a page, and docx_write_body() converts it. A chart or a
 * picture is added here instead, and an <object> element marks its place in that HTML.
 */
#pragma once

#include "gaoku/core/language.h"
#include "gaoku/core/markup.h"

/* A twip is a twentieth of a point. The page is A4, with margins of 2 cm. */
enum { TEXT_WIDTH_TWIPS = 9638, MAX_PICTURE_HEIGHT_TWIPS = 11000, TWIPS_PER_INCH = 1440 };

/* The colours of share/report/style.css. */
#define FIRST_COLOUR "3A6EA5"
#define SECOND_COLOUR "E8A33D"
#define MUTED_COLOUR "BCC2C9"
#define BAD_COLOUR "C62828"

typedef struct Docx Docx;

Docx *docx_new(Language language, const char *title);
void docx_free(Docx *docx);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Docx, docx_free)

typedef struct {
	int width, height;
} SizeTwips;

/* These take ownership of a chart's XML or a PNG image, and append its <object> to `html`. */
void docx_add_chart(Docx *docx, GString *xml, SizeTwips size, GString *html);
void docx_add_picture(Docx *docx, GString *png, SizeTwips size, GString *html);
/* Returns the WordprocessingML of the <object> whose "data" attribute is `number`. */
const char *docx_object(const Docx *docx, size_t number);
/* Returns the number of a new relationship to an HTTP URL, or 0 if Word could not follow it. */
size_t docx_add_link(Docx *docx, const char *url);

/* Appends the paragraphs and tables that a report's HTML stands for. */
bool docx_write_body(Docx *docx, GString *out, const GString *html, Language language,
		     GError **error);
/* Returns the bytes of the whole document, whose text is the <body> element in `html`. */
GString *docx_finish(Docx *docx, const GString *html, GError **error);
