// The game demo's decisions, without a browser.
import assert from "node:assert/strict";
import { test } from "node:test";
import { goesInCircles, hasWholeGame } from "../../page-demo/game/reply.js";
import { isExample, opening } from "../../page-demo/game/sprites-prompt.js";
import { begunProgram, hasStakes, soundPart } from "../../page-demo/game/sprites-reply.js";
import { verdict } from "../../page-demo/game/verdict.js";

const upTo = (count) => Array.from({ length: count }, (_, step) => step);
const LIVELY = { pictures: upTo(60), keys: ["ArrowUp"], ended: false, prompts: false };

for (const [kind, seen, code, expected] of [
  ["moves and polls a key", {}, "", /^plays$/],
  ["is lost after three seconds", { pictures: upTo(30), ended: true }, "", /^plays$/],
  ["moves only on a key", { pictures: [0, 13, 29] }, "", /^plays$/],
  ["reads the mouse", { keys: [] }, "pygame.mouse.get_pos()", /^plays$/],
  ["takes any key", { keys: [] }, "if event.type == pygame.KEYDOWN: jump()", /^plays$/],
  ["is lost in under two seconds", { pictures: upTo(16), ended: true }, "", /ended before anyone/],
  ["freezes in under two seconds", { pictures: upTo(16) }, "", /soon stops moving/],
  ["stands still", { pictures: [0] }, "", /does not move/],
  ["only quits on a key", { keys: ["Escape"] }, "KEYDOWN and event.key == K_ESCAPE", /reads no key/],
  ["has a sprite named mouse", { keys: [] }, "mouse.x += 1", /reads no key/],
  ["only computes", { pictures: [] }, "", /draws nothing/],
  ["only defines", { pictures: [], ended: true }, "", /ended without drawing/],
  ["asks for a line", { pictures: [], prompts: true }, "", /input\(\)/],
])
  test(`the verdict on a game that ${kind}`, () => {
    assert.match(verdict({ ...LIVELY, ...seen }, code) ?? "plays", expected);
  });

test("a reply is left after its game, but not after a draft or a quotation", () => {
  const game = "pygame.display.set_mode((9, 9))\nwhile True: pass\n";
  const block = `\`\`\`python\n${game}\`\`\``;
  assert.equal(hasWholeGame(`Here:\n${block}`), true);
  const unfinished = [block.slice(0, -3), `<thinking>\n${block}`, `${"Hm. ".repeat(200)}\n${block}`];
  for (const reply of unfinished) assert.equal(hasWholeGame(reply), false, reply);
  assert.equal(hasWholeGame(block, game), false);
});

test("a reply is left when it repeats itself, but not for a level's map", () => {
  const lines = (line) => upTo(50).map(line).join("\n");
  assert.equal(goesInCircles(lines((n) => `pygame.Rect(100, ${n}00, 20, 20),`)), true);
  assert.equal(goesInCircles(`aliens = [${"pygame.Rect(1, 2, 3, 4), ".repeat(50)}`), true);
  assert.equal(
    goesInCircles(
      upTo(95)
        .map((n) => `step_${"x".repeat(n % 20)}()`)
        .join("\n"),
    ),
    true,
  );
  assert.equal(goesInCircles(`bricks = [${"0, ".repeat(200)}`), true);
  assert.equal(goesInCircles(JSON.stringify(lines(() => "[1, 0, 0, 1],"))), false);
  assert.equal(goesInCircles(lines(() => "[1, 0, 0, 1],")), false);
  assert.equal(goesInCircles(lines((n) => `name_${"x".repeat(n)} = 1`)), false);
});

const CAST = `from dombridge_sprites import *
cat = Player("cat", "walks")
dogs = Sprite("dog", "chasing")
while playing():
`;
const RULE = "    if cat.touches(dogs):\n        game_over()\n";

for (const [kind, written, kept, isWhole] of [
  ["a repeated question", `${RULE}    if dogs.touches(cat):\n        score += 1\n${RULE}`, RULE, true],
  ["an invented question", `${RULE}    if cat.touches(dogs, "left"):\n`, RULE, true],
  ["an invented statement", `${RULE}    cat.purr()\n`, RULE, true],
  ["an invented action", RULE.replace("\n", "\n        dogs.bark()\n"), RULE, false],
  ["a rule of only invented actions", `    if dogs.missed():\n        cat.purr()\n${RULE}`],
  ["a repeat before the game can be lost", `    if dogs.touches(cat):\n        score += 1\n${RULE}`],
  ["an invented elif", `${RULE}    elif cat.x > 3:\n        score += 2\n`],
  ["a nested block", `${RULE}        if cat.lives:\n            score += 2\n`],
  ["a comment and a text", `${RULE}    # dogs.Then\n    print("cat.purr")\n`],
  [
    "plain Python",
    `${RULE}\n    elif random.random() < 0.1:\n        dogs.speed += 1\n    score += 1\n    score += 1\n`,
  ],
  ["nothing but inventions", "    cat.purr()\n"],
])
  test(`what is kept of rules with ${kind}`, () => {
    assert.deepEqual(soundPart(CAST + written), {
      code: CAST + (kept ?? written),
      isWhole: isWhole ?? false,
    });
  });

test("only a program for sprites is cut, and not while it may be a draft", () => {
  const other = `while playing():\n${RULE}${RULE}`;
  assert.equal(soundPart(other).code, other);
  assert.equal(soundPart((CAST + RULE + RULE).replaceAll("\n", "\r\n")).code, CAST + RULE);
  assert.equal(begunProgram(`\`\`\`python\nN = 3\n${CAST}    if ca`), `N = 3\n${CAST}`);
  assert.equal(begunProgram(`<think>\n\`\`\`python\n${CAST}`), "");
});

test("a game needs a question, and something to win or lose", () => {
  const loops = [RULE, "    pass\n", "    score += 1\n", RULE.replace("game_over()", "dogs.bounce()")];
  assert.deepEqual(
    loops.map((loop) => hasStakes(CAST + loop)),
    [true, false, false, false],
  );
});

test("an example is a copy, unless it was asked for", () => {
  const example = opening[2].content;
  assert.deepEqual(
    [
      isExample(example.replaceAll('"', "'").replace("'archer'", "'ship'"), "pong"),
      isExample(example, "Castle archer"),
      isExample(example, "Zombie attack"),
      isExample(CAST, "pong"),
    ],
    [true, false, false, false],
  );
});
