// Breadth-first search with a plain queue. Its time is linear in the cells.
#include <iostream>
#include <queue>
#include <string>
#include <vector>

struct Visit {
    int level, row, column, minutes;
};

int main() {
    std::ios::sync_with_stdio(false);
    const int moves[6][3] = {{0, 0, 1}, {0, 0, -1}, {0, 1, 0}, {0, -1, 0}, {1, 0, 0}, {-1, 0, 0}};
    int levels, rows, columns;
    while (std::cin >> levels >> rows >> columns && levels > 0) {
        std::vector<std::string> lines(levels * rows);
        std::queue<Visit> queue;
        for (int line = 0; line < levels * rows; line++) {
            std::cin >> lines[line];
            auto column = lines[line].find('S');
            if (column != std::string::npos) queue.push({line / rows, line % rows, int(column), 0});
        }

        int answer = -1;
        for (; !queue.empty() && answer < 0; queue.pop()) {
            Visit here = queue.front();
            for (auto& move : moves) {
                int level = here.level + move[0], row = here.row + move[1], column = here.column + move[2];
                if (level < 0 || level >= levels || row < 0 || row >= rows) continue;
                if (column < 0 || column >= columns) continue;
                char& cell = lines[level * rows + row][column];
                if (cell == 'E') answer = here.minutes + 1;
                if (cell != '.') continue;
                cell = '#';  // A visited cell is as good as rock.
                queue.push({level, row, column, here.minutes + 1});
            }
        }
        if (answer < 0) std::cout << "Trapped!\n";
        else std::cout << "Escaped in " << answer << " minute(s).\n";
    }
}
