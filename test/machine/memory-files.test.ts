import { expect, test } from "vitest";
import { ExecutableFiles } from "../../src/runner/executable/files.js";
import { MemoryFiles } from "../../src/runner/memory-files.js";
import { filesFor } from "../../src/web/worker/sources.js";
import { projectOf } from "../../src/web/formats/project.js";

const pageFiles = () =>
  filesFor(projectOf({ name: "", files: [{ path: "lab/in.txt", text: "ab" }], entries: ["lab/main.s"] }));

test("the page finds a file beside the first source, and appends to a copy of it", () => {
  const files = pageFiles();
  files.open("./in.txt", "append")!.write(Buffer.from("c"));
  expect(files.listWritten()).toEqual([{ path: "lab/in.txt", size: 3 }]);
  expect(Buffer.from(files.open("lab/in.txt", "read")!.read(9)!).toString()).toBe("abc");
  expect([files.open("other.txt", "read"), files.open("", "write")]).toEqual([undefined, undefined]);
});

test("writing a file afresh gives its room back in the page, but not in a run that nobody attends", () => {
  const bytes = new Uint8Array(10 << 20);
  const twice = (files, second) => ["a", second].map((name) => files.open(name, "write").write(bytes));
  expect(twice(pageFiles(), "a")).toEqual([bytes.length, bytes.length]);
  expect(twice(pageFiles(), "b")).toEqual([bytes.length, undefined]);
  expect(twice(new MemoryFiles(() => undefined), "a")).toEqual([bytes.length, undefined]);
});

test("an executable and a MARS program have the same files, and neither changes what it was given", () => {
  const given = Buffer.from("abcd");
  const files = new MemoryFiles((path) => (path === "f" ? given : undefined));
  const disk = new ExecutableFiles(files);
  const before = files.open("f", "update").read(9);
  disk.write(disk.open("./f", {}), Buffer.from("xyz"), 2);
  disk.rename("f", "g");
  expect([before, given, files.contentOf("g")].map((bytes) => Buffer.from(bytes).toString())).toEqual([
    "abcd",
    "abcd",
    "abxyz",
  ]);
  disk.reset();
  expect([files.listWritten(), disk.status("g")]).toEqual([[], "ENOENT"]);
});
