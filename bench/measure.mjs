// Times whole processes in turn, so that each ratio compares two runs made moments apart.
import { spawn, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { setTimeout } from "node:timers/promises";

/** Extra certificates would be most of Node's start-up, for both sides. */
const env = { ...process.env, NODE_EXTRA_CA_CERTS: "", NO_COLOR: "1" };
const sha256 = (data) => createHash("sha256").update(data).digest("hex");

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
export const geometricMean = (values) => values.reduce((all, value) => all * value) ** (1 / values.length);

export function isInstalled(program) {
  return spawnSync("sh", ["-c", 'command -v "$0"', program]).status === 0;
}

/** A run counts only if its status and output are right. `skip` removes a banner. */
export function timed([program, ...words], { stdin = "", stdout, stdoutSha256, status = 0 } = {}, skip = /^/) {
  const started = performance.now();
  const result = spawnSync(program, words, { input: stdin, env, maxBuffer: 1 << 28 });
  const seconds = (performance.now() - started) / 1000;
  const wanted = stdoutSha256 ?? (stdout === undefined ? undefined : sha256(stdout));
  const output = String(result.stdout).replace(skip, "");
  if (result.status !== status || (wanted && sha256(output) !== wanted)) {
    throw new Error(`wrong result from ${[program, ...words].join(" ")}:\n${String(result.stderr).slice(0, 500)}`);
  }
  return { seconds, output, stderr: String(result.stderr) };
}

/** The median of the first's time over the second's. */
export function ratio(first, second, rounds) {
  return median(Array.from({ length: rounds }, () => first().seconds / second().seconds));
}

/** The time and the peak memory of a Node command. */
export function withMemory([node, ...words], expected) {
  const report = 'data:text/javascript,process.on("exit",()=>console.error("peak",process.resourceUsage().maxRSS))';
  const { seconds, output, stderr } = timed([node, "--import", report, ...words], expected);
  // Each thread reports, and the last is the main one.
  return { seconds, output, megabytes: Number(stderr.match(/(?<=peak )\d+/g).at(-1)) / 1024 };
}

/** The milliseconds from Ctrl-C to the end of a process that would otherwise run for ever. */
export async function interruptLatency([program, ...words], afterMilliseconds) {
  const child = spawn(program, words, { env, stdio: "ignore" });
  await setTimeout(afterMilliseconds);
  const sent = performance.now();
  child.kill("SIGINT");
  const [status] = await once(child, "exit");
  if (status !== 130) throw new Error(`status ${status} after Ctrl-C`);
  return performance.now() - sent;
}

export function printTable(title, headings, rows) {
  const widths = headings.map((heading, i) =>
    Math.max(heading.length, ...rows.map((row) => String(row[i] ?? "").length)),
  );
  const line = (cells) => `| ${widths.map((width, i) => String(cells[i] ?? "").padEnd(width)).join(" | ")} |`;
  console.log(
    [`\n${title}\n`, line(headings), line(widths.map((width) => "-".repeat(width))), ...rows.map(line)].join("\n"),
  );
}
