-- Comes before settle.lua. An entry that a load has read, and that is still there, has not been invalidated since.
local function isLoadedAt(key, generation, time)
  local start = redis.pcall('GETRANGE', key, 0, 2057)
  if type(start) ~= 'string' or #start < 10 or not generation or start:sub(3, 10) ~= generation:sub(1, 8) then
    return false
  end
  -- An entry has a length and a checksum before the time, and a voucher has not.
  local at = 3 + 8 * start:byte(2) + (start:byte(1) == 1 and 8 or 0)
  return time ~= '\0\0\0\0\0\0\0\0' and start:sub(at, at + 7) == time
end
