/* PostgreSQL and Redis have no way to show the group of a connection. Loaded into such a server with LD_PRELOAD, this
 * asks the server's own OpenSSL, and prints a line for each read of a client's data. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>

int SSL_read(void *connection, void *buffer, int size) {
    int (*read_data)(void *, void *, int) = dlsym(RTLD_NEXT, "SSL_read");
    const char *(*group)(void *) = dlsym(RTLD_NEXT, "SSL_get0_group_name");
    int count = read_data(connection, buffer, size);
    if (count > 0) {
        dprintf(2, "data over %s\n", group(connection));
    }
    return count;
}
