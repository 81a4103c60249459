-- Removes relations without a detail.

DELETE FROM tm_b_pro_detail_relation
WHERE crawl_date = :day AND project_id = :project AND NOT EXISTS (
	SELECT 1 FROM tm_b_sentiment_detail other
	WHERE other.crawl_date = :day AND other.project_id = :project
		AND other.detail_id = tm_b_pro_detail_relation.detail_id);

DELETE FROM tm_b_pro_detail_relation_noise
WHERE crawl_date = :day AND project_id = :project AND NOT EXISTS (
	SELECT 1 FROM tm_b_sentiment_detail_noise other
	WHERE other.crawl_date = :day AND other.project_id = :project
		AND other.detail_id = tm_b_pro_detail_relation_noise.detail_id);
