import { expect, test } from "vitest";
import { mipsRun } from "../support/command.js";
import { button, choose, clickLineNumber, currentLine, eventually, screen, shows, status, visit } from "./browser.js";

const cell = (page, row: number, column: number) => page.getByLabel(`Row ${row}, column ${column}:`);
const opened = (page) => page.locator(".minefield .open").count();
const message = (page) => page.locator(".game .message");

async function seededGame(context) {
  const page = await visit(context, ["--seed", "1"]);
  await shows(status(page), "Waiting for input");
  return page;
}

test("a first visit shows Minesweeper ready to play, and asks nothing of any other site", async (context) => {
  const page = await visit(context);
  await shows(status(page), "Waiting for input");
  expect(await page.locator(".minefield .hidden").count()).toBe(64);
  await shows(screen(page), "Enter the row");
  const fetched = await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
  expect(new Set(fetched.map((address) => new URL(address).origin))).toEqual(new Set([new URL(page.url()).origin]));
});

test("a seeded game is won by clicking", async (context) => {
  const page = await seededGame(context);
  // The command line knows where this seed puts the bombs.
  const script = ["break printBoard", "run", "grid board 8 8"].flatMap((line) => ["-x", line]);
  const { stdout } = await mipsRun(["debug", "minesweeper.asm", "--seed", "1", ...script]);
  const values = stdout.slice(stdout.indexOf("8 by 8")).match(/-[12]/g)!;
  for (const [i, value] of values.entries()) {
    const target = cell(page, i >> 3, i & 7);
    if (value === "-1" || !(await target.getAttribute("aria-label")).endsWith("hidden")) continue;
    // The last flood fill may yet open it, and end the game.
    await target.click({ force: true });
    await eventually(() => target.getAttribute("aria-label")).toMatch(/\d$/);
  }
  await shows(message(page), "You won!");
  expect([await opened(page), await page.locator(".minefield .mine").count()]).toEqual([54, 10]);

  await button(page, "New game").click();
  await shows(status(page), "Waiting for input");
  expect(await opened(page)).toBe(0);
});

test("a game is lost by keyboard alone, and a flag keeps a cell shut", async (context) => {
  const page = await seededGame(context);
  for (let pane = 0; pane < 4; pane++) await page.keyboard.press("F6");
  // With this seed, the first bomb is in the seventh cell.
  for (const key of ["f", "Enter", ...Array(6).fill("ArrowRight"), "Enter"]) await page.keyboard.press(key);
  await shows(message(page), "You hit a bomb");
  expect(await opened(page)).toBe(0);
  expect(await cell(page, 0, 0).getAttribute("aria-label")).toContain("flagged");
});

test("stepping back closes the flood fill's cells one by one, and stepping on opens them", async (context) => {
  const page = await seededGame(context);
  await cell(page, 0, 0).click();
  await eventually(() => opened(page)).toBe(29);
  for (const count of [28, 27, 26]) {
    await button(page, "Previous change to the board").click();
    await eventually(() => opened(page)).toBe(count);
  }
  await shows(currentLine(page), /sw +\$v0, 0\(\$s5\)/);
  await page.keyboard.press("F7");
  await eventually(() => opened(page)).toBe(27);
  await page.keyboard.press("F8");
  await eventually(() => opened(page)).toBe(26);
  await button(page, "Next change to the board").click();
  await eventually(() => opened(page)).toBe(27);
  expect(await cell(page, 7, 7).getAttribute("aria-disabled")).toBe("true");

  await button(page, "Return to the present").click();
  await shows(status(page), "Waiting for input");
  expect(await opened(page)).toBe(29);
});

test("a breakpoint that is set while the game waits stops the next move", async (context) => {
  const page = await seededGame(context);
  await choose(page, "Files", "revealAdjacentCells.asm");
  await clickLineNumber(page, 20);
  await cell(page, 0, 0).click();
  await shows(status(page), /Breakpoint\s+revealAdjacentCells.asm:20/);
  expect(await opened(page)).toBe(1);
});

test("BuscaMinas lays the chosen mine file, and is won and lost by clicking", async (context) => {
  const page = await visit(context, ["buscaminas.asm", "-D", "ROWS=11"]);
  await shows(status(page), "Waiting for input");
  await page.getByLabel("Mine file").selectOption({ label: "anillo.inp" });
  expect(await page.locator(".minefield .hidden").count()).toBe(110);
  // Its eight mines make a ring round one safe cell.
  await cell(page, 1, 1).click();
  await eventually(() => opened(page)).toBe(101);
  await cell(page, 5, 5).click();
  await shows(message(page), "GANASTE");
  await shows(cell(page, 5, 5), "8");

  await button(page, "New game").click();
  await eventually(() => opened(page)).toBe(0);
  await cell(page, 4, 4).click();
  await shows(message(page), "BOOOOOOOOOOM!");
  expect(await page.locator(".minefield .mine").count()).toBe(8);
});

test("the 15-puzzle takes a bet, and slides a tile at a click or an arrow", async (context) => {
  const page = await visit(context, ["puzzle15.asm", "--seed", "1"]);
  const tiles = () => page.locator(".tiles button").evaluateAll((all) => all.map(({ ariaLabel }) => ariaLabel));
  await page.getByRole("textbox", { name: "Moves" }).fill("55");
  await button(page, "Bet").click();
  await shows(page.locator(".score"), /Moves 0\s+Bet 55/);
  const dealt = await tiles();
  const movable = page.locator('.tiles [aria-disabled="false"]').first();
  const name = new RegExp(`^Tile ${await movable.innerText()},`);
  await movable.click();
  await shows(page.locator(".score"), "Moves 1");
  const changed = (await tiles()).filter((label) => !dealt.includes(label));
  expect(changed).toEqual([expect.stringMatching(name)]);
  await page.getByLabel(name).click();
  await eventually(tiles).toEqual(dealt);

  // Wherever the gap is, one of these two can be made.
  for (const key of ["ArrowUp", "ArrowDown"]) await page.keyboard.press(key);
  await button(page, "Give up").click();
  await shows(page.locator(".score"), /Moves [34]\s+Bet 55\s+Points 0/);
  await button(page, "Finish").click();
  await shows(status(page), "Ended with status 0");
});
