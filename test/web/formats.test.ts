// The fixtures are what released versions wrote. Never change one: add another for each new version.
import fs from "node:fs";
import zlib from "node:zlib";
import { unzipSync, zipSync } from "fflate";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { fingerprintOf } from "../../src/assembler/files/fingerprint.js";
import { unpack, zipOf } from "../../src/web/formats/archive.js";
import { unsavedFiles } from "../../src/web/formats/disk.js";
import { withNotedBitmap } from "../../src/web/formats/entry.js";
import { bytesOf, dataFile, unusedName } from "../../src/web/formats/files.js";
import { linkTo, projectIn } from "../../src/web/formats/link.js";
import { projectOf } from "../../src/web/formats/project.js";
import { Store } from "../../src/web/formats/store.js";

const fixture = (name: string) => fs.readFileSync(new URL(`fixtures/${name}`, import.meta.url), "utf8").trim();
const { version: _, ...SAVED } = JSON.parse(fixture("saved-1.json"));
const linkHolding = (text: string) => `#program=1.${zlib.deflateSync(text).toString("base64url")}`;

function storeWith(records: Record<string, string>) {
  const items = new Map(Object.entries(records).map(([id, text]) => [`mips-run:project:${id}`, text]));
  const store = new Store(() => ({
    length: items.size,
    key: (index) => [...items.keys()][index] ?? null,
    getItem: (key) => items.get(key) ?? null,
    setItem: (key, value) => void items.set(key, value),
    removeItem: (key) => void items.delete(key),
  }));
  return { store, items };
}

test("saved work of version 1 opens whole, and is whole when saved again", () => {
  const { store } = storeWith({ old: fixture("saved-1.json") });
  expect(store.list()).toMatchObject([{ id: "old", ...SAVED }]);
  expect(store.write({ ...store.read("old")!, id: "copy" })).toBe(true);
  expect(store.read("copy")).toMatchObject(SAVED);
});

test("saved work of version 2 opens whole, and still tells which files were edited", () => {
  const { version: _version, ...saved } = JSON.parse(fixture("saved-2.json"));
  const read = storeWith({ old: fixture("saved-2.json") }).store.read("old")!;
  expect(read).toMatchObject(saved);
  expect(unsavedFiles(read).map(({ path }) => path)).toEqual(["main.asm"]);
});

test("saved breakpoints open whole, and those of version 1 are numbered and switched on", () => {
  const { store } = storeWith({ old: fixture("saved-1.json"), full: fixture("saved-2-breakpoints.json") });
  expect(store.read("full")!.breakpoints).toEqual(JSON.parse(fixture("saved-2-breakpoints.json")).breakpoints);
  expect(store.read("old")!.breakpoints[0]).toMatchObject({ number: 1, kind: "breakpoint", isEnabled: true });
});

test("texts that differ a little have different fingerprints", () => {
  const texts = Array.from({ length: 1 << 14 }, (_text, i) => `li $t0, ${i.toString(2).padStart(14, "0")}`);
  expect(new Set(texts.map(fingerprintOf)).size).toBe(texts.length);
});

test("a zip gives back the files, with a note only for what they do not say", () => {
  const { files, name: _name, ...setup } = projectOf(SAVED.project);
  const unpacked = unpack("a.zip", zipOf(projectOf(SAVED.project)));
  expect(unpacked).toEqual({ files: files.map((file) => [file.path, bytesOf(file)]), setup });
  const plain = zipOf(projectOf({ name: "", files, entries: ["main.asm"] }));
  expect(Object.keys(unzipSync(plain))).toEqual(files.map(({ path }) => path));
  const noted = zipSync({ "a.asm": Buffer.from("nop"), ".mips-run.json": Buffer.from(fixture("zip-note-1.json")) });
  expect(unpack("a.zip", noted).setup).toMatchObject({ entries: ["a.asm"], settings: { delaySlots: true } });
});

test("a program's own hidden files come back from its zip, and litter does not", () => {
  const files = ["a.asm", ".scores", ".old/b.asm", ".mips-run.json"].map((path) => ({ path, text: path }));
  const contents = unzipSync(zipOf(projectOf({ name: "", files, entries: ["a.asm"] })));
  const unpacked = unpack("a.zip", zipSync({ ...contents, ".DS_Store": Buffer.from("x") }));
  expect(unpacked.files.map(([path, bytes]) => [path, Buffer.from(bytes).toString()])).toEqual([
    ...files.slice(0, 3).map(({ path }) => [path, path]),
    [".mips-run-2.json", ".mips-run.json"],
  ]);
});

test("a file from outside the program's folder takes no other's place in a zip", () => {
  const files = ["../a.asm", "a.asm", "../../a.asm"].map((path) => ({ path, text: path }));
  const unpacked = unpack("a.zip", zipOf(projectOf({ name: "", files, entries: ["a.asm"] })));
  const texts = Object.fromEntries(unpacked.files.map(([path, bytes]) => [path, Buffer.from(bytes).toString()]));
  expect(texts).toEqual({ "a.asm": "a.asm", "a-2.asm": "../a.asm", "a-3.asm": "../../a.asm" });
});

test("a zip that is too large, too full or empty is refused", () => {
  const many = Object.fromEntries(Array.from({ length: 501 }, (_file, i) => [`${i}.asm`, new Uint8Array()]));
  for (const contents of [many, { "a.asm": new Uint8Array(17 << 20) }])
    expect(() => unpack("a.zip", zipSync(contents, { level: 1 }))).toThrow("too much");
  expect(() => unpack("a.zip", zipSync({}))).toThrow("no files");
});

test("a link of version 1 opens whole, and one with only what is required gets the defaults", () => {
  expect(projectIn(fixture("link-1.txt"))).toMatchObject(SAVED.project);
  const bare = projectIn(linkHolding('{"name":"A","files":[{"path":"a.s","text":"nop"}],"entries":["a.s"]}'));
  expect(bare).toMatchObject({
    settings: { dialect: "default", seed: "" },
    bitmap: { width: 512, base: "0x10010000" },
  });
});

test.each([
  ["from a later version", JSON.stringify({ ...SAVED, version: 99 })],
  ["cut short", fixture("saved-1.json").slice(0, 200)],
  ["of another shape", '{"version":1,"project":7}'],
])("a record that is %s is neither written over nor removed", (_kind, text) => {
  const { store, items } = storeWith({ odd: text, good: fixture("saved-1.json") });
  expect(store.write({ ...store.read("good")!, id: "odd" })).toBe(false);
  store.remove("odd");
  expect(items.get("mips-run:project:odd")).toBe(text);
  expect([store.list().length, store.unreadable()]).toEqual([1, [text]]);
});

test("blocked storage is empty, and refuses to save", () => {
  const store = new Store(() => {
    throw new Error("blocked");
  });
  expect([store.list(), store.write({ ...SAVED, id: "a" })]).toEqual([[], false]);
});

test("any files come back from a link, which needs no escaping", () => {
  const files = fc.uniqueArray(fc.record({ path: fc.string({ minLength: 1 }), text: fc.string({ unit: "binary" }) }), {
    minLength: 1,
    selector: ({ path }) => path,
  });
  const property = fc.property(fc.string({ unit: "grapheme" }), files, (name, chosen) => {
    const project = projectOf({ name, files: chosen, entries: [] });
    const link = linkTo(project);
    expect(link).toMatch(/^#program=1\.[\w-]+$/);
    expect(projectIn(link)).toEqual(project);
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});

test("a constant of any name comes back from a link, from saved work and from a zip, and must be text", () => {
  const defines = Object.fromEntries(["SIZE", "constructor", "prototype", "__proto__"].map((name) => [name, "1"]));
  const project = { ...SAVED.project, settings: { defines } };
  const { store } = storeWith({ lab: JSON.stringify({ ...SAVED, version: 1, project }) });
  const zipped = unpack("a.zip", zipOf(projectOf(project))).setup!;
  for (const { settings } of [projectIn(linkTo(project)), store.read("lab")!.project, zipped])
    expect(Object.entries(settings.defines)).toEqual(Object.entries(defines));
  for (const wrong of [{ SIZE: 1 }, "SIZE", null])
    expect(() => projectIn(linkTo({ ...project, settings: { defines: wrong } }))).toThrow("damaged");
});

test("a link opens wherever its pieces end, but not with one letter changed", () => {
  const link = (packed: Buffer) => `#program=1.${packed.toString("base64url")}`;
  const uncompressed = (size: number) =>
    zlib.deflateSync('{"name":"A","files":[{"path":"a.s","text":"nop"}],"entries":[]}'.padEnd(size), { level: 0 });
  for (let size = 4080; size < 4100; size++) expect(projectIn(link(uncompressed(size))).name).toBe("A");
  const changed = uncompressed(0);
  changed.write("not", changed.indexOf("nop"));
  expect(() => projectIn(link(changed))).toThrow("damaged");
});

test("a link that is newer, cut short, of the wrong shape or enormous is refused", () => {
  expect(() => projectIn("#program=2.abc")).toThrow("newer version");
  const enormous = JSON.stringify({ ...SAVED.project, name: "x".repeat(33 << 20) });
  for (const link of [
    fixture("link-1.txt").slice(0, -4),
    "#program=",
    linkHolding('{"name":1}'),
    linkHolding(enormous),
  ])
    expect(() => projectIn(link)).toThrow("damaged");
});

test("a data file keeps every byte", () => {
  const bytes = fc.oneof(
    fc.uint8Array(),
    fc.string({ unit: "binary" }).map((text) => new TextEncoder().encode(`\ufeff${text}\r\n`)),
  );
  fc.assert(
    fc.property(bytes, (data) => {
      expect(bytesOf(dataFile("data.in", data))).toEqual(data);
    }),
    { seed: 1 },
  );
});

test("a new name keeps its ending", () => {
  expect(unusedName("a.asm", ["a.asm", "a-2.asm"])).toBe("a-3.asm");
});

test("bitmap settings are taken from the usual comment, unless one is missing or impossible", () => {
  const bitmapOf = (text: string) =>
    withNotedBitmap(projectOf({ name: "", files: [{ path: "a.s", text }], entries: ["a.s"] })).bitmap;
  const comment = `# Unit Width in Pixels: 8\n# - unit height = 4\n# Display width: 256\n# Display height: 128
    # Base address for display: 0x10008000 ($gp)`;
  expect(bitmapOf(comment)).toEqual({ unitWidth: 8, unitHeight: 4, width: 256, height: 128, base: "0x10008000" });
  for (const text of [comment.replace("256", "30000"), comment.replace("unit height", "")])
    expect(bitmapOf(text)).toEqual(bitmapOf(""));
});
