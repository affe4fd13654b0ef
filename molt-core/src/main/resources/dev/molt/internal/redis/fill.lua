-- Stores an entry if the lease and its tokens are unchanged. A put evicts otherwise, and sets the mark.
-- KEYS: entry, lease, generation token, other tokens
-- ARGV: trust, lease id, entry, when the entry's key expires, put (0/1)
-- Returns {now, whether it was stored}.
local stored = redis.call('MGET', unpack(KEYS, 2))
local lease = stored[1]
local own = lease and lease:sub(1, 8) == ARGV[2]
if ARGV[5] == '1' then
  -- Callers that all missed and then put the same value must not evict each other's entry.
  local old = not own and redis.call('MGET', KEYS[1])[1]
  local value = 2 + 8 * (#KEYS - 2) + 29
  local same = old and #old == #ARGV[3] and old:sub(value) == ARGV[3]:sub(value)
  redis.call('UNLINK', KEYS[2], same and KEYS[2] or KEYS[1])
  setMark(KEYS[3], stored[2])
end
if not own then
  return {now, 0}
end

local life = math.floor((tonumber(ARGV[4]) - now) / 1000)
local current = life > 0
for i = 2, #stored do
  current = current and isTrusted(stored[i]) and stored[i]:sub(1, 8) == lease:sub(25 + 8 * i, 32 + 8 * i)
end
if current then
  redis.call('SET', KEYS[1], ARGV[3], 'PX', life)
  for i = 3, #KEYS do
    -- Tokens outlive their entries. The margin spares most fills the write.
    if redis.call('PTTL', KEYS[i]) < life then
      redis.call('PEXPIRE', KEYS[i], math.ceil(life * 1.25))
    end
  end
end
redis.call('DEL', KEYS[2])
return {now, current and 1 or 0}
