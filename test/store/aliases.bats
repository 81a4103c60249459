#!/usr/bin/env bats
# bats file_tags=sqlite,cluster
# Aliases and corrections of names, and how searches, counts and analyses follow them.

load ../support/helpers
load ../search/search

# tagged TEXT...: stores articles numbered from 1, in which [P name], [L name] and [O name] mark the
# entities. So these tests do not depend on what the tagger finds.
tagged() {
	printf '%s\n' "$@" | python3 "$BATS_TEST_DIRNAME/marked_names.py" | store put
}

# names [OPTION...]: the counted names, as NAME:COUNT.
names() {
	search --by entities.text "$@" | jq -r '"\(.["entities.text"]):\(.count)"' | xargs
}

# hot TYPE: the hot names of a type, as NAME:MENTIONS:ARTICLES.
hot() {
	search | hotwords --type "$1" | jq -r '"\(.word):\(.freq):\(.docs)"' | sort | xargs
}

@test "shipped aliases count as one name, once for each article" {
	tagged '[O 国家发改委]说' '[O 国家发展改革委]即[O 国家发改委]' '[O 俄国防部]说' '[O 俄罗斯国防部]说' \
		'[L 苏丹]' '[L 南苏丹]' '[O 伊外交部]' '[O 伊朗外交部]'
	same "$(sorted_ids --entity 国家发改委)" '1 2'
	same "$(sorted_ids -q 'org:国家发展改革委')" '1 2'
	same "$(sorted_ids --entity 俄国防部)" '3 4'
	same "$(sorted_ids --entity 苏丹)" 5
	same "$(sorted_ids --entity 伊朗外交部)" 8
	same "$(names -n 2)" '俄罗斯国防部:2 国家发展改革委:2'
	same "$(names --entity 国家发改委)" 国家发展改革委:2
	search --by year,entities.text --entity 国家发改委 | gives '.[]' 'null 国家发展改革委 2'
	has "$(hot ORG)" 国家发展改革委:3:2
	same "$(sorted_ids 国家发展改革委)" 2
	has "$(on_terminal 'search 国家发展改革委')" 'also written 国家发改委'
	lacks "$(on_terminal 'search 苏丹')" 'also written'
}

@test "alias joins names at once, and unalias parts them" {
	tagged '[O 云岚交通集团]' '[O 云交]' '[O 云岚交通]和[O 云交]'
	wordlib alias 云岚交通集团 云交
	same "$(names)" '云岚交通集团:3 云岚交通:1'
	wordlib alias 云交 云岚交通
	same "$(names)" 云岚交通集团:3
	same "$(hot ORG)" 云岚交通集团:4:3
	wordlib alias 云交 云岚交通集团
	same "$(names)" 云交:3
	wordlib unalias 云交 云岚交通集团
	same "$(names)" '云交:2 云岚交通集团:1'
	wordlib unalias 云交
	same "$(names)" '云交:2 云岚交通:1 云岚交通集团:1'
	fails 66 'not an alias of' wordlib unalias 云交 云岚交通
	fails 66 'no other name' wordlib unalias 云交
	fails 64 'a name and then its aliases' wordlib alias 云交
	fails 65 'only punctuation' wordlib alias 云交 ·
	fails 65 'no name to stand for' wordlib add --list alias 云交
}

@test "a shipped alias can be parted, restored, moved and made the main name" {
	tagged '[O 国家发改委]' '[O 国家发展改革委]'
	wordlib unalias -n 国家发改委 | gives .parted 1
	same "$(names)" 国家发展改革委:2
	wordlib unalias 国家发改委 国家发展改革委
	same "$(sorted_ids --entity 国家发改委)" 1
	wordlib remove --list alias 国家发改委
	same "$(sorted_ids --entity 国家发改委)" '1 2'
	wordlib alias 国家发改委 国家发展改革委
	same "$(names)" 国家发改委:2
	has "$(wordlib alias 云交 国家发展改革委 2>&1)" 'no longer an alias of "国家发改委"'
	same "$(names)" '云交:1 国家发改委:1'
}

@test "aliases are exported, and imported from lines, tables and records" {
	wordlib alias 云岚交通集团 云交 'Yunlan Transit'
	wordlib alias 国家发改委 国家发展改革委
	wordlib unalias 黎真主党
	wordlib add 青溪
	for style in '--list alias' '--format csv' '--format ndjson'; do
		# shellcheck disable=SC2086 # The style is two arguments.
		wordlib export $style >exported
		# shellcheck disable=SC2086
		elsewhere "${style##* }" wordlib import ${style%%--format*} exported
		same "$(elsewhere "${style##* }" wordlib list --list alias)" "$(wordlib list --list alias)"
	done
	same "$(wordlib export)" 青溪
	printf '全称,简称\n青溪大学,青大、溪大\n' >table.csv
	wordlib import table.csv
	printf '# 注释\n青溪医院　青医\n青溪银行，青行\n' | wordlib alias
	echo '{"name":"青溪港","alias":["青港"]}' | wordlib alias
	wordlib list --list alias 青溪 | gives .word '溪大 青医 青大 青港 青行'
	echo '{"name":"青溪港","alias":["青港"]}' | wordlib alias -v | gives .added 0
}

@test "a surname after a full name is that person, unless it is in doubt" {
	tagged '[P 凯文·沃什]说。[P 沃什]又说' '[P 沃什]说' '[P 凯文·哈塞特]和[P 凯文]' \
		'[P 比尔·克林顿]和[P 希拉里·克林顿]。[P 克林顿]说' '[P 特朗普]和[P 埃里克·特朗普]。[P 特朗普]说' \
		'[P 穆杰塔巴·哈梅内伊]说。[P 穆杰塔巴]悼念[P 哈梅内伊]' '总统的女儿[P 安娜·柯瓦奇]说，[P 柯瓦奇]很好'
	same "$(names --where id=1)" 凯文·沃什:1
	has "$(hot PERSON)" 凯文·沃什:2:1
	same "$(sorted_ids --entity 凯文·沃什)" 1
	same "$(sorted_ids --entity 沃什)" '1 2'
	for name in 凯文:1 克林顿:1 特朗普:1 哈梅内伊:1 柯瓦奇:1; do has " $(names) " " $name "; done
	wordlib unalias 凯文·沃什 沃什
	same "$(names --entity 沃什)" '沃什:2 凯文·沃什:1'
	wordlib remove --list alias 沃什
	same "$(names --where id=1)" 凯文·沃什:1
}

@test "a name defined in brackets is an alias within its article" {
	tagged '[O 云岚交通建设集团]（以下简称“云岚交建”）说。[O 云岚交建]又说' '[O 青溪茶业协会]([O 青茶协])说' \
		'[O 青溪大学]（[L 云岚]）' '[O 青溪数据中心](Qingxi Data Centre, 简称QDC)' '[O 青溪银行]（600001）'
	same "$(names)" '云岚:1 云岚交通建设集团:1 青溪大学:1 青溪数据中心:1 青溪茶业协会:1 青溪银行:1'
	has "$(hot ORG)" 云岚交通建设集团:3:1
	same "$(sorted_ids --entity 云岚交建) $(sorted_ids --entity qdc)" '1 4'
}

@test "a short form that is listed as another type is not linked" {
	tagged '[P 安娜·柯瓦奇]说，[P 柯瓦奇]很好'
	wordlib add --type ORG 柯瓦奇
	same "$(names --entity-type org) $(sorted_ids -q org:柯瓦奇)" '柯瓦奇:1 1'
}

@test "a body is one name in all its terms, and a party congress in all its forms" {
	tagged '[O 十四届全国人大]' '[O 第十三届全国人民代表大会]' '[O 政协第十四届全国委员会]' '[O 全国政协]' \
		'[O 九三学社第十五届中央委员会]' '[O 第十四届中央委员会]' '[O 新一届立法会]' \
		'[O 二十大]' '[O 中国共产党第二十次全国代表大会]' '[O 中共十九大]'
	same "$(names -n 3)" '中共二十大:2 全国人大:2 全国政协:2'
	for name in 九三学社中央委员会 第十四届中央委员会 新一届立法会 中共十九大; do has "$(names)" " $name:1"; done
	same "$(sorted_ids --entity 全国人大), $(sorted_ids --entity 十四届全国人大)" '1 2, 1'
	same "$(sorted_ids --entity 二十大)" '8 9'
	has "$(hot ORG)" 全国人大:2:2
	wordlib unalias 十四届全国人大
	same "$(names --where id=1) $(sorted_ids --entity 全国人大)" '十四届全国人大:1 2'
}

@test "hyphens, dots and padding do not make another name" {
	tagged '[P 迪亚斯-卡内尔]' '[P 迪亚斯·卡内尔]' '[P 迪亚斯・卡内尔]' '[P 王　岚]' '[P 王岚]'
	same "$(names)" '迪亚斯·卡内尔:3 王岚:2'
	same "$(hot PERSON)" '王岚:2:2 迪亚斯·卡内尔:3:3'
	same "$(sorted_ids --entity 迪亚斯-卡内尔) $(sorted_ids --entity 王岚)" '1 2 3 4 5'
	wordlib add --list black 迪亚斯-卡内尔
	same "$(names --where 'id!=0' | cut -d' ' -f1)" 王岚:2
	same "$(sorted_ids --entity 迪亚斯·卡内尔)" ''
}

@test "black, retyped and white words apply to searches and counts at once" {
	tagged '山水[P 林田湖]草' '[O 普惠]金融' '[P 普惠]' '[P 巴赫穆特]' '青溪[P 老街]坊' '在青溪老街' '[O 青溪老街商会]'
	wordlib add --list black 林田湖
	wordlib add --list black --type ORG 普惠
	wordlib add --type POSITION 巴赫穆特 青溪老街
	same "$(names)" '青溪老街:3 巴赫穆特:1 普惠:1 青溪老街商会:1'
	same "$(names --entity-type place | cut -d' ' -f1,2)" '青溪老街:3 巴赫穆特:1'
	same "$(hot POSITION) $(hot PERSON)" '巴赫穆特:1:1 青溪老街:3:3 普惠:1:1'
	same "$(sorted_ids --entity 林田湖)$(sorted_ids --entity 老街)$(sorted_ids -q person:巴赫穆特)" ''
	same "$(sorted_ids --entity 普惠) $(sorted_ids -q place:巴赫穆特) $(sorted_ids 林田湖)" '3 4 1'
	has "$(on_terminal 'search --entity 林田湖')" 'on the black list'
	store get 5 | gives '._version, .correctedNames[].text, .entities[].text' '1 青溪老街 老街'
	search >before.ndjson
	wordlib remove 青溪老街
	same "$(sorted_ids --entity 老街) $(names --where id=5)" '5 老街:1'
	same "$(names --from before.ndjson --where id=5)" 老街:1
	store get 5 | gives .correctedNames null
	store check >/dev/null
}

@test "reindex applies white names that were stored without wordlib" {
	tagged '在青溪老街'
	echo '{"id":"white:POSITION:青溪老街","word":"青溪老街","list":"white","type":"POSITION"}' | store put -c words
	same "$(sorted_ids --entity 青溪老街)" 1
	reindex --changed >/dev/null
	same "$(names)" 青溪老街:1
}

@test "entities that another program supplied are counted too" {
	echo '{"id":"1","title":"会议","entities":[{"text":"国家发改委","type":"ORG"},{"text":"芯片","type":"GOODS"}]}' >given
	same "$(names --from given) $(names --from given --entity-type org)" '国家发展改革委:1 芯片:1 国家发展改革委:1'
}

@test "aliases that were stored in a circle still give one name" {
	tagged '[O 甲乙]' '[O 丙丁]'
	printf '{"id":"%s","word":"%s","list":"alias","name":"%s"}\n' 1 甲乙 丙丁 2 丙丁 甲乙 | store put -c words
	same "$(names)" 丙丁:2
}

@test "an alias has the encyclopedia note of its main name" {
	tagged '[O 云交]即[O 云岚交通集团]，[O 国家发改委]说'
	printf 'word,explanation\n云交,简称\n云岚交通集团,公司\n国家发展改革委,部委\n' >glossary.csv
	wordlib alias 云岚交通集团 云交
	search | pedia --glossary glossary.csv | store put
	store get 1 | gives '.pedia[] | .term, .abstract, .name // .spellings[], (.positions | length)' \
		'国家发改委 部委 国家发展改革委 1 云岚交通集团 公司 云交 2'
	store check >/dev/null
}

@test "a black main name takes the notes of its aliases too" {
	tagged '[O 世卫组织]说'
	printf 'word,explanation\n世卫组织,机构\n' >glossary.csv
	search | pedia --glossary glossary.csv | gives '.pedia[].term' 世卫组织
	wordlib add --list black 世界卫生组织
	search | pedia --glossary glossary.csv | gives '.pedia | length' 0
}

@test "filing takes an alias for its main name" {
	echo '{"id":"1","title":"陈青溪会见大河实业代表团","publishTime":"2024-03-05"}' >article.ndjson
	events add --time 2024-03-05 --name 陈青溪会见云岚交通建设集团代表团 >/dev/null
	archive article.ndjson | gives .archiveStatus null
	wordlib alias 云岚交通建设集团 大河实业
	archive article.ndjson | gives .archiveStatus AI
}

@test "every program agrees after random aliases and corrections" {
	python3 "$BATS_TEST_DIRNAME/names_agree.py" "${GAOKU_TEST_SEED:-1}"
}
