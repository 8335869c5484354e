// The tutorial's transcripts, run through the real command on a copy of the game with the tutorial's bug in it.
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { mipsRun, scratch } from "../support/command.js";

const TUTORIAL = "../../docs/debugger-tutorial.md";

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
  await expect(current).toMatchFileSnapshot(TUTORIAL);
});
