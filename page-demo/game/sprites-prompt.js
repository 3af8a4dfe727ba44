// Asks for a game's cast and rules. A small model gets places and directions wrong, so the module decides those.

export const MODULE = "dombridge_sprites";

const ROLE = `You write short games in Python, with the things that the user names.
A Sprite is "falling", "rising", "oncoming", "crossing", "roaming", "bouncing", "chasing", "fleeing", "marching", "lined up", "scattered" or "fired".`;

/** Each player takes its verb from the summary, as the model should: the module understands many. */
const EXAMPLES = [
  {
    game: "castle archer",
    summary: "You control an archer to defend a castle against zombies by shooting them.",
    code: `archer = Player("archer", "shooting")
zombies = Sprite("zombie", "marching")
bullets = Sprite("bullet", "fired")
while playing():
    if bullets.touches(zombies):
        zombies.remove()
        bullets.remove()
        score += 1
    if archer.touches(zombies):
        game_over()`,
  },
  {
    game: "hungry shark",
    summary: "You control a shark that swims around the sea, eating crabs and avoiding a diver.",
    code: `shark = Player("shark", "swims")
crabs = Sprite("crab", "scattered")
diver = Sprite("diver", "chasing", speed=1)
while playing():
    if shark.touches(crabs):
        crabs.respawn()
        shark.grow()
        score += 1
    if shark.touches(diver):
        game_over()`,
  },
  {
    game: "juggling seal",
    summary: "You control a seal to hit a ball, ringing bells while ice falls.",
    code: `seal = Player("seal", "hit")
ball = Sprite("ball", "bouncing", speed=1)
bells = Sprite("bell", "lined up")
ice = Sprite("ice", "falling", count=1)
while playing():
    if ball.touches(seal):
        ball.bounce()
    if ball.touches(bells):
        ball.bounce()
        bells.remove()
        score += 1
    if ball.missed() or seal.touches(ice):
        game_over()`,
  },
  {
    game: "kangaroo run",
    summary: "You control a hopping kangaroo to get past crocodiles and catch butterflies.",
    code: `kangaroo = Player("kangaroo", "hopping")
crocodiles = Sprite("crocodile", "oncoming")
butterflies = Sprite("butterfly", "roaming", count=3)
while playing():
    if kangaroo.touches(crocodiles):
        game_over()
    if kangaroo.touches(butterflies):
        butterflies.respawn()
        score += 1`,
  },
];

/** Asked apart from the examples, which would colour what the model remembers of the game. */
export const summarize = (/** @type {string} */ game) =>
  `Explain the simple 2D arcade game "${game}" in one short sentence that starts with "You control".`;

/** The last such sentence, since a model may think aloud first. */
export const summaryIn = (/** @type {string} */ reply) =>
  reply.match(/You control[^\n<]{0,300}/g)?.at(-1) ?? "";

/**
 * @param {string} game
 * @param {string} [summary]
 */
export const write = (game, summary = "") => `Write the game "${game}". ${summary}`.trim();

/** @type {import("./prompt.js").Turn[]} */
export const opening = [{ role: "system", content: ROLE }];
for (const { game, summary, code } of EXAMPLES) {
  opening.push({ role: "user", content: write(game, summary) });
  opening.push({ role: "assistant", content: `\`\`\`python\nfrom ${MODULE} import *\n${code}\n\`\`\`` });
}

/** Told with a change. Otherwise a small model raises a speed in every frame. */
export const KNOBS =
  "Each Sprite(...) takes count and speed: speed=2 is twice as fast, and speed=0.5 half as fast.";

/** The names of all but the player. */
const cast = (/** @type {string} */ code) => String(code.match(/(?<=Sprite\(["'])[^"']*/g));

/**
 * Whether the program has the cast of an example that was not asked for, by its name or by its first sprite.
 * @param {string} code
 * @param {string} game
 */
export const isExample = (code, game) =>
  EXAMPLES.some(
    (example) =>
      example.game !== game.toLowerCase() &&
      cast(example.code) === cast(code) &&
      !game.toLowerCase().includes(cast(code).split(",")[0]),
  );
