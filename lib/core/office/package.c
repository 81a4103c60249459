/*
 * Opens an Office file with minizip and parses its parts with Expat. A part's size is checked
 * before it is unpacked, and a part with a DTD is refused, so no entity is ever expanded.
 */
#include "gaoku/core/config.h"
#include "gaoku/core/files.h"
#include "gaoku/core/lazy_library.h"
#include "gaoku/core/office_package.h"

#include <expat.h>
#include <minizip/unzip.h>

#define ZIP_CALLS(X)                 \
	X(, fill_fopen64_filefunc)   \
	X(unz, Open2_64)             \
	X(unz, Close)                \
	X(unz, GoToFirstFile)        \
	X(unz, GoToNextFile)         \
	X(unz, GetCurrentFileInfo64) \
	X(unz, GetFilePos64)         \
	X(unz, GoToFilePos64)        \
	X(unz, OpenCurrentFile)      \
	X(unz, ReadCurrentFile)      \
	X(unz, CloseCurrentFile)

#define EXPAT_CALLS(X)                      \
	X(XML_, ParserCreate)               \
	X(XML_, ParserFree)                 \
	X(XML_, SetUserData)                \
	X(XML_, SetElementHandler)          \
	X(XML_, SetCharacterDataHandler)    \
	X(XML_, SetStartDoctypeDeclHandler) \
	X(XML_, GetBuffer)                  \
	X(XML_, ParseBuffer)                \
	X(XML_, StopParser)                 \
	X(XML_, GetErrorCode)               \
	X(XML_, ErrorString)

LAZY_LIBRARY(minizip, "libminizip.so.1", ZIP_CALLS)
LAZY_LIBRARY(expat, "libexpat.so.1", EXPAT_CALLS)

enum {
	CHUNK_BYTES = 256 << 10,
	MAX_PARTS = 65535,
	MAX_PART_NAME_BYTES = 256,
	MAX_DEPTH = 1000,
	/* Expat scans an unfinished tag again with each chunk, so a tag's length is limited. */
	MAX_TAG_BYTES = 8 << 20,
	MAX_RELATIONSHIPS_XML_BYTES = 4 << 20,
};

typedef struct {
	unz64_file_pos position;
	size_t size;
} Part;

struct OfficePackage {
	const char *name;
	FILE *copy;
	size_t size, max_text_bytes;
	unzFile zip;
	GHashTable *parts; /* Maps each name, in the form of part_name(), to its Part. */
	char *main_part;
	OfficeKind kind;
	size_t xml_bytes, max_xml_bytes;
};

bool office_fail(const OfficePackage *package, GError **error, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);

	g_autofree char *cause = g_strdup_vprintf(format, arguments);

	va_end(arguments);
	return fail(error, EX_DATAERR, "could not read \"%s\": %s", package->name, cause);
}

static const char *without_prefix(const char *name)
{
	const char *colon = strchr(name, ':');

	return colon ? colon + 1 : name;
}

const char *office_attribute(const char **attributes, const char *name)
{
	for (; *attributes; attributes += 2)
		if (g_str_equal(without_prefix(*attributes), name) &&
		    !g_str_has_prefix(*attributes, "xmlns:"))
			return attributes[1];
	return "";
}

typedef struct {
	const OfficePackage *package;
	const PartHandler *handler;
	XML_Parser parser;
	size_t depth;
	size_t ignored_depth; /* The depth of the open element that is being left out, or 0. */
	size_t tag_bytes;     /* How much XML has been parsed since the last tag or text. */
	bool in_text, stopped;
	GError *failure;
} PartParser;

static void stop(PartParser *part)
{
	part->stopped = true;
	expat.StopParser(part->parser, XML_FALSE);
}

static void open_element(void *data, const char *full_name, const char **attributes)
{
	PartParser *part = data;
	const PartHandler *handler = part->handler;
	const char *name = without_prefix(full_name);

	part->tag_bytes = 0;
	part->in_text = false;
	if (part->stopped)
		return;
	if (++part->depth > MAX_DEPTH) {
		office_fail(part->package, &part->failure,
			    "it is nested deeper than the limit of %d levels", MAX_DEPTH);
		stop(part);
		return;
	}
	if (!part->ignored_depth && handler->ignored && g_strv_contains(handler->ignored, name))
		part->ignored_depth = part->depth;
	if (part->ignored_depth)
		return;
	part->in_text = handler->text && (g_str_equal(name, "t") || g_str_equal(name, "v"));
	if (!handler->open(handler->data, name, attributes, &part->failure))
		stop(part);
}

static void close_element(void *data, const char *full_name)
{
	PartParser *part = data;
	const PartHandler *handler = part->handler;
	bool is_ignored = part->stopped || part->ignored_depth;

	part->in_text = false;
	if (part->ignored_depth == part->depth--)
		part->ignored_depth = 0;
	if (!is_ignored && handler->close &&
	    !handler->close(handler->data, without_prefix(full_name), &part->failure))
		stop(part);
}

static void take_characters(void *data, const char *text, int size)
{
	PartParser *part = data;

	part->tag_bytes = 0;
	if (part->in_text && part->handler->text->len <= limits.record)
		g_string_append_len(part->handler->text, text, size);
}

static void refuse_dtd(void *data, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED const char *system,
		       G_GNUC_UNUSED const char *public, G_GNUC_UNUSED int has_subset)
{
	PartParser *part = data;

	office_fail(part->package, &part->failure, "its XML has a DTD, which Office files may not");
	stop(part);
}

/* Unpacks and parses the open part, until it ends or a callback stops it. */
static bool parse_chunks(PartParser *part, const char *name, GError **error)
{
	const OfficePackage *package = part->package;

	for (int size = 1; size > 0;) {
		void *chunk = expat.GetBuffer(part->parser, CHUNK_BYTES);

		if (!chunk)
			return fail(error, EX_OSERR, "could not parse XML: out of memory");
		size = minizip.ReadCurrentFile(package->zip, chunk, CHUNK_BYTES);
		if (size < 0 || (size == 0 && minizip.CloseCurrentFile(package->zip) != UNZ_OK))
			return office_fail(package, error,
					   "it is damaged: %s could not be unpacked", name);
		part->tag_bytes += size;
		if (part->tag_bytes > MAX_TAG_BYTES)
			return office_fail(package, error,
					   "it has a tag longer than the limit of %d bytes",
					   MAX_TAG_BYTES);
		if (expat.ParseBuffer(part->parser, size, size == 0) == XML_STATUS_OK)
			continue;
		if (part->stopped)
			return !part->failure || fail_with(error, &part->failure);
		return office_fail(package, error, "it is damaged: %s: %s", name,
				   expat.ErrorString(expat.GetErrorCode(part->parser)));
	}
	return true;
}

static bool open_part(OfficePackage *package, const char *name, GError **error)
{
	const Part *part = g_hash_table_lookup(package->parts, name);

	if (!part)
		return office_fail(package, error, "it is damaged: %s is missing", name);
	/* minizip unpacks no more than the declared size, so that size can be trusted. */
	if (part->size > package->max_xml_bytes - package->xml_bytes) {
		office_fail(package, error, "it is over the limit of %zu bytes of XML",
			    package->max_xml_bytes);
		return fail_hint(error, "GAOKU_MAX_RECORD raises the limit");
	}
	package->xml_bytes += part->size;
	return (minizip.GoToFilePos64(package->zip, &part->position) == UNZ_OK &&
		minizip.OpenCurrentFile(package->zip) == UNZ_OK) ||
	       office_fail(package, error, "it is damaged: %s could not be unpacked", name);
}

bool office_parse(OfficePackage *package, const char *part, const PartHandler *handler,
		  GError **error)
{
	if (!open_part(package, part, error))
		return false;

	PartParser parser = { package, handler, .parser = expat.ParserCreate(NULL) };

	if (!parser.parser)
		return fail(error, EX_OSERR, "could not parse XML: out of memory");
	expat.SetUserData(parser.parser, &parser);
	expat.SetElementHandler(parser.parser, open_element, close_element);
	expat.SetCharacterDataHandler(parser.parser, take_characters);
	expat.SetStartDoctypeDeclHandler(parser.parser, refuse_dtd);

	bool ok = parse_chunks(&parser, part, error);

	expat.ParserFree(parser.parser);
	return ok;
}

/* Returns the absolute, lower-case name of a part, since names match in any case. */
static char *part_name(const char *path, const char *folder)
{
	g_autofree char *lower = g_strdelimit(g_ascii_strdown(path, -1), "\\", '/');

	return g_canonicalize_filename(lower, folder);
}

typedef struct {
	GHashTable *parts;
	const char *folder;
} Relationships;

static bool add_relationship(void *data, const char *name, const char **attributes,
			     G_GNUC_UNUSED GError **error)
{
	const Relationships *related = data;
	const char *keys[] = { office_attribute(attributes, "Id"),
			       strrchr(office_attribute(attributes, "Type"), '/') ?: "" };

	for (size_t i = 0; g_str_equal(name, "Relationship") && i < G_N_ELEMENTS(keys); i++)
		g_hash_table_insert(
			related->parts, g_strdup(keys[i]),
			part_name(office_attribute(attributes, "Target"), related->folder));
	return true;
}

/* Reads the relationships of a part, or of the package itself if the part is "/". */
static GHashTable *read_relationships(OfficePackage *package, const char *part, GError **error)
{
	g_autoptr(GHashTable) parts = string_map_new(g_free);
	g_autofree char *folder = g_path_get_dirname(part);
	g_autofree char *relative = g_strconcat("_rels", strrchr(part, '/'), ".rels", NULL);
	g_autofree char *list = part_name(relative, folder);
	PartHandler handler = { add_relationship, .data = &(Relationships){ parts, folder } };

	office_limit_xml(package, MAX_RELATIONSHIPS_XML_BYTES);
	if (office_has_part(package, list) && !office_parse(package, list, &handler, error))
		return NULL;
	return g_steal_pointer(&parts);
}

GHashTable *office_related_parts(OfficePackage *package, GError **error)
{
	return read_relationships(package, package->main_part, error);
}

/* Refuses a Compound File, which holds the older Office formats and encrypted newer ones. */
static bool refuse_compound_file(OfficePackage *package, GError **error)
{
	static const struct {
		const char *stream, *description, *hint;
	} kinds[] = {
		{ "EncryptedPackage", "an Office file that is locked with a password",
		  "save it without the password" },
		{ "WordDocument", "a Word 97-2003 document (.doc)", "save it as .docx" },
		{ "Workbook", "an Excel 97-2003 workbook (.xls)",
		  "save it as .xlsx or \"CSV UTF-8\"" },
		{ NULL, "an Office file in an old format, such as .xls or .doc",
		  "if it is a table, save it as \"CSV UTF-8\" or .xlsx; if not, as .docx" },
	};
	size_t kind = G_N_ELEMENTS(kinds) - 1;
	/* A directory entry has 128 bytes, and starts with a stream's name in UTF-16. */
	char entry[128], name[32] = "";

	while (fread(entry, sizeof(entry), 1, package->copy) == 1) {
		for (size_t i = 0; i + 1 < sizeof(name); i++)
			name[i] = entry[2 * i];
		for (size_t i = 0; i < kind; i++)
			if (g_str_equal(name, kinds[i].stream))
				kind = i;
	}
	office_fail(package, error, "it is %s", kinds[kind].description);
	return fail_hint(error, "%s", kinds[kind].hint);
}

static bool copy_input(OfficePackage *package, InputSource *source, GError **error)
{
	const char *bytes;
	size_t size;

	package->max_text_bytes = source_max_bytes(source);
	source_limit_as_list(source);
	if (!(package->copy = spool_new(error)))
		return false;
	while (source_peek(source, 1, &bytes, &size, error)) {
		if (!size)
			return spool_rewind(package->copy, error);
		if (!spool_write(package->copy, bytes, size, error))
			return false;
		package->size += size;
		source_skip(source, size);
	}
	return false;
}

/* These two functions lend minizip the open copy, in place of a file that it would open by name. */
static void *lend_copy(G_GNUC_UNUSED void *data, const void *copy, G_GNUC_UNUSED int mode)
{
	return (void *)copy;
}

static int keep_copy(G_GNUC_UNUSED void *data, G_GNUC_UNUSED void *copy)
{
	return 0;
}

static bool list_parts(OfficePackage *package, GError **error)
{
	zlib_filefunc64_def functions;

	minizip.fill_fopen64_filefunc(&functions);
	functions.zopen64_file = lend_copy;
	functions.zclose_file = keep_copy;
	package->zip = minizip.Open2_64(package->copy, &functions);

	int status = package->zip ? minizip.GoToFirstFile(package->zip) : UNZ_BADZIPFILE;

	for (size_t count = 1; status == UNZ_OK; count++) {
		char name[MAX_PART_NAME_BYTES + 1] = "";
		unz_file_info64 info = { 0 };
		Part part;

		if (count > MAX_PARTS)
			return office_fail(package, error,
					   "it is a zip archive of more than the limit of %d files",
					   MAX_PARTS);
		if (minizip.GetCurrentFileInfo64(package->zip, &info, name, MAX_PART_NAME_BYTES,
						 NULL, 0, NULL, 0) != UNZ_OK ||
		    minizip.GetFilePos64(package->zip, &part.position) != UNZ_OK)
			break;
		part.size = info.uncompressed_size;
		g_hash_table_insert(package->parts, part_name(name, "/"),
				    g_memdup2(&part, sizeof(part)));
		status = minizip.GoToNextFile(package->zip);
	}
	return status == UNZ_END_OF_LIST_OF_FILE ||
	       office_fail(package, error,
			   "it is an Excel workbook (.xlsx), a Word document or another zip file, "
			   "but is damaged or cut short");
}

static bool refuse_other_zip(const OfficePackage *package, GError **error)
{
	static const struct {
		const char *part, *description, *hint;
	} kinds[] = {
		{ "/xl/workbook.bin", "a binary Excel workbook (.xlsb)", "save it as .xlsx" },
		{ "/meta-inf/manifest.xml", "an OpenDocument file (.ods or .odt)",
		  "save it as .xlsx or .docx" },
		{ "/ppt/presentation.xml", "a PowerPoint presentation (.pptx)",
		  "save its text as .docx or .txt" },
		{ NULL, "a zip archive", "unpack it, and name the files that it holds" },
	};
	size_t kind = 0;

	while (kinds[kind].part && !office_has_part(package, kinds[kind].part))
		kind++;
	office_fail(package, error, "it is %s", kinds[kind].description);
	return fail_hint(error, "%s", kinds[kind].hint);
}

static bool find_main_part(OfficePackage *package, GError **error)
{
	static const char usual_document[] = "/word/document.xml";
	g_autoptr(GHashTable) related = read_relationships(package, "/", error);

	if (!related)
		return false;

	const char *part = g_hash_table_lookup(related, "/officeDocument") ?: usual_document;
	bool is_workbook = g_pattern_match_simple("*/workbook*.xml", part);
	bool is_document = g_pattern_match_simple("*/document*.xml", part);

	if (!(is_workbook || is_document) || !office_has_part(package, part))
		return refuse_other_zip(package, error);
	package->main_part = g_strdup(part);
	package->kind = is_workbook ? OFFICE_WORKBOOK : OFFICE_DOCUMENT;
	return true;
}

static OfficePackage *open_package(InputSource *source, GError **error)
{
	g_autoptr(OfficePackage) package = g_new0(OfficePackage, 1);

	package->name = source_origin(source).file;
	package->parts = string_map_new(g_free);
	if (!copy_input(package, source, error))
		return NULL;

	bool is_zip = ungetc(getc(package->copy), package->copy) == 'P';
	bool ok = is_zip ? load_minizip(error) && load_expat(error) && list_parts(package, error) &&
				   find_main_part(package, error)
			 : refuse_compound_file(package, error);

	return ok ? g_steal_pointer(&package) : NULL;
}

bool office_open_if_binary(InputSource *source, OfficePackage **package, GError **error)
{
	bool is_binary;

	return source_is_binary(source, &is_binary, error) &&
	       (!is_binary || (*package = open_package(source, error)));
}

void office_free(OfficePackage *package)
{
	if (package->zip)
		minizip.Close(package->zip);
	g_clear_pointer(&package->copy, fclose);
	g_hash_table_unref(package->parts);
	g_free(package->main_part);
	g_free(package);
}

OfficeKind office_kind(const OfficePackage *package)
{
	return package->kind;
}

bool office_require(const OfficePackage *package, OfficeKind kind, GError **error)
{
	if (package->kind == kind)
		return true;
	if (kind == OFFICE_WORKBOOK) {
		office_fail(package, error, "it is a Word document (.docx), not a table");
		return fail_hint(error,
				 "copy its table into a workbook, or its lines into a .txt file");
	}
	office_fail(package, error, "it is an Excel workbook (.xlsx), not a document");
	return fail_hint(error, "ingest makes records of its rows");
}

const char *office_name(const OfficePackage *package)
{
	return package->name;
}

size_t office_size(const OfficePackage *package)
{
	return package->size;
}

size_t office_max_text_bytes(const OfficePackage *package)
{
	return package->max_text_bytes;
}

const char *office_main_part(const OfficePackage *package)
{
	return package->main_part;
}

bool office_has_part(const OfficePackage *package, const char *part)
{
	return g_hash_table_contains(package->parts, part);
}

void office_limit_xml(OfficePackage *package, size_t max_bytes)
{
	package->xml_bytes = 0;
	package->max_xml_bytes = max_bytes;
}
