// The tutorial's transcripts, run through the real command on a copy of the game with the tutorial's bug in it.
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { NO_COLOUR, painted } from "../../src/report/text.js";
import { mipsRun, scratch } from "../support/command.js";
import { debugging } from "./support.js";

const TUTORIAL = "../../docs/debugger-tutorial.md";

/** A pipe has no full screen, so that is drawn here, from the game without the bug. */
function panesAfter(page: string) {
  const names = ["minesweeper.asm", ...fs.readdirSync("asm/minesweeper").map((name) => `minesweeper/${name}`)];
  const { last, layout } = debugging(
    Object.fromEntries(names.map((name) => [name, fs.readFileSync(path.join("asm", name))])),
    { input: ["1\n1\n"], seed: 2n, frontEnd: { hasKeyboardAndScreen: true }, keepsTranscript: true },
  );
  last(.../```gdb\n([^]*?)\n```/.exec(page)![1].split("\n"));
  return painted(layout.lines(80, 24), NO_COLOUR);
}

test("the tutorial shows what the debugger prints", async (context) => {
  const page = fs.readFileSync(new URL(TUTORIAL, import.meta.url), "utf8");
  const [, right, wrong] = /```diff\n-(.*)\n\+(.*)\n/.exec(page)!;
  const cwd = scratch(context, { "moves.txt": /printf '(.*)' > moves.txt/.exec(page)![1].replaceAll("\\n", "\n") });
  fs.cpSync("asm/minesweeper", path.join(cwd, "game"), { recursive: true });
  const file = path.join(cwd, "game/countAdjacentBombs.asm");
  expect(fs.readFileSync(file, "utf8")).toContain(right);
  fs.writeFileSync(
    file,
    fs.readFileSync(file, "utf8").replace(right, () => wrong),
  );

  const commands = page.match(/(?<=^\(mips\) ).*/gm)!;
  const { stdout, stderr } = await mipsRun(/^mips-run (debug .*)/m.exec(page)![1].split(" "), {
    cwd,
    stdin: commands.join("\n"),
  });
  const exchanges = stdout.replace(/ +$/gm, "").split(/^(?=\(mips\) )/m);
  const current = page.replace(/(?<=```text\n)\(mips\) [^]*?(?=```)/g, (block) =>
    exchanges.splice(0, block.match(/^\(mips\) /gm)!.length).join(""),
  );
  expect(stderr).toBe("");
  await expect(current.replace(/(?<=```screen\n)[^]*?(?=```)/, () => panesAfter(page))).toMatchFileSnapshot(TUTORIAL);
});
