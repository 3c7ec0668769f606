/* Accepts connections on a Unix socket, and carries bytes between each and its session. */
#pragma once

#include "daemon/service.h"

/* Takes the listening descriptor. */
struct server *server_new(struct service *service, int fd);
/* Ends every connection, and frees its session. The rest is freed as the loop runs dry. */
void server_close(struct server *server);
