import assert from "node:assert/strict";
import { before, test } from "node:test";
import { until } from "../support/until.mjs";
import { appears, pixel, SCRIPT, widget, widgetIn } from "../support/widgets.mjs";

const IMPORT = "from dombridge_sprites import *\n";
/** Frames without a clock. `held` is a text of keys, or a function that gives one. */
const FRAMES = `${IMPORT}import random
from dombridge_sprites import _round
random.seed(1)
def frames(count, held="", clicks=lambda: []):
    _round.start()
    for frame in range(count):
        _round.step((held() if callable(held) else held).split().__contains__, clicks(), frame)
        yield frame
def one(sprite): return sprite._pieces[0]
def toward(player, x): return "right" if x > one(player).x else "left"
`;

const CASES = {
  "what falls can be caught, and each touch counts once": `
cup, drops = Player("cup", "slides"), Sprite("drop", "falling", count=1)
touches = misses = 0
for _ in frames(900, lambda: toward(cup, one(drops).x)):
    touches += cup.touches(drops)
    misses += drops.missed()
assert 3 <= misses <= touches <= misses + 1, (touches, misses)`,
  "a ball that is returned stays in the field, and only the bricks that it hits go": `
paddle, ball, bricks = Player("paddle", "hits"), Sprite("ball", "?"), Sprite("brick", "?")
hits = 0
for _ in frames(1200, lambda: toward(paddle, one(ball).x)):
    assert not ball.missed()
    if ball.touches(paddle): ball.bounce()
    if ball.touches(bricks):
        before = len(bricks)
        ball.bounce(); bricks.remove(); hits += 1
        assert before - len(bricks) in (1, 2, 3)
assert hits > 3, hits`,
  "a ball that nobody returns is missed, and a second player is the computer's": `
paddle, rival, ball = Player("paddle", "up and down"), Player("opponent"), Sprite("ball", "bouncing")
seen = [(ball.missed(), one(rival).y) for _ in frames(600, "up")]
assert any(missed for missed, _ in seen) and len({y for _, y in seen}) > 20 and one(rival).x > 600`,
  "a jump clears what a stander runs into": `
frog, logs = Player("frog", "hops"), Sprite("log", "crossing", count=1)
assert any(frog.touches(logs) for _ in frames(400))
assert not any(frog.touches(logs) for _ in frames(900, lambda: "up" * (60 < one(logs).x - one(frog).x < 110)))`,
  "Space fires, and a shot ends at what it hits": `
ship, aliens, bullets = Player("ship", "shooting"), Sprite("alien", "marching"), Sprite("bullet", "?")
assert not any(len(bullets) for _ in frames(30))
for _ in frames(60, "space"):
    assert not ship.touches(bullets)
    if bullets.touches(aliens): aliens.remove()
assert 20 <= len(aliens) < 24, len(aliens)`,
  "only a tail that has grown is in the way": `
snake = Player("snake", "moves")
def circle(meals):
    turns = (key for key in ["right", "down", "left", "up"] * 5 for _ in range(15))
    for frame in frames(200, lambda: next(turns)):
        if 0 < frame <= meals: snake.grow()
        yield snake.touches(snake.body)
assert not any(circle(2)) and any(circle(8))`,
  "a click picks the one under it, and the last removal brings all back": `
moles = Sprite("mole", "hiding", count=3)
left = []
for _ in frames(5, clicks=lambda: [(piece.x, piece.y) for piece in moles._seen()[:1]]):
    if moles.clicked(): moles.remove()
    left.append(len(moles))
assert left == [2, 1, 0, 0, 3], left`,
  "a player who could not reach a sprite gets all arrows": `
hero, coins = Player("hero", "left and right"), Sprite("coin", "scattered")
list(frames(20, "up"))
assert one(hero).y < 300`,
  "a question that is false leaves the pick, and a round starts at the first speed": `
ship, aliens, bullets = Player("ship", "shoots"), Sprite("alien", "lined up", count=100), Sprite("bullet")
for _ in frames(60, lambda: "space " + toward(ship, 343)):
    if bullets.touches(aliens) and not ship.touches(aliens):
        aliens.remove(); aliens.speed += 1
assert 28 <= len(aliens) < 32 and aliens.speed > 1, len(aliens)
list(frames(1))
assert (len(aliens), aliens.speed) == (32, 1)`,
  "what is bounced off its line comes again": `
cup, drops = Player("cup"), Sprite("drop", "falling", count=1)
touches = 0
for _ in frames(1500, lambda: toward(cup, one(drops).x)):
    if cup.touches(drops): drops.bounce(); touches += 1
assert touches >= 3, touches`,
  "a manner wins over a direction, and words over the name": `
from dombridge_sprites._motions import motion_for
from dombridge_sprites._steering import steering_for
words = ["bouncing up and down", "marching down", "pop up", "lined up", "moving down"]
assert [type(motion_for(each, "")).__name__ for each in words] == ["Bouncing", "Marching", "Motion", "LinedUp", "Passing"]
assert {steering_for(*each).hint for each in [("walks", "worm"), ("left, right, up and down", "fly")]} == {"Arrows move"}`,
  "a name gives a picture": `
from dombridge_sprites._looks import look_for
names = ["Frogs", "red fox", "foxes", "spaceship", "🐙", "xyzzy"]
assert [look_for(name).emoji for name in names] == ["🐸", "🦊", "🦊", "🚀", "🐙", ""]`,
};

const MISTAKES = [
  ['Player("a").fly()', /no 'fly'/],
  ['Player("a").touches(3)', /takes a sprite/],
  ['Sprite("a", count=101)', /from 0 to 100/],
  ['Sprite("a", speed="fast")', /speed must be a number/],
  ['Sprite("a").speed += 20', /from 0 to 20/],
  ['Player("a", "shoots"); playing()', /nothing to shoot/],
  ["playing()", /nothing to play with/],
  ["game_over()", /lost as soon as it starts/],
];

function define(world) {
  let page, ui;
  before(async () => {
    page = await world.open(SCRIPT + widget("", 'mode="strict"'));
    ui = await widgetIn(page);
  });

  for (const [name, code] of Object.entries(CASES))
    test(name, async () => {
      const { error } = await ui.run(FRAMES + code);
      assert.equal(error, null, error?.traceback);
    });

  test("a mistake says what to do", async () => {
    for (const [code, message] of MISTAKES)
      assert.match((await ui.run(IMPORT + code)).error.message, message);
  });

  test("a game waits for a key, and after a loss starts anew with its first numbers", async () => {
    const running = ui.run(`${IMPORT}def main():
    paddle = Player("paddle", "slides")
    lives, rounds = 2, []
    while playing() and len(rounds) < 2:
        if paddle.touches("left"):
            rounds.append((score, lives))
            score, lives = 5, 0
            game_over()
    print(rounds)
main()`);
    const canvas = await appears(page, ui.inside("canvas[part=canvas]:not([hidden])"));
    await until(async () => (await pixel(canvas, 320, 370)) === "#e8ecf4");
    await canvas.focus();
    await page.keyboard.down("ArrowLeft");
    const { stdout } = await running;
    await page.keyboard.up("ArrowLeft");
    assert.equal(stdout, "[(0, 2), (0, 2)]\n");
  });
}

export const sprites = { title: "sprites", define, keepPages: true };
