/* Lists every setting that gaoku.conf accepts. gaoku.conf(5) describes them. */
#include "config_file.h"

static const char *const main_keys[] = {
	"tz",
	"now",
	"glossary",
	"wiki",
	"wiki-contact",
	"wiki-rate",
	"wiki-retries",
	"wiki-ttl",
	"wiki-miss-ttl",
	"max-record",
	"max-depth",
	"max-list",
	"split-digests",
	"learn-words",
	"auto-events",
	"lone-events",
	"store",
	"store-prefix",
	"store-shards",
	"store-replicas",
	"store-user",
	"store-password",
	"store-api-key",
	"store-ca",
	"store-timeout",
	"store-retries",
	"legacy-user",
	"legacy-password",
	"legacy-api-key",
	"legacy-ca",
	"foreign-url",
	"foreign-user",
	"foreign-password",
	"foreign-api-key",
	"foreign-ca",
	"redis",
	"redis-password",
	"host-name",
	"user",
	"embeddings-url",
	"embeddings-model",
	"embeddings-key",
	"embeddings-batch",
	"embeddings-rate",
	"embeddings-timeout",
	"embeddings-retries",
	"embeddings-threshold",
	"notify-command",
	"notify-webhook",
	"notify-kind",
	"notify-secret",
	"notify-interval",
	"graph-dialect",
	"graph-command",
	"faq-task-limit",
	"faq-task-lease",
	"faq-task-timeout",
	"faq-patience",
	"faq-listen",
	"faq-gateway",
	"login-pause",
	"login-proxies",
	"backup-folder",
	"backup-keep",
	NULL,
};

static const char *const source_keys[] = {
	"url",	   "host",    "port",	   "socket", "user",	  "password", "database", "ca",
	"timeout", "table",   "query",	   "id",     "id-prefix", "cursor",   "overlap",  "batch",
	"tz",	   "deleted", "deletions", "map.",   "status.",	  "max-mib",  "encoding", NULL,
};

static const char *const dictionary_keys[] = {
	"server",     "wait",	       "listen",   "main-file", "stop-file", "main-query",
	"stop-query", "version-query", "url",	   "host",	"port",	     "socket",
	"user",	      "password",      "database", "ca",	"timeout",   NULL,
};

static const char *const foreign_keys[] = {
	"index", "fields", "url", "rate", "versions", "user", "password", "api-key", "ca", NULL,
};

static const char *const faq_keys[] = { "pull", NULL };

static const char *const workers_keys[] = { "limit", "limit.", NULL };

static const char *const reputation_keys[] = {
	"root",
	"weights",
	"folder",
	"url",
	"host",
	"port",
	"socket",
	"user",
	"password",
	"database",
	"ca",
	"timeout",
	"recheck-allow",
	"recheck-ca",
	"recheck-delay",
	"recheck-timeout",
	NULL,
};

static const char *const media_keys[] = {
	"provider",	   "limit",	 "tries",      "backoff",    "timeout",
	"deadline",	   "poll",	 "command",    "access-key", "secret-key",
	"vca-url",	   "vcr-url",	 "vca-preset", "vcr-preset", "finished-statuses",
	"failed-statuses", "face-types", "hosts",      "folders",    "language",
	"max-mib",	   NULL,
};

const SectionKind section_kinds[] = {
	{ MAIN_SECTION, false, main_keys },
	{ "source", true, source_keys },
	{ "dictionary", false, dictionary_keys },
	{ "foreign", true, foreign_keys },
	{ "workers", false, workers_keys },
	{ "faq", true, faq_keys },
	{ "reputation", false, reputation_keys },
	{ "media", false, media_keys },
	{ 0 },
};
