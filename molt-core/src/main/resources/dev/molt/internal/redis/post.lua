-- Puts a line on a board in place of the one with its id, and drops the lines that have expired.
-- The new line stays as long as the old one would have, so that an idle instance sees it replaced.
-- Deleting first lets it write when Redis is full.
-- KEYS: the board
-- ARGV: trust, the client's time (ms), the line's end (ms), its id, its text
-- Returns {now, 1}, or {now, 0} if the board has too many lines.
local time, own = tonumber(ARGV[2]), tonumber(ARGV[3])
local last, lines = own, {}
for line, ends, id in (redis.call('MGET', KEYS[1])[1] or ''):gmatch('((%d+) (%S+) %S+)') do
  last = math.max(last, tonumber(ends))
  if id == ARGV[4] then
    own = math.max(own, tonumber(ends))
  elseif tonumber(ends) > time then
    lines[#lines + 1] = line
  end
end
if #lines >= 1000 then
  return {now, 0}
end
lines[#lines + 1] = string.format('%d', own) .. ' ' .. ARGV[4] .. ' ' .. ARGV[5]
redis.call('DEL', KEYS[1])
redis.call('SET', KEYS[1], table.concat(lines, '\n'), 'PX', string.format('%d', math.max(1, last - time)))
return {now, 1}
