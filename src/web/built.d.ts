// What scripts/build-web.mjs supplies.

declare module "built:worker" {
  const source: string;
  export default source;
}

declare module "built:examples" {
  /** The text of every file under asm/, by its path from there. */
  const files: Readonly<Record<string, string>>;
  export default files;
}
