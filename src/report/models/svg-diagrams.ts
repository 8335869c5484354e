// The smaller pictures: the fields of a word, misses by set, and the call graph.
import type { RoutineResult } from "../../models/calls.js";
import type { BitField } from "../../models/bit-fields.js";
import { share } from "../../models/settings.js";
import { grouped, plural } from "../../program/diagnostic.js";
import { percent, type CallGraph } from "./blocks.js";
import { CHARACTER, markup, svg, type Markup } from "./markup.js";
import { fitted } from "./text-layout.js";

const BIT = 18;

export function bitsSvg(fields: readonly BitField[]): Markup {
  let right = 0;
  const parts = fields.map(({ name, high, low, bits, value, meaning }, i) => {
    const width = Math.max(bits.length * BIT, (meaning.length + 2) * CHARACTER);
    const [x, middle] = [right, right + width / 2];
    right += width + 4;
    const digits = Array.from(
      bits,
      (digit, at) => markup`<text class="middle" x="${x + ((at + 0.5) * width) / bits.length}" y="32">${digit}</text>`,
    );
    return markup`<text class="faint" x="${x + 2}" y="8">${high}</text><text class="end faint" x="${x + width - 2}" y="8">${low}</text>
<rect class="tone${i % 3}" x="${x}" y="18" width="${width}" height="28" rx="4"/>${digits}
<text class="middle" x="${middle}" y="60">${name} = ${value}</text><text class="middle faint" x="${middle}" y="77">${meaning}</text>`;
  });
  return svg(right, 88, fields.map(({ name, bits }) => `${name} ${bits}`).join(", "), parts);
}

export function setsSvg(sets: number, misses: readonly number[]): Markup {
  const [left, height, step] = [64, 90, Math.min(40, 768 / misses.length)];
  const [most, group, right] = [Math.max(...misses), sets / misses.length, left + step * misses.length];
  const bars = misses.map((count, i) => {
    const tall = height * share(count, most);
    const name = group > 1 ? `sets ${i * group} to ${(i + 1) * group - 1}` : `set ${i}`;
    return markup`<rect class="solid" x="${left + i * step}" y="${8 + height - tall}" width="${0.8 * step}" height="${tall}"><title>${name}: ${plural(count, "miss", "misses")}</title></rect>`;
  });
  const axes = markup`<path class="edge" d="M${left - 4} 8V${8 + height}H${right}"/>
<text class="end faint" x="${left - 10}" y="10">${grouped(most)}</text><text class="end faint" x="${left - 10}" y="${8 + height}">0</text>
<text class="faint" x="${left}" y="${height + 20}">set 0</text><text class="end faint" x="${right}" y="${height + 20}">${sets - 1}</text>`;
  return svg(right + 4, height + 30, "The misses in each set", [bars, axes]);
}

const MOST_ROUTINES = 40;
const [NODE_WIDTH, NODE_HEIGHT, ACROSS, DOWN] = [176, 42, 270, 76];

/** Each routine stands to the right of all its callers, except those that it calls in turn. */
function columnsOf({ routines, callGraph }: CallGraph): RoutineResult[][] {
  const shown = new Map(
    routines
      .toSorted((a, b) => b.total - a.total)
      .slice(0, MOST_ROUTINES)
      .map((each) => [each.address, each]),
  );
  const calleesOf = (caller: number): number[] =>
    callGraph
      .filter((edge) => edge.callerAddress === caller && shown.has(edge.calleeAddress))
      .map((edge) => edge.calleeAddress);
  const [seen, order] = [new Set<number>(), [] as number[]];
  const visit = (address: number): void => {
    seen.add(address);
    for (const callee of calleesOf(address).toReversed()) if (!seen.has(callee)) visit(callee);
    order.unshift(address);
  };
  visit(routines[0]!.address);

  const depths = new Map<number, number>();
  const columns: RoutineResult[][] = [];
  order.forEach((address, i) => {
    const depth = depths.get(address) ?? 0;
    (columns[depth] ??= []).push(shown.get(address)!);
    for (const callee of calleesOf(address))
      if (order.indexOf(callee) > i) depths.set(callee, Math.max(depth + 1, depths.get(callee) ?? 0));
  });
  return columns;
}

export function callGraphSvg(graph: CallGraph): Markup {
  const columns = columnsOf(graph);
  const tallest = Math.max(...columns.map(({ length }) => length));
  // Every other column is set a little lower, so that an edge which passes over one misses its boxes.
  const nodes = new Map(
    columns.flatMap((column, across) =>
      column.map((routine, down) => {
        const y = 26 + DOWN * (down + Math.floor((tallest - column.length) / 2) + (across % 2) / 2);
        return [routine.address, { routine, x: across * ACROSS, y }] as const;
      }),
    ),
  );
  const edges = graph.callGraph.map(({ callerAddress, calleeAddress, calls }) => {
    const [from, to] = [nodes.get(callerAddress), nodes.get(calleeAddress)];
    if (!from || !to) return undefined;
    const count = `${grouped(calls)}×`;
    if (to.x <= from.x) {
      const [start, end, top] = [from.x + NODE_WIDTH - 30, to.x + NODE_WIDTH - 60, Math.min(from.y, to.y) - 24];
      return markup`<path class="edge" d="M${start} ${from.y}C${start} ${top} ${end} ${top} ${end} ${to.y - 5}"/><path class="faint" d="M${end} ${to.y}l-4 -7h8z"/><text x="${start + 4}" y="${from.y - 12}">${count}</text>`;
    }
    const [x1, y1, x2, y2] = [from.x + NODE_WIDTH, from.y + NODE_HEIGHT / 2, to.x, to.y + NODE_HEIGHT / 2];
    const bend = (x1 + x2) / 2 - 16;
    // A count stands by its arrowhead, on the side away from the curve, unless the edge is long enough to carry it.
    const isLong = to.x - from.x > ACROSS;
    const [labelX, labelY] = isLong ? [bend, (y1 + y2) / 2 + 12] : [x2 - 4, y2 + (y2 > y1 ? 13 : -13)];
    return markup`<path class="edge" d="M${x1} ${y1}C${bend} ${y1} ${bend} ${y2} ${x2 - 6} ${y2}"/><path class="faint" d="M${x2} ${y2}l-7 -4v8z"/><text class="end" x="${labelX}" y="${labelY}">${count}</text>`;
  });
  const all = graph.routines[0]!.total;
  const boxes = Array.from(
    nodes.values(),
    ({ routine: { name, self, total }, x, y }) =>
      markup`<g><title>${name}: ${grouped(self)} instructions of its own, ${grouped(total)} with its callees</title>
<rect class="tone0" x="${x}" y="${y}" width="${NODE_WIDTH}" height="${NODE_HEIGHT}" rx="5"/><rect class="solid" x="${x}" y="${y + NODE_HEIGHT - 4}" width="${NODE_WIDTH * share(self, all)}" height="4"/>
<text x="${x + 8}" y="${y + 13}">${fitted(name, 22).trimEnd()}</text><text class="faint" x="${x + 8}" y="${y + 28}">own ${percent(share(self, all))} all ${percent(share(total, all))}</text></g>`,
  );
  const height = Math.max(...Array.from(nodes.values(), ({ y }) => y)) + NODE_HEIGHT + 4;
  return svg(columns.length * ACROSS - (ACROSS - NODE_WIDTH) + 40, height, "Which routine calls which, and how often", [
    edges,
    boxes,
  ]);
}
