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
