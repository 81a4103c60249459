#!/usr/bin/env bats
# wordlib suggest: the pairs of names that it proposes, and those that it must not.
# bats file_tags=sqlite,cluster

load learn

suggested() {
	wordlib suggest | jq -sc 'sort_by(.alias)[]' | gives '"\(.alias)>\(.name):\(.rule)"' "$1"
}

put_bureau() {
	put a '{O:青溪交通运输局}在{L:青溪}修路' '{O:青溪交运局}在{L:青溪}架桥' '{O:青溪交运局}检查{L:青溪}车站'
}

@test "wordlib suggest behaves as every program does" {
	behaves_as_program wordlib suggest
	suggested ''
	put_bureau
	behaves_as_writer wordlib suggest
}

@test "a suggestion has its evidence, changes nothing, and feeds wordlib alias" {
	put_bureau
	wordlib suggest | gives '[.nameArticles, .aliasArticles, .sharedArticles, .example, .exampleId] | @csv' \
		'1,2,0,"青溪交运局在青溪架桥","a2"'
	wordlib list | gives .word ''
	wordlib suggest | wordlib alias
	search --entity 青溪交运局 --sort id | gives .id 'a1 a2 a3'
	suggested ''
	wordlib unalias 青溪交通运输局 青溪交运局
	suggested ''
}

@test "each rule finds its pair, and the most useful comes first" {
	put a '{O:云岚交通建设集团}（以下简称“岚建”）中标' '{O:岚建}开工'
	put b '行长{P:凯文·岚什}访问{L:青溪}' '行长{P:岚什}离开{L:青溪}'
	put c '{O:黎巴嫩雪松党}在{L:黎巴嫩}集会' '{O:雪松党}在{L:黎巴嫩}参选'
	put d '{P:泽岚斯基}抵达{L:云港}'{。,！,？} '{P:泽兰斯基}视察{L:云港}'{。,！}
	suggested '岚什>凯文·岚什:surname 岚建>云岚交通建设集团:definition 泽兰斯基>泽岚斯基:transliteration 雪松党>黎巴嫩雪松党:country'
	wordlib suggest --top 1 | gives .alias 泽兰斯基
}

@test "different places, bodies and people are not paired" {
	put a '{L:苏丹}和{L:南苏丹}会谈' '{L:山西河曲}靠近{L:黄河}' '{L:陕西河曲}靠近{L:黄河}'
	put b '{O:青溪银行}和{O:青溪银行云港分行}、{O:青溪农业银行}在{L:云港}开会'
	put c '总统{P:岚文·沃克}在{L:云港}' '总统{P:岚文·史密斯}在{L:云港}' '总统{P:岚文}在{L:云港}' '总统{P:本·岚文}在{L:云港}'
	put d '议员{P:约翰·岚顿}在{L:云港}' '议员{P:玛丽·岚顿}在{L:云港}' '议员{P:岚顿}在{L:云港}'
	put e '夫人{P:梅拉·岚普}在{L:云港}' '总统{P:岚普}在{L:云港}'
	put f '{O:法国雪松党}在{L:法国}' '{O:德国雪松党}在{L:德国}' '{O:雪松党}在{L:法国}'
	put g '{O:云岚交通建设集团}（以下简称“公司”）中标'
	suggested ''
}

@test "taken-down articles are no evidence" {
	put_bureau
	echo '{"id":"a1","status":"DISABLE"}' | store put
	suggested ''
}
