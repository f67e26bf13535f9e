import * as vscode from "vscode";
import { command, mention } from "./command.ts";
import { editorModelTerms, useEditorModel } from "./editorModel.ts";
import { plainLabel } from "./plainText.ts";
import { run, runLong } from "./program.ts";
import type { ReadOnlyText } from "./readOnlyText.ts";
import type { Server } from "./server.ts";
import { isPrivate, setUserValue, userValue } from "./settings.ts";

/** One line of `predict-lsp setup --json`. */
interface Offer {
  id: string;
  kind: string;
  title: string;
  detail: string;
  done?: boolean;
  args?: string[];
  manual?: string;
}

const offeredKey = "setupOffered";
const languageModel = "language-model";
const editorsOwn: Offer = {
  id: "editor",
  kind: languageModel,
  title: "Use one of VS Code's language models",
  detail: editorModelTerms,
};

/** Asks once, on the first start. A notification, so that it interrupts nothing. */
export async function offerSetup(context: vscode.ExtensionContext): Promise<void> {
  if (context.globalState.get(offeredKey) || isPrivate()) return;
  await context.globalState.update(offeredKey, true);
  const choice = await vscode.window.showInformationMessage(
    "Predict is on. It guesses better with your past chats, a typing model and a language model. Set-up asks about each.",
    "Set Up",
    "Not Now",
  );
  if (choice === "Set Up") await vscode.commands.executeCommand("predict-lsp.setup");
}

/** Makes the offers of `predict-lsp setup`. Every question comes before the work, which may take minutes. */
export function registerSetup(context: vscode.ExtensionContext, server: Server, views: ReadOnlyText): void {
  command(context, "setup", async () => {
    const offers = await openOffers(context);
    if (offers.length === 0) mention("Predict is set up already");
    const accepted: Offer[] = [];
    for (const alike of Map.groupBy(offers, ({ kind }) => kind).values()) {
      for (const offer of await narrow(alike)) {
        const answer = await ask(offer);
        if (answer === undefined) return;
        if (answer === "Yes" && offer === editorsOwn) await useEditorModel(server);
        else if (answer === "Yes") accepted.push(offer);
      }
    }
    if (accepted.length === 0) return;
    const report: string[] = [];
    for (const offer of accepted) report.push(`${offer.title}\n\n${(await carryOut(context, offer)).trim()}\n`);
    await server.restart();
    await views.show("Predict set-up", report.join("\n\n"));
  });
}

async function openOffers(context: vscode.ExtensionContext): Promise<Offer[]> {
  const { stdout, failure } = await run(context, ["setup", "--json"]);
  if (failure) throw new Error(failure);
  const offers = (JSON.parse(stdout) as { offers: Offer[] | null }).offers ?? [];
  if (!isPrivate() && (await vscode.lm.selectChatModels()).length > 0) {
    const after = offers.findIndex(({ kind }) => kind === "install");
    offers.splice(after < 0 ? offers.length : after, 0, editorsOwn);
  }
  const hasModel =
    offers.some(({ kind, done }) => kind === languageModel && done) ||
    ["model", "editor_model"].some((key) => userValue(key));
  return offers.filter(({ id, kind, done }) => !done && id !== "vscode" && !(hasModel && kind === languageModel));
}

/** Of several offers of a kind, the user picks those to hear about. Language models exclude each other. */
async function narrow(offers: Offer[]): Promise<Offer[]> {
  if (offers.length < 2) return offers;
  const one = offers[0]?.kind === languageModel;
  const picked = await vscode.window.showQuickPick(
    offers.map((offer) => ({ label: plainLabel(offer.title), offer })),
    {
      title: one ? "Predict: a language model" : "Predict: your other editors and agents",
      placeHolder: "You are told what it does before anything changes. Escape skips.",
      canPickMany: !one,
      ignoreFocusOut: true,
    },
  );
  return [picked ?? []].flat().map(({ offer }) => offer);
}

function ask({ title, detail }: Offer): Thenable<"Yes" | "No" | undefined> {
  return vscode.window.showInformationMessage(`${title}?`, { modal: true, detail }, "Yes", "No");
}

async function carryOut(context: vscode.ExtensionContext, { kind, title, args, manual }: Offer): Promise<string> {
  if (!args) return manual ?? "";
  const { stdout, failure } = await runLong(context, plainLabel(title), [...args, "--json"]);
  if (stdout.trim() === "") return failure ?? "";
  const { results } = JSON.parse(stdout) as { results: { message: string }[] };
  if (kind === languageModel && !failure) await setUserValue("editor_model", undefined);
  return results.map(({ message }) => message).join("\n");
}
