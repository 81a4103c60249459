#!/usr/bin/env bats
# The forms of time that ingest reads, the values that mean "undated", and the causes of a refusal.
# shellcheck disable=SC2154 # bats's run sets output and stderr

load ../support/helpers

# as_articles: makes an article of each line, with the line as its title and its time.
as_articles() {
	jq -Rc '{title: ., publishTime: .}'
}

# are TIME [OPTION...]: each line of the input is read as TIME.
are() {
	local wrong

	as_articles >news
	ingest "${@:2}" news >articles
	wrong=$(jq -r --arg time "$1" 'select(.publishTime != $time) | .title + " " + .publishTime' articles)
	same "$wrong" ''
}

# refused CAUSE TEXT...
refused() {
	local text

	for text in "${@:2}"; do
		as_articles <<<"$text" >news
		fails 65 "\"$text\" $1" ingest news
	done
}

@test "times are read as programs print them" {
	are 2024-03-05T15:20:11+08:00 <<-'EOF'
		Tue Mar 05 15:20:11 +0800 2024
		Tue Mar 05 15:20:11 CST 2024
		Tue Mar 05 07:20:11 UTC 2024
		Tue Mar 05 15:20:11 GMT+08:00 2024
		Tue Mar  5 15:20:11 2024
		Tue Mar 5 08:20:11 2024 +0100
		星期二 三月 05 15:20:11 CST 2024
		2024-03-05T15:20:11+08:00[Asia/Shanghai]
		2024-03-05T07:20:11Z[UTC]
		2024-03-05T02:20:11[America/New_York]
		Tue Mar 05 2024 15:20:11 GMT+0800 (中国标准时间)
		Tue Mar 05 2024 01:20:11 GMT-0600 (Central Standard Time)
		Mar 5, 2024 3:20:11 PM
		March 5th, 2024 at 3:20:11 p.m.
		3:20:11 PM · Mar 5, 2024
		2024/3/5 下午3:20:11
		2024年3月5日星期二 中国标准时间 下午3:20:11
		2024年 03月 05日 星期二 15:20:11 CST
		2024-03-05 15:20:11 +0800 CST
		2024-03-05 02:20:11-05
		05/Mar/2024:15:20:11 +0800
		Tuesday, 05-Mar-24 07:20:11 GMT
		周二, 05 3月 2024 15:20:11 +0800 (CST)
		20240305T072011Z
		2024030515:20:11
		/Date(1709623211000+0800)/
		1709623211000000
		1709623211000000000
	EOF
	printf 'Mar 5, 2024, 3:20:11\xe2\x80\xafPM\n\xe2\x80\x8e2024\xe2\x80\x8e/3/5\xc2\xa015:20:11\n' |
		are 2024-03-05T15:20:11+08:00
}

@test "zones are known by name, with their summer time" {
	are 2024-07-05T15:20:00+08:00 <<-'EOF'
		Fri, 05 Jul 2024 07:20:00 UT
		Fri, 05 Jul 2024 02:20:00 EST
		Fri, 05 Jul 2024 03:20:00 EDT
		Fri, 05 Jul 2024 00:20:00 PDT
		Fri, 05 Jul 2024 15:20:00 CST
		5 July 2024 09:20 CEST
		2024-07-05 16:20 JST
		2024-07-05 03:20 ET
		2024-07-05 08:20 Europe/London
		2024-07-05 07:20 Etc/UTC
		美东时间2024年7月5日凌晨3点20分
	EOF
	GAOKU_TZ=UTC are 2024-03-05T07:20:00+00:00 <<-'EOF'
		北京时间2024年3月5日15:20
		北京时间：2024-03-05 15:20
		2024-03-05 15:20（北京时间）
	EOF
	are 2024-03-05T00:00:00+08:00 <<<$'美东时间2024年3月5日\n当地时间2024年3月5日'
}

@test "CST is the time of China or of Chicago, as the archive's zone suggests" {
	local time='Tue Mar 05 15:20:11 CST 2024'

	GAOKU_TZ=+08:00 are 2024-03-05T15:20:11+08:00 <<<"$time"
	GAOKU_TZ=Asia/Hong_Kong are 2024-03-05T15:20:11+08:00 <<<"$time"
	GAOKU_TZ=America/New_York are 2024-03-05T16:20:11-05:00 <<<"$time"
	GAOKU_TZ=UTC refused 'is ambiguous: several time zones are called CST' "$time"
	are 1988-07-05T15:20:11+09:00 <<<'Tue Jul 05 15:20:11 CDT 1988'
}

@test "a time is found among the labels of a byline" {
	are 2024-03-05T15:20:00+08:00 <<-'EOF'
		发布时间：2024-03-05 15:20
		發佈時間：2024-03-05 15:20
		发表于 2024-3-5 15:20
		日期：2024-03-05 时间：15:20
		【发布时间：2024-03-05 15:20】
		2024-03-05 15:20 来源：某某网
		2024年03月05日15:20 | 来源：某某日报 2024-03-06
		来源：21世纪某报 发布时间：2024-03-05 15:20 浏览次数：1200
		2024-03-05 15:20 更新时间：2024-03-06 09:00
		2024-03-05 15:20 发布于 北京
		2024年3月5日（周二）15:20
		Published on March 5, 2024 - 15:20
		２０２４年３月５日　１５：２０
		二〇二四年三月五日十五时二十分
		2024年3月5日15时20分许
	EOF
	are 2024-03-25T00:00:00+08:00 <<-'EOF'
		二〇二四年三月二十五日
		二○二四年三月廿五日
		二零二四年三月二十五号
		民國113年3月25日
		2024年3月25日下午
	EOF
}

@test "the part of the day settles the hour" {
	local day=2024年3月5日

	are 2024-03-05T20:00:00+08:00 <<<"${day}晚8：00"$'\n'"${day}晚上八点整"$'\n''Mar 5, 2024 8 PM'
	are 2024-03-05T08:30:00+08:00 <<<"${day}早8点半"$'\n'"${day}上午八时三十分"
	are 2024-03-05T13:15:00+08:00 <<<"${day}中午1点一刻"
	are 2024-03-05T11:05:00+08:00 <<<"${day}中午十一点零五分"
	are 2024-03-05T00:00:00+08:00 <<<"${day}凌晨12点"$'\n'"${day}零时"$'\n'"$day 上午12:00"
	are 2024-03-05T12:00:00+08:00 <<<"${day}中午12点"$'\n'"${day}上午12点"$'\n'"$day 12:00 PM"
	are 2024-03-06T00:00:00+08:00 <<<"${day}晚12点"$'\n'"${day}24时"
	fails 64 'a part of the day but no hour' search --since 昨天下午
}

@test "a bad time is refused with its cause" {
	refused 'is not in the calendar: month 2 of 2024 has no day 30' 2024-02-30 2024年2月30日
	refused 'is not in the calendar: there is no month 13' 2024-13-01
	refused 'is not on the clock: there is no 25:61:00' '2024-03-05 25:61'
	refused 'is outside the years' 9999-12-31
	refused 'has the unknown time zone XYZ' 'Tue Mar 05 15:20:11 XYZ 2024'
	refused 'has the unknown time zone 当地时间' 当地时间2024年3月5日10时
	refused 'is ambiguous: the day or the month' '03/04/2024 10:00'
	refused 'is ambiguous: it may be early on that day or the next' 2024年3月5日夜里2点
	refused 'is relative' 3小时前 半小时前 '昨天 15:20' 刚刚 '2 days ago' 发布时间：3天前
	refused 'has no year' 3月5日 '03-05 15:20' 'Mar 5 15:20:11' 三月五日晚8点
	refused 'has no day' 2024 2024年3月 2024-03 'March 2024'
	refused 'has a year of two digits' 24-03-05 '3/5/24 15:20'
	refused 'has no year of four digits' 05-Mar-24
	refused 'has a time of day but no date' 15:20
	refused 'is a range' 2024年3月5日至8日 2024年3月5日9:00-11:00 '2024-03-05 14:00-16:00'
	refused 'has "以前" after its date' 2024年3月5日以前
	refused "looks like a spreadsheet's day number" 45356.64
	refused 'is a long number that a spreadsheet has rounded' 1.70962E+12
	refused 'is not a time such as' 见正文
}

@test "NULL and its like mean undated, and leave a stored time alone" {
	printf '%s\n' NULL null NaT NaN None '\N' N/A '#N/A' '<NA>' - — 无 0 0000-00-00 \
		'0000-00-00 00:00:00' 0000-00-00T00:00:00Z 0001-01-01T00:00:00Z 1900/1/0 | as_articles >news
	fails 0 '18 undated articles' ingest news
	gives 'select(has("publishTime"))' '' <<<"$output"
	ingest <<<'{"id":"1","title":"大桥通车","time":"2024-03-05"}' | store put
	ingest <<<'{"id":"1","title":"大桥通车","time":"NULL"}' | store put
	store put <<<'{"id":"1","title":"大桥通车","publishTime":"NaT"}'
	store get 1 | gives .publishTime 2024-03-05T00:00:00+08:00
	fails 65 'the event is undated' events add <<<'{"eventName":"大桥通车","eventTime":"NULL"}'
}
