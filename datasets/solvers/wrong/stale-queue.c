/* Wrong: the search returns as soon as it meets the exit, and what is still in the queue stays
   there for the next case. */
#include <stdio.h>
#include <string.h>

static char cells[32][32][32];
static struct visit { int level, row, column, minutes; } queue[1 << 16];
static unsigned short head, tail;

static void reach(int level, int row, int column, int minutes) {
    char *cell = &cells[level][row][column];
    if (*cell == 0 || *cell == '#') return;
    if (*cell != 'E') *cell = '#';
    queue[tail++] = (struct visit){level, row, column, minutes};
}

static int search(void) {
    while (head != tail) {
        struct visit at = queue[head++];
        if (cells[at.level][at.row][at.column] == 'E') return at.minutes;
        for (int step = -1; step <= 1; step += 2) {
            reach(at.level + step, at.row, at.column, at.minutes + 1);
            reach(at.level, at.row + step, at.column, at.minutes + 1);
            reach(at.level, at.row, at.column + step, at.minutes + 1);
        }
    }
    return -1;
}

int main(void) {
    int levels, rows, columns;
    while (scanf("%d %d %d", &levels, &rows, &columns) == 3 && levels) {
        memset(cells, 0, sizeof cells);
        for (int level = 1; level <= levels; level++) {
            for (int row = 1; row <= rows; row++) {
                char *line = cells[level][row];
                if (scanf("%30s", line + 1) != 1) return 1;
                char *start = strchr(line + 1, 'S');
                if (start) reach(level, row, start - line, 0);
            }
        }
        int minutes = search();
        if (minutes < 0) puts("Trapped!");
        else printf("Escaped in %d minute(s).\n", minutes);
    }
}
