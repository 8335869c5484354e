// Builds one program as a first file, which has what every run needs, and parts that are loaded when they are used.
// Code that never runs still takes time to read, and esbuild splits only ES modules, which are slower to load. So esbuild
// splits the program into chunks, those that it starts with are joined again, and each of the others becomes a part.
import path from "node:path";

const CHUNKS = "chunks";
const DEFERRED = "deferred";
const SHARING = "sharing.js";

/**
 * `options` are for the first file. Whatever it reaches only by `import()` goes into parts. So do the `deferred` modules,
 * which are imported as usual and load when an export is first read. Gives esbuild's result for the whole program.
 * One file gets a copy of what another exports, so no module may export a variable that changes.
 */
export async function buildInParts(esbuild, { outfile, plugins, banner, footer, ...options }, deferred) {
  const splitting = { format: "esm", splitting: true, outdir: CHUNKS, write: false, minify: false };
  const entryPoints = [...options.entryPoints, ...deferred].map((file) => ({ in: file, out: entryName(file) }));
  const split = await esbuild.build({
    ...options,
    ...splitting,
    entryPoints,
    plugins: [...plugins, deferring(deferred)],
  });
  const chunks = new Map(Object.entries(split.metafile.outputs).map(([file, about]) => [path.basename(file), about]));
  const textOf = (name) => split.outputFiles.find((file) => path.basename(file.path) === name).text;

  const entry = `${entryName(options.entryPoints[0])}.js`;
  const first = new Set([entry]);
  for (const name of first)
    for (const { kind, external, path: file } of chunks.get(name).imports)
      if (kind === "import-statement" && !external) first.add(path.basename(file));

  // Parts import from the first file through `load.shared`. It has a function for each chunk in that file, which gives
  // the chunk's exports. It is set before the entry runs, since the entry may need a part at once.
  const shared = [...first].filter((name) => name !== entry);
  const eachExport = (name, write) => chunks.get(name).exports.map(write).join("\n");
  const sharing = `
    ${shared.map((name, i) => `import * as chunk${i} from "./${name}";`).join("\n")}
    load.shared = [
      ${shared.map((name, i) => `() => ({ ${eachExport(name, (each) => `${each}: chunk${i}.${each},`)} })`).join(",")}
    ];`;
  const start = `import "./${SHARING}"; import "./${entry}";`;
  const importOf = (name) => `
    const all = ${first.has(name) ? `load.shared[${shared.indexOf(name)}]()` : `load("${partName(name)}")`};
    ${eachExport(name, (each) => `export const ${each} = /* @__PURE__ */ (() => all.${each})();`)}`;

  const join = (contents, own, file) => {
    const sourceOf = (name, kind) => {
      if (name === SHARING) return sharing;
      if (kind === "dynamic-import") return `module.exports = load("${partName(name)}");`;
      return own.has(name) ? textOf(name) : importOf(name);
    };
    const whole = { entryPoints: [], stdin: { contents }, outfile: file, banner, footer };
    return esbuild.build({ ...options, ...whole, plugins: [fromMemory(sourceOf)] });
  };
  const joinPart = (name) => {
    const exports = `module.exports = { ${eachExport(name, (each) => `${each}: part.${each},`)} };`;
    const file = path.join(path.dirname(outfile), `${partName(name)}.cjs`);
    return join(`import * as part from "./${name}"; ${exports}`, new Set([name]), file);
  };
  await Promise.all([
    join(start, first, outfile),
    ...[...chunks.keys()].filter((name) => !first.has(name)).map(joinPart),
  ]);
  return split;
}

const entryName = (file) => file.replace(/^src\/|\.ts$/g, "").replaceAll("/", "-");
const partName = (chunk) => `parts/${path.basename(chunk, ".js")}`;

/** Puts a stand-in between each of these modules and those that import it. */
function deferring(files) {
  const names = files.map((file) => path.basename(file, ".ts")).join("|");
  return {
    name: DEFERRED,
    setup({ onResolve, onLoad }) {
      onResolve({ filter: new RegExp(`^\\..*/(?:${names})\\.js$`) }, ({ path: name, resolveDir, kind }) => {
        const file = path.relative(".", path.join(resolveDir, name.replace(/js$/, "ts"))).replaceAll(path.sep, "/");
        return kind === "import-statement" && files.includes(file) ? { path: file, namespace: DEFERRED } : undefined;
      });
      onLoad({ filter: /./, namespace: DEFERRED }, ({ path: file }) => ({ contents: standInFor(file) }));
    },
  };
}

/**
 * esbuild gives each importer of a CommonJS module an object with the prototype of its exports, and reads a name from
 * that at each use. So a proxy as the prototype sees the first use. It leaves the value on the importer's object,
 * because a proxy is too slow for a name that is read at every syscall.
 */
const standInFor = (file) => `
  module.exports = Object.create(new Proxy({}, {
    get(_, name, importer) {
      const value = load("${partName(entryName(file))}")[name];
      Object.defineProperty(importer, name, { value });
      return value;
    },
  }));`;

/** Whatever is not a chunk was left external when they were made. */
function fromMemory(sourceOf) {
  return {
    name: CHUNKS,
    setup({ onResolve, onLoad }) {
      onResolve({ filter: /./ }, ({ path: name, kind }) =>
        /^\.\/.*\.js$/.test(name)
          ? { path: name.slice(2), namespace: CHUNKS, suffix: `?${kind}` }
          : { path: name, external: true },
      );
      onLoad({ filter: /./, namespace: CHUNKS }, ({ path: name, suffix }) => ({
        contents: sourceOf(name, suffix.slice(1)),
      }));
    },
  };
}
