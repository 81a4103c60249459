/* The connection to one Redis server. */
#include "redis_private.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>

Node *node_find(Redis *redis, const char *host, int port)
{
	Node *node;

	for (size_t i = 0; i < redis->nodes->len; i++) {
		node = redis->nodes->pdata[i];
		if (node->port == port && strcmp(node->host, host) == 0)
			return node;
	}
	node = g_new(Node, 1);
	*node = (Node){ g_strdup(host), port, NULL };
	g_ptr_array_add(redis->nodes, node);
	return node;
}

void node_hang_up(Node *node)
{
	g_clear_pointer(&node->link, redisFree);
}

void node_free(void *data)
{
	Node *node = data;

	node_hang_up(node);
	g_free(node->host);
	g_free(node);
}

bool reply_is_error(const redisReply *reply, const char *word)
{
	return reply->type == REDIS_REPLY_ERROR && g_str_has_prefix(reply->str, word) &&
	       reply->str[strlen(word)] == ' ';
}

static int status_of(const redisReply *reply)
{
	static const char *const passing[] = { "CLUSTERDOWN", "TRYAGAIN", "LOADING",	"BUSY",
					       "MASTERDOWN",  "READONLY", "NOREPLICAS", "MISCONF",
					       "OOM",	      "ERR max" };

	for (size_t i = 0; i < G_N_ELEMENTS(passing); i++)
		if (reply_is_error(reply, passing[i]))
			return EX_TEMPFAIL;
	return reply_is_error(reply, "NOAUTH") || reply_is_error(reply, "NOPERM") ? EX_NOPERM
										  : EX_PROTOCOL;
}

bool node_fail(const Node *node, const redisReply *reply, GError **error)
{
	error_set(error, status_of(reply), "Redis at %s:%d answered: %s", node->host, node->port,
		  reply->str);
	if (reply_is_error(reply, "NOAUTH"))
		error_hint(error, "give the password in the setting \"redis-password\"");
	return false;
}

static bool fail_link(Node *node, const char *cause, GError **error)
{
	error_set(error, EX_TEMPFAIL, "could not reach Redis at %s:%d: %s", node->host, node->port,
		  cause);
	node_hang_up(node);
	return false;
}

static struct timeval timeout_of(const Redis *redis)
{
	return (struct timeval){ redis->timeout / TIME_SECOND,
				 redis->timeout % TIME_SECOND * 1000 };
}

/* hiredis uses write(2), and a broken connection must not end the program. Keeps errno. */
static bool await_reply(redisContext *link, void **reply)
{
	sigset_t broken, before;

	sigemptyset(&broken);
	sigaddset(&broken, SIGPIPE);
	pthread_sigmask(SIG_BLOCK, &broken, &before);

	bool ok = redisGetReply(link, reply) == REDIS_OK;
	int cause = errno;

	if (!ok)
		sigtimedwait(&broken, NULL, &(struct timespec){ 0 });
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	errno = cause;
	return ok;
}

redisReply *node_send(const Redis *redis, Node *node, Packet packet, GError **error)
{
	redisContext *link = node->link;
	void *reply = NULL;

	if (redisSetTimeout(link, timeout_of(redis)) != REDIS_OK ||
	    redisAppendFormattedCommand(link, packet.bytes, packet.size) != REDIS_OK ||
	    !await_reply(link, &reply))
		fail_link(node,
			  link->err == REDIS_ERR_IO && errno == EAGAIN ? "no answer in time"
								       : link->errstr,
			  error);
	return reply;
}

static redisReply *say(const Redis *redis, Node *node, GError **error, const char *format, ...)
{
	Packet packet;
	va_list args;

	va_start(args, format);
	packet.size = redisvFormatCommand(&packet.bytes, format, args);
	va_end(args);

	redisReply *reply = node_send(redis, node, packet, error);

	redisFreeCommand(packet.bytes);
	return reply;
}

static bool log_in(const Redis *redis, Node *node, GError **error)
{
	g_autoptr(redisReply) reply =
		redis->user ? say(redis, node, error, "AUTH %s %s", redis->user, redis->password)
			    : say(redis, node, error, "AUTH %s", redis->password);

	if (!reply || reply->type != REDIS_REPLY_ERROR)
		return reply;
	if (status_of(reply) == EX_TEMPFAIL)
		return node_fail(node, reply, error);
	/* Not in the server's words, which may quote the command. */
	return fail(error, EX_NOPERM, "could not log in to Redis at %s:%d: %s", node->host,
		    node->port,
		    reply_is_error(reply, "WRONGPASS") ? "wrong user or password"
						       : "it takes no password, or not this one");
}

/* With no database to choose it still asks, so that a silent node fails before any command. */
static bool greet(const Redis *redis, Node *node, GError **error)
{
	g_autoptr(redisReply) reply =
		redis->database ? say(redis, node, error, "SELECT %u", redis->database)
				: say(redis, node, error, "PING");

	return reply && (reply->type != REDIS_REPLY_ERROR || node_fail(node, reply, error));
}

bool node_connect(const Redis *redis, Node *node, GError **error)
{
	/* An idle connection has nothing to read, unless the server has closed it. */
	if (node->link && poll(&(struct pollfd){ node->link->fd, POLLIN, 0 }, 1, 0) == 0)
		return true;
	node_hang_up(node);
	node->link = redisConnectWithTimeout(node->host, node->port, timeout_of(redis));
	if (!node->link || node->link->err)
		return fail_link(node, node->link ? node->link->errstr : "out of memory", error);
	fcntl(node->link->fd, F_SETFD, FD_CLOEXEC);
	if ((!redis->password || log_in(redis, node, error)) && greet(redis, node, error))
		return true;
	node_hang_up(node);
	return false;
}
