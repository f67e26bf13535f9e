// Takes docs/images/pi.png: real pi and the server in $SERVER, with no language model, after importing five past chats.
// The reply is scripted. Chromium paints the cells that tmux captured.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { editors, Terminal } from "../test/e2e/terminal.ts";

const [columns, background, foreground] = [88, "#18181e", "#d8d8e0"];

/** pi's dark theme uses 24-bit colours, and reverse video for the cursor. */
function asHTML(captured: string): string {
  let [color, fill, reversed] = [foreground, "transparent", false];
  const [first = "", ...runs] = captured.split("\u001b[");
  const spans = runs.map((run) => {
    for (const [, code, rgb] of run.slice(0, run.indexOf("m")).matchAll(/(\d+)(?:(?<=[34]8);2;(\d+;\d+;\d+))?/g)) {
      const chosen = rgb && `rgb(${rgb.replaceAll(";", " ")})`;
      if (code === "0" || code === "38" || code === "39") color = chosen ?? foreground;
      if (code === "0" || code === "48" || code === "49") fill = chosen ?? "transparent";
      if (code === "0" || code === "7" || code === "27") reversed = code === "7";
    }
    const style = reversed ? `color:${background};background:${color}` : `color:${color};background:${fill}`;
    return `<span style="${style}">${run.slice(run.indexOf("m") + 1).replaceAll("<", "&lt;")}</span>`;
  });
  return `<meta charset="utf-8"><body style="margin:16px;color:${foreground};background:${background}">
    <pre style="margin:0;font:15px/18px 'DejaVu Sans Mono'">${first}${spans.join("")}</pre>`;
}

const terminal = await Terminal.for("pi");
try {
  const prompt = "checkout fails when the payment API is slow";
  const reply = "It gave up after one try. `Retry` in `retry.go` now makes five, and doubles the wait each time.";
  terminal.model.replies.set(prompt, `${reply}\n\nWant me to add tests for the backoff?`);
  terminal.remember(["tidy the imports", "Done."]);
  terminal.predict("setup", "--install", "pi");
  for (const tool of ["fd", "rg"]) terminal.write(`.pi/agent/bin/${tool}`, ""); // or pi warns that it cannot fetch them
  const settings = JSON.parse(readFileSync(join(terminal.home, ".pi/agent/settings.json"), "utf8")) as object;
  terminal.write(".pi/agent/settings.json", { ...settings, theme: "dark" });
  terminal.start("COLORTERM=truecolor", "PI_TRUE_COLOR=1", "pi");
  terminal.tmux("resize-window", "-x", String(columns), "-y", "14");
  await terminal.ghost("", /./);
  await terminal.command(prompt, "backoff?");
  await terminal.ghost("", /^yes/);

  const page = terminal.write("pi.html", asHTML(terminal.tmux("capture-pane", "-p", "-e", "-N")));
  const flags = [
    "--headless",
    "--no-sandbox",
    "--hide-scrollbars",
    "--force-device-scale-factor=2",
    "--window-size=828,284",
  ];
  execFileSync("chromium", [...flags, `--screenshot=${join(editors, "../docs/images/pi.png")}`, page], {
    env: terminal.env,
    stdio: "ignore",
  });
} finally {
  await terminal.close();
}
