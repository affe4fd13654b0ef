-- Ends a lease's deadline if the caller is still its holder. The lease stays a moment as a fence.
-- KEYS: lease
-- ARGV: trust, holder, the Ending, how long the lease stays (ms)
-- Returns {now}.
local ending, lease, anchor = ARGV[3], split(redis.call('MGET', KEYS[1])[1])
if lease and #lease > 40 and lease:sub(9, 16) == ARGV[2] then
  local deadline, failures, vetoes = struct.unpack('>i8i4i4', lease, 25)
  if ending ~= 'UNUSED' or deadline <= now then
    failures, vetoes = failures + (ending == 'FAILED' and 1 or 0), vetoes + (ending == 'VETOED' and 1 or 0)
    local life = anchor and math.max(redis.call('PTTL', KEYS[1]), ARGV[4]) or ARGV[4]
    -- Deleting first lets the script write when Redis is out of memory.
    redis.call('DEL', KEYS[1])
    setLease(KEYS[1], lease:sub(1, 24) .. struct.pack('>i8i4i4', 0, failures, vetoes) .. lease:sub(41), anchor, life)
  end
end
return {now}
