/* Collects the parts of a Word document and their relationships, and packs them as a ZIP file. */
#include "docx.h"
#include "gaoku/core/embedded_file.h"
#include "gaoku/core/files.h"

#include <minizip/zip.h>

EMBED(docx_styles, "share/report/docx-styles.xml");

#define PROLOGUE "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n"
#define SCHEMAS "http://schemas.openxmlformats.org/"
#define RELATIONS SCHEMAS "officeDocument/2006/relationships"
#define DRAWINGML SCHEMAS "drawingml/2006/"
#define XMLNS_W " xmlns:w=\"" SCHEMAS "wordprocessingml/2006/main\""
#define OFFICE_TYPE "application/vnd.openxmlformats-officedocument."
#define PACKAGE_TYPE "application/vnd.openxmlformats-package."
#define RELATIONSHIPS PROLOGUE "<Relationships xmlns=\"" SCHEMAS "package/2006/relationships\">"

enum { MAX_URL_BYTES = 2048, EMU_PER_TWIP = 635 };

struct Docx {
	Language language;
	const char *title;
	GPtrArray *names, *parts; /* The name and the bytes of each file in the package. */
	GString *content_types, *relationships;
	size_t relationship_count;
	GPtrArray *objects;
};

static void part_free(void *bytes)
{
	g_string_free(bytes, true);
}

Docx *docx_new(Language language, const char *title)
{
	Docx docx = {
		language,
		title,
		.names = g_ptr_array_new_with_free_func(g_free),
		.parts = g_ptr_array_new_with_free_func(part_free),
		.content_types = g_string_new(NULL),
		.relationships = g_string_new(NULL),
		.objects = g_ptr_array_new_with_free_func(g_free),
	};

	return g_memdup2(&docx, sizeof(docx));
}

void docx_free(Docx *docx)
{
	g_ptr_array_unref(docx->names);
	g_ptr_array_unref(docx->parts);
	g_string_free(docx->content_types, true);
	g_string_free(docx->relationships, true);
	g_ptr_array_unref(docx->objects);
	g_free(docx);
}

/* Takes ownership of `bytes`. The type is NULL if the name's extension tells it. */
static void add_part(Docx *docx, const char *name, const char *type, GString *bytes)
{
	g_ptr_array_add(docx->names, g_strdup(name));
	g_ptr_array_add(docx->parts, bytes);
	if (type)
		markup_printf(docx->content_types,
			      "<Override PartName=\"/%s\" ContentType=\"%s\"/>", name, type);
}

static size_t add_relationship(Docx *docx, const char *kind, const char *target, const char *mode)
{
	markup_printf(docx->relationships,
		      "<Relationship Id=\"rId%zu\" Type=\"" RELATIONS
		      "/%s\" Target=\"%s\" TargetMode=\"%s\"/>",
		      ++docx->relationship_count, kind, target, mode);
	return docx->relationship_count;
}

/* Adds a part that the main document refers to, and returns the number of that relationship. */
static size_t add_related_part(Docx *docx, const char *kind, const char *name, const char *type,
			       GString *bytes)
{
	g_autofree char *path = g_strconcat("word/", name, NULL);

	add_part(docx, path, type, bytes);
	return add_relationship(docx, kind, name, "Internal");
}

size_t docx_add_link(Docx *docx, const char *url)
{
	/* Only the links to timeline pages are relative, and they are already escaped. */
	if (g_str_has_prefix(url, "./"))
		return add_relationship(docx, "hyperlink", url + strlen("./"), "External");

	/* Word calls a whole document damaged if one of its links is not a valid URI. */
	g_autofree char *escaped = g_uri_escape_string(url, "%:/?#[]@!$&'()*+,;=", false);
	g_autoptr(GUri) uri = g_uri_parse(escaped, G_URI_FLAGS_ENCODED, NULL);

	if (!uri || strlen(escaped) > MAX_URL_BYTES ||
	    !g_regex_match_simple("^[\\w.:-]+$", g_uri_get_host(uri) ?: "", G_REGEX_DOLLAR_ENDONLY,
				  0))
		return 0;

	/* This spells an international host name in ASCII. */
	g_autofree char *target = g_uri_to_string(uri);

	return add_relationship(docx, "hyperlink", target, "External");
}

static void add_object(Docx *docx, const char *kind, const char *graphic, SizeTwips size,
		       GString *html)
{
	unsigned number = docx->objects->len;

	markup_printf(html, "<object data=\"%u\"></object>", number);
	g_ptr_array_add(
		docx->objects,
		g_strdup_printf("<w:r><w:drawing><wp:inline><wp:extent cx=\"%d\" cy=\"%d\"/>"
				"<wp:docPr id=\"%u\" name=\"%s %u\"/><a:graphic>"
				"<a:graphicData uri=\"" DRAWINGML "%s\">%s</a:graphicData>"
				"</a:graphic></wp:inline></w:drawing></w:r>",
				size.width * EMU_PER_TWIP, size.height * EMU_PER_TWIP, number + 1,
				kind, number + 1, kind, graphic));
}

void docx_add_chart(Docx *docx, GString *xml, SizeTwips size, GString *html)
{
	g_autofree char *name = g_strdup_printf("charts/chart%u.xml", docx->objects->len + 1);
	size_t id = add_related_part(docx, "chart", name, OFFICE_TYPE "drawingml.chart+xml",
				     g_string_prepend(xml, PROLOGUE));
	g_autofree char *graphic =
		g_strdup_printf("<c:chart xmlns:c=\"" DRAWINGML "chart\" r:id=\"rId%zu\"/>", id);

	add_object(docx, "chart", graphic, size, html);
}

void docx_add_picture(Docx *docx, GString *png, SizeTwips size, GString *html)
{
	g_autofree char *name = g_strdup_printf("media/image%u.png", docx->objects->len + 1);
	size_t id = add_related_part(docx, "image", name, "image/png", png);
	g_autofree char *graphic = g_strdup_printf(
		"<pic:pic xmlns:pic=\"" DRAWINGML "picture\"><pic:nvPicPr>"
		"<pic:cNvPr id=\"0\" name=\"%s\"/><pic:cNvPicPr/></pic:nvPicPr><pic:blipFill>"
		"<a:blip r:embed=\"rId%zu\"/><a:stretch><a:fillRect/></a:stretch></pic:blipFill>"
		"<pic:spPr><a:xfrm><a:off x=\"0\" y=\"0\"/><a:ext cx=\"%d\" cy=\"%d\"/></a:xfrm>"
		"<a:prstGeom prst=\"rect\"><a:avLst/></a:prstGeom></pic:spPr></pic:pic>",
		name, id, size.width * EMU_PER_TWIP, size.height * EMU_PER_TWIP);

	add_object(docx, "picture", graphic, size, html);
}

const char *docx_object(const Docx *docx, size_t number)
{
	return docx->objects->pdata[number];
}

static bool add_document(Docx *docx, const GString *html, GError **error)
{
	static const char footer[] = PROLOGUE
		"<w:ftr" XMLNS_W "><w:p><w:pPr><w:pStyle w:val=\"Footer\"/></w:pPr>"
		"<w:fldSimple w:instr=\"PAGE\"><w:r><w:t>1</w:t></w:r></w:fldSimple></w:p></w:ftr>";
	GString *xml = g_string_new(
		PROLOGUE "<w:document" XMLNS_W " xmlns:r=\"" RELATIONS "\" xmlns:a=\"" DRAWINGML
			 "main\" xmlns:wp=\"" DRAWINGML "wordprocessingDrawing\"><w:body>");

	add_part(docx, "word/document.xml", OFFICE_TYPE "wordprocessingml.document.main+xml", xml);
	if (!docx_write_body(docx, xml, html, docx->language, error))
		return false;
	markup_printf(xml,
		      "<w:sectPr><w:footerReference w:type=\"default\" r:id=\"rId%zu\"/>"
		      "<w:pgSz w:w=\"11906\" w:h=\"16838\"/><w:pgMar w:top=\"1247\" "
		      "w:right=\"1134\" w:bottom=\"1247\" w:left=\"1134\" w:header=\"624\" "
		      "w:footer=\"624\" w:gutter=\"0\"/></w:sectPr></w:body></w:document>",
		      add_related_part(docx, "footer", "footer1.xml",
				       OFFICE_TYPE "wordprocessingml.footer+xml",
				       g_string_new(footer)));
	return true;
}

static void add_styles_and_properties(Docx *docx)
{
	/* Without this setting, Word opens the document in its compatibility mode. */
	static const char settings[] = PROLOGUE
		"<w:settings" XMLNS_W "><w:compat><w:compatSetting "
		"w:name=\"compatibilityMode\" w:val=\"15\" "
		"w:uri=\"http://schemas.microsoft.com/office/word\"/></w:compat></w:settings>";
	GString *properties = g_string_new(NULL);

	add_related_part(docx, "styles", "styles.xml", OFFICE_TYPE "wordprocessingml.styles+xml",
			 g_string_new(docx_styles));
	add_related_part(docx, "settings", "settings.xml",
			 OFFICE_TYPE "wordprocessingml.settings+xml", g_string_new(settings));
	markup_printf(properties,
		      PROLOGUE
		      "<cp:coreProperties xmlns:cp=\"" SCHEMAS
		      "package/2006/metadata/core-properties\" "
		      "xmlns:dc=\"http://purl.org/dc/elements/1.1/\"><dc:title>%s</dc:title>"
		      "<dc:language>%s</dc:language></cp:coreProperties>",
		      docx->title, docx->language == LANGUAGE_ZH ? "zh-CN" : "en");
	add_part(docx, "docProps/core.xml", PACKAGE_TYPE "core-properties+xml", properties);
}

/* Adds the parts that list the others. They go first, where programs look to tell a file's type. */
static void add_indexes(Docx *docx)
{
	GString *types = g_string_new(NULL), *relationships = g_string_new(NULL);

	g_string_printf(relationships, RELATIONSHIPS "%s</Relationships>",
			docx->relationships->str);
	add_part(docx, "word/_rels/document.xml.rels", NULL, relationships);
	add_part(docx, "_rels/.rels", NULL,
		 g_string_new(RELATIONSHIPS "<Relationship Id=\"rId1\" Type=\"" RELATIONS
					    "/officeDocument\" Target=\"word/document.xml\"/>"
					    "<Relationship Id=\"rId2\" Type=\"" SCHEMAS
					    "package/2006/relationships/metadata/core-properties\" "
					    "Target=\"docProps/core.xml\"/></Relationships>"));
	g_string_printf(types,
			PROLOGUE "<Types xmlns=\"" SCHEMAS "package/2006/content-types\">"
				 "<Default Extension=\"xml\" ContentType=\"application/xml\"/>"
				 "<Default Extension=\"rels\" ContentType=\"" PACKAGE_TYPE
				 "relationships+xml\"/>%s</Types>",
			docx->content_types->str);
	add_part(docx, "[Content_Types].xml", NULL, types);
}

/* Packs the parts, the last added first. */
static bool pack(const Docx *docx, const char *path, GError **error)
{
	const zip_fileinfo undated = { .tmz_date = { .tm_mday = 1, .tm_year = 1980 } };
	zipFile zip = zipOpen(path, APPEND_STATUS_CREATE);
	bool ok = zip;

	for (size_t i = docx->parts->len; ok && i-- > 0;) {
		const GString *bytes = docx->parts->pdata[i];

		ok = zipOpenNewFileInZip(zip, docx->names->pdata[i], &undated, NULL, 0, NULL, 0,
					 NULL, Z_DEFLATED, Z_DEFAULT_COMPRESSION) == ZIP_OK &&
		     zipWriteInFileInZip(zip, bytes->str, bytes->len) == ZIP_OK &&
		     zipCloseFileInZip(zip) == ZIP_OK;
	}
	return (zipClose(zip, NULL) == ZIP_OK && ok) || spool_fail(error);
}

GString *docx_finish(Docx *docx, const GString *html, GError **error)
{
	g_autoptr(FILE) file = add_document(docx, html, error) ? spool_new(error) : NULL;

	if (!file)
		return NULL;

	g_autofree char *path = spool_path(file), *bytes = NULL;
	size_t size;

	add_styles_and_properties(docx);
	add_indexes(docx);
	if (!pack(docx, path, error))
		return NULL;
	if (!g_file_get_contents(path, &bytes, &size, error)) {
		fail_as(error, EX_IOERR);
		return NULL;
	}
	return g_string_new_len(bytes, size);
}
