/*
 * Reads the package of an .xlsx or .docx file: a zip archive of XML files, which are called parts
 * (ECMA-376, part 2). The archive is copied to a temporary file, so it may come from a pipe, and
 * each part is parsed as it is unpacked.
 */
#pragma once

#include "gaoku/core/input_source.h"

typedef struct OfficePackage OfficePackage;

typedef enum { OFFICE_WORKBOOK, OFFICE_DOCUMENT } OfficeKind;

/*
 * Opens the input as a package if source_is_binary() is true of it, and leaves *package NULL if it
 * is text. Any binary input but an .xlsx or .docx file fails with EX_DATAERR and a message that
 * says what it is.
 */
bool office_open_if_binary(InputSource *source, OfficePackage **package, GError **error);
void office_free(OfficePackage *package);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OfficePackage, office_free)

OfficeKind office_kind(const OfficePackage *package);
/* Fails with EX_DATAERR unless the package is of the given kind. */
bool office_require(const OfficePackage *package, OfficeKind kind, GError **error);
/* Returns the file's name as an interned string. */
const char *office_name(const OfficePackage *package);
size_t office_size(const OfficePackage *package);
/* Returns the limit that source_limit() had set on the input, which applies to its text too. */
size_t office_max_text_bytes(const OfficePackage *package);
/* Returns the name of the part that holds the document's text or the workbook's list of sheets. */
const char *office_main_part(const OfficePackage *package);
bool office_has_part(const OfficePackage *package, const char *part);

/* Sets an EX_DATAERR error that names the file and gives the cause, and returns false. */
bool office_fail(const OfficePackage *package, GError **error, const char *format, ...)
	G_GNUC_PRINTF(3, 4);

/* Limits the bytes of XML that may be parsed from here on, in all parts together. */
void office_limit_xml(OfficePackage *package, size_t max_bytes);

/*
 * Returns a new table of the parts that the main part refers to. Each is found by the id of its
 * relationship, and by the end of its type, such as "/styles".
 */
GHashTable *office_related_parts(OfficePackage *package, GError **error);

/*
 * Receives the elements of a part, named without their namespace prefixes. A callback that returns
 * false ends the parsing, which counts as a success unless it has set the error.
 */
typedef struct {
	bool (*open)(void *data, const char *name, const char **attributes, GError **error);
	bool (*close)(void *data, const char *name, GError **error); /* This may be NULL. */
	void *data;
	/* The elements to leave out with all that they contain, ending with NULL; or NULL. */
	const char *const *ignored;
	/*
	 * If this is set, the text of <t> and <v> elements is appended to it. It stops growing once
	 * it is longer than the limit of a record.
	 */
	GString *text;
} PartHandler;

bool office_parse(OfficePackage *package, const char *part, const PartHandler *handler,
		  GError **error);

/* Returns the value of an attribute, whatever its namespace prefix, or "" if there is none. */
const char *office_attribute(const char **attributes, const char *name);
