-- A tenant's tables, version 1; crawl-load(5) explains them. A released version is never edited:
-- a change is a further file, listed in lib/reputation/tenants.c.
--
-- The key of every daily table begins with the day and the project, so that a load appends to it
-- and each step reads one range of it. No second key begins as the first does: with stale
-- statistics MySQL would choose it for a join, and read all of a project for each row.

-- What the account manager keeps.

CREATE TABLE IF NOT EXISTS wi_orm_project (
	project_id BIGINT NOT NULL,
	project_name TEXT NOT NULL,
	project_state SMALLINT NOT NULL, -- 1 is active
	PRIMARY KEY (project_id)
) $KEYED;

-- The competitors, and the project's own brand, whose brand_id is the project_id.
CREATE TABLE IF NOT EXISTS wi_orm_brand (
	project_id BIGINT NOT NULL,
	brand_id BIGINT NOT NULL,
	brand_name TEXT NOT NULL,
	PRIMARY KEY (project_id, brand_id)
) $KEYED;

CREATE TABLE IF NOT EXISTS wi_orm_keyword (
	project_id BIGINT NOT NULL,
	keyword_id BIGINT NOT NULL,
	keyword TEXT NOT NULL,
	PRIMARY KEY (project_id, keyword_id)
) $KEYED;

-- Advertorials. The counts are those of the project's latest crawl.
CREATE TABLE IF NOT EXISTS tf_b_softPaper (
	project_id BIGINT NOT NULL,
	url_key BIGINT NOT NULL,
	soft_id BIGINT NOT NULL,
	url TEXT NOT NULL,
	title TEXT,
	include_baidu BIGINT NOT NULL DEFAULT 0,
	include_sougou BIGINT NOT NULL DEFAULT 0,
	PRIMARY KEY (project_id, url_key),
	UNIQUE (soft_id, project_id)
) $KEYED;

-- The negative history. state is checked_state, unless a crawl after checked_date tells otherwise.
CREATE TABLE IF NOT EXISTS tf_b_sentiment_detail_origin (
	project_id BIGINT NOT NULL,
	url_key BIGINT NOT NULL,
	brand_id BIGINT NOT NULL,
	keyword_id BIGINT NOT NULL,
	channel_id BIGINT NOT NULL,
	sentiment_id BIGINT NOT NULL,
	url TEXT NOT NULL,
	title TEXT,
	sentiment_state SMALLINT NOT NULL DEFAULT 2,
	state VARCHAR(8) NOT NULL DEFAULT 'live', -- or 'gone'
	checked_state VARCHAR(8) NOT NULL DEFAULT 'live',
	checked_date DATE,
	PRIMARY KEY (project_id, url_key, brand_id, keyword_id, channel_id),
	UNIQUE (sentiment_id, project_id)
) $KEYED;

-- The twelve tables that are loaded from files.

CREATE TABLE IF NOT EXISTS to_b_crawl_channel_his (
	crawl_date DATE NOT NULL,
	project_id BIGINT NOT NULL,
	channel_id BIGINT NOT NULL,
	channel_name TEXT NOT NULL,
	engine VARCHAR(64) NOT NULL,
	PRIMARY KEY (crawl_date, project_id, channel_id)
) $KEYED;

CREATE TABLE IF NOT EXISTS to_b_crawl_keywrod_his (
	crawl_date DATE NOT NULL,
	project_id BIGINT NOT NULL,
	keyword_id BIGINT NOT NULL,
	keyword TEXT NOT NULL,
	PRIMARY KEY (crawl_date, project_id, keyword_id)
) $KEYED;

CREATE TABLE IF NOT EXISTS to_b_total_search_his (
	crawl_date DATE NOT NULL,
	project_id BIGINT NOT NULL,
	keyword_id BIGINT NOT NULL,
	channel_id BIGINT NOT NULL,
	total_search BIGINT NOT NULL,
	PRIMARY KEY (crawl_date, project_id, keyword_id, channel_id)
) $KEYED;

-- A page that a search found.
CREATE TABLE IF NOT EXISTS tm_b_search_result_detail (
	crawl_date DATE NOT NULL,
	project_id BIGINT NOT NULL,
	result_id BIGINT NOT NULL,
	url_key BIGINT NOT NULL,
	url TEXT NOT NULL,
	title TEXT,
	summary TEXT,
	source TEXT,
	PRIMARY KEY (crawl_date, project_id, result_id)
) $KEYED;

-- Where it stood: at a rank, for a keyword, on a channel.
CREATE TABLE IF NOT EXISTS tm_b_sentiment_detail (
	crawl_date DATE NOT NULL,
	project_id BIGINT NOT NULL,
	detail_id BIGINT NOT NULL,
	result_id BIGINT NOT NULL,
	keyword_id BIGINT NOT NULL,
	channel_id BIGINT NOT NULL,
	rank_no INT NOT NULL,
	weight INT NOT NULL,
	PRIMARY KEY (crawl_date, project_id, detail_id)
) $KEYED;

-- What it says of a brand: 0 positive, 1 neutral, 2 negative, 3 other.
CREATE TABLE IF NOT EXISTS tm_b_pro_detail_relation (
	crawl_date DATE NOT NULL,
	project_id BIGINT NOT NULL,
	detail_id BIGINT NOT NULL,
	brand_id BIGINT NOT NULL,
	crawled_state SMALLINT NOT NULL,
	sentiment_state SMALLINT NOT NULL, -- as it is counted
	advertorial_state SMALLINT NOT NULL DEFAULT 0,
	soft_id BIGINT,
	origin_id BIGINT,
	origin_state SMALLINT,
	PRIMARY KEY (crawl_date, project_id, detail_id, brand_id)
) $KEYED;

-- The further pages at a rank that has several.
CREATE TABLE IF NOT EXISTS tm_b_sentiment_duplicate (
	crawl_date DATE NOT NULL,
	project_id BIGINT NOT NULL,
	detail_id BIGINT NOT NULL,
	url_key BIGINT NOT NULL,
	url TEXT NOT NULL,
	title TEXT,
	PRIMARY KEY (crawl_date, project_id, detail_id, url_key)
) $KEYED;

CREATE TABLE IF NOT EXISTS tm_b_search_result_detail_noise (
	crawl_date DATE NOT NULL,
	project_id BIGINT NOT NULL,
	result_id BIGINT NOT NULL,
	url_key BIGINT NOT NULL,
	url TEXT NOT NULL,
	title TEXT,
	summary TEXT,
	source TEXT,
	PRIMARY KEY (crawl_date, project_id, result_id)
) $KEYED;

CREATE TABLE IF NOT EXISTS tm_b_sentiment_detail_noise (
	crawl_date DATE NOT NULL,
	project_id BIGINT NOT NULL,
	detail_id BIGINT NOT NULL,
	result_id BIGINT NOT NULL,
	keyword_id BIGINT NOT NULL,
	channel_id BIGINT NOT NULL,
	rank_no INT NOT NULL,
	weight INT NOT NULL,
	PRIMARY KEY (crawl_date, project_id, detail_id)
) $KEYED;

CREATE TABLE IF NOT EXISTS tm_b_pro_detail_relation_noise (
	crawl_date DATE NOT NULL,
	project_id BIGINT NOT NULL,
	detail_id BIGINT NOT NULL,
	brand_id BIGINT NOT NULL,
	PRIMARY KEY (crawl_date, project_id, detail_id, brand_id)
) $KEYED;

-- How often an engine lists an advertorial, where the crawler asked it.
CREATE TABLE IF NOT EXISTS tm_b_softPaper (
	crawl_date DATE NOT NULL,
	project_id BIGINT NOT NULL,
	url_key BIGINT NOT NULL,
	url TEXT NOT NULL,
	engine VARCHAR(64) NOT NULL,
	inclusions BIGINT NOT NULL,
	PRIMARY KEY (crawl_date, project_id, url_key, engine)
) $KEYED;

-- How a page of the negative history answered the crawler.
CREATE TABLE IF NOT EXISTS tm_b_sentiment_detail_origin (
	crawl_date DATE NOT NULL,
	project_id BIGINT NOT NULL,
	url_key BIGINT NOT NULL,
	url TEXT NOT NULL,
	http_status INT,
	PRIMARY KEY (crawl_date, project_id, url_key),
	UNIQUE (url_key, project_id, crawl_date)
) $KEYED;

-- What is worked out from them.

CREATE TABLE IF NOT EXISTS tm_f_pro_crawl (
	crawl_date DATE NOT NULL,
	project_id BIGINT NOT NULL,
	PRIMARY KEY (crawl_date, project_id)
) $KEYED;

-- The exposures are in ten-thousandths. To join rows, add their weights and divide once.
CREATE TABLE IF NOT EXISTS tm_b_dashboard (
	crawl_date DATE NOT NULL,
	project_id BIGINT NOT NULL,
	brand_id BIGINT NOT NULL,
	keyword_id BIGINT NOT NULL,
	channel_id BIGINT NOT NULL,
	positive BIGINT NOT NULL,
	neutral BIGINT NOT NULL,
	negative BIGINT NOT NULL,
	other BIGINT NOT NULL,
	noise BIGINT NOT NULL,
	total_search BIGINT,
	brand_weight BIGINT NOT NULL,
	negative_weight BIGINT NOT NULL,
	page_weight BIGINT NOT NULL,
	exposure INT NOT NULL,
	negative_exposure INT NOT NULL,
	PRIMARY KEY (crawl_date, project_id, brand_id, keyword_id, channel_id)
) $KEYED;

-- A URL that speaks of a brand. article_id is its url_key; result_id leads to its URL and title.
CREATE TABLE IF NOT EXISTS tm_b_article (
	crawl_date DATE NOT NULL,
	project_id BIGINT NOT NULL,
	article_id BIGINT NOT NULL,
	brand_id BIGINT NOT NULL,
	result_id BIGINT NOT NULL,
	results BIGINT NOT NULL,
	best_rank INT NOT NULL,
	sentiment_state SMALLINT NOT NULL, -- the worst of its results
	soft_id BIGINT,
	origin_id BIGINT,
	PRIMARY KEY (crawl_date, project_id, article_id, brand_id)
) $KEYED;

CREATE TABLE IF NOT EXISTS tm_b_article_detail_relation (
	crawl_date DATE NOT NULL,
	project_id BIGINT NOT NULL,
	article_id BIGINT NOT NULL,
	brand_id BIGINT NOT NULL,
	detail_id BIGINT NOT NULL,
	result_id BIGINT NOT NULL,
	rank_no INT NOT NULL,
	sentiment_state SMALLINT NOT NULL,
	soft_id BIGINT,
	origin_id BIGINT,
	PRIMARY KEY (crawl_date, project_id, article_id, brand_id, detail_id)
) $KEYED;

-- The ids that were removed for want of a mate: relations, or details.
CREATE TABLE IF NOT EXISTS tm_b_orphan (
	crawl_date DATE NOT NULL,
	project_id BIGINT NOT NULL,
	removed VARCHAR(16) NOT NULL, -- 'relation', 'detail', 'noise relation' or 'noise detail'
	detail_id BIGINT NOT NULL,
	PRIMARY KEY (crawl_date, project_id, removed, detail_id)
) $KEYED;

-- Where an advertorial stood: as a detail's own page, or as one of the further ones at its rank.
CREATE TABLE IF NOT EXISTS tm_b_softPaper_detail (
	crawl_date DATE NOT NULL,
	project_id BIGINT NOT NULL,
	detail_id BIGINT NOT NULL,
	url_key BIGINT NOT NULL,
	soft_id BIGINT NOT NULL,
	is_own SMALLINT NOT NULL,
	PRIMARY KEY (crawl_date, project_id, detail_id, url_key)
) $KEYED;

-- Each day's inclusions of an advertorial, for every engine.
CREATE TABLE IF NOT EXISTS tf_b_softPaper_include (
	crawl_date DATE NOT NULL,
	project_id BIGINT NOT NULL,
	url_key BIGINT NOT NULL,
	engine VARCHAR(64) NOT NULL,
	inclusions BIGINT NOT NULL,
	PRIMARY KEY (crawl_date, project_id, url_key, engine)
) $KEYED;

CREATE TABLE IF NOT EXISTS tf_b_pro_crawl_rel (
	crawl_date DATE NOT NULL,
	project_id BIGINT NOT NULL,
	relations BIGINT NOT NULL,
	negatives BIGINT NOT NULL,
	advertorials BIGINT NOT NULL,
	history_matches BIGINT NOT NULL,
	PRIMARY KEY (crawl_date, project_id)
) $KEYED;
