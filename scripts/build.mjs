// Installs what is missing, and builds dist/. With --if-stale it does nothing when dist/ is newer than every source.
import { execFileSync, execSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { buildDetector } from "./build-detector.mjs";
import { buildInParts } from "./build-in-parts.mjs";
import { buildWeb } from "./build-web.mjs";
import { licences } from "./licences.mjs";
import { DEFERRED, rehearse } from "./start-up.mjs";

const root = path.resolve(path.dirname(process.argv[1]), "..");
process.chdir(root);

const GRAMMAR = "src/assembler/syntax/grammar";
const COMMAND = "dist/mips-run.cjs";
/** `isPlainRun` is false for the options that need these. */
const NOT_IN_PLAIN = ["fast-png", "fflate", "midi-file"];
/** The bundles that the launcher chooses between. */
const LAUNCHED = { command: "src/cli/main.ts", plain: "src/cli/plain.ts", servers: "src/cli/servers.ts" };
const manifest = JSON.parse(fs.readFileSync("package.json", "utf8"));

// Only standard error is used, because `npm pack --json` and `npm start > file` own standard output.
const stdio = ["ignore", 2, 2];
const node = (...words) => execFileSync(process.execPath, words, { stdio });
const modified = (file) => fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;

function install() {
  const names = Object.keys({ ...manifest.dependencies, ...manifest.devDependencies });
  if (names.every((name) => fs.existsSync(`node_modules/${name}/package.json`))) return;
  console.error("Installing dependencies...");
  // Under `npm install -g git+...`, npm hands its -g down to this install unless it is told otherwise.
  execSync("npm ci --global=false --prefix=. --include=dev --ignore-scripts --no-audit --no-fund --dry-run=false", {
    stdio,
  });
}

/** Under `npm install -g git+...`, npm leaves the package as a link to this temporary clone, and then unpacks through it. */
function removeLinkToClone() {
  const { npm_config_global: isGlobal, npm_config_global_prefix: prefix } = process.env;
  if (isGlobal !== "true" || !prefix || !path.basename(root).startsWith("git-clone")) return;
  const link = path.join(prefix, process.platform === "win32" ? "" : "lib", "node_modules", manifest.name);
  if (!fs.lstatSync(link, { throwIfNoEntry: false })?.isSymbolicLink()) return;
  if (fs.realpathSync(link) !== fs.realpathSync(root)) return;
  fs.unlinkSync(link);
  fs.mkdirSync(link);
}

function isStale() {
  const sources = ["src", "asm", "suites", "c-reference", "scripts"]
    .filter((folder) => fs.existsSync(folder))
    .flatMap((folder) => fs.readdirSync(folder, { recursive: true }).map((name) => path.join(folder, name)));
  const built = modified(`${GRAMMAR}.generated.ts`) && modified(COMMAND);
  return [...sources, "package.json"].some((file) => modified(file) >= built);
}

/** commander loads `child_process` for a feature that is not used here, and `process` is there without being loaded. */
const LIGHTER_COMMANDER = {
  name: "lighter-commander",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^node:(?:child_)?process$/ }, ({ path: name, importer }) =>
      /node_modules.commander/.test(importer) ? { path: name, namespace: "stand-in" } : undefined,
    );
    onLoad({ filter: /./, namespace: "stand-in" }, ({ path: name }) => ({
      contents: name === "node:process" ? "module.exports = process;" : "",
    }));
  },
};

/** For each file that imports one of Node's modules whole, esbuild would copy all its properties, at every start. */
const UNCOPIED_BUILT_INS = {
  name: "uncopied-built-ins",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^node:(?:fs|path|vm)$/ }, ({ path: name, kind }) =>
      kind === "import-statement" ? { path: name, namespace: "built-in" } : undefined,
    );
    onLoad({ filter: /./, namespace: "built-in" }, async ({ path: name }) => {
      const named = Object.keys((await import(name)).default).map(
        (key) => `export const ${key} = /* @__PURE__ */ (() => all.${key})();`,
      );
      return { contents: [`const all = require("${name}"); export default all;`, ...named].join("\n") };
    });
  },
};

const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

async function build() {
  fs.rmSync("dist", { recursive: true, force: true });
  node("node_modules/nearley/bin/nearleyc.js", `${GRAMMAR}.ne`, "--out", `${GRAMMAR}.generated.ts`);
  const types = ["--noEmit", "false", "--declaration", "--emitDeclarationOnly", "--outDir", "dist/types"];
  node("node_modules/typescript/bin/tsc", "-p", "src/tsconfig.json", "--noCheck", ...types);

  const esbuild = await import("esbuild");
  const bundles = [await buildDetector(esbuild)];
  const common = { bundle: true, target: "node20", logLevel: "warning", minifySyntax: true };
  await esbuild.build({
    ...common,
    entryPoints: ["src/index.ts"],
    outfile: "dist/index.js",
    format: "esm",
    packages: "external",
    external: ["#detector"],
  });
  await buildWeb(esbuild);
  // One CommonJS file loads several times faster than the same modules do separately.
  const command = { ...common, format: "cjs", platform: "node", external: ["./detector.cjs"], metafile: true };
  const buildForNode = async (options) => bundles.push(await esbuild.build({ ...command, ...options }));
  for (const [name, entry] of Object.entries(LAUNCHED)) {
    const outfile = `dist/${name}.cjs`;
    const options = {
      ...command,
      entryPoints: [entry],
      outfile,
      external: [...command.external, ...(name === "plain" ? NOT_IN_PLAIN : [])],
      plugins: [LIGHTER_COMMANDER, UNCOPIED_BUILT_INS],
      minify: true,
      // Left to itself, esbuild would not make the parts strict.
      banner: { js: '(function (require, load, module) { "use strict";' },
      footer: { js: "})" },
    };
    bundles.push(await (name === "plain" ? buildInParts(esbuild, options, DEFERRED) : esbuild.build(options)));
  }
  // The launcher reads them as Latin-1, which is several times as fast. esbuild leaves patterns unescaped.
  const parts = fs.readdirSync("dist/parts").map((name) => `dist/parts/${name}`);
  for (const file of [...Object.keys(LAUNCHED).map((name) => `dist/${name}.cjs`), ...parts])
    fs.writeFileSync(file, fs.readFileSync(file, "utf8").replace(/[\u0080-\uffff]/g, escaped));
  await buildForNode({
    entryPoints: ["src/cli/launcher.ts"],
    outfile: COMMAND,
    plugins: [UNCOPIED_BUILT_INS],
    banner: { js: "#!/usr/bin/env node" },
  });
  await buildForNode({ entryPoints: ["src/cli/grade/worker.ts"], outfile: "dist/grading-worker.cjs" });
  fs.writeFileSync("dist/licences.txt", licences(...bundles));
  fs.chmodSync(COMMAND, 0o755);
  // The command works without its bytecode, and the tests need it built to show what is wrong.
  for (const failure of rehearse(COMMAND)) console.error(`Warning: ${failure}`);
}

install();
removeLinkToClone();
if (!process.argv.includes("--if-stale") || isStale()) await build();
