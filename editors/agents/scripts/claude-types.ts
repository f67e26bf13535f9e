// Claude Code publishes its plugin API's types only by writing them into a plugin that it loads.
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { editors, Terminal } from "../test/e2e/terminal.ts";

const plugin = join(editors, "claude-code");
const types = join(plugin, ".claude-plugin/types");
const files = [
  "tsconfig.json",
  ...["claude-code", "claude-code-tools", "claude-code-mcp"].map((n) => `${n}/index.d.ts`),
];

rmSync(types, { recursive: true, force: true });
const terminal = await Terminal.for("claude-code");
try {
  terminal.start("claude", "--plugin-dir", plugin);
  await terminal.until("the types", () => files.every((file) => existsSync(join(types, file))));
} finally {
  await terminal.close();
}
