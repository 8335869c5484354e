// Solves a 15-puzzle quickly, in not too many moves: best-first search that trusts its estimate more than its past.
import { GAP, SIDE, slide, SLIDES, type Board } from "../c-reference/puzzle15.js";

const GREED = 4;

/** A slide along a row changes no order, and one along a column passes three tiles, so this sum stays even or odd. */
export function isSolvable(board: Board): boolean {
  const tiles = board.filter((tile) => tile !== GAP);
  const inversions = tiles.flatMap((tile, i) => tiles.slice(i + 1).filter((later) => later < tile)).length;
  return (inversions + Math.floor(board.indexOf(GAP) / SIDE)) % 2 === 1;
}

function distance(board: Board): number {
  const steps = (tile: number, cell: number): number =>
    Math.abs(Math.floor((tile - 1) / SIDE) - Math.floor(cell / SIDE)) + Math.abs(((tile - 1) % SIDE) - (cell % SIDE));
  return board.reduce((sum, tile, cell) => sum + (tile === GAP ? 0 : steps(tile, cell)), 0);
}

/** The keys that solve it. It must be solvable. */
export function solve(start: Board): string {
  const byCost: { board: Board; keys: string }[][] = [[{ board: start, keys: "" }]];
  const seen = new Set([start.join()]);
  for (let cost = 0; ;) {
    const state = byCost[cost]?.pop();
    if (!state) cost++;
    else if (distance(state.board) === 0) return state.keys;
    for (const key of state ? Object.keys(SLIDES) : []) {
      const board = slide(state!.board, key);
      if (!board || seen.has(board.join())) continue;
      seen.add(board.join());
      const next = state!.keys.length + 1 + GREED * distance(board);
      (byCost[next] ??= []).push({ board, keys: state!.keys + key });
      cost = Math.min(cost, next);
    }
  }
}
