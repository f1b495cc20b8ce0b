package main

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"ludus/host/internal/testkit"
)

// TestTrainingExampleLearns runs the page's learner, and plays its bot on another seed. Nine equal bots would each score under 29.
func TestTrainingExampleLearns(t *testing.T) {
	t.Parallel()
	page := testkit.Page(t, "docs/improving.md#training")
	blocks := regexp.MustCompile("(?ms)^```python\n(.*?)^```$").FindAllStringSubmatch(page, -1)
	script := "require python3\n" + scriptOf(t, page) + `exec python3 train.py
exec ludus play --game weakest-link --exec 'python3 bot.py'
stdout '^  bot.py: .* faults 0\)$'
exec python3 judge.py
-- judge.py --
import json
from ludus_env import VectorEnv

choices, scores = json.load(open("choices.json")), []
def vote(turn):
    others = [p for p in turn["players"] if p != turn["smartness"]]
    return others[choices.get(f"{len(others)} {turn['players'].index(turn['smartness'])}", 0)]

with VectorEnv("weakest-link", 100) as env:
    turns, _ = env.reset(seed="fresh")
    while len(scores) < 4000:
        turns, rewards, over, _, _ = env.step([vote(turn) for turn in turns])
        scores += [reward for reward, ended in zip(rewards, over) if ended]
mean = sum(scores) / len(scores)
print(mean)
assert mean > 35
-- train.py --
` + blocks[0][1] + "-- bot.py --\n" + blocks[1][1]
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "training.txtar"), []byte(script), 0o666); err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, scriptParams(t, dir))
}
