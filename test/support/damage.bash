# What the tests of a damaged SQLite file share.

# bridges COUNT
bridges() {
	jq -nc --argjson count "$1" 'range($count) |
		{id: "b\(.)", title: "第\(.)座大桥通车", content: "记者走访北京。", publishTime: "2024-03-01"}'
}

# page_of FILE TABLE [TYPE]: the number of a page in the middle of a table or index.
page_of() {
	local pages

	mapfile -t pages < <(sqlite3 "$1" "SELECT pageno FROM dbstat
		WHERE name = '$2' AND pagetype = '${3:-leaf}' ORDER BY path")
	((${#pages[@]})) && echo "${pages[${#pages[@]} / 2]}"
}

# zero_page FILE TABLE [TYPE]
zero_page() {
	local page size

	page=$(page_of "$@") && size=$(sqlite3 "$1" 'PRAGMA page_size') || return
	dd if=/dev/zero of="$1" bs="$size" seek=$((page - 1)) count=1 conv=notrunc status=none
}

# uncompress_articles FILE: stores each article as plain JSON, which SQL can alter and gaoku reads.
uncompress_articles() {
	store dump -c articles | jq -s 'map(del(._collection))' >articles.json
	sqlite3 "$1" "UPDATE \"articles.body\" AS body SET json = each.value
		FROM json_each(CAST(readfile('articles.json') AS TEXT)) AS each
		JOIN \"articles.head\" AS head ON head.id = each.value ->> 'id' WHERE body.row = head.row"
}

# flip_bit FILE TABLE COLUMN CONDITION BIT: damages a blob. A negative BIT counts from its end.
flip_bit() {
	python3 - "$@" <<-'END'
		import sqlite3, sys
		path, table, column, condition, bit = sys.argv[1:]
		with sqlite3.connect(path) as db:
		    old, = db.execute(f'SELECT {column} FROM "{table}" WHERE {condition}').fetchone()
		    new = bytearray(old)
		    new[int(bit) // 8 % len(new)] ^= 1 << int(bit) % 8
		    db.execute(f'UPDATE "{table}" SET {column} = ? WHERE {condition} AND {column} = ?', (new, old))
	END
}

# files_with TEXT...: the files of the home folder that have a text, in any form that gaoku stores.
files_with() {
	python3 "$ROOT/test/support/find_text.py" "$GAOKU_HOME" "$@" </dev/null
}

# killed_at CALL N COMMAND...: SIGKILL comes with its Nth such system call, if it makes so many.
killed_at() {
	ASAN_OPTIONS=detect_leaks=0 strace -o /dev/null -e "trace=$1" \
		-e "inject=$1:signal=KILL:when=$2" "${@:3}"
}
