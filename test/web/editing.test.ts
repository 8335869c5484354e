import fs from "node:fs";
import path from "node:path";
import { strFromU8, unzipSync } from "fflate";
import { expect, test } from "vitest";
import { scratch } from "../support/command.js";
import {
  button,
  choose,
  clickLineNumber,
  editor,
  eventually,
  screen,
  shows,
  status,
  tab,
  visit,
  visitProgram,
} from "./browser.js";

const PRINTS_SEVEN = "main: li $a0, 7\n      li $v0, 1\n      syscall\n";

async function caretAt(page, end: "Home" | "End") {
  await editor(page).focus();
  await page.keyboard.press(`Control+${end}`);
}

test("an error is marked as it is typed, with its hint, and goes when it is mended", async (context) => {
  const page = await visitProgram(context, PRINTS_SEVEN);
  await caretAt(page, "End");
  await page.keyboard.type("bltz $a0, mian");
  await shows(page.locator(".cm-lintRange-error"), /^mian$/);
  await page.keyboard.press("F5");
  await shows(page.getByRole("list", { name: "Problems" }), /not defined\s+Did you mean main\?\s+lab.asm:4/);

  for (const key of ["Backspace", "Backspace", "Backspace", "a", "i", "n"]) await page.keyboard.press(key);
  await eventually(() => page.locator(".cm-lintRange-error").count()).toBe(0);
  await page.keyboard.press("F5");
  await shows(screen(page), /7\s+\[The program ended with status 0/);
});

test("it completes, explains, and goes to a label in another file", async (context) => {
  const files = [
    { path: "lab.asm", text: `${PRINTS_SEVEN}.include "lib/more.asm"\n` },
    { path: "lib/more.asm", text: "nop\nfinishing: nop\n" },
  ];
  const page = await visitProgram(context, "", { files });
  await page.locator(".tok-keyword", { hasText: "syscall" }).hover();
  await shows(page.locator(".help"), "syscall 1 (print_int)");
  await caretAt(page, "End");
  await page.keyboard.type("j fini");
  await page.getByRole("option", { name: "finishing" }).waitFor();
  // A list that has only just opened lets a key pass, so that it catches no typist out.
  await page.getByRole("option", { name: "finishing" }).click();
  await shows(editor(page), "j finishing");
  await page.keyboard.press("F4");
  await shows(page.locator(".help"), "lib/more.asm:2");
  await page.keyboard.press("F2");
  await shows(editor(page), "finishing: nop");

  await page.keyboard.press("Control+p");
  await page.getByRole("combobox", { name: "Label, file or line" }).fill("mai");
  await page.keyboard.press("Enter");
  await shows(editor(page), "main: li");
});

test("hover and completion follow $v0, and reach other files, while the source has errors", async (context) => {
  const files = [
    { path: "lab.asm", text: "li $v0, 4\naddi $v0, $zero, 10\nsyscall\n" },
    { path: "spare.asm", text: "elsewhere: nop\n" },
  ];
  const page = await visitProgram(context, "", { files });
  await caretAt(page, "End");
  await page.keyboard.type("ad $t0\nori $v0, $0, print_ch");
  await page.getByRole("option", { name: "print_char" }).click();
  await shows(editor(page), "ori $v0, $0, 11");
  await page.locator(".tok-keyword", { hasText: "syscall" }).hover();
  await shows(page.locator(".help"), "syscall 10 (exit)");

  await page.keyboard.press("Control+p");
  await page.getByRole("option", { name: "elsewhere" }).click();
  await shows(editor(page), "elsewhere: nop");
});

test("a breakpoint stays with its line through edits, and goes with it", async (context) => {
  const page = await visitProgram(context, PRINTS_SEVEN);
  await clickLineNumber(page, 2);
  await caretAt(page, "Home");
  await page.keyboard.insertText("# one\n# two\n");
  await page.keyboard.press("F5");
  await shows(status(page), /Breakpoint\s+lab.asm:4/);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Control+Shift+k");
  await shows(status(page), "Edited");
  expect(await page.locator(".breakpoint").count()).toBe(0);
});

test("an opened file's guessed string is told of, and only then is the detector fetched", async (context) => {
  const source = (text) => Buffer.from(`.data\n.asciiz "${text}"\n.text\nnop\n`, "latin1");
  const folder = scratch(context, { "new.asm": source("Yes"), "old.asm": source("\xce\xf8\xe8\xe1\xea\xe0") });
  const page = await visit(context);
  for (const [name, text, scripts] of [
    ["new.asm", "Yes", 0],
    ["old.asm", "Ошибка", 1],
  ] as const) {
    const chooser = page.waitForEvent("filechooser");
    await choose(page, "Programs", "Open files…");
    await (await chooser).setFiles(path.join(folder, name));
    await shows(editor(page), text);
    expect(await page.locator('script[src$="detector.js"]').count()).toBe(scripts);
  }
  await page.getByText(/old.asm is not UTF-8.*windows-1251.*--encoding/).waitFor();
});

test("files are opened in any usual encoding, dropped, and downloaded", async (context) => {
  const folder = scratch(context, { "old.asm": Buffer.from(`# año\r\nmain: jal shown\r\n`, "latin1") });
  const page = await visit(context);
  const chooser = page.waitForEvent("filechooser");
  await choose(page, "Programs", "Open files…");
  await (await chooser).setFiles(path.join(folder, "old.asm"));
  await shows(editor(page), "# año");
  await shows(tab(page, "Problems"), "1");

  const dataTransfer = await page.evaluateHandle(() => {
    const carried = new DataTransfer();
    carried.items.add(new File([".globl shown\nshown: nop\n"], "old.asm"));
    return carried;
  });
  await page.locator("main").dispatchEvent("dragenter", { dataTransfer });
  await page.getByText("Add to").dispatchEvent("drop", { dataTransfer });
  await tab(page, "old-2.asm").waitFor();
  await shows(tab(page, "Problems"), /^Problems$/);

  const download = page.waitForEvent("download");
  await choose(page, "Programs", "Download this program");
  const unzipped = Object.entries(unzipSync(fs.readFileSync(await (await download).path())));
  expect(unzipped.map(([name, bytes]) => [name, strFromU8(bytes)])).toEqual([
    ["old.asm", "# año\nmain: jal shown\n"],
    ["old-2.asm", ".globl shown\nshown: nop\n"],
  ]);
});

test("a file is made, renamed, chosen as the program, and deleted", async (context) => {
  const page = await visitProgram(context, "nop");
  await choose(page, "Files", "New file…");
  await page.getByLabel("File name").press("Enter");
  await tab(page, "new.asm").waitFor();
  await editor(page).fill(PRINTS_SEVEN);
  await choose(page, "Files", "Rename…");
  await page.getByLabel("File name").fill("lab.asm");
  expect(await page.getByLabel("File name").evaluate((input) => input.validationMessage)).toContain("already");
  await page.getByLabel("File name").fill("seven.asm");
  await button(page, "Rename").click();
  await button(page, "Make it the program").click();
  await page.keyboard.press("F5");
  await shows(screen(page), /^7/);
  await choose(page, "Files", "Delete…");
  await button(page, "Delete").click();
  await shows(editor(page), /^nop$/);
});

test("names, source and output stay text", async (context) => {
  const markup = "<img src=x onerror=alert(1)>";
  const text = `.data\ns: .asciiz "${markup}</script>"\n.text\nla $a0, s # </script>${markup}\nli $v0, 4\nsyscall\nlw $t0, 1($sp)`;
  const name = `${markup}.asm`;
  const page = await visit(context, [name], scratch(context, { [name]: text }));
  await shows(status(page), "Ready");
  await page.keyboard.press("F5");
  await shows(page.getByRole("list", { name: "Problems" }), name);
  await tab(page, "Console").click();
  await shows(screen(page), `${markup}</script>`);
  await tab(page, "Debugger").click();
  await page.getByLabel("Debugger command").fill("list");
  await page.keyboard.press("Enter");
  await shows(page.getByRole("log"), markup);
  await page.getByRole("button", { name: /^Files:/ }).click();
  await shows(page.getByRole("menu"), name);
  expect(await page.locator('img[src="x"]').count()).toBe(0);
});

test("every view fits the screen and names its controls, and Tab goes right round the page", async (context) => {
  const page = await visit(context);
  await shows(status(page), "Waiting for input");
  for (const view of await page.locator(".stage [role=tab]").all()) {
    await view.click();
    await page.locator("#stage :is(.minefield, dd, td, .frame, .datapath)").first().waitFor();
    const outline = await page.locator("body").ariaSnapshot();
    expect(outline.match(/- (?:button|textbox|combobox|slider|checkbox|tab|application)\b(?! ").*/g)).toBeNull();
    const { scrollWidth, scrollHeight } = await page.evaluate(() => ({
      scrollWidth: document.body.scrollWidth,
      scrollHeight: document.body.scrollHeight,
    }));
    expect([scrollWidth, scrollHeight]).toEqual([1366, 768]);
  }

  await button(page, "Pause").focus();
  const reached = new Set();
  for (let presses = 0; presses < 60 && !reached.has("Timeline"); presses++) {
    // The editor keeps Tab for itself, except after Escape.
    await page.keyboard.press("Escape");
    await page.keyboard.press("Tab");
    reached.add(await page.evaluate(() => document.activeElement.ariaLabel));
  }
  expect([...reached]).toEqual(
    expect.arrayContaining(["Source of minesweeper/main.asm", "The program's input", "Base of registers", "Timeline"]),
  );
});
