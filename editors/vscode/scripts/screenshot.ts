// Makes docs/images/vscode.png from real VS Code and the packaged extension. The assistant's replies are scripted;
// the ghost text is the offline model's own, on a fresh install.
import { join } from "node:path";
import { Chat } from "../test/support/chat.ts";
import { Editor, until } from "../test/support/editor.ts";

const cart = `package cart

// Total returns the price to pay, in cents.
func (c Cart) Total() int {
	sum := 0
	for _, item := range c.Items {
		sum += item.Cents * item.Count
	}
	return sum - c.discount(sum)
}

// discount rounds half a cent up.
func (c Cart) discount(sum int) int {
	return (sum*c.Percent + 50) / 100
}
`;

const reply = `The discount was rounded once for each item, so a big cart drifted by a few cents.

- \`Total\` now adds up whole cents first
- \`discount\` rounds once, at the end

Want me to add tests for the rounding?`;

const editor = new Editor();
const chat = new Chat(editor);
try {
  await editor.start({
    files: { "cart.go": cart },
    scale: 2,
    settings: () => ({
      "workbench.colorTheme": "Dark Modern",
      "workbench.activityBar.location": "hidden",
      "breadcrumbs.enabled": false,
      "editor.minimap.enabled": false,
      "editor.fontSize": 13,
      "chat.implicitContext.enabled": { panel: "never" },
    }),
  });
  const { page } = editor;
  await chat.setUp();
  await editor.open("cart.go");
  await editor.command("View: Close Primary Side Bar");
  await page.setViewportSize({ width: 900, height: 520 });

  await chat.focus();
  await chat.say("why is the cart total sometimes a cent off?", reply);
  await until(editor.input, /^‸.+/);
  await page.screenshot({ path: join(import.meta.dirname, "..", "..", "..", "docs", "images", "vscode.png") });
} finally {
  await editor.stop();
}
