/* A cluster whose indexes are someone else's. Nothing here writes to it. */
#pragma once

#include "gaoku/record.h"

typedef struct Foreign Foreign;

/*
 * `urls` are separated by commas. The credentials are the settings ROLE-user, ROLE-password,
 * ROLE-api-key and ROLE-ca, so that the store's own are never sent there.
 */
Foreign *foreign_new(const char *urls, const char *role, GError **error);
void foreign_free(Foreign *foreign);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Foreign, foreign_free)

/* The document lasts until it returns. */
typedef bool (*DocumentFn)(const char *id, Json document, void *data, GError **error);

/* Hands over every document of an index, or fails; with EX_NOINPUT if there is no such index. */
bool foreign_each(Foreign *foreign, const char *index, DocumentFn take, void *data, GError **error);
