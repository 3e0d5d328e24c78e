// A* with a binary heap and the Manhattan distance. It is quick when the exit lies in plain sight,
// and slower than a plain queue when it has to visit everything.
#include <cstdio>
#include <cstdlib>
#include <queue>
#include <string>
#include <tuple>
#include <vector>

// The cells have a border of rock, so that a move needs no bounds check.
static int shortest(const std::string& cells, int row_step, int level_step) {
    const int start = cells.find('S'), exit = cells.find('E');
    auto estimate = [&](int cell) {
        return std::abs(cell / level_step - exit / level_step) +
               std::abs(cell % level_step / row_step - exit % level_step / row_step) +
               std::abs(cell % row_step - exit % row_step);
    };
    std::vector<int> best(cells.size(), int(cells.size()));
    // The top has the least estimated total, and among equals the most minutes behind it.
    std::priority_queue<std::tuple<int, int, int>> heap;
    heap.emplace(-estimate(start), best[start] = 0, start);
    while (!heap.empty()) {
        const int minutes = std::get<1>(heap.top()), cell = std::get<2>(heap.top());
        heap.pop();
        if (cell == exit) return minutes;
        if (minutes > best[cell]) continue;
        for (int step : {1, -1, row_step, -row_step, level_step, -level_step}) {
            const int next = cell + step;
            if (cells[next] == '#' || best[next] <= minutes + 1) continue;
            best[next] = minutes + 1;
            heap.emplace(-best[next] - estimate(next), best[next], next);
        }
    }
    return -1;
}

int main() {
    for (int levels, rows, columns; std::scanf("%d %d %d", &levels, &rows, &columns) == 3 && levels;) {
        const int row_step = columns + 2, level_step = row_step * (rows + 2);
        std::string cells(level_step * (levels + 2), '#');
        for (int line = 0; line < levels * rows; line++) {
            char* first = &cells[(line / rows + 1) * level_step + (line % rows + 1) * row_step + 1];
            if (std::scanf("%s", first) != 1) return 1;
            first[columns] = '#';
        }
        const int minutes = shortest(cells, row_step, level_step);
        if (minutes >= 0) std::printf("Escaped in %d minute(s).\n", minutes);
        else std::puts("Trapped!");
    }
}
