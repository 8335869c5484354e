// Paints a figure. Colours are attributes and arrowheads are paths, since programs for slides read little else.
import { markup, type Markup } from "../models/markup.js";
import { wrapped } from "../models/text-layout.js";
import type { Figure, Part, FigurePoint, Tone, Wire, Words } from "./figure.js";

export type Theme = "light" | "dark";
type Palette = Readonly<Record<Tone | "paper" | "line" | "wash" | "alarm" | "band", string>>;

// prettier-ignore
const PALETTES: Readonly<Record<Theme, Palette>> = {
  light: { paper: "#ffffff", plain: "#1b2130", idle: "#626b7e", line: "#a3abbb", used: "#1a4fc4", wash: "#e7eefd",
    forwarded: "#a3168a", control: "#a84d08", trouble: "#c62a38", alarm: "#fdecee", band: "#eef0f4" },
  dark: { paper: "#181c25", plain: "#eef1f7", idle: "#9ca6b9", line: "#596379", used: "#8fb7ff", wash: "#212f4f",
    forwarded: "#f59ae4", control: "#f3b072", trouble: "#ff8790", alarm: "#3a1f25", band: "#2a303d" },
};
const SANS = "Inter, Arial, Helvetica, sans-serif";
const MONO = "'JetBrains Mono', Menlo, Consolas, 'DejaVu Sans Mono', monospace";
/** Where wires share a stretch, the later of these shows. */
const LAYERS: readonly Tone[] = ["idle", "control", "used", "forwarded"];
const MARGIN = 14;
const HEADING = 64;
const NOTE_HEIGHT = 24;

/** For a page, which sets the title and the notes as text of its own. `chosen` names a part to be outlined. */
export function figureSvg(figure: Figure, theme: Theme, chosen?: string): Markup {
  const { width, height, title, parts } = figure;
  const colours = PALETTES[theme];
  const outline = parts
    .filter(({ name }) => name === chosen)
    .map(
      ({ box: [left, top, right, bottom] }) =>
        markup`<rect x="${left - 5}" y="${top - 5}" width="${right - left + 10}" height="${bottom - top + 10}" rx="8" fill="none" stroke="${colours.plain}" stroke-width="2.5" pointer-events="none"/>`,
    );
  return markup`<svg viewBox="0 -6 ${width} ${height + 12}" role="img" aria-label="${title}" font-family="${SANS}">${painted(figure, colours, false)}${outline}</svg>`;
}

/** A whole file, with one figure under another, each between its title and its notes. */
export function figuresFile(figures: readonly Figure[], theme: Theme = "light"): string {
  const colours = PALETTES[theme];
  const width = Math.max(...figures.map((figure) => figure.width)) + 2 * MARGIN;
  let top = MARGIN;
  const groups = figures.map((figure) => {
    const line = (text: string, y: number, more: Partial<Words>): Markup =>
      wordsOf({ text, at: [10, y], size: 16, anchor: "start", ...more }, colours);
    const notes = figure.notes.flatMap((note) => wrapped(note, Math.floor(figure.width / 9)));
    const group = markup`<g transform="translate(${MARGIN} ${top + HEADING})">${[
      line(figure.title, 10 - HEADING, { size: 24, isCode: true, isBold: true }),
      line(figure.subtitle, 38 - HEADING, { tone: "idle" }),
      painted(figure, colours, true),
      notes.map((note, i) => line(note, figure.height + NOTE_HEIGHT * (i + 1), {})),
    ]}</g>\n`;
    top += HEADING + figure.height + NOTE_HEIGHT * notes.length + 2 * MARGIN;
    return group;
  });
  return markup`<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${top}" viewBox="0 0 ${width} ${top}" style="max-width:100%;height:auto" font-family="${SANS}">
<title>${figures.map(({ title }) => title).join("; ")}</title>
<rect width="${width}" height="${top}" fill="${colours.paper}"/>
${groups}</svg>
`.source;
}

function painted({ parts, wires, words }: Figure, colours: Palette, hasTips: boolean): Markup {
  const inOrder = wires.toSorted((a, b) => LAYERS.indexOf(a.tone) - LAYERS.indexOf(b.tone));
  return markup`${parts.map((part) => partOf(part, colours, hasTips))}<g pointer-events="none" stroke-linejoin="round">${[
    inOrder.map((wire) => wireOf(wire, colours)),
    junctionsOf(inOrder).map(
      ({ at: [x, y], tone }) =>
        markup`<circle cx="${x}" cy="${y}" r="${tone === "idle" ? 3 : 4.5}" fill="${inkOf(tone, colours)}"/>\n`,
    ),
    words.map((each) => wordsOf(each, colours)),
  ]}</g>`;
}

const inkOf = (tone: Tone, colours: Palette): string => (tone === "idle" ? colours.line : colours[tone]);

function partOf(part: Part, colours: Palette, hasTip: boolean): Markup {
  const { name, explanation, shape, tone } = part;
  const fills: Partial<Palette> = { used: colours.wash, trouble: colours.alarm, plain: colours.band };
  const fill = fills[tone] ?? colours.paper;
  const isDashed = shape === "card" && tone === "trouble";
  const stroke = tone === "plain" ? colours.idle : inkOf(tone, colours);
  return markup`<path data-part="${name}" d="${outlineOf(part)}" fill="${fill}" stroke="${stroke}" stroke-width="${tone === "idle" || tone === "plain" ? 1.4 : 2.2}" stroke-linejoin="round"${isDashed && markup` stroke-dasharray="7 4"`}>${hasTip && markup`<title>${name}: ${explanation}</title>`}</path>\n`;
}

function outlineOf({ shape, box: [left, top, right, bottom] }: Part): string {
  const [width, height, middle] = [right - left, bottom - top, (top + bottom) / 2];
  if (shape === "alu") {
    const [slope, notch] = [Math.round(height / 4), Math.round(height / 11)];
    return `M${left} ${top}L${right} ${top + slope}V${bottom - slope}L${left} ${bottom}V${middle + notch}l${notch} ${-notch}l${-notch} ${-notch}Z`;
  }
  if (shape === "and")
    return `M${left} ${top}H${right - height / 2}a${height / 2} ${height / 2} 0 0 1 0 ${height}H${left}Z`;
  const r = shape === "oval" || shape === "mux" ? Math.min(width, height) / 2 : shape === "card" ? 8 : 3;
  const corner = (x: number, y: number): string => `a${r} ${r} 0 0 1 ${x * r} ${y * r}`;
  return `M${left + r} ${top}H${right - r}${corner(1, 1)}V${bottom - r}${corner(-1, 1)}H${left + r}${corner(-1, -1)}V${top + r}${corner(1, -1)}Z`;
}

function wireOf({ points, tone, isControl, isInside }: Wire, colours: Palette): Markup {
  const ink = inkOf(tone, colours);
  const width = tone === "idle" ? 1.3 : isControl ? 2.2 : tone === "forwarded" ? 4.6 : 3.2;
  const [[fromX, fromY], [x, y]] = [points.at(-2)!, points.at(-1)!];
  const [dx, dy] = [Math.sign(x - fromX), Math.sign(y - fromY)];
  const [length, half] = isInside || isControl ? [0, 0] : tone === "idle" ? [8, 3.5] : [10, width + 2.5];
  const [baseX, baseY] = [x - dx * length, y - dy * length];
  const line = [...points.slice(0, -1), [baseX, baseY]].map((point) => point.join(" ")).join("L");
  const head = markup`<path d="M${x} ${y}L${baseX + dy * half} ${baseY + dx * half}L${baseX - dy * half} ${baseY - dx * half}Z" fill="${ink}"/>`;
  return markup`<path d="M${line}" fill="none" stroke="${ink}" stroke-width="${width}"${isControl && markup` stroke-dasharray="5 3"`}/>${length > 0 && head}\n`;
}

/** Where a net forks: the corners that it leaves in three directions or more. Other crossings are not joined. */
function junctionsOf(wires: readonly Wire[]): { at: FigurePoint; tone: Tone }[] {
  const found = new Map<string, { at: FigurePoint; tone: Tone }>();
  for (const { points } of wires) {
    const net = wires.filter((other) => String(other.points[0]) === String(points[0]));
    for (const at of points.slice(1, -1)) {
      const passing = net.filter((wire) => directionsAt(at, wire).length > 0);
      if (new Set(passing.flatMap((wire) => directionsAt(at, wire))).size > 2)
        found.set(String(at), { at, tone: passing.at(-1)!.tone });
    }
  }
  return [...found.values()];
}

function directionsAt([x, y]: FigurePoint, { points }: Wire): string[] {
  return points.slice(1).flatMap((to, i) => {
    const from = points[i]!;
    const isOn = (from[0] - x) * (to[0] - x) <= 0 && (from[1] - y) * (to[1] - y) <= 0;
    const directions = [from, to].map((end) => `${Math.sign(end[0] - x)},${Math.sign(end[1] - y)}`);
    return isOn ? directions.filter((direction) => direction !== "0,0") : [];
  });
}

function wordsOf(words: Words, colours: Palette): Markup {
  const { text, at, size, anchor = "middle", tone = "plain", isCode, isBold, isStruck } = words;
  const face = [
    isCode && markup` font-family="${MONO}" style="font-variant-ligatures:none"`,
    isBold && markup` font-weight="700"`,
    isStruck && markup` text-decoration="line-through"`,
  ];
  return markup`<text x="${at[0]}" y="${at[1] + 0.35 * size}" font-size="${size}" text-anchor="${anchor}" fill="${colours[tone]}"${face}>${text}</text>\n`;
}
