// Writes HTML and SVG. Whatever is put into a template is text, unless it was itself made by one.
import { inert } from "../text.js";

export class Markup {
  constructor(readonly source: string) {}
}

type Part = string | number | Markup | false | undefined | readonly Part[];

function sourceOf(part: Part): string {
  if (part instanceof Markup) return part.source;
  if (typeof part === "number") return String(Math.round(100 * part) / 100);
  if (typeof part === "string") return inert(part).replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
  return part ? part.map(sourceOf).join("") : "";
}

export function markup(template: TemplateStringsArray, ...parts: Part[]): Markup {
  return new Markup(template.map((piece, i) => piece + sourceOf(parts[i])).join(""));
}

export function svg(width: number, height: number, description: string, content: Part): Markup {
  return markup`<svg class="diagram" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img" aria-label="${description}">${content}</svg>`;
}

/** Figures to be seen at a glance, each over its name. They need `PAGE_STYLE`. */
export function tiles(figures: Readonly<Record<string, string | undefined>>): Markup {
  const each = Object.entries(figures).map(([name, figure]) => figure && markup`<div><b>${figure}</b>${name}</div>`);
  return markup`<div class="tiles">${each}</div>`;
}

/** The width of a character in the diagrams' font. */
export const CHARACTER = 7.3;

/** For any page that shows the diagrams. They take their text's colour from the page, and suit a light or a dark one. */
export const DIAGRAM_STYLE = `
.diagram { font: 12px ui-monospace, Menlo, Consolas, monospace; fill: currentColor; display: block }
.diagram text { dominant-baseline: central; white-space: pre }
.diagram .middle, .diagram .box text { text-anchor: middle }
.diagram .end { text-anchor: end }
.diagram .box { pointer-events: none }
.diagram .faint, .diagram .flushed .box { opacity: .62 }
.diagram .band { opacity: .05 }
.diagram .IF rect, .diagram .tone0 { fill: #3b82f655 }
.diagram .ID rect, .diagram .tone1 { fill: #10b98155 }
.diagram .EX rect, .diagram .tone2 { fill: #f59e0b66 }
.diagram .MEM rect { fill: #a855f755 }
.diagram .WB rect { fill: #64748b55 }
.diagram .held rect { fill: none; stroke: #e5484d; stroke-dasharray: 3 2 }
.diagram .held text { text-transform: lowercase }
.diagram .held text, .diagram .lost { fill: #e5484d }
.diagram .forward { fill: #d6249f; stroke: #d6249f; stroke-width: 1.5; stroke-linejoin: round }
.diagram .edge { fill: none; stroke: currentColor; opacity: .4; stroke-width: 1.3 }
.diagram .solid { fill: #3b82f6 }
`;
