/* Which IP addresses may be reached on a stranger's word. Nothing here uses the network. */
#pragma once

#include "gaoku/error.h"

#include <sys/socket.h>

/* A new array, from a list such as "10.1.0.0/16, fd00::/8, 127.0.0.1". Fails with EX_CONFIG. */
GArray *networks_parse(const char *text, GError **error);

/*
 * Whether an address is public, or lies in one of the `allowed` networks, which may be NULL.
 * An IPv6 address that stands for an IPv4 one is judged as that one.
 */
bool address_is_permitted(const struct sockaddr *address, const GArray *allowed);
