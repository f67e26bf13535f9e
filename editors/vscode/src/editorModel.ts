import * as vscode from "vscode";
import { command, mention } from "./command.ts";
import { plainLabel } from "./plainText.ts";
import type { CompleteParams } from "./protocol.ts";
import type { Server } from "./server.ts";
import { setUserValue, userValue } from "./settings.ts";

export const editorModelTerms =
  "After each reply it is sent the last messages, open to-dos, the names of modified files and a few of your prompts, " +
  "with secrets removed. That is one request of a few KB, which counts against your plan.";

const justification = "Predict asks the model for your likely next prompt.";
/** The server trims what it uses; this only stops a model that ignores its cap from running on. */
const charsPerToken = 16;

/** VS Code would show its consent dialog again for every request, so a refusal stands until the user opts in again. */
let refused = false;

/** Answers predict/complete with one of the models that VS Code has. */
export async function completeWithEditorModel(
  params: CompleteParams,
  token: vscode.CancellationToken,
): Promise<{ text: string }> {
  if (refused) throw new Error("VS Code was not allowed to lend its model; run Predict: Use a VS Code Language Model");
  const model = await findModel(params.model);
  // The stable API has no system role.
  const messages = params.messages.map(({ role, content }) =>
    role === "assistant"
      ? vscode.LanguageModelChatMessage.Assistant(content)
      : vscode.LanguageModelChatMessage.User(content),
  );
  const request = new vscode.CancellationTokenSource();
  const cancellation = token.onCancellationRequested(() => request.cancel());
  try {
    const response = await model.sendRequest(
      messages,
      { justification, modelOptions: { max_tokens: params.maxTokens } },
      request.token,
    );
    let text = "";
    for await (const part of response.text) {
      text += part;
      if (text.length > params.maxTokens * charsPerToken) break;
    }
    return { text };
  } catch (error) {
    refused ||= error instanceof vscode.LanguageModelError && error.code === "NoPermissions";
    throw error;
  } finally {
    request.cancel();
    request.dispose();
    cancellation.dispose();
  }
}

async function findModel(name: string): Promise<vscode.LanguageModelChat> {
  const models = await vscode.lm.selectChatModels();
  const model =
    models.find((model) => name !== "auto" && [fullName(model), model.id, model.family].includes(name)) ??
    (name === "auto"
      ? (models.find(({ family }) => /\b(mini|nano|haiku|flash)\b/.test(family)) ?? models[0])
      : undefined);
  if (!model) throw new Error(`VS Code has no language model named ${name}`);
  return model;
}

function fullName({ vendor, id }: vscode.LanguageModelChat): string {
  return `${vendor}/${id}`;
}

export function registerEditorModel(context: vscode.ExtensionContext, server: Server): void {
  command(context, "useEditorModel", () => useEditorModel(server));
}

/** The choice has a setting of its own, so that the user's endpoint and opt-ins are there again when it is undone. */
export async function useEditorModel(server: Server): Promise<void> {
  const models = await vscode.lm.selectChatModels();
  const items: (vscode.QuickPickItem & { model?: vscode.LanguageModelChat })[] = models.map((model) => ({
    label: plainLabel(model.name),
    description: plainLabel(model.vendor),
    model,
  }));
  const setByHand = userValue("provider") === "editor";
  if (setByHand || userValue("editor_model")) items.push({ label: "Stop using VS Code's models" });
  if (items.length === 0)
    throw new Error("VS Code has no language model to lend. Sign in to Copilot or add a model provider.");
  const picked = await vscode.window.showQuickPick(items, {
    title: "Predict: pick a small, fast model",
    placeHolder: "After each reply it is sent the recent chat, less secrets. This counts against your plan.",
    ignoreFocusOut: true,
  });
  if (!picked) return;
  refused = false;
  // These then name VS Code's model. allow_remote goes first, so that it never applies to an endpoint.
  if (setByHand && !picked.model)
    for (const key of ["allow_remote", "model", "provider"]) await setUserValue(key, undefined);
  await setUserValue("editor_model", picked.model && fullName(picked.model));
  await server.update();
  mention(picked.model ? `Predict is using ${picked.model.name}` : "Predict stopped using VS Code's models");
}
