-- For wrk: asks the questions in a file by GET and by POST in turn, and judges every answer.
-- An answer is mixed if its matches are of several editions, or if the best is another entry.
local threads, requests, turn = {}, {}, 0
failed, mixed, example, seen = 0, 0, "", {}

function setup(thread)
	table.insert(threads, thread)
end

function init(args)
	for question in io.lines(args[1]) do
		local escaped = question:gsub(".", function(c) return ("%%%02X"):format(c:byte()) end)

		table.insert(requests, wrk.format("GET", wrk.path .. "?question=" .. escaped))
		table.insert(requests, wrk.format("POST", wrk.path, {}, '{"question":"' .. question .. '"}'))
	end
end

function request()
	turn = turn % #requests + 1
	return requests[turn]
end

function response(status, _, body)
	local asked, release, best = body:match('^{"question":"(.-)".-"release":"(%d+)".-"question":"(.-)"')

	if status ~= 200 or not best then
		failed, example = failed + 1, status .. " " .. body
		return
	end

	local first = body:match('"answer":"(.-)"')
	local whole = asked:sub(1, #best) == best

	for edition in body:gmatch('"answer":"(.-)"') do
		whole = whole and edition == first
	end
	if not whole then
		mixed, example = mixed + 1, body
	end
	seen[release .. "=" .. first] = true
end

function done(summary)
	local thread, errors = threads[1], summary.errors

	print("answers", summary.requests)
	print("failed", thread:get("failed") + errors.connect + errors.read + errors.write + errors.timeout)
	print("mixed", thread:get("mixed"))
	print("example", (thread:get("example"):gsub("%s", " ")))
	for pair in pairs(thread:get("seen")) do
		print("seen", pair)
	end
end
