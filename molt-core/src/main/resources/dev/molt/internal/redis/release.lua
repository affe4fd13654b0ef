-- Ends a lease's deadline if the caller is still its holder. The lease stays a moment as a fence.
-- KEYS: lease
-- ARGV: trust, holder, the Ending, how long the lease stays (ms)
-- Returns {now}.
local lease, ending = redis.call('MGET', KEYS[1])[1], ARGV[3]
if lease and #lease > 40 and lease:sub(9, 16) == ARGV[2] then
  local deadline, failures, vetoes = struct.unpack('>i8i4i4', lease, 25)
  if ending ~= 'UNUSED' or deadline <= now then
    failures, vetoes = failures + (ending == 'FAILED' and 1 or 0), vetoes + (ending == 'VETOED' and 1 or 0)
    -- Deleting first lets the script write when Redis is out of memory.
    redis.call('DEL', KEYS[1])
    redis.call('SET', KEYS[1], lease:sub(1, 24) .. struct.pack('>i8i4i4', 0, failures, vetoes) .. lease:sub(41), 'PX', ARGV[4])
  end
end
return {now}
