# Wrong: the list of moves has the step down twice, and no step up.
import sys
from collections import deque

MOVES = [(0, 0, 1), (0, 0, -1), (0, 1, 0), (0, -1, 0), (1, 0, 0), (1, 0, 0)]


def shortest(cells):
    queue = deque((place, 0) for place, cell in cells.items() if cell == "S")
    while queue:
        (level, row, column), minutes = queue.popleft()
        for down, south, east in MOVES:
            place = (level + down, row + south, column + east)
            cell = cells.pop(place, "#")
            if cell == "E":
                return minutes + 1
            if cell == ".":
                queue.append((place, minutes + 1))
    return None


words = iter(sys.stdin.read().split())
while True:
    levels, rows, columns = (int(next(words)) for _ in range(3))
    if levels == 0:
        break
    minutes = shortest({
        (level, row, column): cell
        for level in range(levels)
        for row in range(rows)
        for column, cell in enumerate(next(words))
    })
    print("Trapped!" if minutes is None else f"Escaped in {minutes} minute(s).")
