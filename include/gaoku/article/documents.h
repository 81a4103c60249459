/*
 * Reads documents, which are text, HTML or Word files that hold one article each, and walks folders
 * of them.
 */
#pragma once

#include "gaoku/core/cli.h"
#include "gaoku/core/office_package.h"

typedef enum { DOCUMENT_NONE, DOCUMENT_TEXT, DOCUMENT_PAGE, DOCUMENT_WORD } DocumentKind;

/* Classifies a file by its extension, such as .txt, .html or .DOCX, with an optional .gz. */
DocumentKind document_kind(const char *path);

/*
 * These functions read a whole text file or HTML page as one record, and take no settings. The
 * first line of a text file is its title.
 */
bool read_text(InputSource *source, Sink *sink, void *settings, GError **error);
bool read_page(InputSource *source, Sink *sink, void *settings, GError **error);

/* These functions read a .docx file as one record, with its title, subTitle and content. */
bool read_word(InputSource *source, Sink *sink, void *settings, GError **error);
bool read_word_package(OfficePackage *package, Sink *sink, GError **error);

typedef struct {
	/* Receives the path of each document. A failure ends the walk. */
	bool (*on_document)(const char *path, void *data, GError **error);
	void *data;
	/* The command-line context, through which each unreadable folder is reported. */
	Cli *cli;
	/* The number of files that were skipped because they are not documents. */
	size_t skipped;
	const char *first_skipped;
} DocumentWalk;

/*
 * Passes each document and feed in a folder and its subfolders to the callback, in byte order of
 * their names. Hidden names, Word's lock files and symbolic links to folders are skipped.
 */
bool documents_walk(const char *folder, DocumentWalk *walk, GError **error);
