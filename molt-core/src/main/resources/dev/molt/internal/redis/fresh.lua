-- Replaces any lease by a put's, for which nobody waits. tokens.lua has the keys and arguments.
-- Returns {now, lease, 0, generation's creation}.
local lease = id .. id .. struct.pack('>i8i8i4i4', math.max(mark, others), now, 0, 0) .. stamp
redis.call('SET', KEYS[2], lease, 'PX', ARGV[4])
return {now, lease, 0, created}
