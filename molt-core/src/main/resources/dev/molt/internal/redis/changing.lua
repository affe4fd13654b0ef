-- Comes before the scripts that invalidate.

-- Marks a token for KEYS[1]. If there is a list of the keys behind its marks, that key is added.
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
