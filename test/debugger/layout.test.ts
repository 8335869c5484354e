import { expect, test } from "vitest";
import { NO_COLOUR, painted, widthOf } from "../../src/report/text.js";
import { debugging, FACTORIAL } from "./support.js";

function withPanes(source: string) {
  const debug = debugging(source, { frontEnd: { hasKeyboardAndScreen: true }, keepsTranscript: true });
  return {
    ...debug,
    picture: (columns = 80, rows = 24, wanted = 0) => painted(debug.layout.lines(columns, rows, wanted), NO_COLOUR),
  };
}

test("the panes follow the run, backwards too", async () => {
  const { last, picture } = withPanes(FACTORIAL);
  last("layout", "break 17 if $s0 == 3", "run");
  const stopped = picture();
  await expect(stopped + picture(40, 30)).toMatchFileSnapshot("transcripts/layout.txt");
  expect(stopped).toMatch(/│112\n/);
  last("rn 7");
  expect(picture()).toMatch(/│11\n/);
});

test("they fit any size, and let no control code through", () => {
  const { last, picture } = withPanes(
    `main: li $v0, 11 # 漢字漢字漢字漢字漢字漢字漢字漢字漢字漢字漢字漢字 \x1b[2J\nli $a0, 27\nsyscall\nli $sp, 3`,
  );
  last("layout split", "layout memory *$sp");
  for (const motion of ["step", "continue"]) {
    last(motion);
    for (const columns of [1, 19, 20, 41, 71, 72, 200])
      for (const rows of [2, 11, 12, 13, 24, 60]) {
        const lines = picture(columns, rows).split("\n").slice(0, -1);
        expect(lines.length).toBeLessThan(rows);
        expect(Math.max(...lines.map(widthOf))).toBeLessThanOrEqual(columns);
        expect(lines.join("")).not.toContain("\x1b");
      }
  }
});

test("they give way to a long answer, but always keep the output", () => {
  const { last, picture } = withPanes(FACTORIAL);
  last("layout split");
  for (const columns of [20, 71, 72])
    for (let rows = 12; rows < 30; rows++) {
      expect(picture(columns, rows)).toContain("Output");
      expect(picture(columns, rows, 99)).toMatch(/^(?=[^]*Output)(?:.*\n){8}$/);
    }
});

test("wide characters in the output wrap, and none is lost", () => {
  const { last, picture } = withPanes(`.data\ns: .asciiz "${"漢".repeat(30)}"\n.text\nla $a0, s\nli $v0, 4\nsyscall`);
  last("layout", "run");
  expect(
    picture()
      .split("\n")
      .flatMap((line) => line.split("│")[1]?.match(/漢/g) ?? []),
  ).toHaveLength(30);
});
