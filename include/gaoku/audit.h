/* The audit log: every change and refusal at a boundary, in the store. */
#pragma once

#include "gaoku/store.h"

typedef enum { AUDIT_ALLOWED, AUDIT_REFUSED, AUDIT_FAILED } AuditOutcome;

/* The texts may be a stranger's: any bytes, of any length. They are kept as valid, short text. */
typedef struct {
	const char *boundary; /* "gate", or the server's name */
	const char *account;  /* as claimed; NULL if none was */
	const char *peer;     /* the client's address, or NULL */
	const char *action;   /* the command line, or the method and path; never a secret */
	AuditOutcome outcome;
	const char *detail; /* the cause of a refusal, or what changed; or NULL */
} AuditEntry;

/* A change is logged before it is made, and is not made if this fails. */
bool audit_write(Store *store, const AuditEntry *entry, GError **error);
