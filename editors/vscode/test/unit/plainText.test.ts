import assert from "node:assert/strict";
import { test } from "node:test";
import { errorMessage, plainLabel, plainMessage } from "../../src/plainText.ts";

test("icons and links lose their syntax and look the same", () => {
  const text = "run $(zap) or $$(zap) then [this](command:workbench.action.quit)";
  assert.doesNotMatch(plainLabel(text), /\$\(|\]\(/);
  assert.doesNotMatch(plainMessage(text), /\]\(/);
  assert.doesNotMatch(errorMessage(new Error(text)), /\]\(/);
  assert.equal(plainLabel(text).replaceAll("\u200b", ""), text);
});

test("line breaks, escapes and direction overrides become spaces", () => {
  assert.equal(plainLabel("a\r\nb\u001bc\u202ed"), "a b c d");
});

test("ordinary prompts are left alone", () => {
  for (const text of ["fix: handle empty input", "add tests for *.go files", "给 cart.go 加上测试"])
    assert.equal(plainLabel(text), text);
});
