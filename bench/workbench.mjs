// The workbench in headless Chromium: frames a second, the speed of a run beside the command's, and the answer to Pause.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { chromium } from "playwright-core";
import { median, printTable, timed } from "./measure.mjs";

const ROOT = path.resolve(path.dirname(process.argv[1]), "..");
const COMMAND = path.join(ROOT, "dist/mips-run.cjs");
const [ROUNDS, SECONDS] = [5, 3];

/** Gives every pixel a new colour in every frame. */
const redrawing = (rest) => `
frame:  li    $t0, 0x10010000
        li    $t1, 0x10090000
        addiu $s0, $s0, 0x0301
pixel:  addu  $t2, $t0, $s0
        sw    $t2, 0($t0)
        addiu $t0, $t0, 4
        bne   $t0, $t1, pixel
        ${rest}
        j     frame`;

const COUNTING = `
        li    $t0, 600000000
loop:   xor   $t1, $t1, $t0
        sw    $t1, 0($gp)
        addiu $t0, $t0, -1
        bnez  $t0, loop`;

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "mips-run-"));
const executablePath = execFileSync("sh", ["-c", 'command -v "$0"', process.env.CHROMIUM ?? "chromium"])
  .toString()
  .trim();
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });

function fileOf(text) {
  fs.writeFileSync(path.join(folder, "program.asm"), text);
  return path.join(folder, "program.asm");
}

async function withPage(source, measure) {
  const server = spawn(process.execPath, [COMMAND, "web", source, "--port", "0", "--no-open"], { cwd: folder });
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
  try {
    await page.goto(String((await once(server.stdout, "data"))[0]).trim());
    await page.locator(".registers td").first().waitFor();
    const results = [];
    for (let round = 0; round < ROUNDS; round++) results.push(await measure(page, round));
    return results;
  } finally {
    await page.close();
    server.kill();
  }
}

/** Runs in the page. Counts the screen's refreshes, and those for which the canvas was painted anew. */
function countFrames(seconds) {
  const context = document.getElementById("bitmap").getContext("2d");
  const painted = new Set();
  let refreshes = 0;
  context.putImageData = (...values) => {
    painted.add(document.timeline.currentTime);
    CanvasRenderingContext2D.prototype.putImageData.apply(context, values);
  };
  return new Promise((resolve) => {
    const refresh = (now, start) => {
      const taken = (now - start) / 1000;
      refreshes++;
      if (taken < seconds) return requestAnimationFrame((next) => refresh(next, start));
      const frames = [...painted].filter((time) => time >= start - 1 && time < now - 1).length;
      resolve({ refreshes: refreshes / taken, frames: frames / taken });
    };
    requestAnimationFrame((start) => requestAnimationFrame((now) => refresh(now, start)));
  });
}

/** Runs in the page. The milliseconds from a click on Run or Pause until the status has that text. */
function clickUntil(text) {
  const [status, started] = [document.querySelector(".status"), performance.now()];
  return new Promise((resolve) => {
    const look = () => status.textContent.includes(text) && resolve(performance.now() - started);
    new MutationObserver(look).observe(status, { subtree: true, characterData: true, childList: true });
    document.querySelector(".run").click();
  });
}

async function framesOf(name, source) {
  const rounds = await withPage(source, async (page, round) => {
    if (round === 0) await page.getByRole("tab", { name: "Display" }).click();
    if (round === 0 && source !== "bounce.asm") await page.keyboard.press("F5");
    return page.evaluate(countFrames, SECONDS);
  });
  const [frames, refreshes] = ["frames", "refreshes"].map((key) => median(rounds.map((each) => each[key])));
  return [
    name,
    frames.toFixed(1),
    refreshes.toFixed(1),
    median(rounds.map((each) => each.frames / each.refreshes)).toFixed(2),
  ];
}

try {
  printTable(
    "Redrawing 512 by 256 pixels",
    ["Program", "New frames shown a second", "Refreshes a second", "Ratio"],
    [
      await framesOf("bounce.asm", "bounce.asm"),
      await framesOf("Every pixel changes; sleeps 16 ms", fileOf(redrawing("li $a0, 16\nli $v0, 32\nsyscall"))),
      await framesOf("Every pixel changes; never sleeps", fileOf(redrawing(""))),
    ],
  );

  const counting = fileOf(COUNTING);
  const ratios = await withPage(counting, async (page) => {
    await page.keyboard.press("Shift+F5");
    await page.getByText("Ready").waitFor();
    return (
      (await page.evaluate(clickUntil, "Ended")) /
      1000 /
      timed([process.execPath, COMMAND, "debug", counting, "-x", "run"]).seconds
    );
  });
  const pauses = await withPage(fileOf("loop: j loop"), async (page) => {
    await page.evaluate(clickUntil, "Running");
    await page.waitForTimeout(500);
    return page.evaluate(clickUntil, "Paused");
  });
  printTable(
    "Running",
    ["Measure", "Median"],
    [
      ["2.4 billion instructions: the page's time over `mips-run debug`'s", median(ratios).toFixed(2)],
      ["Milliseconds from Pause until an endless loop is shown paused", median(pauses).toFixed(0)],
    ],
  );
} finally {
  await browser.close();
  fs.rmSync(folder, { recursive: true });
}
