SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA dbos;
CREATE FUNCTION dbos.enqueue_workflow(workflow_name text, queue_name text, positional_args json[] DEFAULT ARRAY[]::json[], named_args json DEFAULT '{}'::json, class_name text DEFAULT NULL::text, config_name text DEFAULT NULL::text, workflow_id text DEFAULT NULL::text, app_version text DEFAULT NULL::text, timeout_ms bigint DEFAULT NULL::bigint, deadline_epoch_ms bigint DEFAULT NULL::bigint, deduplication_id text DEFAULT NULL::text, priority integer DEFAULT NULL::integer, queue_partition_key text DEFAULT NULL::text, authenticated_user text DEFAULT NULL::text, authenticated_roles text DEFAULT NULL::text, delay_until_epoch_ms bigint DEFAULT NULL::bigint, application_name text DEFAULT NULL::text, object_name text DEFAULT NULL::text, object_id text DEFAULT NULL::text) RETURNS text
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
DECLARE
    v_workflow_id TEXT;
    v_serialized_inputs TEXT;
    v_owner_xid TEXT;
    v_recovery_attempts INT4 := 0;
    v_priority INT4;
    v_status TEXT;
BEGIN
    -- Validate required parameters
    IF workflow_name IS NULL OR workflow_name = '' THEN
        RAISE EXCEPTION 'Workflow name cannot be null or empty';
    END IF;
    IF queue_name IS NULL OR queue_name = '' THEN
        RAISE EXCEPTION 'Queue name cannot be null or empty';
    END IF;
    IF named_args IS NOT NULL AND jsonb_typeof(named_args::jsonb) != 'object' THEN
        RAISE EXCEPTION 'Named args must be a JSON object';
    END IF;
    IF workflow_id IS NOT NULL AND workflow_id = '' THEN
        RAISE EXCEPTION 'Workflow ID cannot be an empty string if provided.';
    END IF;
    IF delay_until_epoch_ms IS NOT NULL AND delay_until_epoch_ms < 0 THEN
        RAISE EXCEPTION 'delay_until_epoch_ms must be >= 0';
    END IF;
    IF (object_name IS NULL) != (object_id IS NULL) THEN
        RAISE EXCEPTION 'object_name and object_id must be given together';
    END IF;
    IF object_name = '' OR object_id = '' THEN
        RAISE EXCEPTION 'object_name and object_id cannot be empty strings';
    END IF;
    IF object_name IS NOT NULL AND (class_name IS NOT NULL OR config_name IS NOT NULL) THEN
        RAISE EXCEPTION 'object_name and object_id cannot be combined with class_name or config_name';
    END IF;
    v_workflow_id := COALESCE(workflow_id, gen_random_uuid()::TEXT);
    v_owner_xid := gen_random_uuid()::TEXT;
    v_priority := COALESCE(priority, 0);
    v_serialized_inputs := json_build_object(
        'positionalArgs', positional_args,
        'namedArgs', named_args
    )::TEXT;
    v_status := CASE WHEN delay_until_epoch_ms IS NULL THEN 'ENQUEUED' ELSE 'DELAYED' END;
    INSERT INTO "dbos".workflow_status (
        workflow_uuid, status,
        name, class_name, config_name,
        queue_name, deduplication_id, priority, queue_partition_key,
        application_version,
        recovery_attempts,
        workflow_timeout_ms, workflow_deadline_epoch_ms,
        parent_workflow_id, owner_xid, serialization,
        authenticated_user, authenticated_roles,
        delay_until_epoch_ms, application_name,
        object_name, object_id
    ) VALUES (
        v_workflow_id, v_status,
        workflow_name, class_name, config_name,
        queue_name, deduplication_id, v_priority, queue_partition_key,
        app_version,
        v_recovery_attempts,
        timeout_ms, deadline_epoch_ms,
        NULL, v_owner_xid, 'portable_json',
        authenticated_user, authenticated_roles,
        delay_until_epoch_ms, application_name,
        object_name, object_id
    )
    ON CONFLICT (workflow_uuid)
    DO UPDATE SET
        updated_at = EXCLUDED.updated_at;
    INSERT INTO "dbos".workflow_input (
        workflow_uuid, inputs
    ) VALUES (
        v_workflow_id, v_serialized_inputs
    )
    ON CONFLICT (workflow_uuid) DO NOTHING;
    RETURN v_workflow_id;
EXCEPTION
    WHEN unique_violation THEN
        RAISE EXCEPTION 'DBOS queue duplicated'
            USING DETAIL = format('Workflow %s with queue %s and deduplication ID %s already exists', v_workflow_id, queue_name, deduplication_id),
                ERRCODE = 'unique_violation';
END;
$$;
CREATE FUNCTION dbos.send_message(destination_id text, message json, topic text DEFAULT NULL::text, message_id text DEFAULT NULL::text) RETURNS void
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
DECLARE
    v_topic TEXT := COALESCE(topic, '__null__topic__');
    v_message_id TEXT := COALESCE(message_id, gen_random_uuid()::TEXT);
BEGIN
    INSERT INTO "dbos".notifications (
        destination_uuid, topic, message, message_uuid, serialization
    ) VALUES (
        destination_id, v_topic, message, v_message_id, 'portable_json'
    )
    ON CONFLICT (message_uuid) DO NOTHING;
    UPDATE "dbos".workflow_status
    -- Status is tested in SET, not WHERE, so the planner cannot scan idx_workflow_status_suspended.
    SET delay_until_epoch_ms = CASE WHEN status = 'SUSPENDED' THEN 0 ELSE delay_until_epoch_ms END
    WHERE workflow_uuid = destination_id
        AND suspend_key = v_topic;
EXCEPTION
    WHEN foreign_key_violation THEN
        RAISE EXCEPTION 'DBOS non-existent workflow'
            USING DETAIL = format('Destination workflow %s does not exist', destination_id),
                ERRCODE = 'foreign_key_violation';
END;
$$;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE dbos.application_versions (
    version_id text NOT NULL,
    version_name text NOT NULL,
    version_timestamp bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL,
    created_at bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL,
    application_name text
);
CREATE TABLE dbos.dbos_migrations (
    version bigint NOT NULL
);
CREATE TABLE dbos.durable_object_state (
    application_name text NOT NULL,
    object_name text NOT NULL,
    object_id text NOT NULL,
    key text NOT NULL,
    value text NOT NULL,
    serialization text,
    updated_at bigint DEFAULT ((EXTRACT(epoch FROM clock_timestamp()) * 1000.0))::bigint NOT NULL
);
CREATE TABLE dbos.event_dispatch_kv (
    service_name text NOT NULL,
    workflow_fn_name text NOT NULL,
    key text NOT NULL,
    value text,
    update_seq numeric(38,0),
    update_time numeric(38,15)
);
CREATE TABLE dbos.external_objects (
    object_key text NOT NULL,
    store_id text NOT NULL,
    workflow_uuid text NOT NULL,
    created_at bigint NOT NULL
);
CREATE TABLE dbos.notifications (
    message_uuid text DEFAULT gen_random_uuid() NOT NULL,
    destination_uuid text NOT NULL,
    topic text,
    message text NOT NULL,
    created_at_epoch_ms bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL,
    serialization text,
    consumed boolean DEFAULT false NOT NULL,
    consumed_by_function_id integer
);
CREATE TABLE dbos.operation_outputs (
    workflow_uuid text NOT NULL,
    function_id integer NOT NULL,
    function_name text DEFAULT ''::text NOT NULL,
    output text,
    error text,
    child_workflow_id text,
    started_at_epoch_ms bigint,
    completed_at_epoch_ms bigint,
    serialization text,
    application_name text,
    retention_timestamp bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL
);
CREATE TABLE dbos.queues (
    queue_id text DEFAULT (gen_random_uuid())::text NOT NULL,
    name text NOT NULL,
    concurrency integer,
    worker_concurrency integer,
    rate_limit_max integer,
    rate_limit_period_sec double precision,
    priority_enabled boolean DEFAULT false NOT NULL,
    partition_queue boolean DEFAULT false NOT NULL,
    polling_interval_sec double precision DEFAULT 1.0 NOT NULL,
    created_at bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL,
    updated_at bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL,
    application_name text,
    partition_concurrency integer,
    partition_worker_concurrency integer,
    partition_rate_limit_max integer,
    partition_rate_limit_period_sec double precision
);
CREATE TABLE dbos.streams (
    workflow_uuid text NOT NULL,
    key text NOT NULL,
    value text NOT NULL,
    "offset" integer NOT NULL,
    function_id integer DEFAULT 0 NOT NULL,
    serialization text
);
CREATE TABLE dbos.workflow_events (
    workflow_uuid text NOT NULL,
    key text NOT NULL,
    value text NOT NULL,
    serialization text
);
CREATE TABLE dbos.workflow_events_history (
    workflow_uuid text NOT NULL,
    function_id integer NOT NULL,
    key text NOT NULL,
    value text NOT NULL,
    serialization text
);
CREATE TABLE dbos.workflow_input (
    workflow_uuid text NOT NULL,
    inputs text,
    retention_timestamp bigint DEFAULT ((EXTRACT(epoch FROM clock_timestamp()) * 1000.0))::bigint NOT NULL
);
CREATE TABLE dbos.workflow_output (
    workflow_uuid text NOT NULL,
    output text,
    error text,
    retention_timestamp bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL
);
CREATE TABLE dbos.workflow_schedules (
    schedule_id text NOT NULL,
    schedule_name text NOT NULL,
    workflow_name text NOT NULL,
    workflow_class_name text,
    schedule text NOT NULL,
    status text DEFAULT 'ACTIVE'::text NOT NULL,
    context text NOT NULL,
    last_fired_at text,
    automatic_backfill boolean DEFAULT false NOT NULL,
    cron_timezone text,
    queue_name text,
    application_name text,
    object_name text,
    object_id text,
    queue_partition_key text
);
CREATE TABLE dbos.workflow_status (
    workflow_uuid text NOT NULL,
    status text,
    name text,
    authenticated_user text,
    assumed_role text,
    authenticated_roles text,
    request text,
    output text,
    error text,
    executor_id text,
    created_at bigint DEFAULT ((EXTRACT(epoch FROM clock_timestamp()) * 1000.0))::bigint NOT NULL,
    updated_at bigint DEFAULT ((EXTRACT(epoch FROM clock_timestamp()) * 1000.0))::bigint NOT NULL,
    application_version text,
    application_id text,
    class_name character varying(255) DEFAULT NULL::character varying,
    config_name character varying(255) DEFAULT NULL::character varying,
    recovery_attempts bigint DEFAULT 0,
    queue_name text,
    workflow_timeout_ms bigint,
    workflow_deadline_epoch_ms bigint,
    inputs text,
    started_at_epoch_ms bigint,
    deduplication_id text,
    priority integer DEFAULT 0 NOT NULL,
    queue_partition_key text,
    forked_from text,
    owner_xid text,
    parent_workflow_id text,
    serialization text,
    delay_until_epoch_ms bigint,
    was_forked_from boolean DEFAULT false NOT NULL,
    rate_limited boolean DEFAULT false NOT NULL,
    completed_at bigint,
    attributes jsonb,
    schedule_name text,
    debounce_deadline_epoch_ms bigint,
    is_debounced boolean DEFAULT false NOT NULL,
    application_name text,
    creator_xid text,
    suspend_key text,
    archive_pending boolean,
    result_waiter_ids text[],
    object_name text,
    object_id text
);
CREATE TABLE public.accounts (
    number bigint NOT NULL,
    github_id bigint NOT NULL,
    login text NOT NULL,
    home text NOT NULL
);
CREATE SEQUENCE public.accounts_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.accounts_number_seq OWNED BY public.accounts.number;
CREATE TABLE public.activities (
    number bigint NOT NULL,
    learner text NOT NULL,
    name text NOT NULL,
    at text NOT NULL
);
CREATE SEQUENCE public.activities_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.activities_number_seq OWNED BY public.activities.number;
CREATE TABLE public.alembic_version (
    version_num character varying(32) NOT NULL
);
CREATE TABLE public.amendments (
    number bigint NOT NULL,
    id text NOT NULL,
    workspace text NOT NULL,
    skill_id text NOT NULL,
    body text NOT NULL
);
CREATE SEQUENCE public.amendments_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.amendments_number_seq OWNED BY public.amendments.number;
CREATE TABLE public.approvals (
    number bigint NOT NULL,
    workspace text NOT NULL,
    decision_id text NOT NULL,
    body text NOT NULL
);
CREATE SEQUENCE public.approvals_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.approvals_number_seq OWNED BY public.approvals.number;
CREATE TABLE public.challenge_cases (
    number bigint NOT NULL,
    workspace text NOT NULL,
    version_id text NOT NULL,
    task_key text NOT NULL,
    body text NOT NULL
);
CREATE SEQUENCE public.challenge_cases_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.challenge_cases_number_seq OWNED BY public.challenge_cases.number;
CREATE TABLE public.changes (
    number bigint NOT NULL,
    project bigint NOT NULL,
    environment bigint NOT NULL,
    environment_name text NOT NULL,
    name text NOT NULL,
    kind text NOT NULL,
    from_id text,
    to_id text,
    undoes bigint,
    request_id text NOT NULL,
    actor text NOT NULL,
    note text,
    override boolean NOT NULL,
    at text NOT NULL
);
CREATE SEQUENCE public.changes_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.changes_number_seq OWNED BY public.changes.number;
CREATE TABLE public.comparisons (
    number bigint NOT NULL,
    id text NOT NULL,
    workspace text NOT NULL,
    amendment_id text NOT NULL,
    contest text NOT NULL,
    body text NOT NULL
);
CREATE SEQUENCE public.comparisons_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.comparisons_number_seq OWNED BY public.comparisons.number;
CREATE TABLE public.decisions (
    number bigint NOT NULL,
    id text NOT NULL,
    workspace text NOT NULL,
    comparison_id text NOT NULL,
    evidence text NOT NULL,
    body text NOT NULL
);
CREATE SEQUENCE public.decisions_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.decisions_number_seq OWNED BY public.decisions.number;
CREATE TABLE public.environments (
    number bigint NOT NULL,
    project bigint NOT NULL,
    name text NOT NULL,
    protected boolean NOT NULL
);
CREATE SEQUENCE public.environments_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.environments_number_seq OWNED BY public.environments.number;
CREATE TABLE public.episodes (
    number bigint NOT NULL,
    id text NOT NULL,
    workspace text NOT NULL,
    skill_id text NOT NULL,
    skill text NOT NULL,
    skill_version_id text NOT NULL,
    challenge text NOT NULL,
    challenge_version_id text NOT NULL,
    created_at text NOT NULL
);
CREATE SEQUENCE public.episodes_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.episodes_number_seq OWNED BY public.episodes.number;
CREATE TABLE public.findings (
    number bigint NOT NULL,
    id text NOT NULL,
    workspace text NOT NULL,
    case_id text NOT NULL,
    skill_id text NOT NULL,
    task_key text NOT NULL,
    "case" text NOT NULL,
    body text NOT NULL
);
CREATE SEQUENCE public.findings_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.findings_number_seq OWNED BY public.findings.number;
CREATE TABLE public.keys (
    number bigint NOT NULL,
    id text NOT NULL,
    workspace text NOT NULL,
    name text NOT NULL,
    hash text NOT NULL,
    scopes text NOT NULL,
    owner text NOT NULL,
    account bigint,
    is_operator boolean NOT NULL,
    created_at text NOT NULL,
    revoked_at text
);
CREATE SEQUENCE public.keys_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.keys_number_seq OWNED BY public.keys.number;
CREATE TABLE public.members (
    number bigint NOT NULL,
    workspace text NOT NULL,
    account bigint NOT NULL,
    scopes text NOT NULL
);
CREATE SEQUENCE public.members_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.members_number_seq OWNED BY public.members.number;
CREATE TABLE public.pointers (
    number bigint NOT NULL,
    environment bigint NOT NULL,
    name text NOT NULL,
    version_id text NOT NULL,
    at text NOT NULL
);
CREATE SEQUENCE public.pointers_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.pointers_number_seq OWNED BY public.pointers.number;
CREATE TABLE public.projects (
    number bigint NOT NULL,
    workspace text NOT NULL,
    name text NOT NULL,
    created_at text NOT NULL
);
CREATE SEQUENCE public.projects_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.projects_number_seq OWNED BY public.projects.number;
CREATE TABLE public.publications (
    number bigint NOT NULL,
    id text NOT NULL,
    publisher text NOT NULL,
    kind text NOT NULL,
    owner text NOT NULL,
    slug text NOT NULL,
    version_id text NOT NULL,
    parent text,
    title text NOT NULL,
    description text NOT NULL,
    license text NOT NULL,
    words text NOT NULL,
    is_latest boolean NOT NULL,
    digest text NOT NULL,
    published_at text NOT NULL,
    withdrawn_at text,
    taken_down boolean NOT NULL,
    card text NOT NULL
);
CREATE SEQUENCE public.publications_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.publications_number_seq OWNED BY public.publications.number;
CREATE TABLE public.releases (
    number bigint NOT NULL,
    id text NOT NULL,
    workspace text NOT NULL,
    skill_id text NOT NULL,
    amendment_id text NOT NULL,
    decision_id text NOT NULL,
    action text NOT NULL,
    version_id text NOT NULL,
    replaced_id text NOT NULL,
    body text NOT NULL
);
CREATE SEQUENCE public.releases_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.releases_number_seq OWNED BY public.releases.number;
CREATE TABLE public.reports (
    number bigint NOT NULL,
    project bigint NOT NULL,
    run_id text NOT NULL,
    base_run_id text NOT NULL,
    version_id text NOT NULL,
    base_version_id text NOT NULL,
    body text NOT NULL
);
CREATE SEQUENCE public.reports_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.reports_number_seq OWNED BY public.reports.number;
CREATE TABLE public.rollouts (
    number bigint NOT NULL,
    id text NOT NULL,
    workspace text NOT NULL,
    sweep bigint NOT NULL,
    episode_id text NOT NULL,
    task_key text NOT NULL,
    skill_version_id text NOT NULL,
    challenge_version_id text NOT NULL,
    model text NOT NULL,
    seed bigint NOT NULL,
    max_tokens bigint NOT NULL,
    status text NOT NULL,
    comparison_id text,
    score double precision,
    judge_cost double precision,
    was_started boolean NOT NULL,
    started_at text,
    completed_at text,
    "case" text NOT NULL,
    outcomes text NOT NULL,
    trace text
);
CREATE SEQUENCE public.rollouts_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.rollouts_number_seq OWNED BY public.rollouts.number;
CREATE TABLE public.sessions (
    number bigint NOT NULL,
    hash text NOT NULL,
    key bigint NOT NULL,
    expires bigint NOT NULL
);
CREATE SEQUENCE public.sessions_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.sessions_number_seq OWNED BY public.sessions.number;
CREATE TABLE public.signing_keys (
    number bigint NOT NULL,
    public_key text NOT NULL,
    since text NOT NULL
);
CREATE SEQUENCE public.signing_keys_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.signing_keys_number_seq OWNED BY public.signing_keys.number;
CREATE TABLE public.subjects (
    number bigint NOT NULL,
    id text NOT NULL,
    workspace text NOT NULL,
    shelf bigint NOT NULL,
    name text NOT NULL,
    kind text NOT NULL,
    description text NOT NULL
);
CREATE SEQUENCE public.subjects_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.subjects_number_seq OWNED BY public.subjects.number;
CREATE TABLE public.sweeps (
    number bigint NOT NULL,
    id text NOT NULL,
    workspace text NOT NULL,
    idempotency_key text NOT NULL,
    body_digest text NOT NULL,
    is_deferred boolean NOT NULL
);
CREATE SEQUENCE public.sweeps_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.sweeps_number_seq OWNED BY public.sweeps.number;
CREATE TABLE public.uploads (
    number bigint NOT NULL,
    workspace text NOT NULL,
    subject bigint NOT NULL,
    version_id text NOT NULL,
    parent_id text,
    note text,
    actor text NOT NULL,
    at text NOT NULL,
    is_aside boolean NOT NULL
);
CREATE SEQUENCE public.uploads_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.uploads_number_seq OWNED BY public.uploads.number;
CREATE TABLE public.versions (
    number bigint NOT NULL,
    workspace text NOT NULL,
    id text NOT NULL,
    document text NOT NULL
);
CREATE SEQUENCE public.versions_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.versions_number_seq OWNED BY public.versions.number;
CREATE TABLE public.workers (
    number bigint NOT NULL,
    id text NOT NULL,
    seen_at double precision NOT NULL
);
CREATE SEQUENCE public.workers_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.workers_number_seq OWNED BY public.workers.number;
CREATE TABLE public.workspaces (
    number bigint NOT NULL,
    name text NOT NULL,
    may_use_models boolean NOT NULL,
    created_at text NOT NULL
);
CREATE SEQUENCE public.workspaces_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.workspaces_number_seq OWNED BY public.workspaces.number;
ALTER TABLE ONLY public.accounts ALTER COLUMN number SET DEFAULT nextval('public.accounts_number_seq'::regclass);
ALTER TABLE ONLY public.activities ALTER COLUMN number SET DEFAULT nextval('public.activities_number_seq'::regclass);
ALTER TABLE ONLY public.amendments ALTER COLUMN number SET DEFAULT nextval('public.amendments_number_seq'::regclass);
ALTER TABLE ONLY public.approvals ALTER COLUMN number SET DEFAULT nextval('public.approvals_number_seq'::regclass);
ALTER TABLE ONLY public.challenge_cases ALTER COLUMN number SET DEFAULT nextval('public.challenge_cases_number_seq'::regclass);
ALTER TABLE ONLY public.changes ALTER COLUMN number SET DEFAULT nextval('public.changes_number_seq'::regclass);
ALTER TABLE ONLY public.comparisons ALTER COLUMN number SET DEFAULT nextval('public.comparisons_number_seq'::regclass);
ALTER TABLE ONLY public.decisions ALTER COLUMN number SET DEFAULT nextval('public.decisions_number_seq'::regclass);
ALTER TABLE ONLY public.environments ALTER COLUMN number SET DEFAULT nextval('public.environments_number_seq'::regclass);
ALTER TABLE ONLY public.episodes ALTER COLUMN number SET DEFAULT nextval('public.episodes_number_seq'::regclass);
ALTER TABLE ONLY public.findings ALTER COLUMN number SET DEFAULT nextval('public.findings_number_seq'::regclass);
ALTER TABLE ONLY public.keys ALTER COLUMN number SET DEFAULT nextval('public.keys_number_seq'::regclass);
ALTER TABLE ONLY public.members ALTER COLUMN number SET DEFAULT nextval('public.members_number_seq'::regclass);
ALTER TABLE ONLY public.pointers ALTER COLUMN number SET DEFAULT nextval('public.pointers_number_seq'::regclass);
ALTER TABLE ONLY public.projects ALTER COLUMN number SET DEFAULT nextval('public.projects_number_seq'::regclass);
ALTER TABLE ONLY public.publications ALTER COLUMN number SET DEFAULT nextval('public.publications_number_seq'::regclass);
ALTER TABLE ONLY public.releases ALTER COLUMN number SET DEFAULT nextval('public.releases_number_seq'::regclass);
ALTER TABLE ONLY public.reports ALTER COLUMN number SET DEFAULT nextval('public.reports_number_seq'::regclass);
ALTER TABLE ONLY public.rollouts ALTER COLUMN number SET DEFAULT nextval('public.rollouts_number_seq'::regclass);
ALTER TABLE ONLY public.sessions ALTER COLUMN number SET DEFAULT nextval('public.sessions_number_seq'::regclass);
ALTER TABLE ONLY public.signing_keys ALTER COLUMN number SET DEFAULT nextval('public.signing_keys_number_seq'::regclass);
ALTER TABLE ONLY public.subjects ALTER COLUMN number SET DEFAULT nextval('public.subjects_number_seq'::regclass);
ALTER TABLE ONLY public.sweeps ALTER COLUMN number SET DEFAULT nextval('public.sweeps_number_seq'::regclass);
ALTER TABLE ONLY public.uploads ALTER COLUMN number SET DEFAULT nextval('public.uploads_number_seq'::regclass);
ALTER TABLE ONLY public.versions ALTER COLUMN number SET DEFAULT nextval('public.versions_number_seq'::regclass);
ALTER TABLE ONLY public.workers ALTER COLUMN number SET DEFAULT nextval('public.workers_number_seq'::regclass);
ALTER TABLE ONLY public.workspaces ALTER COLUMN number SET DEFAULT nextval('public.workspaces_number_seq'::regclass);
INSERT INTO dbos.application_versions VALUES ('a5c21aeb-2d3c-4c70-a7a5-6fc80d24ea98', '1', 1799075716280, 1799075716280, 'verdict');
INSERT INTO dbos.dbos_migrations VALUES (142);
INSERT INTO dbos.queues VALUES ('498da694-2b26-4a73-b704-79424624906c', 'rollout', NULL, 32, NULL, NULL, true, false, 0.2, 1799075716320, 1799075716319, 'verdict', NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_input VALUES ('rollout_3448e530c0d7aa268fed', '{"namedArgs":{},"positionalArgs":["rollout_3448e530c0d7aa268fed",1]}', 1799075720493);
INSERT INTO dbos.workflow_input VALUES ('rollout_109602647bdc1abb9cd5', '{"namedArgs":{},"positionalArgs":["rollout_109602647bdc1abb9cd5",2]}', 1799075720494);
INSERT INTO dbos.workflow_input VALUES ('rollout_a3a70cd8adf49f850b60', '{"namedArgs":{},"positionalArgs":["rollout_a3a70cd8adf49f850b60",1]}', 1799075720496);
INSERT INTO dbos.workflow_input VALUES ('rollout_d3236929ed6c45fd7a69', '{"namedArgs":{},"positionalArgs":["rollout_d3236929ed6c45fd7a69",2]}', 1799075720497);
INSERT INTO dbos.workflow_input VALUES ('rollout_29311685606f5a023351', '{"namedArgs":{},"positionalArgs":["rollout_29311685606f5a023351",1]}', 1799075720498);
INSERT INTO dbos.workflow_input VALUES ('rollout_30b62a6eeb848a3bc4cf', '{"namedArgs":{},"positionalArgs":["rollout_30b62a6eeb848a3bc4cf",2]}', 1799075720499);
INSERT INTO dbos.workflow_input VALUES ('rollout_628dbecbd5f40525e74b', '{"namedArgs":{},"positionalArgs":["rollout_628dbecbd5f40525e74b",1]}', 1799075720500);
INSERT INTO dbos.workflow_input VALUES ('rollout_9b51de6b355fa79abc7e', '{"namedArgs":{},"positionalArgs":["rollout_9b51de6b355fa79abc7e",2]}', 1799075720501);
INSERT INTO dbos.workflow_input VALUES ('rollout_7952a2d8720bf8782556', '{"namedArgs":{},"positionalArgs":["rollout_7952a2d8720bf8782556",1]}', 1799075720502);
INSERT INTO dbos.workflow_input VALUES ('rollout_3a72ee7683badc6e1c9d', '{"namedArgs":{},"positionalArgs":["rollout_3a72ee7683badc6e1c9d",2]}', 1799075720503);
INSERT INTO dbos.workflow_input VALUES ('rollout_063f256f7e05f261a0db', '{"namedArgs":{},"positionalArgs":["rollout_063f256f7e05f261a0db",1]}', 1799075720503);
INSERT INTO dbos.workflow_input VALUES ('rollout_d2550f8c4f188b099cc9', '{"namedArgs":{},"positionalArgs":["rollout_d2550f8c4f188b099cc9",2]}', 1799075720504);
INSERT INTO dbos.workflow_output VALUES ('rollout_3448e530c0d7aa268fed', 'null', NULL, 1799075720628);
INSERT INTO dbos.workflow_output VALUES ('rollout_063f256f7e05f261a0db', 'null', NULL, 1799075720635);
INSERT INTO dbos.workflow_output VALUES ('rollout_29311685606f5a023351', 'null', NULL, 1799075720641);
INSERT INTO dbos.workflow_output VALUES ('rollout_628dbecbd5f40525e74b', 'null', NULL, 1799075720645);
INSERT INTO dbos.workflow_output VALUES ('rollout_7952a2d8720bf8782556', 'null', NULL, 1799075720650);
INSERT INTO dbos.workflow_output VALUES ('rollout_109602647bdc1abb9cd5', 'null', NULL, 1799075720652);
INSERT INTO dbos.workflow_output VALUES ('rollout_d2550f8c4f188b099cc9', 'null', NULL, 1799075720662);
INSERT INTO dbos.workflow_output VALUES ('rollout_3a72ee7683badc6e1c9d', 'null', NULL, 1799075720663);
INSERT INTO dbos.workflow_output VALUES ('rollout_a3a70cd8adf49f850b60', 'null', NULL, 1799075720664);
INSERT INTO dbos.workflow_output VALUES ('rollout_d3236929ed6c45fd7a69', 'null', NULL, 1799075720666);
INSERT INTO dbos.workflow_output VALUES ('rollout_30b62a6eeb848a3bc4cf', 'null', NULL, 1799075720668);
INSERT INTO dbos.workflow_output VALUES ('rollout_9b51de6b355fa79abc7e', 'null', NULL, 1799075720667);
INSERT INTO dbos.workflow_status VALUES ('rollout_3448e530c0d7aa268fed', 'SUCCESS', 'rollout', NULL, NULL, NULL, NULL, NULL, NULL, 'worker_8f05d061c9dc7a2aa0cc', 1799075720492, 1799075720628, '1', NULL, NULL, NULL, 1, 'rollout', NULL, NULL, NULL, 1799075720510, NULL, 0, NULL, NULL, NULL, NULL, 'portable_json', NULL, false, false, 1799075720628, 'null', NULL, NULL, false, 'verdict', 'b7c628f0-4b2f-4a66-a0ed-0c730c76eb7c', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('rollout_063f256f7e05f261a0db', 'SUCCESS', 'rollout', NULL, NULL, NULL, NULL, NULL, NULL, 'worker_8f05d061c9dc7a2aa0cc', 1799075720503, 1799075720635, '1', NULL, NULL, NULL, 1, 'rollout', NULL, NULL, NULL, 1799075720510, NULL, 0, NULL, NULL, NULL, NULL, 'portable_json', NULL, false, false, 1799075720635, 'null', NULL, NULL, false, 'verdict', '14214b4c-1640-4aa1-941b-b52427f2da6a', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('rollout_29311685606f5a023351', 'SUCCESS', 'rollout', NULL, NULL, NULL, NULL, NULL, NULL, 'worker_8f05d061c9dc7a2aa0cc', 1799075720497, 1799075720641, '1', NULL, NULL, NULL, 1, 'rollout', NULL, NULL, NULL, 1799075720510, NULL, 0, NULL, NULL, NULL, NULL, 'portable_json', NULL, false, false, 1799075720641, 'null', NULL, NULL, false, 'verdict', 'c7e88e3f-e06d-47df-8446-fa32a02389ff', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('rollout_628dbecbd5f40525e74b', 'SUCCESS', 'rollout', NULL, NULL, NULL, NULL, NULL, NULL, 'worker_8f05d061c9dc7a2aa0cc', 1799075720500, 1799075720645, '1', NULL, NULL, NULL, 1, 'rollout', NULL, NULL, NULL, 1799075720510, NULL, 0, NULL, NULL, NULL, NULL, 'portable_json', NULL, false, false, 1799075720645, 'null', NULL, NULL, false, 'verdict', 'b36f69b9-2e88-4770-84a7-a8646e945f6a', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('rollout_7952a2d8720bf8782556', 'SUCCESS', 'rollout', NULL, NULL, NULL, NULL, NULL, NULL, 'worker_8f05d061c9dc7a2aa0cc', 1799075720501, 1799075720650, '1', NULL, NULL, NULL, 1, 'rollout', NULL, NULL, NULL, 1799075720510, NULL, 0, NULL, NULL, NULL, NULL, 'portable_json', NULL, false, false, 1799075720650, 'null', NULL, NULL, false, 'verdict', '3d6c485c-0e19-4215-97f2-b22d793904c4', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('rollout_109602647bdc1abb9cd5', 'SUCCESS', 'rollout', NULL, NULL, NULL, NULL, NULL, NULL, 'worker_8f05d061c9dc7a2aa0cc', 1799075720494, 1799075720652, '1', NULL, NULL, NULL, 1, 'rollout', NULL, NULL, NULL, 1799075720510, NULL, 0, NULL, NULL, NULL, NULL, 'portable_json', NULL, false, false, 1799075720652, 'null', NULL, NULL, false, 'verdict', 'fb5c2464-327a-40fd-882a-190e3eeacde7', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('rollout_d2550f8c4f188b099cc9', 'SUCCESS', 'rollout', NULL, NULL, NULL, NULL, NULL, NULL, 'worker_8f05d061c9dc7a2aa0cc', 1799075720504, 1799075720662, '1', NULL, NULL, NULL, 1, 'rollout', NULL, NULL, NULL, 1799075720510, NULL, 0, NULL, NULL, NULL, NULL, 'portable_json', NULL, false, false, 1799075720662, 'null', NULL, NULL, false, 'verdict', 'ddb87118-3932-47b4-99fc-bb97c7fe56f8', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('rollout_3a72ee7683badc6e1c9d', 'SUCCESS', 'rollout', NULL, NULL, NULL, NULL, NULL, NULL, 'worker_8f05d061c9dc7a2aa0cc', 1799075720502, 1799075720663, '1', NULL, NULL, NULL, 1, 'rollout', NULL, NULL, NULL, 1799075720510, NULL, 0, NULL, NULL, NULL, NULL, 'portable_json', NULL, false, false, 1799075720663, 'null', NULL, NULL, false, 'verdict', '784d9eb1-8cef-4d95-9fe4-2f647dd3ad09', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('rollout_a3a70cd8adf49f850b60', 'SUCCESS', 'rollout', NULL, NULL, NULL, NULL, NULL, NULL, 'worker_8f05d061c9dc7a2aa0cc', 1799075720495, 1799075720664, '1', NULL, NULL, NULL, 1, 'rollout', NULL, NULL, NULL, 1799075720510, NULL, 0, NULL, NULL, NULL, NULL, 'portable_json', NULL, false, false, 1799075720664, 'null', NULL, NULL, false, 'verdict', '5a477701-f14e-4050-a54a-76dbd026561e', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('rollout_d3236929ed6c45fd7a69', 'SUCCESS', 'rollout', NULL, NULL, NULL, NULL, NULL, NULL, 'worker_8f05d061c9dc7a2aa0cc', 1799075720496, 1799075720666, '1', NULL, NULL, NULL, 1, 'rollout', NULL, NULL, NULL, 1799075720510, NULL, 0, NULL, NULL, NULL, NULL, 'portable_json', NULL, false, false, 1799075720666, 'null', NULL, NULL, false, 'verdict', '25c75a1c-e74a-429e-9144-c96101533102', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('rollout_30b62a6eeb848a3bc4cf', 'SUCCESS', 'rollout', NULL, NULL, NULL, NULL, NULL, NULL, 'worker_8f05d061c9dc7a2aa0cc', 1799075720499, 1799075720668, '1', NULL, NULL, NULL, 1, 'rollout', NULL, NULL, NULL, 1799075720510, NULL, 0, NULL, NULL, NULL, NULL, 'portable_json', NULL, false, false, 1799075720668, 'null', NULL, NULL, false, 'verdict', '7c911b8e-17d2-40f9-b0fd-e6c471211868', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('rollout_9b51de6b355fa79abc7e', 'SUCCESS', 'rollout', NULL, NULL, NULL, NULL, NULL, NULL, 'worker_8f05d061c9dc7a2aa0cc', 1799075720501, 1799075720667, '1', NULL, NULL, NULL, 1, 'rollout', NULL, NULL, NULL, 1799075720510, NULL, 0, NULL, NULL, NULL, NULL, 'portable_json', NULL, false, false, 1799075720667, 'null', NULL, NULL, false, 'verdict', 'deba807e-c3f2-4eb2-ac9a-f57b410da26b', NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.activities VALUES (1, 'key 1', 'push', '2027-01-04T15:15:17.692Z');
INSERT INTO public.activities VALUES (2, 'key 1', 'promotion', '2027-01-04T15:15:18.855Z');
INSERT INTO public.activities VALUES (3, 'key 1', 'release', '2027-01-04T15:15:21.216Z');
INSERT INTO public.alembic_version VALUES ('0001');
INSERT INTO public.amendments VALUES (1, 'amendment_44758fadf9b1df230129', 'default', 'skill_6a52a8b205bd2c8ba201', '{"amendment_id":"amendment_44758fadf9b1df230129","resource_id":"skill_6a52a8b205bd2c8ba201","base_version_id":"sv_a1f3d87bfb8b961922f91540544d7e65","candidate_version_id":"sv_6c2ad96290b6bbe51a93d1678ddf23a8","finding_id":null,"parent_id":null,"saved_case_ids":[],"rationale":"Changes SKILL.md","actor":"admin","created_at":"2027-01-04T15:15:20.434Z"}');
INSERT INTO public.challenge_cases VALUES (1, 'default', 'cv_95c313043b31032e53104f09d5395b0f', 'case-0', '{"id":"case-0","digest":"5907a6429dc80a2103cb1068804db8d7","expected":{"priority":"high"},"inputs":[{"type":"text","text":"Request 0 [[reply:{\"priority\": \"medium\"}]] [[reply@OVERDUE:{\"priority\": \"High\"}]]"}]}');
INSERT INTO public.challenge_cases VALUES (2, 'default', 'cv_95c313043b31032e53104f09d5395b0f', 'case-1', '{"id":"case-1","digest":"fa38d37d7ed3cbff67206f24e67ae9d8","expected":{"priority":"high"},"inputs":[{"type":"text","text":"Request 1 [[reply:{\"priority\": \"High\"}]]"}]}');
INSERT INTO public.challenge_cases VALUES (3, 'default', 'cv_95c313043b31032e53104f09d5395b0f', 'case-2', '{"id":"case-2","digest":"6ff06a7d7945d994c212e58159a8759d","expected":{"priority":"high"},"inputs":[{"type":"text","text":"Request 2 [[reply:{\"priority\": \"High\"}]]"}]}');
INSERT INTO public.challenge_cases VALUES (4, 'default', 'cv_95c313043b31032e53104f09d5395b0f', 'case-3', '{"id":"case-3","digest":"b32a7445ad54a0973bc447e25a90a18d","expected":{"priority":"high"},"inputs":[{"type":"text","text":"Request 3 [[reply:{\"priority\": \"High\"}]]"}]}');
INSERT INTO public.challenge_cases VALUES (5, 'default', 'cv_95c313043b31032e53104f09d5395b0f', 'case-4', '{"id":"case-4","digest":"f78ce195c55911491a265c7e7b39cb03","expected":{"priority":"high"},"inputs":[{"type":"text","text":"Request 4 [[reply:{\"priority\": \"High\"}]]"}]}');
INSERT INTO public.challenge_cases VALUES (6, 'default', 'cv_95c313043b31032e53104f09d5395b0f', 'case-5', '{"id":"case-5","digest":"235643c08966c99cc7f13840e7dde5c0","expected":{"priority":"high"},"private":true,"inputs":[{"type":"text","text":"Request 5 [[reply:{\"priority\": \"High\"}]]"}]}');
INSERT INTO public.changes VALUES (1, 1, 1, 'live', 'intent', 'promote', NULL, 'rv_0adcffe3e6f2dcd400d80894dfe56189', NULL, 'request_0214e75d289f58673bdb', 'admin', NULL, false, '2027-01-04T15:15:18.852Z');
INSERT INTO public.comparisons VALUES (1, 'comparison_df563ff17b4499fae6ff', 'default', 'amendment_44758fadf9b1df230129', 'sv_a1f3d87bfb8b961922f91540544d7e65 sv_6c2ad96290b6bbe51a93d1678ddf23a8 cv_95c313043b31032e53104f09d5395b0f', '{"comparison_id":"comparison_df563ff17b4499fae6ff","amendment_id":"amendment_44758fadf9b1df230129","environment_version_id":"cv_95c313043b31032e53104f09d5395b0f","pairs":[{"case_id":"case-0","baseline_rollout_id":"rollout_3448e530c0d7aa268fed","candidate_rollout_id":"rollout_109602647bdc1abb9cd5"},{"case_id":"case-1","baseline_rollout_id":"rollout_a3a70cd8adf49f850b60","candidate_rollout_id":"rollout_d3236929ed6c45fd7a69"},{"case_id":"case-2","baseline_rollout_id":"rollout_29311685606f5a023351","candidate_rollout_id":"rollout_30b62a6eeb848a3bc4cf"},{"case_id":"case-3","baseline_rollout_id":"rollout_628dbecbd5f40525e74b","candidate_rollout_id":"rollout_9b51de6b355fa79abc7e"},{"case_id":"case-4","baseline_rollout_id":"rollout_7952a2d8720bf8782556","candidate_rollout_id":"rollout_3a72ee7683badc6e1c9d"},{"case_id":"case-5","baseline_rollout_id":"rollout_063f256f7e05f261a0db","candidate_rollout_id":"rollout_d2550f8c4f188b099cc9"}],"covers_challenge":true,"policy":{"id":"evaluation-decision-policy-v1","version":"1.0.0","figures":{"tolerance":0.01,"minPairs":5,"minImprovement":0.02,"maxCostIncrease":0.5,"maxLatencyIncrease":0.5}},"policy_digest":"7f0156024479afb22c02e075af9f28252155395bd6bf99b8ce670d9706eff426","actor":"admin","registered_at":"2027-01-04T15:15:20.484Z"}');
INSERT INTO public.decisions VALUES (1, 'decision_ac296d59397e041f2181', 'default', 'comparison_df563ff17b4499fae6ff', '{"rollouts":[{"rollout_id":"rollout_3448e530c0d7aa268fed","task_key":"case-0","skill_version_id":"sv_a1f3d87bfb8b961922f91540544d7e65","model":"openai:m-1","seed":0,"max_tokens":1024,"status":"completed","score":0.0,"started_at":"2027-01-04T15:15:20.598Z","completed_at":"2027-01-04T15:15:20.620Z","input":"Request 0 [[reply:{\"priority\": \"medium\"}]] [[reply@OVERDUE:{\"priority\": \"High\"}]]","expected":{"priority":"high"},"outcomes":[[[],null,null,"{\"priority\": \"medium\"}",0.000078,0.0141,"judge-1.0"],[[],null,0.0,"the output gave `medium`",null,null,null]]},{"rollout_id":"rollout_a3a70cd8adf49f850b60","task_key":"case-1","skill_version_id":"sv_a1f3d87bfb8b961922f91540544d7e65","model":"openai:m-1","seed":0,"max_tokens":1024,"status":"completed","score":1.0,"started_at":"2027-01-04T15:15:20.618Z","completed_at":"2027-01-04T15:15:20.660Z","input":"Request 1 [[reply:{\"priority\": \"High\"}]]","expected":{"priority":"high"},"outcomes":[[[],null,null,"{\"priority\": \"High\"}",0.000056,0.0184,"judge-1.0"],[[],null,1.0,null,null,null,null]]},{"rollout_id":"rollout_29311685606f5a023351","task_key":"case-2","skill_version_id":"sv_a1f3d87bfb8b961922f91540544d7e65","model":"openai:m-1","seed":0,"max_tokens":1024,"status":"completed","score":1.0,"started_at":"2027-01-04T15:15:20.620Z","completed_at":"2027-01-04T15:15:20.631Z","input":"Request 2 [[reply:{\"priority\": \"High\"}]]","expected":{"priority":"high"},"outcomes":[[[],null,null,"{\"priority\": \"High\"}",0.000056,0.01,"judge-1.0"],[[],null,1.0,null,null,null,null]]},{"rollout_id":"rollout_628dbecbd5f40525e74b","task_key":"case-3","skill_version_id":"sv_a1f3d87bfb8b961922f91540544d7e65","model":"openai:m-1","seed":0,"max_tokens":1024,"status":"completed","score":1.0,"started_at":"2027-01-04T15:15:20.619Z","completed_at":"2027-01-04T15:15:20.632Z","input":"Request 3 [[reply:{\"priority\": \"High\"}]]","expected":{"priority":"high"},"outcomes":[[[],null,null,"{\"priority\": \"High\"}",0.000056,0.0032,"judge-1.0"],[[],null,1.0,null,null,null,null]]},{"rollout_id":"rollout_7952a2d8720bf8782556","task_key":"case-4","skill_version_id":"sv_a1f3d87bfb8b961922f91540544d7e65","model":"openai:m-1","seed":0,"max_tokens":1024,"status":"completed","score":1.0,"started_at":"2027-01-04T15:15:20.606Z","completed_at":"2027-01-04T15:15:20.633Z","input":"Request 4 [[reply:{\"priority\": \"High\"}]]","expected":{"priority":"high"},"outcomes":[[[],null,null,"{\"priority\": \"High\"}",0.000056,0.013,"judge-1.0"],[[],null,1.0,null,null,null,null]]},{"rollout_id":"rollout_063f256f7e05f261a0db","task_key":"case-5","skill_version_id":"sv_a1f3d87bfb8b961922f91540544d7e65","model":"openai:m-1","seed":0,"max_tokens":1024,"status":"completed","score":1.0,"started_at":"2027-01-04T15:15:20.607Z","completed_at":"2027-01-04T15:15:20.631Z","input":"Request 5 [[reply:{\"priority\": \"High\"}]]","expected":{"priority":"high"},"outcomes":[[[],null,null,"{\"priority\": \"High\"}",0.000056,0.0128,"judge-1.0"],[[],null,1.0,null,null,null,null]]},{"rollout_id":"rollout_109602647bdc1abb9cd5","task_key":"case-0","skill_version_id":"sv_6c2ad96290b6bbe51a93d1678ddf23a8","model":"openai:m-1","seed":0,"max_tokens":1024,"status":"completed","score":1.0,"started_at":"2027-01-04T15:15:20.617Z","completed_at":"2027-01-04T15:15:20.634Z","input":"Request 0 [[reply:{\"priority\": \"medium\"}]] [[reply@OVERDUE:{\"priority\": \"High\"}]]","expected":{"priority":"high"},"outcomes":[[[],null,null,"{\"priority\": \"High\"}",0.000086,0.0054,"judge-1.0"],[[],null,1.0,null,null,null,null]]},{"rollout_id":"rollout_d3236929ed6c45fd7a69","task_key":"case-1","skill_version_id":"sv_6c2ad96290b6bbe51a93d1678ddf23a8","model":"openai:m-1","seed":0,"max_tokens":1024,"status":"completed","score":1.0,"started_at":"2027-01-04T15:15:20.617Z","completed_at":"2027-01-04T15:15:20.660Z","input":"Request 1 [[reply:{\"priority\": \"High\"}]]","expected":{"priority":"high"},"outcomes":[[[],null,null,"{\"priority\": \"High\"}",0.000066,0.0188,"judge-1.0"],[[],null,1.0,null,null,null,null]]},{"rollout_id":"rollout_30b62a6eeb848a3bc4cf","task_key":"case-2","skill_version_id":"sv_6c2ad96290b6bbe51a93d1678ddf23a8","model":"openai:m-1","seed":0,"max_tokens":1024,"status":"completed","score":1.0,"started_at":"2027-01-04T15:15:20.617Z","completed_at":"2027-01-04T15:15:20.662Z","input":"Request 2 [[reply:{\"priority\": \"High\"}]]","expected":{"priority":"high"},"outcomes":[[[],null,null,"{\"priority\": \"High\"}",0.000066,0.0189,"judge-1.0"],[[],null,1.0,null,null,null,null]]},{"rollout_id":"rollout_9b51de6b355fa79abc7e","task_key":"case-3","skill_version_id":"sv_6c2ad96290b6bbe51a93d1678ddf23a8","model":"openai:m-1","seed":0,"max_tokens":1024,"status":"completed","score":1.0,"started_at":"2027-01-04T15:15:20.618Z","completed_at":"2027-01-04T15:15:20.660Z","input":"Request 3 [[reply:{\"priority\": \"High\"}]]","expected":{"priority":"high"},"outcomes":[[[],null,null,"{\"priority\": \"High\"}",0.000066,0.018,"judge-1.0"],[[],null,1.0,null,null,null,null]]},{"rollout_id":"rollout_3a72ee7683badc6e1c9d","task_key":"case-4","skill_version_id":"sv_6c2ad96290b6bbe51a93d1678ddf23a8","model":"openai:m-1","seed":0,"max_tokens":1024,"status":"completed","score":1.0,"started_at":"2027-01-04T15:15:20.620Z","completed_at":"2027-01-04T15:15:20.659Z","input":"Request 4 [[reply:{\"priority\": \"High\"}]]","expected":{"priority":"high"},"outcomes":[[[],null,null,"{\"priority\": \"High\"}",0.000066,0.0166,"judge-1.0"],[[],null,1.0,null,null,null,null]]},{"rollout_id":"rollout_d2550f8c4f188b099cc9","task_key":"case-5","skill_version_id":"sv_6c2ad96290b6bbe51a93d1678ddf23a8","model":"openai:m-1","seed":0,"max_tokens":1024,"status":"completed","score":1.0,"started_at":"2027-01-04T15:15:20.630Z","completed_at":"2027-01-04T15:15:20.655Z","input":"Request 5 [[reply:{\"priority\": \"High\"}]]","expected":{"priority":"high"},"outcomes":[[[],null,null,"{\"priority\": \"High\"}",0.000066,0.0143,"judge-1.0"],[[],null,1.0,null,null,null,null]]}],"evidence":{"pairs":[{"case":"case-0","baseline":{"score":0.0,"dimensions":{"priority":0.0},"passed":true,"failed_gates":[],"cost":0.000078,"seconds":0.0141,"models":["judge-1.0"]},"candidate":{"score":1.0,"dimensions":{"priority":1.0},"passed":true,"failed_gates":[],"cost":0.000086,"seconds":0.0054,"models":["judge-1.0"]}},{"case":"case-1","baseline":{"score":1.0,"dimensions":{"priority":1.0},"passed":true,"failed_gates":[],"cost":0.000056,"seconds":0.0184,"models":["judge-1.0"]},"candidate":{"score":1.0,"dimensions":{"priority":1.0},"passed":true,"failed_gates":[],"cost":0.000066,"seconds":0.0188,"models":["judge-1.0"]}},{"case":"case-2","baseline":{"score":1.0,"dimensions":{"priority":1.0},"passed":true,"failed_gates":[],"cost":0.000056,"seconds":0.01,"models":["judge-1.0"]},"candidate":{"score":1.0,"dimensions":{"priority":1.0},"passed":true,"failed_gates":[],"cost":0.000066,"seconds":0.0189,"models":["judge-1.0"]}},{"case":"case-3","baseline":{"score":1.0,"dimensions":{"priority":1.0},"passed":true,"failed_gates":[],"cost":0.000056,"seconds":0.0032,"models":["judge-1.0"]},"candidate":{"score":1.0,"dimensions":{"priority":1.0},"passed":true,"failed_gates":[],"cost":0.000066,"seconds":0.018,"models":["judge-1.0"]}},{"case":"case-4","baseline":{"score":1.0,"dimensions":{"priority":1.0},"passed":true,"failed_gates":[],"cost":0.000056,"seconds":0.013,"models":["judge-1.0"]},"candidate":{"score":1.0,"dimensions":{"priority":1.0},"passed":true,"failed_gates":[],"cost":0.000066,"seconds":0.0166,"models":["judge-1.0"]}},{"case":"case-5","baseline":{"score":1.0,"dimensions":{"priority":1.0},"passed":true,"failed_gates":[],"cost":0.000056,"seconds":0.0128,"models":["judge-1.0"]},"candidate":{"score":1.0,"dimensions":{"priority":1.0},"passed":true,"failed_gates":[],"cost":0.000066,"seconds":0.0143,"models":["judge-1.0"]}}],"judge_cost":0.0,"covers_challenge":true,"earlier_not_promoted":false,"saved_case":null}}', '{"decision_id":"decision_ac296d59397e041f2181","comparison_id":"comparison_df563ff17b4499fae6ff","amendment_id":"amendment_44758fadf9b1df230129","skill_id":"skill_6a52a8b205bd2c8ba201","result":{"decision":"promote","reasons":[],"figures":{"pairs":6,"of":6,"better":1,"worse":0,"p_value":0.5,"interval":[-0.261764,0.595097],"mean":[0.833333333333,1.0],"lowest":[0.0,1.0],"failed":[0,0],"dimensions":{"priority":[0.833333333333,1.0]},"cost":[0.000059666667,0.000069333333],"judge_cost":0.0,"latency":[0.0129,0.0173]}},"policy":{"id":"evaluation-decision-policy-v1","version":"1.0.0","figures":{"tolerance":0.01,"minPairs":5,"minImprovement":0.02,"maxCostIncrease":0.5,"maxLatencyIncrease":0.5}},"policy_digest":"7f0156024479afb22c02e075af9f28252155395bd6bf99b8ce670d9706eff426","evidence_digest":"c0970f13e1d36e56b13e987758a2cebccd582d906ac74bb606bd903627d758ae","comparisons_for_amendment":1,"approval":null}');
INSERT INTO public.environments VALUES (1, 1, 'live', true);
INSERT INTO public.episodes VALUES (1, 'episode_2121e53d0e3d193dce9c', 'default', 'skill_6a52a8b205bd2c8ba201', 'triage', 'sv_a1f3d87bfb8b961922f91540544d7e65', 'triage', 'cv_95c313043b31032e53104f09d5395b0f', '2027-01-04T15:15:20.448Z');
INSERT INTO public.episodes VALUES (2, 'episode_fdcbbdb984365d5dd8e3', 'default', 'skill_6a52a8b205bd2c8ba201', 'triage', 'sv_6c2ad96290b6bbe51a93d1678ddf23a8', 'triage', 'cv_95c313043b31032e53104f09d5395b0f', '2027-01-04T15:15:20.465Z');
INSERT INTO public.keys VALUES (1, 'key_614521bc660eb1591259', 'default', 'admin', '2a55fe2c4e8e39bc8eab3e6f0a70eef4506d6e5b3335363e62d72bce4ebda5d5', 'admin', 'default', NULL, true, '2027-01-04T15:15:16.351Z', NULL);
INSERT INTO public.pointers VALUES (1, 1, 'intent', 'rv_0adcffe3e6f2dcd400d80894dfe56189', '2027-01-04T15:15:18.852Z');
INSERT INTO public.projects VALUES (1, 'default', 'bot', '2027-01-04T15:15:16.984Z');
INSERT INTO public.releases VALUES (1, 'release_39fafb61faf596656ab2', 'default', 'skill_6a52a8b205bd2c8ba201', 'amendment_44758fadf9b1df230129', 'decision_ac296d59397e041f2181', 'promote', 'sv_6c2ad96290b6bbe51a93d1678ddf23a8', '', '{"manifest":{"format":1,"release_id":"release_39fafb61faf596656ab2","action":"promote","workspace":"default","skill_id":"skill_6a52a8b205bd2c8ba201","skill":"triage","version_id":"sv_6c2ad96290b6bbe51a93d1678ddf23a8","amendment_id":"amendment_44758fadf9b1df230129","decision_id":"decision_ac296d59397e041f2181","decision":"promote","approval":null,"policy_digest":"7f0156024479afb22c02e075af9f28252155395bd6bf99b8ce670d9706eff426","evidence_digest":"c0970f13e1d36e56b13e987758a2cebccd582d906ac74bb606bd903627d758ae","previous_release_id":null,"previous_release_digest":null,"note":null,"actor":"admin","at":"2027-01-04T15:15:21.213Z"},"manifest_digest":"c097329c5122311dbcd0b313c0d054f1b27c879485620ce73960b2ec0fa9b05e","signature":"YJviaM6IJF/K2dIczgR/tPt/Z9kJdg6LotE2WPTO5CXEvhUrrBet8L8FcEBO17cdfTZ/OxVOQW/cQGJvGqdJAw==","public_key":"EwE1pCMjGpcEX9U4L6OJylG9K0MI/X/8cvcIjnDCVRk="}');
INSERT INTO public.reports VALUES (1, 1, 'run_0e8472eac8b86e697bdb', '', 'rv_0adcffe3e6f2dcd400d80894dfe56189', '', '{"run":{"run_id":"run_0e8472eac8b86e697bdb","version_id":"rv_0adcffe3e6f2dcd400d80894dfe56189","dataset":"cases.jsonl","dataset_digest":"807ab174e4c9518bd7808b117b0f7c20","filtered":false,"own_models":true,"models":["judge-1.0"],"cases":7,"errors":0,"needs_human":0,"passed":0,"failed":0,"mean_score":57.142857,"agreement":{"urgent":{"agreed":3,"of":6}},"input_tokens":355,"output_tokens":0},"comparison":null,"provenance":{},"actor":"admin","at":"2027-01-04T15:15:18.466Z"}');
INSERT INTO public.reports VALUES (2, 1, 'run_f541b242837dca71923f', '', 'rv_0adcffe3e6f2dcd400d80894dfe56189', '', '{"run":{"run_id":"run_f541b242837dca71923f","version_id":"rv_0adcffe3e6f2dcd400d80894dfe56189","dataset":"cases.jsonl","dataset_digest":"807ab174e4c9518bd7808b117b0f7c20","filtered":false,"own_models":true,"models":["judge-1.0"],"cases":7,"errors":0,"needs_human":0,"passed":0,"failed":0,"mean_score":57.142857,"agreement":{"urgent":{"agreed":3,"of":6}},"input_tokens":0,"output_tokens":0},"comparison":null,"provenance":{},"actor":"admin","at":"2027-01-04T15:15:19.218Z"}');
INSERT INTO public.reports VALUES (3, 1, 'run_79b5aa909bd0d5de00d7', 'run_f541b242837dca71923f', 'rv_8a829788c62cd3d58d8eef8c3c187db1', 'rv_0adcffe3e6f2dcd400d80894dfe56189', '{"run":{"run_id":"run_79b5aa909bd0d5de00d7","version_id":"rv_8a829788c62cd3d58d8eef8c3c187db1","dataset":"cases.jsonl","dataset_digest":"807ab174e4c9518bd7808b117b0f7c20","filtered":false,"own_models":true,"models":["judge-1.0"],"cases":7,"errors":0,"needs_human":0,"passed":0,"failed":0,"mean_score":57.142857,"agreement":{"urgent":{"agreed":4,"of":6}},"input_tokens":355,"output_tokens":0},"comparison":{"base":{"run_id":"run_f541b242837dca71923f","version_id":"rv_0adcffe3e6f2dcd400d80894dfe56189","dataset":"cases.jsonl","dataset_digest":"807ab174e4c9518bd7808b117b0f7c20","filtered":false,"own_models":true,"models":["judge-1.0"],"cases":7,"errors":0,"needs_human":0,"passed":0,"failed":0,"mean_score":57.142857,"agreement":{"urgent":{"agreed":3,"of":6}},"input_tokens":0,"output_tokens":0},"kind":"rubric_change","differences":["wording"],"reading":"unclear","counts":{"fixed":2,"regressed":1,"kept":3,"changed":1,"asked_human":0,"error":0,"missing":0,"near_boundary":1},"criteria":{"urgent":{"of":6,"base_agreed":3,"head_agreed":4,"fixed":2,"regressed":1,"reading":"unclear"}},"unguarded":[]},"provenance":{},"actor":"admin","at":"2027-01-04T15:15:19.234Z"}');
INSERT INTO public.rollouts VALUES (1, 'rollout_3448e530c0d7aa268fed', 'default', 1, 'episode_2121e53d0e3d193dce9c', 'case-0', 'sv_a1f3d87bfb8b961922f91540544d7e65', 'cv_95c313043b31032e53104f09d5395b0f', 'openai:m-1', 0, 1024, 'completed', 'comparison_df563ff17b4499fae6ff', 0, 0, true, '2027-01-04T15:15:20.598Z', '2027-01-04T15:15:20.620Z', '{"id":"case-0","digest":"5907a6429dc80a2103cb1068804db8d7","expected":{"priority":"high"},"inputs":[{"type":"text","text":"Request 0 [[reply:{\"priority\": \"medium\"}]] [[reply@OVERDUE:{\"priority\": \"High\"}]]"}]}', '[[[],null,null,"{\"priority\": \"medium\"}",0.000078,0.0141,"judge-1.0"],[[],null,0.0,"the output gave `medium`",null,null,null]]', '[{"trace_event_id":"trace_3448e530c0d7aa268fed_0","kind":"model_call","name":"judge-1.0","criteria":[],"status":"ok","started_at":"2027-01-04T15:15:20.598Z","seconds":0.0142,"input_tokens":35,"output_tokens":1,"cost":0.000078},{"trace_event_id":"trace_3448e530c0d7aa268fed_1","kind":"rule","name":"rule","criteria":["priority"],"status":"ok","started_at":"2027-01-04T15:15:20.619Z","seconds":0.0003,"input_tokens":0,"output_tokens":0,"cost":0.0}]');
INSERT INTO public.rollouts VALUES (3, 'rollout_29311685606f5a023351', 'default', 1, 'episode_2121e53d0e3d193dce9c', 'case-2', 'sv_a1f3d87bfb8b961922f91540544d7e65', 'cv_95c313043b31032e53104f09d5395b0f', 'openai:m-1', 0, 1024, 'completed', 'comparison_df563ff17b4499fae6ff', 1, 0, true, '2027-01-04T15:15:20.620Z', '2027-01-04T15:15:20.631Z', '{"id":"case-2","digest":"6ff06a7d7945d994c212e58159a8759d","expected":{"priority":"high"},"inputs":[{"type":"text","text":"Request 2 [[reply:{\"priority\": \"High\"}]]"}]}', '[[[],null,null,"{\"priority\": \"High\"}",0.000056,0.01,"judge-1.0"],[[],null,1.0,null,null,null,null]]', '[{"trace_event_id":"trace_29311685606f5a023351_0","kind":"model_call","name":"judge-1.0","criteria":[],"status":"ok","started_at":"2027-01-04T15:15:20.620Z","seconds":0.0101,"input_tokens":24,"output_tokens":1,"cost":0.000056},{"trace_event_id":"trace_29311685606f5a023351_1","kind":"rule","name":"rule","criteria":["priority"],"status":"ok","started_at":"2027-01-04T15:15:20.631Z","seconds":0.0,"input_tokens":0,"output_tokens":0,"cost":0.0}]');
INSERT INTO public.rollouts VALUES (5, 'rollout_7952a2d8720bf8782556', 'default', 1, 'episode_2121e53d0e3d193dce9c', 'case-4', 'sv_a1f3d87bfb8b961922f91540544d7e65', 'cv_95c313043b31032e53104f09d5395b0f', 'openai:m-1', 0, 1024, 'completed', 'comparison_df563ff17b4499fae6ff', 1, 0, true, '2027-01-04T15:15:20.606Z', '2027-01-04T15:15:20.633Z', '{"id":"case-4","digest":"f78ce195c55911491a265c7e7b39cb03","expected":{"priority":"high"},"inputs":[{"type":"text","text":"Request 4 [[reply:{\"priority\": \"High\"}]]"}]}', '[[[],null,null,"{\"priority\": \"High\"}",0.000056,0.013,"judge-1.0"],[[],null,1.0,null,null,null,null]]', '[{"trace_event_id":"trace_7952a2d8720bf8782556_0","kind":"model_call","name":"judge-1.0","criteria":[],"status":"ok","started_at":"2027-01-04T15:15:20.606Z","seconds":0.0131,"input_tokens":24,"output_tokens":1,"cost":0.000056},{"trace_event_id":"trace_7952a2d8720bf8782556_1","kind":"rule","name":"rule","criteria":["priority"],"status":"ok","started_at":"2027-01-04T15:15:20.630Z","seconds":0.0,"input_tokens":0,"output_tokens":0,"cost":0.0}]');
INSERT INTO public.rollouts VALUES (6, 'rollout_063f256f7e05f261a0db', 'default', 1, 'episode_2121e53d0e3d193dce9c', 'case-5', 'sv_a1f3d87bfb8b961922f91540544d7e65', 'cv_95c313043b31032e53104f09d5395b0f', 'openai:m-1', 0, 1024, 'completed', 'comparison_df563ff17b4499fae6ff', 1, 0, true, '2027-01-04T15:15:20.607Z', '2027-01-04T15:15:20.631Z', '{"id":"case-5","digest":"235643c08966c99cc7f13840e7dde5c0","expected":{"priority":"high"},"private":true,"inputs":[{"type":"text","text":"Request 5 [[reply:{\"priority\": \"High\"}]]"}]}', '[[[],null,null,"{\"priority\": \"High\"}",0.000056,0.0128,"judge-1.0"],[[],null,1.0,null,null,null,null]]', '[{"trace_event_id":"trace_063f256f7e05f261a0db_0","kind":"model_call","name":"judge-1.0","criteria":[],"status":"ok","started_at":"2027-01-04T15:15:20.607Z","seconds":0.0128,"input_tokens":24,"output_tokens":1,"cost":0.000056},{"trace_event_id":"trace_063f256f7e05f261a0db_1","kind":"rule","name":"rule","criteria":["priority"],"status":"ok","started_at":"2027-01-04T15:15:20.630Z","seconds":0.0001,"input_tokens":0,"output_tokens":0,"cost":0.0}]');
INSERT INTO public.rollouts VALUES (2, 'rollout_a3a70cd8adf49f850b60', 'default', 1, 'episode_2121e53d0e3d193dce9c', 'case-1', 'sv_a1f3d87bfb8b961922f91540544d7e65', 'cv_95c313043b31032e53104f09d5395b0f', 'openai:m-1', 0, 1024, 'completed', 'comparison_df563ff17b4499fae6ff', 1, 0, true, '2027-01-04T15:15:20.618Z', '2027-01-04T15:15:20.660Z', '{"id":"case-1","digest":"fa38d37d7ed3cbff67206f24e67ae9d8","expected":{"priority":"high"},"inputs":[{"type":"text","text":"Request 1 [[reply:{\"priority\": \"High\"}]]"}]}', '[[[],null,null,"{\"priority\": \"High\"}",0.000056,0.0184,"judge-1.0"],[[],null,1.0,null,null,null,null]]', '[{"trace_event_id":"trace_a3a70cd8adf49f850b60_0","kind":"model_call","name":"judge-1.0","criteria":[],"status":"ok","started_at":"2027-01-04T15:15:20.618Z","seconds":0.0184,"input_tokens":24,"output_tokens":1,"cost":0.000056},{"trace_event_id":"trace_a3a70cd8adf49f850b60_1","kind":"rule","name":"rule","criteria":["priority"],"status":"ok","started_at":"2027-01-04T15:15:20.652Z","seconds":0.0,"input_tokens":0,"output_tokens":0,"cost":0.0}]');
INSERT INTO public.rollouts VALUES (4, 'rollout_628dbecbd5f40525e74b', 'default', 1, 'episode_2121e53d0e3d193dce9c', 'case-3', 'sv_a1f3d87bfb8b961922f91540544d7e65', 'cv_95c313043b31032e53104f09d5395b0f', 'openai:m-1', 0, 1024, 'completed', 'comparison_df563ff17b4499fae6ff', 1, 0, true, '2027-01-04T15:15:20.619Z', '2027-01-04T15:15:20.632Z', '{"id":"case-3","digest":"b32a7445ad54a0973bc447e25a90a18d","expected":{"priority":"high"},"inputs":[{"type":"text","text":"Request 3 [[reply:{\"priority\": \"High\"}]]"}]}', '[[[],null,null,"{\"priority\": \"High\"}",0.000056,0.0032,"judge-1.0"],[[],null,1.0,null,null,null,null]]', '[{"trace_event_id":"trace_628dbecbd5f40525e74b_0","kind":"model_call","name":"judge-1.0","criteria":[],"status":"ok","started_at":"2027-01-04T15:15:20.619Z","seconds":0.0032,"input_tokens":24,"output_tokens":1,"cost":0.000056},{"trace_event_id":"trace_628dbecbd5f40525e74b_1","kind":"rule","name":"rule","criteria":["priority"],"status":"ok","started_at":"2027-01-04T15:15:20.631Z","seconds":0.0,"input_tokens":0,"output_tokens":0,"cost":0.0}]');
INSERT INTO public.rollouts VALUES (8, 'rollout_d3236929ed6c45fd7a69', 'default', 2, 'episode_fdcbbdb984365d5dd8e3', 'case-1', 'sv_6c2ad96290b6bbe51a93d1678ddf23a8', 'cv_95c313043b31032e53104f09d5395b0f', 'openai:m-1', 0, 1024, 'completed', 'comparison_df563ff17b4499fae6ff', 1, 0, true, '2027-01-04T15:15:20.617Z', '2027-01-04T15:15:20.660Z', '{"id":"case-1","digest":"fa38d37d7ed3cbff67206f24e67ae9d8","expected":{"priority":"high"},"inputs":[{"type":"text","text":"Request 1 [[reply:{\"priority\": \"High\"}]]"}]}', '[[[],null,null,"{\"priority\": \"High\"}",0.000066,0.0188,"judge-1.0"],[[],null,1.0,null,null,null,null]]', '[{"trace_event_id":"trace_d3236929ed6c45fd7a69_0","kind":"model_call","name":"judge-1.0","criteria":[],"status":"ok","started_at":"2027-01-04T15:15:20.617Z","seconds":0.0188,"input_tokens":29,"output_tokens":1,"cost":0.000066},{"trace_event_id":"trace_d3236929ed6c45fd7a69_1","kind":"rule","name":"rule","criteria":["priority"],"status":"ok","started_at":"2027-01-04T15:15:20.651Z","seconds":0.0,"input_tokens":0,"output_tokens":0,"cost":0.0}]');
INSERT INTO public.rollouts VALUES (7, 'rollout_109602647bdc1abb9cd5', 'default', 2, 'episode_fdcbbdb984365d5dd8e3', 'case-0', 'sv_6c2ad96290b6bbe51a93d1678ddf23a8', 'cv_95c313043b31032e53104f09d5395b0f', 'openai:m-1', 0, 1024, 'completed', 'comparison_df563ff17b4499fae6ff', 1, 0, true, '2027-01-04T15:15:20.617Z', '2027-01-04T15:15:20.634Z', '{"id":"case-0","digest":"5907a6429dc80a2103cb1068804db8d7","expected":{"priority":"high"},"inputs":[{"type":"text","text":"Request 0 [[reply:{\"priority\": \"medium\"}]] [[reply@OVERDUE:{\"priority\": \"High\"}]]"}]}', '[[[],null,null,"{\"priority\": \"High\"}",0.000086,0.0054,"judge-1.0"],[[],null,1.0,null,null,null,null]]', '[{"trace_event_id":"trace_109602647bdc1abb9cd5_0","kind":"model_call","name":"judge-1.0","criteria":[],"status":"ok","started_at":"2027-01-04T15:15:20.617Z","seconds":0.0054,"input_tokens":39,"output_tokens":1,"cost":0.000086},{"trace_event_id":"trace_109602647bdc1abb9cd5_1","kind":"rule","name":"rule","criteria":["priority"],"status":"ok","started_at":"2027-01-04T15:15:20.630Z","seconds":0.0,"input_tokens":0,"output_tokens":0,"cost":0.0}]');
INSERT INTO public.rollouts VALUES (12, 'rollout_d2550f8c4f188b099cc9', 'default', 2, 'episode_fdcbbdb984365d5dd8e3', 'case-5', 'sv_6c2ad96290b6bbe51a93d1678ddf23a8', 'cv_95c313043b31032e53104f09d5395b0f', 'openai:m-1', 0, 1024, 'completed', 'comparison_df563ff17b4499fae6ff', 1, 0, true, '2027-01-04T15:15:20.630Z', '2027-01-04T15:15:20.655Z', '{"id":"case-5","digest":"235643c08966c99cc7f13840e7dde5c0","expected":{"priority":"high"},"private":true,"inputs":[{"type":"text","text":"Request 5 [[reply:{\"priority\": \"High\"}]]"}]}', '[[[],null,null,"{\"priority\": \"High\"}",0.000066,0.0143,"judge-1.0"],[[],null,1.0,null,null,null,null]]', '[{"trace_event_id":"trace_d2550f8c4f188b099cc9_0","kind":"model_call","name":"judge-1.0","criteria":[],"status":"ok","started_at":"2027-01-04T15:15:20.630Z","seconds":0.0144,"input_tokens":29,"output_tokens":1,"cost":0.000066},{"trace_event_id":"trace_d2550f8c4f188b099cc9_1","kind":"rule","name":"rule","criteria":["priority"],"status":"ok","started_at":"2027-01-04T15:15:20.652Z","seconds":0.0,"input_tokens":0,"output_tokens":0,"cost":0.0}]');
INSERT INTO public.rollouts VALUES (11, 'rollout_3a72ee7683badc6e1c9d', 'default', 2, 'episode_fdcbbdb984365d5dd8e3', 'case-4', 'sv_6c2ad96290b6bbe51a93d1678ddf23a8', 'cv_95c313043b31032e53104f09d5395b0f', 'openai:m-1', 0, 1024, 'completed', 'comparison_df563ff17b4499fae6ff', 1, 0, true, '2027-01-04T15:15:20.620Z', '2027-01-04T15:15:20.659Z', '{"id":"case-4","digest":"f78ce195c55911491a265c7e7b39cb03","expected":{"priority":"high"},"inputs":[{"type":"text","text":"Request 4 [[reply:{\"priority\": \"High\"}]]"}]}', '[[[],null,null,"{\"priority\": \"High\"}",0.000066,0.0166,"judge-1.0"],[[],null,1.0,null,null,null,null]]', '[{"trace_event_id":"trace_3a72ee7683badc6e1c9d_0","kind":"model_call","name":"judge-1.0","criteria":[],"status":"ok","started_at":"2027-01-04T15:15:20.620Z","seconds":0.0166,"input_tokens":29,"output_tokens":1,"cost":0.000066},{"trace_event_id":"trace_3a72ee7683badc6e1c9d_1","kind":"rule","name":"rule","criteria":["priority"],"status":"ok","started_at":"2027-01-04T15:15:20.652Z","seconds":0.0,"input_tokens":0,"output_tokens":0,"cost":0.0}]');
INSERT INTO public.rollouts VALUES (10, 'rollout_9b51de6b355fa79abc7e', 'default', 2, 'episode_fdcbbdb984365d5dd8e3', 'case-3', 'sv_6c2ad96290b6bbe51a93d1678ddf23a8', 'cv_95c313043b31032e53104f09d5395b0f', 'openai:m-1', 0, 1024, 'completed', 'comparison_df563ff17b4499fae6ff', 1, 0, true, '2027-01-04T15:15:20.618Z', '2027-01-04T15:15:20.660Z', '{"id":"case-3","digest":"b32a7445ad54a0973bc447e25a90a18d","expected":{"priority":"high"},"inputs":[{"type":"text","text":"Request 3 [[reply:{\"priority\": \"High\"}]]"}]}', '[[[],null,null,"{\"priority\": \"High\"}",0.000066,0.018,"judge-1.0"],[[],null,1.0,null,null,null,null]]', '[{"trace_event_id":"trace_9b51de6b355fa79abc7e_0","kind":"model_call","name":"judge-1.0","criteria":[],"status":"ok","started_at":"2027-01-04T15:15:20.618Z","seconds":0.0181,"input_tokens":29,"output_tokens":1,"cost":0.000066},{"trace_event_id":"trace_9b51de6b355fa79abc7e_1","kind":"rule","name":"rule","criteria":["priority"],"status":"ok","started_at":"2027-01-04T15:15:20.652Z","seconds":0.0,"input_tokens":0,"output_tokens":0,"cost":0.0}]');
INSERT INTO public.rollouts VALUES (9, 'rollout_30b62a6eeb848a3bc4cf', 'default', 2, 'episode_fdcbbdb984365d5dd8e3', 'case-2', 'sv_6c2ad96290b6bbe51a93d1678ddf23a8', 'cv_95c313043b31032e53104f09d5395b0f', 'openai:m-1', 0, 1024, 'completed', 'comparison_df563ff17b4499fae6ff', 1, 0, true, '2027-01-04T15:15:20.617Z', '2027-01-04T15:15:20.662Z', '{"id":"case-2","digest":"6ff06a7d7945d994c212e58159a8759d","expected":{"priority":"high"},"inputs":[{"type":"text","text":"Request 2 [[reply:{\"priority\": \"High\"}]]"}]}', '[[[],null,null,"{\"priority\": \"High\"}",0.000066,0.0189,"judge-1.0"],[[],null,1.0,null,null,null,null]]', '[{"trace_event_id":"trace_30b62a6eeb848a3bc4cf_0","kind":"model_call","name":"judge-1.0","criteria":[],"status":"ok","started_at":"2027-01-04T15:15:20.617Z","seconds":0.0189,"input_tokens":29,"output_tokens":1,"cost":0.000066},{"trace_event_id":"trace_30b62a6eeb848a3bc4cf_1","kind":"rule","name":"rule","criteria":["priority"],"status":"ok","started_at":"2027-01-04T15:15:20.651Z","seconds":0.0001,"input_tokens":0,"output_tokens":0,"cost":0.0}]');
INSERT INTO public.signing_keys VALUES (1, 'EwE1pCMjGpcEX9U4L6OJylG9K0MI/X/8cvcIjnDCVRk=', '2027-01-04T15:15:15.977Z');
INSERT INTO public.subjects VALUES (1, 'rubric_fc77c9e1fb26d5f8751b', 'default', 1, 'intent', 'rubric', 'Urgency');
INSERT INTO public.subjects VALUES (2, 'skill_6a52a8b205bd2c8ba201', 'default', -1, 'triage', 'skill', 'Sets priority.');
INSERT INTO public.subjects VALUES (3, 'challenge_4179fb6ced97267fcf42', 'default', -2, 'triage', 'challenge', '');
INSERT INTO public.sweeps VALUES (1, 'sweep_feadc36d7dd4c143ac1a', 'default', 'episode_2121e53d0e3d193dce9c', '00c800a9baa82b866fe418f51d5275591c0495833f156d6db6da5d86bf49f748', false);
INSERT INTO public.sweeps VALUES (2, 'sweep_6c0f9264ff87e0bc831b', 'default', 'episode_fdcbbdb984365d5dd8e3', '8bd4c5bfbee216d027775f082d71db87d11907f07d32afe1c46f40dad0b95721', false);
INSERT INTO public.uploads VALUES (1, 'default', 1, 'rv_0adcffe3e6f2dcd400d80894dfe56189', NULL, NULL, 'admin', '2027-01-04T15:15:17.689Z', false);
INSERT INTO public.uploads VALUES (2, 'default', 1, 'rv_8a829788c62cd3d58d8eef8c3c187db1', NULL, NULL, 'admin', '2027-01-04T15:15:18.040Z', false);
INSERT INTO public.uploads VALUES (3, 'default', 2, 'sv_a1f3d87bfb8b961922f91540544d7e65', NULL, NULL, 'admin', '2027-01-04T15:15:19.630Z', false);
INSERT INTO public.uploads VALUES (4, 'default', 3, 'cv_95c313043b31032e53104f09d5395b0f', NULL, NULL, 'admin', '2027-01-04T15:15:20.023Z', false);
INSERT INTO public.uploads VALUES (5, 'default', 2, 'sv_6c2ad96290b6bbe51a93d1678ddf23a8', 'sv_a1f3d87bfb8b961922f91540544d7e65', 'Changes SKILL.md', 'admin', '2027-01-04T15:15:20.434Z', true);
INSERT INTO public.versions VALUES (1, 'default', 'rv_0adcffe3e6f2dcd400d80894dfe56189', '{"criteria":[{"id":"urgent","name":"Is it urgent?","scale":{"type":"binary"}}],"name":"Urgency"}');
INSERT INTO public.versions VALUES (2, 'default', 'rv_8a829788c62cd3d58d8eef8c3c187db1', '{"criteria":[{"id":"urgent","name":"Is it urgent, however polite?","scale":{"type":"binary"}}],"name":"Urgency"}');
INSERT INTO public.versions VALUES (3, 'default', 'sv_a1f3d87bfb8b961922f91540544d7e65', '{"files":{"SKILL.md":{"text":"---\nname: triage\ndescription: Sets priority.\n---\nBe brief.\n"}}}');
INSERT INTO public.versions VALUES (4, 'default', 'cv_95c313043b31032e53104f09d5395b0f', '{"cases":"713ef88929db5f453c20d341550d6939","conditions":{"model":"openai:m-1","prices":{"input":2,"output":8}},"evaluator":"{\"criteria\":[{\"id\":\"priority\",\"judge\":{\"method\":\"match\",\"path\":\"priority\",\"type\":\"benchmark\"}}],\"scale\":{\"type\":\"binary\"}}"}');
INSERT INTO public.versions VALUES (5, 'default', 'sv_6c2ad96290b6bbe51a93d1678ddf23a8', '{"files":{"SKILL.md":{"text":"---\nname: triage\ndescription: Sets priority.\n---\nBe brief.\nOVERDUE is high.\n"}}}');
INSERT INTO public.workers VALUES (1, 'worker_8f05d061c9dc7a2aa0cc', 1799075721.383987);
INSERT INTO public.workspaces VALUES (1, 'default', true, '2027-01-04T15:15:16.348Z');
SELECT pg_catalog.setval('public.accounts_number_seq', 1, false);
SELECT pg_catalog.setval('public.activities_number_seq', 3, true);
SELECT pg_catalog.setval('public.amendments_number_seq', 1, true);
SELECT pg_catalog.setval('public.approvals_number_seq', 1, false);
SELECT pg_catalog.setval('public.challenge_cases_number_seq', 6, true);
SELECT pg_catalog.setval('public.changes_number_seq', 1, true);
SELECT pg_catalog.setval('public.comparisons_number_seq', 1, true);
SELECT pg_catalog.setval('public.decisions_number_seq', 1, true);
SELECT pg_catalog.setval('public.environments_number_seq', 1, true);
SELECT pg_catalog.setval('public.episodes_number_seq', 2, true);
SELECT pg_catalog.setval('public.findings_number_seq', 1, false);
SELECT pg_catalog.setval('public.keys_number_seq', 1, true);
SELECT pg_catalog.setval('public.members_number_seq', 1, false);
SELECT pg_catalog.setval('public.pointers_number_seq', 1, true);
SELECT pg_catalog.setval('public.projects_number_seq', 1, true);
SELECT pg_catalog.setval('public.publications_number_seq', 1, false);
SELECT pg_catalog.setval('public.releases_number_seq', 1, true);
SELECT pg_catalog.setval('public.reports_number_seq', 3, true);
SELECT pg_catalog.setval('public.rollouts_number_seq', 12, true);
SELECT pg_catalog.setval('public.sessions_number_seq', 1, false);
SELECT pg_catalog.setval('public.signing_keys_number_seq', 1, true);
SELECT pg_catalog.setval('public.subjects_number_seq', 3, true);
SELECT pg_catalog.setval('public.sweeps_number_seq', 2, true);
SELECT pg_catalog.setval('public.uploads_number_seq', 5, true);
SELECT pg_catalog.setval('public.versions_number_seq', 5, true);
SELECT pg_catalog.setval('public.workers_number_seq', 1, true);
SELECT pg_catalog.setval('public.workspaces_number_seq', 1, true);
ALTER TABLE ONLY dbos.application_versions
    ADD CONSTRAINT application_versions_pkey PRIMARY KEY (version_id);
ALTER TABLE ONLY dbos.application_versions
    ADD CONSTRAINT application_versions_version_name_key UNIQUE (version_name);
ALTER TABLE ONLY dbos.dbos_migrations
    ADD CONSTRAINT dbos_migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY dbos.durable_object_state
    ADD CONSTRAINT durable_object_state_pkey PRIMARY KEY (application_name, object_name, object_id, key);
ALTER TABLE ONLY dbos.event_dispatch_kv
    ADD CONSTRAINT event_dispatch_kv_pkey PRIMARY KEY (service_name, workflow_fn_name, key);
ALTER TABLE ONLY dbos.external_objects
    ADD CONSTRAINT external_objects_pkey PRIMARY KEY (store_id, object_key);
ALTER TABLE ONLY dbos.notifications
    ADD CONSTRAINT notifications_pkey PRIMARY KEY (message_uuid);
ALTER TABLE ONLY dbos.operation_outputs
    ADD CONSTRAINT operation_outputs_pkey PRIMARY KEY (workflow_uuid, function_id);
ALTER TABLE ONLY dbos.queues
    ADD CONSTRAINT queues_name_key UNIQUE (name);
ALTER TABLE ONLY dbos.queues
    ADD CONSTRAINT queues_pkey PRIMARY KEY (queue_id);
ALTER TABLE ONLY dbos.streams
    ADD CONSTRAINT streams_pkey PRIMARY KEY (workflow_uuid, key, "offset");
ALTER TABLE ONLY dbos.workflow_events_history
    ADD CONSTRAINT workflow_events_history_pkey PRIMARY KEY (workflow_uuid, function_id, key);
ALTER TABLE ONLY dbos.workflow_events
    ADD CONSTRAINT workflow_events_pkey PRIMARY KEY (workflow_uuid, key);
ALTER TABLE ONLY dbos.workflow_input
    ADD CONSTRAINT workflow_input_pkey PRIMARY KEY (workflow_uuid);
ALTER TABLE ONLY dbos.workflow_output
    ADD CONSTRAINT workflow_output_pkey PRIMARY KEY (workflow_uuid);
ALTER TABLE ONLY dbos.workflow_schedules
    ADD CONSTRAINT workflow_schedules_pkey PRIMARY KEY (schedule_id);
ALTER TABLE ONLY dbos.workflow_schedules
    ADD CONSTRAINT workflow_schedules_schedule_name_key UNIQUE (schedule_name);
ALTER TABLE ONLY dbos.workflow_status
    ADD CONSTRAINT workflow_status_pkey PRIMARY KEY (workflow_uuid);
ALTER TABLE ONLY public.alembic_version
    ADD CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num);
ALTER TABLE ONLY public.accounts
    ADD CONSTRAINT pk_accounts PRIMARY KEY (number);
ALTER TABLE ONLY public.activities
    ADD CONSTRAINT pk_activities PRIMARY KEY (number);
ALTER TABLE ONLY public.amendments
    ADD CONSTRAINT pk_amendments PRIMARY KEY (number);
ALTER TABLE ONLY public.approvals
    ADD CONSTRAINT pk_approvals PRIMARY KEY (number);
ALTER TABLE ONLY public.challenge_cases
    ADD CONSTRAINT pk_challenge_cases PRIMARY KEY (number);
ALTER TABLE ONLY public.changes
    ADD CONSTRAINT pk_changes PRIMARY KEY (number);
ALTER TABLE ONLY public.comparisons
    ADD CONSTRAINT pk_comparisons PRIMARY KEY (number);
ALTER TABLE ONLY public.decisions
    ADD CONSTRAINT pk_decisions PRIMARY KEY (number);
ALTER TABLE ONLY public.environments
    ADD CONSTRAINT pk_environments PRIMARY KEY (number);
ALTER TABLE ONLY public.episodes
    ADD CONSTRAINT pk_episodes PRIMARY KEY (number);
ALTER TABLE ONLY public.findings
    ADD CONSTRAINT pk_findings PRIMARY KEY (number);
ALTER TABLE ONLY public.keys
    ADD CONSTRAINT pk_keys PRIMARY KEY (number);
ALTER TABLE ONLY public.members
    ADD CONSTRAINT pk_members PRIMARY KEY (number);
ALTER TABLE ONLY public.pointers
    ADD CONSTRAINT pk_pointers PRIMARY KEY (number);
ALTER TABLE ONLY public.projects
    ADD CONSTRAINT pk_projects PRIMARY KEY (number);
ALTER TABLE ONLY public.publications
    ADD CONSTRAINT pk_publications PRIMARY KEY (number);
ALTER TABLE ONLY public.releases
    ADD CONSTRAINT pk_releases PRIMARY KEY (number);
ALTER TABLE ONLY public.reports
    ADD CONSTRAINT pk_reports PRIMARY KEY (number);
ALTER TABLE ONLY public.rollouts
    ADD CONSTRAINT pk_rollouts PRIMARY KEY (number);
ALTER TABLE ONLY public.sessions
    ADD CONSTRAINT pk_sessions PRIMARY KEY (number);
ALTER TABLE ONLY public.signing_keys
    ADD CONSTRAINT pk_signing_keys PRIMARY KEY (number);
ALTER TABLE ONLY public.subjects
    ADD CONSTRAINT pk_subjects PRIMARY KEY (number);
ALTER TABLE ONLY public.sweeps
    ADD CONSTRAINT pk_sweeps PRIMARY KEY (number);
ALTER TABLE ONLY public.uploads
    ADD CONSTRAINT pk_uploads PRIMARY KEY (number);
ALTER TABLE ONLY public.versions
    ADD CONSTRAINT pk_versions PRIMARY KEY (number);
ALTER TABLE ONLY public.workers
    ADD CONSTRAINT pk_workers PRIMARY KEY (number);
ALTER TABLE ONLY public.workspaces
    ADD CONSTRAINT pk_workspaces PRIMARY KEY (number);
ALTER TABLE ONLY public.accounts
    ADD CONSTRAINT uq_accounts_github_id UNIQUE (github_id);
ALTER TABLE ONLY public.activities
    ADD CONSTRAINT uq_activities_learner_name UNIQUE (learner, name);
ALTER TABLE ONLY public.amendments
    ADD CONSTRAINT uq_amendments_id UNIQUE (id);
ALTER TABLE ONLY public.approvals
    ADD CONSTRAINT uq_approvals_decision_id UNIQUE (decision_id);
ALTER TABLE ONLY public.challenge_cases
    ADD CONSTRAINT uq_challenge_cases_workspace_version_id_task_key UNIQUE (workspace, version_id, task_key);
ALTER TABLE ONLY public.changes
    ADD CONSTRAINT uq_changes_environment_request_id_name UNIQUE (environment, request_id, name);
ALTER TABLE ONLY public.changes
    ADD CONSTRAINT uq_changes_undoes UNIQUE (undoes);
ALTER TABLE ONLY public.comparisons
    ADD CONSTRAINT uq_comparisons_id UNIQUE (id);
ALTER TABLE ONLY public.decisions
    ADD CONSTRAINT uq_decisions_comparison_id UNIQUE (comparison_id);
ALTER TABLE ONLY public.decisions
    ADD CONSTRAINT uq_decisions_id UNIQUE (id);
ALTER TABLE ONLY public.environments
    ADD CONSTRAINT uq_environments_project_name UNIQUE (project, name);
ALTER TABLE ONLY public.episodes
    ADD CONSTRAINT uq_episodes_id UNIQUE (id);
ALTER TABLE ONLY public.findings
    ADD CONSTRAINT uq_findings_case_id UNIQUE (case_id);
ALTER TABLE ONLY public.findings
    ADD CONSTRAINT uq_findings_id UNIQUE (id);
ALTER TABLE ONLY public.keys
    ADD CONSTRAINT uq_keys_hash UNIQUE (hash);
ALTER TABLE ONLY public.keys
    ADD CONSTRAINT uq_keys_id UNIQUE (id);
ALTER TABLE ONLY public.members
    ADD CONSTRAINT uq_members_workspace_account UNIQUE (workspace, account);
ALTER TABLE ONLY public.pointers
    ADD CONSTRAINT uq_pointers_environment_name UNIQUE (environment, name);
ALTER TABLE ONLY public.projects
    ADD CONSTRAINT uq_projects_workspace_name UNIQUE (workspace, name);
ALTER TABLE ONLY public.publications
    ADD CONSTRAINT uq_publications_id UNIQUE (id);
ALTER TABLE ONLY public.releases
    ADD CONSTRAINT uq_releases_id UNIQUE (id);
ALTER TABLE ONLY public.reports
    ADD CONSTRAINT uq_reports_project_run_id_base_run_id UNIQUE (project, run_id, base_run_id);
ALTER TABLE ONLY public.rollouts
    ADD CONSTRAINT uq_rollouts_id UNIQUE (id);
ALTER TABLE ONLY public.sessions
    ADD CONSTRAINT uq_sessions_hash UNIQUE (hash);
ALTER TABLE ONLY public.signing_keys
    ADD CONSTRAINT uq_signing_keys_public_key UNIQUE (public_key);
ALTER TABLE ONLY public.subjects
    ADD CONSTRAINT uq_subjects_id UNIQUE (id);
ALTER TABLE ONLY public.subjects
    ADD CONSTRAINT uq_subjects_workspace_shelf_name UNIQUE (workspace, shelf, name);
ALTER TABLE ONLY public.sweeps
    ADD CONSTRAINT uq_sweeps_id UNIQUE (id);
ALTER TABLE ONLY public.sweeps
    ADD CONSTRAINT uq_sweeps_workspace_idempotency_key UNIQUE (workspace, idempotency_key);
ALTER TABLE ONLY public.uploads
    ADD CONSTRAINT uq_uploads_subject_version_id UNIQUE (subject, version_id);
ALTER TABLE ONLY public.versions
    ADD CONSTRAINT uq_versions_workspace_id UNIQUE (workspace, id);
ALTER TABLE ONLY public.workers
    ADD CONSTRAINT uq_workers_id UNIQUE (id);
ALTER TABLE ONLY public.workspaces
    ADD CONSTRAINT uq_workspaces_name UNIQUE (name);
CREATE INDEX idx_application_versions_owner_timestamp ON dbos.application_versions USING btree (application_name, version_timestamp DESC);
CREATE INDEX idx_application_versions_timestamp ON dbos.application_versions USING btree (version_timestamp DESC);
CREATE INDEX idx_external_objects_store_created_at ON dbos.external_objects USING btree (store_id, created_at);
CREATE INDEX idx_operation_outputs_completed_at_function_name_v2 ON dbos.operation_outputs USING btree (completed_at_epoch_ms, function_name) INCLUDE (application_name);
CREATE INDEX idx_operation_outputs_retention ON dbos.operation_outputs USING btree (retention_timestamp);
CREATE INDEX idx_workflow_input_retention ON dbos.workflow_input USING btree (retention_timestamp);
CREATE INDEX idx_workflow_output_retention ON dbos.workflow_output USING btree (retention_timestamp);
CREATE INDEX idx_workflow_status_archive_pending ON dbos.workflow_status USING btree (application_name, completed_at, workflow_uuid) WHERE (archive_pending IS TRUE);
CREATE INDEX idx_workflow_status_attributes ON dbos.workflow_status USING gin (attributes) WHERE (attributes IS NOT NULL);
CREATE INDEX idx_workflow_status_completed_at ON dbos.workflow_status USING btree (completed_at) WHERE (completed_at IS NOT NULL);
CREATE INDEX idx_workflow_status_deadline_v2 ON dbos.workflow_status USING btree (workflow_deadline_epoch_ms) WHERE ((status = ANY (ARRAY['ENQUEUED'::text, 'PENDING'::text, 'DELAYED'::text, 'SUSPENDED'::text])) AND (workflow_deadline_epoch_ms IS NOT NULL));
CREATE INDEX idx_workflow_status_delayed ON dbos.workflow_status USING btree (delay_until_epoch_ms) WHERE (status = 'DELAYED'::text);
CREATE INDEX idx_workflow_status_failed ON dbos.workflow_status USING btree (status, created_at) WHERE (status = ANY (ARRAY['ERROR'::text, 'CANCELLED'::text, 'MAX_RECOVERY_ATTEMPTS_EXCEEDED'::text]));
CREATE INDEX idx_workflow_status_forked_from ON dbos.workflow_status USING btree (forked_from) WHERE (forked_from IS NOT NULL);
CREATE INDEX idx_workflow_status_in_flight_v2 ON dbos.workflow_status USING btree (queue_name, status, priority, created_at) INCLUDE (application_name) WHERE (status = ANY (ARRAY['ENQUEUED'::text, 'PENDING'::text]));
CREATE INDEX idx_workflow_status_object ON dbos.workflow_status USING btree (object_name, created_at) INCLUDE (application_name) WHERE (object_name IS NOT NULL);
CREATE INDEX idx_workflow_status_object_id ON dbos.workflow_status USING btree (object_id, created_at) INCLUDE (application_name) WHERE (object_id IS NOT NULL);
CREATE INDEX idx_workflow_status_parent_workflow_id ON dbos.workflow_status USING btree (parent_workflow_id) WHERE (parent_workflow_id IS NOT NULL);
CREATE INDEX idx_workflow_status_partition_dequeue_v3 ON dbos.workflow_status USING btree (queue_name, status, queue_partition_key, priority, created_at, workflow_uuid) INCLUDE (application_name) WHERE ((status = ANY (ARRAY['ENQUEUED'::text, 'PENDING'::text])) AND (queue_partition_key IS NOT NULL));
CREATE INDEX idx_workflow_status_pending ON dbos.workflow_status USING btree (created_at) WHERE (status = 'PENDING'::text);
CREATE INDEX idx_workflow_status_rate_limited ON dbos.workflow_status USING btree (queue_name, started_at_epoch_ms) WHERE (rate_limited = true);
CREATE INDEX idx_workflow_status_schedule_name ON dbos.workflow_status USING btree (schedule_name) WHERE (schedule_name IS NOT NULL);
CREATE INDEX idx_workflow_status_started_at ON dbos.workflow_status USING btree (started_at_epoch_ms) WHERE (started_at_epoch_ms IS NOT NULL);
CREATE INDEX idx_workflow_status_suspended ON dbos.workflow_status USING btree (delay_until_epoch_ms) WHERE (status = 'SUSPENDED'::text);
CREATE INDEX idx_workflow_topic ON dbos.notifications USING btree (destination_uuid, topic);
CREATE UNIQUE INDEX uq_application_versions_owner_version ON dbos.application_versions USING btree (application_name, version_name) WHERE (application_name IS NOT NULL);
CREATE UNIQUE INDEX uq_application_versions_unclaimed_version ON dbos.application_versions USING btree (version_name) WHERE (application_name IS NULL);
CREATE UNIQUE INDEX uq_workflow_status_dedup_id ON dbos.workflow_status USING btree (queue_name, deduplication_id) WHERE (deduplication_id IS NOT NULL);
CREATE INDEX workflow_status_created_at_index ON dbos.workflow_status USING btree (created_at);
CREATE INDEX ix_amendments_workspace_skill_id ON public.amendments USING btree (workspace, skill_id);
CREATE INDEX ix_changes_environment_name_number ON public.changes USING btree (environment, name, number);
CREATE INDEX ix_changes_project_environment_name_number ON public.changes USING btree (project, environment_name, number);
CREATE INDEX ix_changes_project_number ON public.changes USING btree (project, number);
CREATE INDEX ix_comparisons_amendment_id ON public.comparisons USING btree (amendment_id);
CREATE INDEX ix_comparisons_workspace_contest ON public.comparisons USING btree (workspace, contest);
CREATE INDEX ix_episodes_workspace_number ON public.episodes USING btree (workspace, number);
CREATE INDEX ix_findings_workspace_skill_id ON public.findings USING btree (workspace, skill_id);
CREATE INDEX ix_keys_workspace_number ON public.keys USING btree (workspace, number);
CREATE INDEX ix_publications_is_latest_number ON public.publications USING btree (is_latest, number);
CREATE INDEX ix_publications_owner_slug_number ON public.publications USING btree (owner, slug, number);
CREATE INDEX ix_publications_parent ON public.publications USING btree (parent);
CREATE INDEX ix_publications_publisher_number ON public.publications USING btree (publisher, number);
CREATE INDEX ix_releases_amendment_id ON public.releases USING btree (amendment_id);
CREATE INDEX ix_releases_workspace_skill_id_number ON public.releases USING btree (workspace, skill_id, number);
CREATE INDEX ix_reports_project_version_id_number ON public.reports USING btree (project, version_id, number);
CREATE INDEX ix_rollouts_comparison_id ON public.rollouts USING btree (comparison_id);
CREATE INDEX ix_rollouts_episode_id ON public.rollouts USING btree (episode_id);
CREATE INDEX ix_rollouts_sweep ON public.rollouts USING btree (sweep);
CREATE INDEX ix_uploads_subject_number ON public.uploads USING btree (subject, number);
CREATE INDEX ix_uploads_workspace_version_id ON public.uploads USING btree (workspace, version_id);
ALTER TABLE ONLY dbos.notifications
    ADD CONSTRAINT notifications_destination_uuid_fkey FOREIGN KEY (destination_uuid) REFERENCES dbos.workflow_status(workflow_uuid) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY dbos.streams
    ADD CONSTRAINT streams_workflow_uuid_fkey FOREIGN KEY (workflow_uuid) REFERENCES dbos.workflow_status(workflow_uuid) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY dbos.workflow_events_history
    ADD CONSTRAINT workflow_events_history_workflow_uuid_fkey FOREIGN KEY (workflow_uuid) REFERENCES dbos.workflow_status(workflow_uuid) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY dbos.workflow_events
    ADD CONSTRAINT workflow_events_workflow_uuid_fkey FOREIGN KEY (workflow_uuid) REFERENCES dbos.workflow_status(workflow_uuid) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY public.changes
    ADD CONSTRAINT fk_changes_project FOREIGN KEY (project) REFERENCES public.projects(number) ON DELETE CASCADE;
ALTER TABLE ONLY public.environments
    ADD CONSTRAINT fk_environments_project FOREIGN KEY (project) REFERENCES public.projects(number) ON DELETE CASCADE;
ALTER TABLE ONLY public.members
    ADD CONSTRAINT fk_members_account FOREIGN KEY (account) REFERENCES public.accounts(number) ON DELETE CASCADE;
ALTER TABLE ONLY public.pointers
    ADD CONSTRAINT fk_pointers_environment FOREIGN KEY (environment) REFERENCES public.environments(number) ON DELETE CASCADE;
ALTER TABLE ONLY public.reports
    ADD CONSTRAINT fk_reports_project FOREIGN KEY (project) REFERENCES public.projects(number) ON DELETE CASCADE;
ALTER TABLE ONLY public.rollouts
    ADD CONSTRAINT fk_rollouts_sweep FOREIGN KEY (sweep) REFERENCES public.sweeps(number) ON DELETE CASCADE;
ALTER TABLE ONLY public.sessions
    ADD CONSTRAINT fk_sessions_key FOREIGN KEY (key) REFERENCES public.keys(number) ON DELETE CASCADE;
ALTER TABLE ONLY public.uploads
    ADD CONSTRAINT fk_uploads_subject FOREIGN KEY (subject) REFERENCES public.subjects(number) ON DELETE CASCADE;
