// Depth-first search that enters a cell again whenever it has found a shorter way there. The
// answers are right, but its time can grow with the square of the cells: keep the sides to 12 or so.
#include <climits>
#include <iostream>
#include <vector>

static int levels, rows, columns;
static std::vector<char> cells;
static std::vector<int> best;

static void visit(int level, int row, int column, int minutes) {
    if (level < 0 || row < 0 || column < 0 || level == levels || row == rows || column == columns) return;
    const int cell = (level * rows + row) * columns + column;
    if (cells[cell] == '#' || best[cell] <= minutes) return;
    best[cell] = minutes;
    if (cells[cell] == 'E') return;
    for (int step : {1, -1}) {
        visit(level, row, column + step, minutes + 1);
        visit(level, row + step, column, minutes + 1);
        visit(level + step, row, column, minutes + 1);
    }
}

int main() {
    std::ios::sync_with_stdio(false);
    while (std::cin >> levels >> rows >> columns && levels != 0) {
        cells.resize(levels * rows * columns);
        best.assign(cells.size(), INT_MAX);
        int start = 0, exit = 0;
        for (int cell = 0; cell < int(cells.size()); cell++) {
            std::cin >> cells[cell];
            if (cells[cell] == 'S') start = cell;
            if (cells[cell] == 'E') exit = cell;
        }
        visit(start / columns / rows, start / columns % rows, start % columns, 0);
        if (best[exit] == INT_MAX) std::cout << "Trapped!\n";
        else std::cout << "Escaped in " << best[exit] << " minute(s).\n";
    }
}
