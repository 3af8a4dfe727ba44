// Asks for a whole pygame program. There is an outline and no example game, whose rules a model would copy.

const ROLE = "You are an expert game programmer. You write short, complete pygame games, drawn with shapes.";

export const write = (/** @type {string} */ game) => `\`\`\`python
import pygame, random
screen = pygame.display.set_mode((640, 480))
clock = pygame.time.Clock()
score = 0
# TODO: a pygame.Rect for each object of ${game}, and their speeds
while True:
    keys = pygame.key.get_pressed()
    # TODO: move the player with the keys
    # TODO: move the other objects, and bring them back when they leave the screen
    # TODO: collisions and score; when the player loses, set the score to 0 and play on
    screen.fill("black")
    # TODO: draw each object in a bright color, and the score
    pygame.display.flip()
    clock.tick(60)
\`\`\`

Keep these lines, and replace every TODO with plain statements, so that this is the game "${game}".`;

/** @type {import("./prompt.js").Turn[]} */
export const opening = [{ role: "system", content: ROLE }];
