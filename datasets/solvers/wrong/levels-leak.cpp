// Wrong: the cells are in one flat array, and only the column of a step is checked. So a step off
// the last row of a level lands in the first row of the next.
#include <iostream>
#include <queue>
#include <string>
#include <vector>

int main() {
    for (int levels, rows, columns; std::cin >> levels >> rows >> columns && levels;) {
        std::string cells, row;
        for (int line = 0; line < levels * rows && std::cin >> row; line++) cells += row;
        std::vector<int> minutes(cells.size(), -1);
        std::queue<int> queue;
        auto reach = [&](int cell, int time) {
            if (cell < 0 || cell >= int(cells.size()) || cells[cell] == '#' || minutes[cell] >= 0) return;
            minutes[cell] = time;
            queue.push(cell);
        };
        for (reach(cells.find('S'), 0); !queue.empty(); queue.pop()) {
            const int cell = queue.front(), time = minutes[cell] + 1;
            if (cell % columns > 0) reach(cell - 1, time);
            if (cell % columns < columns - 1) reach(cell + 1, time);
            for (int step : {columns, -columns, rows * columns, -rows * columns}) reach(cell + step, time);
        }
        const int answer = minutes[cells.find('E')];
        if (answer < 0) std::cout << "Trapped!\n";
        else std::cout << "Escaped in " << answer << " minute(s).\n";
    }
}
