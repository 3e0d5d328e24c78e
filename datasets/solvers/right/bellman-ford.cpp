// Bellman-Ford: sweeps over all cells, in the order of the text, until no distance falls. It needs
// a sweep for each move that runs against that order, so long winding corridors make it slow.
#include <algorithm>
#include <iostream>
#include <string>
#include <vector>

int main() {
    std::ios::sync_with_stdio(false);
    const int unreached = 1 << 30;
    for (int levels, rows, columns; std::cin >> levels >> rows >> columns && levels;) {
        // A wall after each row and each level, and a level of rock at each end, stand for the border.
        const int across = columns + 1, down = across * (rows + 1);
        std::string cells(down, '#'), row;
        for (int line = 1; line <= levels * rows && std::cin >> row; line++) {
            cells += row + '#';
            if (line % rows == 0) cells.append(across, '#');
        }
        std::vector<int> minutes(cells.size() + down, unreached);
        minutes[cells.find('S')] = 0;

        for (bool has_changed = true; has_changed;) {
            has_changed = false;
            for (int at = down; at < int(cells.size()); at++) {
                if (cells[at] == '#') continue;
                const int nearest = std::min({minutes[at - 1], minutes[at + 1], minutes[at - across],
                                              minutes[at + across], minutes[at - down], minutes[at + down]});
                if (nearest + 1 < minutes[at]) {
                    minutes[at] = nearest + 1;
                    has_changed = true;
                }
            }
        }
        const int answer = minutes[cells.find('E')];
        std::cout << (answer < unreached ? "Escaped in " + std::to_string(answer) + " minute(s)." : "Trapped!") << '\n';
    }
}
