// `mips-run lsp`: which of the protocol's messages leads to which answer.
import type { Readable, Writable } from "node:stream";
import * as lsp from "vscode-languageserver";
import type { SourceFiles } from "../../assembler/files/loader.js";
import { EditedProject, type ProjectSettings } from "../../language/project.js";
import type { Cursor } from "../../language/ranges.js";
import { PROGRAM_REQUEST } from "../protocol.js";
import { Answers } from "./answers.js";
import { Buffers, pathOf } from "./buffers.js";
import { Channel } from "./channel.js";

/** Enough for a burst of edits to be assembled once. */
const SETTLING_MS = 5;

const CAPABILITIES: lsp.ServerCapabilities = {
  positionEncoding: "utf-16",
  textDocumentSync: { openClose: true, change: lsp.TextDocumentSyncKind.Incremental, save: true },
  codeActionProvider: { codeActionKinds: [lsp.CodeActionKind.QuickFix] },
  completionProvider: { triggerCharacters: ["$", ".", "%"] },
  definitionProvider: true,
  documentFormattingProvider: true,
  documentHighlightProvider: true,
  documentRangeFormattingProvider: true,
  documentSymbolProvider: true,
  hoverProvider: true,
  inlayHintProvider: true,
  referencesProvider: true,
  renameProvider: { prepareProvider: true },
};

export interface ServerSetup {
  readonly disk: SourceFiles;
  readonly settings: ProjectSettings;
  readonly version: string;
}

/** Serves until the editor says `exit`, or goes. It gives the exit status. */
export function serve(input: Readable, output: Writable, setup: ServerSetup): Promise<number> {
  return new Server(input, output, setup).channel.ended;
}

function valid<T>(value: T | undefined, is: (value: unknown) => boolean, name: string): T {
  if (value !== undefined && is(value)) return value;
  throw new lsp.ResponseError(lsp.ErrorCodes.InvalidParams, `${name} is missing or malformed`);
}

const isString = (value: unknown): boolean => typeof value === "string";
const pathIn = (params?: { textDocument?: { uri: string } }): string =>
  pathOf(valid(params?.textDocument?.uri, isString, "textDocument.uri"));
const rangeIn = ({ range }: { range: lsp.Range }): lsp.Range => valid(range, lsp.Range.is, "range");
const optionsIn = ({ options }: lsp.DocumentFormattingParams): lsp.FormattingOptions =>
  valid(options, lsp.FormattingOptions.is, "options");

class Server {
  readonly channel: Channel;
  private readonly buffers: Buffers;
  private readonly project: EditedProject;
  private readonly answers: Answers;
  private client: lsp.ClientCapabilities | undefined;
  private timer: NodeJS.Timeout | undefined;
  /** By path: the URI that diagnostics were last sent for, and what was sent. */
  private published = new Map<string, { uri: string; sent: string }>();

  constructor(input: Readable, output: Writable, { disk, settings, version }: ServerSetup) {
    this.buffers = new Buffers(disk);
    this.project = new EditedProject(this.buffers, () => this.buffers.paths, settings);
    this.answers = new Answers(this.buffers, this.project);
    this.channel = new Channel(input, output, ({ capabilities }) => {
      this.client = capabilities;
      return { capabilities: CAPABILITIES, serverInfo: { name: "mips-run", version } };
    });
    this.followChanges();
    this.answerRequests();
    this.channel.connection.listen();
  }

  private followChanges(): void {
    const { buffers, channel } = this;
    const { connection } = channel;
    const changing =
      <Params>(change: (params: Params) => void) =>
      (params: Params): void => {
        if (!channel.isWorking) return;
        change(params);
        clearTimeout(this.timer);
        this.timer = setTimeout(() => this.publish(), SETTLING_MS);
      };
    connection.onDidOpenTextDocument(
      changing(({ textDocument: { uri, version, text } }) => buffers.open(uri, version, valid(text, isString, "text"))),
    );
    connection.onDidChangeTextDocument(
      changing(({ textDocument: { uri, version }, contentChanges }) => buffers.change(uri, version, contentChanges)),
    );
    connection.onDidCloseTextDocument(changing(({ textDocument }) => buffers.close(textDocument.uri)));
    // The project notices for itself what has changed on the disk.
    connection.onDidSaveTextDocument(changing(() => {}));
    connection.onDidChangeWatchedFiles(changing(() => {}));
    connection.onInitialized(() => {
      if (!this.client?.workspace?.didChangeWatchedFiles?.dynamicRegistration) return;
      const watchers = [{ globPattern: "**/*.{asm,ASM,s,S,inc}" }];
      connection.client.register(lsp.DidChangeWatchedFilesNotification.type, { watchers }).catch(() => {});
    });
  }

  private answerRequests(): void {
    const { answers, channel } = this;
    const { connection } = channel;
    const at = (params: lsp.TextDocumentPositionParams): Cursor =>
      this.buffers.cursorAt(pathIn(params), valid(params.position, lsp.Position.is, "position"));
    const answering = channel.answering.bind(channel);
    connection.onHover(answering((p) => answers.hover(at(p))));
    connection.onCompletion(answering((p) => answers.completions(at(p))));
    connection.onDefinition(answering((p) => answers.definitions(at(p))));
    connection.onReferences(answering((p) => answers.references(at(p), p.context?.includeDeclaration ?? true)));
    connection.onDocumentHighlight(answering((p) => answers.highlights(at(p))));
    connection.onPrepareRename(answering((p) => answers.renamable(at(p))));
    connection.onRenameRequest(answering((p) => answers.rename(at(p), valid(p.newName, isString, "newName"))));
    connection.onDocumentSymbol(answering((p) => answers.outline(pathIn(p))));
    connection.onCodeAction(answering((p) => answers.fixes(pathIn(p), rangeIn(p))));
    connection.languages.inlayHint.on(answering((p) => answers.services(pathIn(p), rangeIn(p))));
    connection.onRequest(
      PROGRAM_REQUEST,
      answering((p: lsp.DocumentSymbolParams) => answers.program(pathIn(p))),
    );
    connection.onDocumentFormatting(answering((p) => answers.format(pathIn(p), optionsIn(p))));
    connection.onDocumentRangeFormatting(answering((p) => answers.format(pathIn(p), optionsIn(p), rangeIn(p))));
  }

  private publish(): void {
    const { connection, isWorking } = this.channel;
    try {
      if (isWorking) this.sendDiagnostics();
    } catch (error) {
      // Thrown from a timer, it would end the server.
      connection.console.error(`This is a bug in mips-run, not in your program: ${String(error)}`);
    }
  }

  private sendDiagnostics(): void {
    const { connection } = this.channel;
    const [problems, earlier] = [this.project.problems(), this.published];
    this.published = new Map();
    for (const [path, { uri }] of earlier) {
      if (!problems.has(path) || uri !== this.buffers.uriOf(path))
        void connection.sendDiagnostics({ uri, diagnostics: [] });
    }
    for (const [path, found] of problems) {
      const params = {
        uri: this.buffers.uriOf(path),
        version: this.buffers.documentAt(path)?.version,
        diagnostics: found.map((problem) => this.answers.diagnosticOf(problem)),
      };
      const sent = JSON.stringify(params);
      if (sent !== earlier.get(path)?.sent) void connection.sendDiagnostics(params);
      this.published.set(path, { uri: params.uri, sent });
    }
  }
}
