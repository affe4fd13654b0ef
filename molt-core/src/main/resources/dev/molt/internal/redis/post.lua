-- Puts a line on a board in place of the one with its id, and drops the lines that have expired.
-- Deleting first lets it write when Redis is full.
-- KEYS: the board
-- ARGV: trust, the client's time (ms), the line's end (ms), its id, its text
-- Returns {now, 1}, or {now, 0} if the board has too many lines.
local time, last = tonumber(ARGV[2]), tonumber(ARGV[3])
local lines = {}
for line, ends, id in (redis.call('MGET', KEYS[1])[1] or ''):gmatch('((%d+) (%S+) %S+)') do
  if tonumber(ends) > time and id ~= ARGV[4] then
    lines[#lines + 1] = line
    last = math.max(last, tonumber(ends))
  end
end
if #lines >= 1000 then
  return {now, 0}
end
lines[#lines + 1] = ARGV[3] .. ' ' .. ARGV[4] .. ' ' .. ARGV[5]
redis.call('DEL', KEYS[1])
redis.call('SET', KEYS[1], table.concat(lines, '\n'), 'PX', string.format('%d', math.max(1, last - time)))
return {now, 1}
