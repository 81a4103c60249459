-- Removes details without a relation.

DELETE FROM tm_b_sentiment_detail
WHERE crawl_date = :day AND project_id = :project AND NOT EXISTS (
	SELECT 1 FROM tm_b_pro_detail_relation other
	WHERE other.crawl_date = :day AND other.project_id = :project
		AND other.detail_id = tm_b_sentiment_detail.detail_id);

DELETE FROM tm_b_sentiment_detail_noise
WHERE crawl_date = :day AND project_id = :project AND NOT EXISTS (
	SELECT 1 FROM tm_b_pro_detail_relation_noise other
	WHERE other.crawl_date = :day AND other.project_id = :project
		AND other.detail_id = tm_b_sentiment_detail_noise.detail_id);
