/*
 * Lists every command that a remote user may run over SSH. A program, subcommand or option that is
 * not in this table is denied.
 *
 * Before adding an entry, read what the program does with its arguments and its input. It must not
 * let the client name a file, a URL, a command or a collection.
 *
 * gate_grants.c then limits --tenant, --app and --status to what the account may read.
 */
#include "gate_private.h"

enum {
	SUPERS = 1 << ROLE_SUPER_ADMIN,
	ADMINS = SUPERS | 1 << ROLE_ADMIN,
	STAFF = ADMINS | 1 << ROLE_USER,
	EVERYONE = STAFF | 1 << ROLE_TENANT,
};

#define IN " --encoding=NAME"
#define OUT " --format=FORMAT --fields=A,B --all-fields --lang=LANG --bom"
#define JOURNAL " --reason=TEXT --dry-run"
#define WINDOW " --since=TIME --until=TIME"
#define LIMIT " -n|--limit=N"
#define WORDS_OF " --list=LIST --type=TYPE"
#define PROJECT " --tenant=ID --project=ID"
#define CRAWLS PROJECT WINDOW " --date=DATE --latest --brand=ID"
#define DETAILS " --description=TEXT --tenant=ID --app=APP --grant=GRANT --key=KEY"
#define ASKING " -a|--app=APP -n|--top=N --only=INDEXES"

/* clang-format off */
const GateRule gate_rules[] = {
	{ "search",		STAFF,	READS,	"QUERY...",
	  "--phrase --exact --fuzzy --min-match=N --any --not=TEXT --in=PART --entity=NAME"
	  " !--save=NAME --saved=NAME --new --list-saved !--forget=NAME"
	  " --source=A,B --entity-type=TYPE"
	  " --material-type=TYPE --status=STATUS --event=ID --story=ID --unfiled"
	  " --where=FIELD=VALUE"
	  " --like=ID --collapse --literal -q|--query=EXPR --passages --from=-" IN
	  " --face=NAME --confidence=X --sort=ORDER --count --by=WHAT" WINDOW LIMIT OUT },
	{ "store get",		STAFF,	READS,	"ID...",	OUT },
	{ "store count",	STAFF,	READS,	NULL,		"--status=STATUS" OUT },
	{ "store put",		ADMINS,	CHANGES, NULL,
	  "--replace --on-conflict=ACTION -v|--verbose" JOURNAL IN },
	{ "store disable",	ADMINS,	CHANGES, "ID...",	JOURNAL IN },
	{ "store enable",	ADMINS,	CHANGES, "ID...",	JOURNAL IN },
	{ "store delete",	SUPERS,	CHANGES, "ID...",	"--purge" JOURNAL IN },
	{ "store delete",	ADMINS,	CHANGES, "ID...",	JOURNAL IN },
	/*
	 * The details of a change in the undo journal may expose records of any collection, so only
	 * a SUPER_ADMIN may see them. An ADMIN may only list the changes.
	 */
	{ "store changes",	SUPERS,	READS,	"CHANGE...",	"--user=NAME" WINDOW LIMIT OUT },
	{ "store changes",	ADMINS,	READS,	NULL,		"--user=NAME" WINDOW LIMIT OUT },
	{ "store history",	ADMINS,	READS,	"ID...",	OUT },
	{ "store undo",		ADMINS,	CHANGES, "CHANGE",	"--on-conflict=ACTION" JOURNAL },
	{ "store upgrade",	SUPERS,	CHANGES, NULL,		"" },

	{ "segment",		STAFF,	READS,	NULL,		"--fast --text --tokens" IN OUT },
	{ "archive",		STAFF,	READS,	NULL,	"--rules=NAME --explain --review" IN OUT },
	{ "pedia",		STAFF,	READS,	NULL,	"-l|--lookup=WORD --no-wiki" IN OUT },
	{ "hotwords",		STAFF,	READS,	NULL,
	  "-n|--top=N --min-freq=N --type=TYPE --by=PERIOD --distinctive --new --status=STATUS"
	  " --counted --saved --show=NAME !--save=NAME --force !--forget=NAME" IN OUT },
	{ "briefing",		STAFF,	READS,	NULL,		WINDOW LIMIT OUT },
	{ "report",		STAFF,	READS,	NULL,
	  "--format=FORMAT --lang=LANG --title=TEXT --subtitle=TEXT --heading=TEXT" LIMIT IN },
	{ "graphwalk near",	STAFF,	READS,	"NAME",
	  "-t|--type=TYPE --articles=N --digests" WINDOW LIMIT OUT },
	{ "graphwalk expand",	STAFF,	READS,	"NAME",
	  "-t|--type=TYPE -d|--depth=N" WINDOW LIMIT OUT },
	{ "graphwalk path",	STAFF,	READS,	"A B",		WINDOW OUT },
	{ "graphwalk versions",	STAFF,	READS,	NULL,		OUT },

	{ "cart list",		STAFF,	READS,	NULL,		"--count" OUT },
	{ "cart add",		STAFF,	CHANGES, "ID...",	"-v|--verbose" IN },
	{ "cart remove",	STAFF,	CHANGES, "ID...",	"-v|--verbose" IN },
	{ "cart clear",		STAFF,	CHANGES, NULL,		"-v|--verbose --gone" },

	{ "events list",	STAFF,	READS,	"QUERY...",
	  "--status=STATUS --sort=ORDER --automatic --manual" WINDOW LIMIT OUT },
	{ "events search",	STAFF,	READS,	"QUERY...",
	  "--status=STATUS --sort=ORDER --automatic --manual" WINDOW LIMIT OUT },
	{ "events show",	STAFF,	READS,	"ID...",	OUT },
	{ "events stats",	STAFF,	READS,	NULL,		"--by=GROUP" WINDOW OUT },
	{ "events suggest",	STAFF,	READS,	NULL,		"--min-articles=N" LIMIT IN OUT },
	{ "events add",		ADMINS,	CHANGES, NULL,
	  "--name=NAME --time=TIME --map=FIELD=COLUMN --date-order=ORDER" IN OUT },
	{ "events rename",	ADMINS,	CHANGES, "ID NAME",	JOURNAL OUT },
	{ "events retime",	ADMINS,	CHANGES, "ID TIME",	JOURNAL OUT },
	{ "events split",	ADMINS,	CHANGES, "EVENT ID...",
	  "--name=NAME --time=TIME" JOURNAL IN OUT },
	{ "events merge",	ADMINS,	CHANGES, "ID...",	"--into=ID" JOURNAL OUT },
	{ "events delete",	ADMINS,	CHANGES, "ID...",	JOURNAL IN },
	{ "events link",	ADMINS,	CHANGES, "EVENT ID...",	JOURNAL IN },
	{ "events unlink",	ADMINS,	CHANGES, "ID...",	JOURNAL IN },

	{ "stories list",	STAFF,	READS,	"QUERY...",	"--sort=ORDER" WINDOW LIMIT OUT },
	{ "stories show",	STAFF,	READS,	"ID...",	WINDOW OUT },
	{ "stories why",	STAFF,	READS,	"ID ARTICLE...", OUT },
	{ "stories add",	ADMINS,	CHANGES, NULL,
	  "--name=NAME -q|--query=EXPR" WINDOW JOURNAL OUT },
	{ "stories rename",	ADMINS,	CHANGES, "ID NAME",	JOURNAL OUT },
	{ "stories merge",	ADMINS,	CHANGES, "ID...",	"--into=ID" JOURNAL OUT },
	{ "stories delete",	ADMINS,	CHANGES, "ID...",	JOURNAL IN },
	{ "stories exclude",	ADMINS,	CHANGES, "ID ARTICLE...", JOURNAL IN },

	{ "wordlib list",	STAFF,	READS,	"QUERY...",	WORDS_OF " --learned" OUT },
	{ "wordlib export",	STAFF,	READS,	NULL,		WORDS_OF " --learned" OUT },
	{ "wordlib suggest",	STAFF,	READS,	NULL,		"--top=N" OUT },
	{ "wordlib add",	ADMINS,	CHANGES, "WORD...",	WORDS_OF " -v|--verbose" IN },
	{ "wordlib remove",	ADMINS,	CHANGES, "WORD...",	WORDS_OF " -v|--verbose" IN },
	{ "wordlib alias",	ADMINS,	CHANGES, "NAME ALIAS...", "-v|--verbose" IN },
	{ "wordlib unalias",	ADMINS,	CHANGES, "NAME ALIAS...", "-v|--verbose" },
	{ "wordlib feedback",	ADMINS,	CHANGES_IF_OPERANDS, "WORD ID...", "--type=TYPE" IN OUT },
	{ "wordlib feedback",	STAFF,	READS,	NULL,		"--type=TYPE" OUT },

	{ "reputation tenants",		STAFF,	  READS, NULL,	 OUT },
	{ "reputation projects",	EVERYONE, READS, "list", PROJECT OUT },
	{ "reputation advertorials",	EVERYONE, READS, "list", PROJECT OUT },
	{ "reputation history",		EVERYONE, READS, "list", PROJECT " --state=STATE" OUT },
	{ "reputation dashboard",	EVERYONE, READS, NULL,
	  CRAWLS " --keyword=ID --channel=ID" OUT },
	{ "reputation articles",	EVERYONE, READS, NULL,
	  CRAWLS " --sentiment=NAME --advertorials" OUT },
	{ "reputation negatives",	EVERYONE, READS, NULL,
	  CRAWLS " --keyword=ID --channel=ID --new" OUT },

	{ "faq ask",		EVERYONE, READS, "QUESTION...",	ASKING IN OUT },
	{ "faq eval",		EVERYONE, READS, NULL,
	  ASKING " --map=FIELD=COLUMN --misses" IN OUT },
	{ "faq releases",	EVERYONE, READS, NULL,		"-a|--app=APP" OUT },
	{ "faq tasks",		STAFF,	  READS, NULL,		"-a|--app=APP" OUT },

	{ "mediascan status",	STAFF,	READS,	"TASK|ARTICLE...", "--state=STATE --results" OUT },
	{ "mediascan submit",	ADMINS,	CHANGES, NULL,		IN OUT },
	{ "mediascan retry",	ADMINS,	CHANGES, "TASK|ARTICLE...", "--afresh" OUT },

	/*
	 * The subcommands of `accounts` make their own check that the caller may manage the account
	 * in question.
	 */
	{ "accounts list",	EVERYONE, READS,	NULL,	OUT },
	{ "accounts passwd",	ADMINS,	  LOGS_ITSELF,	"NAME",	"" },
	{ "accounts passwd",	EVERYONE, LOGS_ITSELF,	NULL,	"" },
	{ "accounts add",	ADMINS,	  LOGS_ITSELF,	"NAME",
	  "--role=ROLE --no-password" DETAILS },
	{ "accounts edit",	ADMINS,	  LOGS_ITSELF,	"NAME",
	  "--remove-app=APP --revoke=GRANT --remove-key=KEY" DETAILS },
	{ "accounts enable",	ADMINS,	  LOGS_ITSELF,	"NAME",	"" },
	{ "accounts disable",	ADMINS,	  LOGS_ITSELF,	"NAME",	"" },
	{ "accounts remove",	ADMINS,	  LOGS_ITSELF,	"NAME",	"" },
	{ "accounts role",	SUPERS,	  LOGS_ITSELF,	"NAME ROLE",	"" },
	{ "accounts audit",	SUPERS,	  READS,	NULL,
	  "--account=NAME --boundary=NAME --peer=ADDRESS --outcome=OUTCOME --match=TEXT -n|--last=N"
	  WINDOW OUT },
	{ 0 },
};
/* clang-format on */
