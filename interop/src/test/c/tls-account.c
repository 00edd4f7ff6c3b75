/* PostgreSQL, MySQL and Redis have no way to show the group of a connection. Loaded into such a server with LD_PRELOAD,
 * this asks the server's own OpenSSL, and prints a line for each read of a client's data. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#define SSL_CTRL_SET_GROUPS_LIST 92
#define SSL_CTRL_SET_MAX_PROTO_VERSION 124
#define TLS1_2_VERSION 0x0303

/* Not all of them have settings for their groups, so the tests give those here. */
void *SSL_new(void *context) {
    void *(*create)(void *) = dlsym(RTLD_NEXT, "SSL_new");
    long (*control)(void *, int, long, void *) = dlsym(RTLD_NEXT, "SSL_ctrl");
    void *connection = create(context);
    if (connection && !control(connection, SSL_CTRL_SET_GROUPS_LIST, 0, getenv("TLS_GROUPS"))) {
        abort();
    }
    if (connection && getenv("TLS_1_2_ONLY")) {
        control(connection, SSL_CTRL_SET_MAX_PROTO_VERSION, TLS1_2_VERSION, NULL);
    }
    return connection;
}

static int account(void *connection, int result) {
    const char *(*version)(void *) = dlsym(RTLD_NEXT, "SSL_get_version");
    const char *(*group)(void *) = dlsym(RTLD_NEXT, "SSL_get0_group_name");
    if (result > 0) {
        dprintf(2, "data over %s %s\n", version(connection), group(connection));
    }
    return result;
}

int SSL_read(void *connection, void *buffer, int size) {
    int (*next)(void *, void *, int) = dlsym(RTLD_NEXT, "SSL_read");
    return account(connection, next(connection, buffer, size));
}

int SSL_read_ex(void *connection, void *buffer, size_t size, size_t *count) {
    int (*next)(void *, void *, size_t, size_t *) = dlsym(RTLD_NEXT, "SSL_read_ex");
    return account(connection, next(connection, buffer, size, count));
}
