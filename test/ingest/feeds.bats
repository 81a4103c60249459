#!/usr/bin/env bats
# ingest on feed files: RSS, Atom, JSON Feed, WordPress exports, NewsML-G2 and Sogou's corpus.
# shellcheck disable=SC2154 # bats's run sets output and stderr

load ../support/helpers

# rss ITEM...: a feed with each text as one item, on a line of its own from the third on.
rss() {
	echo '<?xml version="1.0" encoding="utf-8"?>'
	echo "<rss version=\"2.0\"><channel><title>${name:-云岚日报}</title><link>https://news.example.com/a/</link>"
	printf '<item>%s</item>\n' "$@"
	echo '</channel></rss>'
}

atom() {
	echo '<feed xmlns="http://www.w3.org/2005/Atom" xml:base="https://news.example.com/a/">'
	echo '<title>云岚日报</title>'
	printf '<entry>%s</entry>\n' "$@"
	echo '</feed>'
}

@test "an RSS item is an article, by any file name, on stdin and gzipped" {
	local file expected='["大桥通车","今天通车。","2024-03-05T08:30:00+08:00","云岚日报","https://news.example.com/1"]'

	rss '<title>大桥通车</title><link>https://news.example.com/1</link>
		<description><![CDATA[<p>今天通车。</p>]]></description>
		<pubDate>Tue, 05 Mar 2024 08:30:00 +0800</pubDate>' | tee feed.xml feed.txt feed.html | gzip >feed.gz
	for file in feed.xml feed.txt feed.html feed.gz -; do
		ingest "$file" <feed.gz | gives '[.title, .content, .publishTime, .source, .url]' "$expected"
	done
}

@test "the whole text is preferred to the description, and extensions are read" {
	rss '<media:title xmlns:media="http://search.yahoo.com/mrss/">图</media:title><title>大桥</title>
		<description>&lt;b&gt;摘要&lt;/b&gt;</description><link>../b/1.html</link>
		<n:encoded xmlns:n="http://purl.org/rss/1.0/modules/content/">&lt;p&gt;一&lt;/p&gt;&lt;p&gt;二&lt;/p&gt;</n:encoded>
		<dc:date>2024-03-05T00:30:00Z</dc:date><dc:creator>林</dc:creator><category>交通</category>
		<enclosure url="/1.mp4" type="video/mp4"/>' | ingest >out
	gives '[.title, .content, .summary, .author, .tags]' '["大桥","一\n二","摘要","林",["交通"]]' <out
	gives '.publishTime, .url, .videoUrl' \
		'2024-03-05T08:30:00+08:00 https://news.example.com/b/1.html https://news.example.com/1.mp4' <out
}

@test "RSS 1.0 has its items beside the channel" {
	ingest <<-'EOF' | gives '[.id, .title, .source]' '["https://news.example.com/1","大桥","云岚日报"]'
		<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/">
		<channel><title>云岚日报</title><items><rdf:Seq><rdf:li rdf:resource="x"/></rdf:Seq></items></channel>
		<image><title>标志</title></image>
		<item rdf:about="https://news.example.com/1"><title>大桥</title></item></rdf:RDF>
	EOF
}

@test "Atom's text, HTML and XHTML each give their own text" {
	atom '<title>一</title><content type="text">用 &lt;b&gt;粗&lt;/b&gt; 和 &amp;amp;</content>
		<updated>2024-03-06T00:00:00Z</updated><published>2024-03-05T00:00:00Z</published>
		<link rel="self" href="/self"/><link href="1"/>' \
		'<title type="html">&lt;i&gt;二&lt;/i&gt;</title><summary type="html">&lt;p&gt;甲&lt;/p&gt;乙</summary>
		<updated>2024-03-06T00:00:00Z</updated><source><title>他报</title></source>' \
		'<title>三</title><content type="xhtml"><x:div xmlns:x="http://www.w3.org/1999/xhtml">
		<x:p>甲&lt;p&gt;</x:p><x:p>乙<x:br/>丙</x:p></x:div></content>' | ingest >out
	gives '[.title, .content]' '["一","用 <b>粗</b> 和 &amp;"] ["二","甲\n乙"] ["三","甲<p>\n乙\n丙"]' <out
	gives '.publishTime[:10], .url' '2024-03-05 https://news.example.com/a/1 2024-03-06 null null null' <out
}

@test "a sloppy feed loses no text" {
	{
		printf '\n \n'
		rss $'<title>AT&T&nbsp;与\b<红楼梦> a<b &foo; &#55357;&#56832;&#1;</title><link>http://a.example/?a=1&copy=2</link>' \
			'<title>二&mdash;</title><description><p class=x>甲<br>乙 & 丙]]&gt;</p><img src=a.jpg></description>'
	} | ingest >out
	gives .title 'AT&T 与<红楼梦> a<b &foo; 😀 二—' <out
	gives '.url // (.content | tojson)' 'http://a.example/?a=1&copy=2 "甲\n乙 & 丙"' <out
}

@test "a malformed item is rejected by its line, and costs no other" {
	local bad

	for bad in '<title>乙' '<title>乙</title><link>' $'<title>\xb1\xb1</title>' '<title><![CDATA[乙</title>' \
		'<title>乙</title><pubDate>不久</pubDate>' '<title>乙</title><a b=c/>' \
		"$(printf '<a>%.0s' {1..300})" "<title>$(printf '乙%.0s' {1..999})</title>"; do
		rss '<title>甲</title>' "$bad" '<title><![CDATA[丙]]></title>' >feed.xml
		GAOKU_MAX_RECORD=2K fails 65 'feed.xml:4: ' ingest feed.xml
		gives .title '甲 丙' <<<"$output"
	done
	rss '<title>甲</title>' '<title>乙</title>' | sed '3s,</item>,,' >feed.xml
	fails 65 'feed.xml:3: the item is malformed XML' ingest feed.xml
	gives .title 乙 <<<"$output"
}

@test "a feed that is cut short gives its whole items, and an error" {
	rss '<title>甲</title>' '<title>乙</title>' >feed.xml
	fails 65 'cut short' ingest <(head -n 3 feed.xml)
	gives .title 甲 <<<"$output"
	fails 65 'cut short' ingest <(head -c -30 feed.xml)
}

@test "a feed that declares gb2312 is read as GB18030" {
	rss '<title>朱镕基𠮷</title>' | sed s/utf-8/gb2312/ | iconv -t gb18030 | ingest |
		gives '.title, .source' '朱镕基𠮷 云岚日报'
}

@test "plain entities are expanded, and external and nested ones are refused" {
	echo 秘密 >secret
	with() { rss '<title>&a;</title>' | sed "1a <!DOCTYPE rss SYSTEM \"secret\" [$1]>" >feed.xml; }
	with '<!ENTITY a "云岚&#38;">'
	ingest feed.xml | gives .title '云岚&'
	with "<!ENTITY a SYSTEM \"file://$PWD/secret\">"
	fails 65 'entity "a" is external' ingest feed.xml
	same "$output" ''
	with '<!ENTITY b "哈"><!ENTITY a "&b;&b;&b;">'
	fails 65 'entity "a" is external, nested' ingest feed.xml
}

@test "ids are the same on every load, and differ between feeds" {
	rss '<guid>1</guid><title>甲</title>' | ingest | store put
	name=青州晚报 rss '<guid>1</guid><title>乙</title>' | ingest | store put
	rss '<guid>1</guid><title>甲（更新）</title>' '<guid>https://a.example/2</guid><title>丙</title>' | ingest | store put
	search | jq -s 'sort_by(.title)[]' | gives .title '丙 乙 甲（更新）'
	store get https://a.example/2 | gives .url https://a.example/2
}

@test "each of several feeds in one input names its items, even with its title last" {
	{ rss '<title>甲</title>' && echo '<rss><channel><item><title>乙</title></item><title>晚报</title></channel></rss>'; } |
		ingest | gives .source '云岚日报 晚报'
}

@test "a WordPress export gives its published posts only" {
	post() {
		echo "<title>$1$2</title><wp:post_type>$1</wp:post_type><wp:status>$2</wp:status>${3:-}"
	}
	rss "$(post post publish '<excerpt:encoded>摘</excerpt:encoded><wp:post_password/>
		<content:encoded><![CDATA[[caption id="a"]<div>图</div>[/caption]一'$'\n\n''二]]></content:encoded>
		<wp:post_date>2024-03-05 01:30:00</wp:post_date><wp:post_date_gmt>2024-03-05 00:30:00</wp:post_date_gmt>
		<wp:comment><wp:comment_content>评</wp:comment_content></wp:comment>')" \
		"$(post attachment inherit)" "$(post nav_menu_item publish)" "$(post post draft)" "$(post post private)" \
		"$(post post trash)" "$(post post publish '<wp:post_password>x</wp:post_password>')" >site.xml
	fails 0 'left out 6 items' ingest site.xml
	gives '[.title, .content, .publishTime]' '["postpublish","图\n一\n二","2024-03-05T08:30:00+08:00"]' <<<"$output"
}

@test "NewsML-G2 gives its text items with their status, unless they are under embargo" {
	item() {
		echo "<newsItem guid=\"urn:newsml:a.example:20240305:$1\"><itemMeta>$2<provider qcode=\"nprov:YL\"/>
			<firstCreated>2024-03-05T00:30:00Z</firstCreated></itemMeta>
			<contentMeta><headline>题$1</headline></contentMeta><contentSet><inlineXML>$3</inlineXML></contentSet></newsItem>"
	}
	{
		echo '<newsMessage xmlns="http://iptc.org/std/nar/2006-10-01/"><header/><itemSet>'
		item 1 '' '<html xmlns="http://www.w3.org/1999/xhtml"><head><title>头</title></head><body><p>一</p><p>二</p></body></html>'
		item 2 '<pubStatus qcode="stat:canceled"/>' \
			'<nitf><body><body.head>头</body.head><body.content><hl2>一</hl2>二</body.content></body></nitf>'
		item 3 '<embargoed>2999-01-01T00:00:00Z</embargoed>' ''
		item 4 '<itemClass qcode="ninat:picture"/>' ''
		echo '</itemSet></newsMessage>'
	} | ingest | gives '[.title, .content, .source, .status]' '["题1","一\n二","YL","ENABLE"] ["题2","一\n二","YL","DELETE"]'
}

@test "Sogou's documents have no root, and bare ampersands" {
	printf '<doc>\n<url>http://a.example/?a=%s&b=2</url>\n<docno>d%s</docno>\n<contenttitle>题%s</contenttitle>\n<content>A&B\ue40c<一></content>\n</doc>\n' \
		1 1 1 2 2 2 | iconv -t gb18030 | ingest --encoding gb18030 |
		gives '[.id, .title, .content, .url]' \
			'["d1","题1","A&B\n<一>","http://a.example/?a=1&b=2"] ["d2","题2","A&B\n<一>","http://a.example/?a=2&b=2"]'
}

@test "a JSON Feed gives its items, in any layout" {
	local layout

	cat >feed.json <<-'EOF'
		{"version":"https://jsonfeed.org/version/1.1","title":"云岚日报","description":"本地新闻","items":[
		{"id":"n1","title":"大桥通车","content_html":"<p>今天通车。</p>","date_published":"2024-03-05T08:00:00+08:00"},
		{"id":"n2","content_text":"<b>茶</b>农上山。","date_modified":"2024-03-06T08:00:00+08:00","authors":[{"name":"林"}]}]}
	EOF
	ingest feed.json >out
	gives '[.title, .content, .publishTime[:10], .source, .author]' \
		'["大桥通车","今天通车。","2024-03-05","云岚日报",null] [null,"<b>茶</b>农上山。","2024-03-06","云岚日报","林"]' <out
	for layout in -c -S -cS; do
		same "$(jq "$layout" . feed.json | ingest | jq -S .)" "$(jq -S . out)"
	done
	jq '.items = []' feed.json | ingest | gives . ''
	lacks "$(jq '.title = "晚报"' feed.json | ingest)" "$(head -n 1 out | jq .id)"
}

@test "other XML, and a feed given to another program, are named for what they are" {
	echo '<?xml version="1.0"?><news><row><title>甲</title></row></news>' >other.xml
	fails 65 'it is XML of an unknown kind, which begins with <news>' ingest other.xml
	fails 65 'it is XML of an unknown kind' ingest <(sed s/news/feed/g other.xml)
	rss '<title>甲</title>' >feed.xml
	echo '{"version":"https://jsonfeed.org/version/1","title":"日报","items":[]}' >feed.json
	fails 65 'it is a feed' hotwords feed.xml
	fails 65 'it is a feed' hotwords feed.json
	fails 65 'it is an HTML page' hotwords <<<'<html><p>甲</p></html>'
	fails 65 'it is a feed' hotwords --text feed.xml
	fails 65 'it is a feed' search --from feed.xml
	fails 65 'it is a feed' events add feed.xml
	printf '<Export>\nid,title\n1,甲\n' | ingest | gives .title 甲
}

@test "a folder's feeds are read, and its other XML and JSON are skipped" {
	mkdir saved
	rss '<title>甲</title>' >saved/a.xml
	atom '<title>乙</title>' | gzip >saved/b.atom.gz
	echo '{"version":"https://jsonfeed.org/version/1.1","items":[{"id":"1","title":"丙"}]}' >saved/c.json
	echo '<urlset/>' >saved/sitemap.xml
	echo '{"title":"设置"}' >saved/settings.json
	fails 0 'skipped 2 files' ingest saved
	gives .title '甲 乙 丙' <<<"$output"
}

@test "the description of a video or a podcast is its summary" {
	rss '<title>甲</title><itunes:summary>一</itunes:summary>' | ingest | gives .content 一
	atom '<title>乙</title><media:group xmlns:media="http://search.yahoo.com/mrss/">
		<media:description>二</media:description></media:group>' | ingest | gives .content 二
}
