-- The project's files are in their tables.

INSERT INTO tm_f_pro_crawl (crawl_date, project_id) VALUES (:day, :project);
