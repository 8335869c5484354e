// One CodeMirror view, which shows each file in turn, and keeps its undo history and its place.
import { setDiagnostics, type Diagnostic } from "@codemirror/lint";
import { EditorState, StateEffect, type Text } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { computed, effect, signal, untracked } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Problem } from "../../language/problems.js";
import { ProblemText, elementOf } from "../controls/prose.js";
import { isCompiledFrom } from "../formats/compiled.js";
import { fileAt, isSourcePath, textOf } from "../formats/files.js";
import { analysis } from "../state/analysis.js";
import { listed } from "../state/breakpoints.js";
import { preferences } from "../state/preferences.js";
import { formerPaths, project, record, shownFile } from "../state/project.js";
import { freshState, runProblems, speed } from "../state/run.js";
import { revealed, showsHeat } from "../state/view.js";
import { offsetOf, offsetsOf } from "./cursors.js";
import { setMarks, type Marks } from "./marks.js";
import { extensionsFor } from "./setup.js";

interface Buffer {
  text: string;
  state: EditorState;
  scroll?: StateEffect<unknown>;
}

const projectId = computed(() => record.value.id);
const path = computed(() => shownFile.value.path);
const showsMachineCode = computed(() => preferences.value.showsMachineCode);

const currentLine = computed(() => {
  const { place, assemblyPlace, activity } = freshState.value ?? {};
  const isBlurred = activity === "running" && speed.value === Infinity;
  return isBlurred ? undefined : [place, assemblyPlace].find((each) => each?.path === path.value)?.line;
});

/** Counts up to another step would mark the wrong lines as hot. */
const profile = computed(() => {
  const { models, step } = freshState.value ?? {};
  return showsHeat.value && models?.step === step ? models?.profile : undefined;
});

const heat = computed(() => {
  if (!profile.value) return undefined;
  const lines = [...profile.value.neverRun.map((line) => ({ ...line, count: 0 })), ...profile.value.byLine];
  const counts = new Map(lines.filter(({ file }) => file === path.value).map(({ line, count }) => [line, count]));
  return { counts, most: lines.reduce((most, { count }) => Math.max(most, count), 0) };
});

const marks = computed<Marks>(() => ({
  breakpoints: listed.value.filter(({ place }) => place?.path === path.value),
  current: currentLine.value,
  code: showsMachineCode.value ? analysis.value?.code.get(path.value) : undefined,
  heat: heat.value,
  notes: runProblems.value.filter(({ range }) => range?.path === path.value),
}));

function diagnosticOf(problem: Problem, doc: Text): Diagnostic {
  const { severity, message, range } = problem;
  const renderMessage = (): Node => elementOf("", <ProblemText problem={problem} />);
  return { ...offsetsOf(doc, range!), severity: severity === "note" ? "info" : severity, message, renderMessage };
}

function attach(parent: HTMLElement): () => void {
  const view = new EditorView({ parent });
  const buffers = new Map<string, Buffer>();
  const inView = signal<Buffer | undefined>(undefined);

  function bufferFor(key: string, text: string): Buffer {
    if (buffers.get(key)?.text === text) return buffers.get(key)!;
    const isSource = isSourcePath(path.peek()) || project.peek().entries.includes(path.peek());
    const kind = isCompiledFrom(project.peek(), path.peek()) ? "compiled" : isSource ? "source" : "data";
    const extensions = extensionsFor(path.peek(), kind, (edited) => (buffer.text = edited));
    const formerKey = `${projectId.peek()}/${formerPaths.get(path.peek())}`;
    const former = buffers.get(formerKey)?.text === text ? buffers.get(formerKey) : undefined;
    formerPaths.delete(path.peek());
    if (former) buffers.delete(formerKey);
    const buffer: Buffer = former
      ? { text, state: former.state.update({ effects: StateEffect.reconfigure.of(extensions) }).state }
      : { text, state: EditorState.create({ doc: text, extensions }) };
    return buffers.set(key, buffer).get(key)!;
  }

  const disposers = [
    effect(() => {
      const old = inView.peek();
      if (old) old.state = view.state;
      const buffer = bufferFor(`${projectId.value}/${path.value}`, textOf(shownFile.value) ?? "");
      if (buffer === old) return;
      if (old) old.scroll = view.scrollSnapshot();
      untracked(() => view.setState(buffer.state));
      view.dispatch({ effects: buffer.scroll ?? EditorView.scrollIntoView(buffer.state.selection.main.head) });
      inView.value = buffer;
    }),
    effect(() => {
      if (inView.value) view.dispatch({ effects: setMarks.of(marks.value) });
    }),
    effect(() => {
      const [buffer, found] = [inView.value, analysis.value];
      // Until the assembler has caught up, the old underlines move with the text.
      if (!found || textOf(fileAt(found.of.files, path.peek())) !== buffer?.text) return;
      const own = found.problems.filter(({ range }) => range?.path === path.peek());
      const diagnostics = own.map((problem) => diagnosticOf(problem, view.state.doc));
      view.dispatch(setDiagnostics(view.state, diagnostics));
    }),
    effect(() => {
      const place = revealed.value;
      // By then, the file that it names is in view.
      if (place) queueMicrotask(() => place.path === path.peek() && show(view, place.line, place.column));
    }),
  ];
  return () => {
    for (const dispose of disposers) dispose();
    view.destroy();
  };
}

function show(view: EditorView, number: number, column: number | undefined): void {
  const line = view.state.doc.line(Math.min(number, view.state.doc.lines));
  const { top, bottom } = view.lineBlockAt(line.from);
  const { scrollTop, clientHeight } = view.scrollDOM;
  const isNear = bottom > scrollTop - clientHeight / 4 && top < scrollTop + clientHeight * 1.25;
  const effects = EditorView.scrollIntoView(line.from, { y: isNear ? "nearest" : "center", yMargin: clientHeight / 4 });
  view.dispatch({
    effects,
    selection: column === undefined ? undefined : { anchor: offsetOf(view.state.doc, { line: number, column }) },
  });
  if (column !== undefined) view.focus();
}

export function Editor(): JSX.Element {
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => attach(host.current!), []);
  return (
    <div
      class={showsMachineCode.value ? "editor with-code" : "editor"}
      ref={host}
      hidden={!("text" in shownFile.value)}
    />
  );
}
