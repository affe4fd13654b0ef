-- Comes before the scripts that read or write a stripe's record of what near caches hold.
-- holds = since:8 quietAt:8 window:4 nameHash:4*
local LONGEST_WINDOW, ERA, FULL, HOLDS_LIFE = 20000, 5000000, 8212, '2592000000'

local function isHolds(holds)
  return holds and #holds >= 20 and struct.unpack('>i8', holds) <= now
end

-- Starts an empty record. Its holders track the alarm, and within a window they have heard it or stopped serving.
local function restart(key, alarm, window)
  -- Deleting first lets the script write when Redis is full. The clock may be a millisecond ahead.
  redis.call('DEL', alarm)
  redis.call('SET', alarm, '', 'PX', 1000)
  redis.call('DEL', alarm)
  local holds = struct.pack('>i8i8i4', now, now + window + 1000, 0)
  redis.call('SET', key, holds, 'PX', HOLDS_LIFE)
  return holds
end

-- Returns how long the writer of a name must wait. A record that it waits for forgets its old holds.
local function waitFor(name, key, alarm, holds)
  if not isHolds(holds) then
    restart(key, alarm, LONGEST_WINDOW)
    return LONGEST_WINDOW
  end
  local since, quietAt, window = struct.unpack('>i8i8i4', holds)
  local held = #holds >= FULL or holds:find(name, 21, true)
  if held and now - since > ERA then
    restart(key, alarm, window)
  end
  return math.max(quietAt - now, held and window or 0)
end
