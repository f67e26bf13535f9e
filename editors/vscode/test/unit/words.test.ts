import assert from "node:assert/strict";
import { test } from "node:test";
import { unspacedWord } from "../../src/words.ts";

test("a script without spaces gives one word, with what leads up to it", () => {
  assert.equal(unspacedWord("然后添加测试"), "然后");
  assert.equal(unspacedWord("，然后添加测试"), "，然后");
  assert.equal(unspacedWord(" テストを追加して"), " テスト");
  assert.equal(unspacedWord("。"), "。");
});

test("other text is left to VS Code", () => {
  assert.equal(unspacedWord(" add 测试"), undefined);
});
