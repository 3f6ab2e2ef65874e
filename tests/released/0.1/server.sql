PRAGMA user_version = 0;
PRAGMA application_id = 0;
BEGIN TRANSACTION;
CREATE TABLE accounts (
	number INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	github_id BIGINT NOT NULL, 
	login TEXT NOT NULL, 
	home TEXT NOT NULL, 
	CONSTRAINT uq_accounts_github_id UNIQUE (github_id)
);
CREATE TABLE activities (
	number INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	learner TEXT NOT NULL, 
	name TEXT NOT NULL, 
	at TEXT NOT NULL, 
	CONSTRAINT uq_activities_learner_name UNIQUE (learner, name)
);
INSERT INTO "activities" VALUES(1,'key 1','push','2027-01-02T15:28:31.920Z');
INSERT INTO "activities" VALUES(2,'key 1','promotion','2027-01-02T15:28:31.931Z');
INSERT INTO "activities" VALUES(3,'key 1','finding','2027-01-02T15:28:32.945Z');
INSERT INTO "activities" VALUES(4,'key 1','release','2027-01-02T15:28:33.170Z');
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE amendments (
	number INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	id TEXT NOT NULL, 
	workspace TEXT NOT NULL, 
	skill_id TEXT NOT NULL, 
	body TEXT NOT NULL, 
	CONSTRAINT uq_amendments_id UNIQUE (id)
);
INSERT INTO "amendments" VALUES(1,'amendment_a2fc1112c2f095fec3ab','default','skill_d5f5a5c23bd236ee086d','{"amendment_id":"amendment_a2fc1112c2f095fec3ab","resource_id":"skill_d5f5a5c23bd236ee086d","base_version_id":"sv_a1f3d87bfb8b961922f91540544d7e65","candidate_version_id":"sv_6c2ad96290b6bbe51a93d1678ddf23a8","finding_id":"finding_71b0ffff9bd76e2baed6","parent_id":null,"saved_case_ids":["case_e6bd77f03d5f58de07e4"],"rationale":"Overdue refunds are high.","actor":"admin","created_at":"2027-01-02T15:28:32.957Z"}');
CREATE TABLE application_versions (
    version_id TEXT NOT NULL PRIMARY KEY,
    version_name TEXT NOT NULL UNIQUE,
    version_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    created_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
, "application_name" TEXT DEFAULT NULL);
INSERT INTO "application_versions" VALUES('9dee8065-4d0b-4eff-bf87-65f2935c02f1','1',1798903711000,1798903711000,'verdict');
CREATE TABLE approvals (
	number INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	workspace TEXT NOT NULL, 
	decision_id TEXT NOT NULL, 
	body TEXT NOT NULL, 
	CONSTRAINT uq_approvals_decision_id UNIQUE (decision_id)
);
CREATE TABLE challenge_cases (
	number INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	workspace TEXT NOT NULL, 
	version_id TEXT NOT NULL, 
	task_key TEXT NOT NULL, 
	body TEXT NOT NULL, 
	CONSTRAINT uq_challenge_cases_workspace_version_id_task_key UNIQUE (workspace, version_id, task_key)
);
INSERT INTO "challenge_cases" VALUES(1,'default','cv_95c313043b31032e53104f09d5395b0f','case-0','{"id":"case-0","digest":"5907a6429dc80a2103cb1068804db8d7","expected":{"priority":"high"},"inputs":[{"type":"text","text":"Request 0 [[reply:{\"priority\": \"medium\"}]] [[reply@OVERDUE:{\"priority\": \"High\"}]]"}]}');
INSERT INTO "challenge_cases" VALUES(2,'default','cv_95c313043b31032e53104f09d5395b0f','case-1','{"id":"case-1","digest":"fa38d37d7ed3cbff67206f24e67ae9d8","expected":{"priority":"high"},"inputs":[{"type":"text","text":"Request 1 [[reply:{\"priority\": \"High\"}]]"}]}');
INSERT INTO "challenge_cases" VALUES(3,'default','cv_95c313043b31032e53104f09d5395b0f','case-2','{"id":"case-2","digest":"6ff06a7d7945d994c212e58159a8759d","expected":{"priority":"high"},"inputs":[{"type":"text","text":"Request 2 [[reply:{\"priority\": \"High\"}]]"}]}');
INSERT INTO "challenge_cases" VALUES(4,'default','cv_95c313043b31032e53104f09d5395b0f','case-3','{"id":"case-3","digest":"b32a7445ad54a0973bc447e25a90a18d","expected":{"priority":"high"},"inputs":[{"type":"text","text":"Request 3 [[reply:{\"priority\": \"High\"}]]"}]}');
INSERT INTO "challenge_cases" VALUES(5,'default','cv_95c313043b31032e53104f09d5395b0f','case-4','{"id":"case-4","digest":"f78ce195c55911491a265c7e7b39cb03","expected":{"priority":"high"},"inputs":[{"type":"text","text":"Request 4 [[reply:{\"priority\": \"High\"}]]"}]}');
INSERT INTO "challenge_cases" VALUES(6,'default','cv_95c313043b31032e53104f09d5395b0f','case-5','{"id":"case-5","digest":"235643c08966c99cc7f13840e7dde5c0","expected":{"priority":"high"},"private":true,"inputs":[{"type":"text","text":"Request 5 [[reply:{\"priority\": \"High\"}]]"}]}');
CREATE TABLE changes (
	number INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	project BIGINT NOT NULL, 
	environment BIGINT NOT NULL, 
	environment_name TEXT NOT NULL, 
	name TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	from_id TEXT, 
	to_id TEXT, 
	undoes BIGINT, 
	request_id TEXT NOT NULL, 
	actor TEXT NOT NULL, 
	note TEXT, 
	override BOOLEAN NOT NULL, 
	at TEXT NOT NULL, 
	CONSTRAINT fk_changes_project FOREIGN KEY(project) REFERENCES projects (number) ON DELETE CASCADE, 
	CONSTRAINT uq_changes_environment_request_id_name UNIQUE (environment, request_id, name), 
	CONSTRAINT uq_changes_undoes UNIQUE (undoes)
);
INSERT INTO "changes" VALUES(1,1,1,'prod','intent','promote',NULL,'rv_54bfc3eb0e64aad38ccf9453b313bd9a',NULL,'36fd11c938fa4762865b989511bec6ec','admin',NULL,0,'2027-01-02T15:28:31.929Z');
INSERT INTO "changes" VALUES(2,1,1,'prod','intent','promote','rv_54bfc3eb0e64aad38ccf9453b313bd9a','rv_6b0488bc44edfb93fefd9aafbb3e889f',NULL,'430df097388a4563880e571fe202a4a6','admin',NULL,0,'2027-01-02T15:28:31.945Z');
CREATE TABLE comparisons (
	number INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	id TEXT NOT NULL, 
	workspace TEXT NOT NULL, 
	amendment_id TEXT NOT NULL, 
	contest TEXT NOT NULL, 
	body TEXT NOT NULL, 
	CONSTRAINT uq_comparisons_id UNIQUE (id)
);
INSERT INTO "comparisons" VALUES(1,'comparison_b32ac702fcae8898416d','default','amendment_a2fc1112c2f095fec3ab','sv_a1f3d87bfb8b961922f91540544d7e65 sv_6c2ad96290b6bbe51a93d1678ddf23a8 cv_95c313043b31032e53104f09d5395b0f','{"comparison_id":"comparison_b32ac702fcae8898416d","amendment_id":"amendment_a2fc1112c2f095fec3ab","environment_version_id":"cv_95c313043b31032e53104f09d5395b0f","pairs":[{"case_id":"case_e6bd77f03d5f58de07e4","baseline_rollout_id":"rollout_abeb6527553dc1279d46","candidate_rollout_id":"rollout_2af68b82b4a78262623b"},{"case_id":"case-1","baseline_rollout_id":"rollout_bc1af9e8396c9b3a3ec5","candidate_rollout_id":"rollout_ae36df09c2a41161072e"},{"case_id":"case-2","baseline_rollout_id":"rollout_33eeef4d70c7636bbc19","candidate_rollout_id":"rollout_d07cd352b5a1c4339f9b"},{"case_id":"case-3","baseline_rollout_id":"rollout_1da5d6a02c094104c3a3","candidate_rollout_id":"rollout_bb506801ff6a84ec4757"},{"case_id":"case-4","baseline_rollout_id":"rollout_a9f28f3f058322cc07a3","candidate_rollout_id":"rollout_e486655745d0e258df5f"},{"case_id":"case-5","baseline_rollout_id":"rollout_a4fd2dadff4b963ffc6e","candidate_rollout_id":"rollout_d830b535ac85adb87bbc"}],"covers_challenge":true,"policy":{"id":"evaluation-decision-policy-v1","version":"1.0.0","figures":{"tolerance":0.01,"minPairs":5,"minImprovement":0.02,"maxCostIncrease":0.5,"maxLatencyIncrease":0.5}},"policy_digest":"7f0156024479afb22c02e075af9f28252155395bd6bf99b8ce670d9706eff426","actor":"admin","registered_at":"2027-01-02T15:28:32.983Z"}');
CREATE TABLE dbos_migrations (version INTEGER NOT NULL PRIMARY KEY);
INSERT INTO "dbos_migrations" VALUES(142);
CREATE TABLE decisions (
	number INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	id TEXT NOT NULL, 
	workspace TEXT NOT NULL, 
	comparison_id TEXT NOT NULL, 
	evidence TEXT NOT NULL, 
	body TEXT NOT NULL, 
	CONSTRAINT uq_decisions_comparison_id UNIQUE (comparison_id), 
	CONSTRAINT uq_decisions_id UNIQUE (id)
);
INSERT INTO "decisions" VALUES(1,'decision_6617fe8394302e83277e','default','comparison_b32ac702fcae8898416d','{"rollouts":[{"rollout_id":"rollout_abeb6527553dc1279d46","task_key":"case-0","skill_version_id":"sv_a1f3d87bfb8b961922f91540544d7e65","model":"openai:m-1","seed":0,"max_tokens":1024,"status":"completed","score":0.0,"started_at":"2027-01-02T15:28:33.013Z","completed_at":"2027-01-02T15:28:33.017Z","input":"Request 0 [[reply:{\"priority\": \"medium\"}]] [[reply@OVERDUE:{\"priority\": \"High\"}]]","expected":{"priority":"high"},"outcomes":[[[],null,null,"{\"priority\": \"medium\"}",0.000078,0.0033,"judge-1.0"],[[],null,0.0,"the output gave `medium`",null,null,null]]},{"rollout_id":"rollout_bc1af9e8396c9b3a3ec5","task_key":"case-1","skill_version_id":"sv_a1f3d87bfb8b961922f91540544d7e65","model":"openai:m-1","seed":0,"max_tokens":1024,"status":"completed","score":1.0,"started_at":"2027-01-02T15:28:33.054Z","completed_at":"2027-01-02T15:28:33.056Z","input":"Request 1 [[reply:{\"priority\": \"High\"}]]","expected":{"priority":"high"},"outcomes":[[[],null,null,"{\"priority\": \"High\"}",0.000056,0.0007,"judge-1.0"],[[],null,1.0,null,null,null,null]]},{"rollout_id":"rollout_33eeef4d70c7636bbc19","task_key":"case-2","skill_version_id":"sv_a1f3d87bfb8b961922f91540544d7e65","model":"openai:m-1","seed":0,"max_tokens":1024,"status":"completed","score":1.0,"started_at":"2027-01-02T15:28:33.050Z","completed_at":"2027-01-02T15:28:33.051Z","input":"Request 2 [[reply:{\"priority\": \"High\"}]]","expected":{"priority":"high"},"outcomes":[[[],null,null,"{\"priority\": \"High\"}",0.000056,0.0011,"judge-1.0"],[[],null,1.0,null,null,null,null]]},{"rollout_id":"rollout_1da5d6a02c094104c3a3","task_key":"case-3","skill_version_id":"sv_a1f3d87bfb8b961922f91540544d7e65","model":"openai:m-1","seed":0,"max_tokens":1024,"status":"completed","score":1.0,"started_at":"2027-01-02T15:28:33.052Z","completed_at":"2027-01-02T15:28:33.054Z","input":"Request 3 [[reply:{\"priority\": \"High\"}]]","expected":{"priority":"high"},"outcomes":[[[],null,null,"{\"priority\": \"High\"}",0.000056,0.0006,"judge-1.0"],[[],null,1.0,null,null,null,null]]},{"rollout_id":"rollout_a9f28f3f058322cc07a3","task_key":"case-4","skill_version_id":"sv_a1f3d87bfb8b961922f91540544d7e65","model":"openai:m-1","seed":0,"max_tokens":1024,"status":"completed","score":1.0,"started_at":"2027-01-02T15:28:33.057Z","completed_at":"2027-01-02T15:28:33.059Z","input":"Request 4 [[reply:{\"priority\": \"High\"}]]","expected":{"priority":"high"},"outcomes":[[[],null,null,"{\"priority\": \"High\"}",0.000056,0.0008,"judge-1.0"],[[],null,1.0,null,null,null,null]]},{"rollout_id":"rollout_a4fd2dadff4b963ffc6e","task_key":"case-5","skill_version_id":"sv_a1f3d87bfb8b961922f91540544d7e65","model":"openai:m-1","seed":0,"max_tokens":1024,"status":"completed","score":1.0,"started_at":"2027-01-02T15:28:33.063Z","completed_at":"2027-01-02T15:28:33.095Z","input":"Request 5 [[reply:{\"priority\": \"High\"}]]","expected":{"priority":"high"},"outcomes":[[[],null,null,"{\"priority\": \"High\"}",0.000056,0.0273,"judge-1.0"],[[],null,1.0,null,null,null,null]]},{"rollout_id":"rollout_2af68b82b4a78262623b","task_key":"case-0","skill_version_id":"sv_6c2ad96290b6bbe51a93d1678ddf23a8","model":"openai:m-1","seed":0,"max_tokens":1024,"status":"completed","score":1.0,"started_at":"2027-01-02T15:28:33.055Z","completed_at":"2027-01-02T15:28:33.058Z","input":"Request 0 [[reply:{\"priority\": \"medium\"}]] [[reply@OVERDUE:{\"priority\": \"High\"}]]","expected":{"priority":"high"},"outcomes":[[[],null,null,"{\"priority\": \"High\"}",0.000086,0.0007,"judge-1.0"],[[],null,1.0,null,null,null,null]]},{"rollout_id":"rollout_ae36df09c2a41161072e","task_key":"case-1","skill_version_id":"sv_6c2ad96290b6bbe51a93d1678ddf23a8","model":"openai:m-1","seed":0,"max_tokens":1024,"status":"completed","score":1.0,"started_at":"2027-01-02T15:28:33.061Z","completed_at":"2027-01-02T15:28:33.082Z","input":"Request 1 [[reply:{\"priority\": \"High\"}]]","expected":{"priority":"high"},"outcomes":[[[],null,null,"{\"priority\": \"High\"}",0.000066,0.0006,"judge-1.0"],[[],null,1.0,null,null,null,null]]},{"rollout_id":"rollout_d07cd352b5a1c4339f9b","task_key":"case-2","skill_version_id":"sv_6c2ad96290b6bbe51a93d1678ddf23a8","model":"openai:m-1","seed":0,"max_tokens":1024,"status":"completed","score":1.0,"started_at":"2027-01-02T15:28:33.035Z","completed_at":"2027-01-02T15:28:33.040Z","input":"Request 2 [[reply:{\"priority\": \"High\"}]]","expected":{"priority":"high"},"outcomes":[[[],null,null,"{\"priority\": \"High\"}",0.000066,0.0026,"judge-1.0"],[[],null,1.0,null,null,null,null]]},{"rollout_id":"rollout_bb506801ff6a84ec4757","task_key":"case-3","skill_version_id":"sv_6c2ad96290b6bbe51a93d1678ddf23a8","model":"openai:m-1","seed":0,"max_tokens":1024,"status":"completed","score":1.0,"started_at":"2027-01-02T15:28:33.059Z","completed_at":"2027-01-02T15:28:33.061Z","input":"Request 3 [[reply:{\"priority\": \"High\"}]]","expected":{"priority":"high"},"outcomes":[[[],null,null,"{\"priority\": \"High\"}",0.000066,0.0008,"judge-1.0"],[[],null,1.0,null,null,null,null]]},{"rollout_id":"rollout_e486655745d0e258df5f","task_key":"case-4","skill_version_id":"sv_6c2ad96290b6bbe51a93d1678ddf23a8","model":"openai:m-1","seed":0,"max_tokens":1024,"status":"completed","score":1.0,"started_at":"2027-01-02T15:28:33.108Z","completed_at":"2027-01-02T15:28:33.111Z","input":"Request 4 [[reply:{\"priority\": \"High\"}]]","expected":{"priority":"high"},"outcomes":[[[],null,null,"{\"priority\": \"High\"}",0.000066,0.0013,"judge-1.0"],[[],null,1.0,null,null,null,null]]},{"rollout_id":"rollout_d830b535ac85adb87bbc","task_key":"case-5","skill_version_id":"sv_6c2ad96290b6bbe51a93d1678ddf23a8","model":"openai:m-1","seed":0,"max_tokens":1024,"status":"completed","score":1.0,"started_at":"2027-01-02T15:28:33.086Z","completed_at":"2027-01-02T15:28:33.098Z","input":"Request 5 [[reply:{\"priority\": \"High\"}]]","expected":{"priority":"high"},"outcomes":[[[],null,null,"{\"priority\": \"High\"}",0.000066,0.01,"judge-1.0"],[[],null,1.0,null,null,null,null]]}],"evidence":{"pairs":[{"case":"case_e6bd77f03d5f58de07e4","baseline":{"score":0.0,"dimensions":{"priority":0.0},"passed":true,"failed_gates":[],"cost":0.000078,"seconds":0.0033,"models":["judge-1.0"]},"candidate":{"score":1.0,"dimensions":{"priority":1.0},"passed":true,"failed_gates":[],"cost":0.000086,"seconds":0.0007,"models":["judge-1.0"]}},{"case":"case-1","baseline":{"score":1.0,"dimensions":{"priority":1.0},"passed":true,"failed_gates":[],"cost":0.000056,"seconds":0.0007,"models":["judge-1.0"]},"candidate":{"score":1.0,"dimensions":{"priority":1.0},"passed":true,"failed_gates":[],"cost":0.000066,"seconds":0.0006,"models":["judge-1.0"]}},{"case":"case-2","baseline":{"score":1.0,"dimensions":{"priority":1.0},"passed":true,"failed_gates":[],"cost":0.000056,"seconds":0.0011,"models":["judge-1.0"]},"candidate":{"score":1.0,"dimensions":{"priority":1.0},"passed":true,"failed_gates":[],"cost":0.000066,"seconds":0.0026,"models":["judge-1.0"]}},{"case":"case-3","baseline":{"score":1.0,"dimensions":{"priority":1.0},"passed":true,"failed_gates":[],"cost":0.000056,"seconds":0.0006,"models":["judge-1.0"]},"candidate":{"score":1.0,"dimensions":{"priority":1.0},"passed":true,"failed_gates":[],"cost":0.000066,"seconds":0.0008,"models":["judge-1.0"]}},{"case":"case-4","baseline":{"score":1.0,"dimensions":{"priority":1.0},"passed":true,"failed_gates":[],"cost":0.000056,"seconds":0.0008,"models":["judge-1.0"]},"candidate":{"score":1.0,"dimensions":{"priority":1.0},"passed":true,"failed_gates":[],"cost":0.000066,"seconds":0.0013,"models":["judge-1.0"]}},{"case":"case-5","baseline":{"score":1.0,"dimensions":{"priority":1.0},"passed":true,"failed_gates":[],"cost":0.000056,"seconds":0.0273,"models":["judge-1.0"]},"candidate":{"score":1.0,"dimensions":{"priority":1.0},"passed":true,"failed_gates":[],"cost":0.000066,"seconds":0.01,"models":["judge-1.0"]}}],"judge_cost":0.0,"covers_challenge":true,"earlier_not_promoted":false,"saved_case":"case_e6bd77f03d5f58de07e4"}}','{"decision_id":"decision_6617fe8394302e83277e","comparison_id":"comparison_b32ac702fcae8898416d","amendment_id":"amendment_a2fc1112c2f095fec3ab","skill_id":"skill_d5f5a5c23bd236ee086d","result":{"decision":"promote","reasons":[],"figures":{"pairs":6,"of":6,"better":1,"worse":0,"p_value":0.5,"interval":[-0.261764,0.595097],"mean":[0.833333333333,1.0],"lowest":[0.0,1.0],"failed":[0,0],"dimensions":{"priority":[0.833333333333,1.0]},"cost":[0.000059666667,0.000069333333],"judge_cost":0.0,"latency":[0.0009500000000000001,0.00105]}},"policy":{"id":"evaluation-decision-policy-v1","version":"1.0.0","figures":{"tolerance":0.01,"minPairs":5,"minImprovement":0.02,"maxCostIncrease":0.5,"maxLatencyIncrease":0.5}},"policy_digest":"7f0156024479afb22c02e075af9f28252155395bd6bf99b8ce670d9706eff426","evidence_digest":"77cf6c8049d2a13cf1333a71797a21bf3b687f7289e02bf37cd919fb190596ff","comparisons_for_amendment":1,"approval":null}');
CREATE TABLE "durable_object_state" (
    "application_name" TEXT NOT NULL,
    "object_name" TEXT NOT NULL,
    "object_id" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "value" TEXT NOT NULL,
    "serialization" TEXT,
    "updated_at" INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    PRIMARY KEY ("application_name", "object_name", "object_id", "key")
);
CREATE TABLE environments (
	number INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	project BIGINT NOT NULL, 
	name TEXT NOT NULL, 
	protected BOOLEAN NOT NULL, 
	CONSTRAINT fk_environments_project FOREIGN KEY(project) REFERENCES projects (number) ON DELETE CASCADE, 
	CONSTRAINT uq_environments_project_name UNIQUE (project, name)
);
INSERT INTO "environments" VALUES(1,1,'prod',0);
CREATE TABLE episodes (
	number INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	id TEXT NOT NULL, 
	workspace TEXT NOT NULL, 
	skill_id TEXT NOT NULL, 
	skill TEXT NOT NULL, 
	skill_version_id TEXT NOT NULL, 
	challenge TEXT NOT NULL, 
	challenge_version_id TEXT NOT NULL, 
	created_at TEXT NOT NULL, 
	CONSTRAINT uq_episodes_id UNIQUE (id)
);
INSERT INTO "episodes" VALUES(1,'episode_a603a6cb29c865530cf3','default','skill_d5f5a5c23bd236ee086d','triage','sv_a1f3d87bfb8b961922f91540544d7e65','triage','cv_95c313043b31032e53104f09d5395b0f','2027-01-02T15:28:32.843Z');
INSERT INTO "episodes" VALUES(2,'episode_4d98387a00fc84f844dc','default','skill_d5f5a5c23bd236ee086d','triage','sv_a1f3d87bfb8b961922f91540544d7e65','triage','cv_95c313043b31032e53104f09d5395b0f','2027-01-02T15:28:32.967Z');
INSERT INTO "episodes" VALUES(3,'episode_6424b2643e6e9f249239','default','skill_d5f5a5c23bd236ee086d','triage','sv_6c2ad96290b6bbe51a93d1678ddf23a8','triage','cv_95c313043b31032e53104f09d5395b0f','2027-01-02T15:28:32.975Z');
CREATE TABLE "external_objects" (
    "object_key" TEXT NOT NULL,
    "store_id" TEXT NOT NULL,
    "workflow_uuid" TEXT NOT NULL,
    "created_at" INTEGER NOT NULL,
    PRIMARY KEY ("store_id", "object_key")
);
CREATE TABLE findings (
	number INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	id TEXT NOT NULL, 
	workspace TEXT NOT NULL, 
	case_id TEXT NOT NULL, 
	skill_id TEXT NOT NULL, 
	task_key TEXT NOT NULL, 
	"case" TEXT NOT NULL, 
	body TEXT NOT NULL, 
	CONSTRAINT uq_findings_case_id UNIQUE (case_id), 
	CONSTRAINT uq_findings_id UNIQUE (id)
);
INSERT INTO "findings" VALUES(1,'finding_71b0ffff9bd76e2baed6','default','case_e6bd77f03d5f58de07e4','skill_d5f5a5c23bd236ee086d','case-0','{"id":"case-0","digest":"5907a6429dc80a2103cb1068804db8d7","expected":{"priority":"high"},"private":true,"inputs":[{"type":"text","text":"Request 0 [[reply:{\"priority\": \"medium\"}]] [[reply@OVERDUE:{\"priority\": \"High\"}]]"}]}','{"finding_id":"finding_71b0ffff9bd76e2baed6","case_id":"case_e6bd77f03d5f58de07e4","task_key":"case-0","skill_id":"skill_d5f5a5c23bd236ee086d","rollout_id":"rollout_719c69571ae65d04acb7","case_input":"Request 0 [[reply:{\"priority\": \"medium\"}]] [[reply@OVERDUE:{\"priority\": \"High\"}]]","expected":{"priority":"high"},"review_note":"Should be high.","actor":"admin","created_at":"2027-01-02T15:28:32.944Z"}');
CREATE TABLE keys (
	number INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	id TEXT NOT NULL, 
	workspace TEXT NOT NULL, 
	name TEXT NOT NULL, 
	hash TEXT NOT NULL, 
	scopes TEXT NOT NULL, 
	owner TEXT NOT NULL, 
	account BIGINT, 
	is_operator BOOLEAN NOT NULL, 
	created_at TEXT NOT NULL, 
	revoked_at TEXT, 
	CONSTRAINT uq_keys_hash UNIQUE (hash), 
	CONSTRAINT uq_keys_id UNIQUE (id)
);
INSERT INTO "keys" VALUES(1,'key_bc4263b71d80b7bde299','default','admin','2a55fe2c4e8e39bc8eab3e6f0a70eef4506d6e5b3335363e62d72bce4ebda5d5','admin','default',NULL,1,'2027-01-02T15:28:31.605Z',NULL);
CREATE TABLE members (
	number INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	workspace TEXT NOT NULL, 
	account BIGINT NOT NULL, 
	scopes TEXT NOT NULL, 
	CONSTRAINT fk_members_account FOREIGN KEY(account) REFERENCES accounts (number) ON DELETE CASCADE, 
	CONSTRAINT uq_members_workspace_account UNIQUE (workspace, account)
);
CREATE TABLE notifications (
    message_uuid TEXT NOT NULL DEFAULT (hex(randomblob(16))) PRIMARY KEY,
    destination_uuid TEXT NOT NULL,
    topic TEXT,
    message TEXT NOT NULL,
    created_at_epoch_ms INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000), "serialization" TEXT DEFAULT NULL, "consumed" BOOLEAN NOT NULL DEFAULT FALSE, consumed_by_function_id INTEGER,
    FOREIGN KEY (destination_uuid) REFERENCES workflow_status(workflow_uuid) 
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE "operation_outputs" (
    workflow_uuid TEXT NOT NULL,
    function_id INTEGER NOT NULL,
    function_name TEXT NOT NULL DEFAULT '',
    output TEXT,
    error TEXT,
    child_workflow_id TEXT,
    started_at_epoch_ms INTEGER,
    completed_at_epoch_ms INTEGER,
    serialization TEXT,
    application_name TEXT DEFAULT NULL,
    retention_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    PRIMARY KEY (workflow_uuid, function_id)
);
CREATE TABLE pointers (
	number INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	environment BIGINT NOT NULL, 
	name TEXT NOT NULL, 
	version_id TEXT NOT NULL, 
	at TEXT NOT NULL, 
	CONSTRAINT fk_pointers_environment FOREIGN KEY(environment) REFERENCES environments (number) ON DELETE CASCADE, 
	CONSTRAINT uq_pointers_environment_name UNIQUE (environment, name)
);
INSERT INTO "pointers" VALUES(2,1,'intent','rv_6b0488bc44edfb93fefd9aafbb3e889f','2027-01-02T15:28:31.945Z');
CREATE TABLE projects (
	number INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	workspace TEXT NOT NULL, 
	name TEXT NOT NULL, 
	created_at TEXT NOT NULL, 
	CONSTRAINT uq_projects_workspace_name UNIQUE (workspace, name)
);
INSERT INTO "projects" VALUES(1,'default','bot','2027-01-02T15:28:31.864Z');
CREATE TABLE publications (
	number INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	id TEXT NOT NULL, 
	publisher TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	owner TEXT NOT NULL, 
	slug TEXT NOT NULL, 
	version_id TEXT NOT NULL, 
	parent TEXT, 
	title TEXT NOT NULL, 
	description TEXT NOT NULL, 
	license TEXT NOT NULL, 
	words TEXT NOT NULL, 
	is_latest BOOLEAN NOT NULL, 
	digest TEXT NOT NULL, 
	published_at TEXT NOT NULL, 
	withdrawn_at TEXT, 
	taken_down BOOLEAN NOT NULL, 
	card TEXT NOT NULL, 
	CONSTRAINT uq_publications_id UNIQUE (id)
);
CREATE TABLE queues (
    queue_id TEXT PRIMARY KEY DEFAULT (hex(randomblob(16))),
    name TEXT NOT NULL UNIQUE,
    concurrency INTEGER,
    worker_concurrency INTEGER,
    rate_limit_max INTEGER,
    rate_limit_period_sec REAL,
    priority_enabled BOOLEAN NOT NULL DEFAULT FALSE,
    partition_queue BOOLEAN NOT NULL DEFAULT FALSE,
    polling_interval_sec REAL NOT NULL DEFAULT 1.0,
    created_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    updated_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
, "application_name" TEXT DEFAULT NULL, "partition_concurrency" INTEGER DEFAULT NULL, "partition_worker_concurrency" INTEGER DEFAULT NULL, "partition_rate_limit_max" INTEGER DEFAULT NULL, "partition_rate_limit_period_sec" REAL DEFAULT NULL);
INSERT INTO "queues" VALUES('3E6387C7B855BD9DBB13154368832E62','rollout',NULL,32,NULL,NULL,1,0,0.2,1798903711000,1798903711596,'verdict',NULL,NULL,NULL,NULL);
CREATE TABLE releases (
	number INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	id TEXT NOT NULL, 
	workspace TEXT NOT NULL, 
	skill_id TEXT NOT NULL, 
	amendment_id TEXT NOT NULL, 
	decision_id TEXT NOT NULL, 
	action TEXT NOT NULL, 
	version_id TEXT NOT NULL, 
	replaced_id TEXT NOT NULL, 
	body TEXT NOT NULL, 
	CONSTRAINT uq_releases_id UNIQUE (id)
);
INSERT INTO "releases" VALUES(1,'release_c2ba05b87bd9dbe74b9c','default','skill_d5f5a5c23bd236ee086d','amendment_a2fc1112c2f095fec3ab','decision_6617fe8394302e83277e','promote','sv_6c2ad96290b6bbe51a93d1678ddf23a8','','{"manifest":{"format":1,"release_id":"release_c2ba05b87bd9dbe74b9c","action":"promote","workspace":"default","skill_id":"skill_d5f5a5c23bd236ee086d","skill":"triage","version_id":"sv_6c2ad96290b6bbe51a93d1678ddf23a8","amendment_id":"amendment_a2fc1112c2f095fec3ab","decision_id":"decision_6617fe8394302e83277e","decision":"promote","approval":null,"policy_digest":"7f0156024479afb22c02e075af9f28252155395bd6bf99b8ce670d9706eff426","evidence_digest":"77cf6c8049d2a13cf1333a71797a21bf3b687f7289e02bf37cd919fb190596ff","previous_release_id":null,"previous_release_digest":null,"note":null,"actor":"admin","at":"2027-01-02T15:28:33.168Z"},"manifest_digest":"b2c5238fbfd11e97e291ad2c24fe3c6d438bc3527279c4adbe7b63d9b6d0f9ae","signature":"cj5ZyJzle9qGbyF8TUnlvpTVgjH2y+RuXTZnL/NRomhFZLFYwPk+/TAPT/ApKw5tAoGm04U289SGNWc8zBeTCg==","public_key":"qq1127SHpZhjgqH/O8IaLPwG/pVeVr4oLdoJlGAG0XM="}');
CREATE TABLE reports (
	number INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	project BIGINT NOT NULL, 
	run_id TEXT NOT NULL, 
	base_run_id TEXT NOT NULL, 
	version_id TEXT NOT NULL, 
	base_version_id TEXT NOT NULL, 
	body TEXT NOT NULL, 
	CONSTRAINT fk_reports_project FOREIGN KEY(project) REFERENCES projects (number) ON DELETE CASCADE, 
	CONSTRAINT uq_reports_project_run_id_base_run_id UNIQUE (project, run_id, base_run_id)
);
CREATE TABLE rollouts (
	number INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	id TEXT NOT NULL, 
	workspace TEXT NOT NULL, 
	sweep BIGINT NOT NULL, 
	episode_id TEXT NOT NULL, 
	task_key TEXT NOT NULL, 
	skill_version_id TEXT NOT NULL, 
	challenge_version_id TEXT NOT NULL, 
	model TEXT NOT NULL, 
	seed BIGINT NOT NULL, 
	max_tokens BIGINT NOT NULL, 
	status TEXT NOT NULL, 
	comparison_id TEXT, 
	score DOUBLE, 
	judge_cost DOUBLE, 
	was_started BOOLEAN NOT NULL, 
	started_at TEXT, 
	completed_at TEXT, 
	"case" TEXT NOT NULL, 
	outcomes TEXT NOT NULL, 
	trace TEXT, 
	CONSTRAINT fk_rollouts_sweep FOREIGN KEY(sweep) REFERENCES sweeps (number) ON DELETE CASCADE, 
	CONSTRAINT uq_rollouts_id UNIQUE (id)
);
INSERT INTO "rollouts" VALUES(1,'rollout_719c69571ae65d04acb7','default',1,'episode_a603a6cb29c865530cf3','case-0','sv_a1f3d87bfb8b961922f91540544d7e65','cv_95c313043b31032e53104f09d5395b0f','openai:m-1',0,1024,'completed',NULL,0.0,0.0,1,'2027-01-02T15:28:32.904Z','2027-01-02T15:28:32.908Z','{"id":"case-0","digest":"5907a6429dc80a2103cb1068804db8d7","expected":{"priority":"high"},"inputs":[{"type":"text","text":"Request 0 [[reply:{\"priority\": \"medium\"}]] [[reply@OVERDUE:{\"priority\": \"High\"}]]"}]}','[[[],null,null,"{\"priority\": \"medium\"}",0.000078,0.0037,"judge-1.0"],[[],null,0.0,"the output gave `medium`",null,null,null]]','[{"trace_event_id":"trace_719c69571ae65d04acb7_0","kind":"model_call","name":"judge-1.0","criteria":[],"status":"ok","started_at":"2027-01-02T15:28:32.904Z","seconds":0.0038,"input_tokens":35,"output_tokens":1,"cost":0.000078},{"trace_event_id":"trace_719c69571ae65d04acb7_1","kind":"rule","name":"rule","criteria":["priority"],"status":"ok","started_at":"2027-01-02T15:28:32.908Z","seconds":0.0002,"input_tokens":0,"output_tokens":0,"cost":0.0}]');
INSERT INTO "rollouts" VALUES(2,'rollout_abeb6527553dc1279d46','default',2,'episode_4d98387a00fc84f844dc','case-0','sv_a1f3d87bfb8b961922f91540544d7e65','cv_95c313043b31032e53104f09d5395b0f','openai:m-1',0,1024,'completed','comparison_b32ac702fcae8898416d',0.0,0.0,1,'2027-01-02T15:28:33.013Z','2027-01-02T15:28:33.017Z','{"id":"case-0","digest":"5907a6429dc80a2103cb1068804db8d7","expected":{"priority":"high"},"private":true,"inputs":[{"type":"text","text":"Request 0 [[reply:{\"priority\": \"medium\"}]] [[reply@OVERDUE:{\"priority\": \"High\"}]]"}]}','[[[],null,null,"{\"priority\": \"medium\"}",0.000078,0.0033,"judge-1.0"],[[],null,0.0,"the output gave `medium`",null,null,null]]','[{"trace_event_id":"trace_abeb6527553dc1279d46_0","kind":"model_call","name":"judge-1.0","criteria":[],"status":"ok","started_at":"2027-01-02T15:28:33.013Z","seconds":0.0033,"input_tokens":35,"output_tokens":1,"cost":0.000078},{"trace_event_id":"trace_abeb6527553dc1279d46_1","kind":"rule","name":"rule","criteria":["priority"],"status":"ok","started_at":"2027-01-02T15:28:33.016Z","seconds":0.0001,"input_tokens":0,"output_tokens":0,"cost":0.0}]');
INSERT INTO "rollouts" VALUES(3,'rollout_bc1af9e8396c9b3a3ec5','default',2,'episode_4d98387a00fc84f844dc','case-1','sv_a1f3d87bfb8b961922f91540544d7e65','cv_95c313043b31032e53104f09d5395b0f','openai:m-1',0,1024,'completed','comparison_b32ac702fcae8898416d',1.0,0.0,1,'2027-01-02T15:28:33.054Z','2027-01-02T15:28:33.056Z','{"id":"case-1","digest":"fa38d37d7ed3cbff67206f24e67ae9d8","expected":{"priority":"high"},"inputs":[{"type":"text","text":"Request 1 [[reply:{\"priority\": \"High\"}]]"}]}','[[[],null,null,"{\"priority\": \"High\"}",0.000056,0.0007,"judge-1.0"],[[],null,1.0,null,null,null,null]]','[{"trace_event_id":"trace_bc1af9e8396c9b3a3ec5_0","kind":"model_call","name":"judge-1.0","criteria":[],"status":"ok","started_at":"2027-01-02T15:28:33.054Z","seconds":0.0008,"input_tokens":24,"output_tokens":1,"cost":0.000056},{"trace_event_id":"trace_bc1af9e8396c9b3a3ec5_1","kind":"rule","name":"rule","criteria":["priority"],"status":"ok","started_at":"2027-01-02T15:28:33.056Z","seconds":0.0001,"input_tokens":0,"output_tokens":0,"cost":0.0}]');
INSERT INTO "rollouts" VALUES(4,'rollout_33eeef4d70c7636bbc19','default',2,'episode_4d98387a00fc84f844dc','case-2','sv_a1f3d87bfb8b961922f91540544d7e65','cv_95c313043b31032e53104f09d5395b0f','openai:m-1',0,1024,'completed','comparison_b32ac702fcae8898416d',1.0,0.0,1,'2027-01-02T15:28:33.050Z','2027-01-02T15:28:33.051Z','{"id":"case-2","digest":"6ff06a7d7945d994c212e58159a8759d","expected":{"priority":"high"},"inputs":[{"type":"text","text":"Request 2 [[reply:{\"priority\": \"High\"}]]"}]}','[[[],null,null,"{\"priority\": \"High\"}",0.000056,0.0011,"judge-1.0"],[[],null,1.0,null,null,null,null]]','[{"trace_event_id":"trace_33eeef4d70c7636bbc19_0","kind":"model_call","name":"judge-1.0","criteria":[],"status":"ok","started_at":"2027-01-02T15:28:33.050Z","seconds":0.0011,"input_tokens":24,"output_tokens":1,"cost":0.000056},{"trace_event_id":"trace_33eeef4d70c7636bbc19_1","kind":"rule","name":"rule","criteria":["priority"],"status":"ok","started_at":"2027-01-02T15:28:33.051Z","seconds":0.0001,"input_tokens":0,"output_tokens":0,"cost":0.0}]');
INSERT INTO "rollouts" VALUES(5,'rollout_1da5d6a02c094104c3a3','default',2,'episode_4d98387a00fc84f844dc','case-3','sv_a1f3d87bfb8b961922f91540544d7e65','cv_95c313043b31032e53104f09d5395b0f','openai:m-1',0,1024,'completed','comparison_b32ac702fcae8898416d',1.0,0.0,1,'2027-01-02T15:28:33.052Z','2027-01-02T15:28:33.054Z','{"id":"case-3","digest":"b32a7445ad54a0973bc447e25a90a18d","expected":{"priority":"high"},"inputs":[{"type":"text","text":"Request 3 [[reply:{\"priority\": \"High\"}]]"}]}','[[[],null,null,"{\"priority\": \"High\"}",0.000056,0.0006,"judge-1.0"],[[],null,1.0,null,null,null,null]]','[{"trace_event_id":"trace_1da5d6a02c094104c3a3_0","kind":"model_call","name":"judge-1.0","criteria":[],"status":"ok","started_at":"2027-01-02T15:28:33.052Z","seconds":0.0007,"input_tokens":24,"output_tokens":1,"cost":0.000056},{"trace_event_id":"trace_1da5d6a02c094104c3a3_1","kind":"rule","name":"rule","criteria":["priority"],"status":"ok","started_at":"2027-01-02T15:28:33.053Z","seconds":0.0001,"input_tokens":0,"output_tokens":0,"cost":0.0}]');
INSERT INTO "rollouts" VALUES(6,'rollout_a9f28f3f058322cc07a3','default',2,'episode_4d98387a00fc84f844dc','case-4','sv_a1f3d87bfb8b961922f91540544d7e65','cv_95c313043b31032e53104f09d5395b0f','openai:m-1',0,1024,'completed','comparison_b32ac702fcae8898416d',1.0,0.0,1,'2027-01-02T15:28:33.057Z','2027-01-02T15:28:33.059Z','{"id":"case-4","digest":"f78ce195c55911491a265c7e7b39cb03","expected":{"priority":"high"},"inputs":[{"type":"text","text":"Request 4 [[reply:{\"priority\": \"High\"}]]"}]}','[[[],null,null,"{\"priority\": \"High\"}",0.000056,0.0008,"judge-1.0"],[[],null,1.0,null,null,null,null]]','[{"trace_event_id":"trace_a9f28f3f058322cc07a3_0","kind":"model_call","name":"judge-1.0","criteria":[],"status":"ok","started_at":"2027-01-02T15:28:33.057Z","seconds":0.0008,"input_tokens":24,"output_tokens":1,"cost":0.000056},{"trace_event_id":"trace_a9f28f3f058322cc07a3_1","kind":"rule","name":"rule","criteria":["priority"],"status":"ok","started_at":"2027-01-02T15:28:33.059Z","seconds":0.0001,"input_tokens":0,"output_tokens":0,"cost":0.0}]');
INSERT INTO "rollouts" VALUES(7,'rollout_a4fd2dadff4b963ffc6e','default',2,'episode_4d98387a00fc84f844dc','case-5','sv_a1f3d87bfb8b961922f91540544d7e65','cv_95c313043b31032e53104f09d5395b0f','openai:m-1',0,1024,'completed','comparison_b32ac702fcae8898416d',1.0,0.0,1,'2027-01-02T15:28:33.063Z','2027-01-02T15:28:33.095Z','{"id":"case-5","digest":"235643c08966c99cc7f13840e7dde5c0","expected":{"priority":"high"},"private":true,"inputs":[{"type":"text","text":"Request 5 [[reply:{\"priority\": \"High\"}]]"}]}','[[[],null,null,"{\"priority\": \"High\"}",0.000056,0.0273,"judge-1.0"],[[],null,1.0,null,null,null,null]]','[{"trace_event_id":"trace_a4fd2dadff4b963ffc6e_0","kind":"model_call","name":"judge-1.0","criteria":[],"status":"ok","started_at":"2027-01-02T15:28:33.063Z","seconds":0.0274,"input_tokens":24,"output_tokens":1,"cost":0.000056},{"trace_event_id":"trace_a4fd2dadff4b963ffc6e_1","kind":"rule","name":"rule","criteria":["priority"],"status":"ok","started_at":"2027-01-02T15:28:33.094Z","seconds":0.0001,"input_tokens":0,"output_tokens":0,"cost":0.0}]');
INSERT INTO "rollouts" VALUES(8,'rollout_2af68b82b4a78262623b','default',3,'episode_6424b2643e6e9f249239','case-0','sv_6c2ad96290b6bbe51a93d1678ddf23a8','cv_95c313043b31032e53104f09d5395b0f','openai:m-1',0,1024,'completed','comparison_b32ac702fcae8898416d',1.0,0.0,1,'2027-01-02T15:28:33.055Z','2027-01-02T15:28:33.058Z','{"id":"case-0","digest":"5907a6429dc80a2103cb1068804db8d7","expected":{"priority":"high"},"private":true,"inputs":[{"type":"text","text":"Request 0 [[reply:{\"priority\": \"medium\"}]] [[reply@OVERDUE:{\"priority\": \"High\"}]]"}]}','[[[],null,null,"{\"priority\": \"High\"}",0.000086,0.0007,"judge-1.0"],[[],null,1.0,null,null,null,null]]','[{"trace_event_id":"trace_2af68b82b4a78262623b_0","kind":"model_call","name":"judge-1.0","criteria":[],"status":"ok","started_at":"2027-01-02T15:28:33.055Z","seconds":0.0008,"input_tokens":39,"output_tokens":1,"cost":0.000086},{"trace_event_id":"trace_2af68b82b4a78262623b_1","kind":"rule","name":"rule","criteria":["priority"],"status":"ok","started_at":"2027-01-02T15:28:33.057Z","seconds":0.0,"input_tokens":0,"output_tokens":0,"cost":0.0}]');
INSERT INTO "rollouts" VALUES(9,'rollout_ae36df09c2a41161072e','default',3,'episode_6424b2643e6e9f249239','case-1','sv_6c2ad96290b6bbe51a93d1678ddf23a8','cv_95c313043b31032e53104f09d5395b0f','openai:m-1',0,1024,'completed','comparison_b32ac702fcae8898416d',1.0,0.0,1,'2027-01-02T15:28:33.061Z','2027-01-02T15:28:33.082Z','{"id":"case-1","digest":"fa38d37d7ed3cbff67206f24e67ae9d8","expected":{"priority":"high"},"inputs":[{"type":"text","text":"Request 1 [[reply:{\"priority\": \"High\"}]]"}]}','[[[],null,null,"{\"priority\": \"High\"}",0.000066,0.0006,"judge-1.0"],[[],null,1.0,null,null,null,null]]','[{"trace_event_id":"trace_ae36df09c2a41161072e_0","kind":"model_call","name":"judge-1.0","criteria":[],"status":"ok","started_at":"2027-01-02T15:28:33.061Z","seconds":0.0006,"input_tokens":29,"output_tokens":1,"cost":0.000066},{"trace_event_id":"trace_ae36df09c2a41161072e_1","kind":"rule","name":"rule","criteria":["priority"],"status":"ok","started_at":"2027-01-02T15:28:33.062Z","seconds":0.0001,"input_tokens":0,"output_tokens":0,"cost":0.0}]');
INSERT INTO "rollouts" VALUES(10,'rollout_d07cd352b5a1c4339f9b','default',3,'episode_6424b2643e6e9f249239','case-2','sv_6c2ad96290b6bbe51a93d1678ddf23a8','cv_95c313043b31032e53104f09d5395b0f','openai:m-1',0,1024,'completed','comparison_b32ac702fcae8898416d',1.0,0.0,1,'2027-01-02T15:28:33.035Z','2027-01-02T15:28:33.040Z','{"id":"case-2","digest":"6ff06a7d7945d994c212e58159a8759d","expected":{"priority":"high"},"inputs":[{"type":"text","text":"Request 2 [[reply:{\"priority\": \"High\"}]]"}]}','[[[],null,null,"{\"priority\": \"High\"}",0.000066,0.0026,"judge-1.0"],[[],null,1.0,null,null,null,null]]','[{"trace_event_id":"trace_d07cd352b5a1c4339f9b_0","kind":"model_call","name":"judge-1.0","criteria":[],"status":"ok","started_at":"2027-01-02T15:28:33.035Z","seconds":0.0027,"input_tokens":29,"output_tokens":1,"cost":0.000066},{"trace_event_id":"trace_d07cd352b5a1c4339f9b_1","kind":"rule","name":"rule","criteria":["priority"],"status":"ok","started_at":"2027-01-02T15:28:33.040Z","seconds":0.0001,"input_tokens":0,"output_tokens":0,"cost":0.0}]');
INSERT INTO "rollouts" VALUES(11,'rollout_bb506801ff6a84ec4757','default',3,'episode_6424b2643e6e9f249239','case-3','sv_6c2ad96290b6bbe51a93d1678ddf23a8','cv_95c313043b31032e53104f09d5395b0f','openai:m-1',0,1024,'completed','comparison_b32ac702fcae8898416d',1.0,0.0,1,'2027-01-02T15:28:33.059Z','2027-01-02T15:28:33.061Z','{"id":"case-3","digest":"b32a7445ad54a0973bc447e25a90a18d","expected":{"priority":"high"},"inputs":[{"type":"text","text":"Request 3 [[reply:{\"priority\": \"High\"}]]"}]}','[[[],null,null,"{\"priority\": \"High\"}",0.000066,0.0008,"judge-1.0"],[[],null,1.0,null,null,null,null]]','[{"trace_event_id":"trace_bb506801ff6a84ec4757_0","kind":"model_call","name":"judge-1.0","criteria":[],"status":"ok","started_at":"2027-01-02T15:28:33.059Z","seconds":0.0009,"input_tokens":29,"output_tokens":1,"cost":0.000066},{"trace_event_id":"trace_bb506801ff6a84ec4757_1","kind":"rule","name":"rule","criteria":["priority"],"status":"ok","started_at":"2027-01-02T15:28:33.061Z","seconds":0.0,"input_tokens":0,"output_tokens":0,"cost":0.0}]');
INSERT INTO "rollouts" VALUES(12,'rollout_e486655745d0e258df5f','default',3,'episode_6424b2643e6e9f249239','case-4','sv_6c2ad96290b6bbe51a93d1678ddf23a8','cv_95c313043b31032e53104f09d5395b0f','openai:m-1',0,1024,'completed','comparison_b32ac702fcae8898416d',1.0,0.0,1,'2027-01-02T15:28:33.108Z','2027-01-02T15:28:33.111Z','{"id":"case-4","digest":"f78ce195c55911491a265c7e7b39cb03","expected":{"priority":"high"},"inputs":[{"type":"text","text":"Request 4 [[reply:{\"priority\": \"High\"}]]"}]}','[[[],null,null,"{\"priority\": \"High\"}",0.000066,0.0013,"judge-1.0"],[[],null,1.0,null,null,null,null]]','[{"trace_event_id":"trace_e486655745d0e258df5f_0","kind":"model_call","name":"judge-1.0","criteria":[],"status":"ok","started_at":"2027-01-02T15:28:33.108Z","seconds":0.0014,"input_tokens":29,"output_tokens":1,"cost":0.000066},{"trace_event_id":"trace_e486655745d0e258df5f_1","kind":"rule","name":"rule","criteria":["priority"],"status":"ok","started_at":"2027-01-02T15:28:33.110Z","seconds":0.0001,"input_tokens":0,"output_tokens":0,"cost":0.0}]');
INSERT INTO "rollouts" VALUES(13,'rollout_d830b535ac85adb87bbc','default',3,'episode_6424b2643e6e9f249239','case-5','sv_6c2ad96290b6bbe51a93d1678ddf23a8','cv_95c313043b31032e53104f09d5395b0f','openai:m-1',0,1024,'completed','comparison_b32ac702fcae8898416d',1.0,0.0,1,'2027-01-02T15:28:33.086Z','2027-01-02T15:28:33.098Z','{"id":"case-5","digest":"235643c08966c99cc7f13840e7dde5c0","expected":{"priority":"high"},"private":true,"inputs":[{"type":"text","text":"Request 5 [[reply:{\"priority\": \"High\"}]]"}]}','[[[],null,null,"{\"priority\": \"High\"}",0.000066,0.01,"judge-1.0"],[[],null,1.0,null,null,null,null]]','[{"trace_event_id":"trace_d830b535ac85adb87bbc_0","kind":"model_call","name":"judge-1.0","criteria":[],"status":"ok","started_at":"2027-01-02T15:28:33.086Z","seconds":0.01,"input_tokens":29,"output_tokens":1,"cost":0.000066},{"trace_event_id":"trace_d830b535ac85adb87bbc_1","kind":"rule","name":"rule","criteria":["priority"],"status":"ok","started_at":"2027-01-02T15:28:33.098Z","seconds":0.0001,"input_tokens":0,"output_tokens":0,"cost":0.0}]');
CREATE TABLE sessions (
	number INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	hash TEXT NOT NULL, 
	"key" BIGINT NOT NULL, 
	expires BIGINT NOT NULL, 
	CONSTRAINT fk_sessions_key FOREIGN KEY("key") REFERENCES keys (number) ON DELETE CASCADE, 
	CONSTRAINT uq_sessions_hash UNIQUE (hash)
);
CREATE TABLE signing_keys (
	number INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	public_key TEXT NOT NULL, 
	since TEXT NOT NULL, 
	CONSTRAINT uq_signing_keys_public_key UNIQUE (public_key)
);
INSERT INTO "signing_keys" VALUES(1,'qq1127SHpZhjgqH/O8IaLPwG/pVeVr4oLdoJlGAG0XM=','2027-01-02T15:28:31.508Z');
CREATE TABLE streams (
    workflow_uuid TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    "offset" INTEGER NOT NULL, function_id INTEGER NOT NULL DEFAULT 0, "serialization" TEXT DEFAULT NULL,
    PRIMARY KEY (workflow_uuid, key, "offset"),
    FOREIGN KEY (workflow_uuid) REFERENCES workflow_status(workflow_uuid) 
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE subjects (
	number INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	id TEXT NOT NULL, 
	workspace TEXT NOT NULL, 
	shelf BIGINT NOT NULL, 
	name TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	description TEXT NOT NULL, 
	CONSTRAINT uq_subjects_id UNIQUE (id), 
	CONSTRAINT uq_subjects_workspace_shelf_name UNIQUE (workspace, shelf, name)
);
INSERT INTO "subjects" VALUES(1,'rubric_8b1a65e96512c3b7144d','default',1,'intent','rubric','Number 2');
INSERT INTO "subjects" VALUES(2,'skill_d5f5a5c23bd236ee086d','default',-1,'triage','skill','Sets priority.');
INSERT INTO "subjects" VALUES(3,'challenge_f9cb817feed9513bdf36','default',-2,'triage','challenge','');
CREATE TABLE sweeps (
	number INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	id TEXT NOT NULL, 
	workspace TEXT NOT NULL, 
	idempotency_key TEXT NOT NULL, 
	body_digest TEXT NOT NULL, 
	is_deferred BOOLEAN NOT NULL, 
	CONSTRAINT uq_sweeps_id UNIQUE (id), 
	CONSTRAINT uq_sweeps_workspace_idempotency_key UNIQUE (workspace, idempotency_key)
);
INSERT INTO "sweeps" VALUES(1,'sweep_f789f2a3d699df4bf5d8','default','8806bd29189a4a5bb1ef3beee21f9a10','afa82049cc3287d88cb7880ad15b04a5c00c29a70fa1d4032cea3a18353f54d4',0);
INSERT INTO "sweeps" VALUES(2,'sweep_1fcda623aa7594df6249','default','episode_4d98387a00fc84f844dc','4be6cbb219219dedd5b64878f26fa6b86a32a44705d52243c0d2209bc9c5ad80',0);
INSERT INTO "sweeps" VALUES(3,'sweep_057f8015578c2d0d98c8','default','episode_6424b2643e6e9f249239','cd462a12e7278996f50159aca29245e6d0ab0227250ee413d294bbe97f0fb943',0);
CREATE TABLE uploads (
	number INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	workspace TEXT NOT NULL, 
	subject BIGINT NOT NULL, 
	version_id TEXT NOT NULL, 
	parent_id TEXT, 
	note TEXT, 
	actor TEXT NOT NULL, 
	at TEXT NOT NULL, 
	is_aside BOOLEAN NOT NULL, 
	CONSTRAINT fk_uploads_subject FOREIGN KEY(subject) REFERENCES subjects (number) ON DELETE CASCADE, 
	CONSTRAINT uq_uploads_subject_version_id UNIQUE (subject, version_id)
);
INSERT INTO "uploads" VALUES(1,'default',1,'rv_54bfc3eb0e64aad38ccf9453b313bd9a',NULL,NULL,'admin','2027-01-02T15:28:31.917Z',0);
INSERT INTO "uploads" VALUES(2,'default',1,'rv_6b0488bc44edfb93fefd9aafbb3e889f',NULL,NULL,'admin','2027-01-02T15:28:31.939Z',0);
INSERT INTO "uploads" VALUES(3,'default',2,'sv_a1f3d87bfb8b961922f91540544d7e65',NULL,NULL,'admin','2027-01-02T15:28:32.356Z',0);
INSERT INTO "uploads" VALUES(4,'default',3,'cv_95c313043b31032e53104f09d5395b0f',NULL,NULL,'admin','2027-01-02T15:28:32.817Z',0);
INSERT INTO "uploads" VALUES(5,'default',2,'sv_6c2ad96290b6bbe51a93d1678ddf23a8','sv_a1f3d87bfb8b961922f91540544d7e65','Overdue refunds are high.','admin','2027-01-02T15:28:32.957Z',1);
CREATE TABLE versions (
	number INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	workspace TEXT NOT NULL, 
	id TEXT NOT NULL, 
	document TEXT NOT NULL, 
	CONSTRAINT uq_versions_workspace_id UNIQUE (workspace, id)
);
INSERT INTO "versions" VALUES(1,'default','rv_54bfc3eb0e64aad38ccf9453b313bd9a','{"criteria":[{"id":"urgent","scale":{"type":"binary"}}],"name":"Number 1"}');
INSERT INTO "versions" VALUES(2,'default','rv_6b0488bc44edfb93fefd9aafbb3e889f','{"criteria":[{"id":"urgent","scale":{"type":"binary"}}],"name":"Number 2"}');
INSERT INTO "versions" VALUES(3,'default','sv_a1f3d87bfb8b961922f91540544d7e65','{"files":{"SKILL.md":{"text":"---\nname: triage\ndescription: Sets priority.\n---\nBe brief.\n"}}}');
INSERT INTO "versions" VALUES(4,'default','cv_95c313043b31032e53104f09d5395b0f','{"cases":"713ef88929db5f453c20d341550d6939","conditions":{"model":"openai:m-1","prices":{"input":2,"output":8}},"evaluator":"{\"criteria\":[{\"id\":\"priority\",\"judge\":{\"method\":\"match\",\"path\":\"priority\",\"type\":\"benchmark\"}}],\"scale\":{\"type\":\"binary\"}}"}');
INSERT INTO "versions" VALUES(5,'default','sv_6c2ad96290b6bbe51a93d1678ddf23a8','{"files":{"SKILL.md":{"text":"---\nname: triage\ndescription: Sets priority.\n---\nBe brief.\nOVERDUE is high.\n"}}}');
CREATE TABLE workers (
	number INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	id TEXT NOT NULL, 
	seen_at DOUBLE NOT NULL, 
	CONSTRAINT uq_workers_id UNIQUE (id)
);
INSERT INTO "workers" VALUES(1,'embedded',1.79890371151153802874e+09);
CREATE TABLE workflow_events (
    workflow_uuid TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL, "serialization" TEXT DEFAULT NULL,
    PRIMARY KEY (workflow_uuid, key),
    FOREIGN KEY (workflow_uuid) REFERENCES workflow_status(workflow_uuid) 
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE workflow_events_history (
    workflow_uuid TEXT NOT NULL,
    function_id INTEGER NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL, "serialization" TEXT DEFAULT NULL,
    PRIMARY KEY (workflow_uuid, function_id, key),
    FOREIGN KEY (workflow_uuid) REFERENCES workflow_status(workflow_uuid)
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE workflow_input (
    workflow_uuid TEXT NOT NULL PRIMARY KEY,
    inputs TEXT,
    retention_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
);
INSERT INTO "workflow_input" VALUES('rollout_719c69571ae65d04acb7','{"namedArgs":{},"positionalArgs":["rollout_719c69571ae65d04acb7",1]}',1798903712000);
INSERT INTO "workflow_input" VALUES('rollout_abeb6527553dc1279d46','{"namedArgs":{},"positionalArgs":["rollout_abeb6527553dc1279d46",2]}',1798903712000);
INSERT INTO "workflow_input" VALUES('rollout_2af68b82b4a78262623b','{"namedArgs":{},"positionalArgs":["rollout_2af68b82b4a78262623b",3]}',1798903712000);
INSERT INTO "workflow_input" VALUES('rollout_bc1af9e8396c9b3a3ec5','{"namedArgs":{},"positionalArgs":["rollout_bc1af9e8396c9b3a3ec5",2]}',1798903712000);
INSERT INTO "workflow_input" VALUES('rollout_ae36df09c2a41161072e','{"namedArgs":{},"positionalArgs":["rollout_ae36df09c2a41161072e",3]}',1798903712000);
INSERT INTO "workflow_input" VALUES('rollout_33eeef4d70c7636bbc19','{"namedArgs":{},"positionalArgs":["rollout_33eeef4d70c7636bbc19",2]}',1798903712000);
INSERT INTO "workflow_input" VALUES('rollout_d07cd352b5a1c4339f9b','{"namedArgs":{},"positionalArgs":["rollout_d07cd352b5a1c4339f9b",3]}',1798903712000);
INSERT INTO "workflow_input" VALUES('rollout_1da5d6a02c094104c3a3','{"namedArgs":{},"positionalArgs":["rollout_1da5d6a02c094104c3a3",2]}',1798903712000);
INSERT INTO "workflow_input" VALUES('rollout_bb506801ff6a84ec4757','{"namedArgs":{},"positionalArgs":["rollout_bb506801ff6a84ec4757",3]}',1798903712000);
INSERT INTO "workflow_input" VALUES('rollout_a9f28f3f058322cc07a3','{"namedArgs":{},"positionalArgs":["rollout_a9f28f3f058322cc07a3",2]}',1798903712000);
INSERT INTO "workflow_input" VALUES('rollout_e486655745d0e258df5f','{"namedArgs":{},"positionalArgs":["rollout_e486655745d0e258df5f",3]}',1798903712000);
INSERT INTO "workflow_input" VALUES('rollout_a4fd2dadff4b963ffc6e','{"namedArgs":{},"positionalArgs":["rollout_a4fd2dadff4b963ffc6e",2]}',1798903712000);
INSERT INTO "workflow_input" VALUES('rollout_d830b535ac85adb87bbc','{"namedArgs":{},"positionalArgs":["rollout_d830b535ac85adb87bbc",3]}',1798903712000);
CREATE TABLE workflow_output (
    workflow_uuid TEXT NOT NULL PRIMARY KEY,
    output TEXT,
    error TEXT,
    retention_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
);
INSERT INTO "workflow_output" VALUES('rollout_719c69571ae65d04acb7','null',NULL,1798903712000);
INSERT INTO "workflow_output" VALUES('rollout_abeb6527553dc1279d46','null',NULL,1798903713000);
INSERT INTO "workflow_output" VALUES('rollout_d07cd352b5a1c4339f9b','null',NULL,1798903713000);
INSERT INTO "workflow_output" VALUES('rollout_1da5d6a02c094104c3a3','null',NULL,1798903713000);
INSERT INTO "workflow_output" VALUES('rollout_bc1af9e8396c9b3a3ec5','null',NULL,1798903713000);
INSERT INTO "workflow_output" VALUES('rollout_2af68b82b4a78262623b','null',NULL,1798903713000);
INSERT INTO "workflow_output" VALUES('rollout_a9f28f3f058322cc07a3','null',NULL,1798903713000);
INSERT INTO "workflow_output" VALUES('rollout_bb506801ff6a84ec4757','null',NULL,1798903713000);
INSERT INTO "workflow_output" VALUES('rollout_e486655745d0e258df5f','null',NULL,1798903713000);
INSERT INTO "workflow_output" VALUES('rollout_ae36df09c2a41161072e','null',NULL,1798903713000);
INSERT INTO "workflow_output" VALUES('rollout_33eeef4d70c7636bbc19','null',NULL,1798903713000);
INSERT INTO "workflow_output" VALUES('rollout_d830b535ac85adb87bbc','null',NULL,1798903713000);
INSERT INTO "workflow_output" VALUES('rollout_a4fd2dadff4b963ffc6e','null',NULL,1798903713000);
CREATE TABLE workflow_schedules (
    schedule_id TEXT PRIMARY KEY,
    schedule_name TEXT NOT NULL UNIQUE,
    workflow_name TEXT NOT NULL,
    workflow_class_name TEXT,
    schedule TEXT NOT NULL,
    status TEXT NOT NULL DEFAULT 'ACTIVE',
    context TEXT NOT NULL
, "last_fired_at" TEXT DEFAULT NULL, "automatic_backfill" BOOLEAN NOT NULL DEFAULT FALSE, "cron_timezone" TEXT DEFAULT NULL, "queue_name" TEXT DEFAULT NULL, "application_name" TEXT DEFAULT NULL, "object_name" TEXT DEFAULT NULL, "object_id" TEXT DEFAULT NULL, "queue_partition_key" TEXT DEFAULT NULL);
CREATE TABLE workflow_status (
    workflow_uuid TEXT PRIMARY KEY,
    status TEXT,
    name TEXT,
    authenticated_user TEXT,
    assumed_role TEXT,
    authenticated_roles TEXT,
    request TEXT,
    output TEXT,
    error TEXT,
    executor_id TEXT,
    created_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    updated_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    application_version TEXT,
    application_id TEXT,
    class_name TEXT DEFAULT NULL,
    config_name TEXT DEFAULT NULL,
    recovery_attempts INTEGER DEFAULT 0,
    queue_name TEXT,
    workflow_timeout_ms INTEGER,
    workflow_deadline_epoch_ms INTEGER,
    inputs TEXT,
    started_at_epoch_ms INTEGER,
    deduplication_id TEXT,
    priority INTEGER NOT NULL DEFAULT 0
, queue_partition_key TEXT, forked_from TEXT, "owner_xid" TEXT DEFAULT NULL, "parent_workflow_id" TEXT DEFAULT NULL, "serialization" TEXT DEFAULT NULL, "delay_until_epoch_ms" BIGINT DEFAULT NULL, "was_forked_from" BOOLEAN NOT NULL DEFAULT FALSE, "rate_limited" BOOLEAN NOT NULL DEFAULT FALSE, "completed_at" BIGINT, "attributes" TEXT, "schedule_name" TEXT, "debounce_deadline_epoch_ms" BIGINT DEFAULT NULL, "is_debounced" BOOLEAN NOT NULL DEFAULT FALSE, "application_name" TEXT DEFAULT NULL, "creator_xid" TEXT DEFAULT NULL, "suspend_key" TEXT DEFAULT NULL, "archive_pending" BOOLEAN DEFAULT NULL, "result_waiter_ids" TEXT DEFAULT NULL, "object_name" TEXT DEFAULT NULL, "object_id" TEXT DEFAULT NULL);
INSERT INTO "workflow_status" VALUES('rollout_719c69571ae65d04acb7','SUCCESS','rollout',NULL,NULL,NULL,NULL,NULL,NULL,'embedded',1798903712000,1798903712000,'1',NULL,NULL,NULL,1,'rollout',NULL,NULL,NULL,1798903712000,NULL,0,NULL,NULL,NULL,NULL,'portable_json',NULL,0,0,1798903712000,'null',NULL,NULL,0,'verdict','d6c50dc1-29fa-4199-bb9b-df0b7e1f947c',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('rollout_abeb6527553dc1279d46','SUCCESS','rollout',NULL,NULL,NULL,NULL,NULL,NULL,'embedded',1798903712000,1798903713000,'1',NULL,NULL,NULL,1,'rollout',NULL,NULL,NULL,1798903713000,NULL,0,NULL,NULL,NULL,NULL,'portable_json',NULL,0,0,1798903713000,'null',NULL,NULL,0,'verdict','719197e0-e2db-4172-9791-de69ae463cb1',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('rollout_2af68b82b4a78262623b','SUCCESS','rollout',NULL,NULL,NULL,NULL,NULL,NULL,'embedded',1798903712000,1798903713000,'1',NULL,NULL,NULL,1,'rollout',NULL,NULL,NULL,1798903713000,NULL,0,NULL,NULL,NULL,NULL,'portable_json',NULL,0,0,1798903713000,'null',NULL,NULL,0,'verdict','b24fdd69-2333-4110-8f7a-b36e3f9364c2',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('rollout_bc1af9e8396c9b3a3ec5','SUCCESS','rollout',NULL,NULL,NULL,NULL,NULL,NULL,'embedded',1798903712000,1798903713000,'1',NULL,NULL,NULL,1,'rollout',NULL,NULL,NULL,1798903713000,NULL,0,NULL,NULL,NULL,NULL,'portable_json',NULL,0,0,1798903713000,'null',NULL,NULL,0,'verdict','0f3c12ea-4edb-4baf-b2fc-facf89ae2455',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('rollout_ae36df09c2a41161072e','SUCCESS','rollout',NULL,NULL,NULL,NULL,NULL,NULL,'embedded',1798903712000,1798903713000,'1',NULL,NULL,NULL,1,'rollout',NULL,NULL,NULL,1798903713000,NULL,0,NULL,NULL,NULL,NULL,'portable_json',NULL,0,0,1798903713000,'null',NULL,NULL,0,'verdict','892d5297-503c-4f68-a43b-2022305b1cfc',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('rollout_33eeef4d70c7636bbc19','SUCCESS','rollout',NULL,NULL,NULL,NULL,NULL,NULL,'embedded',1798903712000,1798903713000,'1',NULL,NULL,NULL,1,'rollout',NULL,NULL,NULL,1798903713000,NULL,0,NULL,NULL,NULL,NULL,'portable_json',NULL,0,0,1798903713000,'null',NULL,NULL,0,'verdict','c0eb7afc-880f-4589-a712-b5e634d0cdfc',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('rollout_d07cd352b5a1c4339f9b','SUCCESS','rollout',NULL,NULL,NULL,NULL,NULL,NULL,'embedded',1798903712000,1798903713000,'1',NULL,NULL,NULL,1,'rollout',NULL,NULL,NULL,1798903713000,NULL,0,NULL,NULL,NULL,NULL,'portable_json',NULL,0,0,1798903713000,'null',NULL,NULL,0,'verdict','c48c772a-5455-491b-8f2f-7076cf3bb65d',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('rollout_1da5d6a02c094104c3a3','SUCCESS','rollout',NULL,NULL,NULL,NULL,NULL,NULL,'embedded',1798903712000,1798903713000,'1',NULL,NULL,NULL,1,'rollout',NULL,NULL,NULL,1798903713000,NULL,0,NULL,NULL,NULL,NULL,'portable_json',NULL,0,0,1798903713000,'null',NULL,NULL,0,'verdict','bd2babb8-2bd2-4e8a-9ca3-34135ca7339c',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('rollout_bb506801ff6a84ec4757','SUCCESS','rollout',NULL,NULL,NULL,NULL,NULL,NULL,'embedded',1798903712000,1798903713000,'1',NULL,NULL,NULL,1,'rollout',NULL,NULL,NULL,1798903713000,NULL,0,NULL,NULL,NULL,NULL,'portable_json',NULL,0,0,1798903713000,'null',NULL,NULL,0,'verdict','b249ee14-4b2d-445e-93cf-074869ffcb7b',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('rollout_a9f28f3f058322cc07a3','SUCCESS','rollout',NULL,NULL,NULL,NULL,NULL,NULL,'embedded',1798903712000,1798903713000,'1',NULL,NULL,NULL,1,'rollout',NULL,NULL,NULL,1798903713000,NULL,0,NULL,NULL,NULL,NULL,'portable_json',NULL,0,0,1798903713000,'null',NULL,NULL,0,'verdict','fd8d0776-c6a6-4214-a80b-cc5f5201591a',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('rollout_e486655745d0e258df5f','SUCCESS','rollout',NULL,NULL,NULL,NULL,NULL,NULL,'embedded',1798903712000,1798903713000,'1',NULL,NULL,NULL,1,'rollout',NULL,NULL,NULL,1798903713000,NULL,0,NULL,NULL,NULL,NULL,'portable_json',NULL,0,0,1798903713000,'null',NULL,NULL,0,'verdict','f4b0e12c-a47d-44cb-90df-1572d7cb953f',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('rollout_a4fd2dadff4b963ffc6e','SUCCESS','rollout',NULL,NULL,NULL,NULL,NULL,NULL,'embedded',1798903712000,1798903713000,'1',NULL,NULL,NULL,1,'rollout',NULL,NULL,NULL,1798903713000,NULL,0,NULL,NULL,NULL,NULL,'portable_json',NULL,0,0,1798903713000,'null',NULL,NULL,0,'verdict','573bf3cf-cf00-40b9-8707-5b17e9f19201',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('rollout_d830b535ac85adb87bbc','SUCCESS','rollout',NULL,NULL,NULL,NULL,NULL,NULL,'embedded',1798903712000,1798903713000,'1',NULL,NULL,NULL,1,'rollout',NULL,NULL,NULL,1798903713000,NULL,0,NULL,NULL,NULL,NULL,'portable_json',NULL,0,0,1798903713000,'null',NULL,NULL,0,'verdict','164e92c2-e63f-4409-8a5b-95bd6b9ef63d',NULL,NULL,NULL,NULL,NULL);
CREATE TABLE workspaces (
	number INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	name TEXT NOT NULL, 
	may_use_models BOOLEAN NOT NULL, 
	created_at TEXT NOT NULL, 
	CONSTRAINT uq_workspaces_name UNIQUE (name)
);
INSERT INTO "workspaces" VALUES(1,'default',1,'2027-01-02T15:28:31.604Z');
CREATE INDEX ix_amendments_workspace_skill_id ON amendments (workspace, skill_id);
CREATE INDEX ix_comparisons_amendment_id ON comparisons (amendment_id);
CREATE INDEX ix_comparisons_workspace_contest ON comparisons (workspace, contest);
CREATE INDEX ix_episodes_workspace_number ON episodes (workspace, number);
CREATE INDEX ix_findings_workspace_skill_id ON findings (workspace, skill_id);
CREATE INDEX ix_keys_workspace_number ON keys (workspace, number);
CREATE INDEX ix_publications_is_latest_number ON publications (is_latest, number);
CREATE INDEX ix_publications_owner_slug_number ON publications (owner, slug, number);
CREATE INDEX ix_publications_parent ON publications (parent);
CREATE INDEX ix_publications_publisher_number ON publications (publisher, number);
CREATE INDEX ix_releases_amendment_id ON releases (amendment_id);
CREATE INDEX ix_releases_workspace_skill_id_number ON releases (workspace, skill_id, number);
CREATE INDEX ix_changes_environment_name_number ON changes (environment, name, number);
CREATE INDEX ix_changes_project_environment_name_number ON changes (project, environment_name, number);
CREATE INDEX ix_changes_project_number ON changes (project, number);
CREATE INDEX ix_reports_project_version_id_number ON reports (project, version_id, number);
CREATE INDEX ix_rollouts_comparison_id ON rollouts (comparison_id);
CREATE INDEX ix_rollouts_episode_id ON rollouts (episode_id);
CREATE INDEX ix_rollouts_sweep ON rollouts (sweep);
CREATE INDEX ix_uploads_subject_number ON uploads (subject, number);
CREATE INDEX ix_uploads_workspace_version_id ON uploads (workspace, version_id);
CREATE INDEX workflow_status_created_at_index ON workflow_status (created_at);
CREATE INDEX idx_workflow_topic ON notifications (destination_uuid, topic);
CREATE INDEX "idx_workflow_status_delayed" ON "workflow_status" ("delay_until_epoch_ms") WHERE status = 'DELAYED';
CREATE INDEX "idx_workflow_status_forked_from" ON "workflow_status" ("forked_from") WHERE "forked_from" IS NOT NULL;
CREATE INDEX "idx_workflow_status_parent_workflow_id" ON "workflow_status" ("parent_workflow_id") WHERE "parent_workflow_id" IS NOT NULL;
CREATE UNIQUE INDEX "uq_workflow_status_dedup_id" ON "workflow_status" ("queue_name", "deduplication_id") WHERE "deduplication_id" IS NOT NULL;
CREATE INDEX "idx_workflow_status_pending" ON "workflow_status" ("created_at") WHERE "status" = 'PENDING';
CREATE INDEX "idx_workflow_status_failed" ON "workflow_status" ("status", "created_at") WHERE "status" IN ('ERROR', 'CANCELLED', 'MAX_RECOVERY_ATTEMPTS_EXCEEDED');
CREATE INDEX "idx_workflow_status_rate_limited" ON "workflow_status" ("queue_name", "started_at_epoch_ms") WHERE "rate_limited" = TRUE;
CREATE INDEX "idx_workflow_status_completed_at" ON "workflow_status" ("completed_at") WHERE "completed_at" IS NOT NULL;
CREATE INDEX "idx_workflow_status_started_at" ON "workflow_status" ("started_at_epoch_ms") WHERE "started_at_epoch_ms" IS NOT NULL;
CREATE INDEX "idx_workflow_status_schedule_name" ON "workflow_status" ("schedule_name") WHERE "schedule_name" IS NOT NULL;
CREATE UNIQUE INDEX "uq_application_versions_owner_version"
    ON application_versions ("application_name", "version_name")
    WHERE "application_name" IS NOT NULL;
CREATE UNIQUE INDEX "uq_application_versions_unclaimed_version"
    ON application_versions ("version_name")
    WHERE "application_name" IS NULL;
CREATE INDEX idx_workflow_input_retention
    ON workflow_input (retention_timestamp);
CREATE INDEX idx_workflow_output_retention
    ON workflow_output (retention_timestamp);
CREATE INDEX idx_operation_outputs_retention
    ON operation_outputs (retention_timestamp);
CREATE INDEX "idx_workflow_status_in_flight_v2" ON "workflow_status" ("queue_name", "status", "priority", "created_at", "application_name") WHERE "status" IN ('ENQUEUED', 'PENDING');
CREATE INDEX "idx_workflow_status_partition_dequeue_v3" ON "workflow_status" ("queue_name", "status", "queue_partition_key", "priority", "created_at", "workflow_uuid", "application_name") WHERE "status" IN ('ENQUEUED', 'PENDING') AND "queue_partition_key" IS NOT NULL;
CREATE INDEX "idx_operation_outputs_completed_at_function_name_v2" ON "operation_outputs" ("completed_at_epoch_ms", "function_name", "application_name");
CREATE INDEX "idx_application_versions_timestamp" ON "application_versions" ("version_timestamp" DESC);
CREATE INDEX "idx_application_versions_owner_timestamp" ON "application_versions" ("application_name", "version_timestamp" DESC);
CREATE INDEX "idx_workflow_status_suspended" ON "workflow_status" ("delay_until_epoch_ms") WHERE "status" = 'SUSPENDED';
CREATE INDEX "idx_workflow_status_deadline_v2" ON "workflow_status" ("workflow_deadline_epoch_ms") WHERE "status" IN ('ENQUEUED', 'PENDING', 'DELAYED', 'SUSPENDED') AND "workflow_deadline_epoch_ms" IS NOT NULL;
CREATE INDEX "idx_external_objects_store_created_at" ON "external_objects" ("store_id", "created_at");
CREATE INDEX "idx_workflow_status_archive_pending" ON "workflow_status" ("application_name", "completed_at", "workflow_uuid") WHERE "archive_pending" IS TRUE;
CREATE INDEX "idx_workflow_status_object" ON "workflow_status" ("object_name", "created_at", "application_name") WHERE "object_name" IS NOT NULL;
CREATE INDEX "idx_workflow_status_object_id" ON "workflow_status" ("object_id", "created_at", "application_name") WHERE "object_id" IS NOT NULL;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('signing_keys',1);
INSERT INTO "sqlite_sequence" VALUES('workers',1);
INSERT INTO "sqlite_sequence" VALUES('workspaces',1);
INSERT INTO "sqlite_sequence" VALUES('keys',1);
INSERT INTO "sqlite_sequence" VALUES('projects',1);
INSERT INTO "sqlite_sequence" VALUES('environments',1);
INSERT INTO "sqlite_sequence" VALUES('subjects',3);
INSERT INTO "sqlite_sequence" VALUES('versions',5);
INSERT INTO "sqlite_sequence" VALUES('uploads',5);
INSERT INTO "sqlite_sequence" VALUES('activities',4);
INSERT INTO "sqlite_sequence" VALUES('pointers',2);
INSERT INTO "sqlite_sequence" VALUES('changes',2);
INSERT INTO "sqlite_sequence" VALUES('challenge_cases',6);
INSERT INTO "sqlite_sequence" VALUES('episodes',3);
INSERT INTO "sqlite_sequence" VALUES('sweeps',3);
INSERT INTO "sqlite_sequence" VALUES('rollouts',13);
INSERT INTO "sqlite_sequence" VALUES('findings',1);
INSERT INTO "sqlite_sequence" VALUES('amendments',1);
INSERT INTO "sqlite_sequence" VALUES('comparisons',1);
INSERT INTO "sqlite_sequence" VALUES('decisions',1);
INSERT INTO "sqlite_sequence" VALUES('releases',1);
COMMIT;
