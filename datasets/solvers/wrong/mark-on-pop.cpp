// Too slow: a cell is marked only when it leaves the queue, so it enters once for every shortest
// route to it. The answers are right, but open space makes the queue explode.
#include <array>
#include <iostream>
#include <queue>
#include <string>
#include <vector>

int main() {
    for (int levels, rows, columns; std::cin >> levels >> rows >> columns && levels;) {
        std::vector<std::vector<std::string>> cells(levels, std::vector<std::string>(rows));
        std::queue<std::array<int, 4>> queue;
        for (int level = 0; level < levels; level++) {
            for (int row = 0; row < rows; row++) {
                std::cin >> cells[level][row];
                const int column = cells[level][row].find('S');
                if (column >= 0) queue.push({level, row, column, 0});
            }
        }
        const int sides[3] = {levels, rows, columns};
        int answer = -1;
        for (; !queue.empty() && answer < 0; queue.pop()) {
            const auto here = queue.front();
            cells[here[0]][here[1]][here[2]] = '#';
            for (int move = 0; move < 6; move++) {
                auto next = here;
                const int axis = move / 2;
                next[axis] += move % 2 ? 1 : -1;
                next[3]++;
                if (next[axis] < 0 || next[axis] == sides[axis]) continue;
                const char cell = cells[next[0]][next[1]][next[2]];
                if (cell == 'E') answer = next[3];
                if (cell == '.') queue.push(next);
            }
        }
        if (answer < 0) std::cout << "Trapped!\n";
        else std::cout << "Escaped in " << answer << " minute(s).\n";
    }
}
