import type { CustomEditor, ExtensionUIContext } from "@earendil-works/pi-coding-agent";
import { getKeybindings, matchesKey, type TUI, type TuiMainScreen } from "@earendil-works/pi-tui";
import type { Prompt } from "../claude-code/client/prompt.ts";
import { withGhost } from "./draw.ts";

/**
 * Adds ghost text to whichever editor has the prompt, be it pi's or another extension's.
 * Setting an editor of our own would displace that one, and lose its history.
 */
export class GhostText {
  readonly #ui: ExtensionUIContext;
  readonly #prompt: Prompt;
  readonly #fail: (error: unknown) => void;
  readonly #joined = new Map<CustomEditor, () => void>();
  #tui: TUI | undefined;
  #detached = false;
  /** Only what has been on screen can be accepted. */
  #drawn = "";

  constructor(ui: ExtensionUIContext, prompt: Prompt, fail: (error: unknown) => void) {
    this.#ui = ui;
    this.#prompt = prompt;
    this.#fail = fail;
    // A widget of no lines is asked to draw at every frame, which is how a new editor is noticed.
    const watch = (tui: TUI) => {
      this.#tui = tui;
      return {
        invalidate: () => undefined,
        render: () => {
          this.#safely(() => this.#join(tui));
          return [];
        },
      };
    };
    ui.setWidget("predict-lsp", watch, { placement: "belowEditor" });
  }

  redraw(): void {
    this.#tui?.requestRender();
  }

  detach(): void {
    this.#detached = true;
    for (const leave of this.#joined.values()) leave();
    this.redraw();
  }

  #safely<Result>(work: () => Result): Result | undefined {
    try {
      return this.#detached ? undefined : work();
    } catch (error) {
      this.#fail(error);
      return undefined;
    }
  }

  #join(tui: TUI): void {
    // Both of pi's screens have this method, though their interface leaves it out.
    const focused = (tui as TUI & Pick<TuiMainScreen, "getFocusedComponent">).getFocusedComponent();
    if (!focused || !("actionHandlers" in focused)) return; // pi's own test, since each extension has its own classes
    const editor = focused as CustomEditor;
    if (this.#joined.has(editor)) return;
    const before = { render: editor.render.bind(editor), handleInput: editor.handleInput.bind(editor) };
    const ours: typeof before = {
      render: (width) => {
        const lines = before.render(width);
        return this.#safely(() => this.#draw(editor, lines)) ?? lines;
      },
      handleInput: (data) => {
        if (!this.#safely(() => this.#take(editor, data))) before.handleInput(data);
        this.#safely(() => this.#look(editor));
      },
    };
    Object.assign(editor, ours);
    this.#joined.set(editor, () => editor.render === ours.render && Object.assign(editor, before));
    this.redraw();
  }

  #look(editor: CustomEditor): void {
    const lines = editor.getLines();
    const { line, col } = editor.getCursor();
    const atEnd = line === lines.length - 1 && col === lines[line]?.length;
    this.#prompt.edit(editor.getText(), atEnd && !editor.isShowingAutocomplete());
  }

  #draw(editor: CustomEditor, lines: string[]): string[] | undefined {
    this.#look(editor);
    const { text, ghost } = this.#prompt;
    const drawn = ghost ? withGhost(lines, ghost, editor.getPaddingX(), (s) => this.#ui.theme.fg("dim", s)) : undefined;
    this.#drawn = drawn ? text + ghost : "";
    if (drawn) this.#prompt.shown();
    return drawn;
  }

  /** Reports whether the key was ours alone. */
  #take(editor: CustomEditor, key: string): boolean {
    const prompt = this.#prompt;
    this.#look(editor);
    if (editor.isShowingAutocomplete()) return false;
    if (matchesKey(key, "alt+down")) {
      prompt.next();
      return true;
    }
    if (!prompt.ghost || prompt.text + prompt.ghost !== this.#drawn) return false;
    if (matchesKey(key, "escape")) prompt.dismiss(); // and it still interrupts, or leaves an insert mode
    const whole = matchesKey(key, "tab");
    if (!whole && !getKeybindings().matches(key, "tui.editor.cursorWordRight")) return false;
    editor.insertTextAtCursor(whole ? prompt.accept() : prompt.acceptWord());
    return true;
  }
}
