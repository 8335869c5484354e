// Drives the built workbench in Chromium. Everything here waits for a condition, and never for a time.
import { spawnSync } from "node:child_process";
import { chromium, type Browser, type BrowserContextOptions, type Locator, type Page } from "playwright-core";
import { afterAll, expect, type TestContext } from "vitest";
import { linkTo } from "../../src/web/formats/link.js";
import { projectOf } from "../../src/web/formats/project.js";
import { COMMAND, launch, needs } from "../support/command.js";

const CHROMIUM = process.env.CHROMIUM ?? "chromium";
const PATIENCE = 40_000;

let browser: Promise<Browser> | undefined;
afterAll(async () => (await browser)?.close(), PATIENCE);

/** Starts `mips-run web`, and gives its address. */
export async function serve(context: TestContext, words: string[] = [], cwd?: string) {
  const server = launch(process.execPath, [COMMAND, "web", "--port", "0", "--no-open", ...words], { cwd });
  context.onTestFinished(() => void server.child.kill());
  return new Promise<string>((resolve, reject) => {
    server.child.stdout.once("data", (line) => resolve(line.trim()));
    void server.ended.then(({ stderr }) => reject(new Error(stderr)));
  });
}

/** A page in a browser that has never seen the workbench. An error in it fails the test. */
export async function blankPage(context: TestContext, options: BrowserContextOptions = {}) {
  needs(context, CHROMIUM);
  const executablePath = spawnSync("sh", ["-c", 'command -v "$0"', CHROMIUM], { encoding: "utf8" }).stdout.trim();
  browser ??= chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  const visitor = await (await browser).newContext({ viewport: { width: 1366, height: 768 }, ...options });
  visitor.setDefaultTimeout(PATIENCE);
  const errors: string[] = [];
  visitor.on("weberror", (error) => errors.push(String(error.error())));
  visitor.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  context.onTestFinished(async () => {
    await visitor.close();
    expect(errors).toEqual([]);
  });
  return visitor.newPage();
}

export async function visit(context: TestContext, words: string[] = [], cwd?: string) {
  const page = await blankPage(context);
  await page.goto(await serve(context, words, cwd));
  return page;
}

/** Opens one file, by a link, and waits until it is loaded. */
export async function visitProgram(context: TestContext, text: string, more = {}) {
  const page = await blankPage(context);
  const project = projectOf({ name: "Lab", files: [{ path: "lab.asm", text }], entries: ["lab.asm"], ...more });
  await page.goto((await serve(context)) + (await linkTo(project)));
  await shows(status(page), "Ready");
  return page;
}

export const eventually = <T>(look: () => T | Promise<T>) => expect.poll(look, { timeout: PATIENCE, interval: 25 });

export const shows = (locator: Locator, text: string | RegExp) =>
  eventually(async () => (await locator.allInnerTexts()).join("\n").replaceAll("\u00a0", " ")).toMatch(text);

export const button = (page: Page, name: string | RegExp) => page.getByRole("button", { name, exact: true });
export const tab = (page: Page, name: string) => page.getByRole("tab", { name });
export const status = (page: Page) => page.locator(".status");
export const screen = (page: Page) => page.locator(".xterm-rows");
export const editor = (page: Page) => page.locator(".cm-content");
export const currentLine = (page: Page) => page.locator(".current-line");
export const register = (page: Page, name: string) => page.locator(`.registers [aria-label^="${name} ="]`);

export async function choose(page: Page, menu: "Programs" | "Files", item: string | RegExp) {
  await page.getByRole("button", { name: new RegExp(`^${menu}:`) }).click();
  await page.getByRole("menuitem", { name: item }).first().click();
}

export const clickLineNumber = (page: Page, line: number) =>
  page.locator(".cm-lineNumbers").getByText(String(line), { exact: true }).last().click();
