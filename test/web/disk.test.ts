// From an edit in the page to the file on disk.
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { COMMAND, launch, scratch } from "../support/command.js";
import {
  button,
  choose,
  clickLineNumber,
  editor,
  eventually,
  open,
  screen,
  shows,
  status,
  tab,
  visit,
} from "./browser.js";
import { addAtTop, another, downloaded, stored } from "./work.js";

const marks = (page) => page.getByRole("tab").getByRole("img", { name: "not saved" });
const isMarked = (page, count: number) => eventually(() => marks(page).count()).toBe(count);
const save = (page) => page.keyboard.press("Control+S");

test("edits are marked, come back, are downloaded, and are saved in the file's own form", async (context) => {
  const folder = scratch(context, {
    "lab.asm": Buffer.from('# año\r\n.include "macros.asm"\r\nnop\r\n', "latin1"),
    "macros.asm": ".eqv ONE 1\n",
    "in.txt": "1",
  });
  const read = (name: string, encoding: BufferEncoding = "utf8") => fs.readFileSync(path.join(folder, name), encoding);
  const first = await visit(context, ["lab.asm", "in.txt"], folder);
  await isMarked(first, 0);
  await addAtTop(first, "# é\n");
  await choose(first, "Files", "macros.asm");
  await addAtTop(first, "# mine\n");
  await isMarked(first, 2);
  await tab(first, "lab.asm").click();
  const asked = first.waitForEvent("dialog");
  await first.close({ runBeforeUnload: true });
  await (await asked).accept();

  const page = await another(first);
  await isMarked(page, 2);
  expect(await page.title()).toBe("● lab.asm · mips-run");
  expect(String((await downloaded(page, "Files", "Download")).bytes)).toMatch(/^# é\n# año/);
  await button(page, "Save").click();
  await isMarked(page, 0);
  expect(read("lab.asm", "latin1")).toBe('# é\r\n# año\r\n.include "macros.asm"\r\nnop\r\n');
  expect(read("macros.asm")).toBe("# mine\n.eqv ONE 1\n");

  await addAtTop(page, "# λ\n");
  await save(page);
  await shows(page.getByRole("dialog"), /as UTF-8\?[^]*windows-1252/);
  await button(page, "Cancel").click();
  expect(read("lab.asm", "latin1")).toMatch(/^# é/);
  await save(page);
  await button(page, "Save as UTF-8").click();
  await isMarked(page, 0);
  expect(read("lab.asm")).toMatch(/^# λ\r\n# é\r\n# año\r\n/);

  await choose(page, "Files", "in.txt");
  await addAtTop(page, "2");
  await shows(page.locator(".strip"), "only in this browser");
  await save(page);
  await shows(page.getByRole("alert"), "in.txt was not saved");
  expect(read("in.txt")).toBe("1");
  const { secret } = JSON.parse((await page.locator("#served").textContent())!);
  expect(JSON.stringify(await stored(page)) + page.url()).not.toContain(secret);
});

test("a file that has changed or gone is not written without asking, with two tabs too", async (context) => {
  const file = path.join(scratch(context, { "lab.asm": "nop" }), "lab.asm");
  const read = () => fs.readFileSync(file, "utf8");
  const page = await visit(context, [file]);
  const second = await another(page);
  await addAtTop(second, "# second\n");
  await isMarked(page, 1);
  await save(second);
  await isMarked(page, 0);
  await addAtTop(page, "# first\n");
  await save(page);
  await eventually(read).toBe("# first\n# second\nnop");

  await addAtTop(page, "# mine\n");
  fs.writeFileSync(file, "# elsewhere");
  await save(page);
  await shows(page.getByRole("dialog"), "has changed on disk");
  await page.keyboard.press("Escape");
  await shows(second.locator(".strip"), "also been changed on disk");
  await save(second);
  await button(second, "Take the disk’s version").click();
  await shows(editor(page), /^# elsewhere$/);
  expect(read()).toBe("# elsewhere");
  await choose(second, "Programs", "lab.asm (my version)");
  await shows(editor(second), /^# mine/);
  await second.close();

  fs.writeFileSync(file, "# again");
  await save(page);
  // With no edit here, the page may still have the only copy of what was saved.
  await button(page, "Cancel").click();
  page.once("dialog", (leaving) => leaving.accept());
  await page.reload();
  await shows(page.locator(".strip"), "also been changed on disk");
  await shows(editor(page), /^# elsewhere$/);
  await save(page);
  await button(page, "Take the disk’s version").click();
  await shows(editor(page), /^# again$/);

  await addAtTop(page, "# kept\n");
  fs.renameSync(file, `${file}.moved`);
  await page.reload();
  await shows(page.locator(".strip"), "lab.asm was moved or deleted");
  await save(page);
  await button(page, "Make it again").click();
  await isMarked(page, 0);
  expect(read()).toBe("# kept\n# again");
});

test("edits outlive a restart with another command, and a change meanwhile is still noticed", async (context) => {
  const folder = scratch(context, { "lab/a.asm": "nop", "in.txt": "" });
  const file = path.join(folder, "lab/a.asm");
  const start = async (port: string, ...words: string[]) => {
    const server = launch(process.execPath, [COMMAND, "web", "--no-open", "--port", port, ...words], { cwd: folder });
    context.onTestFinished(() => void server.child.kill());
    const address = await new Promise<string>((resolve) => server.child.stdout.once("data", resolve));
    return { ...server, address: address.trim() };
  };
  const server = await start("0", "lab/a.asm");
  const first = await open(context, server.address);
  // The browser logs refused requests as errors, which only the first tab may not have.
  const page = await another(first);
  await first.close();
  await addAtTop(page, "# mine\n");
  server.child.kill();
  await server.ended;
  await save(page);
  await shows(page.getByRole("alert"), "a.asm was not saved: mips-run web does not answer");

  fs.writeFileSync(file, "# elsewhere");
  const second = await start(new URL(server.address).port, "lab", "in.txt");
  await save(page);
  await button(page, "Reload").click();
  await shows(page.locator(".strip"), "also been changed on disk");
  await shows(editor(page), /^# mine/);
  await save(page);
  await button(page, "Overwrite it").waitFor();
  expect(fs.readFileSync(file, "utf8")).toBe("# elsewhere");
  await button(page, "Overwrite it").click();
  await isMarked(page, 0);
  expect(fs.readFileSync(file, "utf8")).toBe("# mine\nnop");

  second.child.kill();
  await second.ended;
  await start(new URL(server.address).port);
  await page.reload();
  await shows(page.locator(".strip"), "the browser’s copy");
});

test("a folder opens on main, with its display and its data, and a file without .asm is explained", async (context) => {
  const main = `# Unit width in pixels: 8\n# Unit height in pixels: 8\n# Display width: 256\n# Display height: 256
    .data\nname: .asciiz "words.txt"\nline: .space 9\n.text\n.globl main
    main: la $a0, name\nli $a1, 0\nli $v0, 13\nsyscall\nmove $a0, $v0\nla $a1, line\nli $a2, 8\nli $v0, 14\nsyscall
    move $a0, $a1\nli $v0, 4\nsyscall\nli $v0, 10\nsyscall`;
  const folder = scratch(context, { "lab/a.asm": "nop # not main:", "lab/z.asm": main, "lab/words.txt": "found" });
  const page = await visit(context, ["lab"], folder);
  await shows(status(page), "Ready");
  await shows(page.locator("[role=tab][aria-selected=true]"), /z\.asm[^]*Display/);
  await page.keyboard.press("F5");
  await shows(screen(page), /^found/);

  await choose(page, "Files", "New file");
  await page.getByLabel("File name").fill("helper");
  await page.keyboard.press("Enter");
  await shows(page.locator(".strip"), /only in this browser[^]*not assembled/);
  await button(page, "Rename to helper.asm").click();
  await tab(page, "helper.asm").waitFor();
  await choose(page, "Files", "New file");
  await page.getByLabel("File name").fill("other/spare.asm");
  await page.keyboard.press("Enter");
  await shows(page.locator(".strip"), "not part of the program");
  await button(page, "Make it the program").click();
  await button(page, "Make it the program").waitFor({ state: "detached" });
});

test("a change on disk is offered on coming back, is read from the menu, and takes breakpoints along", async (context) => {
  const folder = scratch(context, { "lab.asm": 'li $t0, 1\nli $t1, 2\n.include "more.asm"', "more.asm": "nop" });
  const file = path.join(folder, "lab.asm");
  const addOnDisk = (line: string) => fs.writeFileSync(file, `${line}\n${fs.readFileSync(file, "utf8")}`);
  const page = await visit(context, ["lab.asm"], folder);
  await shows(status(page), "Ready");
  await clickLineNumber(page, 2);
  addOnDisk("# one");
  await page.evaluate(() => dispatchEvent(new Event("focus")));
  await shows(page.locator(".strip"), "lab.asm has changed on disk");
  await button(page, "Read again").click();
  await shows(editor(page), /^# one/);
  expect(await page.locator(".strip").count()).toBe(0);

  await choose(page, "Files", "more.asm");
  await addAtTop(page, "# mine\n");
  await choose(page, "Programs", "New program");
  await shows(editor(page), "Hello, MIPS!");
  addOnDisk("# two");
  await choose(page, "Programs", "lab.asm");
  await shows(editor(page), /^# mine/);
  await tab(page, "lab.asm").click();
  await shows(editor(page), /^# two/);
  await page.keyboard.press("F5");
  await shows(status(page), /Breakpoint\s+lab.asm:4/);

  await tab(page, "more.asm").click();
  await choose(page, "Files", "Delete");
  await shows(page.getByRole("dialog"), "more.asm stays on the disk");
  await button(page, "Remove").click();
  await eventually(() => tab(page, "more.asm").count()).toBe(0);
  expect(fs.readFileSync(path.join(folder, "more.asm"), "utf8")).toBe("nop");
});

test("edits to a file that was renamed in the page are there in a new tab, beside the disk's", async (context) => {
  const first = await visit(context, ["lab.asm"], scratch(context, { "lab.asm": "nop" }));
  await addAtTop(first, "# mine\n");
  await choose(first, "Files", "Rename");
  await first.getByLabel("File name").fill("final.asm");
  await first.keyboard.press("Enter");
  await eventually(async () => JSON.stringify(await stored(first))).toContain("final.asm");
  const page = await another(first);
  expect(await editor(page).innerText()).toMatch(/^# mine/);
  await shows(page.locator("body"), "lab.asm is back, because it is still on the disk");
  await choose(page, "Files", "lab.asm");
  await shows(editor(page), /^nop$/);
});

test("a file that is gone from the page and from the disk is not said to be on the disk", async (context) => {
  const folder = scratch(context, { "lab.asm": "nop", "more.asm": "nop" });
  const first = await visit(context, ["lab.asm", "more.asm"], folder);
  await choose(first, "Files", "more.asm");
  await choose(first, "Files", "Delete");
  await button(first, "Remove").click();
  await eventually(async () => Object.values(await stored(first)).join()).not.toContain('"more.asm","text"');
  fs.rmSync(path.join(folder, "more.asm"));
  const page = await another(first);
  await shows(page.locator("body"), "was moved or deleted");
  expect(await page.locator("body").innerText()).not.toContain("is back");
});
