-- Comes before the scripts that take a lease, and creates the tokens that are missing or not trusted.
-- KEYS: entry, lease, generation token, other tokens, and if EXACT the generation's marks
-- ARGV: trust, id, hold (us), lease life (ms), generation life (ms), rejected signature, EXACT or nothing
local id, last = ARGV[2], ARGV[7] == 'EXACT' and #KEYS - 1 or #KEYS
local stored = redis.call('MGET', unpack(KEYS))
local stamp, others = '', 0
for i = 3, last do
  if not isTrusted(stored[i]) then
    stored[i] = newToken(id)
    redis.call('SET', KEYS[i], stored[i], 'PX', i == 3 and ARGV[5] or ARGV[4])
  elseif struct.unpack('>i8', stored[i], 25) > now then
    -- The clock was set back, and the mark is of some time before now.
    stored[i] = stored[i]:sub(1, 24) .. struct.pack('>i8', now)
    redis.call('SET', KEYS[i], stored[i], 'KEEPTTL')
  end
  stamp = stamp .. stored[i]:sub(1, 8)
  -- The marks on the other tokens are those of other names.
  others = i == 3 and 0 or math.max(others, createdAt(stored[i]))
end
local created, mark = struct.unpack('>i8i8', stored[3], 17)
