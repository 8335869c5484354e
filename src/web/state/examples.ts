// The bundled programs, as projects.
import FILES from "built:examples";
import { folderOf, isAssemblyFile, normalize } from "../../assembler/files/paths.js";
import { projectOf, type Project } from "../formats/project.js";

export interface Example {
  readonly entry: string;
  /** As saved work names it. */
  readonly origin: string;
  readonly summary: string;
  readonly project: Project;
}

interface Description {
  readonly name: string;
  readonly summary: string;
  /** A folder of data that belongs to it. */
  readonly data?: string;
  readonly bitmap?: Partial<Project["bitmap"]>;
}

const DESCRIPTIONS: Readonly<Record<string, Description>> = {
  "minesweeper.asm": { name: "Minesweeper", summary: "Arrays, calls and recursion" },
  "buscaminas.asm": { name: "BuscaMinas", summary: "Files, the heap and linked lists", data: "buscaminas/minas/" },
  "puzzle15.asm": { name: "15-puzzle", summary: "Keys, jump tables and time" },
  "bounce.asm": { name: "Bounce", summary: "The bitmap display and the keyboard", bitmap: { base: "screen" } },
  "kitchen-timer.asm": { name: "Kitchen timer", summary: "Digital Lab Sim and interrupts" },
};

const ORIGIN = "example:";

export const isExample = (origin = ""): boolean => origin.startsWith(ORIGIN);

function withIncludes(entry: string): Set<string> {
  const paths = new Set([entry]);
  for (const path of paths)
    for (const [, name] of FILES[path]!.matchAll(/^\s*\.include\s+"(.+?)"/gm))
      paths.add(normalize(folderOf(path) + name));
  return paths;
}

function exampleOf(entry: string): Example {
  const { name, summary, data, bitmap } = DESCRIPTIONS[entry] ?? { name: entry, summary: "" };
  const paths = [...withIncludes(entry), ...Object.keys(FILES).filter((path) => data && path.startsWith(data))];
  const files = paths.map((path) => ({ path, text: FILES[path]! }));
  return { entry, origin: ORIGIN + entry, summary, project: projectOf({ name, files, entries: [entry], bitmap }) };
}

const programs = Object.keys(FILES).filter((path) => folderOf(path) === "" && isAssemblyFile(path));

/** Minesweeper is the first. */
export const EXAMPLES: readonly Example[] = [...new Set([...Object.keys(DESCRIPTIONS), ...programs])]
  .filter((entry) => programs.includes(entry))
  .map(exampleOf);

export const NEW_PROGRAM = `# F5 runs this program, F7 takes one step, and F8 takes one back.

.data
greeting:       .asciiz "Hello, MIPS!\\n"

.text
main:
        la      $a0, greeting
        li      $v0, 4                  # print a string
        syscall

        li      $v0, 10                 # exit
        syscall
`;
