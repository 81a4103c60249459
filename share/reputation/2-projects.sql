-- The active projects, and whether the day was loaded before.

SELECT p.project_id AS project, c.project_id IS NOT NULL AS loaded
FROM wi_orm_project p
LEFT JOIN tm_f_pro_crawl c ON c.crawl_date = :day AND c.project_id = p.project_id
WHERE p.project_state = 1
ORDER BY p.project_id;
