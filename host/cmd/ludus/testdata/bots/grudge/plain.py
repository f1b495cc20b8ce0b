import json
import sys

grudge = [0] * 10
for line in sys.stdin:
    turn = json.loads(line)
    for voter, target in enumerate(turn["votes"][-1] if turn["votes"] else [], 1):
        grudge[voter] += target == turn["smartness"]
    lean = turn["pot"] + turn["turn"] + (turn["tie"] == "remove-smarter")
    print(max((p for p in turn["players"] if p != turn["smartness"]), key=lambda p: 3 * grudge[p] + (p * lean) % 5))
