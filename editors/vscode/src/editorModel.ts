import * as vscode from "vscode";
import { command, mention } from "./command.ts";
import { plainLabel } from "./plainText.ts";
import type { CompleteParams } from "./protocol.ts";
import type { Server } from "./server.ts";
import { setUserValue, userValue } from "./settings.ts";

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
  command(context, "useEditorModel", async () => {
    const models = await vscode.lm.selectChatModels();
    const items: (vscode.QuickPickItem & { model?: vscode.LanguageModelChat })[] = models.map((model) => ({
      label: plainLabel(model.name),
      description: plainLabel(model.vendor),
      model,
    }));
    if (userValue("provider") === "editor") items.push({ label: "Stop using VS Code's models" });
    if (items.length === 0)
      throw new Error("VS Code has no language model to lend. Sign in to Copilot or add a model provider.");
    const picked = await vscode.window.showQuickPick(items, {
      title: "Predict: pick a small, fast model",
      placeHolder: "After each reply it is sent the recent chat, less secrets. This counts against your plan.",
    });
    if (!picked) return;
    refused = false;
    // allow_remote goes off first and on last, so that it never applies to an endpoint that was set before.
    await setUserValue("allow_remote", undefined);
    await setUserValue("provider", picked.model && "editor");
    await setUserValue("model", picked.model && fullName(picked.model));
    if (picked.model) await setUserValue("allow_remote", true);
    await server.update();
    mention(picked.model ? `Predict is using ${picked.model.name}` : "Predict stopped using VS Code's models");
  });
}
