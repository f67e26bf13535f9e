-- How much of the ghost text one "accept a word" takes.
local M = {}

---Scripts with no space between words, and about how many characters a word of each has.
---@type {first: integer, last: integer, length: integer}[]
local unspaced = {
  { first = 0x0E00, last = 0x0EFF, length = 4 }, -- Thai and Lao
  { first = 0x1000, last = 0x109F, length = 4 }, -- Myanmar
  { first = 0x1780, last = 0x17FF, length = 4 }, -- Khmer
  { first = 0x3040, last = 0x309F, length = 3 }, -- hiragana; a run of katakana is one word already
  { first = 0x3400, last = 0x9FFF, length = 2 }, -- Han
  { first = 0x20000, last = 0x3FFFF, length = 2 },
}

---@param text string
---@return string
function M.first(text)
  local word = vim.fn.matchstr(text, [[^.\{-1,}\%(\>\|$\)]])
  for index, character in ipairs(vim.fn.split(word, [[\zs]])) do
    local code = vim.fn.char2nr(character)
    for _, script in ipairs(unspaced) do
      if code >= script.first and code <= script.last then
        return vim.fn.strcharpart(word, 0, index - 1 + script.length, 1)
      end
    end
  end
  return word
end

return M
