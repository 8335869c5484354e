// A folder that can be read without reaching anything else on the disk, even through a link.
import path from "node:path";
import { attempt, kindOf, listFolder, readSource, realPathOf, type ReadOptions } from "./disk.js";

/** Whether it is that file or folder, or lies in it. Both are real paths. */
const isWithin = (real: string, root: string): boolean => real === root || real.startsWith(path.join(root, path.sep));

export function liesWithin(name: string, root: string): boolean {
  const [real, realRoot] = [realPathOf(name), realPathOf(root)];
  return real !== undefined && realRoot !== undefined && isWithin(real, realRoot);
}

/** A folder, or one file, outside which nothing can be read or listed. */
export class Confined {
  private readonly root: string | undefined;
  private readonly secrets: readonly string[];

  /** `secrets` are files and folders that cannot be reached either, if they lie within the root. */
  constructor(root: string | undefined, secrets: readonly (string | undefined)[]) {
    const real = (this.root = root === undefined ? undefined : realPathOf(root));
    this.secrets = secrets
      .filter((each) => each !== undefined)
      .flatMap((each) => realPathOf(each) ?? [])
      .filter((each) => real && isWithin(each, real));
  }

  read(name: string, reading?: ReadOptions): Uint8Array | undefined {
    // Not a device or a pipe, which could keep the reader waiting.
    return this.hasFile(name) ? attempt(() => readSource(this.resolve(name)!, reading)) : undefined;
  }

  hasFile(name: string): boolean {
    const real = this.resolve(name);
    return real !== undefined && kindOf(real) === "file";
  }

  list(folder: string): string[] {
    const real = this.resolve(folder || ".");
    return real === undefined ? [] : listFolder(real);
  }

  private resolve(name: string): string | undefined {
    const real = realPathOf(name);
    if (real === undefined || this.root === undefined || !isWithin(real, this.root)) return undefined;
    return this.secrets.some((secret) => isWithin(real, secret)) ? undefined : real;
  }
}
