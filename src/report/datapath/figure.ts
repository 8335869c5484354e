// A drawing of a datapath as data: parts, wires and words, each with its place. `svg.ts` paints it.
export type FigurePoint = readonly [x: number, y: number];
export type Box = readonly [left: number, top: number, right: number, bottom: number];

export type PartShape = "box" | "oval" | "mux" | "alu" | "and" | "latch" | "card";
/** `used` and `forwarded` are drawn thick, and `control` and `trouble` dashed, so that no colour is needed. */
export type Tone = "plain" | "idle" | "used" | "forwarded" | "control" | "trouble";

export interface Part {
  readonly name: string;
  readonly explanation: string;
  readonly shape: PartShape;
  readonly box: Box;
  readonly tone: Tone;
}

/** It runs the whole way from what drives it, so wires that share a beginning are one net. */
export interface Wire {
  readonly points: readonly FigurePoint[];
  readonly tone: Tone;
  readonly isControl?: boolean;
  /** It lies inside a multiplexer, and has no arrow. */
  readonly isInside?: boolean;
}

export interface LabelStyle {
  readonly size?: number;
  readonly anchor?: "start" | "middle" | "end";
  readonly tone?: Tone;
  readonly isCode?: boolean;
  readonly isBold?: boolean;
  readonly isStruck?: boolean;
}

export interface Words extends LabelStyle {
  readonly text: string;
  readonly at: FigurePoint;
  readonly size: number;
}

export interface Figure {
  readonly title: string;
  readonly subtitle: string;
  readonly width: number;
  readonly height: number;
  readonly parts: readonly Part[];
  readonly wires: readonly Wire[];
  readonly words: readonly Words[];
  /** What happens, and what is not drawn. */
  readonly notes: readonly string[];
}

export type About = Pick<Part, "name" | "explanation">;

/** From `x y x y ...`, where each number after the first two is the far end of a stretch, level and upright in turn. */
export function route(x: number, y: number, ...ends: number[]): FigurePoint[] {
  const points: FigurePoint[] = [[x, y]];
  ends.forEach((end, i) => {
    const [lastX, lastY] = points.at(-1)!;
    if (end !== (i % 2 === 0 ? lastX : lastY)) points.push(i % 2 === 0 ? [end, lastY] : [lastX, end]);
  });
  return points;
}

const toneOf = (isUsed: unknown): Tone => (isUsed ? "used" : "idle");

const MUX_WIDTH = 28;

export class Sketch {
  readonly parts: Part[] = [];
  readonly wires: Wire[] = [];
  readonly words: Words[] = [];

  /** All that has been drawn. */
  figure(rest: Omit<Figure, "parts" | "wires" | "words">): Figure {
    return { ...rest, parts: this.parts, wires: this.wires, words: this.words };
  }

  part(about: About, shape: PartShape, box: Box, tone: Tone): void {
    this.parts.push({ ...about, shape, box, tone });
  }

  /** A part with a name in it: in its middle, or from that height down. */
  unit(about: About, shape: PartShape, box: Box, isUsed: unknown, lines: readonly string[], top?: number): void {
    const [left, upper, right, lower] = box;
    const first = top ?? (upper + lower) / 2 - 9 * (lines.length - 1);
    this.part(about, shape, box, toneOf(isUsed));
    lines.forEach((line, i) => this.name(line, [(left + right) / 2, first + 18 * i], isUsed));
  }

  /** `inputs` gives each one's number and height. The chosen one is joined to the output, which is half way down. */
  mux(
    about: About,
    left: number,
    inputs: Readonly<Record<string, number>>,
    chosen?: string,
    tone: Tone = "used",
  ): void {
    const heights = Object.values(inputs);
    const [top, bottom, right] = [Math.min(...heights), Math.max(...heights), left + MUX_WIDTH];
    const middle = (top + bottom) / 2;
    this.part(about, "mux", [left, top - 15, right, bottom + 15], chosen === undefined ? "idle" : tone);
    for (const [name, y] of Object.entries(inputs)) {
      if (name !== chosen) this.text(name, [left + 11, y], { size: 12, tone: "idle", isCode: true });
      // prettier-ignore
      else this.wires.push({ points: [[left, y], [left + 16, y], [right - 5, middle], [right, middle]], tone, isInside: true });
    }
  }

  wire(points: readonly FigurePoint[], isUsed: unknown, tone: Tone = "used"): void {
    this.wires.push({ points, tone: isUsed ? tone : "idle" });
  }

  controlWire(points: readonly FigurePoint[], isOn: unknown): void {
    this.wires.push({ points, tone: isOn ? "control" : "idle", isControl: true });
  }

  /** A control signal with its value, at the end of a short wire into a part. */
  signal(
    name: string,
    value: string | undefined,
    wire: readonly FigurePoint[],
    at: FigurePoint,
    anchor: LabelStyle["anchor"] = "middle",
  ): void {
    const isOn = value?.includes("1") === true;
    if (wire.length > 0) this.controlWire(wire, isOn);
    const text = value === undefined ? name : `${name}=${value}`;
    this.text(text, at, { size: 14, isCode: true, isBold: isOn, tone: value ? "control" : "idle", anchor });
  }

  /** What a wire carries, if it is in use. */
  value(text: string | false | undefined, at: FigurePoint, style: LabelStyle = {}): void {
    if (text) this.text(text, at, { isCode: true, isBold: true, tone: "used", ...style });
  }

  /** The name of a part, which is faint unless that is in use. */
  name(text: string, at: FigurePoint, isUsed: unknown, style: LabelStyle = {}): void {
    this.text(text, at, { isBold: true, tone: isUsed ? "plain" : "idle", ...style });
  }

  /** The name of a port or a wire. */
  caption(text: string, at: FigurePoint, anchor: LabelStyle["anchor"] = "start"): void {
    this.text(text, at, { size: 12, tone: "idle", anchor });
  }

  text(text: string, at: FigurePoint, style: LabelStyle = {}): void {
    this.words.push({ size: 15, ...style, text, at });
  }
}
