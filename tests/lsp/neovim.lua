-- The configuration from the manual, and steps for test_neovim.c. Each step prints a line.
local manual = io.open(vim.env.MANUAL):read('*a')
local blocks = manual:gmatch('```lua\n(.-)```')
local current, older = blocks(), blocks()

vim.cmd('filetype on')
assert(loadstring(vim.fn.has('nvim-0.11') == 1 and current or older))()

local function say(text)
  io.stdout:write(text, '\n')
  io.stdout:flush()
end

local function await(count)
  vim.wait(60000, function() return #vim.diagnostic.get() == count end, 5)
  for _, found in ipairs(vim.diagnostic.get()) do
    local name = vim.api.nvim_buf_get_name(found.bufnr)
    local line = vim.fn.readfile(name)[found.lnum + 1]

    say(('%s:%d: %s: %s'):format(vim.fn.fnamemodify(name, ':.'), found.lnum + 1, found.code, line))
  end
  if #vim.diagnostic.get() == 0 then say('none') end
end

local function hover(line, character)
  local replies = vim.lsp.buf_request_sync(0, 'textDocument/hover', {
    textDocument = { uri = vim.uri_from_bufnr(0) },
    position = { line = line, character = character },
  }, 60000)

  say((select(2, next(replies)).result.contents.value:gsub('\n', ' ')))
end

Steps = {}

function Steps.export()
  vim.cmd('edit src/net.py')
  await(0)
  await(1)
  hover(1, 4)
  await(0)
end

function Steps.large()
  vim.cmd('edit src/net.py')
  await(1)
  vim.cmd('edit small.onnx')
  say(vim.lsp.buf_is_attached(0, 1) and 'attached' or 'not attached')
end

function Steps.typing()
  vim.cmd('edit m.onnxtxt')
  await(1)
  vim.cmd('2s/z/x/')
  await(0)
  hover(1, 37)
end
