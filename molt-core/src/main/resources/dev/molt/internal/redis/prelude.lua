-- Comes before every other script. Numbers in keys are big-endian, times are microseconds.
-- ARGV[1]: the tokens that the client trusts, as history:8 (zero for any) notBefore:8
-- token = id:8 history:8 created:8 mark:8
-- lease = id:8 holder:8 since:8 deadline:8 failures:4 vetoes:4 tokenId:8*
-- marks = mark:8 markOfAllOtherKeys:8 (entryHash:8 mark:8)*
local clock = redis.call('TIME')
local now = clock[1] * 1000000 + clock[2]
local history = ARGV[1]:sub(1, 8)

local function isTrusted(token)
  return token and #token == 32
    and (history == '\0\0\0\0\0\0\0\0' or token:sub(9, 16) == history)
    and struct.unpack('>i8', token, 17) >= struct.unpack('>i8', ARGV[1], 9)
end

-- An odd time of creation says that a clear made the token.
local function newToken(id, cleared)
  return id .. history .. struct.pack('>i8i8', now - now % 2 + (cleared and 1 or 0), now)
end

-- Readers with a source-lag keep a list of the keys behind a token's marks. It counts while its mark is the token's.
local function setMark(key, token, listKey, list)
  if token and #token == 32 then
    local mark = struct.pack('>i8', now)
    redis.call('SET', key, token:sub(1, 24) .. mark, 'KEEPTTL')
    if list then
      local rest = list:sub(1, 8) ~= token:sub(25) and token:sub(25) or list:sub(#list > 2048 and 25 or 9)
      redis.call('SET', listKey, mark .. rest .. redis.sha1hex(KEYS[1]):sub(1, 8) .. mark, 'KEEPTTL')
    end
  end
end
-- Where the plain key is in another slot, the voucher stays a moment to show that its bytes are old.
local function evict(entry, plain, elsewhere)
  if elsewhere and redis.pcall('GETRANGE', entry, 0, 0) == '\2' then
    redis.call('SETRANGE', entry, 2, '\0\0\0\0\0\0\0\0')
    redis.call('PEXPIRE', entry, 2000)
  else
    redis.call('UNLINK', entry, plain or entry)
  end
end
local function place(plain, action, bytes, life)
  if action == 'SET' then
    redis.call('SET', plain, bytes, 'PX', life)
  elseif action == 'PERSIST' then
    redis.call('SET', plain, bytes)
  else
    redis.call('UNLINK', plain)
  end
end
