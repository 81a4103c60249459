/* Searches a workbook or a Word document, such as an export, for purged text. */
#include "gaoku/core/office_package.h"
#include "purge_private.h"

typedef struct {
	PurgedText *purged;
	GString *text;
	bool has_found;
} OfficeSearch;

static bool enter(G_GNUC_UNUSED void *data, G_GNUC_UNUSED const char *name,
		  G_GNUC_UNUSED const char **attributes, G_GNUC_UNUSED GError **error)
{
	return true;
}

/* Searches the text of each paragraph, cell and shared string, and stops at the first find. */
static bool leave(void *data, const char *name, G_GNUC_UNUSED GError **error)
{
	static const char *const text_holders[] = { "p", "c", "si", NULL };
	OfficeSearch *search = data;

	if (!g_strv_contains(text_holders, name))
		return true;
	if (purged_text_find(search->purged, search->text->str, search->text->len) & FOUND_UNSHARED)
		search->has_found = true;
	g_string_truncate(search->text, 0);
	return !search->has_found;
}

bool office_file_has_purged_text(const Purge *purge, const char *path)
{
	g_autoptr(InputSource) source = source_open(path, NULL, NULL);
	g_autoptr(OfficePackage) package = NULL;

	if (!source || !office_open_if_binary(source, &package, NULL) || !package)
		return false;
	office_limit_xml(package, SIZE_MAX);

	g_autoptr(GHashTable) parts = office_related_parts(package, NULL);
	g_autoptr(GString) text = g_string_new(NULL);
	OfficeSearch search = { purge->text, .text = text };
	const PartHandler handler = { enter, leave, &search, .text = text };

	office_parse(package, office_main_part(package), &handler, NULL);
	if (!parts)
		return search.has_found;
	EACH_ENTRY(id, part, parts) {
		/* Each part is also listed under its type, which begins with a slash. */
		if (!search.has_found && *(char *)id != '/')
			office_parse(package, part, &handler, NULL);
	}
	return search.has_found;
}
