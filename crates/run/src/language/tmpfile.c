/* The C library's `tmpfile` uses /tmp whatever TMPDIR says, and a confined solver may not write
   there. This one takes its place. It is C and C++ of any standard. */
#ifndef _XOPEN_SOURCE
#define _XOPEN_SOURCE 700
#endif
#include <stdio.h>
#include <stdlib.h>

/* It is weak, so that a solver may use the name for something of its own. */
__attribute__((weak)) FILE *tmpfile(void) {
    const char *folder = getenv("TMPDIR");
    char path[FILENAME_MAX];
    int descriptor;
    snprintf(path, sizeof path, "%s/tmpfile-XXXXXX", folder ? folder : ".");
    descriptor = mkstemp(path);
    if (descriptor < 0) {
        return NULL;
    }
    remove(path);
    return fdopen(descriptor, "w+b");
}
