import assert from "node:assert/strict";
import { before, test } from "node:test";
import { opening } from "../../page-demo/game/sprites-prompt.js";
import { until } from "../support/until.mjs";
import { pixel } from "../support/widgets.mjs";
import { gamePage } from "./game-page.mjs";
import { event, FULL, heldReply, press, scriptedEndpoint } from "./support.mjs";

/** The window is blue, and green while the up arrow is held. A square crosses it. */
const pygame = (onKey = 'colour = "#00ff00"', key = "K_UP") => `import pygame
screen = pygame.display.set_mode((640, 400))
x = 0
while True:
    colour = "#0000ff"
    if pygame.key.get_pressed()[pygame.${key}]:
        ${onKey}
    x = (x + 3) % 600
    screen.fill(colour)
    pygame.draw.rect(screen, "white", (x, 200, 20, 20))
    pygame.display.flip()
`;
const GAME = pygame();
/** No import and no wait. */
const GUESSED = `x = 0
while True:
    x = (x + 3) % 600
    ctx.fillStyle = (0, 255, 0) if keyboard.is_pressed("UP") else (0, 0, 255)
    ctx.fillRect(0, 0, 640, 400)
    ctx.clearRect(x, 200, 20, 20)
`;
const fenced = (code) => `\`\`\`python\n${code}\n\`\`\``;
const call = (code) => ({ name: "show_modal", arguments: { title: "Colours", code } });
const native = (code) => (response) => {
  const called = { name: "show_modal", arguments: JSON.stringify(call(code).arguments) };
  response.end(event({ tool_calls: [{ index: 0, id: "1", function: called }] }, "tool_calls"));
};

function define(world) {
  let endpoint, page, demo;
  const asked = (index) => endpoint.requests[index].messages.at(-1).content;

  async function make(...replies) {
    endpoint.script(...replies);
    await demo.reports();
    await demo.order("colours", "pygame");
  }

  async function plays() {
    await demo.idle();
    assert.match(await demo.text("#status"), /passed its test/);
    const canvas = await demo.canvas();
    await until(async () => (await pixel(canvas, 5, 5)) === "#0000ff");
    await page.keyboard.down("ArrowUp");
    await until(async () => (await pixel(canvas, 5, 5)) === "#00ff00");
    await page.keyboard.up("ArrowUp");
  }

  async function endsInSnake(reason) {
    await demo.idle();
    const [dialog, ...others] = await demo.dialogs();
    assert.deepEqual([dialog.includes("Snake"), others], [true, []]);
    assert.match(dialog, reason);
    assert.match(await demo.text("#status"), /the model did not write it/);
    await demo.closeModal();
  }

  before(async () => {
    endpoint = scriptedEndpoint(world.site);
    page = await world.visit(`${world.site.origin}/game.html`);
    demo = await gamePage(page, endpoint.url);
  });

  test("the reply streams in and is ended after its program, which plays and stays in the editor", async () => {
    const held = heldReply("Here it is:\n```python\nimport pygame\n");
    await make(held);
    await until(async () => (await demo.text("#code")).endsWith("import pygame\n"));
    held.send(`${GAME.replace("import pygame\n", "")}\`\`\`\nThis game`);
    await plays();
    assert.equal(held.closed, true);
    assert.match(asked(0), /"colours"/);
    assert.equal((await demo.code()).trim(), GAME.trim());
    await demo.closeModal();
  });

  // The page's script decides all the rest, so one browser is enough.
  if (world.name !== "chromium") return;

  test("a change is asked with the edited code, and one that fails leaves the game as it was", async () => {
    const edited = `# mine\n${GAME}`.trim();
    await page.$eval("#editor", (editor, code) => Object.assign(editor, { code }) && null, edited);
    endpoint.script(fenced(edited), fenced("speed = 9"), "No.", "No.");
    await demo.fill("#change", "make it faster");
    await press(page, "Change the game");
    await demo.idle();
    assert.match(asked(0), /# mine.*make it faster/s);
    assert.match(asked(1), /came back unchanged/);
    assert.match(asked(2), /# mine.*make it faster.*only a part/s);
    assert.match(await demo.text("#status"), /^The change did not work/);
    assert.deepEqual([await demo.code(), await demo.dialogs()], [edited, []]);

    await world.browser.defaultBrowserContext().overridePermissions(world.site.origin, CLIPBOARD);
    await press(page, "Copy the code");
    await until(async () => (await page.evaluate(() => navigator.clipboard.readText())) === edited);
  });

  test("a change that works can be taken back", async () => {
    const before = await demo.code();
    endpoint.script(fenced(GUESSED));
    await demo.fill("#change", "without pygame");
    await press(page, "Change the game");
    await demo.idle();
    assert.equal((await demo.code()).trim(), GUESSED.trim());
    await demo.closeModal();
    await press(page, "Take it back");
    await demo.canvas();
    assert.equal(await demo.code(), before);
    await demo.closeModal();
  });

  test("each fault goes back with its line, and the third repair plays", async () => {
    await make(
      fenced("x = 1\nif x"),
      native(pygame("x = speed")),
      fenced("import pygame\ndef main(): ..."),
      call(GUESSED),
    );
    await plays();
    assert.match(asked(1), /Line 2, `if x`, raised SyntaxError: expected ':'\./);
    assert.match(asked(2), /Line 7, `x = speed`, raised NameError: name 'speed' is not defined/);
    assert.match(asked(3), /def main.*ended without drawing anything/s);
    assert.match(await demo.text("#status"), /after 3 repairs/);
    await demo.closeModal();
  });

  test("rules for sprites follow the model's own summary, and end where it repeats itself", async () => {
    const rule = "    if paddle.touches(bricks):\n        game_over()\n";
    const code = `from dombridge_sprites import *
paddle = Player("paddle", "slides")
bricks = Sprite("brick", "falling")
while playing():
${rule}`;
    const endless = heldReply(`\`\`\`python\n${code}${rule}`);
    endpoint.script("<think>You control?</think>You control a paddle.", opening[2].content, endless);
    await demo.order("bricks", "sprites");
    await demo.idle();
    assert.match(asked(1), /^Write the game "bricks". You control a paddle.$/);
    assert.match(asked(2), /You control a paddle.*a copy of an example/s);
    assert.match(await demo.text("#status"), /passed its test after one repair. Lines that it repeated/);
    assert.deepEqual([(await demo.code()).trim(), endless.closed], [code.trim(), true]);
    await demo.closeModal();
  });

  test("a model whose repair leaves the same fault starts anew", async () => {
    await make(
      ...["x = speed", "y = 1\nx = speed", "1 / 0", "1 / 0"].map((code) => fenced(`import sys\n${code}`)),
    );
    await endsInSnake(/ZeroDivisionError/);
    assert.deepEqual(
      [1, 2, 3].map((round) => asked(round).includes("TODO")),
      [false, true, true],
    );
    assert.match(asked(2), /An earlier attempt failed. Line 3, `x = speed`/);
  });

  test("replies without a program end in Snake, after a true reason for each", async () => {
    const cut = (response) => response.end(event({ content: "```python\nimport pyg" }, "length"));
    await make("Pong is a game from 1972.", { name: "reset", arguments: {} }, cut, cut);
    await endsInSnake(/token limit/);
    const reasons = (await demo.reports()).filter((report) => report.includes("tries again"));
    assert.equal(reasons.length, 3);
    for (const [index, reason] of [/no (Python )?(program|code)/, /reset/, /token limit/].entries())
      assert.match(reasons[index], reason);
  });

  test("a refusal and a server's failure end in Snake at once", async () => {
    await make((response) => response.end(event({ refusal: "I cannot help with that." }, "stop")));
    await endsInSnake(/I cannot help with that/);
    await make((response) => response.writeHead(404).end("no such model"));
    await endsInSnake(/no such model/);
  });

  test("a crash in the visitor's hands offers a repair, and Stop ends that", async () => {
    // The play-test spares this key.
    await make(fenced(`${pygame("x = 1 / 0", "K_q")}    pygame.key.get_pressed()[pygame.K_UP]`));
    await demo.idle();
    await demo.canvas();
    await page.keyboard.down("q");
    await page.waitForSelector("#crash[open]");
    await page.keyboard.up("q");
    assert.match(await demo.text("#crash-reason"), /^Line 7, `x = 1 \/ 0`, raised ZeroDivisionError/);
    const held = heldReply("Hm");
    endpoint.script(held);
    await press(page, "Have it repaired");
    await held.begun();
    assert.match(asked(0), /x = 1 \/ 0.*ZeroDivisionError/s);
    await press(page, "Stop");
    await until(() => held.closed);
    await demo.idle();
    assert.deepEqual([await demo.text("#status"), await demo.dialogs()], ["Stopped.", []]);
  });

  const STILL = "ctx.fillRect(0, 0, 9, 9)\n";
  const broken = [
    ["is over at once", STILL, /ended before anyone could play/],
    ["stands still", `while True:\n    keyboard.is_pressed("up")\n    ${STILL}`, /does not move/],
    ["never gets to its keys", GAME.replace("if pygame.key", "if x < 0 and pygame.key"), /reads no key/],
    [
      "freezes",
      GAME.replace("(x + 3) % 600", "min(x + 3, 150)").replace("#00ff00", "#0000ff"),
      /stops moving|does not move/,
    ],
    ["asks for a line", 'input("Your guess? ")', /waits for input\(\)/],
    ["only computes", "while True: pass", /draws nothing/],
    ["polls a key that is none", GUESSED.replace('"UP"', '"ArowUp"'), /Line 4.*ArrowUp/],
  ];
  // Most of these take the whole length of a play-test.
  for (const [kind, code, reason] of FULL ? broken : broken.slice(0, 1)) {
    test(`code that ${kind} gets that reason, and a choice of Snake`, async () => {
      await page.$eval("#editor", (editor, code) => Object.assign(editor, { code }) && null, code);
      await press(page, "Play this code");
      await page.waitForSelector("#crash[open]");
      await press(page, "Play Snake");
      await until(async () => (await demo.text("#status")).includes("Snake"));
      await endsInSnake(reason);
    });
  }

  const forms = {
    "native tool calls": native(GAME),
    "arguments as a string": { name: "show_modal", arguments: JSON.stringify(call(GAME).arguments) },
    "tags after thinking": `<think>${fenced("draft(")}</think><tool_call>${JSON.stringify(call(GAME))}</tool_call>`,
    "prose around a call": `Sure {thing}! ${JSON.stringify(call(fenced(GAME)))} Enjoy.`,
    "indented code": call(GAME.replace(/^/gm, "    ")),
    "a shell block first": `\`\`\`sh\npip install pygame\n\`\`\`\nThen:\n${fenced(GAME)}`,
  };
  for (const [form, reply] of FULL ? Object.entries(forms) : []) {
    test(`a reply with ${form} plays`, async () => {
      await make(reply);
      await plays();
      assert.equal(endpoint.requests.length, 1);
      await demo.closeModal();
    });
  }
}

const CLIPBOARD = ["clipboard-read", "clipboard-sanitized-write"];

export const game = { title: "the game demo", define, keepPages: true };
