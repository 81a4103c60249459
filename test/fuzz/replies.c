/* The replies of Baidu's media services. Whatever is picked out of one makes a record. */
#include "../../lib/media/baidu.h"
#include "fuzz.h"

static void fuzz(Sample sample)
{
	g_autoptr(Record) reply = record_parse(sample.bytes, sample.size, NULL);
	g_autoptr(Record) found = record_new();

	if (!reply)
		return;
	baidu_read_analysis(reply, found);
	baidu_read_review(reply, found);
	/* These are the reply itself, which may be too deep to be a field. */
	record_remove(found, "vcaRaw");
	record_remove(found, "vcrRaw");
	check_record(found);
}
