// Drives the built workbench in Chromium. Everything here waits for a condition, and never for a time.
import { spawnSync } from "node:child_process";
import { chromium, type Locator, type Page } from "playwright-core";
import { expect, type TestContext } from "vitest";
import { linkTo } from "../../src/web/formats/link.js";
import { projectOf } from "../../src/web/formats/project.js";
import { COMMAND, launch, needs } from "../support/command.js";
import { sharedInFile } from "../support/file-end.js";

const CHROMIUM = process.env.CHROMIUM ?? "chromium";
const PATIENCE = 40_000;

const sharedProfile = sharedInFile(startBrowser, (profile) => profile.browser()?.close());

export const pathOf = (program: string) =>
  spawnSync("sh", ["-c", 'command -v "$0"', program], { encoding: "utf8" }).stdout.trim();

async function startBrowser() {
  const started = await chromium.launch({
    executablePath: pathOf(CHROMIUM),
    args: ["--disable-gpu", "--disable-quic"],
  });
  const profile = await started.newContext({ viewport: { width: 1366, height: 768 } });
  profile.setDefaultTimeout(PATIENCE);
  // A window costs as much as a test does, so this tab keeps one open.
  await profile.newPage();
  return profile;
}

/** Starts `mips-run web`, and gives its address. */
export async function serve(context: TestContext, words: string[] = [], cwd?: string) {
  const server = launch(process.execPath, [COMMAND, "web", "--port", "0", "--no-open", ...words], { cwd });
  context.onTestFinished(() => void server.child.kill());
  return new Promise<string>((resolve, reject) => {
    server.child.stdout.once("data", (line) => resolve(line.trim()));
    void server.ended.then(({ stderr }) => reject(new Error(stderr)));
  });
}

/** Opens an address in a new tab, with nothing saved from before. An error in the page fails the test. */
export async function open(context: TestContext, address: string, prepare?: (page: Page) => Promise<unknown>) {
  needs(context, CHROMIUM);
  const profile = await sharedProfile();
  const page = await profile.newPage();
  const errors: string[] = [];
  page.on("pageerror", (error) => errors.push(String(error)));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  context.onTestFinished(async () => {
    for (const each of profile.pages().slice(1)) await each.close();
    expect(errors).toEqual([]);
  });
  // Each server has a port of its own, but a port can come round again.
  const storage = { origin: new URL(address).origin, storageTypes: "local_storage" };
  if (address.startsWith("http")) await (await profile.newCDPSession(page)).send("Storage.clearDataForOrigin", storage);
  await prepare?.(page);
  await page.goto(address);
  await status(page).waitFor();
  return page;
}

export const visit = async (context: TestContext, words: string[] = [], cwd?: string) =>
  open(context, await serve(context, words, cwd));

/** Opens one file, by a link, and waits until it is loaded. */
export async function visitProgram(context: TestContext, text: string, more = {}) {
  const project = projectOf({ name: "Lab", files: [{ path: "lab.asm", text }], entries: ["lab.asm"], ...more });
  const page = await open(context, (await serve(context)) + linkTo(project));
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

export async function choose(page: Page, menu: "Programs" | "Files" | "Pace", item: string | RegExp) {
  await page.getByRole("button", { name: new RegExp(`^${menu}:`) }).click();
  await page.getByRole("menuitem", { name: item }).first().click();
}

export const clickLineNumber = (page: Page, line: number) =>
  page.locator(".cm-lineNumbers").getByText(String(line), { exact: true }).last().click();
