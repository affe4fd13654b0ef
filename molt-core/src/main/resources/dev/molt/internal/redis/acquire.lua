-- After a miss: returns an entry that came meanwhile, or else the lease. tokens.lua has the keys and arguments.
-- Returns {now, entry} or {now, lease, whether the rejected entry stands, generation's creation}.
local entry, marks, hold = stored[1], stored[last + 1], tonumber(ARGV[3])
local lease, anchor = split(stored[2])
-- An entry starts with 1, and a voucher with 2.
local header = string.char(entry and entry:byte(1) == 2 and 2 or 1, last - 2) .. stamp
local valid = entry and entry:sub(1, #header) == header
if valid and struct.pack('>i4', #entry) .. entry:sub(1, #header + 16) ~= ARGV[6] then
  return {now, entry}
end

if counts(marks, stored[3]) then
  mark = markOf(KEYS[1], stored[3], marks)
  redis.call('PEXPIRE', KEYS[#KEYS], ARGV[4])
elseif last < #KEYS then
  redis.call('SET', KEYS[#KEYS], struct.pack('>i8i8', mark, mark), 'PX', ARGV[4])
end

if not lease or lease:sub(41) ~= stamp or struct.unpack('>i8', lease, 17) > now then
  lease = id .. id .. struct.pack('>i8i8i4i4', math.max(mark, others), now + hold, 0, 0) .. stamp
  setLease(KEYS[2], lease, anchor, ARGV[4])
elseif hold > 0 and struct.unpack('>i8', lease, 25) <= now then
  -- A takeover keeps the id, so that the slow holder's fill still counts.
  lease = lease:sub(1, 8) .. id .. lease:sub(17, 24) .. struct.pack('>i8', now + hold) .. lease:sub(33)
  setLease(KEYS[2], lease, anchor, ARGV[4])
elseif hold == 0 then
  setLease(KEYS[2], lease, anchor, ARGV[4])
end
return {now, lease, valid and 1 or 0, created}
