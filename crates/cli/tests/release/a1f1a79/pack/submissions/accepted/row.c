#include <stdio.h>
int main(void) {
    int columns = 0;
    return scanf("%*d %*d %d", &columns) != 1 || printf("Escaped in %d minute(s).\n", columns - 1) < 0;
}
