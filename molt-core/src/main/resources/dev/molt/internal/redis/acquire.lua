-- After a miss: returns an entry that came meanwhile, or else the lease.
-- KEYS: entry, lease, generation token, other tokens, and if EXACT the generation's marks
-- ARGV: trust, id, hold (us), lease life (ms), generation life (ms), rejected signature, FRESH, EXACT or nothing
-- Returns {now, entry} or {now, lease, whether the rejected entry stands, generation's creation}.
local id, hold, fresh = ARGV[2], tonumber(ARGV[3]), ARGV[7] == 'FRESH'
local stored = redis.call('MGET', unpack(KEYS))
local last = ARGV[7] == 'EXACT' and #KEYS - 1 or #KEYS
local stamp, since = '', 0
for i = 3, last do
  if not isTrusted(stored[i]) then
    stored[i] = newToken(id)
    redis.call('SET', KEYS[i], stored[i], 'PX', i == 3 and ARGV[5] or ARGV[4])
  elseif struct.unpack('>i8', stored[i], 25) > now then
    -- The clock was set back, and the mark is of some time before now.
    setMark(KEYS[i], stored[i])
    stored[i] = stored[i]:sub(1, 24) .. struct.pack('>i8', now)
  end
  stamp = stamp .. stored[i]:sub(1, 8)
  local mark, marks = stored[i]:sub(25), i == 3 and stored[last + 1]
  if marks and marks:sub(1, 8) == mark and #marks % 16 == 0 then
    local hash, own = redis.sha1hex(KEYS[1]):sub(1, 8), 9
    for at = 17, #marks, 16 do
      own = marks:sub(at, at + 7) == hash and at + 8 or own
    end
    mark = struct.unpack('>i8', marks, own) <= now and marks:sub(own, own + 7) or mark
    redis.call('PEXPIRE', KEYS[#KEYS], ARGV[4])
  elseif i == 3 and last < #KEYS then
    redis.call('SET', KEYS[#KEYS], mark .. mark, 'PX', ARGV[4])
  end
  since = math.max(since, (struct.unpack('>i8', mark)))
end

local entry, lease = stored[1], stored[2]
-- An entry starts with 1, and a voucher with 2.
local header = string.char(entry and entry:byte(1) == 2 and 2 or 1, last - 2) .. stamp
local valid = not fresh and entry and entry:sub(1, #header) == header
if valid and struct.pack('>i4', #entry) .. entry:sub(1, #header + 16) ~= ARGV[6] then
  return {now, entry}
end

if fresh or not lease or lease:sub(41) ~= stamp or struct.unpack('>i8', lease, 17) > now then
  lease = id .. id .. struct.pack('>i8i8i4i4', since, now + hold, 0, 0) .. stamp
  redis.call('SET', KEYS[2], lease, 'PX', ARGV[4])
elseif hold > 0 and struct.unpack('>i8', lease, 25) <= now then
  -- A takeover keeps the id, so that the slow holder's fill still counts.
  lease = lease:sub(1, 8) .. id .. lease:sub(17, 24) .. struct.pack('>i8', now + hold) .. lease:sub(33)
  redis.call('SET', KEYS[2], lease, 'PX', ARGV[4])
elseif hold == 0 then
  redis.call('PEXPIRE', KEYS[2], ARGV[4])
end
return {now, lease, valid and 1 or 0, (struct.unpack('>i8', stored[3], 17))}
