import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;
// Starts and stops take turns, so that two quick changes never leave two servers.
let turn = Promise.resolve();

async function stop(): Promise<void> {
  const old = client;

  client = undefined;
  // A client that failed to start, or whose server hangs, refuses to stop.
  await old?.dispose().catch(() => undefined);
}

async function start(): Promise<void> {
  const settings = vscode.workspace.getConfiguration("onnxlint");
  const command = settings.get<string>("path", "onnxlint-client");

  client = new LanguageClient(
    "onnxlint",
    { command, args: ["lsp", ...settings.get<string[]>("arguments", [])] },
    {
      // Never .onnx: the server reads binary models from the disk.
      documentSelector: [
        { scheme: "file", language: "python" },
        { scheme: "file", language: "onnxtxt" },
      ],
    },
  );
  try {
    await client.start();
  } catch {
    void vscode.window.showErrorMessage(
      `Cannot start "${command} lsp". Install onnxlint, or set onnxlint.path.`,
    );
  }
}

function restart(): Promise<void> {
  turn = turn.then(stop).then(start);
  return turn;
}

export function activate(context: vscode.ExtensionContext): Promise<void> {
  context.subscriptions.push(
    vscode.commands.registerCommand("onnxlint.restart", restart),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("onnxlint")) {
        void restart();
      }
    }),
  );
  return restart();
}

export function deactivate(): Promise<void> {
  return turn.then(stop);
}
