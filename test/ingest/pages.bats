#!/usr/bin/env bats
# Saved pages: their story, title, time and encoding. All the pages are invented.

load ../support/helpers

TITLE=云岚大桥通车
ONE=云岚跨江大桥今天上午正式通车，两岸车程由四十分钟缩短到八分钟。
TWO=大桥全长三点二公里，双向六车道，建设历时四年，预计每天通行车辆五万辆。
STORY="<p>$ONE</p><p>$TWO</p>"
MENU='<div><a href="/">首页</a> <a href="/s">体育</a> <a href="/x">星座</a></div>'
FOOT='<div><a href="/a">关于我们</a> 云岚网 版权所有</div>'
TIME=2024-03-05T08:30:00+08:00

# Usage: page BODY [HEAD [TITLE]]
page() {
	echo "<html><head><title>${3-$TITLE}</title>${2-}</head><body>$1</body></html>" >page.html
}

# Usage: repeat COUNT TEXT, in which %g is the number
repeat() {
	seq -f "$2" "$1"
}

field_is() {
	same "$(ingest page.html | jq -r "$1")" "$2"
}

story_is() {
	field_is .content "$(printf '%s\n' "$@")"
}

@test "the story comes without menus, footers and other stories" {
	page "$MENU<div class=post><h1>$TITLE</h1>$STORY</div>$FOOT"
	story_is "$ONE" "$TWO"
	page "<div><h1>$TITLE</h1>$STORY</div><div><article><a href=/2>港口扩建工程开工</a></article></div>"
	story_is "$ONE" "$TWO"
	page "$MENU<h1>$TITLE</h1><div>【字体：大 中 小】【打印】</div>$STORY<p>分享到：微信 微博</p>
		<p>上一篇：<a href=/1>港口开工</a></p><h3>相关阅读</h3><p>港口扩建工程昨天开工，工期两年。</p>$FOOT"
	story_is "$ONE" "$TWO"
}

@test "a short story beats a long thread of comments, named or not" {
	local comment='<div>我每天都从这里过江，以前要绕很远的路，现在方便多了，真是太好了。</div>'

	page "$MENU<h1>$TITLE</h1><div><p>$ONE</p></div><div id=commentList>$(repeat 200 "<p>%g楼</p>$comment")</div>"
	story_is "$ONE"
	page "$MENU<h1>$TITLE</h1><div><p>$ONE</p></div><ul>
		$(repeat 200 "<li><div>网友%g 2024-03-09 10:00</div>$comment</li>")</ul>"
	story_is "$ONE"
	field_is .publishTime null
	page "$MENU<h1>$TITLE</h1><div><p>$ONE</p></div><div>网友评论</div><div>$(repeat 200 "<p>%g</p>$comment")</div>"
	story_is "$ONE"
}

@test "a video's comments are not its story, nor is the text of a sidebar" {
	page "$MENU<h1>$TITLE</h1><video></video><div class=comments><a href=/u>网友</a>$STORY</div>"
	story_is null
	page "$MENU<div><div><h1>$TITLE</h1><p>$ONE</p></div><div><p>云岚网成立于二十年前，是本市的门户。</p></div></div>"
	story_is "$ONE"
}

@test "an advertisement inside the story does not cut it short" {
	page "$MENU<h1>$TITLE</h1><div><div><p>$ONE</p></div><div><a href=/1>好房</a><br><a href=/2>好车</a></div><div>$STORY</div></div>"
	story_is "$ONE" "$ONE" "$TWO"
}

@test "teasers with summaries are not the story" {
	page "$MENU<div><h1>$TITLE</h1><div><p>$ONE</p></div>
		$(repeat 20 '<div><a href=/%g>港口扩建工程开工</a><p>港口扩建工程昨天开工，建成后吞吐量将翻一番，工期两年。</p></div>')</div>"
	story_is "$ONE"
}

@test "a page that is laid out with tables and line breaks" {
	page "<table><tr><td colspan=2>今天是：2025年1月9日 星期四<tr><td>$(repeat 9 '<a href=/%g>政务公开</a><br>')
		<td><table><tr><td><font size=5><b>$TITLE</b></font><tr><td>发布时间：2024-3-5 8:30 来源：市交通局 作者：林岚 点击：12
		<tr><td>　　$ONE<br><br>　　$TWO<br>市交通局</table><tr><td>主办：云岚市政府 云ICP备1号</table>" '' 云岚市人民政府
	story_is "$ONE" "$TWO" 市交通局
	field_is '[.title, .publishTime, .source, .author] | join(" ")' "$TITLE $TIME 市交通局 林岚"
}

@test "a government notice keeps its table, attachment and signature" {
	page "$MENU<table><tr><td>成文日期<td>2024-02-01<td>发布日期<td>2024-03-05 08:30</table><h1>$TITLE</h1>
		<div><p>各单位：</p><p>$ONE</p><table>$(repeat 3 '<tr><td>2024年4月%g日<td>封闭检修，请绕行。')</table>
		<p><a href=/1.pdf>附件：绕行图</a></p><p>市交通局</p><p>2024年2月1日</p></div>$FOOT"
	story_is 各单位： "$ONE" 2024年4月{1,2,3}'日 封闭检修，请绕行。' 附件：绕行图 市交通局 2024年2月1日
	field_is .publishTime "$TIME"
}

@test "a story in many small sections, which a script reveals and dates" {
	page "<h2 class=media_title>$TITLE</h2><div class=meta_list>原创 <a href=#>云岚发布</a> 昨天的云岚</div>
		<div style='visibility: hidden'><section><section><p>通车了</p></section></section>
		<section><section><section>$STORY</section></section></section><p><a href=/1>去年的报道</a></p>
		$(repeat 2 '<section><section><span>第%g站</span></section><section>风景很好</section></section>')</div>
		<div class=qr_code>关注我们</div><script>var ct = '1709598600'; f('</div><p>脚本。</p>')</script>"
	story_is 通车了 "$ONE" "$TWO" 去年的报道 第1站 风景很好 第2站 风景很好
	field_is .publishTime "$TIME"
}

@test "a picture story keeps every caption, and a live report every entry" {
	page "$MENU<h1>$TITLE</h1><div>$(repeat 3 '<figure><img src=a.jpg><figcaption>大桥的第%g座桥塔</figcaption></figure>')</div>$FOOT"
	story_is 大桥的第{1,2,3}座桥塔
	page "$MENU<h1>$TITLE</h1><div>2024-03-05 08:30</div>
		<div>$(repeat 3 "<div><div>2024-03-05 09:0%g</div><p>$ONE</p></div>")</div>$FOOT"
	story_is '2024-03-05 09:01' "$ONE" '2024-03-05 09:02' "$ONE" '2024-03-05 09:03' "$ONE"
}

@test "an e-paper, with the issue's other articles beside the story" {
	page "<div>第01版：要闻</div><ul><li><a href=1.htm>$TITLE</a><li><a href=2.htm>港口扩建工程开工</a></ul>
		<div><h3>两岸期盼多年</h3><h1>$TITLE</h1><p>《云岚日报》（2024年03月05日 第01版）</p><div>$STORY</div></div>" '' 云岚日报数字报
	story_is "$ONE" "$TWO"
	field_is '.title + .publishTime' "${TITLE}2024-03-05T00:00:00+08:00"
}

@test "hidden text is left out, unless it is all the story there is" {
	page "<h1>$TITLE</h1><div style='DISPLAY: none'>$TWO$TWO$TWO$TWO</div><p>$ONE<span hidden>广告</span></p><p class='a hide'>$TWO</p>"
	story_is "$ONE"
	page "$MENU<h1>$TITLE</h1><p>加载中</p><textarea>$STORY$STORY</textarea>"
	story_is "$ONE" "$TWO" "$ONE" "$TWO"
}

@test "malformed markup and misleading names lose nothing" {
	page "$MENU</body></html><h1>$TITLE</h1><div><p>$ONE</p></body></html><html><body><p>$TWO</div>$FOOT"
	story_is "$ONE" "$TWO"
	page "<div class=nav>$MENU<form><div class=has-sidebar><h1>$TITLE</h1><div class=share-content>$STORY</div>$FOOT"
	story_is "$ONE" "$TWO"
	page "$MENU<h1>$TITLE</h1><p>$ONE</p><div class=with-sidebar>$STORY$STORY</div>$FOOT"
	story_is "$ONE" "$ONE" "$TWO" "$ONE" "$TWO"
	page "<a href=/>首页<div><h1>$TITLE</h1>$STORY</div>"
	story_is "$ONE" "$TWO"
}

@test "a short or plain page loses nothing" {
	page '<p>今天停水</p>'
	story_is 今天停水
	page "<h1>$TITLE</h1><div>各位同事</div><div>$STORY</div><div>特此通知</div><ul><li>甲<li>乙</ul>"
	story_is 各位同事 "$ONE" "$TWO" 特此通知 甲 乙
	page "<p>2024年3月5日大桥通车</p>$STORY"
	story_is 2024年3月5日大桥通车 "$ONE" "$TWO"
	page '床前明月光<br>疑是地上霜'
	story_is 床前明月光 疑是地上霜
	page '<p>2024年3月5日，大桥通车。</p><p>法院认定，照片的版权所有人是林岚。</p><p>详见<a href=/1>市交通局的通告全文</a>。</p>'
	story_is 2024年3月5日，大桥通车。 法院认定，照片的版权所有人是林岚。 详见市交通局的通告全文。
	field_is .publishTime null
	page '<h1>Bridge opens</h1><p>The bridge opened today.</p><h2>Cost</h2><p>It cost little</p>' '' 'Bridge opens | Daily'
	story_is 'The bridge opened today.' Cost 'It cost little'
}

@test "the title comes without the names of the site and its sections" {
	local title

	page "<h1>云岚网</h1><div class=tit>$TITLE</div>$STORY" '' "${TITLE}_本地新闻_云岚网"
	field_is .title "$TITLE"
	for title in "${TITLE}_本地_云岚新闻-The Daily" "$TITLE - 云岚市人民政府门户网站" "云岚网-$TITLE" "$TITLE--社会--云岚网" "$TITLE | 岚报"; do
		page "<h1>云岚网</h1>$STORY" '' "$title"
		field_is .title "$TITLE"
	done
	for title in 迪亚斯-卡内尔访问云岚 1-10月投资增长 '观察|云岚大桥为何提前通车' 大桥通车——两岸的期盼 云岚开通5G网; do
		page "$STORY" '' "${title}_云岚网"
		field_is .title "$title"
	done
	page "<p>云岚大桥通车<br>两岸车程缩短</p>$STORY" '' '云岚大桥通车 两岸车程缩短_云岚网'
	field_is .title '云岚大桥通车 两岸车程缩短'
	story_is "$ONE" "$TWO"
}

@test "the time comes from metadata, or else from the byline" {
	local byline head

	for byline in '<div class=info>2024年03月05日 08:30　来源：云岚日报</div>' '<p><span>2024/03/05</span><span>08:30</span><span>12</span></p>' \
		'<p>发布时间：2024-03-05 08:30，来源：云岚日报</p>' '<p>林岚 云岚日报 2024-03-05 08:30 发表于 云岚 阅读 1234 评论 12 手机版</p>' \
		'<time datetime="2024-03-05T00:30:00Z">3小时前</time>' '<p>来源：<a href=/>云岚日报社新闻中心融媒体编辑部</a> 2024.03.05 08:30</p>'; do
		page "<div>2025年1月9日 星期四</div><h1>$TITLE</h1>$byline$STORY"
		field_is .publishTime "$TIME"
		story_is "$ONE" "$TWO"
	done
	for head in '<meta name=PubDate content="2024-03-05 08:30">' '<meta name=firstpublishedtime content=2024-03-05-08:30:00>' \
		"<script type=application/ld+json>{\"@graph\":[{\"comment\":{\"datePublished\":\"2025-01-01\"},\"datePublished\":\"$TIME\"}]}</script>"; do
		page "<h1>$TITLE</h1><p>2024-03-07</p>$STORY" "$head"
		field_is .publishTime "$TIME"
	done
	page "<h1>$TITLE</h1><p>2024-03-05 08:30</p>$STORY" '<meta name=publishdate content=2024-03-05>'
	field_is .publishTime "$TIME"
	page "<h1>$TITLE</h1><p>发布时间：03-05</p>$STORY" '<meta itemprop=dateModified content="2024-03-05 08:30">'
	field_is .publishTime "$TIME"
	page "<h1>$TITLE</h1><div>$STORY</div><div>发布于 2024-03-05 08:30</div>"
	field_is .publishTime "$TIME"
}

@test "the time never comes from a clock, a sidebar or a comment" {
	page "<div>2025年1月9日 星期四</div><h1>$TITLE</h1><div>$STORY</div>
		<ul><li><a href=/1>港口扩建工程今天开工</a> 2024-01-01</ul><aside><time datetime=2024-01-02>1月2日</time></aside>
		<div class=comment><meta itemprop=datePublished content=2024-01-03>发表于 2024-01-03</div>
		<script>more = [{pubtime: '2024-01-04'}, {pubtime: '2024-02-05'}]</script>"
	field_is .publishTime null
	page "<h1>$TITLE</h1><div>$STORY<p>时间：2024年5月1日 9:00</p></div>"
	field_is .publishTime null
	page "<div>2025-01-09 10:00:00</div>$MENU<h1>$TITLE</h1>$STORY" '<meta itemprop=dateModified content=2025-01-09>'
	field_is .publishTime null
}

@test "the source, author and address, and one article however often it is loaded" {
	page "<h1>$TITLE</h1><p><span>来源：云岚日报</span><span>作者：林岚 江帆</span><a href=#>举报</a></p>$STORY" \
		'<meta name=author content=云岚网><link rel=canonical href=https://a.cn/1>'
	field_is '[.source, .author, .url] | join(",")' '云岚日报,林岚 江帆,https://a.cn/1'
	echo "<title>$TITLE</title><p>$TWO" >bare.html
	ingest page.html bare.html | store put
	ingest page.html bare.html | store put
	same "$(search | wc -l)" 2
}

@test "a page is read in the encoding that it declares, unless it is UTF-8" {
	page '<p>今天开园。</p>' '<!-- <meta charset=big5> --><meta http-equiv="Content-Type" content="text/html; charset=gb2312">' 喆园开放
	field_is '.title + .content' 喆园开放今天开园。
	iconv -t gb18030 page.html | ingest | gives '.title + .content' 喆园开放今天开园。
	page '<p>今日開園嘅。</p>' '<meta charset="big5">'  開園
	iconv -t big5-hkscs page.html | gzip | ingest | gives .content 今日開園嘅。
	iconv -t gb18030 page.html | ingest --encoding gbk | gives .content 今日開園嘅。
	page "$STORY" '<meta charset=klingon>'
	story_is "$ONE" "$TWO"
	iconv -t gb18030 page.html >other.html
	fails 65 'declares the unknown encoding "klingon"' ingest other.html
	page "$STORY"
	iconv -t gb18030 page.html >other.html
	fails 65 'add --encoding gb18030' ingest other.html
}

@test "a broken character costs the page only if it is in the article" {
	page "<h1>$TITLE</h1><div>$STORY</div><a href=/1>港口"$'\xe6\x89'"</a>" '<meta charset=gb2312>'
	story_is "$ONE" "$TWO"
	page "<p>$ONE"$'\xe6\x89'"</p>"
	fails 65 'not valid UTF-8' ingest page.html
}

@test "a page is recognised on stdin and under other names" {
	page "$MENU<h1>$TITLE</h1><p>用 &lt;p&gt; 分段。</p>"
	mkdir site
	cp page.html site/a.shtml
	{ echo '<?xml version="1.0" encoding="gbk"?>' && iconv -t gbk page.html; } >site/b.xhtml
	cp page.html site/c.txt
	cp page.html 'show.php?id=1'
	ingest site 'show.php?id=1' - <page.html | jq -r .content | uniq -c | xargs >seen
	same "$(<seen)" '5 用 <p> 分段。'
	cp page.html export.xls
	fails 65 'it is an HTML page' ingest export.xls
}

@test "a page that is deep or wide is read, and one past the limit is refused" {
	page "$(repeat 3000 '<div id=%g>')$STORY"
	story_is "$ONE" "$TWO"
	page "$(repeat 20000 '<p>第%g段。</p>')"
	same "$(ingest page.html | jq -r .content | wc -l)" 20000
	page "$(repeat 11000 '<div id=%g>')$STORY"
	fails 65 'nested deeper than the limit' ingest page.html
	page "$(repeat 9000 '<div id=%g>')$(repeat 9000 '%g</b>')"
	fails 65 'too many misplaced tags' ingest page.html
	page "<div $(repeat 9000 'a%g=1')>$STORY"
	story_is "$ONE" "$TWO"
}

@test "text beside the block that holds the headline and the story is left out" {
	cat >page.html <<-'EOF'
		<title>大桥下月通车_云岚网</title><div><a href=/>首页</a> <a href=/a>时政</a></div>
		<table><tr><td><table><tr><td><b>大桥下月通车</b></td></tr><tr><td>2024-03-05 08:30</td></tr>
		<tr><td>云岚市今天宣布，跨江大桥将于下月正式通车。<br>通车后，两岸通行时间将缩短至五分钟。</td></tr>
		</table></td><td>本站由云岚市委宣传部主办，欢迎投稿。</td></tr></table>
	EOF
	ingest page.html | gives .content '云岚市今天宣布，跨江大桥将于下月正式通车。 通车后，两岸通行时间将缩短至五分钟。'
}
