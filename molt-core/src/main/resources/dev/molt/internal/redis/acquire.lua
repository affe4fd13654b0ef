-- After a miss: returns an entry that came meanwhile, or else the lease.
-- KEYS: entry, lease, generation token, other tokens
-- ARGV: trust, id, hold (us), lease life (ms), generation life (ms), rejected signature, fresh (0/1)
-- Returns {now, entry} or {now, lease, whether the rejected entry stands, generation's creation}.
local id, hold, fresh = ARGV[2], tonumber(ARGV[3]), ARGV[7] == '1'
local stored = redis.call('MGET', unpack(KEYS))
local stamp, since = '', 0
for i = 3, #KEYS do
  if not isTrusted(stored[i]) then
    stored[i] = newToken(id)
    redis.call('SET', KEYS[i], stored[i], 'PX', i == 3 and ARGV[5] or ARGV[4])
  end
  stamp = stamp .. stored[i]:sub(1, 8)
  since = math.max(since, (struct.unpack('>i8', stored[i], 25)))
end

local entry, lease = stored[1], stored[2]
-- An entry starts with 1, and a voucher with 2.
local header = string.char(entry and entry:byte(1) == 2 and 2 or 1, #KEYS - 2) .. stamp
local valid = not fresh and entry and entry:sub(1, #header) == header
if valid and struct.pack('>i4', #entry) .. entry:sub(1, #header + 16) ~= ARGV[6] then
  return {now, entry}
end

if fresh or not lease or lease:sub(41) ~= stamp then
  lease = id .. id .. struct.pack('>i8i8i4i4', since, now + hold, 0, 0) .. stamp
  redis.call('SET', KEYS[2], lease, 'PX', ARGV[4])
elseif hold > 0 and struct.unpack('>i8', lease, 25) <= now then
  -- A takeover keeps the id, so that the slow holder's fill still counts.
  lease = lease:sub(1, 8) .. id .. lease:sub(17, 24) .. struct.pack('>i8', now + hold) .. lease:sub(33)
  redis.call('SET', KEYS[2], lease, 'PX', ARGV[4])
end
return {now, lease, valid and 1 or 0, (struct.unpack('>i8', stored[3], 17))}
