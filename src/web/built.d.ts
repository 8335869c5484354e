// What scripts/build-web.mjs supplies.

declare module "built:worker" {
  const source: string;
  export default source;
}

declare module "built:examples" {
  /** The text of the programs and the mine files under asm/, by their paths from there. */
  const files: Readonly<Record<string, string>>;
  export default files;
}
