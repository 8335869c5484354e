/** Settings for a slow property test. It has all its rounds in CI, and a quarter of them in `npm test`. */
export function slowRounds(all: number) {
  const numRuns = process.env.ALL_ROUNDS === "1" ? all : Math.ceil(all / 4);
  return { seed: Number(process.env.SEED ?? 1), numRuns, endOnFailure: true };
}
